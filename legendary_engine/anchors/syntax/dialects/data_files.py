"""Rules for YAML, JSON and TOML, where a symbol is a path of keys."""

from collections.abc import Sequence

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import Dialect, Name, Part
from legendary_engine.anchors.syntax.nodes import operands, text_of, token
from legendary_engine.anchors.syntax.rules import comma_list, for_each, statements


def _unquoted(key: Node | None) -> str:
    text = text_of(key)
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


def _key(node: Node, kind: str) -> list[Name]:
    key = node.child_by_field_name("key")
    return [Name((" ".join(_unquoted(key).split()),), kind)] if key else []


def _toml_keys(node: Node, kind: str) -> list[Name]:
    """Names each prefix of a dotted key: `[a.b]` defines `a.b`, and a part of `a`."""
    path: list[str] = []
    pending = operands(node)[:1]
    while pending:
        key = pending.pop()
        if key.type == "dotted_key":
            pending += reversed(operands(key))
        else:
            path.append(_unquoted(key))
    return [Name(tuple(path[: n + 1]), kind) for n in range(min(len(path), 32))]


def _toml_string(node: Node, _parent: Node) -> Sequence[Part]:
    text = text_of(node)
    is_plain = "\\" not in text and text[:3] not in ("'''", '"""')
    return [token(f'"{text[1:-1]}"' if is_plain else text, node)]


def _folded(text: str) -> str:
    """Folds a YAML scalar: a line break becomes a space, and a blank line a line break."""
    if "\n" not in text or "\\\n" in text:
        return text
    first, *middle, last = text.split("\n")
    rows = [first.rstrip(" \t"), *(row.strip(" \t") for row in middle), last.lstrip(" \t")]
    return " ".join(row or "\n" for row in rows)


def _yaml_scalar(node: Node, _parent: Node) -> Sequence[Part]:
    """Spells both kinds of quote alike. Bare words stay bare: `no` is not `"no"`."""
    text = _folded(text_of(node))
    if node.type == "single_quote_scalar":
        value = text[1:-1].replace("''", "'").replace("\\", "\\\\")
        text = '"' + value.replace('"', '\\"') + '"'
    return [token(text, node)]


def _yaml_block(node: Node, _parent: Node) -> Sequence[Part]:
    """Reads the lines of `|` or `>` without the margin that YAML strips from them."""
    heading, *rows = text_of(node).split("\n")
    style = heading.partition("#")[0].strip()
    first = next((row for row in rows if row.strip()), "")
    margin = 0 if style.strip("|>+-") else len(first) - len(first.lstrip(" "))
    body = "\n".join(row[margin:] for row in rows)
    if "+" in style and (after := _source_after(node)):
        body += after
    return [token(f"{style}\n{body if '+' in style else body.rstrip(chr(10))}", node)]


def _source_after(node: Node) -> str:
    """Returns a line break for each blank line that follows, since `|+` keeps them."""
    place: Node | None = node
    while place and not place.next_sibling:
        place = place.parent
    after = place.next_sibling if place else None
    return "\n" * (after.start_point[0] - node.end_point[0]) if after else ""


YAML = Dialect(
    rules={
        **for_each("block_mapping block_sequence", statements),
        **for_each("flow_mapping flow_sequence", comma_list),
        **for_each("plain_scalar single_quote_scalar double_quote_scalar", _yaml_scalar),
        "block_scalar": _yaml_block,
    },
    names=for_each("block_mapping_pair flow_pair", _key),
)
JSON = Dialect(rules=for_each("object array", comma_list), names={"pair": _key})
TOML = Dialect(
    rules={**for_each("array inline_table", comma_list), "string": _toml_string},
    names=for_each("pair table table_array_element", _toml_keys),
)
