"""Samples the commands that agents have lately run in a repository, from their transcripts."""

from __future__ import annotations

import os
from contextlib import suppress

from legendary_engine.base.errors import GitError
from legendary_hooks import hosts

_MAX_TRANSCRIPTS = 20
_LAST_BYTES = 500_000


def past_commands(root: str) -> list[str]:
    """List the commands at the ends of the newest transcripts. It may take a second or two."""
    adapters = map(hosts.load, hosts.NAMES)
    try:
        found = [(host, path) for host in adapters for path in host.find_transcripts(root)]
    except GitError:  # a warning can do without
        return []
    found.sort(key=lambda pair: _changed_at(pair[1]), reverse=True)
    commands: list[str] = []
    for host, path in found[:_MAX_TRANSCRIPTS]:
        with suppress(OSError):
            events = host.read_transcript(path, lambda: None, _LAST_BYTES)
            commands += [event.run.command for event in events if event.run]
    return commands


def _changed_at(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:  # it is kept in a database
        return 0
