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
from legendary_engine.capture import drafting, evidence
from legendary_engine.capture.actions import Action, actions_of, text_in_work_tree
from legendary_engine.capture.correction_drafts import file_correction
from legendary_engine.capture.corrections import standing_rule
from legendary_engine.capture.draft_folder import DraftFolder
from legendary_engine.capture.encounters import encounters_in, first_run_time, still_needed
from legendary_engine.capture.fix_detector import FixDetector, FixSequence
from legendary_engine.capture.historical_locator import HistoricalLocator, path_here
from legendary_engine.capture.lesson_drafts import count_meetings, update_drafts
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.drafts import Draft
from legendary_engine.model.events import Event, FileEdit
from legendary_engine.service.checkout import Checkout

_PROGRESS_FILE = "mined.json"
_MAX_PROGRESS_BYTES = 16_000_000
_MAX_TRANSCRIPTS = 5_000
_MAX_AGENTS = 32
_MAX_ACTIONS = 600
_MAX_EDITS_KEPT = 100
_MAX_HELD_BACK = 200
_EVIDENCE_TIMEOUT_SECONDS = 10.0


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


class _Agent:
    """The state of one agent in the transcript that is being read."""

    def __init__(self, first: Event) -> None:
        self.first = first
        self.detector = FixDetector()
        self.actions: list[Action] = []
        self.reviewed_until = 0.0
        self.edits_so_far: deque[FileEdit] = deque(maxlen=_MAX_EDITS_KEPT)


class Miner:
    """With `everything`, fixes that look like noise are drafted too."""

    def __init__(self, checkout: Checkout, *, everything: bool = False) -> None:
        self._checkout = checkout
        self._layout = checkout.layout
        self._everything = everything
        self._readings = self._load()
        self._source = MemoryLookup(checkout.catalogue, checkout.checker)
        self._evidence = evidence.load(self._layout)
        self._agents_read: set[str] = set()
        self._unpruned = 0
        self._new_ids: set[str] = set()
        self.held_back: dict[tuple[str, str], HeldBack] = {}
        """The first few hundred, one for each failure and reason."""

    def has_read(self, transcript: str, revision: str) -> bool:
        last = self._readings.get(standins.digest(transcript))
        return bool(last and last.revision == revision and last.everything >= self._everything)

    def read(self, transcript: str, revision: str, events: Iterable[Event]) -> None:
        """Takes the transcript as this repository's, wherever that was checked out."""
        agents: dict[str, _Agent] = {}
        for event in events:
            if event.kind == "prompt":
                self._file_correction(event)
            name = event.conversation
            agent = agents[name] = agents.pop(name) if name in agents else _Agent(event)
            if len(agents) > _MAX_AGENTS:
                self._review(agents.pop(next(iter(agents))))
            for action in self._actions(event, agent):
                agent.actions.append(action)
                if action.kind == "edit":
                    agent.edits_so_far.append(FileEdit(action.place, action.old, action.new))
                if sequence := agent.detector.feed(action):
                    self._file(sequence, event, agent)
            if len(agent.actions) > _MAX_ACTIONS:
                self._review(agent)
        for agent in agents.values():
            self._review(agent)
        self._readings.pop(key := standins.digest(transcript), None)
        self._readings[key] = _Reading(revision, self._everything)

    def finish(self) -> list[Draft]:
        """Drafts the lessons of all that was read, and returns the new drafts, best first."""
        if not self._agents_read:
            return []
        readings = list(self._readings.items())[-_MAX_TRANSCRIPTS:]
        rows = {key: reading.astuple() for key, reading in readings}
        try:
            # Read again, as hooks may have added to it meanwhile.
            with evidence.changing(self._layout, _EVIDENCE_TIMEOUT_SECONDS) as known:
                for name in self._agents_read:
                    known.replace_since(name, 0, self._evidence.by_agent.get(name, ()))
                known.prune()
                self._new_ids.update(update_drafts(self._source, known, self._agents_read))
            count_meetings(self._layout, known)
            files.write(self._progress_path(create=True), json.dumps(rows).encode(), durable=False)
        except OSError as error:
            raise _unwritable(error) from error
        return [draft for draft in DraftFolder(self._layout).all() if draft.id in self._new_ids]

    def _review(self, agent: _Agent) -> None:
        """Add an agent's encounters to the evidence, and trim its actions."""
        name = agent.first.conversation
        found, open_failures = encounters_in(agent.actions, agent.first)
        self._evidence.replace_since(name, agent.reviewed_until, found)
        self._agents_read.add(name)
        agent.actions = still_needed(agent.actions, [*open_failures, *agent.detector.actions])
        agent.reviewed_until = first_run_time(agent.actions)
        self._unpruned += len(found)
        if self._unpruned > evidence.MAX_ENCOUNTERS:
            self._evidence.prune()
            self._unpruned = 0

    def _actions(self, event: Event, agent: _Agent) -> list[Action]:
        placed = (
            (path_here(self._layout, e.path, event.cwd, agent.first.cwd), e) for e in event.edits
        )
        edits = tuple(edit.replace(path=path) for path, edit in placed if path)
        text_today = partial(text_in_work_tree, self._layout)
        return actions_of(event.replace(edits=edits), text_today, is_live=False)

    def _file(self, sequence: FixSequence, event: Event, agent: _Agent) -> None:
        checkout, lesson = (
            self._checkout,
            drafting.judged(sequence, agent.actions, self._evidence, event),
        )
        reason, is_possible = lesson.noise, bool(lesson.fix and lesson.triggers)
        if is_possible and (self._everything or not reason):
            origins, output = checkout.codebase.history.origins, lesson.failure.output
            locator = HistoricalLocator(
                self._layout, origins, agent.edits_so_far, sequence.time, output
            )
            is_dated = 1 < sequence.time < 2**33
            when = sequence.time if is_dated else time.time()
            try:
                filing = drafting.file_lesson(self._source, lesson, event, when, locator.locate)
            except OSError as error:
                raise _unwritable(error) from error
            if filing.draft and filing.is_new:
                self._new_ids.add(filing.draft.id)
            reason, is_possible = filing.held_back, False
        if reason and len(self.held_back) < _MAX_HELD_BACK:
            failure = (*lesson.triggers, lesson.failure.command)[0]
            held = HeldBack(failure, reason, event.transcript, is_possible)
            self.held_back.setdefault((failure, reason), held)

    def _file_correction(self, event: Event) -> None:
        try:
            if standing_rule(event.text) and (
                new := file_correction(self._source.catalogue, event)
            ):
                self._new_ids.add(new.id)
        except OSError as error:
            raise _unwritable(error) from error

    def _progress_path(self, *, create: bool) -> str:
        return os.path.join(self._layout.main_work_tree().local(create=create), _PROGRESS_FILE)

    def _load(self) -> dict[str, _Reading]:
        try:
            rows = json.loads(files.read(self._progress_path(create=False), _MAX_PROGRESS_BYTES))
            return {
                key: _Reading(str(revision), bool(everything))
                for key, (revision, everything) in rows.items()
            }
        except (OSError, ValueError, TypeError, AttributeError, RecursionError):
            return {}  # as for that of release 1.0.0, whose readings left no evidence


def _unwritable(error: OSError) -> StorageError:
    return StorageError(f"could not save drafts ({error}); check that .legendary/ is writable")
