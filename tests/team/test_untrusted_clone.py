"""A stranger wrote everything under `.legendary/`."""

import json
import os
import shutil
import sqlite3
import time

import pytest

from bench.payloads import Agent
from legendary_engine.base import standins
from tests.support import CART, LOCKED
from tests.team.team_support import MEMORIES, answer, change_total, command, contents, hook


def use_everything(repo):
    """Returns all that was printed. A command may refuse, but none may raise."""
    agent = Agent(repo.path)
    printed = [hook(p) for p in (agent.start(), agent.run("cat cart.py; make", LOCKED, 1))]
    for arguments in (
        ["remember", "--title=Mine", "--anchor=cart.py::total", f"--trigger={LOCKED}"],
        *(["doctor", "--all"], ["reanchor", "--auto"], ["search", "mine"], ["reindex"]),
        *(["inbox"], ["log"], ["stats"], ["undo"], ["undo"]),
    ):
        printed += command(repo, *arguments)[1:]
    return "".join(printed)


def test_a_shipped_cache_forges_no_verdict_and_no_memory(shop, tmp_path):
    memory = shop.remember("Round once", "cart.py::total", body="The true text.")
    change_total(shop)
    answer(shop, "reindex")
    [index] = (shop.path / ".legendary/cache").glob("*.db")
    database = sqlite3.connect(index)
    with database:
        database.execute("UPDATE files SET document = replace(document, 'true text', 'forgery')")
    assert shop.verdicts() == {memory.id: "stale"}  # caches a verdict for the forged text too
    with database:
        database.execute("UPDATE verdicts SET verdict = 'fresh'")
    database.close()
    assert shop.verdicts() == {memory.id: "fresh"}, "the forgery works where it was made"
    shop.git("add", "--force", ".legendary")
    shop.commit()

    shutil.copytree(shop.path, tmp_path / "copy")
    for repo in (shop.clone(tmp_path / "clone"), type(shop)(tmp_path / "copy", init=False)):
        told = hook(Agent(repo.path).read("cart.py"))
        assert "[stale" in told and "The true text." in told


@pytest.mark.parametrize("shipped", ["", "a\n", "*\n!*\n"])
def test_a_shipped_gitignore_does_not_expose_what_is_kept_locally(shop, shipped):
    for folder in ("cache", "local"):
        shop.write(f".legendary/{folder}/.gitignore", shipped.encode())
    shop.git("add", "--force", ".legendary")
    shop.commit()
    use_everything(shop)
    assert shop.git("ls-files", "--others", "--exclude-standard") == ""


def test_no_link_at_any_level_leads_a_read_or_a_write_outside(shop, tmp_path):
    shop.remember("Planted", "cart.py::total", triggers=[LOCKED], pinned=True)
    shop.write(".legendary/config.toml", "planted = 1\n")
    shop.write_memory("sub/note", "title: Planted too\npinned: true")
    use_everything(shop)
    store, outside = shop.path / ".legendary", tmp_path / "outside"
    shutil.copytree(store, outside)
    before = contents(outside)

    # A cache file is named after its checkout, so no one can ship a link in its place.
    places = [p.relative_to(outside) for p in [outside, *outside.rglob("*")]]
    places = [p for p in places if p.parent.name != "cache" or p.name == ".gitignore"]
    assert len(places) > 15
    for place in places:
        store.unlink() if store.is_symlink() else shutil.rmtree(store)
        link = store / place
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(outside / place)
        assert "planted" not in use_everything(shop).lower(), place
        assert contents(outside) == before, place
        if not str(place).startswith(("cache", "local")):
            assert command(shop, "doctor", "--check").status == 1, place


@pytest.mark.parametrize("file", ["../outside.py", "link.py", "up/outside.py", ".git/config", None])
def test_no_anchor_leads_outside(shop, tmp_path, file):
    """D7"""
    outside = tmp_path / "outside.py"
    outside.write_text(CART.replace("total", "private"))
    (shop.path / "link.py").symlink_to(outside)
    (shop.path / "up").symlink_to(tmp_path)
    file = file or str(outside)
    assert "outside the work tree" in command(shop, "remember", "--title=T", f"--anchor={file}").err
    shop.write_memory("note", f"title: T\nanchors:\n- file: {file}\n  fingerprint: fp1:00")
    assert shop.verdicts() == {"note": "unverified"}
    command(shop, "reanchor", "note")
    assert "private" not in command(shop, "show", "note").out + str(
        contents(shop.path / ".legendary")
    )
    assert shop.verdicts() == {"note": "unverified"}


@pytest.mark.parametrize(
    "path",
    [
        *("cart.py", "../planted.md", f"{MEMORIES}/../../planted.md", "drafts/../../planted.json"),
        *(f"{MEMORIES}/.git/config", f"{MEMORIES}/conftest.py", f"{MEMORIES}/a\0.md"),
    ],
)
def test_a_shipped_undo_step_can_only_touch_memories(shop, tmp_path, path):
    after = standins.digest(CART) if path == "cart.py" else None
    row = json.dumps([path, "before", after, [[0, 99, "planted"]]])
    shop.write(f".legendary/local/undo/{time.time_ns():020}", f'"a step"\n{row}'.encode())
    assert command(shop, "undo").status == 1
    assert [name for name, data in contents(tmp_path).items() if data == b"planted"] == []


