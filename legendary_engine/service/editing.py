"""Creates and changes memories. Whatever anyone writes is saved by way of `Editing.prepare`."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any

from legendary_engine.base import git
from legendary_engine.base.errors import Conflict, Refused
from legendary_engine.base.text import TextFile, plain
from legendary_engine.capture.draft_folder import DraftFolder, settle
from legendary_engine.capture.failure_identity import fires
from legendary_engine.model.memory import Anchor, Memory
from legendary_engine.model.results import Saved
from legendary_engine.search.look_alikes import similar
from legendary_engine.secrets import redact
from legendary_engine.service import arguments, validation
from legendary_engine.service.checkout import Checkout, undo_label
from legendary_engine.store.transaction import Transaction

_EDITABLE = (
    *("type", "title", "body", "anchors", "tags", "triggers", "pinned"),
    *("commands", "avoid", "stop"),
)


class Editing:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout

    def prepare(
        self, memory: Memory, old: Memory | None = None, kept: Sequence[Anchor] = ()
    ) -> Saved:
        """Validates and redacts a memory, and binds each anchor that is not `old`'s or `kept`."""
        memory, notes = validation.validate(memory, old)
        if not old or memory.anchors != old.anchors:
            with git.recording_failures() as failures:
                anchors = self._bind(memory.anchors, (*(old.anchors if old else ()), *kept))
            memory = memory.replace(anchors=anchors)
            if failures and os.path.exists(self._checkout.layout.path(".git")):
                notes.append(f"Its anchors record no commit; {failures[0]}")
        is_reworded = not old or (memory.title, memory.body) != (old.title, old.body)
        if memory.anchors and (is_reworded or (old and memory.anchors != old.anchors)):
            extended = self._checkout.codebase.constants.extended
            memory = memory.replace(anchors=tuple(extended(memory, a) for a in memory.anchors))
        added = [t for t in memory.triggers if not old or t not in old.triggers]
        advice = (*validation.trigger_advice(added), *self._breadth_warnings(memory, old))
        return Saved(memory, trigger_warnings=advice, notes=tuple(notes))

    def _breadth_warnings(self, memory: Memory, old: Memory | None) -> list[str]:
        if (memory.commands, memory.avoid) in (((), ()), old and (old.commands, old.avoid)):
            return []
        from legendary_engine.service.rule_breadth import warnings

        return warnings(self._checkout.layout, memory)

    def remember(self, given: object, *, joined: bool = False) -> Saved:
        """Saves a new memory, or adds its tags and pin to one that it repeats exactly."""
        checkout = self._checkout
        checkout.require_present()
        request, notes = arguments.new_memory(given)
        if root := checkout.worktree_holding(request.anchors):
            with closing(Checkout(root)) as there:
                saved = Editing(there).remember(request)
            where = f"Saved in the worktree of its code; to change it, use --repo {root}"
            return saved.replace(notes=(*notes, *saved.notes, where))
        named = checkout.get(request.supersedes) if request.supersedes else None
        old = checkout.latest_successor(named) if named else None
        saved = self.prepare(validation.compose(request, checkout.layout))
        memory = saved.memory
        with checkout.changing(undo_label("remember", memory), joined=joined) as transaction:
            checkout.catalogue.refresh_for_saving()
            same = checkout.catalogue.saying_the_same(memory)
            same = [other for other in same if other.personal == memory.personal]
            repeated = next((other for other in same if not named or other.id != named.id), None)
            if repeated:
                now = transaction.load(repeated.path)
                tags = tuple(dict.fromkeys((*now.tags, *memory.tags)))
                memory = now.replace(tags=tags, pinned=now.pinned or memory.pinned)
                transaction.replace(memory)
                transaction.label = undo_label("repeat", memory)
            else:
                transaction.create(memory)
            if old and old.id != memory.id:  # they are equal if this request was made before
                transaction.replace(validation.superseded(transaction.load(old.path), memory))
            notes += self._settle_covered_drafts(transaction, memory)
        if old and old.pinned and not memory.pinned:
            notes.append(
                f"{old.id} was pinned; `legendary pin {memory.id}` puts this in its place."
            )
        if old and (old.commands or old.avoid) and not (memory.commands or memory.avoid):
            notes.append(
                f"{old.id} had `commands` or `avoid`, and this has neither; if they still hold,"
                f" add them with `legendary edit {memory.id}`."
            )
        if repeated:
            [checked] = checkout.check([memory])
            doubt = f" It is {checked.verdict}; if it holds, re-anchor it." * checked.in_doubt
            notes.append(f"This is already recorded, as {memory.id}.{doubt}")
        if not (memory.personal or repeated) and (warning := checkout.ignored_warning):
            notes.append(warning)
        alike = () if repeated else tuple(similar(checkout.catalogue, memory))
        return self.noting(saved.replace(memory=memory, is_new=not repeated, similar=alike), *notes)

    def plant(self, fields: Mapping[str, Any]) -> None:
        """Writes a sample memory under its own `id`, and leaves nothing for `undo`."""
        request = arguments.new_memory(fields)[0]
        memory = self.prepare(
            validation.compose(request, self._checkout.layout, fields["id"])
        ).memory
        if "superseded_by" in fields:
            memory = validation.superseded(memory, memory.replace(id=fields["superseded_by"]))
        transaction = Transaction(self._checkout.layout, "")
        transaction.create(memory)
        transaction.save(lambda _: None)

    def edit(self, memory_id: str, given: Mapping[str, Any], seen: Memory | None) -> Saved:
        if unknown := given.keys() - _EDITABLE:
            raise Refused(f"cannot set {min(unknown)}; the fields are {', '.join(_EDITABLE)}")
        fields, memory = arguments.memory_fields(given), self._checkout.get(memory_id)
        with self._checkout.changing(undo_label("edit", memory)) as transaction:
            old = transaction.load(memory.path)
            if "anchors" in fields:
                kept = (*old.anchors, *(seen.anchors if seen else ()))
                fields["anchors"] = self._bind(fields["anchors"], kept)
            if seen:
                fields = {name: v for name, v in fields.items() if _differs(v, getattr(seen, name))}
                if clash := [name for name in fields if getattr(old, name) != getattr(seen, name)]:
                    what = f"the {clash[0]} of {old.id}"
                    raise Conflict(f"someone changed {what} meanwhile; open it again")
            saved = self.prepare(old.replace(**fields), old, fields.get("anchors", ()))
            transaction.replace(saved.memory)
        return self.noting(saved)

    def rewrite(self, path: str, seen: bytes, typed: bytes) -> Saved:
        """Replaces a memory's file with what someone made of it in an editor."""
        with self._checkout.changing(f"edit {path}") as transaction:
            if transaction.read(path) != seen:
                raise Conflict(f"someone changed {path} meanwhile; open it again")
            old = transaction.load(path)
            file = TextFile.decode(typed)
            safe = redact(file.text)
            transaction.put(path, typed if safe == file.text else file.replace(text=safe).encode())
            new = transaction.load(path)
            if new.id != old.id:
                raise Refused(f"the id must stay {old.id}, since other memories may name it")
            hashed = [anchor for anchor in new.anchors if anchor.fingerprint or anchor.content_hash]
            saved = self.prepare(new, old, hashed)
            transaction.replace(saved.memory)
        return self.noting(saved, *[validation.SECRET_REMOVED] * (safe != file.text))

    def deprecate(self, ids: object, reason: str) -> list[Memory]:
        if not (reason := redact(plain(arguments.text("reason", reason))).strip()):
            raise Refused("give a reason, so that the next reader knows why it no longer holds")
        return self.set_fields("deprecate", ids, status="deprecated", deprecated_reason=reason)

    def tag(self, ids: object, add: Sequence[str] = (), remove: Sequence[str] = ()) -> list[Memory]:
        add, remove = arguments.texts("add", add), arguments.texts("remove", remove)
        if not all(tag.strip() for tag in add):
            raise Refused("a tag cannot be empty")

        def tagged(memory: Memory) -> Memory:
            tags = tuple(tag for tag in (*memory.tags, *add) if tag not in remove)
            return self.prepare(memory.replace(tags=tags), memory).memory

        return self.change("tag", ids, tagged)

    def set_fields(self, verb: str, ids: object, **fields: Any) -> list[Memory]:
        """Sets fields that hold no text of a caller's, and so need no validation."""
        return self.change(verb, ids, lambda memory: memory.replace(**fields))

    def change(self, verb: str, ids: object, change: Callable[[Memory], Memory]) -> list[Memory]:
        """Applies a function to memories as they are on disk, in one step for `undo`."""
        memories = dict.fromkeys(map(self._checkout.get, arguments.texts("ids", ids)))
        with self._checkout.changing(undo_label(verb, *memories)) as transaction:
            return [transaction.replace(change(transaction.load(m.path))) for m in memories]

    def pin_warning(self) -> str | None:
        """Returns a warning if the pins and procedures no longer fit the brief."""
        if left_out := self._checkout.brief().left_out:
            budget = f"its budget of {self._checkout.config.brief_budget:,} characters"
            return f"The brief is past {budget} and leaves out {left_out}; unpin or shorten some."
        return None

    def noting(self, saved: Saved, *notes: str) -> Saved:
        """Adds notes to the result of a save, and the warning about pins if it applies."""
        warning = self.pin_warning() if saved.memory.pinned else None
        return saved.replace(notes=(*saved.notes, *notes, *filter(None, [warning])))

    def _bind(self, places: Sequence[Anchor], kept: Sequence[Anchor]) -> tuple[Anchor, ...]:
        """Returns an anchor for each place: the one in `kept` if it is there, or else a new one."""

        def existing(place: Anchor) -> Anchor | None:
            same_place = (anchor for anchor in kept if anchor.label == place.label)
            return place if place in kept else next(same_place, None)

        if not places:
            return ()
        codebase = self._checkout.codebase
        places = [place if existing(place) else codebase.locate(place) for place in places]
        new = iter(codebase.anchored([codebase.bind(p) for p in places if not existing(p)]))
        anchors = [existing(place) or next(new) for place in places]
        # A short name may turn out to be an anchor that is already there, perhaps stale.
        return tuple(dict.fromkeys(existing(anchor) or anchor for anchor in anchors))

    def _settle_covered_drafts(self, transaction: Transaction, memory: Memory) -> list[str]:
        """Takes out of the inbox the drafts whose failure a memory answers, with a note on each."""
        drafts = DraftFolder(self._checkout.layout).all() if memory.triggers else []
        covered = [draft for draft in drafts if fires(memory.triggers, draft.output)]
        for draft in covered:
            settle(transaction, draft)
        return [f"It covers {draft.id}, which has left the inbox." for draft in covered]


def _differs(value: Any, other: Any) -> bool:
    if value and isinstance(value, tuple) and isinstance(value[0], Anchor):
        return [anchor.label for anchor in value] != [anchor.label for anchor in other]
    return bool(value != other)
