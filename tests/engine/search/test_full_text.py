import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from legendary_engine.index.database import NAME
from legendary_engine.model.memory import Anchor
from legendary_engine.search import full_text
from legendary_engine.search.look_alikes import similar
from legendary_engine.words.word_splitting import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("parseHTTPResponse", ["parse", "http", "response", "parsehttpresponse"]),
        ("__max_size__", ["max", "size", "maxsize"]),
        ("URLs sha256", ["urls", "sha", "256", "sha256"]),
        ("in 2.53.1.", ["in", "2.53.1"]),
        ("a/b.py", ["a", "b", "py"]),
        ("用户名", ["用户", "户名", "用", "户", "名"]),
    ],
)
def test_names_are_found_by_their_parts_and_as_a_whole(text, expected):
    assert words(text) == expected


def test_the_filter_keeps_a_memory_at_every_keystroke(store):
    running = store.add("Running SyncWorker keyboards in 沙盒环境", status="deprecated")
    other = store.add("Running late")
    for text in ("running SyncWorker keyboards 沙盒环境", "sync_worker run"):
        for length in range(len(text) + 1):
            assert running in store.filter(text[:length]), text[:length]
    assert store.filter("runn") == store.filter("") == store.filter('"*') == {running, other}
    assert store.filter("mem-") == {running, other}
    assert store.filter(running[:7]) == store.filter(running) == {running}
    assert store.filter("runs lat") == {other}
    assert store.filter("lat running") == store.filter("late keyboards") == set()


def test_edits_and_deletions_reach_the_tables(store):
    edited, deleted = store.add("Indent with tabs"), store.add("Tabs in makefiles")
    assert store.filter("tabs") == {edited, deleted}
    store.repo.edit(store.path(edited), "tabs", "spaces")
    assert store.filter("tabs") == {deleted}
    (store.repo.path / store.path(deleted)).unlink()
    assert store.filter("tabs") == set()
    assert store.find("spaces") == [edited]


def test_nuls_and_lone_surrogates_only_part_words(store):
    memory_id = store.add("Odd names", "They come from old archives.")
    assert store.filter("odd\udce9\0names") == {memory_id}
    assert store.find("odd", focus=["caf\udce9.py"]) == [memory_id]
    odd = store.workspace.get(memory_id).replace(
        id="mem-new", title="Odd\0names\udce9", anchors=(Anchor("caf\udce9.py"),)
    )
    assert [memory.id for memory in similar(store.workspace.catalogue, odd)] == [memory_id]


def test_checking_the_store_builds_no_search_table(store):
    store.add("Indent with tabs")
    store.workspace.check()
    with closing(sqlite3.connect(store.repo.layout.cache_file(NAME))) as db:
        assert db.execute("SELECT * FROM sqlite_master WHERE name GLOB 'search_*'").fetchall() == []


def test_a_damaged_index_is_rebuilt_in_the_middle_of_a_search(store):
    memory_id = store.add("Indent with tabs")
    assert store.find("tabs") == [memory_id]
    with closing(sqlite3.connect(store.repo.layout.cache_file(NAME))) as db:
        db.execute("DROP TABLE search_stems")
    assert store.find("tabs") == [memory_id]


def test_a_killed_build_is_finished_by_several_processes_at_once(store):
    ids = {store.add(f"Shared word {number}") for number in range(600)}
    store.workspace.catalogue.refresh()
    opening = "from legendary_engine.workspace import Workspace; w = Workspace()\n"
    dying = (
        "import os; from legendary_engine.search import full_text as t; insert = t._insert\n"
        "t._insert = lambda db, n, *rest: os._exit(9) if n == 300 else insert(db, n, *rest)\n"
    )
    count = "print(len(w.matching_ids('shared')))"

    def start(code):
        return subprocess.Popen(
            [sys.executable, "-c", code], cwd=store.repo.path, stdout=subprocess.PIPE, text=True
        )

    with start(opening + dying + count) as killed:
        assert killed.wait() == 9
    racing = [start(opening + count) for _ in range(3)]
    assert [process.communicate()[0] for process in racing] == ["600\n"] * 3
    assert store.filter("shared") == ids


def test_progress_ends_at_the_total(store):
    for number in range(300):
        store.add(f"Memory {number}")
    store.workspace.catalogue.refresh()
    reports = []
    full_text.catch_up(store.workspace.catalogue, lambda _, *counts: reports.append(counts))
    assert reports == [(250, 300), (300, 300)]
