"""A prompt gets the titles of the few memories that it is plainly about, and mostly nothing."""

from dataclasses import replace

import pytest

from bench.replies import ours_in_process as told
from legendary_engine.workspace import Workspace
from tests.support import CART, LOCKED, Repo

MEMORIES = {
    "webhooks": ("Webhook signatures are checked against the raw body", "Parsing reorders keys."),
    "retries": ("Never retry a declined card", "`chargeWithBackoff` retries only timeouts."),
    "commit": ("Run the tests before you commit and push", "CI is slow."),
    "russian": ("Миграции базы данных запускаются вручную", ""),
    "chinese": ("支付回调必须先验证签名", ""),
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("prompts"))
    for name, (title, body) in MEMORIES.items():
        repo.write_memory(name, f"title: {title}", body)
    with Workspace(repo.path) as workspace:
        yield workspace


@pytest.mark.parametrize(
    ("prompt", "about"),
    [
        ("why is the signature check failing for this webhook?", ["webhooks"]),
        ("can we have declined cards retried after a minute", ["retries"]),
        ("tidy up charge_with_backoff", ["retries"]),
        ("почему миграция базы не запускается?", ["russian"]),
        ("支付回调的签名为什么失败", ["chinese"]),
        ("retry", []),
        ("yes, commit it and open a PR", []),
        ("make the body of the page wider", []),
        ("see https://example.invalid/webhook/signatures/raw", []),
        ("why this?\n" + "at line 3\n" * 40 + "webhook signature\n" + "at line 4\n" * 40, []),
        ("", []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_only_a_strong_match_is_named(store, prompt, about):
    assert [firing.memory.id for firing in store.preview("prompt", prompt).fired] == about


def test_at_most_three_titles_come_once_and_the_log_keeps_no_word_of_the_prompt(shop, agent):
    for place in ("Lima", "Oslo", "Pune", "Rome", "Suva"):
        shop.remember(f"Voucher rounding in {place}", "cart.py::total", body="The reason.")
    shop.edit("cart.py", "amount, 2", "amount, 3")
    prompt = agent.prompt("look at the VOUCHER rounding")
    said = shop.told(prompt)
    assert said.count("[stale]: Voucher rounding in") == 3
    assert "The reason." not in said
    assert told(prompt) == ""
    [log] = shop.path.glob(".legendary/local/log/*")
    assert log.read_text().count('"channel":"prompt"') == 3
    assert "VOUCHER" not in log.read_text()
    assert told(agent.read("cart.py")).count("The reason.") == 5


@pytest.mark.parametrize(
    "prompt", [f"it broke:\n```\nTraceback\n{LOCKED}\n```", f'I get "{LOCKED}" at times, why?']
)
def test_a_pasted_failure_gets_its_episode_whole(shop, agent, prompt):
    episode = shop.remember("Close the cursor", body="The reason.", triggers=[LOCKED])
    assert "The reason." in told(agent.prompt(prompt))
    at_the_failure = told(agent.run("pytest", LOCKED, 1))
    assert episode.id in at_the_failure
    assert "The reason." not in at_the_failure


def test_a_file_named_with_an_at_sign_gets_its_memories(shop, agent):
    shop.write("my cart.py", CART)
    shop.remember("Round once", "cart.py::total", "my cart.py::total", body="The reason.")
    for prompt, arrives in (
        ("explain (@cart.py).", True),
        ('and @"my cart.py"?', True),
        (f"@{shop.path}/cart.py#L2-3", True),
        ("@cart.py:9-12", False),
        ("ask me@cart.py or @../cart.py or @\0 or @", False),
    ):
        assert ("The reason." in told(replace(agent, session=prompt).prompt(prompt))) is arrives
    told(agent.prompt("@cart.py"))
    assert told(agent.read("cart.py")) == ""


def test_the_channel_can_be_switched_off(shop, agent):
    shop.remember("Voucher rounding", "cart.py")
    shop.write(".legendary/config.toml", "[channels]\nprompt = false\n")
    assert told(agent.prompt("voucher rounding in @cart.py")) == ""
