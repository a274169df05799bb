"""Seeded refactorings of real source, with a record of where each function went.

Functions are found with the grammars directly, so the truth owes nothing to the engine.
"""

from __future__ import annotations

import importlib
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tree_sitter import Language, Node, Parser

MOVES = ("file renamed", "moved to another file", "moved and edited")
NEW_NAMES = (
    "renamed",
    "class renamed",
    "moved to another class",
    "moved and renamed",
    "moved, renamed and edited",
)
DELETED = "deleted"

_FUNCTIONS = {
    "function_definition", "function_declaration", "function_item", "method_declaration",
    "method_definition", "constructor_declaration",
}  # fmt: skip
_CLASSES = {
    "class_definition", "class_declaration", "abstract_class_declaration", "interface_declaration",
    "enum_declaration", "impl_item", "trait_item", "mod_item",
}  # fmt: skip
_WRAPPERS = {
    "export_statement", "decorated_definition", "class_body", "interface_body", "enum_body",
    "enum_body_declarations", "declaration_list", "block",
}  # fmt: skip
_PREAMBLE = {"attribute_item", "decorator", "line_comment", "block_comment", "comment"}
_WORDS = ("fetch", "build", "apply", "derive", "gather", "probe", "settle", "weigh", "route")


@dataclass(frozen=True)
class Function:
    file: str
    scope: tuple[str, ...]
    name: str
    start: int
    """In bytes, from the start of its first line, comments and attributes included."""
    end: int
    name_at: int
    lines: tuple[int, int]
    last_statement: int
    identifiers: tuple[str, ...]
    constructor: bool
    trait: bytes | None

    @property
    def symbol(self) -> str:
        return ".".join((*self.scope, self.name))


@dataclass
class Case:
    function: Function
    kind: str
    file: str | None = None
    line: int = 0
    """The line that holds its name afterwards."""


def functions(language: str, file: str, data: bytes) -> list[Function]:
    grammar = importlib.import_module(f"tree_sitter_{language}")
    entry = grammar.language_typescript if language == "typescript" else grammar.language
    root = Parser(Language(entry())).parse(data).root_node
    found = [] if root.has_error else list(_functions(root, (), file, data))
    # A getter and its setter, or the variants for two platforms, are one thing to an anchor.
    parts = Counter((function.symbol, function.trait) for function in found)
    return [f for f in found if language == "java" or parts[f.symbol, f.trait] == 1]


def _functions(parent: Node, scope: tuple[str, ...], file: str, data: bytes) -> Iterator[Function]:
    for node in parent.named_children:
        name = node.child_by_field_name("type" if node.type == "impl_item" else "name")
        body = node.child_by_field_name("body")
        if node.type in _WRAPPERS:
            yield from _functions(node, scope, file, data)
        elif node.type in _CLASSES and (named := _type_name(name)):
            yield from _functions(node, (*scope, named), file, data)
        elif node.type in _FUNCTIONS and name and body:
            first = node = parent if parent.type.startswith(("export", "decorated")) else node
            while (above := first.prev_named_sibling) and (
                above.type in _PREAMBLE or _is_overload_signature(above)
            ):
                first = above
            start = data.rfind(b"\n", 0, first.start_byte) + 1
            end = data.find(b"\n", node.end_byte) + 1
            if not end or (data[start : first.start_byte] + data[node.end_byte : end]).strip():
                continue  # it shares a line with something else
            receiver = _leaves(node.child_by_field_name("receiver"), "type_identifier")[:1]
            text = data[name.start_byte : name.end_byte].decode()
            statements = [child for child in body.named_children if child.type not in _PREAMBLE]
            yield Function(
                file,
                (*scope, *receiver),
                text,
                start,
                end,
                name.start_byte,
                (node.start_point[0] + 1, node.end_point[0] + 1),
                statements[-1].start_byte if statements else body.end_byte - 1,
                tuple(_leaves(body, "identifier")),
                node.type == "constructor_declaration" or text in ("constructor", "__init__"),
                trait.text
                if (trait := (parent.parent or parent).child_by_field_name("trait"))
                else None,
            )


def _type_name(node: Node | None) -> str | None:
    """`File` for `&'a fs::File<T>`."""
    while node and node.child_count:
        node = node.child_by_field_name("name") or node.child_by_field_name("type")
    return next(iter(_leaves(node, "identifier")), None)


def _is_overload_signature(node: Node) -> bool:
    declared = node.child_by_field_name("declaration") or node
    return declared.type in ("function_signature", "method_signature")


def _leaves(node: Node | None, ending: str) -> list[str]:
    if node is None or node.child_count == 0:
        return [node.text.decode()] if node and node.text and node.type.endswith(ending) else []
    return [text for child in node.children for text in _leaves(child, ending)]


_HERE = b"\0%d\0"
"""Rides before a function's name through every rewrite, and is taken out last."""


