"""Finds the indentation errors that Python's grammar forgives, and that cut a definition short."""

import re

from tree_sitter import Node

_NEXT_LINE_OF_CODE = re.compile(
    rb"[^\n]*+(?:\n[ \t\f]*+(?:#[^\n]*+)?+(?=\n))*+\n([ \t]*+)([^\n]*+)"
)


def misaligned_lines(node: Node, source: bytes) -> list[str]:
    """Lists the lines after a function or class that are indented more than its heading.

    The grammar ends a body at a line that is dedented too little, and gives the line to its parent.
    """
    if node.type not in ("function_definition", "class_definition"):
        return []
    margin = source[node.start_byte - node.start_point[1] : node.start_byte]
    found, end = [], node.end_byte - 1
    while line := _NEXT_LINE_OF_CODE.match(source, end):
        if line[1] == margin or not line[1].startswith(margin) or not line[2]:
            break
        found.append((line[1] + line[2]).rstrip().decode(errors="replace"))
        end = line.end()
    return found
