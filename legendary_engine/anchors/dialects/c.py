"""C and C++. Macros defeat any grammar, so their tokens come from a lexer."""

from __future__ import annotations

import re

from legendary_engine.anchors.dialects import (
    END,
    Dialect,
    Name,
    for_each,
    operands,
    text_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from legendary_engine.anchors.dialects import Token

_TOKEN = re.compile(
    rb"""
      (?P<space> (?: [ \t\r\f\v] | \\\n )+ | //(?: [^\n\\] | \\. )* | /\*.*?(?: \*/ | \Z ) )
    | (?: u8 | [uUL] )? R"(?P<fence> [^\s()\\]{0,16} )\( .*? (?: \)(?P=fence)" | \Z )
    | (?P<string> (?: u8 | [uUL] )? "(?: [^"\\\n] | \\. )*" )
    | (?: u8 | [uUL] )? '(?: [^'\\\n] | \\. )*'
    | \.?\d (?: [eEpP][+-] | '\w | [\w.] )*
    | [\w$\x80-\xff]+
    | <=> | <<= | ->\*? | \.\.\. | \+\+ | -- | << | && | \|\| | :: | \#\# | [-+*/%&|^!=<>]=
    | "[^\n]* | .
    """,
    re.VERBOSE | re.DOTALL,
)
_OPEN_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]*|[0-7]{1,2})$")
_NAMES = ("identifier", "field_identifier", "type_identifier", "primitive_type")
_SPECIAL_NAMES = ("destructor_name", "operator_name")


def _lex(source: bytes, start: int, end: int) -> list[Token]:
    """Reads on past `end` while a brace is open, since a confused grammar ends nodes early."""
    tokens: list[Token] = []
    depth, in_directive, after_string = 0, False, False
    for match in _TOKEN.finditer(source, start):
        first, last = match.span()
        if first >= end and depth <= 0:
            break
        if match["space"]:
            continue
        text = match[0].decode("utf-8", "replace")
        if text == "\n":
            if in_directive:
                tokens.append((END, -1, -1))
            after_string &= not in_directive
            in_directive = False
            continue
        if match["string"] and after_string and _can_join(tokens[-1][0], text):
            joined, first, _ = tokens.pop()
            text = joined[:-1] + text[1:]
        elif (
            text == "(" and len(tokens) > 2 and tokens[-2][0] == "define" and tokens[-1][2] < first
        ):
            tokens.append(("\0 ", -1, -1))  # `#define A (x)` takes no argument
        tokens.append((text, first, last))
        after_string = bool(match["string"])
        in_directive |= text == "#"
        depth += 0 if in_directive else (text == "{") - (text == "}")
    return tokens


def _can_join(first: str, second: str) -> bool:
    runs_on = second[1] in "0123456789abcdefABCDEF" and _OPEN_ESCAPE.search(first[-12:-1])
    return second[0] == '"' and not runs_on and len(first) < 100_000


def _declarator(node: Node | None) -> tuple[tuple[str, ...], bool]:
    """The path that a declarator names, and whether it declares a function."""
    path: list[str] = []
    is_function = False
    while node:
        if node.type in _NAMES:
            return (*path, text_of(node)), is_function
        if node.type in _SPECIAL_NAMES:
            return (*path, "".join(text_of(node).split())), is_function
        if node.type == "operator_cast":
            return (*path, f"operator {text_of(node.child_by_field_name('type'))}"), True
        if scope := node.child_by_field_name("scope"):
            path.append(text_of(scope.child_by_field_name("name") or scope))
        if node.type.endswith("declarator") and node.type != "parenthesized_declarator":
            is_function = node.type == "function_declarator"
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or next(iter(operands(node)), None)
    return (), False


def _declared(node: Node, kind: str) -> list[Name]:
    declared_type = node.child_by_field_name("type")
    # In `typedef struct a {...} b`, the struct is not a member of b.
    has_own_name = declared_type is not None and declared_type.child_by_field_name("name")
    scope = () if has_own_name and kind != "function" else None
    names = []
    for declarator in node.children_by_field_name("declarator"):
        path, is_function = _declarator(declarator)
        # A macro that is given a type, as in `API(void) f()`, reads like a declaration of it.
        if path and path != ("void",):
            names.append(
                Name(path, "prototype" if is_function and kind == "variable" else kind, scope)
            )
    return names


def _type_with_body(node: Node, kind: str) -> list[Name]:
    path, _ = _declarator(node.child_by_field_name("name"))
    return [Name(path, kind)] if path and node.child_by_field_name("body") else []


C = Dialect(
    lexer=_lex,
    names={
        **for_each("function_definition declaration field_declaration type_definition", _declared),
        **for_each("struct_specifier union_specifier class_specifier", _type_with_body),
        "enum_specifier": _type_with_body,
    },
)
