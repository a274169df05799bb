"""Turns a file's bytes into a `Memory`. It accepts what is unambiguous, and explains the rest."""

from __future__ import annotations

import re
from typing import NoReturn, TypeVar

import yaml

from legendary_engine.base import standins
from legendary_engine.base.errors import Refused
from legendary_engine.base.text import SWITCH_WORDS, TextFile
from legendary_engine.model import limits
from legendary_engine.model.anchor_syntax import clean_path, parse_anchor
from legendary_engine.model.memory import (
    MEMORY_TYPES,
    Anchor,
    BrokenFile,
    FileWarning,
    Lines,
    Memory,
)
from legendary_engine.rules.lint import problems
from legendary_engine.secrets import find_secrets, redact, redact_trigger
from legendary_engine.store import dates, frontmatter, merge_conflicts
from legendary_engine.store.frontmatter import FrontMatter, Unreadable
from legendary_engine.store.keys import ANCHOR_KEYS, MEMORY_KEYS, key_name, key_problem

T = TypeVar("T")

TYPE_NAMES = {name: name for name in MEMORY_TYPES} | {
    "convention": "decision",
    "reference": "decision",
}
_STATUSES = {"active": "active", "deprecated": "deprecated"}
_NULLS = ("", "~", "null", "Null", "NULL")
_COMMIT = re.compile(r"[0-9a-f]{4,64}")
_LINES = re.compile(r"L?(\d{1,9})(?:\s*(?:[-\u2013,:;]|\.\.|to|\s)\s*L?(\d{1,9}))?", re.I)
_NOT_IN_ID = re.compile(r"[^\w.-]+")
_MEMORY_KEYS = frozenset(MEMORY_KEYS)
_ANCHOR_KEYS = frozenset((*ANCHOR_KEYS, "path", "line"))
_MAX_WARNINGS = 20


def read_memory(path: str, data: bytes) -> Memory | BrokenFile:
    """Parses a memory file. A secret in it is redacted, and noted among the warnings."""
    text = TextFile.decode(data).unix_text
    try:
        if line := merge_conflicts.first_marker(text):
            raise Unreadable(
                "unresolved merge conflict; `legendary reanchor --auto` settles one that is only"
                " about anchors, and any other needs an editor",
                line,
            )
        front = frontmatter.parse(text)
        if found := find_secrets(text):
            _redact_values(front.root, set())
        memory = _memory(path, front)
    except Unreadable as error:
        return BrokenFile(path, redact(error.problem), error.line)
    secrets = [
        FileWarning(secret.line, f"holds a secret ({secret.kind}); remove it and rotate it", True)
        for secret in found
    ]
    # YAML's quoting, escapes and folded lines can hide one from a search of the file's text.
    values = (memory.title, memory.deprecated_reason, memory.confirmed_reason)
    patterns = memory.focus + memory.fix + memory.triggers + memory.commands + memory.avoid
    if not secrets and any(v and v not in text and find_secrets(v) for v in values + patterns):
        secrets = [
            FileWarning(1, "holds a secret in its front matter; remove it and rotate it", True)
        ]
    return redacted(memory).replace(warnings=(*memory.warnings, *secrets)) if secrets else memory


def redacted(memory: Memory) -> Memory:
    return memory.replace(
        title=redact(memory.title),
        body=redact(memory.body),
        tags=tuple(map(redact, memory.tags)),
        triggers=tuple(map(redact_trigger, memory.triggers)),
        commands=tuple(map(redact_trigger, memory.commands)),
        avoid=tuple(map(redact_trigger, memory.avoid)),
        transcript=memory.transcript and redact(memory.transcript),
        deprecated_reason=memory.deprecated_reason and redact(memory.deprecated_reason),
        focus=tuple(map(redact, memory.focus)),
        fix=tuple(map(redact, memory.fix)),
        confirmed_reason=memory.confirmed_reason and redact(memory.confirmed_reason),
    )


def id_from_name(path: str) -> str:
    name = path.rpartition("/")[2].rpartition(".")[0]
    return _clean_id(name) or f"mem-{standins.digest(name)[:8]}"


def _clean_id(text: str) -> str:
    """Makes an id that a shell takes as one word, and never as an option."""
    name = _NOT_IN_ID.sub("-", text.strip()).lstrip("-")[:100]
    return name.lower() if name[:4].lower() == "mem-" else name


