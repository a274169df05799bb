"""From a `Memory` to a file: whole for a new one, and only the keys concerned for an edit."""

from __future__ import annotations

import sys
from difflib import SequenceMatcher
from typing import Any

import yaml

from legendary_engine.errors import Refused
from legendary_engine.model import Anchor, BrokenFile, Memory
from legendary_engine.store import frontmatter
from legendary_engine.store.encoding import TextFile
from legendary_engine.store.reading import read_memory

_KEY_ORDER = (
    *("id", "type", "title", "created", "source", "status", "deprecated_reason", "superseded_by"),
    *("pinned", "anchors", "tags", "triggers", "distinct_from", "transcript"),
)

Position = tuple[int, int]
"""A line of the front matter and a column, both from 0."""


def new_file(memory: Memory) -> bytes:
    values = {key: getattr(memory, key) for key in _KEY_ORDER}
    text = f"---\n{_block(values)}---\n{memory.body}".rstrip("\n") + "\n"
    return _verified(TextFile(text).encode(), memory)


def edited_file(data: bytes, old: Memory, new: Memory) -> bytes:
    """Unknown keys, comments, order, encoding and line ends all stay."""
    editor = _Editor(TextFile.decode(data))
    editor.edit_mapping(editor.front.root, _differences(old, new, _KEY_ORDER))
    if new.body != old.body:
        editor.replace_body(new.body)
    return _verified(editor.result().encode(), new)


def _verified(data: bytes, wanted: Memory) -> bytes:
    """Nothing is saved that would not read back as intended."""
    found = read_memory(wanted.path, data)
    if isinstance(found, BrokenFile):
        raise Refused(f"{wanted.id} would be unreadable if saved like this: {found.problem}")
    if wrong := list(_differences(found, wanted, (*_KEY_ORDER, "body"))):
        raise Refused(f"cannot safely rewrite {wrong[0]} in {wanted.path}; edit the file by hand")
    return data


def _differences(old: object, new: object, keys: tuple[str, ...]) -> dict[str, tuple[Any, Any]]:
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


def _block(values: dict[str, Any]) -> str:
    return _dump({key: value for key, value in values.items() if value})


def _inline(value: object) -> str:
    return _dump({"k": [value]}, flow=True).strip()[len("{k: [") : -len("]}")]


def _indented(text: str, column: int) -> str:
    return "".join(" " * column + line + "\n" for line in text.split("\n")[:-1])


def _is_block(node: yaml.Node, kind: type[yaml.CollectionNode]) -> bool:
    return isinstance(node, kind) and not node.flow_style


def _start(node: yaml.Node) -> Position:
    return node.start_mark.line, node.start_mark.column


class _Editor:
    """Collects replacements by node position, then applies them to the file's own lines."""

    def __init__(self, file: TextFile) -> None:
        self.front = frontmatter.parse(file.unix_text)
        self._file = file
        self._lines = file.lines()
        self._splices: list[tuple[int, int, str]] = []

    def result(self) -> TextFile:
        text, parts, done = self._file.text, [], 0
        for start, end, new in sorted(self._splices, key=lambda splice: splice[:2]):
            parts += [text[done:start], new.replace("\n", self._file.newline)]
            done = max(done, end)
        return self._file.replace(text="".join(parts) + text[done:])

    def replace_body(self, body: str) -> None:
        fence = len(self.front.lines)
        start = self._offset((fence, len(self._lines[self.front.offset + fence].rstrip("\r\n"))))
        self._splices.append((start, len(self._file.text), f"\n{body}".rstrip("\n") + "\n"))

    def edit_mapping(self, node: yaml.Node, changes: dict[str, tuple[Any, Any]]) -> None:
        entries = {frontmatter.key_name(str(key.value)): (key, value) for key, value in node.value}
        after = (self._end(node)[0] + 1, 0)
        for name, (old, new) in changes.items():
            if name in entries:
                self._edit_entry(*entries[name], old, new)
            elif new:
                self._splice(after, after, _indented(_block({name: new}), _start(node)[1]))

    def _edit_entry(self, key: yaml.Node, node: yaml.Node, old: Any, new: Any) -> None:
        line, column = _start(key)
        after_key = (line, key.end_mark.column)
        if not new and not self.front.lines[line][:column].strip():
            self._splice((line, 0), (self._end(node)[0] + 1, 0), "")
        elif new and _is_block(node, yaml.SequenceNode) and len(node.value) == len(old or ()):
            self._edit_list(node.value, old, new)
        elif isinstance(new, tuple) and new and isinstance(new[0], Anchor):
            self._splice(after_key, self._end(node), ":\n" + _indented(_dump(new), column)[:-1])
        elif isinstance(new, str):
            self._splice(after_key, self._end(node), _dump({"k": new})[1:-1])
        else:
            value = list(new) if isinstance(new, tuple) else new
            self._splice(after_key, self._end(node), ": " + _inline(value))

    def _edit_list(self, items: list[yaml.Node], old: Any, new: Any) -> None:
        first_line = self.front.lines[self._dash_line(items[0])]
        column = len(first_line) - len(first_line.lstrip())
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            if tag == "equal":
                continue
            paired = min(end - start, new_end - new_start)
            for step in range(paired):
                self._edit_item(items[start + step], old[start + step], new[new_start + step])
            for item in items[start + paired : end]:
                self._splice((self._dash_line(item), 0), (self._end(item)[0] + 1, 0), "")
            if added := new[new_start + paired : new_end]:
                line = self._end(items[end - 1])[0] + 1 if end else self._dash_line(items[0])
                self._splice((line, 0), (line, 0), _indented(_dump(list(added)), column))

    def _edit_item(self, node: yaml.Node, old: Any, new: Any) -> None:
        if isinstance(new, Anchor) and _is_block(node, yaml.MappingNode):
            written = {frontmatter.key_name(str(key.value)): value for key, value in node.value}
            if "file" in written and ":" not in written["file"].value and "line" not in written:
                self.edit_mapping(node, _differences(old, new, Anchor._fields))
                return
        text = _indented(_dump([new]), _start(node)[1] - 2).strip().removeprefix("- ")
        self._splice(_start(node), self._end(node), text)

    def _dash_line(self, item: yaml.Node) -> int:
        line = _start(item)[0]
        while line and not self.front.lines[line].lstrip().startswith("-"):
            line -= 1
        return line

    def _end(self, node: yaml.Node) -> Position:
        """Where its content ends. A block's own mark lies past the comments that follow it."""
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

    def _splice(self, start: Position, end: Position, text: str) -> None:
        line, column = end
        if column:  # quotes added for parsing shift columns, so count from the end of the line
            own = self._lines[self.front.offset + line].rstrip("\r\n")
            column += len(own) - len(self.front.lines[line])
        self._splices.append((self._offset(start), self._offset((line, column)), text))

    def _offset(self, position: Position) -> int:
        return sum(map(len, self._lines[: self.front.offset + position[0]])) + position[1]
