"""Scores the drafts that `legendary mine` makes of a project's conversations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from bench import replies
from bench.conversations.published import (
    Conversation,
    History,
    Result,
    conversations_of,
    results_of,
)
from bench.conversations.scores import Case
from bench.harness import Settings
from bench.payloads import Agent

MEASURES = ("Found", "Cured", "Top 10", "Warned", "Stray")

_JUDGED = 20
_GUARD_ONLY = "[channels]\ncapture = false\nsurface = false\nlearned = false\n"


@dataclass(frozen=True)
class JudgedDraft:
    advice: str
    fired: list[Result]
    """The replayed results at which guard gave it, once accepted."""
    lesson: str
    """The id of the lesson that it is about, if any."""


def cases(settings: Settings, history: History) -> Iterator[Case]:
    conversations, judge = history.conversations, _Judge(settings, history)
    labelled = set[Result]().union(*history.failures.values())
    yield from _inbox_cases(history, judge.drafts(conversations, sorted(labelled)))
    half = len(conversations) // 2
    later = results_of(conversations[half:])
    early_drafts = judge.drafts(conversations[:half], later)
    yield from _warning_cases(history, early_drafts, conversations_of(later))
    for draft in early_drafts:
        firsts = {result.conversation: result for result in reversed(draft.fired)}
        yield from (Case("Stray", result not in labelled) for result in firsts.values())


def _inbox_cases(history: History, drafts: list[JudgedDraft]) -> Iterator[Case]:
    for trap in history.project.traps:
        advice = [draft.advice for draft in drafts if draft.lesson == trap.id]
        yield Case("Found", bool(advice), trap.id)
        if trap.cure:
            yield Case("Cured", any(map(trap.is_cured_by, advice)), trap.id)
    lessons = [draft.lesson for draft in drafts[:10]]
    for rank, lesson in enumerate(lessons, 1):
        yield Case("Top 10", bool(lesson) and lessons[:rank].count(lesson) <= 2)


def _warning_cases(history: History, drafts: list[JudgedDraft], later: set[str]) -> Iterator[Case]:
    for trap in history.project.traps:
        failures = history.failures[trap.id]
        fired = {result for draft in drafts if draft.lesson == trap.id for result in draft.fired}
        met, warned = conversations_of(failures), conversations_of(fired & failures)
        if met - later:
            yield from (Case("Warned", name in warned, trap.id) for name in met & later)


class _Judge:
    """Mines conversations in a new clone, and tells which lesson each draft is about."""

    def __init__(self, settings: Settings, history: History) -> None:
        self._settings, self._history = settings, history
        self._words = {each: _words(each.call.output) for each in results_of(history.conversations)}

    def drafts(self, mined: list[Conversation], replayed: list[Result]) -> list[JudgedDraft]:
        settings, repo = self._settings, self._history.new_clone(self._settings)
        folders = [conversation.folder for conversation in mined]
        settings.run([settings.bin / "legendary", "mine", "--repo", repo, *folders])
        inbox = settings.legendary(repo, "inbox")
        drafts = [draft for draft in inbox if draft.get("kind") != "correction"][:_JUDGED]
        memory_ids = [self._accept(repo, draft["id"]) for draft in drafts]
        (repo / ".legendary" / "config.toml").write_text(_GUARD_ONLY, encoding="utf-8")
        told = [(result, _told_to_a_new_agent(repo, result)) for result in replayed]
        judged = []
        for draft, memory_id in zip(drafts, memory_ids, strict=True):
            fired = [result for result, text in told if memory_id in text]
            lesson = self._lesson_of({*fired, *self._holding(draft["triggers"])})
            judged.append(JudgedDraft(f"{draft['title']}\n{draft['body']}", fired, lesson))
        return judged

    def _accept(self, repo: Path, draft_id: str) -> str:
        """Return the memory's id, or the draft's if it is refused even with a body."""
        for options in ((), ("--body", "Known.")):
            try:
                return str(self._settings.legendary(repo, "accept", draft_id, *options)["id"])
            except RuntimeError:
                continue
        return draft_id

    def _holding(self, triggers: Sequence[str]) -> Iterator[Result]:
        """Find the results in which a trigger's words stand, whether or not guard speaks."""
        for trigger in triggers:
            if parts := [p for p in map(_words, re.split(r"\n|<\*>", trigger)) if p.strip()]:
                yield from (r for r, text in self._words.items() if all(p in text for p in parts))

    def _lesson_of(self, hits: set[Result]) -> str:
        overlaps = {}
        for lesson, failures in self._history.failures.items():
            shared = len(conversations_of(hits & failures))
            if shared and 2 * shared >= len(conversations_of(hits)):
                overlaps[lesson] = len(hits & failures) / len(hits | failures)
        return max(overlaps, key=overlaps.__getitem__, default="")


def _told_to_a_new_agent(repo: Path, result: Result) -> str:
    _, command, output, exit_code = result.call
    return replies.ours_in_process(Agent(repo, str(uuid4())).run(command, output, exit_code))


def _words(text: str) -> str:
    """Drop folders, numbers and punctuation, which differ from one run to the next."""
    names = (token.rpartition("/")[2] for token in text.lower().split())
    return " ".join(["", *re.findall(r"[^\W\d_]+", " ".join(names)), ""])
