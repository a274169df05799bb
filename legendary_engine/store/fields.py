"""Reads the values of a memory's front matter, in each of the forms that people type them."""

from __future__ import annotations

import re
from typing import NoReturn, TypeVar

import yaml

from legendary_engine.model import limits
from legendary_engine.model.memory import FileWarning, Lines
from legendary_engine.store.frontmatter import FrontMatter, Unreadable
from legendary_engine.store.keys import key_name, key_problem

T = TypeVar("T")

MAX_WARNINGS = 20

_NULLS = ("", "~", "null", "Null", "NULL")
_LINES = re.compile(r"L?(\d{1,9})(?:\s*(?:[-\u2013,:;]|\.\.|to|\s)\s*L?(\d{1,9}))?", re.I)


class Fields:
    """The values of one YAML mapping, each read as the kind that its key calls for."""

    def __init__(
        self,
        front: FrontMatter,
        node: yaml.Node,
        known: frozenset[str],
        warnings: list[FileWarning],
    ) -> None:
        """Adds to `warnings` the keys that look like a typo."""
        if not isinstance(node, yaml.MappingNode):
            raise Unreadable("expected `key: value` lines here", front.line_of(node))
        self._front = front
        self._nodes: dict[str, yaml.Node] = {}
        self._repeated: dict[str, yaml.Node] = {}
        for key, value in node.value:
            name = key_name(key.value) if isinstance(key.value, str) else ""
            if name in self._nodes and self._nodes[name].value != value.value:
                self._repeated[name] = key
            self._nodes[name] = value
        if not known.issuperset(self._nodes):
            if "<<" in self._nodes:
                self.refuse("<<", "YAML's merge key is not read; write the keys out")
            missing = known.difference(self._nodes)
            for name in [name for name in self._nodes if name not in known][:MAX_WARNINGS]:
                if problem := key_problem(name, missing):
                    warnings.append(FileWarning(self.line(name), f"`{name[:40]}` {problem}"))

    def has(self, key: str) -> bool:
        return key in self._nodes

    def line(self, key: str) -> int:
        return self._front.line_of(self._repeated.get(key) or self._nodes[key])

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise Unreadable(f"{key}: {problem}", self.line(key))

    def text(self, key: str) -> str | None:
        node = self._node(key)
        return self._scalar(key, node) or None if node else None

    def choice(self, key: str, allowed: dict[str, T], default: T) -> T:
        text = self.text(key)
        if text and text.lower() not in allowed:
            self.refuse(key, f"`{text[:40]}` is not one of {', '.join(allowed)}")
        return allowed[text.lower()] if text else default

    def items(self, key: str, limit: int) -> list[yaml.Node]:
        """Reads a list, for which a single value may stand."""
        node = self._node(key)
        items = node.value if isinstance(node, yaml.SequenceNode) else [node] if node else []
        return self._at_most(limit, key, items)

    def anchor_nodes(self) -> list[yaml.Node]:
        """Reads the anchors. One string may hold several, unless its commas are a signature's."""
        node = self._node("anchors")
        if not isinstance(node, yaml.ScalarNode) or node.style or re.search("[(<{]", node.value):
            return self.items("anchors", limits.MAX_ANCHORS)
        places = self._at_most(limits.MAX_ANCHORS, "anchors", node.value.split(", "))
        return [yaml.ScalarNode(node.tag, at, node.start_mark, node.end_mark) for at in places]

    def texts(self, key: str, limit: int) -> list[str]:
        return [self._scalar(key, node) for node in self.items(key, limit)]

    def rules(self, key: str) -> tuple[str, ...]:
        """Reads a list of rules, or a block of text with one on each line."""
        lines = [line for text in self.texts(key, limits.MAX_RULES) for line in text.split("\n")]
        found = self._at_most(limits.MAX_RULES, key, [line.strip() for line in lines])
        if any(len(rule) > limits.MAX_RULE_CHARS for rule in found):
            self.refuse(key, f"a rule is past the limit of {limits.MAX_RULE_CHARS} characters")
        return tuple(filter(None, found))

    def words(self, key: str, limit: int) -> tuple[str, ...]:
        """Reads a list, or one string of items between commas, semicolons or else spaces."""
        found = self.texts(key, limit)
        if found and isinstance(self._nodes[key], yaml.ScalarNode):
            found = re.split(r"[,;]" if re.search(r"[,;]", found[0]) else r"\s", found[0])
        return tuple(self._at_most(limit, key, list(filter(None, map(str.strip, found)))))

    def lines(self) -> Lines | None:
        key = "lines" if "lines" in self._nodes else "line"
        text = "-".join(self.texts(key, 2))
        if not text:
            return None
        found = _LINES.fullmatch(text)
        if not found or not 0 < int(found[1]) <= int(found[2] or found[1]):
            self.refuse(key, f"`{text[:40]}` is not a range; write [first, last]")
        return int(found[1]), int(found[2] or found[1])

    def _at_most(self, limit: int, key: str, items: list[T]) -> list[T]:
        if len(items) > limit:
            self.refuse(key, f"{len(items)} entries are past the limit of {limit}")
        return items

    def _node(self, key: str) -> yaml.Node | None:
        if key in self._repeated:
            self.refuse(key, "given twice, with different values; keep one")
        node = self._nodes.get(key)
        if isinstance(node, yaml.ScalarNode) and not node.style and node.value in _NULLS:
            return None
        return node

    def _scalar(self, key: str, node: yaml.Node) -> str:
        if isinstance(node, yaml.ScalarNode):
            return str(node.value).strip()
        if isinstance(node, yaml.MappingNode) and len(node.value) == 1:
            before, after = node.value[0]  # `[KeyError: sku]` is a mapping to YAML
            if isinstance(before.value, str) and isinstance(after.value, str):
                quote = after.style or ""
                return f"{before.value}: {quote}{after.value}{quote}".strip()
        raise Unreadable(f"{key}: expected text; put it in quotes", self._front.line_of(node))
