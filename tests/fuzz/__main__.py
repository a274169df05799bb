"""Fuzzes parsers with Atheris, going on past a failure so that one run finds them all."""

import argparse
import subprocess
import sys
import traceback
from pathlib import Path


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help="default: all, one after another")
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("--folder", type=Path, default=Path(".fuzz"), help="corpus and failures")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.worker:
        fuzz(args.targets[0], args.seconds, args.folder / args.targets[0])

    from tests.fuzz.targets import TARGETS

    failed = False
    for name in args.targets or TARGETS:  # libFuzzer ends its process, so each gets its own
        options = ["--worker", f"--seconds={args.seconds}", f"--folder={args.folder}"]
        status = subprocess.run([sys.executable, "-m", "tests.fuzz", name, *options]).returncode
        failures = sorted((args.folder / name / "failures").iterdir())
        print(f"{name}: {len(failures)} failures", *failures, sep="\n  ", flush=True)
        failed = failed or bool(status or failures)
    return int(failed)


def fuzz(name, seconds, folder):
    import atheris

    corpus, failures = folder / "corpus", folder / "failures"
    corpus.mkdir(parents=True, exist_ok=True)
    failures.mkdir(exist_ok=True)
    with atheris.instrument_imports(include=["legendary_engine", "legendary_hooks"]):
        from tests.fuzz.targets import TARGETS

        target = TARGETS[name]
        for number, seed in enumerate(target.seeds()):
            (corpus / f"seed-{number}").write_bytes(seed)
            target.check(seed)  # loads the modules that are imported late

    def check(data):
        try:
            target.check(data)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            kept = failures / f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            if not kept.exists() or len(data) < kept.stat().st_size:
                kept.write_bytes(data)

    options = {
        "max_total_time": seconds,
        "max_len": target.max_bytes,
        "timeout": 120,
        "report_slow_units": 120,  # both count wall time, which a busy machine stretches
        "artifact_prefix": f"{failures}/",
        "verbosity": 0,
        "print_final_stats": 1,
    }
    atheris.Setup([name, str(corpus), *(f"-{k}={v}" for k, v in options.items())], check)
    atheris.Fuzz()


if __name__ == "__main__":
    sys.exit(main())
