"""Repositories of real source with any number of memories, in legendary-mcp 0.2.1's format.

The source is the running Python's standard library. All memories start out fresh: 70% anchor a
symbol, 20% a line range and 10% a whole file, and one in five has a second anchor. Every other one
is an episode, with two triggers of its own. The files are written here rather than by either
product, so that both read the very same store.
"""

from __future__ import annotations

import ast
import hashlib
import itertools
import json
import random
import sysconfig
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bench.harness import Settings

_SKIPPED = {"site-packages", "dist-packages", "test", "tests", "idlelib", "lib2to3", "turtledemo"}
_SKIPPED |= {"pydoc_data", "encodings", "ensurepip"}
_QUICK_FILES = 80

_AREAS = """billing checkout ledger inventory search ingest export scheduler gateway session webhook
report upload catalog audit tenant notify pricing shipping replica""".split()  # noqa: SIM905
_THINGS = """cursor token batch socket manifest snapshot lease buffer schema queue header payload
worker shard cache lock index stream record certificate""".split()  # noqa: SIM905
_FIELDS = """id owner status offset digest region version expiry source total parent label weight
origin locale""".split()  # noqa: SIM905
_ERRORS = [
    "KeyError: '{name}'",
    "AttributeError: 'NoneType' object has no attribute '{name}'",
    "TypeError: {symbol}() got an unexpected keyword argument '{name}'",
    'sqlite3.OperationalError: table "{name}" already exists',
    "sqlite3.IntegrityError: UNIQUE constraint failed: {name}.key",
    "ImportError: cannot import name '{name}' from '{module}'",
    "FileNotFoundError: [Errno 2] No such file or directory: '{name}.json'",
    "RuntimeError: {name} was used after {symbol} closed it",
    "ValueError: invalid literal for {name} in {symbol}",
    "TimeoutError: gave up waiting for {name} to drain",
    "error TS2339: Property '{name}' does not exist on type",
    "panic: assignment to entry in nil map ({name})",
]
_ATTEMPTS = [
    "retrying with backoff",
    "raising the timeout",
    "caching the {thing}",
    "adding a global lock",
    "catching the exception in the caller",
    "running it on a thread pool",
    "importing it lazily",
    "pinning the old version",
]
_CAUSES = [
    "the {thing} is shared between forked workers",
    "two writers deadlock on the {thing}",
    "the {area} service returns an empty {thing} on cold start",
    "the {thing} is decoded twice",
    "ordering differs on case-insensitive file systems",
    "the clock can step backwards",
    "the transaction is still open at that point",
    "the {thing} is consumed by the first reader",
]
_RULES = [
    "copy the {thing} before changing it",
    "validate the {thing} at the boundary",
    "open one {thing} per process",
    "write to a temporary file and rename it",
    "compare normalised paths",
    "use a monotonic clock",
    "commit before notifying {area}",
    "keep the {thing} as bytes until the last step",
]
_NOTES = [
    "It only shows under load, so a green unit run proves little.",
    "The {area} team depends on this ordering; ask them before changing it.",
    "Profiling put the cost below one percent of a request.",
    "To reproduce it, start two workers against an empty {thing}.",
    "We can revisit this once the {area} migration is finished.",
    "The upstream documentation says otherwise, but this is what the server does.",
]


@dataclass(frozen=True)
class Store:
    repo: Path
    trigger: str
    """Belongs to exactly one episode."""
    file: str
    """Has memories, that episode among them."""
    unanchored_file: str
    query: str = "deadlock transaction"


@dataclass(frozen=True)
class _Source:
    path: str
    lines: list[str]
    functions: list[tuple[str, int, int]]


def make_store(settings: Settings, count: int) -> Store:
    repo = settings.new_repo(f"store-{count}")
    limit = _QUICK_FILES if settings.quick else None
    unanchored, *sources = itertools.islice(_copy_sources(repo), limit)
    (repo / ".gitignore").write_text(".legendary/*\n!.legendary/memories/\n")
    settings.commit(repo, "Add sources")
    commit = settings.git(repo, "rev-parse", "--short", "HEAD")

    folder = repo / ".legendary" / "memories"
    folder.mkdir(parents=True)
    chance = random.Random(settings.seed)
    names = _unique_names(chance)
    samples = []
    for number in range(count):
        targets = chance.sample(sources, 2 if chance.random() < 0.2 else 1)
        memory_id = f"mem-{(number + 1) * 2654435761 % 2**32:08x}"  # odd, so it never repeats
        text, triggers = _memory(chance, names, memory_id, number, targets, commit)
        (folder / f"{memory_id}.md").write_bytes(text.encode())
        samples += [(trigger, targets[0].path) for trigger in triggers[:1]]
    settings.commit(repo, "Add memories")
    return Store(repo, *samples[0], unanchored.path)


