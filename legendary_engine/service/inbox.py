"""Deciding on drafts. Each decision is one step for `undo`."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from legendary_engine.base.errors import NotFound, Refused, StorageError
from legendary_engine.capture import draft_wording
from legendary_engine.capture.draft_folder import FOLDER, DraftFolder, settle
from legendary_engine.capture.failure_identity import covering, draft_id, fires
from legendary_engine.index.memory_source import MemorySource
from legendary_engine.model.drafts import CODE_CHANGED, Draft, Waiting
from legendary_engine.model.memory import Memory, NewMemory
from legendary_engine.model.results import Saved
from legendary_engine.service import validation

if TYPE_CHECKING:
    from legendary_engine.base.layout import Layout
    from legendary_engine.service.activity.observations import Recurring
    from legendary_engine.store.transaction import Transaction
    from legendary_engine.workspace import Workspace


class Inbox:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._drafts = DraftFolder(workspace.layout)

    def waiting(self, drafts: Sequence[Draft] | None = None) -> list[Waiting]:
        """By default all of them, best first."""
        drafts = self._drafts.all() if drafts is None else drafts
        checked = self._workspace.check([as_memory(draft) for draft in drafts])
        return list(map(Waiting, drafts, checked))

    def get(self, name: str) -> Draft:
        """By id or by a unique start of one, with or without `draft-`."""
        wanted = name.strip().lower()
        ids = [each for each in self._drafts.ids() if each.startswith((wanted, f"draft-{wanted}"))]
        found = list(filter(None, map(self._drafts.load, ids if wanted else ())))
        if len(found) > 1:
            named = ", ".join(draft.id for draft in found[:5])
            raise Refused(f"`{wanted}` starts several ids; give more of it: {named}")
        if not found:
            raise NotFound(f"no draft has the id `{wanted[:100]}`; `legendary inbox` lists them")
        return found[0]

    def accept(self, name: str, *, why: str | None = None, **fields: object) -> Saved:
        """Save a draft as an episode. `why` is the cause and the fix, in someone's own words.

        `fields` are set as by `Workspace.edit`. The draft's anchors keep their fingerprints.
        """
        from legendary_engine.service.saving import bound

        workspace, draft = self._workspace, self.get(name)
        drafted = as_memory(draft, why)
        fresh = validation.compose(NewMemory("episode", ""))
        memory = drafted.replace(id=fresh.id, path=fresh.path, **fields)
        if not draft.fix and memory.body == draft_wording.body(draft):
            raise Refused(f"no fix has been seen for {draft.id}; say in its body what to do")
        anchors = bound(workspace, memory.anchors, kept=draft.anchors)
        memory, notes = validation.vetted(memory.replace(anchors=anchors))
        with workspace.store.changing(f"accept {draft.id} ({memory.title[:60]})") as transaction:
            _take(transaction, draft)
            transaction.create(memory)
        return self._saved(draft, memory, notes)

    def merge(self, name: str, into: str, *, why: str | None = None) -> Saved:
        """Add a draft's text, triggers and anchors to a memory that is there already.

        Where both are anchored on code that has changed since the fix, the doubt is kept.
        """
        workspace, draft = self._workspace, self.get(name)
        target = workspace.get(into)
        if not target.active:
            raise Refused(f"{target.id} is deprecated; restore it first")
        checks = self.waiting([draft])[0].checked.checks
        doubted = {check.anchor.label: check.anchor for check in checks if check.in_doubt}
        with workspace.store.changing(f"merge {draft.id} into {target.id}") as transaction:
            _take(transaction, draft)
            old = transaction.load(target.path)
            new = validation.merged(as_memory(draft, why), old)
            anchors = tuple(doubted.get(anchor.label, anchor) for anchor in new.anchors)
            new, notes = validation.vetted(new.replace(anchors=anchors), old)
            transaction.replace(new)
        return self._saved(draft, new, notes).replace(is_new=False)

    def dismiss(self, names: Sequence[str]) -> list[Draft]:
        """Their failures are never drafted again."""
        drafts = list({draft.id: draft for draft in map(self.get, names)}.values())
        what = f"{drafts[0].id} ({drafts[0].title[:60]})" if len(drafts) == 1 else "drafts"
        with self._workspace.store.changing(f"dismiss {what}") as transaction:
            for draft in drafts:
                _take(transaction, draft, for_good=True)
        return drafts

    def similar(self, draft: Draft) -> list[Memory]:
        """Episodes that it might be merged into, likeliest first."""
        workspace = self._workspace
        same_failure = covering(MemorySource(workspace.catalogue, workspace.checker), draft.output)
        files = [anchor.file for anchor in draft.anchors]
        hits = workspace.search(" ".join(draft.triggers), k=5, focus=files)
        episodes = [memory for memory in workspace.memories() if memory.type == "episode"]
        nearby = [m for m in episodes if any(anchor.file in files for anchor in m.anchors)]
        labels = {anchor.label for anchor in draft.anchors}
        same_place = [m for m in nearby if any(anchor.label in labels for anchor in m.anchors)]
        found = [*same_failure, *same_place, *(hit.checked.memory for hit in hits), *nearby]
        return list({memory.id: memory for memory in found if memory.type == "episode"}.values())

    def start(self, failure: Recurring) -> Draft:
        """A draft for a failure that keeps coming back, though no fix has been seen."""
        name = draft_id(failure.triggers[0])
        draft = self._drafts.load(name) or Draft(
            name,
            draft_wording.title(failure.triggers[0]),
            failure.triggers,
            failure.command,
            failure.output,
            failure.last,
            conversations=failure.conversations,
        )
        try:
            self._drafts.save(draft)
        except OSError as error:
            raise StorageError(f"could not save the draft ({error}); check the disk") from error
        return draft

    def _saved(self, draft: Draft, memory: Memory, notes: list[str]) -> Saved:
        checks = self._workspace.check([memory])[0].checks
        if any(check.in_doubt and check.anchor in draft.anchors for check in checks):
            notes.append(f"{CODE_CHANGED} If it still holds: legendary reanchor {memory.id}")
        return Saved(memory, notes=tuple(notes))


def as_memory(draft: Draft, why: str | None = None) -> Memory:
    created = datetime.fromtimestamp(int(draft.time), UTC)
    return Memory(
        draft.id,
        "episode",
        draft.title,
        draft_wording.body(draft, why),
        created.isoformat().replace("+00:00", "Z"),
        source="auto-extract",
        anchors=draft.anchors,
        triggers=draft.triggers,
        transcript=draft.transcript or None,
    )


def consume_covered(layout: Layout, transaction: Transaction, memory: Memory) -> list[str]:
    """Settles the drafts whose failure the memory fires on. Returns a note on each."""
    covered = [draft for draft in DraftFolder(layout).all() if fires(memory.triggers, draft.output)]
    for draft in covered:
        settle(transaction, draft)
    return [f"It covers {draft.id}, which has left the inbox." for draft in covered]


def _take(transaction: Transaction, draft: Draft, *, for_good: bool = False) -> None:
    if transaction.read(f"{FOLDER}/{draft.id}.json") is None:
        raise NotFound(f"{draft.id} has just been decided on; `legendary inbox` lists the rest")
    settle(transaction, draft, for_good=for_good)
