"""The `legendary` command and its subcommands."""

from legendary_tui.cli.command_line import main

__all__ = ["main"]
