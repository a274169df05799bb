"""Compares what a memory is about in the code as last confirmed with the code today."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from legendary_engine.anchors.bearing import flow
from legendary_engine.anchors.bearing.focus import Focus, find_focus
from legendary_engine.anchors.bearing.matching import Matcher
from legendary_engine.anchors.bearing.note import Note
from legendary_engine.anchors.bearing.statements import Statement
from legendary_engine.anchors.bearing.versions import Alignment, CodeVersion
from legendary_engine.base.word_sets import word_set

if TYPE_CHECKING:
    from legendary_engine.model.memory import Bearing

_MOSTLY = 0.5
_RANGES_NAMED = 3
_MODIFIERS = word_set("""
    async public private protected internal pub final static export override inline virtual open
""")
_INFERRED = word_set("var auto")
_MARKS = word_set("Override override Deprecated SuppressWarnings Suppress Nullable NonNull allow")


class Finding(NamedTuple):
    bearing: Bearing
    reason: str
    """It quotes no code, since that may hold a secret."""
    before: tuple[Statement, ...] = ()
    after: tuple[Statement, ...] = ()
    """The statements that decided it, in each version."""


class Assessment:
    """Decides the bearing of the change from `old` to `new`. Neither may be too long."""

    def __init__(self, note: Note, symbol: str, old: CodeVersion, new: CodeVersion) -> None:
        self.matcher = Matcher(note, symbol, "\n".join(old.rows.values()))
        self._old, self._new = old, new
        self._aligned = aligned = Alignment(old, new, self._compared_text)
        self.focus = find_focus(self.matcher, old)
        self._kept = {s: aligned.pairs[s] for s in self.focus.statements if s in aligned.pairs}
        self._intact = set(self._kept.values())

    def finding(self) -> Finding:
        if self._old.context != self._new.context:
            return Finding("direct", "a condition or directive around the code has changed")
        placements = self._old.placement, self._new.placement
        if None not in placements and placements[0] != placements[1]:
            return Finding("direct", "its number in an enum or its scope has changed")
        if not self.focus.statements:
            if len(self._old.anchored) == 1 and self.matcher.is_symbol_named:
                return _direct("its value has changed", self._aligned.gone, self._aligned.added)
            return Finding("unknown", "the note points at no line of the code")
        if self._aligned.is_too_different and self._kept.keys() == self.focus.statements:
            return Finding("unknown", "too much has changed to compare")
        for rule in (
            self._changed_focus,
            self._changed_order,
            self._changed_exits,
            self._added_to_focus,
            self._changed_inputs,
            self._doubts,
        ):
            if found := next(rule(), None):
                return found
        core = [self._kept[s] for s in self.focus.core or self.focus.statements]
        return Finding("elsewhere", f"what it is about, {_at(core)}, is intact")

    def focus_today(self) -> set[Statement]:
        """Finds the focus in today's code, with what has replaced any of it."""
        gone = () if self._aligned.is_too_different else self.focus.statements - self._kept.keys()
        successors = map(self._aligned.successor, gone)
        return {*self._intact, *filter(None, successors), *self._new_focus.quoted}

    @cached_property
    def _new_focus(self) -> Focus:
        return find_focus(self.matcher, self._new)

    def _compared_text(self, statement: Statement) -> Hashable:
        """Leaves out the types and the modifiers that do no work, unless the note names them."""
        named = self.matcher.note.spellings
        idle = (_MODIFIERS if statement.block.is_definition else {"final"}) - named
        tokens = (token for token in statement.tokens if token not in idle)
        return *tokens, *(token for token in statement.types if token in named)

    def _changed_focus(self) -> Iterator[Finding]:
        aligned = self._aligned
        is_core = self.focus.core.__contains__
        for old in sorted(self.focus.statements, key=lambda s: (not is_core(s), s.position)):
            if new := self._kept.get(old):
                is_exactly_kept = (old.tokens, old.types) == (new.tokens, new.types)
                if is_exactly_kept or old not in self.focus.quoted:
                    continue
            elif twin := aligned.twin(old):
                yield self._displaced(old, twin)
            if new := new or aligned.successor(old):
                yield _direct(f"what it is about has changed, {_at([new])}", [old], [new])
            yield _direct(f"what it is about is gone; it was {_at([old])}", [old], [])

    def _displaced(self, old: Statement, new: Statement) -> Finding:
        aligned = self._aligned
        if aligned.key(old) == aligned.key(new):
            return _direct(f"what it is about runs in another order, {_at([new])}", [old], [new])
        before = [s for s in old.headings if s not in aligned.pairs] or [old]
        after = [s for s in new.headings if s in aligned.added] or [new]
        return _direct(f"what it is about, {_at([new])}, has other conditions", before, after)

    def _changed_order(self) -> Iterator[Finding]:
        """Finds a statement that has crossed the focus, or has taken its place as first or last."""
        aligned = self._aligned
        added = {aligned.key(statement): statement for statement in aligned.added}
        # A moved assignment counts as it would if it were new: by what reads it.
        for old in (statement for statement in aligned.gone if not flow.assigned(statement)):
            if (new := added.get(aligned.key(old))) and any(
                (old.position < was.position) != (new.position < now.position)
                for was, now in self._kept.items()
            ):
                yield _direct(f"code has moved past what it is about, {_at([new])}", [old], [new])
        for word, end in (("first", 0), ("last", -1)):
            is_said = re.search(rf"\b{word}\b", self.matcher.note.text, re.IGNORECASE)
            for was in sorted(self.focus.core if is_said else (), key=lambda s: s.position):
                now = self._kept[was]
                if flow.stands_at(was, end) and not flow.stands_at(now, end):
                    yield _direct(f"what it is about, {_at([now])}, is no longer {word}", [], [now])

    def _changed_exits(self) -> Iterator[Finding]:
        old, new, aligned = self._old, self._new, self._aligned

        def kind(statement: Statement) -> Hashable:
            word = flow.exit_word(statement)
            return word and (word, aligned.conditions(statement), flow.own_test(statement))

        before, after = (Counter(filter(None, map(kind, s))) for s in (aligned.gone, aligned.added))
        for exit_ in (s for s in aligned.added if after[kind(s)] > before[kind(s)]):
            if any(flow.can_skip(exit_, s) for s in new.after(exit_) if s in self._intact):
                guards = [s for s in exit_.headings if s in aligned.added]
                reason = f"a new or changed early exit {_at([exit_])} precedes what it is about"
                yield _direct(reason, [], [*guards, exit_])
        for exit_ in (s for s in aligned.gone if before[kind(s)] > after[kind(s)]):
            if any(flow.can_skip(exit_, s) for s in old.after(exit_) if s in self._kept):
                reason = f"an early exit before what it is about is gone; it was {_at([exit_])}"
                yield _direct(reason, [exit_], [])

    def _added_to_focus(self) -> Iterator[Finding]:
        added = set(self._aligned.added)
        focus_lines = set(line_numbers(self._intact))
        for new in (statement for statement in self._new.anchored if statement in added):
            is_within = not focus_lines.isdisjoint(new.line_numbers)
            for heading in self._intact.intersection(new.headings[-1:]) - self._new.signature:
                body = {statement for block in heading.body() for statement in block.statements()}
                is_within |= new in body and (
                    new.block.role == "item" or body <= self._intact | added
                )
            if is_within:
                yield _direct(f"what it is about has grown, {_at([new])}", [], [new])
            if self._is_about_the_same(new):
                yield _direct(f"new code {_at([new])} is on the same subject", [], [new])

    def _is_about_the_same(self, new: Statement) -> bool:
        if new in self._new_focus.quoted or new not in self._new_focus.core:
            return new in self._new_focus.quoted
        shared = self.matcher.shared(new)
        is_more_than_a_word = shared.exact or len(shared.words | shared.prose) > 1
        return bool(is_more_than_a_word or shared.words & self.matcher.note.title_words)

    def _changed_inputs(self) -> Iterator[Finding]:
        aligned, core = self._aligned, self.focus.core
        core_today = {self._kept[statement] for statement in core}
        parameters = {t for s in aligned.gone if s.block.role == "parameter" for t in s.tokens}
        for new in aligned.added:
            is_new_parameter = new.block.role == "parameter" and not flow.assigned(new) & parameters
            readers = (s for s in self._new.after(new) if s in core_today and not is_new_parameter)
            if flow.feeds(new, readers):
                yield _direct(f"a value that it depends on has changed, {_at([new])}", [], [new])
        for old in (statement for statement in aligned.gone if statement.block.role != "parameter"):
            if flow.feeds(old, (reader for reader in self._old.after(old) if reader in core)):
                reason = f"a value that it depends on is no longer set as it was {_at([old])}"
                yield _direct(reason, [old], [])

    def _doubts(self) -> Iterator[Finding]:
        old, new, aligned = self._old, self._new, self._aligned
        changed = {*aligned.gone, *aligned.added}
        retyped = [was for was, now in aligned.pairs.items() if was.types != now.types]
        if not old.is_parsed:
            yield Finding("unknown", "the code is read as text, so its conditions are not known")
        if not self.focus.is_sure:
            yield Finding("unknown", "the note has too little in common with the code")
        if changed & (old.signature | new.signature) or any(map(_is_a_wrapper, changed)):
            yield Finding("unknown", "its heading or a decorator has changed")
        if any(self._is_retyped(statement) for statement in retyped if statement in self._kept):
            yield Finding("unknown", "a type has changed in what it is about")
        if len(changed.intersection(old.anchored)) > _MOSTLY * len(old.anchored):
            yield Finding("unknown", "most of the code has been rewritten")
        respelled = [was for was, now in aligned.pairs.items() if was.tokens != now.tokens]
        if not (changed or retyped or respelled):
            yield Finding("unknown", "the change is in how the statements are grouped")

    def _is_retyped(self, old: Statement) -> bool:
        is_inferred = not _INFERRED.isdisjoint([*old.types, *self._kept[old].types])
        return old in self.focus.core and not is_inferred


def _is_a_wrapper(statement: Statement) -> bool:
    """Whether it is a decorator that may change what the code does, as `@cache` would."""
    return statement.block.role == "decorator" and _MARKS.isdisjoint(statement.tokens)


def _direct(reason: str, before: Iterable[Statement], after: Iterable[Statement]) -> Finding:
    return Finding("direct", reason, tuple(before), tuple(after))


def line_numbers(statements: Iterable[Statement]) -> tuple[int, ...]:
    return tuple(sorted({number for statement in statements for number in statement.line_numbers}))


def _at(statements: Iterable[Statement]) -> str:
    """Words a place, such as `at lines 3, 7-9`."""
    numbers = line_numbers(statements)
    starts = [n for n in numbers if n - 1 not in numbers]
    ends = [n for n in numbers if n + 1 not in numbers]
    ranges = [str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True)]
    more = " and more" * (len(ranges) > _RANGES_NAMED)
    return f"at line{'s' * (len(numbers) > 1)} {', '.join(ranges[:_RANGES_NAMED])}{more}"
