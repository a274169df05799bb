"""A published conversation as events, with its paths counted from the project's root."""

from __future__ import annotations

import posixpath
from pathlib import PurePosixPath

from bench.conversations.published import Conversation
from legendary_engine.model.events import Event
from legendary_hooks import hosts


def events_of(conversation: Conversation) -> list[Event]:
    events: list[Event] = []
    for path in map(str, sorted(conversation.folder.rglob("*.jsonl"))):
        if host := next((h for h in map(hosts.load, hosts.NAMES) if h.recognises(path)), None):
            events += host.read_transcript(path, lambda: None)
    return sorted(events, key=lambda event: event.time)


def root_of(events: list[Event]) -> str:
    """Give the folder in which the conversation took place."""
    return next((event.cwd for event in events if event.cwd), "")


def path_in_project(past_root: str, event: Event, path: str) -> str | None:
    """Count a path from the root. None for one outside the project, which must stay unread."""
    full = PurePosixPath(posixpath.normpath(posixpath.join(event.cwd or past_root, path)))
    for root in (past_root, event.cwd):  # an agent may move to another worktree
        if root and full.is_relative_to(root):
            return str(full.relative_to(root))
    return None
