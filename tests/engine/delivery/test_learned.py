"""Lessons that prove themselves are given with nobody's approval, until they stop working."""

import shutil
import time

import pytest

from bench.payloads import Agent
from legendary_engine.capture import evidence
from tests.capture_support import (
    drafts,
    everything_kept,
    play,
    struggle,
    with_app,
    write_transcript,
)

MISSING = "ModuleNotFoundError: No module named 'shop_pb2'"
MEETS = ("run", "pytest -q 2>&1 | tail -5", MISSING, 0)
MARK = "(seen on this machine; not reviewed)"


def trap(cure="make generate"):
    return [MEETS, ("read", "cart.py"), ("run", cure, "", 0), ("run", "pytest -q", "3 passed", 0)]


def told(repo, session):
    return play(repo, [MEETS], session=session)[0]


@pytest.fixture
def learned(shop):
    for session in ("first", "second"):
        assert not any(play(shop, trap(), session=session))
    return drafts(shop)[0]


def test_the_third_conversation_is_told_the_cure_once_and_nothing_is_committed(shop, learned):
    first, again = play(shop, [MEETS, MEETS], session="third")
    assert f"- {learned.id} {MARK}: Run `make generate` before `pytest -q`" in first
    assert (again, learned.kind, learned.learning) == ("", "setup", "learned")
    assert [row["channel"] for row in shop.json("log")] == ["learned"]
    assert shop.git("status", "--short") == ""
    shown = shop.json("match", "--command", MEETS[1], "--exit", 0, stdin=MISSING)
    assert (shown["context"], shown["fired"][0]["channel"]) == (first, "learned")


def test_an_accepted_lesson_about_a_command_arrives_before_that_command(shop, agent):
    wrong = ("run", "bun test src/cart", "error: Cannot find module 'vitest/globals'", 1)
    for session in ("first", "second"):
        play(shop, [wrong, ("run", "bun run test src/cart", "3 passed", 0)], session=session)
    assert shop.told(agent.before("bun test")) == ""
    saved = shop.json("accept", drafts(shop)[0].id)
    assert shop.told(agent.before("bun run test")) == ""
    assert saved["id"] in shop.told(agent.before("bun test"))


def test_one_conversation_and_its_subagents_prove_nothing(shop):
    for payload in (Agent(shop.path).run(*step[1:]) for step in trap() * 2 if step[0] == "run"):
        for agent in ("", "child"):
            shop.hook({**payload, "agent_id": agent})
    assert (told(shop, "next"), len(drafts(shop)[0].conversations)) == ("", 1)


def test_a_mention_of_the_failure_gets_nothing(shop, learned):
    assert play(shop, [("run", "cat notes.txt", MISSING, 0)], session="third") == [""]


def test_a_dismissal_ends_it_for_good_and_undo_brings_it_back(shop, learned):
    shop.json("dismiss", learned.id)
    assert not any(play(shop, trap(), session="third"))
    assert drafts(shop) == []
    shop.json("undo")
    assert MARK in told(shop, "fourth")


def test_once_accepted_it_comes_as_a_memory_and_not_twice(shop, learned):
    saved = shop.json("accept", learned.id)
    reply = play(shop, trap(), session="third")[0]
    assert (saved["id"] in reply, "make generate" in reply, MARK in reply) == (True, True, False)
    assert drafts(shop) == []


@pytest.mark.parametrize(
    "tried",
    [
        [("run", "make generate", "", 0), MEETS],
        [("run", "make generate", "make: *** No rule to make target 'generate'.  Stop.", 2)],
    ],
    ids=["it does not help", "it cannot be run"],
)
def test_it_is_withdrawn_when_its_cure_fails_and_returns_when_that_works(shop, learned, tried):
    play(shop, [MEETS, *tried], session="third")
    assert (told(shop, "fourth"), drafts(shop)[0].learning) == ("", "withdrawn")
    play(shop, trap(), session="fifth")
    assert MARK in told(shop, "sixth")


