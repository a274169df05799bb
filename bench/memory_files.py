"""Memory files read without the product, for checks that must not depend on it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

MEMORIES = ".legendary/memories"


@dataclass(frozen=True)
class MemoryFile:
    path: Path
    fields: dict[str, Any]
    """Every value is text, as it was written."""
    body: str


def read_store(repo: Path) -> list[MemoryFile]:
    """A file that cannot be read is left out."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    found = []
    for path in sorted(repo.glob(f"{MEMORIES}/*.md")):
        try:
            _, head, body = re.split(r"(?m)^---\s*$", path.read_text("utf-8-sig"), maxsplit=2)
            found.append(MemoryFile(path, dict(yaml.load(head, loader)), body.strip()))
        except (ValueError, TypeError, yaml.YAMLError):
            continue
    return found
