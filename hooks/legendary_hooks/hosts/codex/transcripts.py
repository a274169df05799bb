"""Reads Codex's transcripts: one `rollout-*.jsonl` file for each thread.

Models call tools from JavaScript, so what happened is read from the `item_completed` rows.
Older versions wrote none; there it is read from the model's own calls and their outputs.
"""

import os
import re
import shlex
from collections.abc import Iterator
from urllib.parse import urlsplit
from urllib.request import url2pathname

from legendary_engine.commands import patches, shell_syntax
from legendary_engine.model.events import Event, FileEdit
from legendary_hooks.hosts import payloads, transcripts
from legendary_hooks.hosts.payloads import Payload, number, table, text
from legendary_hooks.hosts.transcripts import Skipped

_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_ROWS = (
    *("session_meta", "turn_context", "event_msg", "response_item"),
    *("compacted", "world_state", "token_usage_record", "inter_agent_communication_metadata"),
)


def find() -> Iterator[tuple[str, str]]:
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    for path in transcripts.matching_files(home, "*sessions/**/rollout-*.jsonl"):  # archives too
        opening = transcripts.opening_row(path, lambda row: "cwd" in table(row, "payload"))
        yield path, text(table(opening, "payload"), "cwd")


def recognises(path: str) -> bool:
    return bool(transcripts.opening_row(path, _is_known))


def read(path: str, skipped: Skipped) -> Iterator[Event]:
    base = Event("tool", "codex", "", transcript=path)
    calls, has_items = transcripts.PendingCalls(), False
    for row in transcripts.rows(path, skipped):
        body, event = table(row, "payload"), None
        kind = text(body, "type")
        if not _is_known(row):
            skipped()
        elif row["type"] == "session_meta" and not base.session:  # a fork repeats its parent's
            session, thread = text(body, "session_id", "id"), text(body, "id")
            agent = "" if thread == session else thread
            base = base.replace(cwd=text(body, "cwd"), session=session, agent=agent)
        elif row["type"] == "turn_context":
            base = base.replace(cwd=text(body, "cwd") or base.cwd)
        elif kind == "item_completed":
            event = _from_item(base, table(body, "item"))
            has_items = has_items or event is not None
        elif kind.endswith("_call") and not has_items:
            calls.put(text(body, "call_id"), body)
        elif kind.endswith("_call_output") and not has_items:
            event = _from_call(base, calls.take(text(body, "call_id")), text(body, "output"))
        if event:
            yield event.replace(time=transcripts.seconds(row))


def _is_known(row: Payload) -> bool:
    return row.get("type") in _ROWS and "payload" in row


def _from_item(base: Event, item: Payload) -> Event | None:
    if item.get("type") == "CommandExecution" and item.get("status") != "declined":
        base = payloads.in_folder(base, _folder(text(item, "cwd")))
        output, code = text(item, "aggregated_output"), number(item, "exit_code")
        return payloads.run_event(base, _command_line(item), output, code)
    if item.get("type") == "FileChange" and item.get("status") == "completed":
        changes = table(item, "changes")
        edits = [edit for path in changes for edit in _edits(path, table(changes, path))]
        return base.replace(edits=tuple(edits))
    return None


def _from_call(base: Event, call: Payload, result: str) -> Event | None:
    heading, _, output = result.partition("\nOutput:\n")
    status = _EXIT_CODE.search(heading)
    if not status:  # refused, or still running
        return None
    if call.get("name") == "apply_patch":
        return payloads.patch_event(base, text(call, "input")) if status[1] == "0" else None
    arguments = payloads.decoded(call, "arguments")
    command = text(arguments, "cmd", "command")
    base = payloads.in_folder(base, text(arguments, "workdir"))
    return payloads.run_event(base, command, output, int(status[1]))


def _folder(place: str) -> str:
    return url2pathname(urlsplit(place).path) if place.startswith("file:///") else place


def _command_line(item: Payload) -> str:
    if not isinstance(item.get("command"), list):
        return text(item, "command")
    words = tuple(map(str, item["command"]))
    return shell_syntax.inline_script(words) or shlex.join(words)


def _edits(path: str, change: Payload) -> tuple[FileEdit, ...]:
    if change.get("type") == "add":
        return (FileEdit(path, new=text(change, "content")),)
    return patches.diff_edits(text(change, "unified_diff"), text(change, "move_path") or path)
