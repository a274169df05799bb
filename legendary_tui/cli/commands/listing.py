"""`legendary status` and `list`: count and list memories by their verdicts."""

from __future__ import annotations

import argparse

from legendary_engine.model.json_shapes import memory_json
from legendary_engine.model.memory import MEMORY_TYPES, WORST_FIRST, Memory
from legendary_engine.model.path_patterns import covers
from legendary_engine.workspace import Workspace
from legendary_tui.cli import arguments, output
from legendary_tui.wording import counted

_ALWAYS_SHOWN = ("stale", "orphaned", "fresh")


def run_status(workspace: Workspace, args: argparse.Namespace) -> None:
    print_status(workspace, args.json)


def print_status(workspace: Workspace, as_json: bool) -> None:
    with output.ProgressBar() as progress:
        memories = workspace.memories(deprecated=True, progress=progress)
        active = workspace.check([m for m in memories if m.active], progress=progress)
    counts = dict.fromkeys((*_ALWAYS_SHOWN, "unverified"), 0)
    for checked in active:
        counts[checked.verdict] += 1
    counts |= {"deprecated": len(memories) - len(active), "broken": len(workspace.broken())}
    if as_json:
        output.print_json({"repo": workspace.root, "memories": len(memories), **counts})
        return
    if not workspace.layout.has_store:
        output.say(f"{workspace.root} has no memories yet. Run `legendary init` to start.")
        return
    shown = [f"{n} {name}" for name, n in counts.items() if n or name in _ALWAYS_SHOWN]
    output.say((f"{counted(len(memories))} in {workspace.root}", "bold"))
    output.say(", ".join(shown))
    if counts["stale"] or counts["orphaned"] or counts["broken"]:
        output.say(("`legendary doctor` says why; `legendary` on a terminal settles them.", "dim"))


def configure_list(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--type", choices=MEMORY_TYPES)
    parser.add_argument("--tag")
    parser.add_argument("--file", help="only those on this file, or within this folder")
    parser.add_argument("--state", choices=(*WORST_FIRST, "deprecated"))
    parser.add_argument("--personal", action="store_true", help="only those kept out of git")
    parser.add_argument("--pinned", action="store_true")
    parser.add_argument("--all", action="store_true", help="deprecated ones too")


def run_list(workspace: Workspace, args: argparse.Namespace) -> None:
    with output.ProgressBar() as progress:
        file = args.file and arguments.path_from_root(workspace, args.file)
        deprecated = args.all or args.state == "deprecated"
        memories = workspace.memories(deprecated=deprecated, progress=progress)
        wanted = sorted((m for m in memories if _is_wanted(m, args, file)), key=lambda m: m.created)
        found = workspace.check(wanted, progress=progress)
        withheld = len(workspace.broken())
    if args.state:
        found = [c for c in found if args.state == (c.verdict if c.memory.active else "deprecated")]
    if args.json:
        output.print_json([memory_json(checked) for checked in found])
    elif found:
        output.memory_table(found)
    else:
        output.warn(
            "No memories match." if memories else "No memories yet; see `legendary remember`."
        )
    output.warn_of_broken(withheld)


def _is_wanted(memory: Memory, args: argparse.Namespace, file: str | None) -> bool:
    return (
        args.type in (None, memory.type)
        and (not args.tag or args.tag.lower() in map(str.lower, memory.tags))
        and (not args.pinned or memory.pinned)
        and (not args.personal or memory.personal)
        and (not file or any(covers(a.file, file) or covers(file, a.file) for a in memory.anchors))
    )
