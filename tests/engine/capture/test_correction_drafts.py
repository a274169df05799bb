"""A rule that the user states becomes a draft, from hooks and from transcripts alike."""

import json

import pytest

from bench.payloads import Agent
from tests.team.team_support import answer, command, hook

RULE = "no, always use bun, never npm"


def said_live(repo, session, text):
    payload = {"hook_event_name": "UserPromptSubmit", "cwd": str(repo.path), "prompt": text}
    said = hook({**payload, "session_id": session})
    assert not said or "- mem-" in said  # an accepted rule may be named, and a draft never


def said_before(repo, session, text):
    row = {"type": "user", "sessionId": session, "cwd": str(repo.path)}
    row |= {"timestamp": "2020-05-01T10:00:00Z", "message": {"role": "user", "content": text}}
    path = repo.path.parent / f"{session}.jsonl"
    path.write_text(json.dumps(row) + "\n")
    assert command(repo, "mine", path).status == 0


@pytest.mark.parametrize("say", [said_live, said_before])
def test_a_rule_said_twice_is_one_draft_that_is_told_only_once_accepted(shop, say):
    say(shop, "one", f"Fix the cart. {RULE}")
    say(shop, "one", RULE)
    say(shop, "two", "we use bun here instead of npm")
    say(shop, "three", "don't commit this yet")
    [draft] = answer(shop, "inbox")
    assert (draft["title"], draft["body"]) == ("Always use bun, never npm", RULE)
    assert draft["conversations"] == 2
    assert RULE not in hook(Agent(shop.path, "before").start())

    accepted = answer(shop, "show", answer(shop, "accept", draft["id"])["id"])
    assert accepted["type"] == "decision"
    assert RULE in hook(Agent(shop.path, "after").start())
    say(shop, "four", "from now on use bun for scripts, not npm")
    assert answer(shop, "inbox") == []


def test_a_dismissed_rule_is_not_drafted_again(shop):
    said_live(shop, "one", RULE)
    answer(shop, "dismiss", answer(shop, "inbox")[0]["id"])
    said_live(shop, "two", "Use bun instead of npm.")
    assert answer(shop, "inbox") == []


def test_no_rule_is_drafted_with_capture_off(shop):
    shop.write(".legendary/config.toml", "[channels]\ncapture = false\n")
    said_live(shop, "one", RULE)
    assert answer(shop, "inbox") == []
