"""Saving a new memory or an edit: anchoring it, and noticing repeats and what it replaces."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from legendary_engine.base.errors import Conflict, Refused
from legendary_engine.base.text import TextFile
from legendary_engine.capture.draft_folder import count_drafts
from legendary_engine.index.documents import gist
from legendary_engine.model.memory import Anchor, Memory
from legendary_engine.model.results import Saved
from legendary_engine.search.similarity import similar
from legendary_engine.secrets import redact
from legendary_engine.service import arguments, validation
from legendary_engine.store.transaction import Transaction

if TYPE_CHECKING:
    from legendary_engine.workspace import Workspace


def save(workspace: Workspace, given: object, *, joined: bool) -> Saved:
    request, ignored = arguments.new_memory(given)
    memory, notes = validation.vetted(validation.compose(request))
    notes += ignored
    named = workspace.get(request.supersedes) if request.supersedes else None
    old = workspace.end_of_chain(named) if named else None
    memory = memory.replace(anchors=bound(workspace, request.anchors, kept=()))
    label = f"remember {memory.id} ({memory.title[:60]})"
    with workspace.store.changing(label, joined=joined) as transaction:
        workspace.catalogue.refresh_for_saving()
        same = workspace.catalogue.current("active AND gist = ?", gist(memory))
        repeated = next((other for other in same if not named or other.id != named.id), None)
        if repeated and old and repeated.id == old.id:  # this very request was made before
            old = None
        if repeated:
            memory = _with_tags_and_pin(transaction, repeated, memory)
            transaction.label = f"repeat {memory.id} ({memory.title[:60]})"
        else:
            transaction.create(memory)
        if old:
            transaction.replace(validation.superseded(transaction.load(old.path), memory.id))
        if memory.triggers and count_drafts(workspace.layout):
            from legendary_engine.service.inbox import consume_covered

            notes += consume_covered(workspace.layout, transaction, memory)
    if old and old.pinned and not memory.pinned:
        notes.append(f"{old.id} was pinned; `legendary pin {memory.id}` puts this in its place.")
    if repeated:
        notes.append(_already_recorded(workspace, memory))
    alike = [] if repeated else similar(workspace.catalogue, memory)
    alike = [other for other in alike if other.id != memory.id]
    return _saved(workspace, memory, memory.triggers, notes).replace(
        is_new=not repeated, similar=tuple(alike)
    )


def edit(
    workspace: Workspace, memory: Memory, fields: dict[str, Any], seen: Memory | None
) -> Saved:
    fields = arguments.memory_fields(fields)
    with workspace.store.changing(f"edit {memory.id} ({memory.title[:60]})") as transaction:
        old = transaction.load(memory.path)
        if "anchors" in fields:
            kept = (*old.anchors, *(seen.anchors if seen else ()))
            fields["anchors"] = bound(workspace, fields["anchors"], kept)
        if seen:
            fields = {name: v for name, v in fields.items() if _differs(v, getattr(seen, name))}
            if clash := [name for name in fields if getattr(old, name) != getattr(seen, name)]:
                raise Conflict(
                    f"someone changed the {clash[0]} of {old.id} meanwhile; open it again"
                )
        new, notes = validation.vetted(old.replace(**fields), old)
        transaction.replace(new)
    return _saved(workspace, new, [t for t in new.triggers if t not in old.triggers], notes)


def rewrite(workspace: Workspace, path: str, seen: bytes, typed: bytes) -> Saved:
    with workspace.store.changing(f"edit {path}") as transaction:
        if transaction.read(path) != seen:
            raise Conflict(f"someone changed {path} meanwhile; open it again")
        old = transaction.load(path)
        file = TextFile.decode(typed)
        safe = redact(file.text)
        transaction.put(path, typed if safe == file.text else file.replace(text=safe).encode())
        new = transaction.load(path)
        if new.id != old.id:
            raise Refused(f"the id must stay {old.id}, since other memories may name it")
        typed_in = [
            a for a in new.anchors if not (a.fingerprint or a.content_hash or a in old.anchors)
        ]
        kept = (*old.anchors, *(anchor for anchor in new.anchors if anchor not in typed_in))
        anchors = bound(workspace, new.anchors, kept)
        new, notes = validation.vetted(new.replace(anchors=anchors), old)
        transaction.replace(new)
    notes += [validation.SECRET_REMOVED] * (safe != file.text)
    return _saved(workspace, new, [t for t in new.triggers if t not in old.triggers], notes)


def _differs(value: Any, other: Any) -> bool:
    if value and isinstance(value, tuple) and isinstance(value[0], Anchor):
        return [anchor.label for anchor in value] != [anchor.label for anchor in other]
    return bool(value != other)


def bound(
    workspace: Workspace, places: Sequence[Anchor], kept: Sequence[Anchor]
) -> tuple[Anchor, ...]:
    """An anchor for each place: one of those `kept` if it is there already, or else a new one."""

    def existing(place: Anchor) -> Anchor | None:
        same_place = (anchor for anchor in kept if anchor.label == place.label)
        return place if place in kept else next(same_place, None)

    if not places:
        return ()
    codebase = workspace.codebase
    excerpts = [codebase.bind(place) for place in places if not existing(place)]
    new = iter(codebase.anchored(excerpts))
    anchors = [existing(place) or next(new) for place in places]
    # A short name may turn out to be an anchor that is already there, perhaps stale.
    return tuple(dict.fromkeys(existing(anchor) or anchor for anchor in anchors))


def _with_tags_and_pin(transaction: Transaction, existing: Memory, repeat: Memory) -> Memory:
    now = transaction.load(existing.path)
    tags = tuple(dict.fromkeys((*now.tags, *repeat.tags)))
    return transaction.replace(now.replace(tags=tags, pinned=now.pinned or repeat.pinned))


def _already_recorded(workspace: Workspace, memory: Memory) -> str:
    [checked] = workspace.check([memory])
    doubt = f" It is {checked.verdict}; if it holds, re-anchor it." if checked.in_doubt else ""
    return f"This is already recorded, as {memory.id}.{doubt}"


def _saved(
    workspace: Workspace, memory: Memory, new_triggers: Sequence[str], notes: list[str]
) -> Saved:
    if memory.pinned and (warning := workspace.pin_warning()):
        notes.append(warning)
    advice = validation.trigger_advice(new_triggers)
    return Saved(memory, trigger_warnings=tuple(advice), notes=tuple(notes))
