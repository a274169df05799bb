"""What is said before a command, on a prompt and on a partial read, in real conversations."""

from __future__ import annotations

from pathlib import Path

from bench.conversations.labels import LABELS, read_projects
from bench.conversations.past_events import events_of
from bench.conversations.published import mirrored
from bench.harness import Settings, Table
from bench.moments import commands, prompts, reads
from bench.moments.notes import read_notes


def run(settings: Settings, labels: Path = LABELS) -> list[Table]:
    notes = read_notes(labels.with_name("prompts.jsonl"))
    with mirrored(settings, read_projects(labels)) as (isolated, histories):
        events = {h.project.name: list(map(events_of, h.conversations)) for h in histories}
        return [
            commands.table(isolated, histories),
            *prompts.tables(isolated, events, notes),
            reads.table(isolated, histories, events, notes),
        ]
