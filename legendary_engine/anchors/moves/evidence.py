"""Compares the matches in today's code with those at the time when the anchor was made."""

import posixpath
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from legendary_engine.anchors.moves.matching import Matcher
from legendary_engine.anchors.moves.queries import CodeMatch, MoveQuery, similarity
from legendary_engine.anchors.moves.word_index import WordIndex
from legendary_engine.anchors.moves.work_tree import WorkTree

Age = Literal["new", "edited", "unchanged"]


@dataclass(frozen=True)
class Baseline:
    """The commit or snapshot from the time when an anchor was made."""

    commit: str | None
    holds_code: bool
    """Whether that commit holds the anchored code, and so presumably any twin that it had."""
    snapshot_ns: int | None

    @property
    def is_known(self) -> bool:
        """Whether there is any record of the code at that time."""
        return bool(self.commit or self.snapshot_ns)


@dataclass
class MoveEvidence:
    query: MoveQuery
    baseline: Baseline
    work_tree: WorkTree
    matcher: Matcher
    today: WordIndex
    complete: bool
    """Whether every file that could hold a copy was searched, then and now."""
    matches: list[CodeMatch] = field(default_factory=list)
    earlier: list[CodeMatch] = field(default_factory=list)
    """The matches in the old versions of changed files, the anchored code aside."""

    def age(self, match: CodeMatch) -> Age:
        """Tells whether a match is new, edited or unchanged since the anchor was made."""
        if self._is_untouched(match.file):
            return "unchanged"
        there = [old for old in self.earlier if old.place == match.place]
        if any(old.tokens == match.tokens or (old.exact and match.exact) for old in there):
            return "unchanged"
        if match.exact:
            return "new"
        if match.symbol is None:
            original = self.query.original
            if match.lines and original:
                likeness = similarity(original, match)
                return (
                    "edited" if any(similarity(original, o) >= likeness for o in there) else "new"
                )
            return "edited" if self._old_blob(match.file) else "new"
        then = self._count_then(match.file, match.symbol)
        then -= match.place == (self.query.anchor.file, self.query.anchor.symbol)
        return "new" if self.matcher.symbols(match.file)[match.symbol] > then else "edited"

    def may_be_new(self, match: CodeMatch) -> bool:
        """Rules out, without a parse, a definition whose heading another file always had."""
        blob = self._old_blob(match.file)
        if not (blob and match.symbol and match.lines) or match.file == self.query.anchor.file:
            return True
        gained = self.work_tree.gained_lines(match.file, blob)
        return any(
            match.name in gained.get(n, "") for n in range(match.lines[0], match.lines[1] + 1)
        )

    @cached_property
    def departed(self) -> list[CodeMatch]:
        """Similar code that has left its place too, and so may be what arrived."""
        return [old for old in self.earlier if not self._remains(old)]

    def continuity(self, old: CodeMatch, new: CodeMatch) -> float:
        return self.work_tree.continuity(old.file, new.file, self.baseline.commit)

    def _remains(self, old: CodeMatch) -> bool:
        if not self.work_tree.exists(old.file):
            return False
        if old.exact:
            return any(new.exact and new.place == old.place for new in self.matches)
        if old.symbol is None:
            return True
        if any(new.place == old.place and new.tokens == old.tokens for new in self.matches):
            return True
        then = self._count_then(old.file, old.symbol)
        return self.matcher.symbols(old.file)[old.symbol] >= max(1, then)

    def _old_blob(self, file: str) -> str | None:
        return self.work_tree.changed_since(self.baseline.commit).get(file)

    def _count_then(self, file: str, symbol: str) -> int:
        blob = self._old_blob(file)
        return self.matcher.symbols(file, blob)[symbol] if blob else 0

    def _is_untouched(self, file: str) -> bool:
        work_tree, own, taken_ns = self.work_tree, self.query.anchor.file, self.baseline.snapshot_ns
        if file not in work_tree.changed_since(self.baseline.commit):
            return True
        # Git cannot date what was not committed then, but the file system can, unless a folder
        # was renamed or the whole tree copied: then the anchor's own place seems untouched too.
        left_ns = work_tree.written_ns(own) or work_tree.written_ns(posixpath.dirname(own))
        return taken_ns is not None and work_tree.written_ns(file) < taken_ns <= left_ns
