"""A secret is offered on every path into the store, and then looked for in all of it."""

import json
import shlex
import sys

import pytest

from bench.payloads import Agent
from legendary_engine.workspace import Workspace
from tests.support import CART, LOCKED
from tests.team.team_support import MEMORIES, answer, change_total, command, contents, hook

# Assembled here, so that no scanner takes this file for a leak.
VALUE = "q7Zx81kQ0pLm93Rt7vBn2Hs5Wd4Yc6Uf8Jg1"
TOKEN = "ghp" + "_" + VALUE
PASSWORD = f"PGPASSWORD={VALUE}"
PRIVATE_KEY = "-----BEGIN {0}-----\nMIIEvQ{1}{1}\n{1}AoIBAQ{1}\n-----END {0}-----".format(
    "PRIVATE KEY", VALUE
)
SECRETS = [TOKEN, PASSWORD, f"Authorization: Bearer {VALUE}", f"postgres://app:{VALUE}@db/shop"]


def holds_it(data):
    """In any case, in UTF-16 or JSON's spelling of that, or only its start."""
    return VALUE[:12].lower().encode() in data.replace(b"\\u0000", b"").replace(b"\0", b"").lower()


def leaks(repo, *outputs):
    found = [name for name, data in contents(repo.path / ".legendary").items() if holds_it(data)]
    return found + [text for text in map(str, outputs) if holds_it(text.encode())]


def everything_shown(repo):
    agent = Agent(repo.path, "reader")
    shown = [hook(agent.start()), hook(agent.run("cat cart.py; make", LOCKED, 1))]
    ids = [memory["id"] for memory in answer(repo, "list", "--all")]
    commands = [["reindex"], ["search", "note"], ["list", "--all"], ["log"], ["stats"], ["inbox"]]
    for arguments in [*commands, ["doctor", "--all"], *(["show", each] for each in ids)]:
        shown += [command(repo, *arguments), command(repo, *arguments, "--json")]
    return shown + [command(repo, "doctor", f"--format={f}") for f in ("github", "markdown")]


@pytest.mark.parametrize("secret", SECRETS)
def test_no_command_saves_a_secret(shop, secret):
    """D5"""
    text = f"note on {secret} here"
    fields = [f"--{name}={text}" for name in ("title", "body", "tag", "trigger")]
    saved = answer(shop, "remember", *fields, "--anchor=cart.py::total", "--pin")
    assert "[redacted]" in saved["notes"][0]
    plain, gone = shop.remember("Plain").id, shop.remember("Gone").id
    lines = [
        {"title": "B", "body": PRIVATE_KEY, "transcript": text},
        {"title": "C", "type": secret},
    ]
    lines += [{"title": "D", "created": secret}]
    outputs = [
        answer(shop, "edit", plain, *fields),
        answer(shop, "tag", plain, f"--add=more {text}"),
        answer(shop, "deprecate", gone, f"--reason={text}"),
        answer(shop, "remember", "--title=A", "--from-output=-", stdin=f"AuthError: no {text}"),
        command(shop, "remember", "--jsonl=-", stdin="\n".join(map(json.dumps, lines))),
    ]
    assert leaks(shop, saved, *outputs, *everything_shown(shop)) == []


def test_prose_hashes_and_uuids_are_saved_as_written(shop):
    """U5"""
    body = (
        "No API key needed; the password is asked for. See 3f9d2ab1c04e5f6a7b8c9d0e1f2a3b4c5d6e7f80"
        " and job 123e4567-e89b-12d3-a456-426614174000."
    )
    assert answer(shop, "show", shop.remember(body=body).id)["body"] == body


