"""The ways to give an agent memory. Each hears the same events, and answers with plain text."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bench import replies
from bench.harness import Settings
from bench.mcp_client import Server
from bench.payloads import Payload
from bench.scenarios.stories import Note


@dataclass(frozen=True)
class Reply:
    text: str = ""
    memories: Sequence[str] = ()
    """The text of each memory in it, best first."""
    near: Sequence[str] = ()
    """The titles that a search with no result names."""


class Arm:
    """No memory."""

    standing_cost = ""
    """What is in the context of every conversation, whatever the store holds."""

    def record(self, notes: Sequence[Note]) -> None:
        pass

    def start(self, payload: Payload, wants: Sequence[str]) -> Reply:
        return Reply()

    def hear(self, payload: Payload) -> Reply:
        return Reply()

    def ask(self, question: str) -> Reply:
        return Reply()

    def open(self, title: str) -> Reply:
        """The whole of a memory that has only been named, or cut short."""
        return Reply()

    def learn(self, note: Note) -> list[Note]:
        """After a fix. Returns what was stored, which need not be the note on offer."""
        self.record([note])
        return [note]


class Dump(Arm):
    """The whole store at the start, oldest first, less what was declared superseded."""

    def __init__(self, background: Sequence[Note]) -> None:
        self.notes = list(background)

    def record(self, notes: Sequence[Note]) -> None:
        retired = {note.reverses for note in notes if note.says_so}
        self.notes = [note for note in (*self.notes, *notes) if note.title not in retired]

    def start(self, payload: Payload, wants: Sequence[str]) -> Reply:
        return _listing(self.notes)


class Oracle(Dump):
    """One memory for each fact that is wanted, and nothing else."""

    def start(self, payload: Payload, wants: Sequence[str]) -> Reply:
        return _listing([next(note for note in self.notes if note.fact == want) for want in wants])


class _Product(Arm):
    def __init__(self, settings: Settings, repo: Path, server: Server) -> None:
        self.settings, self.repo, self.server = settings, repo, server
        self.ids: dict[str, str] = {}
        self.standing_cost = json.dumps(server.ask("tools/list")["tools"]) + server.instructions

    def ask(self, question: str) -> Reply:
        return self._call("recall", query=question)

    def _call(self, tool: str, **arguments: object) -> Reply:
        result = self.server.ask("tools/call", name=tool, arguments=arguments)
        blocks = [block["text"] for block in result["content"]]
        if result.get("isError"):
            raise RuntimeError(f"{tool} was refused: {blocks}")
        found = json.loads(blocks[0])
        shapes = found if isinstance(found, list) else [found]
        memories = [f"{s['id']} [{s['staleness']}] {s['title']}\n{s['body']}" for s in shapes]
        return Reply("\n".join(blocks), memories, "".join(blocks[1:]).split("\n- ")[1:])

    def _fields(self, note: Note) -> dict[str, Any]:
        file, _, symbol = note.anchor.partition("::")
        return {
            "type": note.type,
            "title": note.title,
            "body": note.body,
            "anchors": [{"file": file, "symbol": symbol or None}] if file else [],
            "triggers": [note.trigger] if note.trigger else [],
            "supersedes": self.ids[note.reverses] if note.says_so else None,
        }


class Legendary(_Product):
    def record(self, notes: Sequence[Note]) -> None:
        # A day apart, as if by separate conversations; the store keeps only whole seconds.
        first = datetime(2026, 1, 1, tzinfo=UTC)
        days = (first + timedelta(days) for days in itertools.count(len(self.ids)))
        rows = [
            {**self._fields(note), "pinned": note.pinned, "created": day.isoformat()}
            for note, day in zip(notes, days, strict=False)
        ]
        for note, saved in zip(notes, self.settings.remember(self.repo, rows), strict=True):
            if "error" in saved:
                raise RuntimeError(f"{note.title!r} was refused: {saved['error']}")
            self.ids[note.title] = saved["id"]

    def start(self, payload: Payload, wants: Sequence[str]) -> Reply:
        return self.hear(payload)

    def hear(self, payload: Payload) -> Reply:
        return _hooked(replies.ours(self.settings, payload))

    def open(self, title: str) -> Reply:
        return self._call("show", memory_id=self.ids[title])

    def learn(self, note: Note) -> list[Note]:
        captured = []
        for draft in self.settings.legendary(self.repo, "inbox"):
            self.ids[draft["title"]] = self.settings.legendary(self.repo, "accept", draft["id"])[
                "id"
            ]
            captured.append(Note(draft["title"], draft["body"], fact=note.fact))
        return captured


class Baseline(_Product):
    """It has neither pins nor procedures."""

    def record(self, notes: Sequence[Note]) -> None:
        for note in map(without_procedures, notes):
            self.ids[note.title] = self.server.call("remember", **self._fields(note))["id"]

    def hear(self, payload: Payload) -> Reply:
        return _hooked(replies.baselines(self.settings, payload))

    def open(self, title: str) -> Reply:
        return self._call("recall", query=title, k=1)


Ablation = Callable[[Note], Note]


def without_pins(note: Note) -> Note:
    return replace(note, pinned=False)


def without_procedures(note: Note) -> Note:
    """The knowledge stays, as a decision."""
    return replace(note, type="decision") if note.type == "procedure" else note


def _listing(notes: Sequence[Note]) -> Reply:
    memories = [f"- {note.title}\n{note.body}" for note in notes]
    return Reply("\n".join(memories), memories)


def _hooked(text: str) -> Reply:
    return Reply(text, text.split("\n- ")[1:])
