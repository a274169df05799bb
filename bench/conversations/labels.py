"""The labelled projects and their lessons. bench/data/conversations/README.md has the format."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

LABELS = Path(__file__).parent.parent / "data" / "conversations" / "labels.json"


@dataclass(frozen=True)
class Lesson:
    project: str
    id: str
    kind: str
    description: str
    failure: str
    conversations: int
    command: str = ""
    cure: Sequence[str] = ()

    def is_shown_by(self, command: str, output: str) -> bool:
        return bool(re.search(self.command, command) and re.search(self.failure, output, re.M))

    def is_cured_by(self, advice: str) -> bool:
        return any(re.search(pattern, advice) for pattern in self.cure)


@dataclass(frozen=True)
class Project:
    name: str
    transcripts: str
    main: str
    conversations: int
    lessons: list[Lesson]

    @property
    def traps(self) -> list[Lesson]:
        """The lessons that capture is expected to find."""
        return [lesson for lesson in self.lessons if lesson.kind != "minor"]

    def git_dir(self, mirror: Path) -> Path:
        return mirror / self.name.replace("/", "+") / "repo"


def read_projects(path: Path) -> list[Project]:
    labels = json.loads(path.read_bytes())
    lessons = [Lesson(**fields) for fields in labels["lessons"]]
    return [
        Project(**fields, lessons=[each for each in lessons if each.project == fields["name"]])
        for fields in labels["projects"]
    ]
