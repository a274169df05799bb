"""Verdicts on anchors, cached by the content of their files.

Every check reads and hashes the file. That is far cheaper than parsing it, and unlike a timestamp
it cannot miss an edit, so the cache can never make changed code fresh.
"""

from __future__ import annotations

from legendary_engine.anchors.sources import read_source
from legendary_engine.base import standins
from legendary_engine.base.layout import Layout
from legendary_engine.index.database import Database
from legendary_engine.model.memory import Anchor, AnchorCheck, CheckedMemory, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from sqlite3 import Connection
    from typing import Any

    from legendary_engine.model.memory import Progress

    Finding = tuple[Any, int | None, int | None, str]
    """A verdict, the first and last line, and a reason."""
    Judged = tuple[str, str | None, dict[str, Finding]]
    """A file, the digest of the content that was judged, and a finding for each anchor's key."""

_BATCH_BYTES = 200_000
_PARALLEL_FROM_BYTES = 3_000_000


class Checker:
    """With `parallel` off, no process is ever started."""

    def __init__(self, layout: Layout, database: Database, *, parallel: bool = True) -> None:
        self._layout = layout
        self._database = database
        self._parallel = parallel

    def check(
        self, memories: Sequence[Memory], progress: Progress | None = None
    ) -> list[CheckedMemory]:
        anchors = [anchor for memory in memories for anchor in memory.anchors]
        checks = iter(self.check_anchors(anchors, progress))
        return [
            CheckedMemory(memory, tuple([next(checks) for _ in memory.anchors]))
            for memory in memories
        ]

    def check_anchors(
        self, anchors: Sequence[Anchor], progress: Progress | None = None
    ) -> list[AnchorCheck]:
        keys = list(map(_key, anchors))
        by_file: dict[str, dict[str, Anchor]] = {}
        for key, anchor in zip(keys, anchors, strict=True):
            by_file.setdefault(anchor.file, {})[key] = anchor

        findings: dict[str, dict[str, Finding]] = {}
        unknown: list[tuple[int, str, list[Anchor]]] = []
        for file, wanted in by_file.items():
            data = read_source(self._layout, file)
            known = findings[file] = (
                {} if data is None else self._cached(file, standins.digest(data))
            )
            if missing := [anchor for key, anchor in wanted.items() if key not in known]:
                unknown.append((len(data or b""), file, missing))

        done = 0
        for batch in self._judge(unknown):
            self._save(batch)
            for file, _, found in batch:
                findings[file].update(found)
            done += len(batch)
            if progress:
                progress("Checking code", done, len(unknown))
        return [
            _as_check(anchor, findings[anchor.file][key])
            for key, anchor in zip(keys, anchors, strict=True)
        ]

    def _cached(self, file: str, content: str) -> dict[str, Finding]:
        query = (
            "SELECT anchor, verdict, first, last, reason FROM verdicts"
            " WHERE file = ? AND content = ?"
        )
        rows = self._database.run(
            lambda db: db.execute(query, (standins.json_dumps(file), content)).fetchall()
        )
        return {row[0]: row[1:] for row in rows}

    def _judge(self, unknown: list[tuple[int, str, list[Anchor]]]) -> Iterator[list[Judged]]:
        jobs: list[tuple[str, list[tuple[str, list[Anchor]]]]] = []
        room = 0
        for size, file, anchors in unknown:
            if room <= 0:
                jobs.append((self._layout.root, []))
                room = _BATCH_BYTES
            jobs[-1][1].append((file, anchors))
            room -= size
        if not self._parallel or sum(size for size, _, _ in unknown) < _PARALLEL_FROM_BYTES:
            return (judge_files(*job) for job in jobs)
        from legendary_engine.base.parallel import starmap

        return starmap(judge_files, jobs)

    def _save(self, batch: list[Judged]) -> None:
        def job(db: Connection) -> None:
            for file, content, found in batch:
                if content:
                    name = standins.json_dumps(file)
                    db.execute(
                        "DELETE FROM verdicts WHERE file = ? AND content != ?", (name, content)
                    )
                    db.executemany(
                        "INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?)",
                        [(name, key, content, *finding) for key, finding in found.items()],
                    )

        self._database.run(job)


def judge_files(root: str, wanted: Iterable[tuple[str, list[Anchor]]]) -> list[Judged]:
    from legendary_engine.anchors.verdicts.judging import judge
    from legendary_engine.anchors.verdicts.missing_files import judge_without_content

    layout = Layout(root)
    judged: list[Judged] = []
    for file, anchors in wanted:
        data = read_source(layout, file)
        if data is None:
            checks = [judge_without_content(layout, anchor) for anchor in anchors]
        else:
            checks = judge(file, data, anchors)
        found = {_key(check.anchor): _as_finding(check) for check in checks}
        judged.append((file, None if data is None else standins.digest(data), found))
    return judged


def _key(anchor: Anchor) -> str:
    return ascii((anchor.symbol, anchor.lines, anchor.content_hash, anchor.fingerprint))


def _as_finding(check: AnchorCheck) -> Finding:
    first, last = check.lines or (None, None)
    return check.verdict, first, last, check.reason


def _as_check(anchor: Anchor, finding: Finding) -> AnchorCheck:
    verdict, first, last, reason = finding
    return AnchorCheck(anchor, verdict, (first, last) if first and last else None, reason)
