"""How well anchors follow their code through seeded moves, renames, edits and deletions."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench import corpus
from bench.harness import Cell, Settings, Table, share
from bench.refactoring import DELETED, MOVES, NEW_NAMES, Case, Refactoring

CONFIDENT = 0.8
SEEDS = 5
"""One seed can flatter a language by several points."""

Outcome = tuple[Case, list[dict[str, Any]]]
"""A seeded change, and the candidates that `doctor` gave for it."""


def run(settings: Settings) -> list[Table]:
    seeds = range(settings.seed, settings.seed + (1 if settings.quick else SEEDS))
    outcomes = {
        language: [one for seed in seeds for one in replay(replace(settings, seed=seed), language)]
        for language in corpus.SUFFIXES
    }
    outcomes = {language: found for language, found in outcomes.items() if found}
    everything = [outcome for found in outcomes.values() for outcome in found]
    method = (
        "Functions, methods and constructors of real source are anchored, then changed in three "
        "commits and in the work tree, among as many edits in place. A move keeps the name; in "
        "Java it also changes the class. Functions with identical twins are not left out. "
        f"Seeds {seeds[0]} to {seeds[-1]} are pooled; the ranking was tuned on 0 to 2. "
        f"A confident candidate has a confidence of {CONFIDENT} or more."
    )
    columns = ["Moves", "New name or class", "Certain and right", "Deleted, none confident"]
    by_language = [_summary(*item) for item in {**outcomes, "all": everything}.items()]
    by_kind: list[list[Cell]] = [
        [kind, *(_located(found, [kind]) for found in outcomes.values())]
        for kind in (*MOVES, *NEW_NAMES)
    ]
    return [
        Table(
            "Following: the right place comes first", ["Language", *columns], by_language, method
        ),
        Table("Following, by kind of change", ["Change", *outcomes], by_kind),
    ]


def replay(settings: Settings, language: str) -> list[Outcome]:
    files, each = (16, 4) if settings.quick else (200, 60)
    texts = corpus.sample(settings, language, files)
    if not texts:
        return []
    before = {file: text.encode() for file, text in texts.items() if "\0" not in text}
    rng = random.Random(f"{settings.seed} {language}")
    refactoring = Refactoring(language, before, rng)
    after = refactoring.apply(each)

    repo = settings.new_repo(f"moves-{language}")
    _write(repo, before, list(before))
    settings.commit(repo)
    replies = settings.remember(repo, list(map(_memory, refactoring.cases)))
    settings.commit(repo)
    changed = sorted(file for file in {*before, *after} if before.get(file) != after.get(file))
    rng.shuffle(changed)
    for turn in range(4):
        _write(repo, after, changed[turn::4])
        if turn < 3:
            settings.commit(repo)

    anchors = {m["id"]: m["anchors"][0] for m in settings.legendary(repo, "doctor", "--all")}
    # A function that could not be anchored counts as one that was not followed.
    return [
        (case, anchors[reply["id"]].get("candidates", []) if "id" in reply else [])
        for case, reply in zip(refactoring.cases, replies, strict=True)
    ]


def is_right(case: Case, candidate: Mapping[str, Any]) -> bool:
    first, last = candidate["lines"] or (0, 0)
    symbol = "." + (candidate["symbol"] or "").replace('"', "")
    same_name = symbol.endswith(f".{case.function.name}") or "renamed" in case.kind
    return bool(candidate["file"] == case.file and first <= case.line <= last and same_name)


def _memory(case: Case) -> dict[str, Any]:
    function = case.function
    anchor = {"file": function.file, "symbol": function.symbol, "lines": function.lines}
    title = f"{function.file} at line {function.lines[0]}"
    return {"type": "decision", "title": title, "body": case.kind, "anchors": [anchor]}


def _write(repo: Path, files: Mapping[str, bytes], names: Sequence[str]) -> None:
    for name in names:
        if name in files:
            (repo / name).parent.mkdir(parents=True, exist_ok=True)
            (repo / name).write_bytes(files[name])
        else:
            (repo / name).unlink()


def _located(outcomes: Sequence[Outcome], kinds: Sequence[str]) -> str:
    hits = [bool(got) and is_right(case, got[0]) for case, got in outcomes if case.kind in kinds]
    return share(sum(hits), len(hits))


def _summary(language: str, outcomes: Sequence[Outcome]) -> list[Cell]:
    certain = [is_right(case, one) for case, got in outcomes for one in got if one["certain"]]
    quiet = [
        all(one["confidence"] < CONFIDENT for one in got)
        for case, got in outcomes
        if case.kind == DELETED
    ]
    return [
        language,
        _located(outcomes, MOVES),
        _located(outcomes, NEW_NAMES),
        share(sum(certain), len(certain)),
        share(sum(quiet), len(quiet)),
    ]
