"""Real source code for benchmarks to work on. None of it is part of this project.

Python comes from the running interpreter's standard library. Other languages come from
`DATA/source/LANGUAGE`, where DATA is the folder given to `--data`. Any code will do; the published
figures were taken on these, unpacked there:

    java        Debian's openjdk-17-source: java.{io,text,time,util} and java.net.http in src.zip
    go          Debian's golang-1.19-src: archive, compress, container, database, encoding,
                go/{ast,parser,types}, net/http and text, without tests
    rust        Debian's rust-src 1.63: library/{alloc,std} and compiler/rustc_{parse,resolve}
    typescript  src/ in the npm packages rxjs 7.8.1, mobx 6.13.3 and @tanstack/query-core 5.59.0,
                in the folders rxjs, mobx and query-core: the names decide which files are drawn
"""

from __future__ import annotations

import random
import sysconfig
from pathlib import Path

from bench.harness import Settings

SUFFIXES = {"python": ".py", "java": ".java", "typescript": ".ts", "go": ".go", "rust": ".rs"}

_NOT_LIBRARY = {"site-packages", "test", "tests", "idlelib", "lib2to3", "encodings", "pydoc_data"}


def folder(settings: Settings, language: str) -> Path | None:
    """Where a language's source is, or None if there is none to be had."""
    if language == "python":
        return Path(sysconfig.get_path("stdlib"))
    if settings.quick or settings.data is None:
        return None
    found = settings.data / "source" / language
    return found if found.is_dir() else None


def sample(settings: Settings, language: str, count: int, limit: int = 100_000) -> dict[str, str]:
    """A seeded choice of UTF-8 files of at most `limit` bytes, by their relative paths.

    Neighbours are taken together, since files of one package resemble each other most.
    """
    root = folder(settings, language)
    if root is None:
        return {}
    names = sorted(path.relative_to(root) for path in root.rglob(f"*{SUFFIXES[language]}"))
    if language == "python":
        names = [name for name in names if _NOT_LIBRARY.isdisjoint(name.parts)]
    runs = [names[start : start + 10] for start in range(0, len(names), 10)]
    random.Random(f"{settings.seed} {language}").shuffle(runs)
    chosen: dict[str, str] = {}
    for name in (name for run in runs for name in run):
        if len(chosen) == count:
            break
        if (root / name).stat().st_size <= limit:
            try:
                chosen[name.as_posix()] = (root / name).read_text(encoding="utf-8")
            except UnicodeDecodeError:
                continue
    return chosen
