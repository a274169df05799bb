"""`legendary reindex` and `completion`: rebuild the cache; print a shell's completion script."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui.cli import output


def run_reindex(workspace: Workspace, args: argparse.Namespace) -> None:
    with output.ProgressBar() as progress:
        count = workspace.reindex(progress)
        broken = len(workspace.broken())
    if args.json:
        output.print_json({"indexed": count, "broken": broken})
        return
    output.say(f"indexed {count} memories")
    output.warn_of_broken(broken)


def configure_completion(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))
    parser.epilog = 'For example, in ~/.bashrc: eval "$(legendary completion bash)"'


def run_completion(args: argparse.Namespace) -> None:
    from argcomplete.shell_integration import shellcode

    print(shellcode(["legendary"], shell=args.shell))
