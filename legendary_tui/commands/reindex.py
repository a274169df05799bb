"""`legendary reindex`: derive the cache again. It keeps itself current, so this is optional."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui import output


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes only the common options."""


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace, output.ProgressBar() as progress:
        count = workspace.reindex(progress)
        broken = len(workspace.broken())
    if args.json:
        output.print_json({"indexed": count, "broken": broken})
        return 0
    output.say(f"indexed {count} memories")
    if broken:
        output.warn(f"{output.counted(broken, 'file')} could not be read; see `legendary doctor`.")
    return 0
