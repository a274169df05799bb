"""`legendary search`: the memories that best answer a query, or none."""

from __future__ import annotations

import argparse

from legendary_engine.base.sanitize import one_line
from legendary_engine.model.json_shapes import memory_json
from legendary_engine.model.results import Hit
from legendary_engine.workspace import Workspace
from legendary_tui.cli import arguments, output
from legendary_tui.text_input import read_text


def configure_search(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="+", metavar="QUERY", help="words, a symbol, a path or an error; - is stdin"
    )
    parser.add_argument(
        "-k", type=arguments.positive, default=5, metavar="N", help="at most this many (default: 5)"
    )
    parser.add_argument(
        "--focus", action="append", default=[], metavar="FILE", help="favour memories on this file"
    )
    parser.add_argument("--explain", action="store_true", help="show each part of the score")


def run_search(workspace: Workspace, args: argparse.Namespace) -> None:
    query = read_text("-") if args.query == ["-"] else " ".join(args.query)
    focus = [arguments.path_from_root(workspace, file) for file in args.focus]
    found = workspace.find(query, args.k, focus)
    hits = found.hits
    if args.json or not output.on_terminal():
        output.print_json([_hit_json(hit, args.explain) for hit in hits])
    elif not (hits or found.near):
        output.warn("Nothing is recorded about this." if query.strip() else "The query is empty.")
    elif args.explain:
        for hit in hits:
            _explain(hit)
    elif hits:
        columns = ("score", "state", "id", "title", "anchors")
        output.table(columns, map(_row, hits), flexible=("title", "anchors"))
    if found.near:  # on stderr, so that a script still reads an empty list
        output.warn("Nothing is recorded in these words. The nearest titles:")
        for checked in found.near:
            doubt = f" [{checked.verdict}]" if checked.in_doubt else ""
            output.warn(f"  {checked.memory.id}{doubt}  {one_line(checked.memory.title)}")


def _hit_json(hit: Hit, explain: bool) -> dict[str, object]:
    shape = memory_json(hit.checked) | {"score": round(hit.score, 4)}
    if hit.folded:
        shape["folded"] = [memory.id for memory in hit.folded]
    if explain:
        shape["parts"] = {name: round(part, 4) for name, part in hit.parts.items()}
        shape["words"] = hit.words
    return shape


def _row(hit: Hit) -> list[output.Styled]:
    memory = hit.checked.memory
    return [
        f"{hit.score:5.1f}",
        output.state(hit.checked.verdict),
        (memory.id, "cyan"),
        memory.title + (f" (+{len(hit.folded)} older)" if hit.folded else ""),
        (", ".join(anchor.label for anchor in memory.anchors), "dim"),
    ]


def _explain(hit: Hit) -> None:
    memory = hit.checked.memory
    title = one_line(memory.title), "bold"
    output.say(output.state(hit.checked.verdict), " ", (memory.id, "cyan"), " ", title)
    for name, part in hit.parts.items():
        output.say(f"  {part:+7.2f} {name}")
    output.say((f"  {hit.score:7.2f}", "bold"), (f" for {', '.join(hit.words)}", "dim"))
    for older in hit.folded:
        output.say((f"  stands for {older.id} {one_line(older.title)}", "dim"))
    output.say()
