"""Whatever has happened to the cache, the answers are the same."""

import random
import shutil
import sqlite3
import time

import pytest

from bench.payloads import Agent
from legendary_engine.index import prefilter_building
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.index.file_rows import read_rows
from tests.support import LOCKED
from tests.team.team_support import answer, change_total, hook

PAGE = 4096


@pytest.fixture
def index(shop):
    shop.remember("Use WAL", "cart.py::total", triggers=[LOCKED], body="A long story. " * 700)
    shop.remember("Check the stock", "cart.py::Cart.add")
    change_total(shop)
    time.sleep(0.05)  # no prefilter is saved for files from the clock's current tick
    answer(shop, "reindex")
    [path] = (shop.path / ".legendary/cache").glob("*.db")
    return path


QUESTIONS = [
    lambda repo, session: hook(Agent(repo.path, session).run("make", LOCKED, 1)),
    lambda repo, _: [hit["id"] for hit in answer(repo, "search", "long story")],
    lambda repo, _: answer(repo, "list"),
]


def answers(repo, session):
    return [ask(repo, session) for ask in QUESTIONS]


def test_an_index_with_any_page_damaged_is_rebuilt(shop, index):
    """C5"""
    expected, data = answers(shop, "first"), index.read_bytes()
    assert all(expected)
    for start in range(0, len(data), PAGE):
        filler = random.Random(start).randbytes(PAGE) if start // PAGE % 2 else bytes(PAGE)
        keep = 100 if start == 0 else 0  # the header stays valid
        for ask, wanted in zip(QUESTIONS, expected, strict=True):
            index.write_bytes(data[: start + keep] + filler[keep:] + data[start + PAGE :])
            assert ask(shop, str(start)) == wanted, f"page {start // PAGE}"


def outdated(index):
    index.unlink()
    database = sqlite3.connect(index)
    database.executescript("CREATE TABLE files (path); PRAGMA user_version = 7;")
    database.close()


def garbled(index):
    index.write_bytes(index.read_bytes().replace(b'"Use WAL",', b"\x01" * 10))


def prefilter_cut_short(index):
    [prefilter] = index.parent.glob("*-prefilter-*")
    prefilter.write_bytes(prefilter.read_bytes()[:-8])


def replaced_by_a_folder(index):
    if index.is_file():
        index.unlink()
        index.mkdir()


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda index: index.unlink(), id="deleted"),
        pytest.param(lambda index: shutil.rmtree(index.parent), id="folder deleted"),
        pytest.param(lambda index: index.write_bytes(b""), id="emptied"),
        pytest.param(lambda index: index.write_bytes(index.read_bytes()[:9000]), id="cut short"),
        *(outdated, garbled, prefilter_cut_short, replaced_by_a_folder),
    ],
)
def test_the_answers_stay_the_same_even_in_an_open_workspace(shop, index, workspace, damage):
    """C5"""
    expected, checked = answers(shop, "first"), workspace.check()
    damage(index)
    assert workspace.check() == checked
    answer(shop, "reindex")
    damage(index)
    assert answers(shop, "second") == expected


@pytest.mark.parametrize("mode", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_index_is_bypassed(shop, index, mode):
    """C6"""
    holder = sqlite3.connect(index)
    holder.execute(f"BEGIN {mode}")
    shop.write_memory("pulled", f"title: Use one writer\ntrigger: {LOCKED}")
    assert "Use one writer" in shop.told(Agent(shop.path).run("make", LOCKED, 1))
    assert shop.json("pin", "pulled")["pinned"]
    holder.close()
    assert [memory["id"] for memory in answer(shop, "list", "--pinned")] == ["pulled"]


def test_a_memory_that_changes_faster_than_it_is_indexed_is_still_found(shop, monkeypatch):
    memory = shop.remember("Use WAL", triggers=[LOCKED], body="Version")
    verified = Catalogue._verified

    def after_another_change(*arguments, **named):
        shop.edit(memory.path, "Version", "Version+")
        return verified(*arguments, **named)

    monkeypatch.setattr(Catalogue, "_verified", after_another_change)
    assert answer(shop, "show", memory.id)["body"] == shop.read(memory.path).split()[-1]
    told = hook(Agent(shop.path).run("make", LOCKED, 1))
    assert shop.read(memory.path).split()[-1] in told.split()


def test_a_slow_reader_does_not_unlist_what_was_saved_meanwhile(shop, workspace, monkeypatch):
    load, saved = Catalogue._load, []

    def after_a_save(*arguments):
        monkeypatch.undo()
        saved.append(shop.remember("Saved meanwhile"))
        return load(*arguments)

    monkeypatch.setattr(Catalogue, "_load", after_a_save)
    workspace.catalogue.refresh()
    assert workspace.catalogue.memories(deprecated=True) == saved


def test_a_memory_saved_again_while_the_prefilter_is_built_is_delivered(shop, monkeypatch):
    memory, add_keys = shop.remember("Use WAL", triggers=[LOCKED]), prefilter_building._add_keys

    def before_another_change(database):
        more = add_keys(database)
        database.commit()
        answer(shop, "tag", memory.id, f"--add={random.random()}")
        return more

    monkeypatch.setattr(prefilter_building, "_add_keys", before_another_change)
    assert memory.id in hook(Agent(shop.path).run("make", LOCKED, 1))


def test_an_index_that_is_lost_again_and_again_still_gives_the_answer(shop, index, workspace):
    def count_then_lose_the_file(database):
        is_on_disk = workspace.catalogue.database.on_disk
        if is_on_disk:
            index.unlink()
            database.close()  # a lost file can hold anything
        return database.execute("SELECT count(*) FROM memories").fetchone()[0]

    assert workspace.catalogue.database.run(count_then_lose_the_file) == 2
    workspace.catalogue.refresh()
    assert index.exists()


def test_an_old_text_that_a_slow_process_indexed_is_not_kept(shop, workspace, monkeypatch):
    memory, apply = shop.remember("Use WAL"), Catalogue._apply
    old_rows = read_rows(str(shop.path), [(memory.path, "an old stamp", None)])
    answer(shop, "deprecate", memory.id, "--reason=gone")
    time.sleep(0.05)

    def after_the_slow_process(catalogue, rows, removed=()):
        monkeypatch.undo()
        apply(catalogue, old_rows)
        apply(catalogue, rows, removed)

    monkeypatch.setattr(Catalogue, "_apply", after_the_slow_process)
    workspace.catalogue.refresh()
    assert Catalogue._apply is apply
    assert answer(shop, "list") == []