@pytest.mark.parametrize(
    "front_matter",
    [
        *(f"{key}: {TOKEN}" for key in ("id", "source", "created", "type", "tags", "transcript")),
        f"anchors: https://app:{VALUE}@host/a.py",
        f"anchors:\n- file: cart.py\n  symbol: {TOKEN}\n  content_hash: {TOKEN}",
        f"deprecated_reason: 'password = ''{VALUE}'''\nstatus: deprecated",
        f"own_key: {PASSWORD}",
    ],
)
def test_a_secret_typed_into_any_field_is_flagged_and_goes_no_further(shop, front_matter):
    shop.write_memory("typed", f"title: A note\npinned: true\n{front_matter}")
    assert command(shop, "doctor", "--check").status == 1
    assert leaks(shop, *everything_shown(shop)) == ["memories/typed.md"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_removing_a_typed_secret_leaves_no_copy_even_after_undo(shop, encoding):
    text = f"---\ntitle: A note\n---\nUse {PASSWORD}\n{PRIVATE_KEY}\n".encode(encoding)
    path = shop.write(f"{MEMORIES}/typed.md", text)
    assert f"{MEMORIES}/typed.md:4: holds a secret" in command(shop, "doctor").out
    answer(shop, "pin", "typed")
    answer(shop, "undo")
    assert path.read_bytes() == text

    header, *_, footer = PRIVATE_KEY.split("\n")
    answer(shop, "edit", "typed", "--body", f"Use the vault\n{header}\n{footer}")
    assert leaks(shop) == []
    answer(shop, "undo")
    assert "Use PGPASSWORD=[redacted]" in path.read_text(encoding)
    assert leaks(shop) == []


def test_a_secret_typed_in_the_editor_is_not_saved(shop):
    memory = shop.remember()
    seen = (shop.path / memory.path).read_bytes()
    with Workspace(shop.path) as workspace:
        workspace.editing.rewrite(memory.path, seen, seen + PASSWORD.encode())
    assert "PGPASSWORD=[redacted]" in shop.read(memory.path)
    assert leaks(shop) == []


def test_a_secret_in_anchored_code_reaches_no_snapshot_or_diff(shop):
    shop.write("cart.py", f'TOKEN = "{TOKEN}"\n\n\n{CART}')
    shop.write(".env", f"{PASSWORD}\nPORT=80\n")
    shop.commit()
    shop.remember("A note", "cart.py::total", "cart.py::TOKEN", "cart.py", ".env", ".env:2")
    shop.edit("cart.py", TOKEN, TOKEN[:-1] + "x")
    shop.edit(".env", "80", "81")
    assert leaks(shop, *everything_shown(shop)) == []
    assert contents(shop.path / ".legendary/local/snapshots")


def test_a_secret_in_a_failing_command_reaches_no_draft_or_log(shop):
    """U5"""
    shop.remember("A note", triggers=["login refused for <*>"])
    agent, line = Agent(shop.path), f"{PASSWORD} python check.py"
    told = [hook(agent.run(line, f"AuthError: login refused for {TOKEN}", 1))]
    for old, new in (("amount = 0", f'amount = "{TOKEN}"'), ("amount, 2", "amount, 3")):
        told.append(hook(agent.run(line, f"LedgerError: no ledger accepts {TOKEN} today", 1)))
        shop.edit("cart.py", old, new)
        told.append(hook(agent.edit("cart.py", old, new)))
    told.append(hook(agent.run(line, "ok", 0)))
    [draft] = answer(shop, "inbox")
    assert leaks(shop, *told) == []
    accepted = answer(shop, "accept", draft["id"], "--body", f"It wanted {TOKEN}")
    assert leaks(shop, accepted, *everything_shown(shop)) == []
    again = Agent(shop.path, "next").run(line, f"LedgerError: no ledger accepts {TOKEN} today", 1)
    assert accepted["id"] in hook(again)


@pytest.mark.parametrize("is_typed", [False, True])
def test_a_trigger_that_held_a_secret_still_fires(shop, is_typed):
    failure = f"OperationalError: no route to postgres://app:{VALUE}@db/shop"
    if is_typed:
        shop.write_memory("typed", f"title: Open the tunnel\ntrigger: {failure}")
    else:
        shop.remember("Open the tunnel", triggers=[failure])
    told = hook(Agent(shop.path).run("make", failure, 1))
    assert "Open the tunnel" in told
    assert leaks(shop, told) == ["memories/typed.md"] * is_typed


def test_an_edit_that_is_refused_is_kept_without_its_secret(shop, monkeypatch):
    editor = shop.write("editor.py", f"import sys\nopen(sys.argv[1], 'w').write('Use {PASSWORD}')")
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, editor.as_posix()]))
    assert "What you typed is kept" in command(shop, "edit", shop.remember().id).err
    assert [*contents(shop.path / ".legendary/local/edits").values()] == [
        b"Use PGPASSWORD=[redacted]"
    ]


def test_a_secret_in_a_commit_subject_is_not_shown(shop):
    memory = shop.remember("Totals are exact", "cart.py::total")
    shop.commit()
    change_total(shop)
    shop.commit(f"Rotate {TOKEN}")
    [anchor] = answer(shop, "show", memory.id)["anchors"]
    assert [commit["subject"] for commit in anchor["commits"]] == ["Rotate [redacted]"]
