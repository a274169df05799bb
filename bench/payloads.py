"""Hook payloads in each host's own shape, for an agent that reads, edits and runs things."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Payload = dict[str, Any]

HOSTS = ("claude", "codex", "gemini", "copilot", "opencode", "cursor")


@dataclass(frozen=True)
class Agent:
    repo: Path
    session: str = "session"
    host: str = "claude"
    transcript: Path | None = None
    """Codex keeps a command's exit status only here, so `run` adds a row to it."""

    @property
    def hook_arguments(self) -> list[str]:
        event = {"copilot": ["postToolUse"], "opencode": ["tool.execute.after"]}
        return [self.host, *event.get(self.host, [])]

    def start(self, source: str = "startup") -> Payload:
        """In Claude Code's shape, which Codex and Gemini share."""
        return {**self._common("SessionStart"), "source": source}

    def prompt(self, text: str) -> Payload:
        """In Claude Code's shape."""
        return {**self._common("UserPromptSubmit"), "prompt": text}

    def before(self, command: str) -> Payload:
        """A command that is about to run, in Claude Code's shape."""
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return {**self._common("PreToolUse"), **call}

    def read_lines(self, file: str, first: int, last: int) -> Payload:
        """In Claude Code's shape."""
        part = {"file_path": str(self.repo / file), "offset": first, "limit": last - first + 1}
        return self._finished("Read", part, "")

    def read(self, file: str) -> Payload:
        path = str(self.repo / file)
        if self.host == "codex":
            return self.run(f"sed -n '1,200p' {file}", "", 0)
        tool = {"gemini": "read_file", "copilot": "view", "opencode": "read"}.get(self.host, "Read")
        key = {"copilot": "path", "opencode": "filePath"}.get(self.host, "file_path")
        return self._finished(tool, {key: path}, "")

    def edit(self, file: str, old: str, new: str) -> Payload:
        path = str(self.repo / file)
        if self.host == "codex":
            hunk = [
                *(f"-{row}" for row in old.split("\n")),
                *(f"+{row}" for row in new.split("\n")),
            ]
            patch = ["*** Begin Patch", f"*** Update File: {file}", "@@", *hunk, "*** End Patch"]
            return self._finished("apply_patch", {"command": "\n".join(patch)}, "Exit code: 0")
        tool, *keys = {
            "copilot": ("edit", "path", "old_str", "new_str"),
            "opencode": ("edit", "filePath", "oldString", "newString"),
            "gemini": ("replace", "file_path", "old_string", "new_string"),
        }.get(self.host, ("Edit", "file_path", "old_string", "new_string"))
        return self._finished(tool, dict(zip(keys, (path, old, new), strict=True)), "")

    def run(self, command: str, output: str, status: int) -> Payload:
        arguments = {"command": command}
        if self.host == "gemini":
            code = f"\nExit Code: {status}" if status else ""
            return self._finished("run_shell_command", arguments, f"Output: {output}{code}")
        if self.host == "copilot":
            ending = f"\n<shellId: 1 completed with exit code {status}>"
            return self._finished("bash", arguments, output + ending)
        if self.host == "opencode":
            return self._finished("bash", arguments, output, {"exit": status})
        if self.host == "cursor":
            result = json.dumps({"stdout": output, "exitCode": status})
            return self._finished("Shell", arguments, result)
        if self.host == "claude" and status:
            call = {"tool_name": "Bash", "tool_input": arguments}
            error = f"Exit code {status}\n{output}"
            return {**self._common("PostToolUseFailure"), **call, "error": error}
        call_id = f"exec-{self.session}-{status}"
        if self.host == "codex" and self.transcript:
            item = {"id": call_id, "exit_code": status, "aggregated_output": output}
            with self.transcript.open("a") as rows:
                print(json.dumps({"type": "event_msg", "payload": {"item": item}}), file=rows)
        return {**self._finished("Bash", arguments, output), "tool_use_id": call_id}

    def _finished(self, tool: str, arguments: Payload, text: str, facts: object = None) -> Payload:
        if self.host == "copilot":
            result = {"resultType": "success", "textResultForLlm": text}
            call = {"toolName": tool, "toolArgs": arguments, "toolResult": result}
            return {"sessionId": self.session, "cwd": str(self.repo), **call}
        if self.host == "opencode":
            given = {"sessionID": self.session, "tool": tool, "args": arguments}
            return {
                "cwd": str(self.repo),
                "input": given,
                "output": {"output": text, "metadata": facts},
            }
        event, key, response = {
            "claude": ("PostToolUse", "tool_response", {"stdout": text, "stderr": ""}),
            "codex": ("PostToolUse", "tool_response", text),
            "gemini": ("AfterTool", "tool_response", {"llmContent": text}),
            "cursor": ("postToolUse", "tool_output", text),
        }[self.host]
        return {**self._common(event), "tool_name": tool, "tool_input": arguments, key: response}

    def _common(self, event: str) -> Payload:
        place = {"cwd": str(self.repo), "transcript_path": str(self.transcript or "")}
        return {"session_id": self.session, "hook_event_name": event, **place}
