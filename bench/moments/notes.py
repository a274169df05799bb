"""Memories for the labelled projects. bench/data/conversations/README.md has the format."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from bench.harness import Settings
from legendary_engine.model.memory import Memory
from legendary_engine.store.reading import read_memory


@dataclass(frozen=True)
class Note:
    project: str
    title: str
    body: str
    tags: list[str]
    anchors: list[str]
    prompts: list[str]
    """The digests of real prompts that are about it."""


def read_notes(path: Path) -> list[Note]:
    return [Note(**json.loads(line)) for line in path.read_bytes().splitlines()]


def agents_notes(settings: Settings) -> list[Note]:
    """Give the memories that real agents wrote, if that data set is at hand."""
    paths = sorted(settings.data.glob("agent-memories/**/*.md")) if settings.data else []
    found = [read_memory(path.name, path.read_bytes()) for path in paths]
    return [Note("", m.title, m.body, [*m.tags], [], []) for m in found if isinstance(m, Memory)]