def _copy_sources(repo: Path) -> Iterator[_Source]:
    library = Path(sysconfig.get_path("stdlib"))
    folders = [path for path in library.iterdir() if path.is_dir() and path.name not in _SKIPPED]
    for path in sorted([*library.glob("*.py"), *(p for f in folders for p in f.rglob("*.py"))]):
        relative = path.relative_to(library)
        if _SKIPPED & set(relative.parts):
            continue
        try:
            text = path.read_text(encoding="ascii")
            tree = ast.parse(text)
        except (SyntaxError, ValueError):
            continue
        lines = text.splitlines()
        functions = list(_functions(tree, lines))
        if functions and len(lines) == text.count("\n"):  # form feeds blur line numbers
            source = _Source(f"src/{relative.as_posix()}", lines, functions)
            (repo / source.path).parent.mkdir(parents=True, exist_ok=True)
            (repo / source.path).write_bytes(text.encode())
            yield source


def _functions(tree: ast.Module, lines: list[str]) -> Iterator[tuple[str, int, int]]:
    """Those whose name is unique in the file, so that no two resolvers can disagree."""
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef)
    uses = Counter(n.name for n in ast.walk(tree) if isinstance(n, (*kinds, ast.ClassDef)))
    found = [(node.name, node) for node in tree.body if isinstance(node, kinds)]
    for owner in tree.body:
        if isinstance(owner, ast.ClassDef) and uses[owner.name] == 1:
            found += [(f"{owner.name}.{n.name}", n) for n in owner.body if isinstance(n, kinds)]
    for symbol, node in found:
        last = node.end_lineno or node.lineno
        following = next(filter(None, map(str.strip, lines[last : last + 30])), "")
        # Parsers differ on whether a trailing comment belongs to the function.
        if uses[node.name] == 1 and not following.startswith("#"):
            yield symbol, node.lineno, last


def _unique_names(chance: random.Random) -> Iterator[str]:
    names = ["_".join(words) for words in itertools.product(_AREAS, _THINGS, _FIELDS)]
    chance.shuffle(names)
    yield from names
    for version in itertools.count(2):
        yield from (f"{name}_v{version}" for name in names)


def _memory(
    chance: random.Random,
    names: Iterator[str],
    memory_id: str,
    number: int,
    targets: list[_Source],
    commit: str,
) -> tuple[str, list[str]]:
    """The file's text, and its triggers."""
    anchors = [_anchor(chance, source, commit) for source in targets]
    symbol = anchors[0][0]
    area, thing = chance.choice(_AREAS), chance.choice(_THINGS)
    words = {"area": area, "thing": thing, "symbol": symbol, "module": Path(targets[0].path).stem}
    attempt, cause, rule = (chance.choice(p).format(**words) for p in (_ATTEMPTS, _CAUSES, _RULES))
    notes = " ".join(chance.sample(_NOTES, chance.randint(1, 4))).format(**words)
    triggers = []
    title = f"In {symbol}, {rule}"
    body = f"We {rule} because {cause}. We considered {attempt} and decided against it."
    if number % 2 == 0:
        triggers = [error.format(name=next(names), **words) for error in chance.sample(_ERRORS, 2)]
        title = f"{symbol} fails when {cause}"
        body = f"Tried {attempt}; it did not help, because {cause}. What works: {rule}."
    created = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(minutes=37 * number)
    lines = [
        *("---", f"id: {memory_id}", f"type: {'episode' if triggers else 'decision'}"),
        *(f"title: {json.dumps(title)}", f"created: '{created:%Y-%m-%dT%H:%M:%SZ}'"),
        *("source: agent", "status: active", "anchors:", *(block for _, block in anchors)),
        *("tags:", f"- {area}", f"- {thing}", "triggers:" if triggers else "triggers: []"),
        *(f"- {json.dumps(trigger)}" for trigger in triggers),
        *("---", body, "", notes, ""),
    ]
    return "\n".join(lines), triggers


def _anchor(chance: random.Random, source: _Source, commit: str) -> tuple[str, str]:
    symbol, first, last = chance.choice(source.functions)
    kind = chance.random()
    if kind >= 0.9:
        first, last = 1, len(source.lines)
    content = "\n".join(filter(None, map(str.strip, source.lines[first - 1 : last])))
    lines = [
        f"- file: {source.path}",
        *([f"  symbol: '{symbol}'"] if kind < 0.7 else []),
        *("  lines:", f"  - {first}", f"  - {last}", f"  commit: '{commit}'"),
        f"  content_hash: sha256:{hashlib.sha256(content.encode()).hexdigest()}",
    ]
    return symbol, "\n".join(lines)
