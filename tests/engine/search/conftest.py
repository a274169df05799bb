import json

import pytest

from legendary_engine.workspace import Workspace


class Store:
    """Memory files as they arrive with a pull. Each is a minute newer than the one before."""

    def __init__(self, repo):
        self.repo = repo
        self.workspace = Workspace(repo.path)
        self._count = 0

    def add(self, title, body="", **fields):
        self._count += 1
        created = f"2026-01-01T{self._count // 60:02}:{self._count % 60:02}:00Z"
        kind = "episode" if "triggers" in fields else "decision"
        defaults = {"id": f"mem-{self._count * 2654435761 % 2**32:08x}", "created": created}
        fields = {**defaults, "type": kind, "title": title, **fields}
        front = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
        self.repo.write(self.path(fields["id"]), f"---\n{front}---\n{body}\n".encode())
        return fields["id"]

    def path(self, memory_id):
        return f".legendary/memories/{memory_id}.md"

    def find(self, query, k=5, focus=()):
        return [hit.checked.memory.id for hit in self.workspace.search(query, k, focus)]

    def filter(self, text):
        self.workspace.catalogue.refresh()
        return self.workspace.matching_ids(text)

    def pairs(self):
        return [
            (pair.kind, pair.older.id, pair.newer.id) for pair in self.workspace.duplicates.pairs()
        ]


@pytest.fixture
def store(repo):
    store = Store(repo)
    with store.workspace:
        yield store
