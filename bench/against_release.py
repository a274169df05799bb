"""`doctor` beside release 1.0.0, on stores which that release made.

One store is in Spring, seven years after its anchors were made. The other spans every language.
"""

from __future__ import annotations

import json
import os
import shutil
import statistics
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from bench import languages
from bench.harness import Argv, Cell, Settings, Table, Unavailable, share
from bench.languages import judges
from bench.moves import CONFIDENT
from bench.processes import measure

SPRING = "spring-projects+spring-framework"
ANCHORED_AT, JUDGED_AT = "8082b338e2e2", "91eb42645e2"
METHODS = 800
PER_LANGUAGE = 330
ROUNDS = 5


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    """With those of its workers and of git."""
    megabytes: int | None
    printed: bytes


def run(settings: Settings) -> list[Table]:
    if settings.release_bin is None:
        raise Unavailable("needs --release-bin, an installation of release 1.0.0")
    release = replace(settings, bin=settings.release_bin)
    tables = []
    if settings.mirror and (spring := settings.mirror / SPRING / "repo").is_dir():
        tables.append(_following(settings, release, spring))
    if settings.data and (settings.data / "projects").is_dir():
        tables.append(_every_language(settings, release))
    return tables


def _following(settings: Settings, release: Settings, git_dir: Path) -> Table:
    repo = settings.scratch / "spring"
    settings.run(["git", "clone", "-q", "--shared", "--no-checkout", git_dir, repo])
    settings.git(repo, "checkout", "-q", ANCHORED_AT)
    rng = Random(settings.seed)
    files = rng.sample(sorted(repo.rglob("*.java")), 2 * METHODS)
    tags = judges.tags_of(settings, files)
    methods = {file: [tag for tag in found if tag[1] == "method"] for file, found in tags.items()}
    chosen = [(file, rng.choice(found)) for file, found in methods.items() if found]
    saved = _remember(release, repo, (f"{f}::{tag[0]}:{tag[2]}" for f, tag in chosen[:METHODS]))
    settings.git(repo, "checkout", "-q", JUDGED_AT)

    runs, best = [], []
    for tool in (release, settings):
        shutil.rmtree(repo / ".legendary/cache", ignore_errors=True)
        runs.append([_doctor(tool, repo) for _ in range(2)])
        best.append(set(_confident(json.loads(runs[-1][0].printed))))
    shutil.rmtree(repo / ".legendary/cache")
    rows: list[list[Cell]] = []
    for cache, old, new in zip(("cold", "repeat"), *runs, strict=True):
        ratios = old.seconds / new.seconds, old.processor_seconds / new.processor_seconds
        figures = (round(each, 1) for each in (old.seconds, new.seconds, *ratios))
        # Apart from the timed runs, since sampling takes a core's time.
        rows.append([cache, *figures, _doctor(settings, repo, with_memory=True).megabytes])
    method = (
        f"{saved} methods of spring-projects/spring-framework, one to a file, are anchored at"
        f" `{ANCHORED_AT}` and judged at `{JUDGED_AT}`. Processor time and peak memory include"
        " workers and git. Confident first candidates of 1.0.0 that are still first and confident:"
        f" {share(len(best[0] & best[1]), len(best[0]))}."
    )
    columns = ["Cache", "1.0.0 seconds", "Seconds", "Times faster", "By processor time", "MB"]
    return Table("Following at scale", columns, rows, method)


def _every_language(settings: Settings, release: Settings) -> Table:
    repo, places = settings.new_repo("languages"), []
    for language in languages.SUFFIXES:
        rng = Random(f"{settings.seed} {language}")
        projects = languages.project_files(settings, language, rng)
        paths = [path for files in projects.values() for path in files]
        (repo / language).mkdir()
        found = []
        for number, source in enumerate(judges.read(settings, language, paths) if paths else ()):
            file = f"{language}/{number}_{source.name}"
            (repo / file).write_bytes(source.text.encode())
            found += [f"{file}::{listed.name}:{listed.first}" for listed in source.definitions]
        places += rng.sample(found, min(PER_LANGUAGE, len(found)))
    settings.commit(repo)
    saved = _remember(release, repo, places)
    settings.commit(repo)

    ratios: dict[str, list[float]] = {"cold": [], "repeat": []}
    for _ in range(ROUNDS):
        seconds = []
        for tool in (release, settings):
            shutil.rmtree(repo / ".legendary/cache", ignore_errors=True)
            seconds.append([_doctor(tool, repo).processor_seconds for _ in ratios])
        for kept, old, new in zip(ratios.values(), *seconds, strict=True):
            kept.append(new / old)
    fresh = sum(m["staleness"] == "fresh" for m in settings.legendary(repo, "doctor", "--all"))
    changed = len(settings.git(repo, "status", "--porcelain").splitlines())
    row: list[Cell] = [share(fresh, saved), changed]
    row += [round(statistics.median(kept), 2) for kept in ratios.values()]
    columns = ["Still fresh", "Files changed", "Times 1.0.0, cold", "Times 1.0.0, repeat"]
    method = (
        f"Up to {PER_LANGUAGE} definitions a language, from the projects of `languages`. No code"
        f" is touched. Processor time, as the median ratio of {ROUNDS} rounds."
    )
    return Table("Anchors of 1.0.0 in every language", columns, [row], method)


def _remember(settings: Settings, repo: Path, places: Iterable[str]) -> int:
    memories = [
        {"type": "decision", "title": f"Note {number}", "body": "Why.", "anchors": [place]}
        for number, place in enumerate(places)
    ]
    return sum("id" in reply for reply in settings.remember(repo, memories))


def _doctor(settings: Settings, repo: Path, *, with_memory: bool = False) -> Run:
    before = os.times()
    argv: Argv = [settings.bin / "legendary", "doctor", "--json", "--repo", repo]
    cost = measure(settings, argv, with_memory=with_memory)
    after = os.times()
    spent = after.children_user + after.children_system
    spent -= before.children_user + before.children_system
    return Run(cost.seconds, spent, cost.megabytes, cost.printed)


def _confident(memories: list[dict[str, Any]]) -> Iterable[str]:
    for memory in memories:
        for first in memory["anchors"][0].get("candidates", [])[:1]:
            if first["confidence"] >= CONFIDENT:
                yield json.dumps([memory["id"], first["file"], first["symbol"], first["lines"]])