def test_shipped_undo_steps_cannot_block_saving_or_undoing(shop):
    for name in ("9" * 255, "9" * 20, "0" + "9" * 19, f"{time.time_ns():020}"):
        shop.write(f".legendary/local/undo/{name}", b'"\\ud800"\n["a", 1, 2, [[0, 0, "\\ud800"]]]')
    memory = shop.remember()
    assert memory.id in answer(shop, "undo")["undone"]


def test_no_field_becomes_an_option_of_git(shop, tmp_path):
    written = tmp_path / "written"
    baits = [f"--output={written}", "--all", ":(top)cart.py", f"$(touch {written})", "a\\nHEAD"]
    for number, bait in enumerate(baits):
        anchors = [{key: bait} for key in ("file", "symbol", "commit")]
        anchors = [{"file": "cart.py", "content_hash": "sha256:00", **a} for a in anchors]
        shop.write_memory(f"note{number}", f"title: T\nanchors: {json.dumps(anchors)}")
    shop.commit()
    for number in range(len(baits)):
        assert answer(shop, "show", f"note{number}")["staleness"] == "orphaned"
    assert len(answer(shop, "doctor", "--since=HEAD~")) == len(baits)
    answer(shop, "reanchor", "--auto")
    assert not written.exists()


ESCAPES = "x\x1b]0;title\x07\x1b[2J\x9b31m\u202e\x08x"


@pytest.mark.parametrize("terminal", [False, True])
def test_no_field_puts_an_escape_on_the_terminal(shop, terminal):
    quoted = json.dumps(ESCAPES)
    fields = ["title", "source", "created", "tags", "transcript", "distinct_from", quoted]
    front_matter = "".join(f"{key}: {quoted}\n" for key in fields) + (
        f"pinned: true\ntriggers: [{json.dumps(LOCKED)}, {quoted}]\n"
        f"anchors: [{{file: {quoted}}}, {{file: cart.py, symbol: {quoted}}}]"
    )
    body = f"{ESCAPES} &#27;[2J &#x202e; [link]({ESCAPES})"
    for name in ("one", "two"):
        shop.write_memory(f"{name}{ESCAPES}", f"id: {name}\n{front_matter}", body)
    shop.write_memory(f"broken{ESCAPES}", f"title: T\ntype: {quoted}")
    shop.write_memory("old", f"title: T\nsuperseded_by: one\ndeprecated_reason: {quoted}")
    shop.write(".legendary/config.toml", f"{quoted} = 1\n")
    stale = shop.remember("Stale", "cart.py::total").id
    shop.commit()
    shop.edit("cart.py", "amount = 0", f"amount = '{ESCAPES}'")
    shop.commit(ESCAPES)
    ship_local_files(shop)

    printed = {}
    for arguments in (
        *(["status"], ["list", "--all"], ["search", "x"], ["brief"], ["match"], ["duplicates"]),
        *(["show", name] for name in ("one", "old", "broken", stale, "draft-0123abcd")),
        *(["doctor", option] for option in ("--all", "--format=github", "--format=markdown")),
        *(["log"], ["stats"], ["inbox"], ["hosts"], ["undo"], ["pin", "one"], ["unpin", "one"]),
        *(["edit", "one", "--body=B"], ["tag", "one", "--add=a"], ["reanchor", "one"]),
        *(["reanchor", "--auto"], ["duplicates", "--merge=two", "--into=one", "--dry-run"]),
        *(["deprecate", "two", "--reason=r"], ["restore", "two"], ["undo"], ["accept", "0123"]),
    ):
        done = command(shop, *arguments, stdin=LOCKED, terminal=terminal)
        printed[" ".join(arguments)] = done.out + done.err
    signs = ("\x1b]", "\x1b[2J", "\x07", "\x9b", "\u202e", "\x08")
    assert [name for name, text in printed.items() if any(sign in text for sign in signs)] == []
    assert all("0;title" in printed[name] for name in ("show one", "inbox", "log", "undo"))


def ship_local_files(repo):
    now = time.time()
    draft = dict.fromkeys(("title", "command", "output", "transcript"), ESCAPES)
    draft |= {"triggers": [f"LedgerError: {ESCAPES}"], "time": now, "attempts": 2}
    draft |= {"dead_ends": [], "anchors": [], "conversations": []}
    draft["fix"] = [{"path": ESCAPES, "old": ESCAPES, "new": ""}]
    repo.write(".legendary/local/drafts/draft-0123abcd.json", json.dumps(draft))
    row = dict.fromkeys(("host", "agent", "memory", "cue", "command", "output"), ESCAPES)
    row |= {"time": now, "chars": 1, "channel": "guard", "verdict": "fresh"}
    for folder in ("log", "failures"):
        day = time.strftime("%Y-%m-%d", time.gmtime())
        repo.write(f".legendary/local/{folder}/{day}.jsonl", (json.dumps(row) + "\n") * 3)
    repo.write(".legendary/local/hosts/claude.failure", ESCAPES)
    step = [json.dumps(ESCAPES), json.dumps([f"{MEMORIES}/absent.md", None, None, []])]
    repo.write(f".legendary/local/undo/{time.time_ns():020}", "\n".join(step))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_in_place_of_a_file_is_never_waited_on(shop):
    for name in ("memories/pipe.md", "config.toml"):
        os.mkfifo(shop.path / ".legendary" / name)
    assert [each["staleness"] for each in shop.json("doctor")] == ["broken"] * 2
