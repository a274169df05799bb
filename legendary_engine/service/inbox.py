"""Deciding on drafts. Each decision is one step for `undo`."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime

from legendary_engine.base.errors import NotFound, Refused, StorageError
from legendary_engine.capture import draft_wording
from legendary_engine.capture.draft_folder import FOLDER, DraftFolder, settle
from legendary_engine.capture.failure_identity import covering, draft_id
from legendary_engine.index.anchor_checker import AnchorChecker
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.activity import RecurringFailure
from legendary_engine.model.drafts import CODE_CHANGED, Draft, Waiting
from legendary_engine.model.limits import MAX_FOCUS_LINES
from legendary_engine.model.memory import Memory, NewMemory
from legendary_engine.model.results import Saved
from legendary_engine.rules.suggesting import rule_against
from legendary_engine.service import arguments, validation
from legendary_engine.service.checkout import Checkout
from legendary_engine.service.editing import Editing
from legendary_engine.store.transaction import Transaction


class Inbox:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._drafts = DraftFolder(checkout.layout)

    def waiting(self, drafts: Sequence[Draft] | None = None) -> list[Waiting]:
        """By default all of them, best first."""
        drafts = self._drafts.all() if drafts is None else drafts
        checkout = self._checkout
        checkout.require_present()
        # A list shows no bearing, and mined code that was never committed costs a second a draft
        # to look for in the history. The verdicts are the same without that search.
        quick = AnchorChecker(checkout.layout, checkout.catalogue.database, parallel=False)
        checker = quick if len(drafts) > 1 else checkout.checker
        return list(map(Waiting, drafts, checker.check(list(map(as_memory, drafts)))))

    def drafts(self) -> list[Draft]:
        """Lists the drafts without checking their anchors."""
        return self._drafts.all()

    def count(self) -> int:
        return len(self._drafts.ids())

    def preview(self, draft: Draft, into: Memory | None = None) -> Memory:
        """Returns the memory that accepting a draft, or merging it `into` one, would make."""
        return validation.merged(as_memory(draft), into) if into else as_memory(draft)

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

    def accept(
        self, name: str, *, why: str | None = None, personal: bool = False, **fields: object
    ) -> Saved:
        """Save a draft as an episode. `why` is the cause and the fix, in someone's own words.

        `fields` are set as by `Workspace.edit`. The draft's anchors keep their fingerprints.
        """
        checkout, draft = self._checkout, self.get(name)
        drafted = as_memory(draft, why)
        fresh = validation.compose(NewMemory("episode", "", personal=personal), checkout.layout)
        memory = drafted.replace(id=fresh.id, path=fresh.path, **arguments.memory_fields(fields))
        if not (draft.fix or draft.lesson) and memory.body == draft_wording.body(draft):
            raise Refused(f"no fix has been seen for {draft.id}; say in its body what to do")
        saved = Editing(checkout).prepare(_with_fix(memory, draft), kept=draft.anchors)
        memory = saved.memory
        with checkout.changing(f"accept {draft.id} ({memory.title[:60]})") as transaction:
            _take(transaction, draft)
            transaction.create(memory)
        return self._saved(draft, saved)

    def merge(self, name: str, into: str, *, why: str | None = None) -> Saved:
        """Add a draft's text, triggers and anchors to a memory that is there already.

        Where both are anchored on code that has changed since the fix, the doubt is kept.
        """
        checkout, draft = self._checkout, self.get(name)
        target = checkout.get(into)
        if not target.active:
            raise Refused(f"{target.id} is deprecated; restore it first")
        checks = self.waiting([draft])[0].checked.checks
        doubted = {check.anchor.label: check.anchor for check in checks if check.in_doubt}
        with checkout.changing(f"merge {draft.id} into {target.id}") as transaction:
            _take(transaction, draft)
            old = transaction.load(target.path)
            new = validation.merged(as_memory(draft, why), old)
            anchors = tuple(doubted.get(anchor.label, anchor) for anchor in new.anchors)
            saved = Editing(checkout).prepare(new.replace(anchors=anchors), old, draft.anchors)
            transaction.replace(saved.memory)
        return self._saved(draft, saved).replace(is_new=False)

    def dismiss(self, names: Sequence[str]) -> list[Draft]:
        """Their failures are never drafted again."""
        drafts = list({draft.id: draft for draft in map(self.get, names)}.values())
        what = f"{drafts[0].id} ({drafts[0].title[:60]})" if len(drafts) == 1 else "drafts"
        with self._checkout.changing(f"dismiss {what}") as transaction:
            for draft in drafts:
                _take(transaction, draft, for_good=True)
        return drafts

    def similar(self, draft: Draft) -> list[Memory]:
        """Memories that it might be merged into, likeliest first."""
        checkout = self._checkout
        if draft.kind == "correction":
            found = [hit.checked.memory for hit in checkout.search(draft.title).hits]
            return [memory for memory in found if memory.type != "episode"]
        same_failure = covering(MemoryLookup(checkout.catalogue, checkout.checker), draft.output)
        files = [anchor.file for anchor in draft.anchors]
        hits = checkout.search(" ".join(draft.triggers), k=5, focus=files).hits
        episodes = [memory for memory in checkout.memories() if memory.type == "episode"]
        nearby = [m for m in episodes if any(anchor.file in files for anchor in m.anchors)]
        labels = {anchor.label for anchor in draft.anchors}
        same_place = [m for m in nearby if any(anchor.label in labels for anchor in m.anchors)]
        found = [*same_failure, *same_place, *(hit.checked.memory for hit in hits), *nearby]
        return list({memory.id: memory for memory in found if memory.type == "episode"}.values())

    def start(self, failure: RecurringFailure) -> Draft:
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

    def _saved(self, draft: Draft, saved: Saved) -> Saved:
        memory, notes = saved.memory, []
        checks = self._checkout.check([memory])[0].checks
        drafted = {anchor.fingerprint for anchor in draft.anchors}  # saving may add `constants`
        if any(check.in_doubt and check.anchor.fingerprint in drafted for check in checks):
            notes.append(f"{CODE_CHANGED} If it still holds: legendary reanchor {memory.id}")
        return Editing(self._checkout).noting(saved, *notes)


def as_memory(draft: Draft, why: str | None = None) -> Memory:
    """Give the memory that a draft would make. A rule is pinned, as nothing else calls for it."""
    is_rule = draft.kind == "correction"
    created = datetime.fromtimestamp(int(draft.time), UTC)
    is_command = draft.kind == "command"
    commands = rule_against(draft.command, draft.cure, draft.output) if is_command else ()
    return Memory(
        draft.id,
        "decision" if is_rule else "episode",
        draft.title,
        draft_wording.body(draft, why),
        created.isoformat().replace("+00:00", "Z"),
        source="auto-extract",
        pinned=is_rule,
        anchors=draft.anchors,
        triggers=draft.triggers,
        commands=commands,
        transcript=draft.transcript or None,
    )


def _with_fix(memory: Memory, draft: Draft) -> Memory:
    """Keep the lines of the fix, which are the memory's focus, unless its body shows them all."""
    lines = draft_wording.fix_lines(draft)
    is_shown = all(f"    {line}" in memory.body for line in lines)
    return memory if is_shown or len(lines) > MAX_FOCUS_LINES else memory.replace(fix=tuple(lines))


def _take(transaction: Transaction, draft: Draft, *, for_good: bool = False) -> None:
    if transaction.read(f"{FOLDER}/{draft.id}.json") is None:
        raise NotFound(f"{draft.id} has just been decided on; `legendary inbox` lists the rest")
    settle(transaction, draft, for_good=for_good)
