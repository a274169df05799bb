"""Anchors on real source, after a real formatter has run over it with other settings."""

from __future__ import annotations

import os
import random
import shutil
import sys
import sysconfig
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from bench import corpus
from bench.harness import Cell, Settings, Table, share
from legendary_engine.anchors.verdicts.judging import judge
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor

KINDS = ("symbols", "ranges", "whole files")
RANGES_PER_FILE = 5


@dataclass(frozen=True)
class Formatter:
    program: str
    language: str
    options: tuple[str, ...]
    disturb: bool = False
    """For a formatter without settings: spoil the layout first, so that it has work to do."""


FORMATTERS = (
    Formatter(
        "ruff",
        "python",
        (
            *("format", "--isolated", "--no-cache", "--line-length=60"),
            "--config=format.quote-style='single'",
            "--config=format.indent-style='tab'",
        ),
    ),
    Formatter(
        "prettier",
        "typescript",
        (
            *("--write", "--no-config", "--print-width=50", "--no-semi", "--use-tabs"),
            *("--trailing-comma=all", "--arrow-parens=avoid", "--quote-props=consistent"),
        ),
    ),
    Formatter("clang-format", "c", ("-i", "--style={BasedOnStyle: GNU, SortIncludes: Never}")),
    Formatter("gofmt", "go", ("-w",), disturb=True),
    Formatter(
        "rustfmt",
        "rust",
        ("--edition=2021", "--config=max_width=70,hard_tabs=true"),
    ),
)


def run(settings: Settings) -> list[Table]:
    # The pinned ruff is beside the Python that runs this, not beside the product.
    search_path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    rows: list[list[Cell]] = []
    for formatter in FORMATTERS:
        program = shutil.which(formatter.program, path=search_path)
        sources = _sources(settings, formatter.language)
        if program and sources:
            rows.append([formatter.program, *_measure(settings, formatter, program, sources)])
        else:
            why = "no source to format" if program else "not installed"
            rows.append([formatter.program, f"skipped: {why}", *["-"] * (len(KINDS) + 1)])
    return [
        Table(
            "Anchors still fresh after formatting",
            ["Formatter", "Files changed", *(kind.capitalize() for kind in KINDS), "All"],
            rows,
            f"In each file that the formatter changed: every symbol, {RANGES_PER_FILE} ranges of 1"
            " to 20 lines at random, and the whole file. gofmt has no settings, so it is given"
            " source whose indentation and spacing were spoiled."
            " C and C++ come from DATA/source/c, or else from the headers of the running Python.",
        )
    ]


def _sources(settings: Settings, language: str) -> dict[str, str]:
    count = 10 if settings.quick else 150
    if language != "c":
        return corpus.sample(settings, language, count)
    folder = corpus.folder(settings, "c") or Path(sysconfig.get_path("include"))
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".c", ".cc", ".h"))
    chosen = random.Random(settings.seed).sample(paths, min(count, len(paths)))
    return {str(path): path.read_text("utf-8", "replace") for path in chosen}


def _measure(
    settings: Settings, formatter: Formatter, program: str, sources: dict[str, str]
) -> list[Cell]:
    rng = random.Random(settings.seed)
    fresh: Counter[str] = Counter()
    total: Counter[str] = Counter()
    changed = formatted(settings, formatter, program, sources)
    for name, (before, after) in changed.items():
        for check in judge(name, after, anchors_on(Outline(name, before), rng)):
            kind = KINDS[0 if check.anchor.symbol else 1 if check.anchor.lines else 2]
            total[kind] += 1
            fresh[kind] += check.verdict == "fresh"
    shares = [share(fresh[kind], total[kind]) for kind in KINDS]
    return [len(changed), *shares, share(fresh.total(), total.total())]


def formatted(
    settings: Settings, formatter: Formatter, program: str, sources: dict[str, str]
) -> dict[str, tuple[bytes, bytes]]:
    """Each file that the formatter changed, before and after."""
    folder = Path(tempfile.mkdtemp(dir=settings.scratch))
    before = {}
    for number, (name, text) in enumerate(sources.items()):
        path = folder / f"{number}-{Path(name).name}"
        before[path] = (_disturbed(text) if formatter.disturb else text).encode()
        path.write_bytes(before[path])
    # A formatter exits 1 for a file that it cannot parse, and still formats the others.
    settings.run([program, *formatter.options, *before], check=False)
    pairs = {path.name: (data, path.read_bytes()) for path, data in before.items()}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def anchors_on(outline: Outline, rng: random.Random) -> list[Anchor]:
    excerpts = [outline.excerpt_at(None), *map(outline.excerpt_of, outline.definitions)]
    for _ in range(RANGES_PER_FILE if outline.lines else 0):
        first = rng.randint(1, len(outline.lines))
        last = min(first + rng.randrange(20), len(outline.lines))
        excerpts.append(outline.excerpt_at((first, last)))
    return [excerpt.anchor for excerpt in excerpts if excerpt]


def _disturbed(text: str) -> str:
    return text.replace("\n\t", "\n  ").replace(" := ", ":=").replace(" {\n", "{\n\n")
