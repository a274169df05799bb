"""Finds the memories that an event may concern, as the disk has them now, and checks them."""

from __future__ import annotations

import time

from legendary_engine.base.layout import Layout
from legendary_engine.index.anchor_checker import AnchorChecker
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.index.prefilter import Prefilter
from legendary_engine.model.events import Run
from legendary_engine.model.memory import AnchorCheck, Candidate, CheckedMemory, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from legendary_engine.prompts.scoring import StrongMatch

HOOK_INDEXING_SECONDS = 1.5
"""Hosts give a hook five seconds or more. The next call goes on with what is not indexed."""

_HOOK_TIMEOUT_SECONDS = 0.2


class MemoryLookup:
    """Looks memories up through the prefilter, and gives their verdicts."""

    def __init__(
        self, catalogue: Catalogue, checker: AnchorChecker, prefilter: Prefilter | None = None
    ) -> None:
        self.catalogue = catalogue
        self._checker = checker
        self._prefilter = prefilter
        self._is_from_disk = prefilter is not None

    @classmethod
    def for_hook(cls, layout: Layout, prefilter: Prefilter | None) -> MemoryLookup:
        """Open a source that gives up on waiting and indexing well within a hook's time."""
        catalogue = Catalogue(
            layout, _HOOK_TIMEOUT_SECONDS, time.monotonic() + HOOK_INDEXING_SECONDS
        )
        return cls(catalogue, AnchorChecker(layout, catalogue.database, parallel=False), prefilter)

    def update_prefilter(self) -> None:
        """Build the prefilter if it is out of date, so that the next hook call can be silent."""
        self.for_files([])

    def close(self) -> None:
        self.catalogue.database.close()

    def for_run(self, run: Run) -> list[Memory]:
        """Find the active memories whose triggers could match the output."""
        return self._fetch(lambda prefilter: prefilter.for_run(run))

    def for_files(self, paths: list[str]) -> list[Memory]:
        """Find the active memories whose anchors could cover the files."""
        return self._fetch(lambda prefilter: prefilter.for_files(paths))

    def for_command(self, line: str) -> list[Memory]:
        """Find the active memories whose `commands` the line could run."""
        return self._fetch(lambda prefilter: prefilter.for_command(line))

    def for_new_text(self, text: str) -> list[Memory]:
        """Find the active memories whose `avoid` a text could hold."""
        return self._fetch(lambda prefilter: prefilter.for_new_text(text))

    def for_prompt(self, prompt: str) -> list[StrongMatch]:
        """Find the active memories that a prompt is plainly about, best first."""
        from legendary_engine.prompts.scoring import strong_matches

        queries = []

        def likeliest(prefilter: Prefilter) -> set[int]:
            queries.append(prefilter.query_for(prompt))
            return prefilter.for_prompt(queries[-1])

        memories = self._fetch(likeliest)
        return strong_matches(queries[-1], memories)

    def _fetch(self, hashes_from: Callable[[Prefilter], set[int]]) -> list[Memory]:
        """Load the memories that the prefilter names, rebuilding it if their files changed."""
        for last_try in (False, True):
            if self._prefilter is None:
                from legendary_engine.index.prefilter_building import current_prefilter

                self._prefilter, self._is_from_disk = current_prefilter(self.catalogue), False
            hashes = hashes_from(self._prefilter)
            if not hashes:
                return []
            # A prefilter on disk may have outlived its database.
            if not self._is_from_disk or self.catalogue.is_complete:
                found = self.catalogue.unchanged_by_hashes(hashes, reread=last_try)
                if found is not None:
                    return found
            self.catalogue.refresh(thorough=True)
            self._prefilter = None
        return []

    def check(self, memories: list[Memory]) -> list[CheckedMemory]:
        """Give verdicts. An orphaned anchor also says where its code went, if that is known."""
        return [
            checked.replace(checks=tuple(self._followed(checked, c) for c in checked.checks))
            if checked.verdict == "orphaned"
            else checked
            for checked in self._checker.check(memories)
        ]

    def _followed(self, checked: CheckedMemory, check: AnchorCheck) -> AnchorCheck:
        from legendary_engine.index.known_moves import known_move

        if check.verdict != "orphaned":
            return check
        target = known_move(self.catalogue.database, checked.memory.id, check.anchor)
        there = self._checker.check_anchors([target])[0] if target else None
        if not target or not there or there.verdict == "orphaned":
            return check
        lines = there.lines if target.lines else None
        is_same = there.verdict == "fresh"
        move = Candidate(target.file, target.symbol, lines, 1.0 if is_same else 0.9, is_same)
        return check.replace(candidates=(move,))
