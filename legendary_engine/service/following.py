"""Gives orphaned anchors their candidates: from the cache, or else by a search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, suppress

from legendary_engine.anchors.binding import Binder
from legendary_engine.anchors.history.anchor_history import AnchorHistory
from legendary_engine.anchors.moves.move_finder import MoveFinder
from legendary_engine.anchors.moves.search_inputs import input_digests
from legendary_engine.base import git
from legendary_engine.base.errors import GitError, Refused
from legendary_engine.base.layout import Layout
from legendary_engine.base.parallel import Worker
from legendary_engine.index.database import Database
from legendary_engine.index.kept_searches import SearchResult, keep_results, kept_results
from legendary_engine.index.known_moves import record_moves
from legendary_engine.index.prefilter import Prefilter
from legendary_engine.model.memory import Anchor, AnchorCheck, CheckedMemory, Excerpt

Searched = tuple[dict[Anchor, SearchResult], list[str]]
"""The results, and git's reason for each time that it failed."""

_OWN_PROCESS_FROM_FILES = 500
"""In a smaller repository, a search ends about as soon as a process has started."""


class Following:
    def __init__(
        self, layout: Layout, database: Database, binder: Binder, history: AnchorHistory
    ) -> None:
        self._layout, self._database, self._binder = layout, database, binder
        self._origins = history.origins
        self._finder = MoveFinder(layout, history)
        self._workers: set[Worker] = set()

    def follow(self, memories: Sequence[CheckedMemory]) -> list[CheckedMemory]:
        """Adds candidates to each orphaned anchor, and records the likely moves for hooks."""
        return self._follow(memories, lambda anchors: _search(self._finder, self._binder, anchors))

    def follow_in_background(self, memories: Sequence[CheckedMemory]) -> list[CheckedMemory]:
        """Does the same, with a long search in another process, so that no thread here is slowed.

        After `cancel`, it returns the memories as they were given.
        """
        self._workers.add(worker := Worker())
        try:
            with suppress(GitError):
                if len(git.work_tree_files(self._layout.root)) >= _OWN_PROCESS_FROM_FILES:
                    root = self._layout.root
                    return self._follow(memories, lambda a: worker.call(_search_anew, root, a))
            return self.follow(memories)
        except CancelledError:
            return list(memories)
        finally:
            self._workers.discard(worker)
            worker.close()

    def cancel(self) -> None:
        """Ends the searches that run in other processes."""
        for worker in list(self._workers):
            worker.close()

    def certain_target(self, check: AnchorCheck) -> Excerpt | None:
        return _certain_target(self._binder, check)

    def _follow(
        self, memories: Sequence[CheckedMemory], search: Callable[[list[Anchor]], Searched]
    ) -> list[CheckedMemory]:
        orphans = [
            (checked.memory.id, check.anchor)
            for checked in memories
            for check in checked.checks
            if check.verdict == "orphaned"
        ]
        found, failures = self._results(list(dict.fromkeys(a for _, a in orphans)), search)
        if record_moves(self._database, [(id_, a, found[a].target) for id_, a in orphans]):
            Prefilter.discard(self._layout)

        def followed(check: AnchorCheck) -> AnchorCheck:
            if check.verdict != "orphaned":
                return check
            check = check.replace(candidates=found[check.anchor].candidates)
            if failures and not check.certain_move:
                return check.noting(f"whether it moved is unknown; {failures[0]}")
            return check

        return [
            checked.replace(checks=tuple(map(followed, checked.checks)))
            if checked.verdict == "orphaned"
            else checked
            for checked in memories
        ]

    def _results(
        self, anchors: list[Anchor], search: Callable[[list[Anchor]], Searched]
    ) -> Searched:
        inputs = self._inputs(anchors)
        kept = kept_results(self._database, inputs)
        if not (unknown := [anchor for anchor in anchors if anchor not in kept]):
            return kept, []
        found, failures = search(unknown)
        if not failures:
            # A search that an edit overtook holds for neither the code before it nor that after.
            unchanged = dict(self._inputs(unknown).items() & inputs.items())
            keep_results(self._database, found, unchanged)
        return kept | found, failures

    def _inputs(self, anchors: list[Anchor]) -> dict[Anchor, str]:
        with git.recording_failures() as failures, suppress(GitError):
            inputs = input_digests(self._layout, self._origins, anchors)
            return {} if failures else inputs
        return {}


def _search(finder: MoveFinder, binder: Binder, anchors: list[Anchor]) -> Searched:
    with git.recording_failures() as failures:
        candidates = finder.candidates(anchors)
    results = {}
    for anchor, found in zip(anchors, candidates, strict=True):
        check = AnchorCheck(anchor, "orphaned", candidates=found)
        certain, likely = _certain_target(binder, check), check.likely_move
        target = certain.anchor if certain else likely.place if likely else None
        results[anchor] = SearchResult(found, target)
    return results, failures


def _search_anew(root: str, anchors: list[Anchor]) -> Searched:
    """Runs in a worker process."""
    binder = Binder(layout := Layout(root))
    with closing(AnchorHistory(layout, binder)) as history:
        return _search(MoveFinder(layout, history), binder, anchors)


def _certain_target(binder: Binder, check: AnchorCheck) -> Excerpt | None:
    move = check.certain_move
    try:
        return binder.bind(move.place) if move else None
    except Refused:  # it has changed again already
        return None
