"""`legendary mcp`, `guard` and `surface`: the commands that agents run."""

from __future__ import annotations

import argparse
import os
import sys

from legendary_engine.base.errors import NotARepository
from legendary_hooks.main import run_hook


def run_mcp(args: argparse.Namespace) -> None:
    from legendary_engine.workspace import Workspace

    is_named = args.repo != "."
    try:
        workspace = Workspace(args.repo)
    except NotARepository:
        if is_named:
            raise
        workspace = None  # the client's roots will say where the agent works
    from legendary_hooks.mcp.server import build_server  # slow, so after the check

    build_server(workspace, is_named=is_named).run()


def run_guard(args: argparse.Namespace) -> None:
    _run_hook(args, "PostToolUse")


def run_surface(args: argparse.Namespace) -> None:
    _run_hook(args, "PreToolUse")


def _run_hook(args: argparse.Namespace, event_name: str) -> None:
    """Runs Claude Code's hook, as legendary-mcp 0.2.1 wired it. `--repo` is only a fallback."""
    print(run_hook("claude", event_name, sys.stdin.buffer, os.path.abspath(args.repo)), end="")
