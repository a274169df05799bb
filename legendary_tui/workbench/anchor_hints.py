"""What a half-typed anchor may become, or what is wrong with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from legendary_engine.base.errors import Refused
from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import Anchor
from legendary_engine.workspace import Workspace
from legendary_tui.workbench.places import Places

_COMPLETIONS = 3


@dataclass(frozen=True)
class Hint:
    remark: str = ""
    is_valid: bool = False
    completions: tuple[str, ...] = ()


class AnchorHints:
    def __init__(self, workspace: Workspace, kept: Sequence[Anchor]) -> None:
        self._workspace = workspace
        self._kept = {anchor.label for anchor in kept}

    @cached_property
    def _places(self) -> Places:
        return Places(self._workspace.layout)

    def for_line(self, typed: str) -> Hint:
        if not typed:
            return Hint()
        if typed in self._kept:
            return Hint("Kept as it is: saving confirms nothing.", is_valid=True)
        try:
            anchor = self._workspace.codebase.binder.bind(parse_anchor(typed)).anchor
        except Refused as refusal:
            return Hint(str(refusal), completions=tuple(self._places.find(typed, _COMPLETIONS)))
        if anchor.lines:
            return Hint("{}, lines {}-{}".format(anchor.symbol or anchor.file, *anchor.lines), True)
        if anchor.fingerprint:
            return Hint("The whole file. Add :: to choose one of its symbols.", True)
        return Hint("Whatever it matches. Such an anchor is not checked for changes.", True)
