"""Reads Claude Code's transcripts: a JSON Lines file for each session and each subagent."""

import os
from collections.abc import Iterator

from legendary_engine.model.events import Event
from legendary_hooks.hosts import claude, transcripts
from legendary_hooks.hosts.payloads import Payload, table, tables, text
from legendary_hooks.hosts.transcripts import Skipped

_OTHER_ROWS = (
    *("attachment", "system", "summary", "progress", "queue-operation", "last-prompt"),
    *("file-history-", "api-request", "atis-latch", "tools-used", "call-started", "cost-state"),
    *("custom-title", "ai-title", "agent-", "permission-mode", "mode", "tag", "pr-link"),
)


def find() -> Iterator[tuple[str, str]]:
    home = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    # A project folder's name cannot tell `/src/shop/api` from `/src/shop-api`, but its rows can.
    for path in transcripts.matching_files(os.path.join(home, "projects"), "*/**/*.jsonl"):
        yield path, text(transcripts.opening_row(path, _is_message), "cwd")


def recognises(path: str) -> bool:
    return bool(transcripts.opening_row(path, _is_message))


def read(path: str, skipped: Skipped) -> Iterator[Event]:
    calls = transcripts.PendingCalls()
    for row in transcripts.rows(path, skipped):
        if not _is_message(row):
            if not text(row, "type").startswith(_OTHER_ROWS):
                skipped()
            continue
        for block in tables(row["message"], "content"):
            if block.get("type") == "tool_use":
                # The result's own row may bear the folder that the command moved to.
                calls.put(text(block, "id"), {**block, "cwd": text(row, "cwd")})
            elif (call := calls.take(text(block, "tool_use_id"))) and (
                event := _event(path, row, call, block)
            ):
                yield event


def _is_message(row: Payload) -> bool:
    return row.get("type") in ("user", "assistant") and bool(table(row, "message"))


def _event(path: str, row: Payload, call: Payload, result: Payload) -> Event | None:
    session, agent = text(row, "sessionId"), text(row, "agentId")
    if row.get("isSidechain") and not agent:
        agent = "sidechain"
    cwd, time = text(call, "cwd"), transcripts.seconds(row)
    base = Event("tool", "claude", cwd, session, agent, transcript=path, time=time)
    tool, arguments = text(call, "name"), table(call, "input")
    parts = [text(part, "text") for part in tables(result, "content")]
    content = (text(result, "content") or "\n".join(parts)).partition("\n<system-reminder>")[0]
    if result.get("is_error"):
        return claude.failed_call(base, tool, arguments, content)
    response = table(row, "toolUseResult") or {"stdout": content}
    return claude.finished_call(base, tool, arguments, response)
