"""`legendary brief`: what an agent is told when it starts."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui import output


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes only the common options."""


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        brief = workspace.brief()
        if not workspace.config.brief:
            output.warn("The brief is switched off in config.toml, so agents are not given this.")
    if args.json:
        ids = [entry.checked.memory.id for entry in brief.entries]
        output.print_json({"context": brief.text, "ids": ids, "left_out": brief.left_out})
    else:
        output.say(brief.text)
    return 0
