"""`legendary mcp`, `guard` and `surface`: the commands that agents run."""

from __future__ import annotations

import argparse
import os
import sys

from legendary_hooks.main import run_hook


def run_mcp(args: argparse.Namespace) -> None:
    from legendary_engine.workspace import Workspace

    with Workspace(args.repo) as workspace:
        from legendary_hooks.mcp.server import build_server  # slow, so after the check

        build_server(workspace).run()


def run_guard(args: argparse.Namespace) -> None:
    _run_hook(args, "PostToolUse")


def run_surface(args: argparse.Namespace) -> None:
    _run_hook(args, "PreToolUse")


def _run_hook(args: argparse.Namespace, event_name: str) -> None:
    """Runs Claude Code's hook, as legendary-mcp 0.2.1 wired it. `--repo` is only a fallback."""
    print(run_hook("claude", event_name, sys.stdin.buffer, os.path.abspath(args.repo)), end="")
