"""The JSON of the command line and the MCP tools. A shape may gain keys, and never loses one."""

from __future__ import annotations

from legendary_engine.base.errors import Refused
from legendary_engine.model.memory import Anchor, NewMemory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from legendary_engine.model.memory import AnchorCheck, BrokenFile, Change, CheckedMemory
    from legendary_engine.model.results import MatchResult, Review, Saved

    Json = dict[str, Any]

_PRINTED_ON_ANCHORS = (
    *("staleness", "changed_since", "current_lines", "reason", "candidates"),
    *("confidence", "certain", "diff", "commits", "note"),
)
"""An anchor or a candidate may be handed back just as it was printed."""


def memory_json(checked: CheckedMemory) -> Json:
    memory = checked.memory
    shape = {
        "id": memory.id,
        "type": memory.type,
        "title": memory.title,
        "body": memory.body,
        "tags": memory.tags,
        "triggers": memory.triggers,
        "staleness": checked.verdict,
        "anchors": [_check_json(check) for check in checked.checks],
        "created": memory.created or None,
        "source": memory.source,
        "status": "active" if memory.active else "deprecated",
        "pinned": memory.pinned,
        "path": memory.path,
    }
    for key in ("deprecated_reason", "superseded_by", "transcript"):
        if value := getattr(memory, key):
            shape[key] = value
    if memory.flaws:
        shape["warnings"] = [{"line": flaw.line, "problem": flaw.problem} for flaw in memory.flaws]
    return shape


def _check_json(check: AnchorCheck) -> Json:
    shape = {
        **vars(check.anchor),
        "staleness": check.verdict,
        "current_lines": check.lines,
        "candidates": [dict(vars(candidate)) for candidate in check.candidates],
    }
    return {**shape, "reason": check.reason} if check.reason else shape


def anchor_json(anchor: Anchor) -> Json:
    return {key: getattr(anchor, key) for key in Anchor._fields if getattr(anchor, key)}


def broken_json(file: BrokenFile) -> Json:
    return {"path": file.path, "staleness": "broken", "problem": file.problem, "line": file.line}


def review_json(review: Review) -> Json:
    shape = memory_json(review.checked)
    for anchor, check, change in zip(
        shape["anchors"], review.checked.checks, review.changes, strict=True
    ):
        if check.in_doubt:
            anchor.update(_change_json(change))
    shape["supersedes"] = [memory.id for memory in review.supersedes]
    if review.successor:
        shape["current"] = review.successor.id
    return shape


def _change_json(change: Change) -> Json:
    from legendary_engine.service.diffs import unified_diff

    shape = {"diff": unified_diff(change), "commits": [dict(vars(c)) for c in change.commits]}
    return {**shape, "note": change.note} if change.note else shape


def saved_json(saved: Saved) -> Json:
    shape: Json = {"id": saved.memory.id, "anchors": list(map(anchor_json, saved.memory.anchors))}
    extras = {
        "existing": not saved.is_new,
        "trigger_warnings": saved.trigger_warnings,
        "similar": [{"id": memory.id, "title": memory.title} for memory in saved.similar],
        "notes": saved.notes,
    }
    return shape | {key: value for key, value in extras.items() if value}


def match_json(result: MatchResult) -> Json:
    fired = [
        {
            "id": firing.memory.id,
            "title": firing.memory.title,
            **{k: v for k, v in vars(firing.match).items() if k not in ("held_back", "rank")},
        }
        for firing in result.fired
    ]
    near = [{"id": m.id, "title": m.title, **vars(miss)} for m, miss in result.near_misses]
    return {"fired": fired, "near_misses": near, "context": result.context}


def request_from_json(shape: object, source: str = "agent") -> NewMemory:
    """From the MCP tool's fields, plus `created`, `pinned`, `source` and `transcript`."""
    if not isinstance(shape, dict):
        raise Refused('expected an object such as {"type": "decision", "title": "", "body": ""}')

    def field(key: str, kind: type, default: Any = None) -> Any:
        value = shape.get(key)
        if value is not None and not isinstance(value, kind):
            wanted = {str: "a string", list: "a list", bool: "true or false"}[kind]
            raise Refused(f"`{key}` must be {wanted}")
        return default if value is None else value

    def texts(key: str) -> tuple[str, ...]:
        values = [shape[key]] if isinstance(shape.get(key), str) else field(key, list, [])
        if not all(isinstance(value, str) for value in values):
            raise Refused(f"`{key}` must be a list of strings")
        return tuple(values)

    source = field("source", str, source)
    if source not in ("agent", "human", "auto-extract"):
        raise Refused("`source` must be agent, human or auto-extract")
    return NewMemory(
        type=field("type", str, "episode" if shape.get("triggers") else "decision"),
        title=field("title", str, ""),
        body=field("body", str, ""),
        anchors=tuple(map(anchor_from_json, field("anchors", list, []))),
        tags=texts("tags"),
        triggers=texts("triggers"),
        supersedes=field("supersedes", str),
        pinned=field("pinned", bool, False),
        source=source,
        created=field("created", str),
        transcript=field("transcript", str),
    )


def anchor_from_json(shape: object) -> Anchor:
    """From `{file, symbol?, lines?}`, or from the way that people type one."""
    from legendary_engine.anchors.spec import parse_anchor

    if isinstance(shape, str):
        return parse_anchor(shape)
    if not isinstance(shape, dict) or not isinstance(shape.get("file"), str):
        raise Refused(
            'an anchor is {"file": "src/app.py", "symbol": "Class.method"}; `file` is needed'
        )
    if unknown := shape.keys() - {*Anchor._fields, *_PRINTED_ON_ANCHORS}:
        raise Refused(f"an anchor has no `{min(unknown)}`; its keys are file, symbol and lines")
    symbol, lines = shape.get("symbol"), shape.get("lines")
    if symbol is not None and not isinstance(symbol, str):
        raise Refused("an anchor's `symbol` must be a string such as Class.method")
    is_pair = isinstance(lines, (list, tuple)) and len(lines) == 2
    if lines and not (is_pair and all(type(line) is int for line in lines)):
        raise Refused("an anchor's `lines` must be [first, last], counted from 1")
    place = parse_anchor(shape["file"])
    return Anchor(place.file, symbol or place.symbol, tuple(lines) if lines else place.lines)
