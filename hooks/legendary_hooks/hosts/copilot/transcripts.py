"""Reads Copilot CLI's transcripts: one `events.jsonl` for a session and its subagents."""

from collections.abc import Iterator

from legendary_engine.model.events import Event
from legendary_hooks.hosts import copilot, transcripts
from legendary_hooks.hosts.payloads import Payload, table, text
from legendary_hooks.hosts.transcripts import Skipped

_ROWS = (
    *("session.", "user.", "system.", "assistant.", "tool."),
    *("hook.", "subagent.", "permission.", "skill.", "abort"),
)


def find() -> Iterator[tuple[str, str]]:
    for path in transcripts.matching_files(copilot.sessions_folder(), "*/events.jsonl"):
        yield path, _folder(transcripts.opening_row(path, _folder))


def recognises(path: str) -> bool:
    return bool(transcripts.opening_row(path, _is_known))


def read(path: str, skipped: Skipped) -> Iterator[Event]:
    base = Event("tool", "copilot", "", transcript=path)
    calls = transcripts.PendingCalls()
    for row in transcripts.rows(path, skipped):
        data = table(row, "data")
        if not _is_known(row):
            skipped()
        elif row["type"] in ("session.start", "session.resume", "session.context_changed"):
            session = base.session or text(data, "sessionId")
            base = base.replace(cwd=_folder(row) or base.cwd, session=session)
        elif row["type"] == "tool.execution_start":
            calls.put(text(data, "toolCallId"), data)
        elif row["type"] == "tool.execution_complete":
            call = calls.take(text(data, "toolCallId"))
            if data.get("success") and (event := _event(base, row, call)):
                yield event


def _is_known(row: Payload) -> bool:
    return text(row, "type").startswith(_ROWS) and "data" in row


def _folder(row: Payload) -> str:
    data = table(row, "data") if text(row, "type").startswith("session.") else {}
    return text(table(data, "context") or data, "cwd")


def _event(base: Event, row: Payload, call: Payload) -> Event | None:
    # A subagent is a session of its own, as it is to the hook.
    session = text(row, "agentId") or text(call, "parentToolCallId") or base.session
    tool = text(call, "toolName")
    content = text(table(table(row, "data"), "result"), "content")
    content = content.partition(f'\n\nTool "{tool}" succeeded. Additional guidance')[0]
    base = base.replace(session=session, time=transcripts.seconds(row))
    return copilot.finished_call(base, tool, copilot.arguments_of(call, "arguments"), content)
