"""Drafts from past conversations: their events go through the detector that hooks use."""

from __future__ import annotations

import json
import os
import time
from collections import deque
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from legendary_engine.base import files, standins
from legendary_engine.base.errors import StorageError
from legendary_engine.base.standins import Record
from legendary_engine.capture import drafting
from legendary_engine.capture.detector import Detector, Struggle
from legendary_engine.capture.drafts import Drafts
from legendary_engine.capture.failures import draft_id, triggers_of
from legendary_engine.capture.hindsight import Hindsight, path_here
from legendary_engine.capture.lessons import lesson_of
from legendary_engine.capture.notes import Note, notes_of, text_in_work_tree
from legendary_engine.index.memory_source import MemorySource
from legendary_engine.model.drafts import Draft
from legendary_engine.model.events import Event, FileEdit

if TYPE_CHECKING:
    from legendary_engine.workspace import Workspace

_PROGRESS_FILE = "mined.json"
_MAX_PROGRESS_BYTES = 16_000_000
_MAX_TRANSCRIPTS = 5_000
_MAX_FAILURES_EACH = 40
_MAX_AGENTS = 32
_MAX_STORY_EDITS = 100
_MAX_HELD_BACK = 200


class HeldBack(Record):
    """A fix that was seen, and not drafted."""

    failure: str
    reason: str
    transcript: str
    can_be_drafted: bool


class _Reading(Record):
    """What is remembered of a transcript that has been read."""

    revision: str
    everything: bool
    sightings: list[str]
    """`DRAFT CONVERSATION` for each failure in it, whether that was fixed or not."""


class _Agent:
    def __init__(self, start: str) -> None:
        self.start = start
        self.detector = Detector()
        self.story: deque[FileEdit] = deque(maxlen=_MAX_STORY_EDITS)


class Miner:
    """With `everything`, fixes that look like noise are drafted too."""

    def __init__(self, workspace: Workspace, *, everything: bool = False) -> None:
        self._workspace = workspace
        self._layout = workspace.layout
        self._everything = everything
        self._readings = self._load()
        self._new_ids: set[str] = set()
        self.held_back: dict[tuple[str, str], HeldBack] = {}
        """The first few hundred, one for each failure and reason."""

    def has_read(self, transcript: str, revision: str) -> bool:
        last = self._readings.get(standins.digest(transcript))
        return bool(last and last.revision == revision and last.everything >= self._everything)

    def read(self, transcript: str, revision: str, events: Iterable[Event]) -> None:
        """Takes the transcript as this repository's, wherever that was checked out."""
        agents: dict[str, _Agent] = {}
        sightings: dict[str, None] = {}
        for event in events:
            name = event.conversation
            agent = agents[name] = agents.pop(name) if name in agents else _Agent(event.cwd)
            if len(agents) > _MAX_AGENTS:
                del agents[next(iter(agents))]
            for note in self._notes(event, agent):
                if note.kind == "edit":
                    agent.story.append(FileEdit(note.place, note.old, note.new))
                elif note.kind == "fail" and len(sightings) < _MAX_FAILURES_EACH:
                    for trigger in triggers_of(note.output)[:1]:
                        sightings[f"{draft_id(trigger)} {name}"] = None
                if struggle := agent.detector.feed(note):
                    self._file(struggle, event, agent)
        self._readings.pop(key := standins.digest(transcript), None)
        self._readings[key] = _Reading(revision, self._everything, list(sightings))

    def finish(self) -> list[Draft]:
        """Remembers what was read, and returns the new drafts, best first."""
        seen: dict[str, list[str]] = {}
        readings = dict(list(self._readings.items())[-_MAX_TRANSCRIPTS:])
        for sighting in (each for reading in readings.values() for each in reading.sightings):
            name, _, conversation = sighting.partition(" ")
            seen.setdefault(name, []).append(conversation)
        drafts = Drafts(self._layout)
        if not readings:
            return []
        try:
            for name in set(drafts.ids()) & seen.keys():
                with drafts.lock():
                    if draft := drafts.load(name):
                        met = tuple(dict.fromkeys((*draft.conversations, *seen[name])))
                        if (met := met[: drafting.MAX_CONVERSATIONS]) != draft.conversations:
                            drafts.save(draft.replace(conversations=met))
            rows = {key: reading.astuple() for key, reading in readings.items()}
            files.write(self._progress_path(create=True), json.dumps(rows).encode(), durable=False)
        except OSError as error:
            raise _unwritable(error) from error
        return [draft for draft in drafts.all() if draft.id in self._new_ids]

    def _notes(self, event: Event, agent: _Agent) -> list[Note]:
        placed = ((path_here(self._layout, e.path, event.cwd, agent.start), e) for e in event.edits)
        edits = tuple(edit.replace(path=path) for path, edit in placed if path)
        text_today = partial(text_in_work_tree, self._layout)
        return notes_of(event.replace(edits=edits), text_today, is_live=False)

    def _file(self, struggle: Struggle, event: Event, agent: _Agent) -> None:
        workspace, lesson = self._workspace, lesson_of(struggle)
        reason, is_possible = lesson.noise, bool(lesson.fix and lesson.triggers)
        if is_possible and (self._everything or not reason):
            origins, output = workspace.codebase.history.origins, lesson.failure.output
            hindsight = Hindsight(self._layout, origins, agent.story, struggle.time, output)
            source = MemorySource(workspace.catalogue, workspace.checker)
            is_dated = 1 < struggle.time < 2**33
            when = struggle.time if is_dated else time.time()
            try:
                filing = drafting.file_lesson(source, lesson, event, when, hindsight.locate)
            except OSError as error:
                raise _unwritable(error) from error
            if filing.draft and filing.is_new:
                self._new_ids.add(filing.draft.id)
            reason, is_possible = filing.held_back, False
        if reason and len(self.held_back) < _MAX_HELD_BACK:
            failure = (*lesson.triggers, lesson.failure.command)[0]
            held = HeldBack(failure, reason, event.transcript, is_possible)
            self.held_back.setdefault((failure, reason), held)

    def _progress_path(self, *, create: bool) -> str:
        return os.path.join(self._layout.main_work_tree().local(create=create), _PROGRESS_FILE)

    def _load(self) -> dict[str, _Reading]:
        try:
            rows = json.loads(files.read(self._progress_path(create=False), _MAX_PROGRESS_BYTES))
            return {
                key: _Reading(str(revision), bool(everything), list(map(str, sightings)))
                for key, (revision, everything, sightings) in rows.items()
            }
        except (OSError, ValueError, TypeError, AttributeError, RecursionError):
            return {}


def _unwritable(error: OSError) -> StorageError:
    return StorageError(f"could not save drafts ({error}); check that .legendary/ is writable")
