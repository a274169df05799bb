"""The four model APIs that the agents speak, as far as a scripted reply needs them."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any

from bench.driver.steps import Say, Tool

Json = dict[str, Any]
Answer = tuple[list[Json | str], Json]
"""The events of a streamed reply, and the same reply in one piece."""

_OUTPUT_TOKENS = 5


def messages(request: Json) -> list[Json]:
    found = request.get("messages") or request.get("input") or request.get("contents") or []
    return [message for message in found if isinstance(message, dict)]


def tool_names(request: Json) -> list[str]:
    """One that belongs to a namespace is given as `namespace/name`."""
    added = [item for item in messages(request) if item.get("type") == "additional_tools"]
    return [name for tool in [*(request.get("tools") or ()), *added] for name in _names(tool, "")]


def _names(tool: Json, prefix: str) -> Iterator[str]:
    if "functionDeclarations" in tool or "tools" in tool:
        for member in tool.get("functionDeclarations") or tool.get("tools") or ():
            yield from _names(member, f"{tool['name']}/" if tool.get("name") else "")
    else:
        described = tool.get("function") or tool.get("custom") or tool
        yield prefix + str(described.get("name") or tool.get("type"))


def anthropic(serial: str, reply: Say | Tool) -> Answer:
    block: Json
    if isinstance(reply, Say):
        block, empty = {"type": "text", "text": reply.text}, Json(text="")
        delta, stop = {"type": "text_delta", "text": reply.text}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply.name}
        block["input"], empty = reply.arguments, Json(input={})
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
        stop = "tool_use"
    usage = {"input_tokens": reply.tokens, "output_tokens": _OUTPUT_TOKENS}
    message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": "mock"}
    opening: Json = {**message, "content": [], "stop_reason": None, "usage": usage}
    events: list[Json | str] = [
        {"type": "message_start", "message": opening},
        {"type": "content_block_start", "index": 0, "content_block": block | empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]
    return events, {**opening, "content": [block], "stop_reason": stop}


def responses(serial: str, reply: Say | Tool) -> Answer:
    item: Json
    if isinstance(reply, Say):
        content = [{"type": "output_text", "text": reply.text}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{serial}", "content": content}
    else:
        namespace, _, name = reply.name.rpartition("/")
        item = {"call_id": f"call_{serial}", "name": name}
        if namespace:
            item["namespace"] = namespace
        if isinstance(reply.arguments, str):
            item.update(type="custom_tool_call", input=reply.arguments)
        else:
            item.update(type="function_call", arguments=json.dumps(reply.arguments))
    usage = _usage(reply, "input_tokens", "output_tokens", "total_tokens")
    response = {"id": f"resp_{serial}", "usage": usage}
    events: list[Json | str] = [
        {"type": "response.created", "response": {"id": response["id"]}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]
    return events, {**response, "output": [item]}


def gemini(serial: str, reply: Say | Tool) -> Answer:
    part: Json
    if isinstance(reply, Say):
        part = {"text": reply.text}
    else:
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = _usage(reply, "promptTokenCount", "candidatesTokenCount", "totalTokenCount")
    chunk = {"candidates": [candidate], "usageMetadata": usage}
    return [chunk], chunk


def chat(serial: str, reply: Say | Tool) -> Answer:
    message: Json
    if isinstance(reply, Say):
        message, finish = {"role": "assistant", "content": reply.text}, "stop"
    else:
        call: Json = {"index": 0, "id": f"call_{serial}"}
        if isinstance(reply.arguments, str):
            call.update(type="custom", custom={"name": reply.name, "input": reply.arguments})
        else:
            function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
            call.update(type="function", function=function)
        message, finish = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    chunk = {"id": f"chat_{serial}", "object": "chat.completion.chunk", "created": 1}
    chunk["model"] = "mock"
    usage = _usage(reply, "prompt_tokens", "completion_tokens", "total_tokens")
    events: list[Json | str] = [
        {**chunk, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
        "[DONE]",
    ]
    choices = [{"index": 0, "message": message, "finish_reason": finish}]
    return events, {**chunk, "object": "chat.completion", "usage": usage, "choices": choices}


def _usage(reply: Say | Tool, read: str, written: str, total: str) -> Json:
    return {read: reply.tokens, written: _OUTPUT_TOKENS, total: reply.tokens + _OUTPUT_TOKENS}


BY_ROUTE: dict[str, Callable[[str, Say | Tool], Answer]] = {
    "/messages": anthropic,
    "/responses": responses,
    ":generateContent": gemini,
    ":streamGenerateContent": gemini,
    "/chat/completions": chat,
}
