"""Verdicts across real releases: anchor the functions of one, then check out the next."""

from __future__ import annotations

import ast
import json
import random
import shutil
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from bench import corpus
from bench.harness import Cell, Settings, Table, share
from bench.python_truth import FATES, Case, Version, cases

RELEASES = (
    ("requests", "2.27.1", "2.28.0"),
    ("flask", "2.2.5", "3.0.0"),
    ("jinja2", "2.10", "2.11.0"),
    ("pylint", "2.12.2", "2.13.0"),
    ("werkzeug", "1.0.1", "2.0.0"),
    ("click", "7.1.2", "8.0.0"),
    ("httpx", "0.13.3", "0.18.0"),
)
ANCHORS_PER_PAIR = 400

# 0.2.1 has no command that saves a memory, so this calls its library.
_BASELINE_SCRIPT = """
import json, pathlib, sys
from legendary import service
repo = pathlib.Path(sys.argv[1])
if sys.argv[2] == "save":
    print(json.dumps([service.remember(repo, **memory)["id"] for memory in json.load(sys.stdin)]))
else:
    print(json.dumps(service.stale_report(repo)))
"""

Report = dict[str, Any]


def run(settings: Settings) -> list[Table]:
    rows: list[list[Cell]] = []
    for name, old, new in release_pairs(settings):
        chosen = _sample(list(cases(old, new)), settings.seed)
        rows.append([name, "legendary", *_score(chosen, _ours(settings, chosen, old, new))])
        if settings.baseline_bin and not settings.quick:
            reports = _baseline(settings, settings.baseline_bin, chosen, old, new)
            rows.append([name, "legendary-mcp 0.2.1", *_score(chosen, reports)])
    columns = ["False fresh", "False stale", "Moves located", "Deleted, orphaned", "Wrong, certain"]
    method = (
        f"Up to {ANCHORS_PER_PAIR} functions of each older release, drawn evenly from those that"
        f" were {', '.join(FATES[:-1])} or {FATES[-1]} by the newer. Python's ast, without"
        " docstrings, is the judge. A move is located when the first candidate is right."
    )
    return [Table("Verdicts across releases", ["Releases", "Tool", *columns], rows, method)]


def release_pairs(settings: Settings) -> Iterator[tuple[str, Version, Version]]:
    if settings.quick:
        sources = corpus.sample(settings, "python", 8, limit=30_000)
        old = {file: text.encode() for file, text in sources.items()}
        yield "standard library, edited", old, _invented_release(sources, settings.seed)
        return
    for package, *versions in RELEASES:
        before, after = (_release(settings, package, version) for version in versions)
        yield f"{package} {' to '.join(versions)}", before, after


def _release(settings: Settings, package: str, version: str) -> Version:
    folder = settings.scratch / f"{package}-{version}"
    # Only a wheel can be fetched without running any of its code.
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
    settings.run([*_pip(), "download", *options, "--dest", folder, f"{package}=={version}"])
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        return {
            name: wheel.read(name)
            for name in wheel.namelist()
            if name.endswith(".py") and {"/", "..", ".git"}.isdisjoint(PurePosixPath(name).parts)
        }


def _pip() -> list[str]:
    """An environment made by uv has no pip of its own."""
    program = shutil.which("pip")
    return [program] if program else [sys.executable, "-m", "pip"]


def _invented_release(sources: dict[str, str], seed: int) -> Version:
    """Every file printed anew from its tree, with some functions edited, moved or deleted."""
    rng = random.Random(seed)
    trees = {file: ast.parse(text) for file, text in sources.items()}
    moved: list[ast.stmt] = []
    for tree in trees.values():
        for node in [node for node in tree.body if isinstance(node, ast.FunctionDef)]:
            fate = rng.choice(FATES)
            if fate in ("changed", "moved and edited"):
                node.body[-1] = ast.Raise()
            if fate not in ("same", "changed"):
                tree.body.remove(node)
            if fate.startswith("moved"):
                moved.append(node)
    trees["elsewhere.py"] = ast.Module(moved, [])
    return {file: ast.unparse(tree).encode() for file, tree in trees.items()}


def _sample(everything: list[Case], seed: int) -> list[Case]:
    """The fates take turns, so that the rare ones are all there."""
    random.Random(seed).shuffle(everything)
    turns = [
        (turn, case)
        for fate in FATES
        for turn, case in enumerate(case for case in everything if case.fate == fate)
    ]
    return [case for _, case in sorted(turns, key=lambda pair: pair[0])[:ANCHORS_PER_PAIR]]


def _memories(chosen: list[Case]) -> list[dict[str, Any]]:
    functions = (case.function for case in chosen)
    return [
        {
            "type": "decision",
            "title": f"Note {number}",
            "body": f"About {function.symbol}.",
            "anchors": [
                {"file": function.file, "symbol": function.symbol, "lines": function.lines}
            ],
        }
        for number, function in enumerate(functions)
    ]


def check_out(settings: Settings, repo: Path, version: Version) -> None:
    for path in repo.rglob("*.py"):
        path.unlink()
    for file, data in version.items():
        (repo / file).parent.mkdir(parents=True, exist_ok=True)
        (repo / file).write_bytes(data)
    settings.commit(repo)


def _ours(settings: Settings, chosen: list[Case], old: Version, new: Version) -> list[Report]:
    repo = settings.new_repo("verdicts")
    check_out(settings, repo, old)
    saved = settings.remember(repo, _memories(chosen))
    if errors := [reply["error"] for reply in saved if "error" in reply]:
        raise RuntimeError(f"{len(errors)} functions were refused, the first with: {errors[0]}")
    check_out(settings, repo, new)
    listed = {memory["id"]: memory for memory in settings.legendary(repo, "doctor", "--all")}
    return [listed[reply["id"]]["anchors"][0] for reply in saved]


def _baseline(
    settings: Settings, folder: Path, chosen: list[Case], old: Version, new: Version
) -> list[Report]:
    repo = settings.new_repo("verdicts-baseline")
    script = [folder / "python", "-I", "-c", _BASELINE_SCRIPT, repo]
    check_out(settings, repo, old)
    ids = json.loads(settings.run([*map(str, script), "save"], json.dumps(_memories(chosen))))
    check_out(settings, repo, new)
    listed = json.loads(settings.run([*map(str, script), "report"]))
    flagged = {memory["id"]: memory["anchors"][0] for memory in listed}
    return [flagged.get(memory_id, {"staleness": "fresh"}) for memory_id in ids]


def _score(chosen: list[Case], reports: list[Report]) -> list[Cell]:
    pairs = list(zip(chosen, reports, strict=True))

    def called(verdicts: tuple[str, ...], *fates: str) -> str:
        found = [report["staleness"] for case, report in pairs if case.fate in fates]
        return share(sum(verdict in verdicts for verdict in found), len(found))

    located = wrong = moves = 0
    for case, report in pairs:
        if case.destination:
            best = (report.get("candidates") or [{}])[0]
            is_right = (best.get("file"), best.get("symbol")) == case.destination.place
            moves += 1
            located += is_right
            wrong += not is_right and best.get("certain", False)
    return [
        called(("fresh",), "changed", "moved and edited", "gone"),
        called(("stale", "orphaned", "unverified"), "same"),
        share(located, moves),
        called(("orphaned",), "gone"),
        wrong,
    ]
