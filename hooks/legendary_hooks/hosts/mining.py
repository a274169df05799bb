"""Finds a repository's transcripts, whichever hosts wrote them, and has the engine mine them."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from legendary_engine.base.errors import Refused
from legendary_engine.base.standins import Record
from legendary_engine.model.drafts import Draft
from legendary_engine.model.events import Event
from legendary_engine.service.mining import HeldBack
from legendary_engine.workspace import Workspace
from legendary_hooks import hosts
from legendary_hooks.hosts.transcripts import has_calls, matching_files

_EVENTS_BETWEEN_REPORTS = 500


class MiningReport(Record):
    drafts: tuple[Draft, ...]
    """The new ones, best first."""
    held_back: tuple[HeldBack, ...]
    read: int
    unchanged: int
    """Transcripts that were passed over, having been read before."""
    skipped_rows: int
    unreadable: tuple[str, ...]
    not_understood: tuple[str, ...]
    """Transcripts that record calls, none of which could be read."""


def mine(
    workspace: Workspace,
    paths: Sequence[str] = (),
    *,
    everything: bool = False,
    progress: Callable[[str, int, int], None] = lambda *_: None,
) -> MiningReport:
    """Mine the named transcripts, or else those of the repository that have changed."""
    progress("Finding transcripts", 0, 1)
    transcripts = _named(paths) if paths else _of_repository(workspace.root)
    miner = workspace.miner(everything=everything)
    read = skipped_rows = 0
    unreadable, not_understood = [], []

    def skipped() -> None:
        nonlocal skipped_rows
        skipped_rows += 1

    def events(host: hosts.Host, path: str, done: int) -> Iterator[Event]:
        skipped_before, is_understood = skipped_rows, False
        for count, event in enumerate(host.read_transcript(path, skipped)):
            if count % _EVENTS_BETWEEN_REPORTS == 0:
                so_far = f" ({count:,} events into this one)" if count else ""
                progress(f"Reading transcripts{so_far}", done, len(transcripts))
            # Many subagents only search. A new format would show in the parent's transcript too.
            is_understood |= event.kind == "tool" or bool(event.agent)
            yield event
        if not is_understood and (skipped_rows > skipped_before or has_calls(path)):
            not_understood.append(path)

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
    problems = tuple(unreadable), tuple(not_understood)
    return MiningReport(tuple(drafts), held_back, read, unchanged, skipped_rows, *problems)


def count_unread(workspace: Workspace) -> int:
    """How many transcripts `mine` would read."""
    transcripts, unread = _of_repository(workspace.root), 0
    if not transcripts:
        return 0
    miner = workspace.miner()
    for host, path in transcripts:
        with suppress(OSError):
            unread += not miner.has_read(path, host.transcript_revision(path))
    return unread


def _of_repository(root: str) -> list[tuple[hosts.Host, str]]:
    adapters = map(hosts.load, hosts.NAMES)
    return [(host, path) for host in adapters for path in host.find_transcripts(root)]


def _named(paths: Sequence[str]) -> list[tuple[hosts.Host, str]]:
    """Pair each path with its host. A folder stands for the transcripts in it."""
    adapters = list(map(hosts.load, hosts.NAMES))
    found: dict[str, hosts.Host] = {}
    for typed in paths:
        path = os.path.abspath(typed)
        inside = [*matching_files(path, "**/*.json*"), *matching_files(path, "**/*.db")]
        files = inside if os.path.isdir(path) else [path]
        known = {file: host for file in files for host in adapters[::-1] if host.recognises(file)}
        if not known:
            raise Refused(_why_not(typed))
        found.update(known)
    return [(host, path) for path, host in found.items()]


def _why_not(path: str) -> str:
    if not os.path.exists(path):
        return f"{path} does not exist; name a transcript, or none to have them found"
    names = ", ".join(name for name in hosts.NAMES if hosts.load(name).has_transcripts)
    what = "holds no transcript" if os.path.isdir(path) else "is not a readable transcript"
    return f"{path} {what}; those of {names} can be mined"
