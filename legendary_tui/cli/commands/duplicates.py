"""`legendary duplicates`: list memories that look alike, and settle a pair."""

from __future__ import annotations

import argparse

from legendary_engine.base.sanitize import one_line
from legendary_engine.model.json_shapes import memory_json
from legendary_engine.model.memory import Memory
from legendary_engine.model.results import Pair
from legendary_engine.workspace import Workspace
from legendary_tui.cli import arguments, output
from legendary_tui.wording import counted

_HOW_TO_SETTLE = "Settle a pair with --keep ID --drop ID, --merge ID --into ID or --distinct ID ID."
_SHOWN_ON_A_TERMINAL = 50


def configure_duplicates(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--keep", metavar="ID", help="keep this one...")
    parser.add_argument("--drop", metavar="ID", help="...and deprecate this one in its favour")
    action.add_argument("--merge", metavar="ID", help="add what this one says, and deprecate it...")
    parser.add_argument("--into", metavar="ID", help="...to this one")
    action.add_argument("--distinct", nargs=2, metavar="ID", help="stop listing these as a pair")
    parser.add_argument("--dry-run", action="store_true", help="only show what would change")
    parser.add_argument("--limit", type=arguments.positive, metavar="N", help="list only N pairs")


def run_duplicates(workspace: Workspace, args: argparse.Namespace) -> None:
    if (args.keep is None) != (args.drop is None) or (args.merge is None) != (args.into is None):
        args.usage_error("--keep goes with --drop, and --merge with --into")
    settles = any(option is not None for option in (args.keep, args.merge, args.distinct))
    if args.dry_run and not settles:
        args.usage_error("--dry-run goes with --keep, --merge or --distinct")
    (_settle if settles else _list)(workspace, args)


def _list(workspace: Workspace, args: argparse.Namespace) -> None:
    pairs = workspace.duplicates.pairs()
    for_a_person = output.on_terminal() and not args.json
    shown = pairs[: args.limit or (_SHOWN_ON_A_TERMINAL if for_a_person else None)]
    if args.json:
        output.print_json(_pairs_json(workspace, shown))
        return
    for pair in shown:
        output.say((pair.kind, "yellow"), (f": {one_line(pair.detail)}", "dim"))
        for memory in (pair.newer, pair.older):
            about = f" {memory.created[:10]:10} ", "dim"
            output.say("  ", (memory.id, "cyan"), about, one_line(memory.title))
    if not pairs:
        output.say("No memories look alike.")
        return
    rest = f", {len(shown):,} shown (see --limit)" if len(shown) < len(pairs) else ""
    output.say((f"{counted(len(pairs), 'pair')}{rest}. ", "bold"), (_HOW_TO_SETTLE, "dim"))


def _pairs_json(workspace: Workspace, pairs: list[Pair]) -> list[dict[str, object]]:
    memories = {memory.id: memory for pair in pairs for memory in (pair.older, pair.newer)}
    shapes = {c.memory.id: memory_json(c) for c in workspace.check(list(memories.values()))}
    return [
        {**vars(pair), "older": shapes[pair.older.id], "newer": shapes[pair.newer.id]}
        for pair in pairs
    ]


def _settle(workspace: Workspace, args: argparse.Namespace) -> None:
    ids = args.distinct or (
        (args.drop, args.keep) if args.merge is None else (args.merge, args.into)
    )
    # The preview of a merge refuses the same pairs as each of the three changes would.
    merged = workspace.duplicates.preview_merge(*ids)
    other, kept = map(workspace.get, ids)
    if args.distinct:
        action, words = "distinct", f"mark {other.id} and {kept.id} as distinct"
        if not args.dry_run:
            kept = workspace.duplicates.mark_distinct(other.id, kept.id)
    elif args.merge is None:
        action, words = "keep", f"keep {kept.id} and deprecate {other.id}"
        if not args.dry_run:
            other = workspace.duplicates.keep_one(kept.id, other.id)
    else:
        action, words = "merge", f"merge {other.id} into {kept.id} and deprecate it"
        kept = merged if args.dry_run else workspace.duplicates.merge(other.id, kept.id)

    if args.json:
        shapes = map(memory_json, workspace.check([kept, workspace.get(other.id)]))
        pair = dict(zip(("kept", "other"), shapes, strict=True))
        output.print_json({"action": action, **pair, "dry_run": args.dry_run})
    elif args.dry_run:
        output.say((f"Would {words}.", "bold"))
        _print_memory("Result" if action == "merge" else "Kept", kept)
        _print_memory("Kept" if action == "distinct" else "Deprecated", other)
    else:
        output.say(f"Done: {words}. ", ("`legendary undo` takes it back.", "dim"))


def _print_memory(fate: str, memory: Memory) -> None:
    output.say(f"\n{fate}: ", (memory.id, "cyan"), " ", (one_line(memory.title), "bold"))
    facts = [
        *(("anchor", anchor.label) for anchor in memory.anchors),
        *(("trigger", trigger) for trigger in memory.triggers),
        *(("stops" if memory.stop else "command", rule) for rule in memory.commands),
        *(("avoid", rule) for rule in memory.avoid),
        ("tags", ", ".join(memory.tags)),
    ]
    for name, value in facts:
        if value:
            output.say((f"  {name:8}", "dim"), one_line(value))
    for line in memory.body.splitlines():
        output.say(f"  {line}")