@dataclass
class Refactoring:
    language: str
    sources: Mapping[str, bytes]
    rng: random.Random
    cases: list[Case] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._found = {f: functions(self.language, f, data) for f, data in self.sources.items()}
        self._edits: dict[str, list[tuple[int, int, bytes]]] = defaultdict(list)
        self._new_paths: dict[str, str] = {}
        self._new_classes: dict[str, tuple[str, str]] = {}
        self._taken = {(f.file, f.symbol) for found in self._found.values() for f in found}
        self._whole = self.rng.sample(sorted(self._found), len(self._found) // 4)
        self._loose = [f for file in self._found.keys() - self._whole for f in self._found[file]]
        self._loose.sort(key=lambda function: (function.file, function.start))

    def apply(self, each: int) -> dict[str, bytes]:
        """The files after about `each` changes of every kind, and as many edits in place."""
        for turn, file in enumerate(self._whole):
            self._rename_whole(file, with_class=turn % 2 == 1, count=2 * each // len(self._whole))
        waiting = self.rng.sample(self._loose, len(self._loose))
        kinds = (*MOVES[1:], NEW_NAMES[0], *NEW_NAMES[2:], DELETED, "edited")
        for kind in kinds * min(each, len(waiting) // 20):
            while waiting and not self._change(waiting.pop(), kind):
                pass
        return dict(map(self._rewrite, self.sources))

    def _rename_whole(self, file: str, with_class: bool, count: int) -> None:
        path, inside = PurePosixPath(file), self._found[file]
        classes = sorted({name for function in inside for name in function.scope})
        if with_class and classes:
            old = self.rng.choice(classes)
            self._new_classes[file] = old, (new := self._fresh_name().capitalize())
            inside = [function for function in inside if old in function.scope]
            if path.stem == old:
                self._new_paths[file] = str(path.with_stem(new))
        else:
            self._new_paths[file] = f"{self._fresh_name()}/{self._fresh_name()}{path.suffix}"
        kind = "class renamed" if file in self._new_classes else "file renamed"
        for function in self.rng.sample(inside, min(len(inside), count + 2)):
            self._edits[file].append(
                (function.name_at, function.name_at, self._track(function, kind))
            )

    def _change(self, function: Function, kind: str) -> bool:
        if function.constructor and kind != DELETED:
            return False
        beside = self._destination(function, kind) if kind.startswith("moved") else None
        if kind.startswith("moved") and beside is None:
            return False
        data = self.sources[function.file]
        mark = self._track(function, kind) if kind != "edited" else b""
        head = data[function.start : function.name_at]
        rest = data[function.name_at : function.end]
        if "edited" in kind:
            rest = self._edit(function, rest)
        if "renamed" in kind:
            name = self._fresh_name()
            head, rest = (_substitute(part, function.name, name) for part in (head, rest))
        if beside and function.scope and self.language == "go":
            head = _substitute(head, function.scope[0], beside.scope[0])
        text = b"" if kind == DELETED else head + mark + rest
        if beside:
            self._edits[beside.file].append((beside.end, beside.end, b"\n" + text))
            text = b""
        self._edits[function.file].append((function.start, function.end, text))
        return True

    def _destination(self, function: Function, kind: str) -> Function | None:
        """A function to put this one after."""
        to_class = kind == "moved to another class"
        if to_class and not function.scope:
            return None
        for other in self.rng.sample(self._loose, min(200, len(self._loose))):
            place = other.file, ".".join((*other.scope, function.name))
            alike = len(other.scope) == len(function.scope)
            apart = other.scope != function.scope if to_class else other.file != function.file
            if alike and apart and place not in self._taken and self._level(other, function):
                self._taken.add(place)
                return other
        return None

    def _level(self, one: Function, other: Function) -> bool:
        """Whether one can be pasted after the other with no change of indentation."""
        if self.language != "python":
            return True
        indents = (re.match(rb"\s*", self.sources[f.file][f.start : f.end]) for f in (one, other))
        return len({indent and indent[0] for indent in indents}) == 1

    def _edit(self, function: Function, text: bytes) -> bytes:
        """Adds a statement, and renames something that the body uses."""
        at = function.last_statement - function.name_at
        before = text[text.rfind(b"\n", 0, at) + 1 : at]
        ending = b"; " if before.strip() else b";\n" + before
        text = text[:at] + f"{self._fresh_name()}(1)".encode() + ending + text[at:]
        others = [name for name in function.identifiers if name != function.name]
        return _substitute(text, self.rng.choice(others), self._fresh_name()) if others else text

    def _track(self, function: Function, kind: str) -> bytes:
        self.cases.append(Case(function, kind))
        return _HERE % (len(self.cases) - 1)

    def _fresh_name(self) -> str:
        return "".join(self.rng.sample(_WORDS, 2)) + str(self.rng.randrange(1000))

    def _rewrite(self, file: str) -> tuple[str, bytes]:
        data = self.sources[file]
        for start, end, text in sorted(self._edits[file], reverse=True):
            data = data[:start] + text + data[end:]
        if file in self._new_classes:
            data = _substitute(data, *self._new_classes[file])
        path, pieces, line = self._new_paths.get(file, file), data.split(b"\0"), 1
        for text, number in zip(pieces[::2], pieces[1::2], strict=False):
            line += text.count(b"\n")
            self.cases[int(number)].file, self.cases[int(number)].line = path, line
        return path, b"".join(pieces[::2])


def _substitute(text: bytes, old: str, new: str) -> bytes:
    return re.sub(rb"(?<![\w$#])%s(?![\w$])" % re.escape(old.encode()), new.encode(), text)
