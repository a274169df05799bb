"""Words `doctor`'s findings as GitHub's annotations on the changed lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from operator import itemgetter

from legendary_engine.base.layout import CONFIG
from legendary_engine.base.sanitize import one_line, visible
from legendary_engine.model.memory import AnchorCheck, BrokenFile, CheckedMemory
from legendary_engine.model.results import AvoidedLine
from legendary_tui.cli.findings import cure, finding

_MAX_ANNOTATIONS = 10  # of each level, which is all that GitHub shows for a step
_WORST_FIRST = ("secret", "broken", "orphaned", "direct", "unknown", "elsewhere")


def workflow_commands(
    memories: list[CheckedMemory],
    broken: list[BrokenFile],
    avoided: Sequence[AvoidedLine],
    ignore_elsewhere: bool,
) -> str:
    """The worst findings as annotations, and a count of those that GitHub would drop."""
    errors: list[tuple[int, str]] = []
    warnings = [
        _annotation(
            "warning",
            a.file,
            (a.number,) * 2,
            f"Memory {a.memory.id} avoids this",
            one_line(a.memory.title),
        )
        for a in avoided
    ]
    for checked in memories:
        memory = checked.memory
        for check in checked.checks:
            if check.needs_review if ignore_elsewhere else check.in_doubt:
                title = f"{check.verdict.capitalize()} memory {memory.id}"
                message = f"{one_line(memory.title)}\n{finding(check)}\n{cure(memory.id, check)}"
                line = _annotation("error", *_place(checked, check), title, message)
                errors.append((_WORST_FIRST.index(check.bearing or check.verdict), line))
        for warning in memory.warnings:
            about = memory.path, (warning.line,) * 2, memory.id, warning.problem
            if warning.is_secret:
                errors.append((_WORST_FIRST.index("secret"), _annotation("error", *about)))
            else:
                warnings.append(_annotation("warning", *about))
    for file in broken:
        title = "Bad setting" if file.path == CONFIG else "Unreadable memory"
        line = _annotation("error", file.path, (file.line or 1,) * 2, title, file.problem)
        errors.append((_WORST_FIRST.index("broken"), line))
    if len(errors) > _MAX_ANNOTATIONS:
        errors.sort(key=itemgetter(0))
    ranked = [line for _, line in errors]
    lines = ranked[:_MAX_ANNOTATIONS] + warnings[:_MAX_ANNOTATIONS]
    if rest := len(ranked) + len(warnings) - len(lines):
        lines.append(f"::notice title=legendary::{rest} more; `legendary doctor` lists them all.\n")
    return "".join(lines)


def _place(checked: CheckedMemory, check: AnchorCheck) -> tuple[str, tuple[int, ...]]:
    """Picks what to annotate: the changed code, where it moved to, or else the memory's file."""
    if check.verdict == "stale":
        return check.anchor.file, check.lines or check.anchor.lines or (1, 1)
    if move := check.certain_move:
        return move.file, move.lines or (1, 1)
    return checked.memory.path, (1, 1)


def _annotation(level: str, file: str, lines: tuple[int, ...], title: str, message: str) -> str:
    def escaped(text: str, special: str) -> str:
        return re.sub(f"[%\n{special}]", lambda char: f"%{ord(char[0]):02X}", visible(text))

    where = f"file={escaped(file, ':,')},line={lines[0]},endLine={lines[1]}"
    return f"::{level} {where},title={escaped(title, ':,')}::{escaped(message, '')}\n"
