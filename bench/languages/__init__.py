"""Hunts for false verdicts on real source, in every language, with independent judges.

Projects are folders under `DATA/projects/LANGUAGE/`.
"""

import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from bench.harness import Cell, Settings, Table, share
from bench.languages import changes, judges
from bench.languages.judges import Listed, Source
from legendary_engine.anchors.binding import bind_in
from legendary_engine.anchors.verdicts.judging import is_fresh
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.errors import Refused
from legendary_engine.model.memory import Anchor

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
_LARGE_BYTES = 8_000
_SHARE_LARGE = 0.2
"""Of the changes. Each one parses its file again, so large files take most of the time."""
_SHARE_DAMAGED = 0.15


def run(settings: Settings) -> list[Table]:
    rows: list[list[Cell]] = []
    for language in SUFFIXES:
        rng = Random(f"{settings.seed} {language}")
        projects = project_files(settings, language, rng)
        if paths := [path for files in projects.values() for path in files]:
            sources = list(judges.read(settings, language, paths))
            tally = measure(sources, 40 if settings.quick else CHANGES, rng)
            print(*tally.misses, sep="\n", file=sys.stderr)
            rows.append([language, ", ".join(projects), *tally.cells()])
    columns = ["Language", "Projects", "Anchorable", "False fresh", "With parse errors"]
    method = (
        f"Up to {FILES_PER_PROJECT} files of each project. A definition is anchored by its name"
        " and line."
        f" {_SHARE_LARGE:.0%} of the changes are in files of {_LARGE_BYTES:,} to"
        f" {_MAX_BYTES_LISTED:,} bytes, and the rest in smaller ones."
        f" Changes that matter: {', '.join(changes.MATTERING)}. Harmless ones:"
        f" {', '.join(changes.HARMLESS | changes.NEIGHBOURLY)}. In {_SHARE_DAMAGED:.0%} of the"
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


def measure(sources: list[Source], count: int, rng: Random) -> Tally:
    """Anchors every definition, then makes `count` changes that matter and some that do not."""
    tally = Tally()
    anchored: list[tuple[Source, Listed, Anchor]] = []
    for source in sources:
        outline = Outline(source.name, source.text.encode())
        for listed in source.definitions:
            anchor = _anchor(outline, listed)
            tally.count("anchorable", anchor is not None, f"{source.name} {listed}")
            # Extents are in lines, so only a definition that has its own lines is changed.
            is_alone = sum(other.first == listed.first for other in source.definitions) == 1
            lead = outline.lines[listed.first - 1].partition(listed.name)[0]
            is_alone &= lead.count("(") == lead.count(")")
            is_sure = is_alone and listed.last <= source.lexed_lines
            if anchor and is_sure:
                anchored.append((source, listed, anchor))
    large = [entry for entry in anchored if len(entry[0].text) > _LARGE_BYTES] or anchored
    small = [entry for entry in anchored if len(entry[0].text) <= _LARGE_BYTES] or anchored
    while anchored and tally.tried["harmless"] < count // 4:
        source, listed, anchor = rng.choice(large if rng.random() < _SHARE_LARGE else small)
        if tally.tried["matters"] < count:
            _change_what_matters(tally, source, listed, anchor, rng)
        else:
            _change_harmlessly(tally, source, listed, anchor, rng)
    return tally


def _anchor(outline: Outline, listed: Listed) -> Anchor | None:
    try:
        place = Anchor(outline.file, listed.name, (listed.first, listed.first))
        anchor = bind_in(outline, place).anchor
    except Refused:
        return None
    return anchor if anchor.lines and anchor.lines[0] <= listed.first <= anchor.lines[1] else None


def _change_what_matters(
    tally: Tally, source: Source, listed: Listed, anchor: Anchor | None, rng: Random
) -> None:
    kind, edit = rng.choice(list(changes.MATTERING.items()))
    after = edit(source, listed, rng)
    if after is None:
        return
    later = [other for other in _neighbours(source, listed) if other.first > listed.last]
    if later and rng.random() < _SHARE_DAMAGED:
        neighbour = rng.choice(later)
        before = changes.half_write(source, neighbour, rng) or source.text
        start = source.line_starts[neighbour.first - 1]
        after = after[: start - len(source.text)] + before[start:]
        anchor = _anchor(Outline(source.name, before.encode()), listed)
    if anchor:
        today = Outline(source.name, after.encode())
        tally.tried["with errors"] += today.syntax is None or today.syntax.has_error
        case = _describe(source, listed, kind, after)
        tally.count("matters", not is_fresh(today, anchor), case)


def _change_harmlessly(
    tally: Tally, source: Source, listed: Listed, anchor: Anchor, rng: Random
) -> None:
    kind, edit = rng.choice(list((changes.HARMLESS | changes.NEIGHBOURLY).items()))
    places = list(_neighbours(source, listed)) if kind in changes.NEIGHBOURLY else [listed]
    # The nearest neighbours are the likeliest to disturb it.
    places.sort(key=lambda place: abs(place.first - listed.first))
    after = edit(source, rng.choice(places[:4]), rng) if places else None
    if after and after != source.text:
        today = Outline(source.name, after.encode())
        tally.count("harmless", is_fresh(today, anchor), _describe(source, listed, kind, after))


def _neighbours(source: Source, listed: Listed) -> Iterator[Listed]:
    for other in source.definitions:
        is_apart = other.last < listed.first or listed.last < other.first
        if (
            other.is_function
            and other.name != listed.name
            and is_apart
            and other.last <= source.lexed_lines
        ):
            yield other


def _describe(source: Source, listed: Listed, kind: str, after: str) -> str:
    pairs = enumerate(zip(source.text.split("\n"), after.split("\n"), strict=False), 1)
    change = next(
        (f"line {n}: {a.strip()!r} -> {b.strip()!r}" for n, (a, b) in pairs if a != b), ""
    )
    return f"{source.name} {listed.name}:{listed.first}-{listed.last}, {kind}, {change}"
