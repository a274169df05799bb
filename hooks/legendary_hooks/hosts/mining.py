"""Finds a repository's transcripts, whichever hosts wrote them, and has the engine mine them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from legendary_engine.base.errors import Refused
from legendary_engine.base.standins import Record
from legendary_engine.model.drafts import Draft
from legendary_engine.service.mining import HeldBack, Miner
from legendary_hooks import hosts
from legendary_hooks.hosts.transcripts import listed

if TYPE_CHECKING:
    from legendary_engine.model.events import Event
    from legendary_engine.model.memory import Progress
    from legendary_engine.workspace import Workspace

Transcript = tuple[hosts.Host, str]

_EVENTS_BETWEEN_REPORTS = 500


class Mined(Record):
    drafts: tuple[Draft, ...]
    """The new ones, best first."""
    held_back: tuple[HeldBack, ...]
    read: int
    unchanged: int
    """Transcripts that were passed over, having been read before."""
    skipped_rows: int
    unreadable: tuple[str, ...]


def mine(
    workspace: Workspace,
    paths: Sequence[str] = (),
    *,
    everything: bool = False,
    progress: Progress | None = None,
) -> Mined:
    """A transcript that is named is always read; one that is found, only if it has changed."""
    report = progress or (lambda *_: None)
    report("Finding transcripts", 0, 1)
    transcripts = _named(paths) if paths else _found(workspace.root)
    miner = Miner(workspace, everything=everything)
    read = skipped_rows = 0
    unreadable = []

    def skipped() -> None:
        nonlocal skipped_rows
        skipped_rows += 1

    def events(host: hosts.Host, path: str, done: int) -> Iterator[Event]:
        for count, event in enumerate(host.read_transcript(path, skipped)):
            if count % _EVENTS_BETWEEN_REPORTS == 0:
                so_far = f" ({count:,} tool calls into this one)" if count else ""
                report(f"Reading transcripts{so_far}", done, len(transcripts))
            yield event

    try:
        for done, (host, path) in enumerate(transcripts):
            try:
                revision = host.transcript_revision(path)
                if paths or not miner.has_read(path, revision):
                    miner.read(path, revision, events(host, path, done))
                    read += 1
            except OSError:
                unreadable.append(path)
    finally:  # an interrupted run is not started from nothing again
        drafts = miner.finish()
    unchanged = len(transcripts) - read - len(unreadable)
    held_back = tuple(miner.held_back.values())
    return Mined(tuple(drafts), held_back, read, unchanged, skipped_rows, tuple(unreadable))


def _found(root: str) -> list[Transcript]:
    adapters = map(hosts.load, hosts.NAMES)
    return [(host, path) for host in adapters for path in host.find_transcripts(root)]


def _named(paths: Sequence[str]) -> list[Transcript]:
    """A folder stands for the transcripts in it."""
    adapters = list(map(hosts.load, hosts.NAMES))
    found: dict[str, hosts.Host] = {}
    for typed in paths:
        path = os.path.abspath(typed)
        is_folder = os.path.isdir(path)
        files = [*listed(path, "**/*.jsonl"), *listed(path, "**/*.db")] if is_folder else [path]
        known = {file: host for file in files for host in adapters[::-1] if host.recognises(file)}
        if not known:
            raise Refused(_why_not(typed))
        found.update(known)
    return [(host, path) for path, host in found.items()]


def _why_not(path: str) -> str:
    if not os.path.exists(path):
        return f"{path} does not exist; name a transcript, or none to have them found"
    names = ", ".join(name for name in hosts.NAMES if name != "cursor")
    what = "holds no transcript" if os.path.isdir(path) else "is not a readable transcript"
    return f"{path} {what}; those of {names} can be mined"
