"""Hunts for false verdicts on real source, in every language, with independent judges.

Projects are folders under `DATA/projects/LANGUAGE/`.
"""

import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from bench.harness import Cell, Settings, Table, share
from bench.languages import cases, changes, judges, scratch_store
from bench.languages.cases import LARGE_BYTES, SHARE_DAMAGED, SHARE_LARGE, Case
from bench.languages.judges import Source
from legendary_engine.anchors.verdicts.outline import Outline

SUFFIXES = {
    "python": ".py",
    "javascript": ".js",
    "typescript": ".ts",
    "tsx": ".tsx",
    "go": ".go",
    "rust": ".rs",
    "java": ".java",
    "kotlin": ".kt",
    "c": ".c .h",
    "cpp": ".cc .cpp .h",
    "c_sharp": ".cs",
    "ruby": ".rb",
    "php": ".php",
    "swift": ".swift",
    "scala": ".scala",
    "bash": ".sh .bash",
}
FILES_PER_PROJECT = 40
CHANGES = 2_000
_MAX_BYTES_LISTED = 150_000
_BATCH = 500


def run(settings: Settings) -> list[Table]:
    rows: list[list[Cell]] = []
    for language in SUFFIXES:
        rng = Random(f"{settings.seed} {language}")
        projects = project_files(settings, language, rng)
        if paths := [path for files in projects.values() for path in files]:
            sources = list(judges.read(settings, language, paths))
            tally = measure(settings, sources, 40 if settings.quick else CHANGES, rng)
            print(*tally.misses, sep="\n", file=sys.stderr)
            rows.append([language, ", ".join(projects), *tally.cells()])
    columns = ["Language", "Projects", "Anchorable", "False fresh", "With parse errors"]
    method = (
        f"Up to {FILES_PER_PROJECT} files of each project. A definition is anchored by its name"
        " and line with the installed `remember`, and judged by `list`."
        f" {SHARE_LARGE:.0%} of the changes are in files of {LARGE_BYTES:,} to"
        f" {_MAX_BYTES_LISTED:,} bytes, and the rest in smaller ones."
        f" Changes that matter: {', '.join(changes.MATTERING)}. Harmless ones:"
        f" {', '.join(changes.HARMLESS | changes.NEIGHBOURLY)}. In {SHARE_DAMAGED:.0%} of the"
        " changes that matter, another function was half-written before the anchor was made."
    )
    return [Table("Verdicts in every language", [*columns, "Harmless, not fresh"], rows, method)]


def project_files(settings: Settings, language: str, rng: Random) -> dict[str, list[Path]]:
    """Chooses files from each project. Without data, Python's own `json` package stands in."""
    if settings.data is None:
        library = Path(sysconfig.get_path("stdlib"), "json")
        return {"json": sorted(library.glob("*.py"))} if language == "python" else {}
    chosen = {}
    for project in sorted((settings.data / "projects" / language).glob("*")):
        paths = [p for end in SUFFIXES[language].split() for p in sorted(project.rglob(f"*{end}"))]
        paths = [path for path in paths if 500 < path.stat().st_size <= _MAX_BYTES_LISTED]
        paths = [path for path in paths if _is_plain(path.read_bytes())]
        chosen[project.name] = rng.sample(paths, min(FILES_PER_PROJECT, len(paths)))
    return chosen


def _is_plain(data: bytes) -> bool:
    """The judges are given UTF-8 with LF line ends, so that all agree on where a line is."""
    return b"\r" not in data and data.decode(errors="replace").encode() == data


class Tally:
    def __init__(self) -> None:
        self.tried: Counter[str] = Counter()
        self.wrong: Counter[str] = Counter()
        self.misses: list[str] = []

    def count(self, measure: str, is_right: bool, case: str) -> None:
        self.tried[measure] += 1
        if not is_right:
            self.wrong[measure] += 1
            self.misses.append(f"{measure}: {case}")

    def cells(self) -> list[Cell]:
        tried, wrong = self.tried, self.wrong
        return [
            share(tried["anchorable"] - wrong["anchorable"], tried["anchorable"]),
            f"{wrong['matters']}/{tried['matters']}",
            tried["with errors"],
            share(wrong["harmless"], tried["harmless"]),
        ]


def measure(settings: Settings, sources: list[Source], count: int, rng: Random) -> Tally:
    """Anchors every definition, then makes `count` changes that matter and some that do not."""
    tally = Tally()
    listed = [(source, each) for source in sources for each in source.definitions]
    places = []
    for place, is_anchored in zip(listed, scratch_store.anchorable(settings, listed), strict=True):
        tally.count("anchorable", is_anchored, f"{place[0].name} {place[1]}")
        if is_anchored and cases.can_change(*place):
            places.append(place)
    for case, verdict in _judged(settings, cases.mattering(places, rng), count):
        tally.count("matters", verdict != "fresh", case.describe())
        syntax = Outline(case.source.name, case.after.encode()).syntax
        tally.tried["with errors"] += syntax is None or syntax.has_error
    for case, verdict in _judged(settings, cases.harmless(places, rng), count // 4):
        tally.count("harmless", verdict == "fresh", case.describe())
    return tally


def _judged(settings: Settings, drawn: Iterator[Case], count: int) -> list[tuple[Case, str]]:
    """Draws again for each case that could not be anchored, as beside a half-written function."""
    judged: list[tuple[Case, str]] = []
    while batch := list(islice(drawn, min(count - len(judged), _BATCH))):
        judged += scratch_store.verdicts(settings, batch)
    return judged
