"""One JSON file a benchmark, so that those run at different times add up to one report."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from bench.harness import Table

Status = Literal["ok", "skipped", "failed"]


@dataclass(frozen=True)
class Result:
    name: str
    status: Status
    reason: str
    seconds: float
    provenance: dict[str, Any]
    tables: list[Table]


def save(folder: Path, result: Result) -> None:
    """A skip leaves earlier figures alone. A failure replaces them: they no longer reproduce."""
    path = folder / f"{result.name}.json"
    if result.status != "skipped" or not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(result), indent=2) + "\n", encoding="utf-8")


def load(folder: Path, names: Sequence[str]) -> list[Result]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{name}.json" for name in names]
    saved = [json.loads(path.read_bytes()) for path in paths if path.exists()]
    return [Result(**each | {"tables": [Table(**t) for t in each["tables"]]}) for each in saved]
