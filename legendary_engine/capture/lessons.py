"""Draws lessons from encounters: groups those with one failure, and weighs what got round it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from legendary_engine.commands.occasion_ids import ids_in
from legendary_engine.model.encounters import Cure, Encounter
from legendary_engine.triggers.lint import lint
from legendary_engine.triggers.signatures import WILDCARD

_MAX_TRIGGERS = 4
_HARMLESS_ONE_IN = 5
_LEFT_OFTEN = 3
_LATER_LINE_WEIGHT = 0.8
_TEMPORARY_FILE = re.compile(r"""[\s='"](?:/private)?/(?:tmp|var/folders)/""")
_NAME = re.compile(r"""(?<=['"`])[^'"`\s]+(?=['"`])|(?<=: )\S+$|(?<= )--?[\w-]+$""")


@dataclass(frozen=True)
class Support:
    """One cure for a failure, and the encounters in which it worked, oldest first."""

    name: str
    encounters: tuple[Encounter, ...]

    @cached_property
    def names(self) -> set[str]:
        """Its own, and those of the steps that came with it each time, as one cure."""
        each_time = [set(each.cure.names) for each in self.encounters if each.cure]
        is_repeated = count_conversations(self.encounters) > 1
        return set.intersection(*each_time) if is_repeated else {self.name}

    @cached_property
    def weight(self) -> float:
        """A vote from each conversation, shared among the steps that may have been the cure."""
        shares = {
            each.conversation: len(self.names) / len(each.cure.names)
            for each in self.encounters
            if each.cure
        }
        return sum(shares.values())

    @property
    def kind(self) -> str:
        return self.encounters[-1].ending

    @property
    def is_repeatable(self) -> bool:
        """Whether it can be used on another task, unlike a corrected path or a change of folder."""
        return self.name != "operand" and not self.name.startswith("cd ..")

    @property
    def changes_subject(self) -> bool:
        """Whether it drops an id that the failed command asked about, so it may do another job."""
        failed, worked = self.example
        return self.kind == "command" and not ids_in(failed) <= ids_in(worked)

    @property
    def is_general(self) -> bool:
        """Whether it does the same job, and needs no temporary file that is gone by now."""
        return not self.changes_subject and not _TEMPORARY_FILE.search(self.example[1])

    @cached_property
    def example(self) -> tuple[str, str]:
        """The command that failed and the cure, as they were typed most often and most briefly."""
        pairs = Counter(
            (cure.instead_of, self._line_of(cure))
            for each in self.encounters
            if (cure := each.cure)
        )
        cures = Counter(cure for _, cure in pairs.elements())
        return max(pairs, key=lambda pair: (cures[pair[1]], pairs[pair], -len("".join(pair))))

    def _line_of(self, cure: Cure) -> str:
        steps = [c for name, c in zip(cure.names, cure.commands, strict=True) if name in self.names]
        # One step's `cd` must not move the next.
        return " && ".join(f"({s})" if s.startswith("cd ") and steps[1:] else s for s in steps)


@dataclass(frozen=True)
class Lesson:
    """All that is known of one failure."""

    keys: tuple[str, ...]
    triggers: tuple[str, ...]
    encounters: tuple[Encounter, ...]
    """Oldest first."""

    @cached_property
    def conversations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.conversation for each in self.encounters))

    @cached_property
    def cures(self) -> list[Support]:
        """Best first."""
        by_name = defaultdict(list)
        for each in self.encounters:
            for name in each.cure.names if each.cure else ():
                by_name[name].append(each)
        found = (Support(name, tuple(group)) for name, group in by_name.items())
        return sorted(
            found,
            key=lambda one: (one.weight, one.is_general, one.encounters[-1].times),
            reverse=True,
        )

    @cached_property
    def kind(self) -> str:
        """`command`, `setup` or `known`. Empty for ordinary work, which edits put right."""
        met = len(self.conversations)
        edited = count_conversations(each for each in self.encounters if each.ending == "edit")
        old = count_conversations(each for each in self.encounters if each.was_there_before)
        if self.cures and self._is_cured(self.cures[0], edited, old):
            return self.cures[0].kind
        if met > 1 and old > edited and 4 * old >= met:
            return "known"
        left = count_conversations(each for each in self.encounters if each.was_left)
        if left >= _LEFT_OFTEN and 4 * edited <= left:
            return "known"
        refused = count_conversations(each for each in self.encounters if each.is_refusal)
        return "known" if refused > 1 and not edited else ""

    def _is_cured(self, cure: Support, edited: int, old: int) -> bool:
        """Whether a cure explains the failure better than edits do, or its being there before."""
        if count_conversations(cure.encounters) > 1:
            return 2 * cure.weight >= max(edited, old - 1)
        met = len(self.conversations)
        [once, *_] = [each.cure for each in cure.encounters if each.cure]
        if met > 1:
            is_likely = cure.weight == 1 and 4 * edited <= met and old <= 1
            return is_likely and cure.is_repeatable
        return once.is_plain and cure.is_repeatable and not (once.was_suggested or edited)

    @property
    def worth(self) -> float:
        """The conversations that met it, with more for those that show what to do about it."""
        if self.kind == "known":
            shown = count_conversations(each for each in self.encounters if each.was_there_before)
        else:
            shown = count_conversations(each for each in self.encounters if each.cure)
        effort = min(max(each.effort for each in self.encounters), 10)
        worth = len(self.conversations) / 2 + shown + effort / 20
        return worth / 2 if self._is_doubtful else worth

    @property
    def _is_doubtful(self) -> bool:
        """Whether its cure may have suited one occasion only, or the failure may be gone."""
        if self.kind != "known":
            return self.cures[0].changes_subject
        left = [each.times for each in self.encounters if each.was_left]
        edits = [each.times for each in self.encounters if each.ending == "edit"]
        return bool(left and edits) and edits[-1] > left[-1]


