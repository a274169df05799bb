"""Arguments that several commands take, and how they are read."""

from __future__ import annotations

import argparse
import os
from contextlib import suppress

from legendary_engine.base.errors import LegendaryError
from legendary_engine.base.sanitize import one_line
from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import Anchor
from legendary_engine.workspace import Workspace
from legendary_tui.text_input import read_text


def add_ids(
    parser: argparse.ArgumentParser,
    name: str = "ids",
    count: str | None = "+",
    drafts: bool = False,
) -> None:
    """Adds a positional argument for ids of memories, or of drafts, which a shell can complete."""

    def complete(parsed_args: argparse.Namespace, **_: object) -> dict[str, str]:
        with suppress(LegendaryError), Workspace(getattr(parsed_args, "repo", ".")) as workspace:
            found = workspace.inbox.drafts() if drafts else workspace.memories(deprecated=True)
            return {one.id: one_line(one.title, 60) for one in found}
        return {}

    what = "a draft's id" if drafts else "an id"
    ids = parser.add_argument(
        name, nargs=count, metavar="ID", help=f"{what}, or a unique start of one"
    )
    ids.completer = complete  # type: ignore[attr-defined]


def text_or_stdin(given: str | None) -> str | None:
    return read_text("-") if given == "-" else given


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def path_from_root(workspace: Workspace, typed: str) -> str:
    """Spells a path from the root. It is read from the current folder if it exists there."""
    here = workspace.layout.relative(typed, os.getcwd())
    fixed = typed.replace("?", "*").partition("*")[0]
    if (
        here
        and here != "."
        and os.path.lexists(os.path.dirname(fixed) or "." if fixed != typed else typed)
    ):
        return here + "/" * typed.endswith("/")
    return typed


def anchor(workspace: Workspace, typed: str) -> Anchor:
    """Reads an anchor. Its path is made absolute if it exists in the current folder."""
    place = parse_anchor(typed)
    path = path_from_root(workspace, place.file)
    is_elsewhere = workspace.layout.relative(".", os.getcwd()) is None
    if is_elsewhere or not os.path.lexists(place.file):
        return place.replace(file=path)
    return place.replace(file=os.path.abspath(place.file) + "/" * place.file.endswith("/"))
