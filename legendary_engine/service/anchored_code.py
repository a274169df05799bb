"""Reads a checkout's code for anchors: as it is, as it was, and where it has moved."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

from legendary_engine.anchors.bearing.annotating import (
    annotated,
    stated_terms,
)
from legendary_engine.anchors.binding import Binder
from legendary_engine.anchors.history.anchor_history import AnchorHistory
from legendary_engine.anchors.sources import MAX_SOURCE_BYTES, read_source
from legendary_engine.anchors.syntax.languages import language_of
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base import files, git
from legendary_engine.base.errors import Refused
from legendary_engine.base.layout import STORE, Layout, is_personal
from legendary_engine.base.text import TextFile
from legendary_engine.index.database import Database
from legendary_engine.model.anchor_syntax import clean_path
from legendary_engine.model.memory import (
    Anchor,
    AnchorCheck,
    Change,
    CheckedMemory,
    Excerpt,
    Memory,
)
from legendary_engine.secrets import redact
from legendary_engine.service.constant_watching import WatchedConstants
from legendary_engine.service.following import Following
from legendary_engine.service.typed_paths import as_spelled, from_root

_MAX_PARSED_BYTES = 500_000


class AnchoredCode:
    def __init__(self, layout: Layout, work_tree: Layout, database: Database) -> None:
        self._layout = layout
        self._work_tree = work_tree
        self._database = database
        self.binder = Binder(layout)
        self.history = AnchorHistory(layout, self.binder)
        self.constants = WatchedConstants(layout, self.binder, self.history)
        self.following = Following(layout, database, self.binder, self.history)

    def files(self) -> list[str]:
        """Lists the files that can be anchored."""
        listed = git.work_tree_files(self._layout.root)
        present = (file for file in listed if os.path.isfile(self._layout.path(file)))
        return [file for file in present if not file.startswith(f"{STORE}/")]

    def has_symbols(self, file: str) -> bool:
        return language_of(file) is not None

    def symbols(self, file: str) -> list[str]:
        """Lists a file's definitions as people type anchors. Overloads also get their lines."""
        data = read_source(self._layout, file) if language_of(file) else None
        found = Outline(file, data).definitions if data and len(data) <= _MAX_PARSED_BYTES else []
        return [
            f"{file}::{d.symbol}" + ":{}-{}".format(*d.lines) * bool(d.signature) for d in found
        ]

    def redacted_text(self, file: str) -> str:
        """Reads a file of the work tree, or a personal memory's, for showing."""
        data = read_source(self._layout, file)
        if is_personal(file):
            with suppress(OSError):
                data = files.read(self._layout.path(file), MAX_SOURCE_BYTES)
        return redact(TextFile.decode(data or b"").unix_text, keep_lines=True)

    def locate(self, place: Anchor) -> Anchor:
        """Respells the path of a typed anchor as the repository has it."""
        typed = clean_path(place.file)
        if not typed or (path := from_root(self._layout, self._work_tree, typed)) is None:
            return place
        return place.replace(file=as_spelled(self._layout, path) + "/" * typed.endswith("/"))

    def bind(self, place: Anchor) -> Excerpt:
        """Finds the code at a place. Refuses a worktree within this one: it has its own store."""
        excerpt = self.binder.bind(place)
        path = self._layout.path(excerpt.anchor.file)
        owner = Layout.find(path) or self._layout
        if owner.root != self._layout.root and owner.main_work_tree() is not owner:
            raise Refused(
                f"{excerpt.anchor.file} is in another worktree; anchor {owner.relative(path)} here,"
                f" or run `legendary` there, with --repo {owner.root}"
            )
        return excerpt

    def anchored(self, excerpts: Sequence[Excerpt]) -> list[Anchor]:
        """Returns anchors that are ready to be saved, and keeps their code for later diffs."""
        commit = git.head_commit(self._layout.root) if excerpts else None
        for excerpt in excerpts:
            self.history.keep(excerpt)
        return [excerpt.anchor.replace(commit=commit) for excerpt in excerpts]

    def change(self, memory: Memory, check: AnchorCheck, target: Anchor | None = None) -> Change:
        """Compares an anchor's code with today's, in place or at `target`, and marks the focus."""
        change = self.history.change(check, target)
        origin = change.before and self.history.origins.find(change.before.anchor)
        today = self.binder.outline(change.after.anchor.file) if change.after else None
        change = annotated(change, memory, origin.outline if origin else None, today)
        if change.after:  # so that confirming it can tell whether a constant has changed meanwhile
            shown = self.constants.as_today(memory, change.after.anchor)
            change = change.replace(after=change.after.replace(anchor=shown))
        related = () if target else self.constants.changes(memory, check)
        terms = {*change.terms, *stated_terms(memory, [r for r in related if r.is_watched])}
        return change.replace(related=related, terms=tuple(sorted(terms)))

    def follow(self, memories: Sequence[CheckedMemory]) -> list[CheckedMemory]:
        """Adds candidates to each orphaned anchor."""
        return self.following.follow(memories)
