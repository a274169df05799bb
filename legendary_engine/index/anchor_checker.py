"""Gives verdicts on anchors, and caches them by the content of their files.

Every check reads and hashes the file. That is far cheaper than parsing it, and unlike a timestamp
it cannot miss an edit, so the cache can never make changed code fresh.
"""

from __future__ import annotations

from legendary_engine.anchors.sources import read_source
from legendary_engine.base.layout import Layout
from legendary_engine.base.standins import digest, json_dumps
from legendary_engine.index.database import Connection, Database
from legendary_engine.model.memory import Anchor, AnchorCheck, CheckedMemory, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from legendary_engine.model.memory import Progress

    Finding = tuple[Any, ...]
    """A verdict, the first and last line, and a reason."""
    Judged = tuple[str, str | None, dict[str, Finding]]
    """A file, the digest of the content that was judged, and a finding for each anchor's key."""

_BATCH_BYTES = 200_000
_PARALLEL_FROM_BYTES = 3_000_000


class AnchorChecker:
    """Checks anchors against the work tree. With `parallel` off, it starts no process."""

    def __init__(self, layout: Layout, database: Database, *, parallel: bool = True) -> None:
        self._layout = layout
        self._database = database
        self._parallel = parallel

    def check(
        self, memories: Sequence[Memory], progress: Progress | None = None
    ) -> list[CheckedMemory]:
        checks = iter(self.check_anchors([a for m in memories for a in m.anchors], progress))
        return [CheckedMemory(m, tuple([next(checks) for _ in m.anchors])) for m in memories]

    def check_anchors(
        self, anchors: Sequence[Anchor], progress: Progress | None = None
    ) -> list[AnchorCheck]:
        keyed = [(_key(anchor), anchor) for anchor in anchors]
        by_file: dict[str, dict[str, Anchor]] = {}
        for key, anchor in keyed:
            by_file.setdefault(anchor.file, {})[key] = anchor

        findings: dict[str, dict[str, Finding]] = {}
        unknown: list[tuple[int, list[Anchor]]] = []
        for file, wanted in by_file.items():
            data = read_source(self._layout, file)
            findings[file] = {} if data is None else self._cached(file, digest(data))
            if missing := [anchor for key, anchor in wanted.items() if key not in findings[file]]:
                unknown.append((len(data or b""), missing))

        done = 0
        for batch in self._judge(unknown):
            self._save(batch)
            for file, _, found in batch:
                findings[file].update(found)
            done += len(batch)
            if progress:
                progress("Checking code", done, len(unknown))
        return [_as_check(anchor, findings[anchor.file][key]) for key, anchor in keyed]

    def _cached(self, file: str, content: str) -> dict[str, Finding]:
        query = "SELECT * FROM verdicts WHERE file = ? AND content = ?"
        return {row[1]: row[3:] for row in self._database.rows(query, json_dumps(file), content)}

    def _judge(self, unknown: list[tuple[int, list[Anchor]]]) -> Iterator[list[Judged]]:
        """Judge each (file's size, its anchors), in batches of about equal size."""
        batches: dict[int, list[list[Anchor]]] = {}
        total = 0
        for size, anchors in unknown:
            batches.setdefault(total // _BATCH_BYTES, []).append(anchors)
            total += size
        jobs = [(self._layout.root, batch) for batch in batches.values()]
        if not self._parallel or total < _PARALLEL_FROM_BYTES:
            return (judge_files(*job) for job in jobs)
        from legendary_engine.base.parallel import starmap

        return starmap(judge_files, jobs)

    def _save(self, batch: list[Judged]) -> None:
        def job(db: Connection) -> None:
            for name, content, found in ((json_dumps(j[0]), j[1], j[2]) for j in batch if j[1]):
                db.execute("DELETE FROM verdicts WHERE file = ? AND content != ?", (name, content))
                rows = [(name, key, content, *finding) for key, finding in found.items()]
                db.executemany("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

        self._database.run(job)


def judge_files(root: str, by_file: list[list[Anchor]]) -> list[Judged]:
    """Judge anchors afresh, a file at a time. It may run in a worker process."""
    from legendary_engine.anchors.fingerprints import is_first_version
    from legendary_engine.anchors.verdicts.judging import judge
    from legendary_engine.anchors.verdicts.missing_files import judge_all_without_content
    from legendary_engine.anchors.verdicts.old_fingerprints import lacks_old_code

    layout, old_code = Layout(root), None
    if old := [a for anchors in by_file for a in anchors if is_first_version(a.fingerprint)]:
        from legendary_engine.anchors.history.committed_code import CommittedCode

        old_code = CommittedCode(layout, old)
    judged: dict[str, Judged] = {}
    checks: list[AnchorCheck] = []
    absent: list[Anchor] = []
    for anchors in by_file:
        if (data := read_source(layout, file := anchors[0].file)) is None:
            absent += anchors
        else:
            checks += (found := judge(file, data, anchors, old_code))
            if old_code and (old_code.has_failed or any(map(lacks_old_code, found))):
                data = None  # not cached: a fetch may bring the missing commit
        judged[file] = (file, None if data is None else digest(data), {})
    for c in checks + judge_all_without_content(layout, absent):
        judged[c.anchor.file][2][_key(c.anchor)] = (c.verdict, *(c.lines or (None, None)), c.reason)
    return list(judged.values())


def _key(anchor: Anchor) -> str:
    hashes = anchor.content_hash, anchor.fingerprint
    return ascii((anchor.symbol, anchor.lines, anchor.commit, *hashes))


def _as_check(anchor: Anchor, finding: Finding) -> AnchorCheck:
    verdict, first, last, reason = finding
    return AnchorCheck(anchor, verdict, (first, last) if first and last else None, reason)
