"""`legendary mcp`: the MCP server, over stdio."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes only the common options."""


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        from legendary_hooks.mcp.server import build_server

        build_server(workspace).run()
    return 0
