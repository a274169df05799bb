"""Turns a file's bytes into a `Memory`. It accepts what is unambiguous, and explains the rest."""

from __future__ import annotations

import re

import yaml

from legendary_engine.base import standins
from legendary_engine.base.errors import Refused
from legendary_engine.base.text import SWITCH_WORDS, TextFile
from legendary_engine.model import limits
from legendary_engine.model.anchor_syntax import clean_path, parse_anchor
from legendary_engine.model.memory import MEMORY_TYPES, Anchor, BrokenFile, FileWarning, Memory
from legendary_engine.rules.lint import problems
from legendary_engine.secrets import find_secrets, redact, redact_trigger
from legendary_engine.store import dates, frontmatter, merge_conflicts
from legendary_engine.store.fields import MAX_WARNINGS, Fields
from legendary_engine.store.frontmatter import FrontMatter, Unreadable
from legendary_engine.store.keys import ANCHOR_KEYS, MEMORY_KEYS

TYPE_NAMES = {name: name for name in MEMORY_TYPES} | {
    "convention": "decision",
    "reference": "decision",
}
_STATUSES = {"active": "active", "deprecated": "deprecated"}
_COMMIT = re.compile(r"[0-9a-f]{4,64}")
_NOT_IN_ID = re.compile(r"[^\w.-]+")
_MEMORY_KEYS = frozenset(MEMORY_KEYS)
_ANCHOR_KEYS = frozenset((*ANCHOR_KEYS, "path", "line"))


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
    fields = Fields(front, front.root, _MEMORY_KEYS, warnings)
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
    return _with_rules(memory, fields, warnings).replace(warnings=tuple(warnings[:MAX_WARNINGS]))


def _with_rules(memory: Memory, fields: Fields, warnings: list[FileWarning]) -> Memory:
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
        fields = Fields(front, node, _ANCHOR_KEYS, warnings)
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
