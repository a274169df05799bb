"""A model server on loopback that answers each request with the next step of a script."""

from __future__ import annotations

import json
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal

from bench.driver import protocols
from bench.driver.protocols import Json
from bench.driver.steps import SUBTASK, Delegate, Say, Step, Tool

Thread = Literal["main", "subagent", "aside"]
"""An aside is the agent's housekeeping, such as a title or a summary. It uses up no step."""

_SUMMARY_REQUESTS = ("create a detailed summary", "MUST summarize the conversation")
_ASIDE_REPLY = "## Objective\nDone."  # opencode 2 takes no summary without such a heading


@dataclass(frozen=True)
class Request:
    thread: Thread
    body: Json

    @property
    def text(self) -> str:
        """Every string in the request, a line each."""
        return "\n".join(_strings(self.body))


class ScriptedModel:
    def __init__(self, steps: Sequence[Step], to_tool: Callable[[Step, list[str]], Tool]) -> None:
        self.requests: list[Request] = []
        self._scripts: dict[Thread, deque[Step]] = {"main": deque(steps)}
        self._to_tool = to_tool
        self._lock = threading.Lock()

    @property
    def unplayed(self) -> int:
        return sum(map(len, self._scripts.values()))

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Yields the server's address."""
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("content-length") or 0))
                status, kind, content = answer(
                    self.path.partition("?")[0], json.loads(body or "{}")
                )
                self.send_response(status)
                self.send_header("content-type", kind)
                self.send_header("content-length", str(len(content.encode())))
                self.end_headers()
                self.wfile.write(content.encode())

            def log_message(self, format: str, *args: object) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def _answer(self, route: str, body: Json) -> tuple[int, str, str]:
        if route.endswith(("count_tokens", "countTokens")):
            return 200, "application/json", '{"input_tokens": 100, "totalTokens": 100}'
        ending = next(filter(route.endswith, protocols.BY_ROUTE), None)
        if not ending:
            return 404, "application/json", "{}"
        with self._lock:
            self.requests.append(request := Request(_thread_of(body), body))
            serial = f"{len(self.requests):04}"
            events, whole = protocols.BY_ROUTE[ending](serial, self._next_reply(request))
        if body.get("stream") or "stream" in ending:
            return 200, "text/event-stream", "".join(map(_server_sent, events))
        return 200, "application/json", json.dumps(whole)

    def _next_reply(self, request: Request) -> Say | Tool:
        if request.thread == "aside":
            return Say(_ASIDE_REPLY)
        script = self._scripts.get(request.thread)
        step = script.popleft() if script else Say("Done.")
        if isinstance(step, Delegate):
            self._scripts["subagent"] = deque(step.steps)
        if isinstance(step, Say | Tool):
            return step
        return replace(self._to_tool(step, protocols.tool_names(request.body)), tokens=step.tokens)


def _thread_of(body: Json) -> Thread:
    turns = [
        json.dumps(message)
        for message in protocols.messages(body)
        if message.get("role") == "user" or message.get("type") == "agent_message"
    ]
    wants_summary = any(words in "".join(turns[-1:]) for words in _SUMMARY_REQUESTS)
    if wants_summary or not protocols.tool_names(body):
        return "aside"
    prompts = [
        turn for turn in turns if "tool_result" not in turn and "functionResponse" not in turn
    ]
    return "subagent" if any(SUBTASK in prompt for prompt in prompts) else "main"


def _server_sent(event: Json | str) -> str:
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
