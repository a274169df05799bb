"""Words `doctor`'s findings for a pull request: GitHub annotations, or a Markdown summary."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import chain
from operator import itemgetter

from legendary_engine.base.layout import CONFIG
from legendary_engine.base.sanitize import one_line, visible
from legendary_engine.model.diffs import unified_diff
from legendary_engine.model.memory import AnchorCheck, BrokenFile, CheckedMemory
from legendary_engine.workspace import Workspace
from legendary_tui.cli.memory_reports import tally

_MAX_ANNOTATIONS = 10  # of each level, which is all that GitHub shows for a step
_WORST_FIRST = ("secret", "broken", "orphaned", "stale")
_MAX_DIFF_LINES = 60
_MAX_SUMMARY_CHARS = 60_000  # GitHub refuses a comment of more than 65,536
_SELF_LINKING = re.compile(r"@|\\#(?=\d)|:(?=//)|\bwww(?=\.)", re.I)


def workflow_commands(
    workspace: Workspace, memories: list[CheckedMemory], broken: list[BrokenFile]
) -> str:
    """The worst findings as annotations, and a count of those that GitHub would drop."""
    errors: list[tuple[int, str]] = []
    warnings = []
    for checked in memories:
        memory = checked.memory
        for check in checked.checks:
            if check.in_doubt:
                title = f"{check.verdict.capitalize()} memory {memory.id}"
                message = f"{one_line(memory.title)}\n{_finding(check)}\n{_cure(memory.id, check)}"
                line = _annotation("error", *_place(checked, check), title, message)
                errors.append((_WORST_FIRST.index(check.verdict), line))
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


def summary(workspace: Workspace, memories: list[CheckedMemory], broken: list[BrokenFile]) -> str:
    counts = tally(memories, broken)
    sections = [f"## Memories: {counts or 'nothing in doubt'}"]
    troubled = [checked for checked in memories if checked.in_doubt or checked.memory.warnings]
    size = len(sections[0])
    for done, section in enumerate(
        chain(map(_broken_item, broken), (_section(workspace, checked) for checked in troubled))
    ):
        size += len(section) + 2
        if size > _MAX_SUMMARY_CHARS:
            more = len(broken) + len(troubled) - done
            sections.append(f"{more} more; `legendary doctor` lists them.")
            break
        sections.append(section)
    return "\n\n".join(sections) + "\n"


def _broken_item(file: BrokenFile) -> str:
    return f"- Broken: {_code(f'{file.path}:{file.line or 1}')} {_prose(file.problem)}"


def _section(workspace: Workspace, checked: CheckedMemory) -> str:
    memory = checked.memory
    parts = [f"### {checked.verdict.capitalize()}: {_prose(memory.title)} ({_code(memory.id)})"]
    if memory.body:
        parts.append(f"> {_prose(memory.body, 600)}")
    for check in checked.checks:
        if check.in_doubt:
            target = check.candidates[0].place if check.candidates else None
            change = workspace.codebase.history.change(check, target)
            parts.append(f"{_finding(check, _code)} {_cure(memory.id, check)}")
            parts.append(_diff_block(unified_diff(change)) or _prose(change.note))
    parts += [f"- {_code(f'{memory.path}:{f.line}')} {_prose(f.problem)}" for f in memory.warnings]
    return "\n\n".join(filter(None, parts))


def _finding(check: AnchorCheck, quote: Callable[[str], str] = one_line) -> str:
    place = quote(check.anchor.label)
    if check.verdict == "stale":
        return f"{place} has changed."
    if not check.candidates:
        return f"{place} is gone."
    best = check.candidates[0]
    return f"{place} {'has' if best.certain else 'may have'} moved to {quote(best.place.label)}."


def _cure(memory_id: str, check: AnchorCheck) -> str:
    if check.certain_move:
        return "Run `legendary reanchor --auto`."
    to = " --to ANCHOR" if check.verdict == "orphaned" else ""
    return f"If it still holds, run `legendary reanchor {memory_id}{to}`; if not, deprecate it."


def _diff_block(diff: str) -> str:
    lines = [line[:300] for line in visible(diff).splitlines()]
    if len(lines) > _MAX_DIFF_LINES:
        lines[_MAX_DIFF_LINES:] = [f"@@ {len(lines) - _MAX_DIFF_LINES} more lines @@"]
    fence = _backticks_beyond("\n".join(lines), 3)
    return "\n".join([f"{fence}diff", *lines, fence]) if lines else ""


def _code(text: str) -> str:
    text = one_line(text)  # first, since dropping a hidden character can join two backticks
    fence = _backticks_beyond(text, 1)
    pad = " " if "`" in text else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def _backticks_beyond(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _prose(text: str, limit: int = 200) -> str:
    """Escapes text to one line of Markdown, with no markup, link or mention of its own."""
    escaped = re.sub(r"[\\`*_\[\]#|~!]", r"\\\g<0>", one_line(text, limit))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;")
    return _SELF_LINKING.sub(r"\g<0>&#8203;", escaped)
