"""Runs benchmarks by name and prints their tables."""

from __future__ import annotations

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from bench.harness import Settings


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("names", nargs="+", metavar="NAME")
    parser.add_argument("--bin", type=Path, default=Path(sys.executable).parent)
    parser.add_argument("--baseline-bin", type=Path)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="legendary-bench-") as scratch:
        settings = Settings(
            args.bin, Path(scratch), args.baseline_bin, args.data, args.quick, args.seed
        )
        for name in args.names:
            for table in importlib.import_module(f"bench.{name}").run(settings):
                print(f"\n## {table.title}\n")
                for row in [table.columns, ["---"] * len(table.columns), *table.rows]:
                    print("| " + " | ".join(map(str, row)) + " |")
                print(f"\n{table.method}")


if __name__ == "__main__":
    main()
