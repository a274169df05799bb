"""Words the advice that is shown when a view of the memories has no rows."""

from __future__ import annotations

from rich.text import Text

from legendary_tui.app.rendering.text import with_keys
from legendary_tui.app.state.checked_store import CheckedStore
from legendary_tui.wording import counted

_MEANINGS = {
    "stale": "A memory turns up here as soon as the code that it is anchored to changes.",
    "orphaned": "A memory turns up here as soon as its code is moved, renamed or deleted.",
    "fresh": "A memory is fresh while the code that it is anchored to stays as it was.",
}


def advice(store: CheckedStore, view: str, query: str, has_store: bool) -> list[Text]:
    title, *sentences = _words(store, view, query, has_store)
    return [Text(title, "bold"), Text(), *map(with_keys, sentences)]


def _words(store: CheckedStore, view: str, query: str, has_store: bool) -> list[str]:
    if not store.complete:
        return ["Reading the store…"]
    if not has_store:
        return [
            "This repository has no memories yet",
            "`i` creates .legendary/ and wires up the agents in use, as legendary init does.",
            "`n` records a first memory without wiring anything.",
        ]
    if not store.rows:
        return [
            "Nothing is recorded yet",
            "`n` records a decision or a procedure.",
            "`t` turns a failure's output into an episode.",
            "Agents record their own, and legendary mine finds more in past transcripts.",
        ]
    if query:
        return [
            "Nothing here matches",
            "Try fewer words, or type:, tag: or file:.",
            "`esc` clears the filter.",
        ]
    waiting = [
        f"{counted(len(rows), 'file' if name == 'broken' else 'memory')} {name}"
        for name in ("stale", "orphaned", "broken")
        if (rows := store.views[name])
    ]
    onward = f"Still to settle: {', '.join(waiting)}." if waiting else "Nothing is in doubt."
    title = (
        "No active memories"
        if view == "all"
        else f"No {view.replace('warning', 'flawed')} memories"
    )
    return [title, *filter(None, [_MEANINGS.get(view)]), f"{onward} `]` goes to the next view."]
