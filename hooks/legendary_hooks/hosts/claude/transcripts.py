"""Reads Claude Code's transcripts: a JSON Lines file for each session and each subagent."""

import re
from collections import deque
from collections.abc import Iterator

from legendary_engine.model.events import Event, Run
from legendary_hooks.hosts import claude, payloads, transcripts
from legendary_hooks.hosts.payloads import Payload, joined_text, number, table, tables, text
from legendary_hooks.hosts.transcripts import Skipped

_OTHER_ROWS = (
    *("attachment", "system", "summary", "progress", "queue-operation", "last-prompt"),
    *("file-history-", "api-request", "atis-latch", "tools-used", "call-started", "cost-state"),
    *("custom-title", "ai-title", "agent-", "permission-mode", "mode", "tag", "pr-link"),
)
_NOT_TYPED = ("isMeta", "isCompactSummary", "planContent", "toolUseResult")
_REFUSAL = re.compile(r"The user doesn't want to proceed[^\n]* the user said:\n")
_FINISHED_TASK = re.compile(r"(?s)<task-notification>\s*<task-id>(\w+).*?exit code (\d{1,3})\b")
_MAX_QUEUED = 20


def find() -> Iterator[tuple[str, str]]:
    # A project folder's name cannot tell `/src/shop/api` from `/src/shop-api`, but its rows can.
    for path in transcripts.matching_files(claude.user_folder(), "projects/*/**/*.jsonl"):
        yield path, text(transcripts.opening_row(path, _is_message), "cwd")


def recognises(path: str) -> bool:
    return bool(transcripts.opening_row(path, _is_message))


def read(path: str, skipped: Skipped, last_bytes: int) -> Iterator[Event]:
    reader = _Reader(path)
    for row in transcripts.rows(path, skipped, last_bytes):
        if _is_message(row) or text(row, "type").startswith(_OTHER_ROWS):
            yield from filter(None, reader.events_of(row))
        else:
            skipped()


def _is_message(row: Payload) -> bool:
    return row.get("type") in ("user", "assistant") and bool(table(row, "message"))


class _Reader:
    """Turns rows into events, and keeps what later rows refer back to."""

    def __init__(self, path: str) -> None:
        self._path, self._cwd = path, ""
        self._calls = transcripts.PendingCalls()
        self._background = transcripts.PendingCalls()
        self._queued: deque[str] = deque(maxlen=_MAX_QUEUED)
        self._last_interjection = ""

    def events_of(self, row: Payload) -> Iterator[Event | None]:
        self._cwd = text(row, "cwd") or self._cwd
        message = table(row, "message")
        if row["type"] == "assistant" and message.get("model") != "<synthetic>":
            yield payloads.remark_event(self._base(row), joined_text(message, "content"))
        elif row["type"] == "user" and not any(map(row.get, _NOT_TYPED)):
            self._note_finished_task(typed := joined_text(message, "content"))
            yield payloads.prompt_event(self._base(row), typed)
        elif (typed := self._interjection(row)) and typed != self._last_interjection:
            self._last_interjection = typed  # some versions record it in both ways
            self._note_finished_task(typed)
            yield payloads.prompt_event(self._base(row), typed)
        for block in tables(message, "content"):
            if block.get("type") == "tool_use":
                # The result's own row may bear the folder that the command moved to.
                self._calls.put(text(block, "id"), {**block, "cwd": text(row, "cwd")})
            elif call := self._calls.take(text(block, "tool_use_id")):
                yield self._result(row, call, block)

    def _base(self, row: Payload) -> Event:
        session, time = text(row, "sessionId"), transcripts.seconds(row)
        agent = text(row, "agentId") or ("sidechain" if row.get("isSidechain") else "")
        return Event("tool", "claude", self._cwd, session, agent, transcript=self._path, time=time)

    def _interjection(self, row: Payload) -> str:
        """What the user typed while the agent was working, which gets no `user` row."""
        if (attachment := table(row, "attachment")).get("type") == "queued_command":
            return joined_text(attachment, "prompt")
        operation = text(row, "operation")
        if operation == "enqueue":
            self._queued.append(joined_text(row, "content"))
        elif operation == "popAll":
            self._queued.clear()
        elif operation and self._queued:
            oldest = self._queued.popleft()
            return oldest if operation == "remove" else ""
        return ""

    def _result(self, row: Payload, call: Payload, result: Payload) -> Event | None:
        base = self._base(row).replace(cwd=text(call, "cwd"))
        tool, arguments = text(call, "name"), table(call, "input")
        content = joined_text(result, "content").partition("\n<system-reminder>")[0]
        if refusal := _REFUSAL.match(content):
            return payloads.prompt_event(base, content[refusal.end() :])
        if result.get("is_error"):
            return claude.failed_call(base, tool, arguments, content)
        response = table(row, "toolUseResult") or {"stdout": content}
        if task := text(response, "backgroundTaskId"):
            self._background.put(task, {"command": text(arguments, "command")})
        event = claude.finished_call(base, tool, arguments, response)
        if not (event and event.run) or event.run.command:
            return event
        named = claude.task_named_in(text(arguments, "file_path", "command"))
        started = self._background.get(named or text(arguments, "task_id", "bash_id"))
        code = number(started, "code") if event.run.exit_code is None else event.run.exit_code
        return event.replace(run=Run(event.run.output, text(started, "command"), code))

    def _note_finished_task(self, message: str) -> None:
        if found := _FINISHED_TASK.match(message):
            self._background.put(found[1], self._background.get(found[1]) | {"code": int(found[2])})
