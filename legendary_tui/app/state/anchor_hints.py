"""Checks an anchor as it is typed in the form, and offers completions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from legendary_engine.base.errors import Refused
from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import Anchor
from legendary_engine.workspace import Workspace
from legendary_tui.app.state.anchor_choices import AnchorChoices

_COMPLETIONS = 3


@dataclass(frozen=True)
class AnchorHint:
    remark: str = ""
    is_valid: bool = False
    completions: tuple[str, ...] = ()


class AnchorHints:
    def __init__(self, workspace: Workspace, kept: Sequence[Anchor]) -> None:
        self._workspace = workspace
        self._kept = {anchor.label for anchor in kept}

    @cached_property
    def _places(self) -> AnchorChoices:
        return AnchorChoices(self._workspace)

    def for_line(self, typed: str) -> AnchorHint:
        if not typed:
            return AnchorHint()
        if typed in self._kept:
            return AnchorHint("Kept as it is: saving confirms nothing.", is_valid=True)
        try:
            anchor = self._workspace.codebase.bind(parse_anchor(typed)).anchor
        except Refused as refusal:
            return AnchorHint(
                str(refusal), completions=tuple(self._places.find(typed, _COMPLETIONS))
            )
        if anchor.lines:
            return AnchorHint(
                "{}, lines {}-{}".format(anchor.symbol or anchor.file, *anchor.lines), True
            )
        if anchor.fingerprint:
            return AnchorHint("The whole file. Add :: to choose one of its symbols.", True)
        return AnchorHint("Whatever it matches. Such an anchor is not checked for changes.", True)
