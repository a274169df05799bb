"""Memories for the labelled projects. bench/data/conversations/README.md has the format."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path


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
