"""Rules for Markdown, where a symbol is a path of headings. Ignores wrapping and marker style."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import END, Dialect, Part, Rule
from legendary_engine.anchors.syntax.nodes import operands, text_of, token
from legendary_engine.anchors.syntax.rules import for_each, nothing

_WORD = re.compile(rb"(?:`[^`\n]{1,200}`|\S)+")
_CLOSING = re.compile(r" #+$")
_HEADINGS = ("atx_heading", "setext_heading")


def _level(heading: Node) -> int:
    if heading.type == "atx_heading":
        return text_of(heading.child(0)).count("#")
    return 1 if text_of(heading).rstrip().endswith("=") else 2


def _sections(root: Node) -> list[tuple[tuple[str, ...], list[Node]]]:
    """Lists each heading's path and its blocks, up to the next heading of its level or above."""
    sections: list[tuple[tuple[str, ...], list[Node]]] = []
    enclosing: list[tuple[int, tuple[str, ...], list[Node]]] = []
    pending = [root]
    while pending:
        block = pending.pop()
        if block.type in ("document", "section") or block.is_error:
            pending += reversed(block.named_children)
            continue
        if block.type in _HEADINGS:
            level = _level(block)
            enclosing = [section for section in enclosing if section[0] < level]
            title = " ".join(text_of(block.child_by_field_name("heading_content")).split())
            path = (*(enclosing[-1][1] if enclosing else ()), _CLOSING.sub("", title))
            enclosing.append((level, path, []))
            sections.append(enclosing[-1][1:])
        for _, _, blocks in enclosing:
            blocks.append(block)
    return sections


def _words(node: Node, _parent: Node) -> Sequence[Part]:
    source, base = bytearray(node.text or b""), node.start_byte
    for child in node.children:
        if child.type == "block_continuation":  # the `>` that begins each line of a quotation
            source[child.start_byte - base : child.end_byte - base] = b" " * len(child.text or b"")
    return [
        (word[0].decode("utf-8", "replace"), base + word.start(), base + word.end())
        for word in _WORD.finditer(source)
    ]


def _heading(node: Node, _parent: Node) -> Sequence[Part]:
    title = node.child_by_field_name("heading_content")
    words = operands(title) if title and title.type == "paragraph" else [title]
    return [("#" * _level(node), node.start_byte, node.start_byte + 1), *filter(None, words), END]


def _verbatim(node: Node, _parent: Node) -> Sequence[Part]:
    text = text_of(node).rstrip()
    if text.lstrip().startswith("<!--") and text.find("-->") == len(text) - 3:
        return []
    return [(text, node.start_byte, node.start_byte + len(text.encode())), END]


def _ended(node: Node, _parent: Node) -> Sequence[Part]:
    return [*(child for child in node.children if child.type != "|"), END]


def _cell(node: Node, parent: Node) -> Sequence[Part]:
    return [*_words(node, parent), "|"]


def _alignment(node: Node, _parent: Node) -> Sequence[Part]:
    text = text_of(node).strip()
    return [token(f"{text[:1]}-{text[-1:]}", node)]


def _spelled(text: str) -> Rule:
    return lambda node, _parent: [(text, node.start_byte, node.start_byte + 1)]


MARKDOWN = Dialect(
    sections=_sections,
    rules={
        **for_each(" ".join(_HEADINGS), _heading),
        **for_each("paragraph pipe_table_header pipe_table_row pipe_table_delimiter_row", _ended),
        **for_each("fenced_code_block indented_code_block html_block", _verbatim),
        **for_each("minus_metadata plus_metadata link_reference_definition", _verbatim),
        **for_each("list_marker_minus list_marker_plus list_marker_star", _spelled("-")),
        **for_each("list_marker_dot list_marker_parenthesis", _spelled("1.")),
        "block_quote_marker": _spelled(">"),
        "thematic_break": _spelled("---"),
        "inline": _words,
        "pipe_table_cell": _cell,
        "pipe_table_delimiter_cell": _alignment,
        "block_continuation": nothing,
    },
)
