"""Files that people saved, through the installed commands."""

import json

import pytest

from bench.payloads import Agent
from legendary_engine.base.errors import Conflict
from legendary_engine.base.text import TextFile
from legendary_engine.service.checkout import Checkout
from tests.engine.store.forms import FORMS
from tests.support import CART, LOCKED
from tests.team.team_support import MEMORIES, answer, command, contents, hook, problems


def test_every_form_is_listed_changed_and_restored_byte_for_byte(repo):
    """C1 D2"""
    repo.write("src/cart.py", CART)
    ids = [f"mem-{number:08}" for number in range(len(FORMS))]
    for memory_id, data in zip(ids, FORMS.values(), strict=True):
        file = TextFile.decode(data)
        text = file.text.replace("0000beef", memory_id[4:]).replace("0000BEEF", memory_id[4:])
        repo.write(f"{MEMORIES}/{memory_id}.md", file.replace(text=text).encode())
    states = [contents(repo.path / MEMORIES)]

    listed = repo.json("list")
    assert [each.pop("id") for each in listed] == ids
    assert len({json.dumps({**each, "path": ""}) for each in listed}) == 1
    assert repo.json("doctor", "--check") == []
    assert len(repo.json("match", stdin="KeyError: no sku #7 in stock")["fired"]) == len(ids)

    for verb, *options in (["reanchor"], ["pin"], ["tag", "--add=x"], ["deprecate", "--reason=y"]):
        changed = repo.json(verb, *ids, *options)
        states.append(contents(repo.path / MEMORIES))
        assert all(states[-1][name] != data for name, data in states[-2].items())
    assert {(m["staleness"], m["pinned"], m["tags"][-1], m["status"]) for m in changed} == {
        ("fresh", True, "x", "deprecated")
    }
    for state in reversed(states[:-1]):
        repo.json("undo")
        assert contents(repo.path / MEMORIES) == state


@pytest.mark.parametrize(
    ("name", "id_line", "memory_id"),
    [
        ("locks.md", "id: mem-1234", "mem-1234"),
        ("Database locks.MD", "", "Database-locks"),
        ("billing/2026/locks.markdown", "", "locks"),
    ],
)
def test_a_file_of_any_name_is_delivered_found_and_changed_in_place(shop, name, id_line, memory_id):
    """M16"""
    shop.write(f"{MEMORIES}/{name}", f"---\n{id_line}\ntitle: Use WAL\ntrigger: {LOCKED}\n---\n")
    assert f"episode {memory_id} " in hook(Agent(shop.path).run("make", LOCKED, 1))
    assert [hit["id"] for hit in answer(shop, "search", "WAL")] == [memory_id]
    answer(shop, "edit", memory_id, "--title=Use one writer", "--add-anchor=cart.py::total")
    assert answer(shop, "deprecate", memory_id, "--reason=gone")["staleness"] == "fresh"
    assert list(contents(shop.path / MEMORIES)) == [name]


def test_a_file_that_becomes_unreadable_is_withheld_and_named(shop):
    """C1"""
    kept = shop.remember("Use WAL", triggers=[LOCKED])
    emptied = shop.remember("Use one writer", triggers=[LOCKED])
    assert emptied.id in hook(Agent(shop.path).run("make", LOCKED, 1))
    shop.write(emptied.path, b"")
    shop.write(".legendary/config.toml", "[channels]\ngaurd = false\n")

    told = hook(Agent(shop.path, "next").run("make", LOCKED, 1))
    assert (kept.id in told, emptied.id in told) == (True, False)
    done = shop.run("doctor", "--check")
    assert done.returncode == 1
    assert f"{emptied.path}:1: the file is empty" in done.stdout
    assert ".legendary/config.toml:2: unknown setting `channels.gaurd`" in done.stdout


def test_two_files_with_one_id_are_both_withheld_until_one_goes(shop):
    """C3"""
    memory = shop.remember("Use WAL", "cart.py", triggers=[LOCKED])
    copy = shop.write(f"{MEMORIES}/copy.md", shop.read(memory.path))
    assert hook(Agent(shop.path).run("cat cart.py; make", LOCKED, 1)) == ""
    assert problems(shop) == {memory.path: "broken", f"{MEMORIES}/copy.md": "broken"}
    assert "has the same id" in command(shop, "pin", memory.id).err
    assert answer(shop, "search", "WAL") == []
    answer(shop, "reindex")
    answer(shop, "remember", "--title=Others can still be saved")
    copy.unlink()
    assert memory.id in hook(Agent(shop.path).run("make", LOCKED, 1))


def test_a_merge_of_memories_is_previewed_deletes_nothing_and_is_undone(shop):
    """U12"""
    one, other = shop.remember("Round once"), shop.remember("Round at the end", body="Not before.")
    before = contents(shop.path / MEMORIES)
    merge = ("duplicates", "--merge", other.id, "--into", one.id)
    assert "Not before." in command(shop, *merge, "--dry-run").out
    assert contents(shop.path / MEMORIES) == before
    answer(shop, *merge)
    assert answer(shop, "show", other.id)["superseded_by"] == one.id
    answer(shop, "undo")
    assert contents(shop.path / MEMORIES) == before


def test_undo_never_takes_back_what_someone_typed_since(shop):
    first, second = shop.remember("First"), shop.remember("Second")
    shop.edit(second.path, "cents", "many cents")
    assert "has been changed since" in command(shop, "undo").err
    answer(shop, "undo", "--skip")
    text = shop.read(first.path)
    answer(shop, "undo")
    assert list(contents(shop.path / MEMORIES)) == [f"{second.id}.md"]
    assert shop.read(f".legendary/local/undone/{first.id}.md") == text


def test_a_save_by_an_editor_during_a_change_is_not_overwritten(shop, workspace):
    memory = shop.remember()
    with pytest.raises(Conflict), Checkout(workspace.root).changing("pin") as transaction:
        transaction.replace(transaction.load(memory.path).replace(pinned=True))
        shop.edit(memory.path, "cents", "many cents")
    assert "many cents" in shop.read(memory.path)
