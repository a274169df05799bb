"""Reads `#if` groups and conflict markers: text that decides which lines are code at all."""

import re
from typing import NamedTuple

from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.nodes import Span, blanked

_CONFLICT = re.compile(rb"(?ms)^(<{7}[^\n]*)\n.*?^(={7})\n.*?^(>{7}[^\n]*)")
_ANY_DIRECTIVE = re.compile(rb"(?m)^[ \t]*#[ \t]*(\w*)((?:\\\n|[^\n])*)")
_GUARD = re.compile(rb"(?:ifndef|if ! defined(?: \()?) (\w+)(?: \))?")
_WORD = re.compile(rb"\w+|[^\s\\]")


class Conditional(NamedTuple):
    """One group from `#if` to `#endif`, or one merge conflict."""

    lines: list[Span]
    """Where its directives or markers stand."""
    conditions: list[bytes]
    """The words of each. Empty for an include guard, which excludes nothing."""
    is_split: bool = False
    """Whether its branches are parts of a statement, so that only one can be parsed."""

    @property
    def span(self) -> Span:
        return self.lines[0][0], self.lines[-1][1]


def find_conditionals(source: bytes, language: Language | None) -> list[Conditional]:
    found = []
    if b"\n=======\n" in source:
        for conflict in _CONFLICT.finditer(source):
            found.append(Conditional([conflict.span(n) for n in (1, 2, 3)], [b"conflict"] * 3))
    if language and language.has_preprocessor and re.search(rb"#[ \t]*if", source):
        found += _groups(source, language)
    return sorted(found)


def conditions_at(conditionals: list[Conditional], offset: int) -> list[str]:
    """Lists the conditions that must hold, or fail, for the code at an offset to exist."""
    return [
        condition.decode(errors="replace")
        for group in conditionals
        if group.span[0] < offset < group.span[1]
        for condition, (_, end) in zip(group.conditions, group.lines, strict=False)
        if end <= offset
    ]


def unparsable_spans(group: Conditional, language: Language) -> list[Span]:
    """Lists the parts of a group to hide from the grammar."""
    if group.is_split:
        # What `#if 0` hides need not be code.
        kept = int(group.conditions[:1] == [b"if 0"] and len(group.lines) > 2)
        return [(group.span[0], group.lines[kept][1]), (group.lines[kept + 1][0], group.span[1])]
    is_conflict = group.conditions[:1] == [b"conflict"]
    return group.lines if is_conflict or language.name in ("c", "cpp") else []


def _groups(source: bytes, language: Language) -> list[Conditional]:
    from legendary_engine.anchors.syntax.lexicons import LEXICONS, mask

    masked = mask(source, LEXICONS[language.name])
    code = _ANY_DIRECTIVE.sub(lambda line: blanked(line[0]), masked)
    groups: list[Conditional] = []
    pending: list[Conditional] = []
    for line in _ANY_DIRECTIVE.finditer(masked):
        if line[1].startswith(b"if"):
            pending.append(Conditional([], []))
        elif not (pending and (line[1].startswith(b"el") or line[1] == b"endif")):
            continue
        words = _WORD.finditer(masked, line.start(1), line.end())
        pending[-1].lines.append(line.span())
        pending[-1].conditions.append(b" ".join(source[slice(*word.span())] for word in words))
        if line[1] == b"endif":
            group = pending.pop()
            if not (groups and groups[0].span < group.span) and _is_guard(group, masked, code):
                group.conditions.clear()
            if _is_split(group, code, LEXICONS[language.name].has_semicolons):
                group = group._replace(is_split=True)
                for start, end in unparsable_spans(group, language):
                    code = code[:start] + blanked(code[start:end]) + code[end:]
            groups.append(group)
    end_of_file = len(source), len(source)
    return groups + [group._replace(lines=[*group.lines, end_of_file]) for group in pending]


def _is_guard(group: Conditional, masked: bytes, code: bytes) -> bool:
    """Whether a group is `#ifndef X`, then a bare `#define X`, around all of a file's code."""
    name = _GUARD.fullmatch(group.conditions[0])
    start, end = group.span
    if not name or len(group.lines) > 2 or code[:start].strip() or code[end:].strip():
        return False
    define = re.compile(rb"\s*#\s*define\s+%b[ \t]*1?[ \t]*\n(?!\s*#\s*endif)" % name[1])
    return bool(define.match(masked, group.lines[0][1]))


def _is_split(group: Conditional, code: bytes, has_semicolons: bool) -> bool:
    before = code[max(group.span[0] - 2_000, 0) : group.span[0]].rstrip()
    edges = zip(group.lines, group.lines[1:], strict=False)
    branches = [code[start:end].strip() for (_, start), (end, _) in edges]
    # One unbalanced branch alone is half-written code, and no reason to hide the others.
    is_unbalanced = any(
        sum(branch.count(left) != branch.count(right) for branch in branches) > 1
        for left, right in (b"{}", b"()")
    )
    is_unfinished = any(branch[-1:] not in b";},:" for branch in branches)
    in_expression = before.endswith((b"=", b"=>", b"(", b"return"))
    is_partial = is_unbalanced or (has_semicolons and (is_unfinished or in_expression))
    return (is_partial and len(branches) > 1) or branches[0].startswith(b".")
