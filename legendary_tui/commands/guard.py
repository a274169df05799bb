"""`legendary guard`: Claude Code's hook, under the name that legendary-mcp 0.2.1 wired."""

from __future__ import annotations

import argparse
import os
import sys

from legendary_hooks.main import run_hook


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes only the common options."""


def run(args: argparse.Namespace) -> int:
    return answer(args, "PostToolUse")


def answer(args: argparse.Namespace, event_name: str) -> int:
    """`--repo` only counts where the payload names no repository: it may be another checkout's."""
    print(run_hook("claude", event_name, sys.stdin.buffer, os.path.abspath(args.repo)), end="")
    return 0
