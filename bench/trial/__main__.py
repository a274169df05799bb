"""Runs the agent trial against a model, or tests the harness against a script."""

from __future__ import annotations

import argparse
import itertools
import json
import os
import random
import sys
import tempfile
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from bench import driver
from bench.harness import Settings
from bench.report import markdown
from bench.report.provenance import ROOT, provenance
from bench.trial import analysis, arms, fixtures, records, rehearsal
from bench.trial.hosts import HOSTS
from bench.trial.runner import Model, Runner

KEY = "MODEL_API_KEY"
HARNESS_TEST = "A test of the harness, with a scripted model. It says nothing of benefit to agents."


def main() -> int:
    parser = _parser()
    args = parser.parse_args()
    try:
        run = args.report or _run(args)
        print(_report(run))
    except (OSError, ValueError) as error:
        parser.error(str(error))
    gated = records.gate(run)
    if not args.scripted:
        return int(not gated.admitted)
    for surprise in (surprises := list(rehearsal.surprises(gated))):
        print(f"The harness is at fault: {surprise}", file=sys.stderr)
    return int(bool(surprises))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench.trial", description=__doc__)
    mode = parser.add_mutually_exclusive_group(required=True).add_argument
    mode("--url", help=f"the model's API, without /v1; its key is read from ${KEY}")
    mode("--scripted", action="store_true", help="test the harness, with no model or network")
    mode("--report", type=Path, metavar="RUN", help="only analyse the records of an earlier run")
    add = parser.add_argument
    add("--host", choices=HOSTS, default="claude")
    add("--model", default="", help="default: the agent's own")
    add("-n", type=int, help="repetitions of each arm in each scenario (default: 10; scripted, 1)")
    add("--scenario", action="append", choices=fixtures.SCENARIOS, help="default: all")
    add("--arm", action="append", help="default: all")
    add("--servers", type=Path, metavar="FILE", help="other MCP memory servers, an arm each")
    add("--timeout", type=float, default=600, help="seconds for one conversation")
    add("--seed", type=int, default=0)
    add("--programs", type=Path, default=ROOT / ".hosts" / "node_modules" / ".bin")
    add("--bin", type=Path, default=Path(sys.executable).parent)
    add("--baseline-bin", type=Path)
    add("--out", type=Path, default=ROOT / "results" / "trial")
    return parser


def _run(args: argparse.Namespace) -> Path:
    key = "" if args.scripted else os.environ.get(KEY, "")
    if args.url and not key:
        raise ValueError(f"set {KEY} to the key for {args.url}")
    if not (program := args.programs / args.host).exists():
        raise ValueError(f"{program} is missing; `make trial` installs it, or give --programs")
    model: Model = rehearsal.scripted_model
    if args.url:
        endpoint = driver.Endpoint(args.url, key)
        model = lambda task, service, _arm, _job: driver.run(task, endpoint, service)  # noqa: E731
    run: Path = args.out.resolve() / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{args.host}"
    with tempfile.TemporaryDirectory(prefix="shop-") as scratch:
        baseline = args.baseline_bin and args.baseline_bin.resolve()
        settings = Settings(args.bin.resolve(), Path(scratch).resolve(), baseline, seed=args.seed)
        plan = _plan(settings, args)
        run.mkdir(parents=True)
        facts = {"host": args.host, "host_version": _version(program), "model": args.model}
        facts |= {"scripted": args.scripted, "planned": len(plan), **provenance(settings)}
        (run / "run.json").write_text(json.dumps(facts, indent=2), encoding="utf-8")
        runner = Runner(
            settings, args.host, args.programs, model, run, args.model, args.timeout, key
        )
        for number, (scenario, arm, repetition) in enumerate(plan, 1):
            print(f"{number}/{len(plan)} {scenario}, {arm.name}, into {run}", file=sys.stderr)
            runner.trial(scenario, arm, repetition)
    return run


def _plan(settings: Settings, args: argparse.Namespace) -> list[tuple[str, arms.Arm, int]]:
    """Shuffled within each repetition, so that a model's drift falls on every arm alike."""
    known = arms.standard(settings, args.host)
    known += arms.configured(args.servers) if args.servers else []
    known += [rehearsal.miswired(known)] if args.scripted else []
    names = [arm.name for arm in known]
    if len(set(names)) < len(names):
        raise ValueError(f"{args.servers} gives a server the name of another arm; rename it")
    if unknown := set(args.arm or ()) - set(names):
        raise ValueError(f"no arm is called {min(unknown)!r}; choose from {', '.join(names)}")
    chosen = [arm for arm in known if arm.name in (args.arm or names)]
    scenarios = list(dict.fromkeys(args.scenario or fixtures.SCENARIOS))
    chance, plan = random.Random(args.seed), []
    for repetition in range(1, (args.n or (1 if args.scripted else 10)) + 1):
        for scenario in scenarios:
            first, *_, last = fixtures.jobs(scenario, args.seed, repetition)
            for job in (first, last):
                fixtures.validate(job)
        block = [
            (scenario, arm, repetition)
            for scenario, arm in itertools.product(scenarios, chosen)
            if scenario in fixtures.RECURRING or not arm.only_learns
        ]
        plan += chance.sample(block, len(block))
    return plan


def _version(program: Path) -> str:
    manifests = (folder / "package.json" for folder in program.resolve().parents)
    manifest = next(filter(Path.exists, manifests), None)
    return str(json.loads(manifest.read_bytes()).get("version")) if manifest else "unknown"


def _report(run: Path) -> str:
    facts, gated = json.loads((run / "run.json").read_bytes()), records.gate(run)
    tables = analysis.tables(gated)
    parts = [
        f"# {HARNESS_TEST}"
        if facts["scripted"]
        else f"# Trial of {facts['model'] or 'the default'}",
        f"{facts['host']} {facts['host_version']}, method at commit `{facts['commit']}`, seed"
        f" {facts['seed']}. Of {facts['planned']} planned trials, {len(gated.admitted)} were"
        f" admitted and {len(gated.excluded)} excluded.",
        *map(markdown.table, tables),
    ]
    text = "\n\n".join(parts) + "\n"
    (run / "README.md").write_text(text, encoding="utf-8")
    saved = {**facts, "tables": list(map(asdict, tables))}
    (run / "tables.json").write_text(json.dumps(saved, indent=2), encoding="utf-8")
    return text


if __name__ == "__main__":
    sys.exit(main())
