"""Reads the shell calls in a transcript of Claude Code, Codex or Copilot.

It shares nothing with the product's readers, so that a call which they overlook is still counted.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

Row = dict[str, Any]

_CODEX_TOOLS = ("exec_command", "exec", "write_stdin", "wait")
_CODEX_COMMAND = re.compile(r'\bcmd"?:\s*("(?:[^"\\\n]|\\["\\/nrtu])*")')
_CODEX_POLL = re.compile(r'(?:session|cell)_id"?:\s*"?(\d+)')
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Call(NamedTuple):
    time: str
    command: str
    output: str
    exit_code: int


def shell_calls(rows: Sequence[Row]) -> list[Call]:
    calls = (call for read in (_claude, _codex, _copilot) for call in read(rows))
    return [call._replace(output=without_colour(call.output)) for call in calls]


def without_colour(output: str) -> str:
    return _COLOUR.sub("", output)


def _claude(rows: Sequence[Row]) -> Iterator[Call]:
    pending: dict[str, str] = {}
    for row in rows:
        time, content = row.get("timestamp", ""), row.get("message", {}).get("content")
        for block in content if isinstance(content, list) else ():
            if block.get("name") == "Bash":
                pending[block["id"]] = block["input"].get("command", "")
            elif block.get("tool_use_id") in pending:
                command, output = pending.pop(block["tool_use_id"]), _text(block["content"])
                if status := re.match(r"Exit code (\d+)\n?", output):
                    yield Call(time, command, output[status.end() :], int(status[1]))
                elif not block.get("is_error"):  # otherwise the host refused it
                    yield Call(time, command, output, 0)


def _codex(rows: Sequence[Row]) -> Iterator[Call]:
    """A slow command's output comes in later calls, which name only its process."""
    pending: dict[str, str] = {}
    by_process: dict[str, str] = {}
    latest = ""
    for row in rows:
        item = row.get("payload", {})
        if item.get("name") in _CODEX_TOOLS:
            given = item.get("arguments") or item["input"]
            if typed := _CODEX_COMMAND.findall(given):
                pending[item["call_id"]] = latest = "\n".join(map(json.loads, typed))
            elif polled := _CODEX_POLL.search(given):
                pending[item["call_id"]] = by_process.get(polled[1], latest)
        elif "output" in item and item.get("call_id") in pending:
            command = pending.pop(item["call_id"])
            heading, _, output = _text(item["output"]).partition("Output:\n")
            by_process.update(dict.fromkeys(re.findall(r" ID (\d+)", heading), command))
            code = _exit_code(r"exited with code (\d+)", heading)
            yield Call(row.get("timestamp", ""), command, output, code)


def _copilot(rows: Sequence[Row]) -> Iterator[Call]:
    pending: dict[str, str] = {}
    for row in rows:
        data = row.get("data", {})
        if data.get("toolName") == "bash":
            pending[data["toolCallId"]] = data["arguments"].get("command", "")
        elif data.get("toolCallId") in pending and "result" in data:
            command, output = pending.pop(data["toolCallId"]), data["result"].get("content", "")
            code = _exit_code(r"exit code (\d+)>\s*$", output)
            yield Call(row.get("timestamp", ""), command, output, code)


def _text(content: str | list[Row]) -> str:
    return content if isinstance(content, str) else "\n".join(p.get("text", "") for p in content)


def _exit_code(pattern: str, text: str) -> int:
    return int(status[1]) if (status := re.search(pattern, text)) else 0
