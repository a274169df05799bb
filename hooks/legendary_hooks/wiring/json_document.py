"""Adds and removes items in JSON text and leaves every other byte alone, comments included.

`remove` exactly undoes `append`, so nothing needs to be kept of the file as it was.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from legendary_hooks.wiring.entries import Unmergeable, newline_of

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_GAP = re.compile(rf"(?:[ \t\r\n]+|{_COMMENT})*+", re.DOTALL)
_SPACE = re.compile(r"[ \t\r\n]*")
_SCALAR = re.compile(rf"{_STRING}|[-+.\w]+")
_BLANKS = " \t\r\n"

Address = tuple[str | int, ...]


@dataclass
class Node:
    start: int
    end: int = 0
    value: Any = None
    items: list[Node] = field(default_factory=list)
    key: str = ""
    head: int = 0
    """Where the item begins: at its key, if it has one."""
    comma: int | None = None
    """Where the comma after it is."""


class Document:
    def __init__(self, text: str, *, comments: bool) -> None:
        """`comments` also allows trailing commas. Raises Unmergeable for anything not allowed."""
        self._gap = _GAP if comments else _SPACE
        self._lenient = comments
        self._load(text)

    def find(self, address: Address) -> Node | None:
        node = self.root
        for step in address:
            if isinstance(step, int):
                node = node.items[step]
                continue
            matches = [item for item in node.items if item.key == step]
            if len(matches) > 1:
                raise Unmergeable(f'it has the key "{step}" twice')
            if not matches:
                return None
            node = matches[0]
        return node

    def source(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def is_hollow(self, node: Node) -> bool:
        """True for a list or object with nothing in it, not even a comment."""
        return isinstance(node.value, dict | list) and not self.source(node)[1:-1].strip()

    def append(self, container: Node, value: object, key: str = "") -> None:
        text, close = self.text, container.end - 1
        last = container.items[-1] if container.items else None
        at = len(text[:close].rstrip(_BLANKS))
        on_one_line = "\n" not in self.source(container if last else self.root)
        label = f"{json.dumps(key)}: " if key else ""
        if on_one_line and self.root.items:
            item, closing = " " * bool(last) + label + json.dumps(value), ""
        else:
            step, outer = self._indent_step(), self._indent_at(container.start)
            inner = self._indent_at(last.head) if last else outer + step
            lines = (label + json.dumps(value, indent=step)).split("\n")
            item = "".join(newline_of(text) + inner + line for line in lines)
            closing = newline_of(text) + outer
        if self.is_hollow(container):
            self._load(text[:at] + item + closing + text[close:])
        elif last and last.comma is None:
            self._load(text[: last.end] + "," + text[last.end : at] + item + text[at:])
        else:
            self._load(text[:at] + item + "," * bool(last) + text[at:])

    def remove(self, address: Address) -> None:
        container, node = self.find(address[:-1]), self.find(address)
        assert container and node
        text, position = self.text, container.items.index(node)
        before, after = text[: node.head].rstrip(_BLANKS), text[node.end :]
        if node.comma is not None:
            after = text[node.end : node.comma] + text[node.comma + 1 :]
        elif position and (comma := container.items[position - 1].comma):
            before = before[:comma] + before[comma + 1 :]
        self._load(before + after)
        left = self.find(address[:-1])
        if not left or len(left.items) != len(container.items) - 1:
            raise Unmergeable("a comment stands in the way")

    def replace(self, node: Node, source: str) -> None:
        self._load(self.text[: node.start] + source + self.text[node.end :])

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _indent_step(self) -> str:
        return (self._indent_at(self.root.items[0].head) if self.root.items else "") or "  "

    def _load(self, text: str) -> None:
        self.text = text
        if text.startswith("\ufeff"):
            raise Unmergeable("it begins with a byte order mark, which JSON does not allow")
        try:
            self.root = self._value(self._skip(0))
        except RecursionError:
            raise Unmergeable("it is nested too deeply") from None
        if (end := self._skip(self.root.end)) != len(text):
            raise self._invalid(end)

    def _skip(self, at: int) -> int:
        gap = self._gap.match(self.text, at)
        return gap.end() if gap else at

    def _value(self, at: int) -> Node:
        if self.text.startswith(("{", "["), at):
            return self._container(at)
        token = _SCALAR.match(self.text, at)
        try:
            return Node(at, token.end() if token else at, json.loads(token[0] if token else ""))
        except ValueError:
            raise self._invalid(at) from None

    def _container(self, start: int) -> Node:
        node, is_object = Node(start), self.text[start] == "{"
        closer = "}" if is_object else "]"
        at = self._skip(start + 1)
        while not self.text.startswith(closer, at):
            if node.items and node.items[-1].comma is None:
                raise self._invalid(at)
            item = self._member(at) if is_object else self._value(at)
            item.head, at = at, self._skip(item.end)
            node.items.append(item)
            if self.text.startswith(",", at):
                item.comma, at = at, self._skip(at + 1)
        if node.items and (comma := node.items[-1].comma) and not self._lenient:
            raise self._invalid(comma, "a trailing comma")
        node.end = at + 1
        values = [item.value for item in node.items]
        node.value = {item.key: item.value for item in node.items} if is_object else values
        return node

    def _member(self, at: int) -> Node:
        key = self._value(at)
        colon = self._skip(key.end)
        if not isinstance(key.value, str) or not self.text.startswith(":", colon):
            raise self._invalid(at)
        item = self._value(self._skip(colon + 1))
        item.key = key.value
        return item

    def _invalid(self, at: int, what: str = "") -> Unmergeable:
        what = what or ("a comment" if self.text.startswith(("//", "/*"), at) else "an error")
        line = self.text.count("\n", 0, at) + 1
        return Unmergeable(f"it is not valid JSON ({what} on line {line})")
