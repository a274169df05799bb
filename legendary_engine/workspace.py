"""The one object that the command line, the MCP server, the workbench and library users call."""

from __future__ import annotations

from functools import cached_property

from legendary_engine.base.errors import NotFound, Refused
from legendary_engine.model.results import AutoResult, Saved
from legendary_engine.service.reader import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from legendary_engine.model.memory import Memory, NewMemory, Progress
    from legendary_engine.model.results import Confirmation
    from legendary_engine.service.inbox import Inbox
    from legendary_engine.store.transaction import Store, Transaction

    Ids = str | Sequence[str]

_EDITABLE = ("type", "title", "body", "anchors", "tags", "triggers", "pinned")


class Workspace(Reader):
    """The memories of the git work tree around `path`. Safe to share between threads.

    Each method that changes memories is one step for `undo`, and does all or nothing.
    """

    @cached_property
    def store(self) -> Store:
        from legendary_engine.store.transaction import Store

        return Store(self.layout, self.catalogue.note_written)

    @property
    def inbox(self) -> Inbox:
        """The drafts that await a decision."""
        from legendary_engine.service.inbox import Inbox

        return Inbox(self)

    def remember(self, request: NewMemory | Mapping[str, Any], *, joined: bool = False) -> Saved:
        """With `joined`, it is undone together with this workspace's last change."""
        from legendary_engine.service.saving import save

        return save(self, request, joined=joined)

    def edit(self, memory_id: str, *, seen: Memory | None = None, **fields: Any) -> Saved:
        """Set some of: type, title, body, anchors, tags, triggers, pinned.

        An anchor that the memory already has keeps its fingerprint, so editing confirms nothing.
        Given the memory as it was `seen`, refuses to overwrite what someone has changed since.
        """
        from legendary_engine.service.saving import edit

        if unknown := fields.keys() - _EDITABLE:
            raise Refused(f"cannot set {min(unknown)}; the fields are {', '.join(_EDITABLE)}")
        return edit(self, self.get(memory_id), fields, seen)

    def rewrite(self, path: str, seen: bytes, typed: bytes) -> Saved:
        """Replace a memory's file with what someone made of it in an editor."""
        from legendary_engine.service.saving import rewrite

        return rewrite(self, path, seen, typed)

    def deprecate(self, ids: Ids, reason: str) -> list[Memory]:
        from legendary_engine.secrets import redact
        from legendary_engine.service.validation import plain

        if not (reason := redact(plain(reason)).strip()):
            raise Refused("give a reason, so that the next reader knows why it no longer holds")
        return self._set("deprecate", ids, status="deprecated", deprecated_reason=reason)

    def restore(self, ids: Ids) -> list[Memory]:
        return self._set(
            "restore", ids, status="active", deprecated_reason=None, superseded_by=None
        )

    def pin(self, ids: Ids, pinned: bool = True) -> list[Memory]:
        return self._set("pin" if pinned else "unpin", ids, pinned=pinned)

    def pin_warning(self) -> str | None:
        """Says so if the pins and procedures no longer fit the brief."""
        if left_out := self.brief().left_out:
            budget = f"its budget of {self.config.brief_budget:,} characters"
            return f"The brief is past {budget} and leaves out {left_out}; unpin or shorten some."
        return None

    def tag(self, ids: Ids, add: Sequence[str] = (), remove: Sequence[str] = ()) -> list[Memory]:
        from legendary_engine.service.validation import vetted

        def tagged(memory: Memory) -> Memory:
            tags = tuple(tag for tag in (*memory.tags, *add) if tag not in remove)
            return vetted(memory.replace(tags=tags), memory)[0]

        return self._change("tag", ids, tagged)

    def reanchor(self, ids: Ids, to: object = None, old: str | None = None) -> list[Memory]:
        """Confirm that memories hold for today's code, or move the anchor labelled `old`."""
        from legendary_engine.service import arguments, reanchoring

        if old and not to:
            raise Refused("say where that anchor is to move, with `to`")
        ids = [ids] if isinstance(ids, str) else ids
        self._settle_conflicts(only=ids)
        return self.confirm(
            [
                reanchoring.elsewhere(self.codebase, checked, arguments.anchor(to), old)
                if to
                else reanchoring.in_place(self.codebase, checked)
                for checked in self.check(self._distinct(ids), follow=True)
            ]
        )

    def confirm(self, confirmations: Sequence[Confirmation]) -> list[Memory]:
        """Re-anchor to the code that was shown. Raises Conflict if that has changed since."""
        from legendary_engine.service import reanchoring

        label = _label("re-anchor", [confirmation.memory for confirmation in confirmations])
        with self.store.changing(label) as transaction:
            return reanchoring.confirm(self.codebase, transaction, confirmations)

    def reanchor_auto(
        self, *, dry_run: bool = False, moves_only: bool = False, progress: Progress | None = None
    ) -> AutoResult:
        """Apply certain moves, add missing fingerprints, and settle conflicts about anchors."""
        from legendary_engine.service import reanchoring

        merged = () if moves_only else self._settle_conflicts(dry_run=dry_run)
        checked = self.check(progress=progress)
        changes = reanchoring.certain_changes(self.codebase, checked, fingerprints=not moves_only)
        if changes and not dry_run:
            label = _label("re-anchor", list({c.memory.id: c.memory for c in changes}.values()))
            with self.store.changing(label, joined=bool(merged)) as transaction:
                reanchoring.apply(self.codebase, transaction, changes)
        return AutoResult(tuple(changes), merged)

    def merged(self, other: str, into: str) -> Memory:
        """What `merge` would make of `into`."""
        from legendary_engine.service.validation import merged

        return merged(*self._pair(other, into))

    def merge(self, other: str, into: str) -> Memory:
        """Add one memory's text, anchors, tags and triggers to another, and deprecate it."""
        from legendary_engine.service.validation import merged, superseded

        pair = self._pair(other, into)
        with self.store.changing(f"merge {pair[0].id} into {pair[1].id}") as transaction:
            dropped, kept = _reloaded(transaction, pair)
            kept = transaction.replace(merged(dropped, kept))
            transaction.replace(superseded(dropped, kept.id))
            return kept

    def keep_one(self, keep: str, drop: str) -> Memory:
        """Deprecate one of two look-alikes in favour of the other."""
        from legendary_engine.service.validation import superseded

        dropped, kept = self._pair(drop, keep)
        return self._change("drop", dropped.id, lambda memory: superseded(memory, kept.id))[0]

    def mark_distinct(self, first: str, second: str) -> Memory:
        """Stop listing two memories as look-alikes."""
        one, other = self._pair(first, second)

        def marked(memory: Memory) -> Memory:
            return memory.replace(distinct_from=tuple(sorted({*memory.distinct_from, one.id})))

        return self._change("mark as distinct", other.id, marked)[0]

    def undo(self, *, skip: bool = False) -> str:
        """Take back the last change, and say what it was. `skip` gives up on it instead."""
        if not self.layout.has_store:
            raise NotFound("there is nothing to undo")
        return self.store.undo(skip=skip)

    def _set(self, verb: str, ids: Ids, **fields: Any) -> list[Memory]:
        return self._change(verb, ids, lambda memory: memory.replace(**fields))

    def _change(self, verb: str, ids: Ids, change: Callable[[Memory], Memory]) -> list[Memory]:
        memories = self._distinct(ids)
        with self.store.changing(_label(verb, memories)) as transaction:
            return [transaction.replace(change(now)) for now in _reloaded(transaction, memories)]

    def _distinct(self, ids: Ids) -> list[Memory]:
        found = map(self.get, [ids] if isinstance(ids, str) else ids)
        return list({memory.id: memory for memory in found}.values())

    def _pair(self, first: str, second: str) -> tuple[Memory, Memory]:
        one, other = self.get(first), self.get(second)
        if one.id == other.id:
            raise Refused(f"both are {one.id}; name two different memories")
        if not other.active:
            raise Refused(f"{other.id} is deprecated; restore it first")
        return one, other

    def _settle_conflicts(
        self, only: Sequence[str] | None = None, dry_run: bool = False
    ) -> tuple[Memory, ...]:
        from legendary_engine.service.reanchoring import settled_conflict

        self.catalogue.refresh(thorough=True)
        paths = [file.path for file in self.catalogue.broken() if "merge conflict" in file.problem]
        names = ("",) if only is None else tuple(filter(None, (n.strip().lower() for n in only)))
        if not paths:
            return ()
        merged = []
        with self.store.changing("settle merge conflicts") as transaction:
            for path in paths:
                settled = settled_conflict(self.checker, path, transaction.read(path) or b"")
                own = settled[0].id.lower() if settled else ""
                if settled and (own.startswith(names) or own[len("mem-") :].startswith(names)):
                    merged.append(settled[0])
                    if not dry_run:
                        transaction.put(path, settled[1])
        return tuple(merged)


def _reloaded(transaction: Transaction, memories: Sequence[Memory]) -> list[Memory]:
    return [transaction.load(memory.path) for memory in memories]


def _label(verb: str, memories: Sequence[Memory]) -> str:
    if len(memories) != 1:
        return f"{verb} {len(memories)} memories"
    return f"{verb} {memories[0].id} ({memories[0].title[:60]})"
