"""Builds the MCP tools' answers: the command line's JSON, less what an agent cannot act on."""

import json
from collections.abc import Sequence
from typing import Any

from legendary_engine.base.sanitize import defused, one_line, visible
from legendary_engine.base.standins import Record
from legendary_engine.delivery import wording
from legendary_engine.model.diffs import unified_diff
from legendary_engine.model.drafts import Waiting
from legendary_engine.model.json_shapes import memory_json, review_json, saved_json, waiting_json
from legendary_engine.model.memory import CheckedMemory, Memory
from legendary_engine.model.results import Hit, Review, Saved

_NOTHING_RECORDED = "Nothing is recorded about this. Do not guess: read the code, or ask."
_ONLY_NEAR = "Nothing is recorded in these words. If a near title fits, `show` it or ask again:"
_IN_DOUBT = "Where stale or orphaned, the code has changed: verify first."
_OTHERS_IN_FOCUS = "The files in focus do have other notes; `recall` a file's path to read them."
HOW_TO_REMEMBER = (
    "A memory is delivered unasked by its `anchors` (file, file::Class.method or file:10-20) when"
    " that code is read; by `triggers` (an error line that will recur, not a test's name) at that"
    " failure; by `commands` (leading words) when one is run, and `stop` refuses it once; by"
    " `avoid` when an edit adds that text. `type` is decision, episode (a failure and its fix) or"
    " procedure (steps). `personal` keeps it out of git."
)

_RECALLED = ("id", "type", "title", "body", "tags", "triggers", "staleness", "anchors")
_OF_THE_FILE = ("path", "source", "status")
_DRAFTED = ("id", "title", "body", "triggers", "staleness", "anchors")
_DRAFT_FACTS = ("kind", "cure", "learning", "conversations", "times_met", "last_seen")
_MAX_DIFF_CHARS, _MAX_DIFF_LINES = 6_000, 120


class Answer(Record):
    value: object
    notes: tuple[str, ...] = ()


def remembered(saved: Saved) -> Answer:
    shape = saved_json(saved)
    notes = list(shape.pop("notes", ()))
    replaceable = [m for m in saved.similar if m.personal or not saved.memory.personal]
    if replaceable:
        other = replaceable[0].id
        notes.append(
            f"Saved, but it resembles {', '.join(memory.id for memory in replaceable)}. If it"
            f' replaces one, repeat this call with supersedes="{other}".'
        )
    memory = saved.memory
    occasions = (memory.anchors, memory.triggers, memory.commands, memory.avoid, memory.pinned)
    if not any(occasions) and memory.type != "procedure":
        notes.append(f"Only a search will find this. {HOW_TO_REMEMBER} {_again(memory)}")
    elif effects := _effects_of_rules(memory):
        notes.append(" ".join([*effects, _again(memory)]))
    return Answer(sanitized(shape), tuple(notes))


def _effects_of_rules(memory: Memory) -> list[str]:
    """By their names alone, `avoid` can be taken for advice and `commands` for the cure."""
    effects = []
    if memory.commands:
        effect = "is refused once, with this note" if memory.stop else "brings this note"
        effects.append(f"A command that starts with one of `commands` {effect}.")
    if memory.avoid:
        effects.append("An edit that adds a text of `avoid`, letter for letter, brings this note.")
    return effects


def _again(memory: Memory) -> str:
    return f'To change that, save it again with supersedes="{memory.id}".'


def recalled(hits: Sequence[Hit], budget: int) -> Answer:
    """Fit whole memories into the budget, best first. Only the first is ever cut short."""
    shapes: list[dict[str, Any]] = []
    room = budget - 200  # for the note
    for hit in hits:
        memory = hit.checked.memory
        shape = _trimmed(memory_json(hit.checked), _RECALLED)
        shape.update(title=one_line(memory.title, 300), body=wording.delivered_body(memory))
        if memory.created:  # of two that disagree, an agent can then tell the later
            shape["created"] = memory.created[:10]
        extras = {key: getattr(memory, key) for key in ("personal", "commands", "avoid", "stop")}
        shape.update({key: value for key, value in extras.items() if value})
        if hit.checked.bearing:
            shape["bearing"] = hit.checked.bearing
        if hit.folded:
            shape["older_copies"] = len(hit.folded)
        shape = sanitized(shape)
        if not shapes and _size(shape) > room:
            shape = _cut_to(shape, room)
        if _size(shape) <= room or not shapes:
            shapes.append(shape)
            room -= _size(shape)
    notes = [_IN_DOUBT] * any(shape["staleness"] in ("stale", "orphaned") for shape in shapes)
    if left_out := len(hits) - len(shapes):
        notes.append(f"{left_out} more left out to keep this short; narrow the query to see them.")
    return Answer(shapes, tuple(notes))