def count_conversations(encounters: Iterable[Encounter]) -> int:
    return len({each.conversation for each in encounters})


def lessons_of(encounters: Sequence[Encounter]) -> list[Lesson]:
    """Find the lessons worth a draft, best first."""
    ordered = sorted(_without_harmless(encounters), key=lambda each: each.times)
    found = [lesson for lesson in _with_variants_merged(_by_cause(ordered)) if lesson.kind]
    return sorted(found, key=lambda lesson: -lesson.worth)


def _without_harmless(encounters: Sequence[Encounter]) -> Iterator[Encounter]:
    """Drop the lines that passing runs print too. One pass may be misread, so it takes a share."""
    failing: dict[str, set[str]] = defaultdict(set)
    passing: dict[str, set[str]] = defaultdict(set)
    for each in encounters:
        for key, _ in each.causes:
            (passing if each.ending == "harmless" else failing)[key].add(each.conversation)
    harmless = {key for key in passing if _HARMLESS_ONE_IN * len(passing[key]) >= len(failing[key])}
    for each in encounters:
        causes = tuple(cause for cause in each.causes if cause[0] not in harmless)
        if causes and each.ending != "harmless":
            yield each if causes == each.causes else each.replace(causes=causes)


def _by_cause(encounters: list[Encounter]) -> list[Lesson]:
    """Give each encounter to one of its causes: the one that the most conversations share."""
    showing: dict[str, dict[int, float]] = defaultdict(dict)
    for number, each in enumerate(encounters):
        for rank, (key, _) in enumerate(each.causes):
            showing[key][number] = _LATER_LINE_WEIGHT ** (rank + (not each.is_main))

    def support(key: str) -> float:
        return sum(
            {encounters[n].conversation: share for n, share in showing[key].items()}.values()
        )

    taken: set[int] = set()
    lessons = []
    for key in sorted(showing, key=support, reverse=True):
        numbers = [number for number in showing[key] if number not in taken]
        if not numbers:
            continue
        group = tuple(encounters[number] for number in numbers)
        spellings = Counter(dict(each.causes)[key] for each in group)
        lesson = Lesson((key,), (spellings.most_common(1)[0][0],), group)
        if not any(each.is_main and each.causes[0][0] == key for each in group):
            continue  # it only ever came with a line that tells more
        # A line that many unrelated failures print teaches nothing, and must not hide their own.
        if lesson.kind or len(lesson.conversations) == 1:
            taken.update(n for n in numbers if _is_explained(encounters[n], key))
        lessons.append(lesson)
    return lessons


def _is_explained(encounter: Encounter, key: str) -> bool:
    """Whether a cause accounts for an encounter. Lines that were left may be separate failures."""
    return encounter.ending != "left" or encounter.causes[0][0] == key


def _with_variants_merged(lessons: list[Lesson]) -> Iterator[Lesson]:
    """Merge failures that differ only in one name, as far as their cures agree."""
    by_shape = defaultdict(list)
    for lesson in lessons:
        by_shape[_NAME.sub(WILDCARD, lesson.triggers[0], 1)].append(lesson)
    for shape, variants in by_shape.items():
        by_cure = defaultdict(list)
        for lesson in variants:
            by_cure[lesson.cures[0].name if lesson.cures else ""].append(lesson)
        is_edited = any(each.ending == "edit" for one in variants for each in one.encounters)
        agree = len(variants) > 1 and len(by_cure.keys() - {""}) <= 1 and not is_edited
        if agree and (general := _generalised(shape, variants)):
            yield from _merged(variants, [general])
            continue
        yield from by_cure.pop("", ())
        for alike in by_cure.values():
            yield from _merged(alike, [one.triggers[0] for one in alike][:_MAX_TRIGGERS])


def _merged(variants: list[Lesson], triggers: list[str]) -> list[Lesson]:
    """Make one lesson of several, unless together they teach nothing."""
    encounters = sorted((e for one in variants for e in one.encounters), key=lambda e: e.times)
    whole = Lesson(tuple(one.keys[0] for one in variants), tuple(triggers), tuple(encounters))
    return [whole] if whole.kind else variants


def _generalised(shape: str, variants: list[Lesson]) -> str:
    """Word one trigger for all the variants, if that still tells their failure from others."""
    before, _, after = shape.partition(WILDCARD)
    scopes = {one.triggers[0][len(before) :].partition("/")[0] + "/" for one in variants}
    general = f"{before}{scopes.pop() if len(scopes) == 1 else ''}{WILDCARD}{after}"
    found = lint(general)
    return "" if found.refusal or found.advice else general
