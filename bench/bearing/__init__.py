"""Whether `doctor` tells the changes that bear on a note from those that do not."""

from __future__ import annotations

from bench.bearing import changed_lines, labelled_notes
from bench.harness import Settings, Table


def run(settings: Settings) -> list[Table]:
    tables = [labelled_notes.table(settings), changed_lines.table(settings)]
    return [table for table in tables if table.rows]
