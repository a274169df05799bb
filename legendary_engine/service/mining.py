"""Drafts from past conversations: their events go through the detector that hooks use."""

from __future__ import annotations

import json
import os
import time
from collections import deque
from collections.abc import Iterable
from functools import partial

from legendary_engine.base import files, standins
from legendary_engine.base.errors import StorageError
from legendary_engine.base.standins import Record
from legendary_engine.capture import drafting
from legendary_engine.capture.actions import Action, actions_of, text_in_work_tree
from legendary_engine.capture.draft_folder import DraftFolder
from legendary_engine.capture.edit_lessons import lesson_of
from legendary_engine.capture.failure_identity import draft_id, triggers_of
from legendary_engine.capture.fix_detector import FixDetector, FixSequence
from legendary_engine.capture.historical_locator import HistoricalLocator, path_here
from legendary_engine.index.memory_source import MemorySource
from legendary_engine.model.drafts import Draft
from legendary_engine.model.events import Event, FileEdit
from legendary_engine.service.checkout import Checkout

_PROGRESS_FILE = "mined.json"
_MAX_PROGRESS_BYTES = 16_000_000
_MAX_TRANSCRIPTS = 5_000
_MAX_FAILURES_EACH = 40
_MAX_AGENTS = 32
_MAX_EDITS_KEPT = 100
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
    failures: list[str]
    """`DRAFT CONVERSATION` for each failure in it, whether that was fixed or not."""


class _Agent:
    def __init__(self, start: str) -> None:
        self.start = start
        self.detector = FixDetector()
        self.edits_so_far: deque[FileEdit] = deque(maxlen=_MAX_EDITS_KEPT)


class Miner:
    """With `everything`, fixes that look like noise are drafted too."""

    def __init__(self, checkout: Checkout, *, everything: bool = False) -> None:
        self._checkout = checkout
        self._layout = checkout.layout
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
        failures: dict[str, None] = {}
        for event in events:
            name = event.conversation
            agent = agents[name] = agents.pop(name) if name in agents else _Agent(event.cwd)
            if len(agents) > _MAX_AGENTS:
                del agents[next(iter(agents))]
            for action in self._actions(event, agent):
                if action.kind == "edit":
                    agent.edits_so_far.append(FileEdit(action.place, action.old, action.new))
                elif action.kind == "fail" and len(failures) < _MAX_FAILURES_EACH:
                    for trigger in triggers_of(action.output)[:1]:
                        failures[f"{draft_id(trigger)} {name}"] = None
                if sequence := agent.detector.feed(action):
                    self._file(sequence, event, agent)
        self._readings.pop(key := standins.digest(transcript), None)
        self._readings[key] = _Reading(revision, self._everything, list(failures))

    def finish(self) -> list[Draft]:
        """Remembers what was read, and returns the new drafts, best first."""
        seen: dict[str, list[str]] = {}
        readings = dict(list(self._readings.items())[-_MAX_TRANSCRIPTS:])
        for met_failure in (each for reading in readings.values() for each in reading.failures):
            name, _, conversation = met_failure.partition(" ")
            seen.setdefault(name, []).append(conversation)
        drafts = DraftFolder(self._layout)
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

    def _actions(self, event: Event, agent: _Agent) -> list[Action]:
        placed = ((path_here(self._layout, e.path, event.cwd, agent.start), e) for e in event.edits)
        edits = tuple(edit.replace(path=path) for path, edit in placed if path)
        text_today = partial(text_in_work_tree, self._layout)
        return actions_of(event.replace(edits=edits), text_today, is_live=False)

    def _file(self, sequence: FixSequence, event: Event, agent: _Agent) -> None:
        checkout, lesson = self._checkout, lesson_of(sequence)
        reason, is_possible = lesson.noise, bool(lesson.fix and lesson.triggers)
        if is_possible and (self._everything or not reason):
            origins, output = checkout.codebase.history.origins, lesson.failure.output
            locator = HistoricalLocator(
                self._layout, origins, agent.edits_so_far, sequence.time, output
            )
            source = MemorySource(checkout.catalogue, checkout.checker)
            is_dated = 1 < sequence.time < 2**33
            when = sequence.time if is_dated else time.time()
            try:
                filing = drafting.file_lesson(source, lesson, event, when, locator.locate)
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
                key: _Reading(str(revision), bool(everything), list(map(str, failures)))
                for key, (revision, everything, failures) in rows.items()
            }
        except (OSError, ValueError, TypeError, AttributeError, RecursionError):
            return {}


def _unwritable(error: OSError) -> StorageError:
    return StorageError(f"could not save drafts ({error}); check that .legendary/ is writable")
