"""Finds what else decides the outcome of a statement: earlier exits, and the values it reads."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from legendary_engine.anchors.bearing.statements import Block, Statement
from legendary_engine.base.word_sets import word_set

_LEAVE_THE_FUNCTION = word_set("""
    return raise throw goto panic exit abort die bail fatalError co_return return@
    Exit Fatal Fatalf
""")
_LEAVE_THE_LOOP = word_set("break continue next")
_LOOPS = word_set("for foreach while until loop do repeat")
_TESTS = word_set("if unless or and || && ?: ?? guard else")
_ASSIGNS = re.compile(r"(?:[-+*/%&|^:.]|\|\||&&|\?\?|<<|>>|//)?=")
_MEMBER_ACCESS = (".", "->", "?.", "::")


def stands_at(statement: Statement, position: int) -> bool:
    """Whether it has that position among the statements of its body."""
    own = statement.block
    siblings = own.parent.children if own.parent else [own]
    return [b for b in siblings if (b.slot, b.role) == (own.slot, own.role)][position] is own


def exit_word(statement: Statement) -> str:
    """Gives the word by which a statement leaves its function or its loop, if it does."""
    tokens = statement.tokens
    for before, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if following in ("=", ":=", ".", ":") or before in (",", "("):
            continue  # a variable of that name
        # Only in Ruby is `next` a keyword, and there it leads.
        is_call = before in _MEMBER_ACCESS or (token == "next" and (before or following == "("))
        if token in _LEAVE_THE_FUNCTION or (token in _LEAVE_THE_LOOP and not is_call):
            return token
    return ""


def own_test(exit_: Statement) -> tuple[str, ...]:
    """Gives an exit whole if it holds its own condition, as `return if done` does."""
    return () if _TESTS.isdisjoint(exit_.tokens) else tuple(exit_.tokens)


def can_skip(exit_: Statement, later: Statement) -> bool:
    """Whether taking an exit keeps a statement that stands after it from running."""
    word = exit_word(exit_)
    toward_later = {block.parent: block for block in later.block.lineage()}
    inner: Block | None = None
    for block in exit_.block.lineage():
        if block is later.block or block in toward_later:
            return not (inner and _are_alternatives(inner, toward_later.get(block), block))
        is_loop = any(not _LOOPS.isdisjoint(part.tokens) for part in block.parts[:1])
        if inner and (block.is_function or (is_loop and word in _LEAVE_THE_LOOP)):
            return False
        if word == "break" and block.role == "case" and block.parts[0].tokens[-1:] == [":"]:
            return False  # it only ends the switch
        inner = block
    return False


def _are_alternatives(one: Block, other: Block | None, parent: Block) -> bool:
    """Whether two children of a block are branches of which only one runs."""
    if other is None:
        return False
    is_choice = any("if" in part.tokens for part in parent.parts[:1])
    return one.role == other.role == "case" or (is_choice and one.slot != other.slot)


def feeds(assignment: Statement, later: Iterable[Statement]) -> bool:
    """Whether a statement sets a variable that any of some later ones reads."""
    targets = assigned(assignment)
    words = {name.lstrip(".") for name in targets}
    for reader in (each for each in later if not words.isdisjoint(each.tokens)) if targets else ():
        names = targets.intersection(_variables(reader.tokens))
        for heading in reader.headings:
            if "for" in heading.tokens[:2] and heading not in assignment.headings:
                names -= set(takewhile(lambda token: token != "in", heading.tokens))  # bound anew
        if names:
            return True
    return False


def assigned(statement: Statement) -> set[str]:
    """Lists the variables that a statement gives a value to. A member is named with its dot."""
    depth = 0
    for position, token in enumerate(statement.tokens):
        depth += (token == "(") - (token == ")")
        if depth <= 0 and _ASSIGNS.fullmatch(token):
            targets = statement.tokens[:position]
            named = zip(_variables(targets), [*targets[1:], ","], strict=False)
            return {name for name, then in named if then in (",", ":", ")", "}")} - {"", "_"}
    return set()


def _variables(tokens: Sequence[str]) -> list[str]:
    """Gives for each token the variable that it names, or nothing."""
    return [
        "." * (before in _MEMBER_ACCESS) + token if token.lstrip("@$").isidentifier() else ""
        for before, token in zip(["", *tokens], tokens, strict=False)
    ]