def test_a_failure_that_was_left_is_weighed_when_the_next_conversation_starts(shop):
    failure = "FAILED tests/test_live.py::test_pay - KeyError: 'PAYMENTS_URL'\n" * 9
    left = [("start",), ("run", "pytest", failure, 1), ("run", "git commit -am Done", "", 0)]
    replies = [play(shop, left, session=session)[1] for session in "abcd"]
    assert [MARK in reply for reply in replies] == [False, False, False, True]
    assert "Met in 3 conversations, and left unfixed in 3." in replies[-1]


def test_a_cure_at_the_end_of_a_pipe_is_seen(shop):
    refused = ("run", "sed -n 3p cart.py | cat -A", "cat: illegal option -- A", 1)
    steps = [refused, ("run", "sed -n 3p cart.py | cat -v", "x", 0)]
    replies = [play(shop, steps, session=session)[0] for session in "abc"]
    assert "Run `cat -v`, not `cat -A`" in replies[-1]


def test_it_lapses_when_no_agent_meets_it_any_more(shop, learned, monkeypatch):
    later = time.time() + 31 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert told(shop, "third") == ""


def test_what_most_conversations_meet_goes_into_the_brief(shop, learned):
    assert MARK not in shop.json("brief")["context"]
    play(shop, trap(), session="third")
    [brief] = play(shop, [("start",)], session="fourth")
    assert f"{MARK}: Run `make generate` before `pytest -q`" in brief
    assert "shop_pb2" not in brief


def test_the_switch_turns_it_off(shop, learned):
    play(shop, trap(), session="third")
    shop.write(".legendary/config.toml", "[channels]\nlearned = false\n")
    assert MARK not in "".join(play(shop, [("start",), MEETS], session="fourth"))


@pytest.mark.parametrize(
    "cure", ["rm -rf build", "sudo make install", "TOKEN=s3cr3t-Tr0ub4dor make gen"]
)
def test_a_risky_cure_waits_in_the_inbox(shop, cure):
    for session in ("first", "second"):
        play(shop, trap(cure), session=session)
    [draft] = drafts(shop)
    assert (told(shop, "third"), draft.kind, draft.learning) == ("", "setup", "")
    assert b"Tr0ub4dor" not in everything_kept(shop)


def test_a_clone_cannot_ship_one(shop, learned, tmp_path):
    clone = shop.clone(tmp_path / "clone")
    shutil.copytree(shop.path / ".legendary", clone.path / ".legendary", dirs_exist_ok=True)
    assert (len(drafts(clone)), told(clone, "third")) == (1, "")


def test_mining_learns_the_same_and_counts_a_transcript_once(shop, tmp_path):
    steps = [step for step in trap() if step[0] == "run"]
    paths = [write_transcript(tmp_path / f"{name}.jsonl", steps, shop.path, name) for name in "ab"]
    for _ in range(2):
        shop.json("mine", paths[0])
    assert told(shop, "live") == ""
    shop.json("mine", paths[1])
    assert "Run `make generate` before `pytest -q`" in told(shop, "later")


def test_damaged_evidence_is_gathered_again(shop, learned):
    for path in shop.path.glob(".git/legendary/*.json"):
        path.write_text('{"by_agent": [1')
    for session in ("third", "fourth"):
        assert not any(play(shop, trap(), session=session))
    assert MARK in told(shop, "fifth")


def test_evidence_is_bounded_in_number_and_age(shop, learned):
    with evidence.changing(shop.layout, 1) as known:
        one, other = known.encounters
        many = [one.replace(times=(float(at),)) for at in range(1, evidence.MAX_ENCOUNTERS + 50)]
        known.replace_since(one.agent, 0, many)
        known.replace_since(other.agent, 0, [other.replace(recorded=1.0)])
    kept = evidence.load(shop.layout).encounters
    assert (len(kept), {each.agent for each in kept}) == (evidence.MAX_ENCOUNTERS, {one.agent})


def test_a_fix_is_still_drafted_where_evidence_cannot_be_kept(shop):
    with_app(shop).write(".git/legendary", "a file in the folder's place")
    play(shop, struggle())
    assert [draft.kind for draft in drafts(shop)] == ["edit"]
