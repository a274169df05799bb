"""Runs the benchmarks, and keeps their results as JSON, Markdown tables and plots."""

from __future__ import annotations

import argparse
import importlib
import sys
import tempfile
import time
import traceback
from pathlib import Path

from bench.harness import Settings, Table, Unavailable
from bench.report import markdown, plots, results
from bench.report.provenance import ROOT, provenance
from bench.report.results import Result, Status

NAMES = (
    *("hook_latency", "check_speed", "against_release", "recall_speed", "workbench", "limits"),
    *("verdicts", "bearing", "languages", "formatters", "moves", "triggers", "build_logs"),
    *("retrieval", "capture", "conversations", "moments", "scenarios", "replay"),
)


def main() -> int:
    args = _arguments()
    # Quick figures prove only that the benchmarks run, so they never mix with the real ones.
    folder = args.out / "quick" if args.quick else args.out
    ran = []
    for name in [] if args.no_run else args.names or NAMES:
        ran.append(result := _run(name, args))
        results.save(folder, result)
        print(markdown.section(result), flush=True)
    kept = results.load(folder, NAMES)
    for result in kept:
        if args.no_run or result in ran:
            plots.draw(result, folder)
    drawn = {result.name: plots.drawn(result, folder) for result in kept}
    (folder / "README.md").write_text(markdown.page(kept, drawn), encoding="utf-8")
    print(f"{markdown.summary(ran or kept)}\n\nResults are in {folder}")
    if args.docs:
        text, unfilled = markdown.fill(args.docs.read_text(encoding="utf-8"), kept)
        args.docs.write_text(text, encoding="utf-8")
        if unfilled:
            print(f"{args.docs}: no result for {', '.join(unfilled)}", file=sys.stderr)
            return 1
    return int(any(result.status == "failed" for result in ran))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(NAMES)}")
    add("--bin", type=Path, default=Path(sys.executable).parent, help="where legendary is")
    add("--baseline-bin", type=Path, help="where legendary-mcp 0.2.1 is, to run it too")
    add("--release-bin", type=Path, help="where release 1.0.0 is, for against_release")
    add("--data", type=Path, help="the folder of public data sets")
    add("--mirror", type=Path, help="the folder of public git repositories, as OWNER+NAME/repo")
    add("--quick", action="store_true", help="small sizes; no network, data or baseline")
    add("--seed", type=int, default=0)
    add("--out", type=Path, default=ROOT / "results", help="where results accumulate")
    add("--no-run", action="store_true", help="only report the results that are there")
    add(
        "--docs",
        type=Path,
        nargs="?",
        const=ROOT / "bench" / "README.md",
        metavar="PAGE",
        help="rewrite the tables between a page's markers (default: bench/README.md)",
    )
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in NAMES]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(NAMES)}")
    if args.quick and args.docs:
        parser.error("quick figures are not for publishing; drop --quick or --docs")
    if args.docs and not args.docs.is_file():
        parser.error(f"--docs: {args.docs} is not a file")
    for option in ("bin", "baseline_bin", "release_bin", "data", "mirror"):
        if path := getattr(args, option):
            if not path.is_dir():
                parser.error(f"--{option.replace('_', '-')}: {path} is not a folder")
            setattr(args, option, path.resolve())
    if args.quick:
        args.baseline_bin = args.release_bin = args.data = args.mirror = None
    return args


def _run(name: str, args: argparse.Namespace) -> Result:
    tables: list[Table] = []
    status: Status = "ok"
    reason = ""
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        given = args.baseline_bin, args.data, args.quick, args.seed, args.mirror, args.release_bin
        settings = Settings(args.bin, folder, *given)
        facts = provenance(settings)
        started = time.perf_counter()
        try:
            tables = importlib.import_module(f"bench.{name}").run(settings)
            if not any(table.rows for table in tables):
                raise Unavailable("nothing to measure without its data or tools")
        except Unavailable as lack:
            status, reason = "skipped", str(lack)
        except Exception as error:
            traceback.print_exc()
            status, reason = "failed", f"{type(error).__name__}: {error}"
    return Result(name, status, reason, round(time.perf_counter() - started, 1), facts, tables)


if __name__ == "__main__":
    sys.exit(main())
