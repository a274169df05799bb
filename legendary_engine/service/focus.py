"""Sets the lines of code that a memory is about."""

from __future__ import annotations

from collections.abc import Sequence

from legendary_engine.base.errors import Refused
from legendary_engine.model import limits
from legendary_engine.model.memory import Change, Excerpt, Memory
from legendary_engine.model.results import Confirmation
from legendary_engine.service import arguments
from legendary_engine.service.checkout import Checkout
from legendary_engine.service.editing import Editing

_REDACTED = "[redacted"


def set_focus(
    checkout: Checkout,
    memory: Memory,
    lines: Sequence[int],
    old_lines: Sequence[int],
    anchor: int | str | None,
) -> Memory:
    """Stores the lines' text, which survives a shift. Other anchors keep their focus."""
    lines, old_lines = _numbers("lines", lines), _numbers("old_lines", old_lines)
    chosen: list[str] = []
    replaced = set(memory.focus)
    if lines or old_lines or anchor is not None:
        change = _change_holding(checkout, memory, lines, old_lines, anchor)
        before, after = _numbered(change.before), _numbered(change.after)
        chosen = _usable([*(before[n] for n in old_lines), *(after[n] for n in lines)])
        replaced = {*before.values(), *after.values()} if len(memory.anchors) > 1 else replaced

    def focused(now: Memory) -> Memory:
        focus = tuple(dict.fromkeys([*(f for f in now.focus if f not in replaced), *chosen]))
        if len(focus) > limits.MAX_FOCUS_LINES:
            raise Refused(f"a focus has at most {limits.MAX_FOCUS_LINES} lines; choose fewer")
        return now.replace(focus=focus)

    return Editing(checkout).change("set the focus of", memory.id, focused)[0]


def followed_focus(checkout: Checkout, confirmation: Confirmation) -> tuple[str, ...]:
    """Gives a chosen focus as it reads in the code that is being confirmed."""
    memory = confirmation.memory
    focus = list(memory.focus)
    for position, check in enumerate(checkout.check([memory])[0].checks if focus else ()):
        if shown := confirmation.shown.get(position):
            change = checkout.codebase.change(memory, check, shown)
            after = _numbered(change.after)
            lost = set(focus).intersection(_numbered(change.before).values()) - {*after.values()}
            rows = [after[n] for n in change.focus_after if n in after] if lost else []
            if new := [row for row in rows if any(map(str.isalnum, row)) and _REDACTED not in row]:
                focus = [*(line for line in focus if line not in lost), *new]
    return tuple(dict.fromkeys(focus))[: limits.MAX_FOCUS_LINES]


def _numbers(name: str, given: object) -> list[int]:
    numbers = arguments.items(given)
    if any(type(number) is not int for number in numbers):
        raise Refused(f"`{name}` must be a list of line numbers")
    return sorted(numbers)


def _change_holding(
    checkout: Checkout,
    memory: Memory,
    lines: Sequence[int],
    old_lines: Sequence[int],
    anchor: int | str | None,
) -> Change:
    """Finds the one anchor whose code has all those lines."""
    [checked] = checkout.check([memory])
    named = [
        (check.anchor, checkout.codebase.history.change(check))
        for position, check in enumerate(checked.checks)
        if anchor in (None, position, check.anchor.label, check.anchor.file)
    ]
    holding = [
        (place, change)
        for place, change in named
        if _numbered(change.after).keys() >= {*lines}
        and _numbered(change.before).keys() >= {*old_lines}
    ]
    if len({place.file for place, _ in holding}) == 1:
        return holding[0][1]
    labels = ", ".join(place.label for place in memory.anchors) or "none"
    if holding or not named:
        raise Refused(f"say which anchor of {memory.id} is meant, with --anchor: {labels}")
    spans = ", ".join(f"{place.label} {_extent(change.after)}" for place, change in named)
    raise Refused(f"a focus must lie within one anchor's code: {spans}")


def _extent(code: Excerpt | None) -> str:
    numbers = _numbered(code)
    return f"is on lines {min(numbers)}-{max(numbers)}" if numbers else "has no lines today"


def _numbered(code: Excerpt | None) -> dict[int, str]:
    if code is None or not code.text:
        return {}
    return {
        n: " ".join(row.split()) for n, row in enumerate(code.text.split("\n"), code.first_line)
    }


def _usable(rows: list[str]) -> list[str]:
    """Leaves out blank lines and lone brackets, which would match anywhere."""
    if any(_REDACTED in row for row in rows):
        raise Refused("one of those lines holds a secret, and a focus is committed; choose others")
    worded = [row for row in rows if any(map(str.isalnum, row))]
    if rows and not worded:
        raise Refused("those lines hold no code; choose the statements that the memory is about")
    return worded
