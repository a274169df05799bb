"""Lists the keys of the front matter in their order, and recognises other spellings of them."""

from __future__ import annotations

from functools import lru_cache

from legendary_engine.model.memory import Anchor

MEMORY_KEYS = (
    *("id", "type", "title", "created", "source", "status", "deprecated_reason", "superseded_by"),
    *("pinned", "anchors", "tags", "triggers", "commands", "avoid", "stop"),
    *("distinct_from", "transcript", "focus", "fix", "confirmed_reason"),
)
ANCHOR_KEYS = Anchor._fields

_BY_LETTERS = {key.replace("_", ""): key for key in (*MEMORY_KEYS, *ANCHOR_KEYS)}
_BY_LETTERS |= {"anchor": "anchors", "tag": "tags", "trigger": "triggers", "command": "commands"}
_SEPARATORS = str.maketrans("", "", "-_ ")
_MISTAKEN_FOR = {"files": "anchors", "paths": "anchors", "symbols": "anchors"}
_HARMLESS_ANYWHERE = ("id", "type", "title", "created", "source", "status", "commit")


@lru_cache(maxsize=256)
def key_name(key: str) -> str:
    """Returns a key's proper name: `Superseded-By` and `supersededBy` are `superseded_by`."""
    lowered = key.strip().lower()
    return _BY_LETTERS.get(lowered.translate(_SEPARATORS), lowered)


@lru_cache(maxsize=256)
def key_problem(name: str, missing: frozenset[str]) -> str | None:
    """Says what is wrong with an unknown key; None if it looks like someone's own addition."""
    if name in _BY_LETTERS.values():
        return None if name in _HARMLESS_ANYWHERE else "means nothing at this indentation"
    if "\ufffd" in name:
        return "is ignored, since it holds a control code; type it again"
    if name == "personal":
        return "is ignored; only `legendary remember --personal` keeps a memory out of git"
    if name == "deprecated":
        return "is ignored; did you mean `status: deprecated`?"
    from difflib import get_close_matches

    meant = get_close_matches(_MISTAKEN_FOR.get(name, name[:40]), sorted(missing), 1, 0.8)
    return f"is ignored; did you mean `{meant[0]}`?" if meant else None
