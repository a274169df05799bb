"""Builds memories, and holds the rules that one must meet to be saved."""

from __future__ import annotations

import os
from collections.abc import Iterable

from legendary_engine.base.errors import Refused
from legendary_engine.base.layout import MEMORIES, Layout
from legendary_engine.base.text import plain
from legendary_engine.model import limits
from legendary_engine.model.memory import MEMORY_TYPES, Memory, NewMemory
from legendary_engine.rules.lint import problems
from legendary_engine.secrets import redact
from legendary_engine.store import dates, merge_conflicts
from legendary_engine.store.frontmatter import trim_body
from legendary_engine.store.reading import TYPE_NAMES, redacted
from legendary_engine.triggers.lint import lint

SECRET_REMOVED = "A secret was replaced by [redacted]."
_NEEDS_TRIGGER = (
    "an episode needs a trigger: the line of the error that will look the same next time, such as"
    " 'sqlite3.OperationalError: database is locked'. With no failure to match, save a decision"
)


def compose(request: NewMemory, layout: Layout, memory_id: str = "") -> Memory:
    """Makes a memory of a request. A new id is random, so that two branches never share one."""
    try:
        created = dates.normalise(request.created) if request.created else dates.now()
    except ValueError as error:
        raise Refused(str(error)) from None
    memory_id = memory_id or f"mem-{os.urandom(4).hex()}"
    return Memory(
        id=memory_id,
        type=request.type,  # type: ignore[arg-type]  # `validate` checks it
        title=request.title,
        body=request.body,
        created=created,
        source=redact(request.source).strip().lower() or "agent",
        anchors=request.anchors,
        pinned=request.pinned,
        tags=request.tags,
        triggers=request.triggers,
        commands=request.commands,
        avoid=request.avoid,
        stop=request.stop,
        transcript=request.transcript,
        path=f"{layout.personal if request.personal else MEMORIES}/{memory_id}.md",
    )


def validate(memory: Memory, before: Memory | None = None) -> tuple[Memory, list[str]]:
    """Returns a memory tidied and redacted, with notes for its author. Raises Refused.

    What an edit leaves as it was `before` is not held against it.
    """
    kind = TYPE_NAMES.get(memory.type.strip().lower())
    if kind is None:
        raise Refused(
            f"`{redact(memory.type)[:40]}` is no type; use one of {', '.join(MEMORY_TYPES)}"
        )
    if len(memory.title) + len(memory.body) > limits.MAX_FILE_BYTES:
        raise Refused(f"a memory is limited to {limits.MAX_FILE_BYTES:,} bytes; shorten it")
    kept_title = before and before.title == memory.title
    tidy = memory.replace(
        type=kind,
        title=memory.title if kept_title else " ".join(plain(memory.title).split()),
        body=trim_body(plain(memory.body)),
        tags=tuple(filter(None, _unique(memory.tags))),
        triggers=_unique(memory.triggers),
        commands=_unique(memory.commands),
        avoid=_unique(memory.avoid),
        transcript=plain(memory.transcript or "").strip() or None,
        deprecated_reason=plain(memory.deprecated_reason or "").strip() or None,
    )
    _require_complete(tidy, before)
    safe = redacted(tidy)
    safe = safe.replace(tags=_unique(safe.tags), triggers=_unique(safe.triggers))
    for trigger in set(safe.triggers) - set(before.triggers if before else ()):
        if refusal := lint(trigger).refusal:
            raise Refused(refusal)
    for problem in problems(safe):
        if not before or problem not in problems(before):
            raise Refused(problem[1])
    return safe, [SECRET_REMOVED] if safe != tidy else []


def trigger_advice(triggers: Iterable[str]) -> tuple[str, ...]:
    return tuple(
        f"{trigger!r}: {found.advice}" + (f" Try {found.suggestion!r}." if found.suggestion else "")
        for trigger in triggers
        if (found := lint(trigger)).advice
    )


def merged(other: Memory, into: Memory) -> Memory:
    """Joins two memories whole. An anchor keeps its fingerprint, so none becomes fresh."""
    known = " ".join(into.body.split())
    extra = [part for part in other.body.split("\n\n") if " ".join(part.split()) not in known]
    places = {anchor.label for anchor in into.anchors}
    return into.replace(
        body="\n\n".join([into.body, *extra]).strip("\n"),
        anchors=(*into.anchors, *(a for a in other.anchors if a.label not in places)),
        tags=_unique((*into.tags, *other.tags)),
        triggers=_unique((*into.triggers, *other.triggers)),
        commands=_unique((*into.commands, *other.commands)),
        avoid=_unique((*into.avoid, *other.avoid)),
        stop=into.stop or other.stop,
        pinned=into.pinned or other.pinned,
    )


def superseded(old: Memory, by: Memory) -> Memory:
    """Deprecates a memory in favour of another, which everyone who has the first must have too."""
    if by.personal and not old.personal:
        raise Refused(
            f"{old.id} is the team's, so a personal memory cannot replace it;"
            " save the new one for the team, or deprecate the old one with a reason"
        )
    reason = f"superseded by {by.id}"
    return old.replace(status="deprecated", deprecated_reason=reason, superseded_by=by.id)


def _unique(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(plain(text).strip() for text in texts))


def _require_complete(memory: Memory, before: Memory | None) -> None:
    if not memory.title:
        raise Refused("a memory needs a title: one line that states the point")
    if _lacks_a_moment(memory) and not (before and _lacks_a_moment(before)):
        raise Refused(_NEEDS_TRIGGER)
    if line := merge_conflicts.first_marker(memory.body):
        raise Refused(f"line {line} of the body looks like a merge conflict's marker; indent it")
    _require_at_most(limits.MAX_TAGS, "tags", memory.tags)
    _require_at_most(limits.MAX_TRIGGERS, "triggers", memory.triggers)
    _require_at_most(limits.MAX_ANCHORS, "anchors", memory.anchors)
    for trigger in memory.triggers:
        _require_at_most(limits.MAX_TRIGGER_CHARS, "characters in a trigger", trigger)
    for rules in (memory.commands, memory.avoid):
        _require_at_most(limits.MAX_RULES, "rules", rules)
        _require_at_most(limits.MAX_RULE_CHARS, "characters in a rule", max(("", *rules), key=len))


def _lacks_a_moment(memory: Memory) -> bool:
    """Whether it is an episode that nothing would call for."""
    return memory.type == "episode" and not (memory.triggers or memory.commands or memory.avoid)


def _require_at_most(limit: int, what: str, items: tuple[object, ...] | str) -> None:
    if len(items) > limit:
        raise Refused(f"{len(items):,} {what} are past the limit of {limit:,}; keep what matters")
