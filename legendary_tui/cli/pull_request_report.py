"""Words `doctor`'s findings, and what a branch did to the memories, as a Markdown summary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import unified_diff as compare_lines
from itertools import chain

from legendary_engine.model.diffs import unified_diff
from legendary_engine.model.memory import BrokenFile, Change, CheckedMemory, Memory
from legendary_engine.model.results import AvoidedLine, MemoryChange, described
from legendary_engine.workspace import Workspace
from legendary_tui.cli.findings import cure, finding
from legendary_tui.cli.markdown import code, diff_block, prose
from legendary_tui.cli.memory_reports import tally
from legendary_tui.wording import counted

_MAX_DIFF_LINES = 60
_MAX_SUMMARY_CHARS = 60_000  # GitHub refuses a comment of more than 65,536
_MAX_BODY_CHARS = 600


def summary(
    workspace: Workspace,
    memories: list[CheckedMemory],
    broken: list[BrokenFile],
    changes: Sequence[MemoryChange] = (),
    avoided: Sequence[AvoidedLine] = (),
) -> str:
    """What needs a decision comes first, and changes elsewhere in a memory's code last."""
    done = Counter(verb for change in changes for verb in change.verbs)
    counts = [tally(memories, broken) or "nothing in doubt", *(f"{n} {v}" for v, n in done.items())]
    counts += [counted(len(avoided), "line") + " to avoid"] * bool(avoided)
    troubled = [checked for checked in memories if checked.needs_review or checked.memory.warnings]
    elsewhere = [checked for checked in memories if checked.in_doubt and checked not in troubled]
    sections = [f"## Memories: {', '.join(counts)}"]
    size = len(sections[0])
    for written, section in enumerate(
        chain(
            map(_broken_item, broken),
            (_section(workspace, checked) for checked in troubled),
            map(_changed_section, changes),
            map(_avoided_section, avoided),
            (_section(workspace, checked) for checked in elsewhere),
        )
    ):
        size += len(section) + 2
        if size > _MAX_SUMMARY_CHARS:
            more = len([*broken, *troubled, *changes, *avoided, *elsewhere]) - written
            sections.append(f"{more} more; `legendary doctor` lists them.")
            break
        sections.append(section)
    return "\n\n".join(sections) + "\n"


def _broken_item(file: BrokenFile) -> str:
    # A command in the problem is ours, and stays one that can be copied.
    pieces = file.problem.split("`")
    worded = (code(p) if n % 2 else prose(p, 400) for n, p in enumerate(pieces) if p.strip())
    return f"- Broken: {code(f'{file.path}:{file.line or 1}')} {' '.join(worded)}"


def _opening(state: str, memory: Memory) -> list[str]:
    heading = f"### {state.capitalize()}: {prose(memory.title)} ({code(memory.id)})"
    return [heading, memory.body and f"> {prose(memory.body, _MAX_BODY_CHARS)}"]


def _section(workspace: Workspace, checked: CheckedMemory) -> str:
    memory = checked.memory
    parts = _opening(checked.verdict, memory)
    for check in checked.checks:
        if check.in_doubt:
            target = check.candidates[0].place if check.candidates else None
            parts.append(f"{finding(check, code)} {cure(memory.id, check)}")
            parts += _diffs(workspace.codebase.change(memory, check, target))
    parts += [f"- {code(f'{memory.path}:{f.line}')} {prose(f.problem)}" for f in memory.warnings]
    return "\n\n".join(filter(None, parts))


def _changed_section(change: MemoryChange) -> str:
    old, new = change.old, change.new
    parts = _opening(" and ".join(change.verbs), new or old)
    if new and "confirmed" in change.verbs:
        why = new.confirmed_reason
        parts.append(f"Why it still holds: {prose(why, _MAX_BODY_CHARS) if why else 'not given.'}")
    if new and "deprecated" in change.verbs:
        successor = f" Superseded by {code(new.superseded_by)}." if new.superseded_by else ""
        parts.append(
            f"Why: {prose(new.deprecated_reason or 'not given.', _MAX_BODY_CHARS)}{successor}"
        )
    if new and "edited" in change.verbs:
        lines = [*compare_lines(described(old), described(new), lineterm="", n=1)][3:]
        parts.append(diff_block("\n".join(lines[:_MAX_DIFF_LINES])))
    for check, diff in change.code():
        if diff.after and (
            check.verdict == "orphaned"
            or diff.after.anchor.file != check.anchor.file
            or diff.after.anchor.symbol != check.anchor.symbol
        ):
            parts.append(f"{code(check.anchor.label)} is now {code(diff.after.anchor.label)}.")
        else:
            parts.append(finding(check, code))
        parts += _diffs(diff)
    return "\n\n".join(filter(None, parts))


def _avoided_section(line: AvoidedLine) -> str:
    added = f"{code(f'{line.file}:{line.number}')} adds {code(line.rule)}:"
    parts = [*_opening("to avoid", line.memory), added, diff_block(f"+{line.text}")]
    return "\n\n".join(filter(None, parts))


def _diffs(change: Change) -> Iterator[str]:
    for each in (*(other.change for other in change.related if other.is_watched), change):
        yield diff_block(unified_diff(each, _MAX_DIFF_LINES)) or prose(each.note)
    if context := [code(other.symbol) for other in change.related if not other.is_watched]:
        yield f"Also changed, and no part of the verdict: {', '.join(context)}."
