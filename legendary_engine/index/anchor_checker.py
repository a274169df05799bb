"""Gives verdicts on anchors, and caches them by the content of their files.

Every check reads and hashes the file. That is far cheaper than parsing it, and unlike a timestamp
it cannot miss an edit, so the cache can never make changed code fresh. The memory's text is in the
key too, since it decides the bearing.
"""

from __future__ import annotations

import os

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
    """A verdict, the first and last line, a reason, and a bearing with its own reason."""
    Question = tuple[str, Anchor, Memory | None]
    """A key in the cache, an anchor, and the memory whose text it is judged with."""
    Judged = tuple[str, str | None, dict[str, tuple[Finding, bool]]]
    """A file, the digest of its content, and by key a finding and whether it lacked old code."""

_HASTY = " in a hook"
"""Marks a bearing that a hook left unknown, and that a command should work out in full."""
_BATCH_BYTES = 200_000
_PARALLEL_FROM_BYTES = 3_000_000


class AnchorChecker:
    """Checks anchors against the work tree.

    With `parallel` off, as in a hook, it starts no worker and searches no long history.
    """

    def __init__(self, layout: Layout, database: Database, *, parallel: bool = True) -> None:
        self._layout = layout
        self._database = database
        self._parallel = parallel

    def check(
        self, memories: Sequence[Memory], progress: Progress | None = None
    ) -> list[CheckedMemory]:
        questions: list[Question] = []
        for memory in memories:
            text = _digest_of_text(memory)
            questions += [(_key(anchor) + text, anchor, memory) for anchor in memory.anchors]
        checks = iter(self._answer(questions, progress))
        return [CheckedMemory(m, tuple([next(checks) for _ in m.anchors])) for m in memories]

    def check_anchors(
        self, anchors: Sequence[Anchor], progress: Progress | None = None
    ) -> list[AnchorCheck]:
        """Judges the anchored code alone: no constant is watched, and there is no bearing."""
        return self._answer([(_key(anchor), anchor, None) for anchor in anchors], progress)

    def _answer(self, questions: list[Question], progress: Progress | None) -> list[AnchorCheck]:
        by_file: dict[str, dict[str, Question]] = {}
        for question in questions:
            by_file.setdefault(question[1].file, {})[question[0]] = question

        history = self._history_stamp() + _HASTY * (not self._parallel) if questions else ""
        findings: dict[str, dict[str, Finding]] = {}
        unknown: list[tuple[int, list[Question]]] = []
        for file, wanted in by_file.items():
            data = read_source(self._layout, file)
            findings[file] = {} if data is None else self._cached(file, digest(data), history)
            if missing := [asked for key, asked in wanted.items() if key not in findings[file]]:
                unknown.append((len(data or b""), missing))

        done = 0
        for batch in self._judge(unknown):
            self._save(batch, history)
            for file, _, found in batch:
                findings[file].update((key, finding) for key, (finding, _) in found.items())
            done += len(batch)
            if progress:
                progress("Checking code", done, len(unknown))
        return [_as_check(anchor, findings[anchor.file][key]) for key, anchor, _ in questions]

    def _history_stamp(self) -> str:
        """Returns a value that changes whenever old code may have arrived, as by a fetch."""
        layout = self._layout
        paths = [f"{layout.common_git_folder}/{name}" for name in ("objects/pack", "shallow")]
        paths += [f"{layout.git_folder}/{name}" for name in ("FETCH_HEAD", "logs/HEAD")]
        return ascii([os.path.exists(path) and os.path.getmtime(path) for path in paths])

    def _cached(self, file: str, content: str, history: str) -> dict[str, Finding]:
        query = "SELECT * FROM verdicts WHERE file = ? AND content = ? AND history IN ('', ?, ?)"
        thorough = history.removesuffix(_HASTY)
        rows = self._database.rows(query, json_dumps(file), content, history, thorough)
        return {row[1]: row[3:-1] for row in rows}

    def _judge(self, unknown: list[tuple[int, list[Question]]]) -> Iterator[list[Judged]]:
        """Judge each (file's size, its anchors), in batches of about equal size."""
        batches: dict[int, list[list[Question]]] = {}
        total = 0
        for size, questions in unknown:
            batches.setdefault(total // _BATCH_BYTES, []).append(questions)
            total += size
        jobs = [(self._layout.root, batch, self._parallel) for batch in batches.values()]
        if not self._parallel or total < _PARALLEL_FROM_BYTES:
            return (judge_files(*job) for job in jobs)
        from legendary_engine.base.parallel import starmap

        return starmap(judge_files, jobs)

    def _save(self, batch: list[Judged], history: str) -> None:
        def job(db: Connection) -> None:
            for name, content, found in ((json_dumps(j[0]), j[1], j[2]) for j in batch if j[1]):
                db.execute("DELETE FROM verdicts WHERE file = ? AND content != ?", (name, content))
                rows = [
                    (name, key, content, *finding, history if lacked_old_code else "")
                    for key, (finding, lacked_old_code) in found.items()
                ]
                db.executemany("REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

        self._database.run(job)


def judge_files(root: str, by_file: list[list[Question]], thorough: bool) -> list[Judged]:
    """Judge anchors afresh, a file at a time. It may run in a worker process."""
    from legendary_engine.anchors.bearing.weighing import NOT_WEIGHED, OLD_CODE_LOST, weigh
    from legendary_engine.anchors.history.confirmed_code import ConfirmedCode
    from legendary_engine.anchors.verdicts.judging import judge_outline
    from legendary_engine.anchors.verdicts.missing_files import judge_all_without_content
    from legendary_engine.anchors.verdicts.old_fingerprints import lacks_old_code
    from legendary_engine.anchors.verdicts.outline import Outline

    layout = Layout(root)
    anchors = [anchor for asked in by_file for _, anchor, _ in asked]
    old = ConfirmedCode(layout, anchors, thorough=thorough)
    judged: dict[str, Judged] = {}
    absent: list[Question] = []
    for questions in by_file:
        if (data := read_source(layout, file := questions[0][1].file)) is None:
            absent += questions
            judged[file] = file, None, {}
            continue
        today, found = Outline(file, data), {}
        checks = judge_outline(today, [anchor for _, anchor, _ in questions], old)
        for (key, _, memory), check in zip(questions, checks, strict=True):
            weighed = weigh(memory, check, today, old) if memory else check
            found[key] = (
                _as_finding(weighed),
                weighed.bearing_reason in (OLD_CODE_LOST, NOT_WEIGHED),
            )
        # Not cached: a fetch may bring the missing commit.
        is_unsure = old.has_failed or any(map(lacks_old_code, checks))
        judged[file] = file, None if is_unsure else digest(data), found
    old.close()
    checks = judge_all_without_content(layout, [anchor for _, anchor, _ in absent])
    by_anchor = {check.anchor: check for check in checks}
    for key, anchor, _ in absent:
        judged[anchor.file][2][key] = _as_finding(by_anchor[anchor]), False
    return list(judged.values())


def _digest_of_text(memory: Memory) -> str:
    said = memory.type, memory.title, memory.body, memory.created, *memory.focus, *memory.fix
    return digest("\0".join((*said, str(len(memory.anchors)))))


def _key(anchor: Anchor) -> str:
    return ascii(anchor.astuple()[1:])


def _as_finding(check: AnchorCheck) -> Finding:
    lines = check.lines or (None, None)
    return check.verdict, *lines, check.reason, check.bearing, check.bearing_reason


def _as_check(anchor: Anchor, finding: Finding) -> AnchorCheck:
    verdict, first, last, reason, *bearing = finding
    lines = (first, last) if first and last else None
    return AnchorCheck(anchor, verdict, lines, reason, (), *bearing)
