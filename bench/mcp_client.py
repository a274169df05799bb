"""Calls an MCP server over stdio with nothing in between, so that a timing is the server's own."""

from __future__ import annotations

import itertools
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.harness import Settings


class Server:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self._requests, self._replies = process.stdin, process.stdout
        self._ids = itertools.count()
        client = {"name": "bench", "version": "0"}
        hello = self.ask(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        self.instructions: str = hello.get("instructions", "")
        self._send({"method": "notifications/initialized"})

    def call(self, tool: str, **arguments: object) -> Any:
        """The JSON in the first block of a tool's answer."""
        result = self.ask("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise RuntimeError(f"{tool} was refused: {result['content']}")
        return json.loads(result["content"][0]["text"])

    def recall(self, query: str) -> tuple[list[str], list[str]]:
        """The titles of the results, and the near titles in the note."""
        found, *notes = self.ask("tools/call", name="recall", arguments={"query": query})["content"]
        near = [line for note in notes for line in note["text"].split("\n- ")[1:]]
        return [memory["title"] for memory in json.loads(found["text"])], near

    def ask(self, method: str, **params: object) -> Any:
        number = next(self._ids)
        self._send({"id": number, "method": method, "params": params})
        for line in self._replies:
            if (reply := json.loads(line)).get("id") == number:
                if "error" in reply:
                    raise RuntimeError(f"{method} failed: {reply['error']}")
                return reply["result"]
        raise RuntimeError(f"the server ended before it answered {method}")

    def _send(self, message: dict[str, object]) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._requests, flush=True)


@contextmanager
def serving(settings: Settings, bin: Path, repo: Path) -> Iterator[Server]:
    """The server of the `legendary` in `bin`, on an index that is already built."""
    settings.run([bin / "legendary", "reindex", "--repo", repo])
    with subprocess.Popen(
        [bin / "legendary", "mcp", "--repo", repo],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
        env=settings.environment,
    ) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()
