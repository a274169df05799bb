"""Changes keys in a memory file's own text, and leaves every other character as it was.

A round-trip YAML library would re-indent the file, and refuse the loose forms that we read.
"""

from __future__ import annotations

import sys
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any

import yaml

from legendary_engine.base.text import TextFile
from legendary_engine.model.memory import Anchor
from legendary_engine.store import frontmatter
from legendary_engine.store.keys import ANCHOR_KEYS, key_name

Position = tuple[int, int]
"""A line of the front matter and a column, both from 0."""
Changes = dict[str, tuple[Any, Any]]
"""The old value and the new, by key."""


def differences(old: object, new: object, keys: tuple[str, ...]) -> Changes:
    pairs = {key: (getattr(old, key), getattr(new, key)) for key in keys}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


class _Dumper(yaml.SafeDumper):
    """Writes each scalar on one line, and line ranges as `[41, 77]`."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_data(self, data: object) -> yaml.Node:
        if isinstance(data, Anchor):
            data = {key: getattr(data, key) for key in Anchor._fields if getattr(data, key)}
        if isinstance(data, tuple):
            is_range = bool(data) and isinstance(data[0], int)
            return self.represent_sequence("tag:yaml.org,2002:seq", data, is_range)
        if isinstance(data, str) and not data.isprintable():
            return self.represent_scalar("tag:yaml.org,2002:str", data, '"')
        return super().represent_data(data)


def _dump(value: object, flow: bool = False) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": sys.maxsize}
    return str(yaml.dump(value, Dumper=_Dumper, default_flow_style=flow, **options))


def as_block(values: dict[str, Any]) -> str:
    return _dump({key: value for key, value in values.items() if value})


def _inline(value: object) -> str:
    return _dump({"k": [value]}, flow=True).strip()[len("{k: [") : -len("]}")]


def _indented(text: str, column: int) -> str:
    return "".join(" " * column + line + "\n" for line in text.split("\n")[:-1])


def _is_block(node: yaml.Node, kind: type[yaml.CollectionNode]) -> bool:
    return isinstance(node, kind) and not node.flow_style


def _is_flow(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and bool(node.flow_style)


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip(" \t\xa0"))


def _as_value(value: object, column: int) -> str:
    """Writes the colon and the value that follow a key in that column."""
    if isinstance(value, tuple) and value and isinstance(value[0], Anchor):
        return ":\n" + _indented(_dump(value), column)[:-1]
    return _dump({"k": value})[1:-1] if isinstance(value, str) else f": {_inline(value)}"


def _anchor_changes(node: yaml.Node, old: Anchor, new: Anchor) -> Changes:
    """Lists what differs, under the keys that this anchor was typed with."""
    written = {key_name(str(key.value)): value for key, value in node.value}
    spelling = {
        name: other
        for name, other in (("file", "path"), ("lines", "line"))
        if other in written and name not in written
    }
    if ":" in written[spelling.get("file", "file")].value:  # `file::symbol` becomes separate keys
        old = old.replace(file="", symbol="", lines=())
    return {spelling.get(k, k): pair for k, pair in differences(old, new, ANCHOR_KEYS).items()}


def _start(node: yaml.Node) -> Position:
    return node.start_mark.line, node.start_mark.column


class FrontMatterEditor:
    """Collects replacements by node position, then applies them to the file's own lines."""

    def __init__(self, file: TextFile) -> None:
        self.front = frontmatter.parse(file.unix_text)
        self._file = file
        self._lines = file.lines()
        self._line_starts = [0, *accumulate(map(len, self._lines))]
        self._newline = file.newline
        self._splices: list[tuple[int, int, str]] = []

    def result(self) -> TextFile:
        text, parts, done = self._file.text, [], 0
        for start, end, new in sorted(self._splices, key=lambda splice: splice[:2]):
            parts += [text[done:start], new.replace("\n", self._newline)]
            done = max(done, end)
        return self._file.replace(text="".join(parts) + text[done:])

    def replace_body(self, body: str) -> None:
        fence = self.front.offset + len(self.front.lines)
        start = self._line_starts[fence] + len(self._lines[fence].rstrip("\r\n"))
        self._splices.append((start, len(self._file.text), f"\n{body}".rstrip("\n") + "\n"))

    def edit_mapping(self, node: yaml.Node, changes: Changes) -> None:
        entries = {key_name(str(key.value)): (key, value) for key, value in node.value}
        # New keys last: an item added to the final list goes in at the same place, before them.
        for name, (old, new) in sorted(changes.items(), key=lambda item: item[0] not in entries):
            if name in entries:
                self._edit_entry(node, *entries[name], old, new)
            elif new and _is_flow(node):
                self._insert(self._end(node.value[-1][1]), f", {name}: {_inline(new)}")
            elif new:
                entry = _indented(as_block({name: new}), _start(node)[1])
                self._insert((self._end(node)[0] + 1, 0), entry)

    def _edit_entry(
        self, mapping: yaml.Node, key: yaml.Node, node: yaml.Node, old: Any, new: Any
    ) -> None:
        line, column = _start(key)
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        is_itemised = isinstance(new, tuple) and new and old and len(items) == len(old)
        if not new and len(mapping.value) > 1 and self._fills_its_lines(key, node):
            self._splice((line, 0), (self._end(node)[0] + 1, 0), "")
        elif is_itemised and isinstance(node, yaml.SequenceNode):
            self._edit_list(node, old, new)
        elif is_itemised and len(new) == 1 and _is_block(node, yaml.MappingNode):
            self._edit_item(node, old[0], new[0], in_flow=False)
        else:
            text = f": {_inline(new)}" if _is_flow(mapping) else _as_value(new, column)
            self._splice((line, key.end_mark.column), self._end(node), text)

    def _fills_its_lines(self, key: yaml.Node, node: yaml.Node) -> bool:
        """Tells whether an entry shares its lines with no dash, comment or other entry."""
        (first, start), (last, end) = _start(key), self._end(node)
        return not (self.front.lines[first][:start] + self.front.lines[last][end:]).strip()

    def _edit_list(self, node: yaml.Node, old: Any, new: Any) -> None:
        items, in_flow = node.value, _is_flow(node)
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            if tag == "equal":
                continue
            paired = min(end - start, new_end - new_start)
            for at in range(paired):
                self._edit_item(items[start + at], old[start + at], new[new_start + at], in_flow)
            replace = self._replace_flow_items if in_flow else self._replace_block_items
            replace(items, start + paired, end, list(new[new_start + paired : new_end]))

    def _replace_block_items(self, items: list[Any], start: int, end: int, new: list[Any]) -> None:
        for item in items[start:end]:
            self._splice((self._dash_line(item), 0), (self._end(item)[0] + 1, 0), "")
        if new:
            first = self._dash_line(items[0])
            line = self._end(items[end - 1])[0] + 1 if end else first
            self._insert((line, 0), _indented(_dump(new), _margin(self.front.lines[first])))

    def _replace_flow_items(self, items: list[Any], start: int, end: int, new: list[Any]) -> None:
        if start:
            text = "".join(f", {_inline(value)}" for value in new)
            self._splice(self._end(items[start - 1]), self._end(items[end - 1]), text)
        else:
            text = "".join(f"{_inline(value)}, " for value in new)
            self._splice(_start(items[0]), _start(items[end]), text)

    def _edit_item(self, node: yaml.Node, old: Any, new: Any, in_flow: bool) -> None:
        has_braces = _is_flow(node) and self.front.lines[_start(node)[0]][_start(node)[1]] == "{"
        if isinstance(new, Anchor) and (has_braces or _is_block(node, yaml.MappingNode)):
            self.edit_mapping(node, _anchor_changes(node, old, new))
        elif in_flow:
            self._splice(_start(node), self._end(node), _inline(new))
        else:
            text = _indented(_dump([new]), _start(node)[1] - 2).strip().removeprefix("- ")
            self._splice(_start(node), self._end(node), text)

    def _dash_line(self, item: yaml.Node) -> int:
        line = _start(item)[0]
        while line and not self.front.lines[line].lstrip().startswith("-"):
            line -= 1
        return line

    def _end(self, node: yaml.Node) -> Position:
        """Finds where a node's content ends. A block's own mark lies past any comments below."""
        if _is_block(node, yaml.CollectionNode):
            last = node.value[-1]
            nodes = last if isinstance(last, tuple) else (last,)
            # An alias carries the marks of the earlier node that it names, or even of its parent.
            ends = (
                self._end(part)
                for part in nodes
                if _start(part) >= _start(node) and part is not node
            )
            return max(ends, default=_start(node))
        line, column = node.end_mark.line, node.end_mark.column
        while column == 0 and line > _start(node)[0]:
            line -= 1
            column = len(self.front.lines[line])
        return line, column

    def _insert(self, position: Position, text: str) -> None:
        self._splice(position, position, text)

    def _splice(self, start: Position, end: Position, text: str) -> None:
        self._splices.append((self._offset(start), self._offset(end), text))

    def _offset(self, position: Position) -> int:
        """Maps a parsed position to the file, whose line may lack quotes or spaces we added."""
        line, column = position
        start = self._line_starts[self.front.offset + line]
        if not column:
            return start
        own, parsed = self._lines[self.front.offset + line].rstrip("\r\n"), self.front.lines[line]
        first_quote = parsed.find("'")
        if 0 <= first_quote < column:
            return start + column + len(own) - len(parsed)
        if (key := frontmatter.UNSPACED_KEY.match(own)) and column > key.end():
            column -= 1
        return start + column + _margin(own) - _margin(parsed)
