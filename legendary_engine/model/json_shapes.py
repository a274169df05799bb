"""The JSON of the command line and the MCP tools. A shape may gain keys, and never loses one."""

from __future__ import annotations

from legendary_engine.model.memory import Anchor, RelatedChange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from legendary_engine.model.drafts import Waiting
    from legendary_engine.model.matches import MatchResult
    from legendary_engine.model.memory import AnchorCheck, BrokenFile, Change, CheckedMemory
    from legendary_engine.model.results import Review, Saved

    Json = dict[str, Any]

_MATCH_KEYS = ("trigger", "line", "line_number", "tier", "differences")


def memory_json(checked: CheckedMemory) -> Json:
    memory = checked.memory
    shape = {
        "id": memory.id,
        "type": memory.type,
        "title": memory.title,
        "body": memory.body,
        "tags": memory.tags,
        "triggers": memory.triggers,
        "commands": memory.commands,
        "avoid": memory.avoid,
        "stop": memory.stop,
        "staleness": checked.verdict,
        "anchors": [_check_json(check) for check in checked.checks],
        "created": memory.created or None,
        "source": memory.source,
        "status": "active" if memory.active else "deprecated",
        "pinned": memory.pinned,
        "personal": memory.personal,
        "path": memory.path,
    }
    for key in ("deprecated_reason", "superseded_by", "transcript", "focus", "confirmed_reason"):
        if value := getattr(memory, key):
            shape[key] = value
    shape |= _bearing_json(checked)
    if memory.warnings:
        shape["warnings"] = [
            {"line": warning.line, "problem": warning.problem} for warning in memory.warnings
        ]
    return shape


def _check_json(check: AnchorCheck) -> Json:
    shape = {
        **vars(check.anchor),
        "staleness": check.verdict,
        "current_lines": check.lines,
        "candidates": [dict(vars(candidate)) for candidate in check.candidates],
        **_bearing_json(check),
    }
    return {**shape, "reason": check.reason} if check.reason else shape


def _bearing_json(judged: CheckedMemory | AnchorCheck) -> Json:
    shape = {"bearing": judged.bearing, "bearing_reason": judged.bearing_reason}
    return shape if judged.bearing else {}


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
        if change.related:
            anchor["related"] = list(map(_related_json, change.related))
    shape["supersedes"] = [memory.id for memory in review.supersedes]
    if review.successor:
        shape["current"] = review.successor.id
    return shape


def _change_json(change: Change) -> Json:
    from legendary_engine.model.diffs import unified_diff

    shape = {"diff": unified_diff(change), "commits": [dict(vars(c)) for c in change.commits]}
    focus = {"before": change.focus_before, "after": change.focus_after}
    extras = {"note": change.note, "focus_lines": focus if any(focus.values()) else None}
    return shape | {key: value for key, value in extras.items() if value}


def _related_json(other: RelatedChange) -> Json:
    from legendary_engine.model.diffs import unified_diff

    shape = {"symbol": other.symbol, "kind": other.kind, "watched": other.is_watched}
    return {**shape, "diff": unified_diff(other.change)} if other.is_watched else shape


def saved_json(saved: Saved) -> Json:
    shape: Json = {"id": saved.memory.id, "anchors": list(map(anchor_json, saved.memory.anchors))}
    extras = {
        "personal": saved.memory.personal,
        "existing": not saved.is_new,
        "trigger_warnings": saved.trigger_warnings,
        "similar": [{"id": memory.id, "title": memory.title} for memory in saved.similar],
        "notes": saved.notes,
    }
    return shape | {key: value for key, value in extras.items() if value}


def waiting_json(waiting: Waiting) -> Json:
    from legendary_engine.model.drafts import CODE_CHANGED

    draft = waiting.draft
    return {
        **memory_json(waiting.checked),
        "status": "draft",
        "kind": draft.kind,
        "cure": draft.cure or None,
        "learning": draft.learning or None,
        "why_not_learned": draft.why_not_learned or None,
        "times_met": max(draft.times_met, len(draft.conversations)),
        "last_seen": _timestamp(draft.time),
        "meetings": [{**vars(each), "time": _timestamp(each.time)} for each in draft.meetings],
        "command": draft.command,
        "output": draft.output,
        "attempts": draft.attempts,
        "conversations": len(draft.conversations),
        "dead_ends": [
            {"edits": list(map(vars, end.edits)), "result": end.result} for end in draft.dead_ends
        ],
        "fix": list(map(vars, draft.fix)),
        **({"note": CODE_CHANGED} if waiting.checked.in_doubt else {}),
    }


def _timestamp(time: float) -> str:
    from datetime import UTC, datetime

    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%SZ}"


def match_json(result: MatchResult) -> Json:
    fired = [
        {
            "id": firing.memory.id,
            "title": firing.memory.title,
            **{key: getattr(firing.match, key) for key in _MATCH_KEYS},
            "channel": firing.channel,
            "why": firing.why,
            "stops": firing.stops,
        }
        for firing in result.fired
    ]
    near = [{"id": m.id, "title": m.title, **vars(miss)} for m, miss in result.near_misses]
    return {
        "fired": fired,
        "near_misses": near,
        "context": result.context,
        "refuses": result.refuses,
    }
