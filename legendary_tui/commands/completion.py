"""`legendary completion`: the script that lets a shell complete commands, flags and ids."""

from __future__ import annotations

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))
    parser.epilog = 'For example, in ~/.bashrc: eval "$(legendary completion bash)"'


def run(args: argparse.Namespace) -> int:
    from argcomplete.shell_integration import shellcode

    print(shellcode(["legendary"], shell=args.shell))
    return 0
