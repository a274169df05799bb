"""Python's strings and numbers by value, however they are quoted, split or spelled."""

from __future__ import annotations

from legendary_engine.anchors.syntax.dialects import code_in, operands, text_of, token, unwrapped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

    from legendary_engine.anchors.syntax.dialects import Part

_ESCAPES = dict(zip("\n\\'\"abfnrtv", ["", *"\\'\"\a\b\f\n\r\t\v"], strict=True))
_HEX_WIDTHS = {"x": 2, "u": 4, "U": 8}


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
    if "r" in prefix or "\\" not in text:
        return text
    pieces, done = [], 0
    while (slash := text.find("\\", done)) >= 0:
        meaning, length = _escape(text[slash + 1 : slash + 100], in_bytes="b" in prefix)
        pieces += [text[done:slash], meaning]
        done = slash + 1 + length
    return "".join(pieces) + text[done:]


def _escape(after: str, *, in_bytes: bool) -> tuple[str, int]:
    """What a backslash and the text after it mean, and how much of that text they use."""
    letter = after[:1]
    if letter in _ESCAPES:
        return _ESCAPES[letter], 1
    if digits := len(after[:3]) - len(after[:3].lstrip("01234567")):
        return chr(int(after[:digits], 8)), digits
    try:
        if letter == "x" or (letter in _HEX_WIDTHS and not in_bytes):
            width = _HEX_WIDTHS[letter]
            return chr(int(after[1 : 1 + width], 16)), 1 + width
        if after.startswith("N{") and not in_bytes:
            # Names are not looked up, since each Python knows a different set of them.
            return "\ud800" + after[2 : after.index("}")].upper() + "\ud800", after.index("}") + 1
    except (ValueError, OverflowError):
        return "\ud800", 0
    return "\\", 0