def nothing_recalled(near: Sequence[CheckedMemory], has_notes_in_focus: bool) -> Answer:
    notes = [_NOTHING_RECORDED]
    if near:
        notes = [_ONLY_NEAR, *map(wording.title_line, near)]
    return Answer([], (*notes, *[_OTHERS_IN_FOCUS] * has_notes_in_focus))


def _reviewed(review: Review) -> Any:
    shape = review_json(review)
    shape.pop("bearing_reason", None)  # its anchor has it
    for anchor, change in zip(shape["anchors"], review.changes, strict=True):
        if len(anchor.get("diff", "")) > _MAX_DIFF_CHARS:
            anchor["diff"] = unified_diff(change, _MAX_DIFF_LINES)[:_MAX_DIFF_CHARS] + "\n… [cut]"
    return sanitized(_trimmed(shape, tuple(shape)))


def shown(review: Review) -> Answer:
    notes = []
    if review.successor:
        notes.append(f"This is superseded; {review.successor.id} stands in its place.")
    elif not review.checked.memory.active:
        notes.append("This is deprecated; do not rely on it.")
    elif review.checked.undone_fix:
        notes.append("Its fix is undone: put it back, or `reanchor`, supersede or deprecate this.")
    elif review.checked.in_doubt:
        notes.append("If it still holds, `reanchor` it; if not, supersede or deprecate it.")
    return Answer(_reviewed(review), tuple(notes))


def review_summary(review: Review) -> object:
    shape = _reviewed(review)
    for anchor in shape["anchors"]:
        anchor.pop("focus_lines", None)  # long, and the diff has no line numbers to match them with
    return {key: value for key, value in shape.items() if value and key not in _OF_THE_FILE}


def draft_summary(waiting: Waiting) -> object:
    shape = _trimmed(waiting_json(waiting), (*_DRAFTED, *_DRAFT_FACTS))
    return sanitized({key: value for key, value in shape.items() if value})


def shown_draft(waiting: Waiting) -> Answer:
    shape = waiting_json(waiting)
    note = "This is an unreviewed draft: `remember` with `supersedes` accepts it."
    return Answer(sanitized(_trimmed(shape, tuple(shape))), (note,))


def reanchored(checked: CheckedMemory) -> Answer:
    return Answer(sanitized(_trimmed(memory_json(checked), ("id", "staleness", "anchors"))))


def _trimmed(shape: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    """Keep only `keys`. Anchors lose their hashes, and their commit unless the code changed."""
    anchors = []
    for anchor in shape["anchors"]:
        commit, now = anchor.pop("commit"), anchor.pop("current_lines")
        if anchor["staleness"] in ("stale", "orphaned"):
            anchor["changed_since"] = commit
        anchor["lines"] = anchor["lines"] and (now or anchor["lines"])
        hashes = ("content_hash", "fingerprint", "constants")
        anchors.append({key: value for key, value in anchor.items() if value and key not in hashes})
    return {key: shape[key] for key in keys} | {"anchors": anchors}


def sanitized(value: Any) -> Any:
    if isinstance(value, dict):
        # A diff must show code as it is; it is the repository's code, not a memory's words.
        return {k: visible(v) if k == "diff" else sanitized(v) for k, v in value.items()}
    if isinstance(value, (list, tuple)):
        return [sanitized(item) for item in value]
    return defused(visible(value)) if isinstance(value, str) else value


def _size(shape: dict[str, Any]) -> int:
    return len(json.dumps(shape, ensure_ascii=False)) + 2


def _cut_to(shape: dict[str, Any], room: int) -> dict[str, Any]:
    mark = f"… [cut; the rest: show({shape['id']})]"
    short: dict[str, Any] = (
        shape | {key: shape[key][:3] for key in ("anchors", "tags")} | {"triggers": []}
    )
    body = shape["body"][:room]
    while body and (excess := _size(short | {"body": body + mark}) - room) > 0:
        body = body[:-excess]
    return short | {"body": body + mark}
