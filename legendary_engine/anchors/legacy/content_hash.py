"""Computes the `content_hash` of legendary-mcp 0.2.1, over the region that it would choose."""

from __future__ import annotations

from legendary_engine.model.memory import Lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from tree_sitter import Node

PARSED_SUFFIXES = (".py", ".js", ".jsx", ".ts", ".tsx")
"""In any other file, 0.2.1 takes a symbol for a label."""

_DEFINITIONS = {
    *("function_definition", "class_definition"),
    *("function_declaration", "class_declaration", "method_definition"),
}


def lines_of(data: bytes) -> list[str]:
    """Splits a file into lines as 0.2.1 decodes and counts them."""
    return data.decode("utf-8", "replace").splitlines()


def normalised(lines: Iterable[str]) -> bytes:
    return "\n".join(filter(None, map(str.strip, lines))).encode()


def of_region(lines: list[str], region: Lines | None = None) -> str:
    from hashlib import sha256

    chosen = lines[max(region[0], 1) - 1 : region[1]] if region else lines
    return "sha256:" + sha256(normalised(chosen or lines)).hexdigest()


def symbol_region(root: Node, source: bytes, symbol: str) -> Lines | None:
    """Finds a symbol as 0.2.1 does: each part is the first of that name, at any depth."""
    node = root
    for part in symbol.encode(errors="replace").split(b"."):
        pending = node.named_children[::-1]
        while pending:
            node = pending.pop()
            if source.find(part, *node.byte_range) < 0:
                continue
            name = node.child_by_field_name("name") if node.type in _DEFINITIONS else None
            if name and name.text == part:
                break
            pending += node.named_children[::-1]
        else:
            return None
    return node.start_point[0] + 1, node.end_point[0] + 1
