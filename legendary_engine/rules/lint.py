"""Says why a memory's `commands`, `avoid` or `stop` cannot be used."""

from __future__ import annotations

from legendary_engine.model.memory import Memory
from legendary_engine.rules.command_matching import steps_of
from legendary_engine.rules.wildcards import has_text

_EXAMPLES = {"commands": "task db:reset", "avoid": "console.log("}


def problems(memory: Memory) -> list[tuple[str, str]]:
    """List each field that is at fault, with the cause and the cure."""
    found = [
        (field, problem)
        for field in _EXAMPLES
        for rule in getattr(memory, field)
        if (problem := _problem(field, rule))
    ]
    if memory.stop and not memory.commands:
        found.append(("stop", "`stop` needs `commands`, to say which command it refuses"))
    return found


def _problem(field: str, rule: str) -> str:
    cure = f"give the text itself, such as {_EXAMPLES[field]!r}"
    if not rule.strip():
        return f"a rule in `{field}` is empty; {cure}"
    if not has_text(rule):
        return f"{rule[:40]!r} in `{field}` is only a wildcard, and would match everything; {cure}"
    if "\n" in rule:
        return f"a rule in `{field}` has several lines; give each line as a rule of its own"
    if field == "commands" and not steps_of(rule):
        return f"{rule[:40]!r} in `commands` names no program; {cure}"
    return ""
