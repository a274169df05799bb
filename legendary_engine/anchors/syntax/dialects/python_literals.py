"""Reads Python's strings and numbers by value, however they are quoted, split or spelled."""

import re

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import Part
from legendary_engine.anchors.syntax.nodes import code_in, operands, text_of, token, unwrapped

_BYTES_ESCAPE = re.compile(r"""\\(?:[\n\\'"abfnrtv]|[0-7]{1,3}|x[0-9a-fA-F]{0,2})""")
_TEXT_ESCAPE = re.compile(_BYTES_ESCAPE.pattern + r"|\\(?:u\w{4}|U\w{8}|N\{.{0,96}?\})")


def number(node: Node, _parent: Node) -> list[Part]:
    text = text_of(node).lower().replace("_", "")
    try:
        if node.type == "float" or text.endswith("j"):
            text = repr(float(text.removesuffix("j"))) + "j" * text.endswith("j")
        elif len(text) < 100:
            text = str(int(text, 0))
    except ValueError:  # Python 2's 0777 and 1L
        pass
    return [token(text, node)]


def is_docstring(statement: Node) -> bool:
    if statement.type != "expression_statement" or len(inner := code_in(statement)) != 1:
        return False
    value = unwrapped(inner[0])
    if value.type not in ("string", "concatenated_string"):
        return False
    return not any(_prefix(piece).strip("ru") for piece in _pieces(value))


def string(node: Node, _parent: Node) -> list[Part]:
    parts: list[Part] = []
    flavours: set[str] = set()
    value = ""
    for piece in _pieces(node):
        prefix = _prefix(piece)
        flavours.update(prefix.strip("ru"))
        source, base, children = piece.text or b"", piece.start_byte, piece.children
        start = children[0].end_byte
        # The grammar may count trailing backslashes as part of the closing quote.
        end = piece.end_byte - len(text_of(children[0])) + len(prefix)
        for field in children:
            if field.type == "interpolation":
                value += _value(source[start - base : field.start_byte - base], prefix)
                parts += [token(f'"{value}"', node), *_field(field)]
                start, value = field.end_byte, ""
        value += _value(source[start - base : end - base], prefix)
    parts.append(token(f'"{value}"', node))
    if flavours:
        return [token("".join(sorted(flavours)) + '"', node), *parts]
    return parts


def _pieces(node: Node) -> list[Node]:
    return operands(node) if node.type == "concatenated_string" else [node]


def _prefix(piece: Node) -> str:
    return text_of(piece.child(0)).rstrip("'\"`").lower()


def _field(field: Node) -> list[Part]:
    children = field.children
    # `{a = }` prints its own spelling, and the grammar takes `{a:=5}` for an assignment.
    if any(child.type in ("=", "named_expression") for child in children):
        return [token(text_of(field), field)]
    return [
        token(text_of(child), child) if child.type == "format_specifier" else child
        for child in children
    ]


def _value(written: bytes, prefix: str) -> str:
    text = written.decode("utf-8", "replace")
    if "f" in prefix or "t" in prefix:
        text = text.replace("{{", "{").replace("}}", "}")
    if "r" in prefix:
        return text
    return (_BYTES_ESCAPE if "b" in prefix else _TEXT_ESCAPE).sub(_unescaped, text)


def _unescaped(escape: re.Match[str]) -> str:
    if escape[0].startswith("\\N"):
        # Names are not looked up, since each Python knows a different set of them.
        return f"\ud800{escape[0][3:-1].upper()}\ud800"
    if escape[0][1].isdigit():
        return chr(int(escape[0][1:], 8))
    try:
        return escape[0].encode().decode("unicode_escape")
    except UnicodeDecodeError:
        return "\ud800" + escape[0][1:]
