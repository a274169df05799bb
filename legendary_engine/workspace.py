"""The one object that the command line, the MCP server, the workbench and library users call.

It only hands requests to the services. Each is imported on first use, to keep commands quick.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence

from legendary_engine.base import git
from legendary_engine.base.errors import NotFound, Refused
from legendary_engine.model.matches import MOMENTS
from legendary_engine.model.memory import BrokenFile, CheckedMemory, Memory, NewMemory
from legendary_engine.service import arguments
from legendary_engine.service.checkout import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from legendary_engine.delivery.preview import Preview
    from legendary_engine.delivery.reply import Reply
    from legendary_engine.model.config import Config
    from legendary_engine.model.matches import MatchResult
    from legendary_engine.model.memory import Progress
    from legendary_engine.model.results import Findings, Hit, Review, Saved
    from legendary_engine.service.activity import Activity
    from legendary_engine.service.anchored_code import AnchoredCode
    from legendary_engine.service.branch_check import BranchCheck
    from legendary_engine.service.duplicates import Duplicates
    from legendary_engine.service.editing import Editing
    from legendary_engine.service.inbox import Inbox
    from legendary_engine.service.mining import Miner
    from legendary_engine.service.reanchoring import Reanchorer
    from legendary_engine.service.watching import Watcher
    from legendary_engine.triggers.lint import LintResult

Ids = str | Sequence[str]


class Workspace:
    """The memories of the git work tree around `path`. Safe to share between threads.

    Each method that changes memories is one step for `undo`, and does all or nothing.
    """

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self._checkout = Checkout(os.fspath(path))
        self.layout, self.catalogue = self._checkout.layout, self._checkout.catalogue
        self.root = self.layout.root
        self.work_tree = self._checkout.work_tree

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._checkout.close()

    # Reading

    @property
    def branch(self) -> str | None:
        return git.branch(self.root)

    @property
    def config(self) -> Config:
        return self._checkout.config

    @property
    def ignored_warning(self) -> str:
        return self._checkout.ignored_warning

    def memories(
        self, *, deprecated: bool = False, progress: Progress | None = None
    ) -> list[Memory]:
        """Lists the active memories in order of id, and with `deprecated` the rest too."""
        return self._checkout.memories(deprecated=deprecated, progress=progress)

    def get(self, memory_id: str) -> Memory:
        """Finds a memory by its id, or a unique start of it, with or without `mem-`."""
        return self._checkout.get(memory_id)

    def broken(self, *, refresh: bool = True) -> list[BrokenFile]:
        """Lists files that are withheld because they cannot be read, and faults in the settings."""
        if refresh:
            self._checkout.refresh()
        return self._checkout.broken()

    def check(
        self,
        memories: Sequence[Memory] | None = None,
        *,
        follow: bool = False,
        progress: Progress | None = None,
    ) -> list[CheckedMemory]:
        """Judges memories, by default all active ones. `follow` finds candidates for orphans."""
        given = self.memories(progress=progress) if memories is None else arguments.items(memories)
        if not all(isinstance(memory, Memory) for memory in given):
            raise Refused("`memories` must be Memory values, such as `get` returns")
        return self._checkout.check(given, follow=follow, progress=progress)

    def review(self, memory_id: str) -> Review:
        """Gathers all that is needed to decide whether a memory still holds."""
        from legendary_engine.service.review import review

        return review(self._checkout, self.get(memory_id))

    def search(self, query: str, k: int = 5, focus: Sequence[str] = ()) -> list[Hit]:
        """Finds the best `k` active memories; none if nothing is relevant. `focus` names files."""
        return list(self.find(query, k, focus).hits)

    def find(self, query: str, k: int = 5, focus: Sequence[str] = ()) -> Findings:
        """Searches, and if there are no `hits` also names up to three memories that come `near`."""
        if not isinstance(k, int) or k < 1:
            raise Refused("k must be at least 1")
        query, focus = arguments.text("query", query), arguments.texts("focus", focus)
        return self._checkout.search(query, k, focus)

    def matching_ids(self, text: str) -> set[str]:
        """Finds the memories that hold every word of a half-typed filter."""
        from legendary_engine.search.typed_filter import matching_ids

        return matching_ids(self.catalogue, text)

    def match(self, output: str, command: str = "", exit_code: int | None = None) -> MatchResult:
        """Says what guard would deliver for this output, and why. Nothing is recorded."""
        from legendary_engine.model.events import Run

        run = Run(arguments.text("output", output), arguments.text("command", command), exit_code)
        return self._preview().of_output(run)

    def preview(self, moment: str, text: str, file: str = "") -> MatchResult:
        """Does as `match` for any of `output`, `command`, `prompt`, or `code` added to a file."""
        text, file = arguments.text("text", text), arguments.text("file", file)
        if moment not in MOMENTS:
            raise Refused(f"`moment` must be one of {', '.join(MOMENTS)}")
        if moment == "output":
            return self.match(text)
        preview = self._preview()
        if moment == "code":
            return preview.of_code(text, file and (self.layout.relative(file) or file))
        return preview.of_command(text) if moment == "command" else preview.of_prompt(text)

    def _preview(self) -> Preview:
        from legendary_engine.delivery.preview import Preview
        from legendary_engine.index.memory_lookup import MemoryLookup
        from legendary_engine.index.prefilter import Prefilter

        self._checkout.refresh(thorough=True)
        source = MemoryLookup(self.catalogue, self._checkout.checker, Prefilter.open(self.layout))
        return Preview(source, self.config)

    def rule_warnings(
        self,
        commands: Sequence[str] = (),
        avoid: Sequence[str] = (),
        anchors: Sequence[object] = (),
        past_commands: Sequence[str] = (),
    ) -> list[str]:
        """Names the rules that would fire on much of this repository's history or code."""
        from legendary_engine.service.rule_breadth import warnings

        fields = arguments.memory_fields({"commands": commands, "avoid": avoid, "anchors": anchors})
        return warnings(self.layout, Memory("", "decision", "", **fields), past_commands)

    def brief(self) -> Reply:
        """Returns what an agent is told when it starts."""
        return self._checkout.brief()

    def leads(self) -> dict[str, list[str]]:
        """Lists the `commits` and `comments` that hint at something worth recording."""
        from legendary_engine.service.leads import leads

        return leads(self.root)

    def pick_triggers(self, output: str) -> Sequence[str]:
        """Picks the lines of a failure's output that will identify it next time."""
        from legendary_engine.triggers.picking import pick_triggers

        return pick_triggers(output)

    def lint_trigger(self, trigger: str) -> LintResult:
        from legendary_engine.triggers.lint import lint

        return lint(trigger)

    def lint_rules(self, commands: Sequence[str] = (), avoid: Sequence[str] = ()) -> list[str]:
        """Says why any of these rules would be refused."""
        from legendary_engine.rules.lint import problems

        rules = Memory("", "decision", "", commands=tuple(commands), avoid=tuple(avoid))
        return [problem for _, problem in problems(rules)]

    # Changing

    def remember(self, request: NewMemory | Mapping[str, Any], *, joined: bool = False) -> Saved:
        """Saves a memory. With `joined`, it is undone together with the last change made here."""
        return self.editing.remember(request, joined=joined)

    def edit(self, memory_id: str, *, seen: Memory | None = None, **fields: Any) -> Saved:
        """Sets some fields of a memory. An anchor that it already has keeps its fingerprint.

        Given the memory as it was `seen`, refuses to overwrite what someone has changed since.
        """
        return self.editing.edit(memory_id, fields, seen)

    def reanchor(
        self, ids: Ids, to: object = None, old: str | None = None, *, note: str | None = None
    ) -> list[Memory]:
        """Confirms that memories hold for today's code, or moves the anchor labelled `old`.

        `note` says why they still hold, for whoever reviews the change.
        """
        return self.reanchoring.reanchor(ids, to, old, note)

    def set_focus(
        self,
        memory_id: str,
        lines: Sequence[int] = (),
        *,
        old_lines: Sequence[int] = (),
        anchor: int | str | None = None,
    ) -> Memory:
        """Says which lines of an anchor a memory is about. With none, its text decides again.

        `lines` are numbered as the file is today, and `old_lines` as it was last confirmed.
        `anchor` is a label or a position from 0, and is needed only if the lines do not tell.
        """
        from legendary_engine.service.focus import set_focus

        return set_focus(self._checkout, self.get(memory_id), lines, old_lines, anchor)

    def deprecate(self, ids: Ids, reason: str) -> list[Memory]:
        return self.editing.deprecate(ids, reason)

    def restore(self, ids: Ids) -> list[Memory]:
        cleared = {"deprecated_reason": None, "superseded_by": None}
        return self.editing.set_fields("restore", ids, status="active", **cleared)

    def pin(self, ids: Ids, pinned: bool = True) -> list[Memory]:
        pinned = arguments.switch("pinned", pinned)
        return self.editing.set_fields("pin" if pinned else "unpin", ids, pinned=pinned)

    def undo(self, *, skip: bool = False) -> str:
        """Takes back the last change, and says what it was. `skip` gives up on it instead."""
        self._checkout.require_present()
        if not self.layout.has_store:
            raise NotFound("there is nothing to undo")
        return self._checkout.store.undo(skip=skip)

    # The cache

    def warm_up(self, progress: Progress | None = None) -> None:
        """Derives now what searches and hooks would otherwise derive on first use."""
        from legendary_engine.index.prefilter_building import current_prefilter
        from legendary_engine.search.full_text import catch_up

        self._checkout.refresh(progress, thorough=True)
        catch_up(self.catalogue, progress)
        current_prefilter(self.catalogue)

    def reindex(self, progress: Progress | None = None) -> int:
        """Throws the cache away and derives it again. Returns how many memories there are."""
        self.catalogue.database.delete()
        self.warm_up(progress)
        self.check(progress=progress)
        return len(self.memories(deprecated=True))

    # The services, for what only the front ends need

    @property
    def codebase(self) -> AnchoredCode:
        return self._checkout.codebase

    @property
    def editing(self) -> Editing:
        from legendary_engine.service.editing import Editing

        return Editing(self._checkout)

    @property
    def reanchoring(self) -> Reanchorer:
        from legendary_engine.service.reanchoring import Reanchorer

        return Reanchorer(self._checkout)

    @property
    def duplicates(self) -> Duplicates:
        from legendary_engine.service.duplicates import Duplicates

        return Duplicates(self._checkout)

    @property
    def inbox(self) -> Inbox:
        from legendary_engine.service.inbox import Inbox

        return Inbox(self._checkout)

    @property
    def activity(self) -> Activity:
        from legendary_engine.service.activity import Activity

        return Activity(self._checkout)

    def miner(self, *, everything: bool = False) -> Miner:
        from legendary_engine.service.mining import Miner

        return Miner(self._checkout, everything=everything)

    def watch(self, changed: Callable[[set[str]], None], polling: Callable[[str], None]) -> Watcher:
        from legendary_engine.service.watching import Watcher

        return Watcher(self.layout, changed, polling)

    def since(self, ref: str) -> BranchCheck:
        from legendary_engine.service.branch_check import BranchCheck

        return BranchCheck(self._checkout, ref)
