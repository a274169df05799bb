"""Whether real prompts get the title that they are about, and silence from unrelated stores."""

from __future__ import annotations

import hashlib
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.harness import Cell, Settings, Table, share
from bench.moments.notes import Note, agents_notes
from bench.stores import make_store
from legendary_engine import Workspace
from legendary_engine.model.events import Event

_SAMPLE = 500


def tables(
    settings: Settings, events: dict[str, list[list[Event]]], notes: list[Note]
) -> list[Table]:
    typed = {name: _prompts_in(conversations) for name, conversations in events.items()}
    stores = {name: _store(settings, [n for n in notes if n.project == name]) for name in typed}
    found = [
        (int(digest, 16) % 2, any(digest in n.prompts and n.title in titles for n in notes))
        for name, prompts in typed.items()
        for digest, prompt in prompts.items()
        if any(digest in note.prompts for note in notes)
        for titles in _titles(stores[name], [prompt])
    ]
    groups = {"Used for tuning": (0,), "Held out": (1,), "All": (0, 1)}
    about: list[list[Cell]] = [
        [name, _share([hit for half, hit in found if half in halves])]
        for name, halves in groups.items()
    ]
    everything = [(name, prompt) for name, prompts in typed.items() for prompt in prompts.values()]
    sample = random.Random(settings.seed).sample(everything, min(_SAMPLE, len(everything)))
    silences: list[list[Cell]] = [
        [label, _share([not titles for titles in _titles(store, [p for _, p in sample])])]
        for label, store in _unrelated_stores(settings)
    ]
    for label, is_own in (("The other projects' memories", False), ("The project's own", True)):
        silent = [
            not titles
            for name, store in stores.items()
            for titles in _titles(store, [p for source, p in sample if (source == name) == is_own])
        ]
        silences.append([label, _share(silent)])
    method = (
        "Each prompt is asked as the first of a conversation. All four projects make tools for"
        " coding agents or use them, so their stores are not wholly unrelated to each other."
    )
    return [
        Table("Real prompts about a stored memory", ["Prompts", "Got its title"], about),
        Table("Real prompts taken at random", ["Store", "Silent"], silences, method),
    ]


def _prompts_in(conversations: list[list[Event]]) -> dict[str, str]:
    texts = (e.text for events in conversations for e in events if e.kind == "prompt")
    return {hashlib.sha256(t.encode("utf-8", "replace")).hexdigest()[:10]: t for t in texts}


def _unrelated_stores(settings: Settings) -> Iterator[tuple[str, Path]]:
    count = 20 if settings.quick else 1_000
    yield f"{count:,} generated memories", make_store(settings, count).repo
    if notes := agents_notes(settings):
        yield f"{len(notes)} memories of a payments client", _store(settings, notes)
    if settings.data and (file := settings.data / "duplicate-bugs.json").is_file():
        reports = json.loads(file.read_bytes())["docs"]
        for some in (reports[::11], reports):
            notes = [Note("", each["title"], each["body"], [], [], []) for each in some]
            yield f"{len(some):,} bug reports of a browser", _store(settings, notes)


def _store(settings: Settings, notes: Sequence[Note]) -> Path:
    folder = settings.new_repo("prompts") / ".legendary" / "memories"
    folder.mkdir(parents=True)
    for number, note in enumerate(notes):
        fields = {"title": note.title, "tags": note.tags, "anchors": note.anchors}
        front = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items()]
        text = "\n".join(["---", *front, "---", note.body])
        (folder / f"mem-{number:08x}.md").write_bytes(text.encode())
    return folder.parent.parent


def _titles(store: Path, prompts: list[str]) -> list[set[str]]:
    with Workspace(store) as workspace:
        results = (workspace.preview("prompt", prompt) for prompt in prompts)
        return [{firing.memory.title for firing in result.fired} for result in results]


def _share(outcomes: list[bool]) -> str:
    return share(sum(outcomes), len(outcomes))
