"""`legendary surface`: Claude Code's hook, under the other name that 0.2.1 wired."""

from __future__ import annotations

import argparse

from legendary_tui.commands.guard import answer, configure

__all__ = ["configure", "run"]


def run(args: argparse.Namespace) -> int:
    return answer(args, "PreToolUse")
