"""Arguments that several commands take, and how they are read."""

from __future__ import annotations

import argparse
import os
import sys

from legendary_engine.base.errors import LegendaryError, Refused
from legendary_engine.model.memory import Anchor
from legendary_engine.workspace import Workspace

_END_BYTES = 2_000_000


def add_ids(parser: argparse.ArgumentParser, count: str | None = "+") -> None:
    """As `ids`, or as `id` where `count` is None."""
    name = "ids" if count else "id"
    ids = parser.add_argument(
        name, nargs=count, metavar="ID", help="an id, or a unique start of one"
    )
    ids.completer = _complete_id  # type: ignore[attr-defined]


def _complete_id(parsed_args: argparse.Namespace, **_: object) -> dict[str, str]:
    from legendary_engine.base.sanitize import one_line

    try:
        with Workspace(getattr(parsed_args, "repo", ".")) as workspace:
            return {m.id: one_line(m.title, 60) for m in workspace.memories(deprecated=True)}
    except LegendaryError:
        return {}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def path_from_root(workspace: Workspace, typed: str) -> str:
    """A path counts from the current folder if it exists there, and otherwise from the root."""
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
    from legendary_engine.model.anchor_syntax import parse_anchor

    place = parse_anchor(typed)
    return place.replace(file=path_from_root(workspace, place.file))


def read_text(name: str) -> str:
    """A file, or stdin for `-`. Of a huge one, both ends: as much as a hook would look at."""
    from legendary_engine.base.files import read_both_ends
    from legendary_engine.base.text import TextFile

    try:
        with sys.stdin.buffer if name == "-" else open(name, "rb") as stream:
            head, tail = read_both_ends(stream, _END_BYTES)
    except OSError as error:
        raise Refused(f"cannot read {name} ({error.strerror}); check the path") from None
    return TextFile.decode(head + b"\n" + tail if tail else head).text
