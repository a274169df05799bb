"""The encounters of every conversation on this machine, kept in one file under `.git`.

A clone cannot ship files there, so nobody else can plant the evidence for a learned lesson.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from legendary_engine.base import files
from legendary_engine.base.layout import Layout
from legendary_engine.base.locks import FileLock
from legendary_engine.model.encounters import Cure, Encounter

MAX_ENCOUNTERS = 2_000
KEPT_DAYS = 90

_FILE = "evidence.json"
_MAX_BYTES = 32_000_000


@dataclass
class Evidence:
    """What agents have met in this repository."""

    by_agent: dict[str, list[Encounter]] = field(default_factory=dict)
    draft_ids: dict[str, str] = field(default_factory=dict)
    """The draft that each cause went into, so that a lesson keeps its id as it grows."""

    @property
    def encounters(self) -> list[Encounter]:
        """Each once: a resumed conversation repeats the rows of the first, to the millisecond."""
        found: dict[tuple[float, str, str], Encounter] = {}
        for each in chain.from_iterable(self.by_agent.values()):
            first = each.times[0]
            found.setdefault((first, each.causes[0][0], "" if first % 1 else each.agent), each)
        return list(found.values())

    def replace_since(self, agent: str, since: float, found: Sequence[Encounter]) -> None:
        """Put an agent's encounters from some time on in place of those known so far."""
        earlier = [each for each in self.by_agent.pop(agent, ()) if each.times[0] < since]
        if earlier or found:
            self.by_agent[agent] = [*earlier, *found]

    def prune(self) -> None:
        """Drop what is old. Past the limit, ordinary fixes by editing go first, then the oldest."""
        oldest = time.time() - KEPT_DAYS * 86_400
        recent = [each for each in self.encounters if each.recorded > oldest]
        recent.sort(key=lambda each: (each.ending != "edit", each.times[-1]))
        self.by_agent = {}
        for each in sorted(recent[-MAX_ENCOUNTERS:], key=lambda each: each.times):
            self.by_agent.setdefault(each.agent, []).append(each)
        keys = {key for each in self.encounters for key, _ in each.causes}
        self.draft_ids = {key: name for key, name in self.draft_ids.items() if key in keys}


def load(layout: Layout) -> Evidence:
    """Read the evidence. A damaged file counts as none, since `mine` can gather it again."""
    try:
        row = json.loads(files.read(os.path.join(layout.private(create=False), _FILE), _MAX_BYTES))
        by_agent = {agent: list(map(_decoded, rows)) for agent, rows in row["by_agent"].items()}
        return Evidence(by_agent, row["draft_ids"])
    except (OSError, ValueError, TypeError, LookupError, AttributeError):
        return Evidence()


@contextmanager
def changing(layout: Layout, timeout: float) -> Iterator[Evidence]:
    """Read the evidence under its lock, and save it afterwards. Raises OSError."""
    path = os.path.join(layout.private(), _FILE)
    with FileLock(f"{path}.lock", timeout):
        evidence = load(layout)
        yield evidence
        evidence.prune()
        files.write(path, json.dumps(evidence, default=vars).encode(), durable=False)


def _decoded(row: dict[str, Any]) -> Encounter:
    def frozen(fields: dict[str, Any]) -> dict[str, Any]:
        return {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}

    cure = Cure(**frozen(row["cure"])) if row["cure"] else None
    return Encounter(**{**frozen(row), "cure": cure, "causes": tuple(map(tuple, row["causes"]))})