def _redact_values(node: yaml.Node, seen: set[yaml.Node]) -> None:
    """Redacts each value while it is whole: once cut or lowered, a secret is not recognised."""
    if isinstance(node, yaml.ScalarNode):
        node.value = redact(node.value)
    elif node not in seen:
        seen.add(node)
        for entry in node.value:
            for part in entry if isinstance(entry, tuple) else (entry,):
                _redact_values(part, seen)


def _memory(path: str, front: FrontMatter) -> Memory:
    warnings = list(front.warnings)
    fields = _Fields(front, front.root, _MEMORY_KEYS, warnings)
    try:
        created = dates.normalise(text) if (text := fields.text("created")) else ""
    except ValueError as error:
        created = ""
        warnings.append(FileWarning(fields.line("created"), str(error)))
    triggers = tuple(filter(None, fields.texts("triggers", limits.MAX_TRIGGERS)))
    if any(len(trigger) > limits.MAX_TRIGGER_CHARS for trigger in triggers):
        fields.refuse("triggers", f"one is past the limit of {limits.MAX_TRIGGER_CHARS} characters")
    title = fields.text("title") or front.body.strip().partition("\n")[0].lstrip("# ")
    if not title:
        raise Unreadable("there is no title; add `title: ...`", front.offset + 1)
    memory = Memory(
        id=_clean_id(fields.text("id") or "") or id_from_name(path),
        type=fields.choice("type", TYPE_NAMES, "episode" if triggers else "decision"),  # type: ignore[arg-type]
        title=title,
        body=front.body,
        created=created,
        source=(fields.text("source") or "agent").lower(),
        status=fields.choice("status", _STATUSES, "active"),
        pinned=fields.choice("pinned", SWITCH_WORDS, False),
        anchors=tuple(_anchor(front, node, warnings) for node in fields.anchor_nodes()),
        tags=fields.words("tags", limits.MAX_TAGS),
        triggers=triggers,
        transcript=fields.text("transcript"),
        deprecated_reason=fields.text("deprecated_reason"),
        superseded_by=_clean_id(fields.text("superseded_by") or "") or None,
        distinct_from=tuple(map(_clean_id, fields.words("distinct_from", limits.MAX_YAML_VALUES))),
        focus=tuple(filter(None, fields.texts("focus", limits.MAX_FOCUS_LINES))),
        fix=tuple(filter(None, fields.texts("fix", limits.MAX_FOCUS_LINES))),
        confirmed_reason=fields.text("confirmed_reason"),
        path=path,
    )
    return _with_rules(memory, fields, warnings).replace(warnings=tuple(warnings[:_MAX_WARNINGS]))


def _with_rules(memory: Memory, fields: _Fields, warnings: list[FileWarning]) -> Memory:
    """Adds `commands`, `avoid` and `stop`. A fault in them is only a warning.

    In a file of release 1.0.0, these keys may be someone's own, with any value.
    """
    for key in filter(fields.has, ("commands", "avoid", "stop")):
        try:
            value = fields.choice(key, SWITCH_WORDS, False) if key == "stop" else fields.rules(key)
        except Unreadable as error:
            warnings.append(FileWarning(error.line, redact(f"{error.problem}; it is ignored")))
        else:
            memory = memory.replace(**{key: value})
            if key != "stop" and "" in fields.texts(key, limits.MAX_RULES):
                problem = f"a rule in `{key}` is empty; put one that starts with `#` in quotes"
                warnings.append(FileWarning(fields.line(key), problem))
    warnings += [FileWarning(fields.line(key), problem) for key, problem in problems(memory)]
    return memory


def _anchor(front: FrontMatter, node: yaml.Node, warnings: list[FileWarning]) -> Anchor:
    try:
        if isinstance(node, yaml.ScalarNode):
            return parse_anchor(node.value)
        fields = _Fields(front, node, _ANCHOR_KEYS, warnings)
        file = fields.text("file") or fields.text("path")
        if not file:
            raise Refused("an anchor needs a `file`")
        place = parse_anchor(file) if ":" in file or "#L" in file else Anchor(clean_path(file))
    except Refused as error:
        raise Unreadable(str(error), front.line_of(node)) from None
    commit = (fields.text("commit") or "").lower()
    return Anchor(
        place.file,
        fields.text("symbol") or place.symbol,
        fields.lines() or place.lines,
        commit if _COMMIT.fullmatch(commit) else None,
        (fields.text("content_hash") or "").lower() or None,
        (fields.text("fingerprint") or "").lower() or None,
        fields.text("constants") or None,
    )


class _Fields:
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
            for name in [name for name in self._nodes if name not in known][:_MAX_WARNINGS]:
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
