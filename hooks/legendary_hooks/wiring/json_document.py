"""Adds and removes items in JSON text and leaves every other byte alone, comments included.

`remove` exactly undoes `append`, so nothing needs to be kept of the file as it was. `json` does the
parsing; the edits are ours, since no library writes a file back with its layout and comments.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from legendary_hooks.wiring.entries import UnsafeToEdit, newline_of

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*(?s:.*?)\*/")
_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{]\s*+,)|,(?=\s*+[\]}}])")
_TOKEN = re.compile(r"\S")
_DECODER = json.JSONDecoder()
_BLANKS = " \t\r\n"

JsonPath = tuple[str | int, ...]


@dataclass
class JsonNode:
    start: int
    end: int
    value: Any
    items: list[JsonNode] = field(default_factory=list)
    key: str = ""
    head: int = 0
    """Where the item begins: at its key, if it has one."""
    comma: int | None = None
    """Where the comma after it is."""


class JsonDocument:
    def __init__(self, text: str, *, comments: bool) -> None:
        """Parse the text, or raise UnsafeToEdit. `comments` also allows trailing commas."""
        self._lenient = comments
        self._load(text)

    def find(self, address: JsonPath) -> JsonNode | None:
        node = self.root
        for step in address:
            if isinstance(step, int):
                node = node.items[step]
                continue
            matches = [item for item in node.items if item.key == step]
            if len(matches) > 1:
                raise UnsafeToEdit(f'it has the key "{step}" twice')
            if not matches:
                return None
            node = matches[0]
        return node

    def source(self, node: JsonNode) -> str:
        return self.text[node.start : node.end]

    def is_empty(self, node: JsonNode) -> bool:
        """True for a list or object with nothing in it, not even a comment."""
        return isinstance(node.value, dict | list) and not self.source(node)[1:-1].strip()

    def append(self, container: JsonNode, value: object, key: str = "") -> None:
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
        if self.is_empty(container):
            self._load(text[:at] + item + closing + text[close:])
        elif last and last.comma is None:
            self._load(text[: last.end] + "," + text[last.end : at] + item + text[at:])
        else:
            self._load(text[:at] + item + "," * bool(last) + text[at:])

    def remove(self, address: JsonPath) -> None:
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
            raise UnsafeToEdit("a comment stands in the way")

    def replace(self, node: JsonNode, source: str) -> None:
        self._load(self.text[: node.start] + source + self.text[node.end :])

    def _indent_at(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _indent_step(self) -> str:
        return (self._indent_at(self.root.items[0].head) if self.root.items else "") or "  "

    def _load(self, text: str) -> None:
        if text.startswith("\ufeff"):
            raise UnsafeToEdit("it begins with a byte order mark, which JSON does not allow")
        self.text, self._uncommented = text, _blanked(_COMMENT, text)
        self._strict = _blanked(_TRAILING_COMMA, self._uncommented)
        try:
            json.loads(self._strict)
            self.root = self._node(self._next_token(0))
        except RecursionError:
            raise UnsafeToEdit("it is nested too deeply") from None
        except ValueError as error:
            raise self._invalid(getattr(error, "pos", 0), "an error") from None
        if self._strict != text and not self._lenient:
            at = next(at for at, letter in enumerate(text) if letter != self._strict[at])
            raise self._invalid(at, "a trailing comma" if text[at] == "," else "a comment")

    def _next_token(self, at: int) -> int:
        return next(_TOKEN.finditer(self._uncommented, at)).start()

    def _node(self, start: int) -> JsonNode:
        value, end = _DECODER.raw_decode(self._strict, start)
        node, at = JsonNode(start, end, value), start + 1
        while isinstance(value, dict | list) and (head := self._next_token(at)) < end - 1:
            key, at = "", head
            if isinstance(value, dict):
                key, at = _DECODER.raw_decode(self._strict, head)
                at = self._next_token(self._next_token(at) + 1)  # past the colon
            node.items.append(item := self._node(at))
            item.key, item.head, at = key, head, self._next_token(item.end)
            if self.text[at] == ",":
                item.comma, at = at, at + 1
        return node

    def _invalid(self, at: int, what: str) -> UnsafeToEdit:
        line = self.text.count("\n", 0, at) + 1
        return UnsafeToEdit(f"it is not valid JSON ({what} on line {line})")


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Turn matches into spaces, so that positions hold. What the first group matches is kept."""
    return pattern.sub(lambda found: found[1] or " " * len(found[0]), text)
