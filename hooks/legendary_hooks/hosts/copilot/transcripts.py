"""Reads Copilot CLI's transcripts: one `events.jsonl` for a session and its subagents."""

import re
from collections.abc import Iterator

from legendary_engine.model.events import Event
from legendary_hooks.hosts import copilot, payloads, transcripts
from legendary_hooks.hosts.payloads import Payload, table, text
from legendary_hooks.hosts.transcripts import PendingCalls, Skipped

_ROWS = (
    *("session.", "user.", "system.", "assistant.", "tool."),
    *("hook.", "subagent.", "permission.", "skill.", "abort"),
)
_ANSWER = "User responded: "
_STILL_RUNNING = re.compile(r"<command [a-z ]*with shellId: ([^\s>]+)")


def find() -> Iterator[tuple[str, str]]:
    for path in transcripts.matching_files(copilot.sessions_folder(), "*/events.jsonl"):
        yield path, _folder(transcripts.opening_row(path, _folder))


def recognises(path: str) -> bool:
    return bool(transcripts.opening_row(path, _is_known))


def read(path: str, skipped: Skipped, last_bytes: int) -> Iterator[Event]:
    base = Event("tool", "copilot", "", transcript=path)
    calls, shells = PendingCalls(), PendingCalls()
    for row in transcripts.rows(path, skipped, last_bytes):
        data, event = table(row, "data"), None
        # A subagent is a session of its own, as it is to the hook.
        subagent = text(row, "agentId") or text(data, "parentToolCallId")
        now = base.replace(session=subagent or base.session, time=transcripts.seconds(row))
        if not _is_known(row):
            skipped()
        elif row["type"] in ("session.start", "session.resume", "session.context_changed"):
            session = base.session or text(data, "sessionId")
            base = base.replace(cwd=_folder(row) or base.cwd, session=session)
        elif (
            row["type"] == "user.message" and not subagent and text(data, "source") in ("", "user")
        ):
            event = payloads.prompt_event(now, text(data, "content"))
        elif row["type"] == "assistant.message":
            event = payloads.remark_event(now, text(data, "content"))
        elif row["type"] == "tool.execution_start":
            calls.put(text(data, "toolCallId"), data)
        elif row["type"] == "tool.execution_complete":
            call = calls.take(text(data, "toolCallId"))
            now = now.replace(session=subagent or text(call, "parentToolCallId") or base.session)
            event = _event(now, call, data, shells) if data.get("success") else None
        if event:
            yield event


def _is_known(row: Payload) -> bool:
    return text(row, "type").startswith(_ROWS) and "data" in row


def _folder(row: Payload) -> str:
    data = table(row, "data") if text(row, "type").startswith("session.") else {}
    return text(table(data, "context") or data, "cwd")


def _event(base: Event, call: Payload, ending: Payload, shells: PendingCalls) -> Event | None:
    """`shells` holds the commands that outlived their calls, which later calls read by id."""
    tool, arguments = text(call, "toolName"), copilot.arguments_of(call, "arguments")
    content = text(table(ending, "result"), "content")
    content = content.partition(f'\n\nTool "{tool}" succeeded. Additional guidance')[0]
    if tool == "ask_user" and content.startswith(_ANSWER):
        return payloads.prompt_event(base, content.removeprefix(_ANSWER))
    arguments = shells.get(text(arguments, "shellId")) | arguments
    if running := _STILL_RUNNING.search(content[-400:]):
        shells.put(running[1], arguments)
    return copilot.finished_call(base, tool, arguments, content)
