"""Reads Codex's transcripts: one `rollout-*.jsonl` file for each thread.

What happened is read from the `item_completed` rows. Older versions wrote none, and there
`model_calls` works it out from the model's own calls and their outputs.
"""

from collections.abc import Iterator
from urllib.parse import urlsplit
from urllib.request import url2pathname

from legendary_engine.commands import patches
from legendary_engine.model.events import Event, FileEdit
from legendary_hooks.hosts import codex, payloads, transcripts
from legendary_hooks.hosts.codex.model_calls import ModelCalls, command_line
from legendary_hooks.hosts.payloads import Payload, joined_text, number, table, text
from legendary_hooks.hosts.transcripts import Skipped

_MESSAGES = {
    "user_message": payloads.prompt_event,
    "UserMessage": payloads.prompt_event,
    "agent_message": payloads.remark_event,
    "AgentMessage": payloads.remark_event,
}
_ROWS = (
    *("session_meta", "turn_context", "event_msg", "response_item"),
    *("compacted", "world_state", "token_usage_record", "inter_agent_communication_metadata"),
)


def find() -> Iterator[tuple[str, str]]:
    home = codex.user_folder()
    for path in transcripts.matching_files(home, "*sessions/**/rollout-*.jsonl"):  # archives too
        opening = transcripts.opening_row(path, lambda row: "cwd" in table(row, "payload"))
        yield path, text(table(opening, "payload"), "cwd")


def recognises(path: str) -> bool:
    return bool(transcripts.opening_row(path, _is_known))


def read(path: str, skipped: Skipped, last_bytes: int) -> Iterator[Event]:
    base = Event("tool", "codex", "", transcript=path)
    calls, has_items = ModelCalls(), False
    for row in transcripts.rows(path, skipped, last_bytes):
        body = table(row, "payload")
        kind, now = text(body, "type"), base.replace(time=transcripts.seconds(row))
        item = table(body, "item") if kind == "item_completed" else body
        if not _is_known(row):
            skipped()
        elif row["type"] == "session_meta" and not base.session:  # a fork repeats its parent's
            base = _in_session(base, body)
        elif row["type"] == "turn_context":
            base = base.replace(cwd=text(body, "cwd") or base.cwd)
        elif row["type"] == "response_item":
            yield from () if has_items else calls.events_of(now, body)
        elif to_event := _MESSAGES.get(text(item, "type")):
            said = text(item, "message") or joined_text(item, "content")
            if event := to_event(now, said):
                yield event
        elif not calls.is_pending(text(body, "call_id")) and (event := _from_item(now, item)):
            has_items = has_items or kind == "item_completed"
            yield event


def _in_session(base: Event, meta: Payload) -> Event:
    spawn = table(table(table(meta, "source"), "subagent"), "thread_spawn")
    thread = text(meta, "id")
    session = text(meta, "session_id") or text(spawn, "parent_thread_id") or thread
    agent = "" if thread == session and not table(meta, "source").get("subagent") else thread
    return base.replace(cwd=text(meta, "cwd"), session=session, agent=agent)


def _is_known(row: Payload) -> bool:
    return row.get("type") in _ROWS and "payload" in row


def _from_item(base: Event, item: Payload) -> Event | None:
    if item.get("type") == "CommandExecution" and item.get("status") != "declined":
        base = payloads.in_folder(base, _folder(text(item, "cwd")))
        output, code = text(item, "aggregated_output"), number(item, "exit_code")
        return payloads.run_event(base, command_line(item), output, code)
    if item.get("type") in ("FileChange", "patch_apply_end") and item.get("status") == "completed":
        changes = table(item, "changes")
        edits = [edit for path in changes for edit in _edits(path, table(changes, path))]
        return base.replace(edits=tuple(edits))
    return None


def _folder(place: str) -> str:
    return url2pathname(urlsplit(place).path) if place.startswith("file:///") else place


def _edits(path: str, change: Payload) -> tuple[FileEdit, ...]:
    if change.get("type") == "add":
        return (FileEdit(path, new=text(change, "content")),)
    return patches.diff_edits(text(change, "unified_diff"), text(change, "move_path") or path)
