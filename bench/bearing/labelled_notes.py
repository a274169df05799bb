"""Saves labelled notes on an old commit of a public project, and judges them on a later one."""

from __future__ import annotations

import json
import posixpath
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from bench.harness import Cell, Settings, Table, share

NOTES = Path(__file__).parents[1] / "data" / "bearing"
KINDS = {
    "wrong": "Became false",
    "bears": "Subject changed",
    "no": "Changed, not its subject",
    "unchanged": "Code unchanged",
}
METHOD = """\
The share of notes that are raised: in doubt, and not `elsewhere`. All of the first two kinds \
should be, and none of the last two. The notes are model-written and model-labelled."""

Case = dict[str, Any]


def table(settings: Settings, folder: Path = NOTES) -> Table:
    rows: list[list[Cell]] = []
    for path in sorted(folder.glob("*.json"), reverse=True):
        groups = defaultdict(list)
        for case in json.loads(path.read_text(encoding="utf-8"))["cases"]:
            groups[case["repo"], case["old"], case["new"]].append(case)
        total: Counter[str] = Counter()
        raised: Counter[str] = Counter()
        for (repo, old, new), cases in groups.items() if settings.mirror else ():
            git_dir = Path(settings.mirror or "", repo.replace("/", "+"), "repo")
            judged = _judged(settings, git_dir, old, new, cases) if git_dir.is_dir() else []
            for case, memory in zip(cases, judged, strict=False):
                is_moot = case["label"] == "no" and not case["anchor_changed"]
                total[kind := "unchanged" if is_moot else case["label"]] += 1
                raised[kind] += (up := is_raised(memory))
                if up != (case["label"] != "no"):
                    why = memory.get("bearing_reason") or memory["staleness"]
                    print(f"{kind}: {case['anchor']}: {case['title']} ({why})", file=sys.stderr)
        if total:
            rows.append([path.stem, *(share(raised[kind], total[kind]) for kind in KINDS)])
    return Table("Notes over real history", ["Notes", *KINDS.values()], rows, METHOD)


def is_raised(memory: dict[str, Any]) -> bool:
    return memory["staleness"] in ("stale", "orphaned") and memory.get("bearing") != "elsewhere"


def _judged(settings: Settings, git_dir: Path, old: str, new: str, cases: list[Case]) -> list[Case]:
    """What `doctor` says of each case's memory, in their order."""
    repo = settings.new_repo("bearing")
    files = {case["anchor"].partition("::")[0] for case in cases}
    _check_out(settings, repo, git_dir, old, files)
    notes = [{"title": c["title"], "body": c["body"], "anchors": [c["anchor"]]} for c in cases]
    saved = settings.remember(repo, notes)
    _check_out(settings, repo, git_dir, new, files)
    listed = {memory["id"]: memory for memory in settings.legendary(repo, "doctor", "--all")}
    return [listed[reply["id"]] for reply in saved]


def _check_out(settings: Settings, repo: Path, git_dir: Path, commit: str, files: set[str]) -> None:
    for file in files:
        command = ["git", f"--git-dir={git_dir}", "cat-file", "blob", f"{commit}:{file}"]
        blob = subprocess.run(command, capture_output=True, env=settings.environment, check=True)
        (repo / posixpath.dirname(file)).mkdir(parents=True, exist_ok=True)
        (repo / file).write_bytes(blob.stdout)
    settings.commit(repo)
