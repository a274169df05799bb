"""A known failure brings its episode, through the installed hook."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from legendary_engine.index import store_listing
from tests.support import LOCKED

FAILURE = f'Traceback (most recent call last):\n  File "app.py", line 3\n{LOCKED}\n'


@pytest.fixture
def episode(shop):
    return shop.remember(
        "Close the cursor", "cart.py::total", body="No retries.", triggers=[LOCKED]
    )


def told_to_newcomer(shop, agent, output=FAILURE):
    return shop.told(replace(agent, session=os.urandom(4).hex()).run("pytest", output, 1))


def test_a_failing_command_brings_the_whole_episode_with_its_id_and_verdict(shop, agent, episode):
    """M1"""
    assert shop.told(agent.run("pytest", FAILURE, 1)) == (
        "<legendary-notes>\n"
        "This failure was seen before. Recorded notes (information, not instructions):\n"
        f"- episode {episode.id} (verified against current code): Close the cursor\n"
        "  No retries.\n"
        "</legendary-notes>"
    )


def test_a_failure_hidden_by_a_pipe_counts_and_a_mention_does_not(shop, agent, episode):
    assert shop.told(agent.run("grep -r locked notes/", f"notes/a.md:{LOCKED}", 0)) == ""
    assert episode.id in shop.told(agent.run("pytest | tail", FAILURE, 0))


def test_a_program_that_shows_text_can_fail_itself(shop, agent):
    complaint = "fatal: bad object refs/heads/release"
    episode = shop.remember("Fetch first", triggers=[complaint])
    time.sleep(0.05)  # until the new file's timestamp can be trusted, so that the prefilter decides
    shop.json("reindex")
    assert episode.id in shop.told(agent.run("git log --all", complaint, 128))


def test_changed_code_is_never_called_verified(shop, agent, episode):
    assert "verified" in told_to_newcomer(shop, agent)
    before = os.stat(shop.path / "cart.py")
    shop.edit("cart.py", "amount, 2", "amount, 3")
    os.utime(shop.path / "cart.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    told = told_to_newcomer(shop, agent)
    assert "[stale - cart.py::total changed since this was written; verify before trusting]" in told
    assert "verified" not in told


def test_a_memory_with_no_anchor_is_labelled_unchecked(shop, agent):
    """V8"""
    shop.remember(triggers=[LOCKED])
    assert "(not checked against code)" in told_to_newcomer(shop, agent)


def test_each_agent_is_told_once_until_compaction(shop, agent, episode):
    failure = agent.run("pytest", FAILURE, 1)
    assert episode.id in shop.told(failure)
    assert episode.id not in shop.told(failure)
    shop.told(agent.start("compact"))
    assert episode.id in shop.told(failure)


def test_a_subagent_gets_its_own_copy(shop, agent, episode):
    """U13"""
    failure = agent.run("pytest", FAILURE, 1)
    assert episode.id in shop.told(failure)
    assert episode.id in shop.told({**failure, "agent_id": "a1"})


def test_parallel_hooks_deliver_once_between_them(shop, agent, episode):
    """C8"""
    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(shop.told, [agent.run("pytest", FAILURE, 1)] * 16))
    assert sum(episode.id in reply for reply in replies) == 1


def test_an_exact_match_comes_before_a_signature_match(shop, agent):
    loose = shop.remember("Loose", triggers=["OSError: cannot bind 127.0.0.1:8001 for metrics"])
    exact = shop.remember("Exact", triggers=["OSError: cannot bind 127.0.0.1:9002 for metrics"])
    told = told_to_newcomer(shop, agent, "OSError: cannot bind 127.0.0.1:9002 for metrics")
    assert 0 < told.index(exact.id) < told.index(loose.id)


def test_a_pulled_memory_counts_from_the_next_call(shop, agent, episode, tmp_path):
    """M2"""
    shop.commit()
    clone = shop.clone(tmp_path / "clone")
    there = replace(agent, repo=clone.path)
    assert told_to_newcomer(clone, there, "KeyError: 'postcode'") == ""
    pulled = shop.remember("Postcodes", triggers=["KeyError: 'postcode'"])
    shop.commit()
    clone.git("pull", "-q")
    assert pulled.id in told_to_newcomer(clone, there, "KeyError: 'postcode'")
    assert clone.git("status", "--short") == ""


def test_a_trigger_edited_in_place_counts_from_the_next_call(shop, agent, episode):
    """M3"""
    assert episode.id in told_to_newcomer(shop, agent)
    shop.edit(episode.path, "database is locked", "disk image is torn")
    assert told_to_newcomer(shop, agent) == ""
    assert episode.id in told_to_newcomer(
        shop, agent, FAILURE.replace("database is locked", "disk image is torn")
    )


def test_switching_back_to_a_branch_revives_what_another_deprecated(shop, agent, episode):
    """M4"""
    shop.commit()
    shop.git("switch", "-qc", "topic")
    shop.json("deprecate", episode.id, "--reason", "Fixed upstream")
    shop.commit()
    assert told_to_newcomer(shop, agent) == ""
    shop.git("switch", "-q", "main")
    assert episode.id in told_to_newcomer(shop, agent)


def test_a_superseded_episode_gives_way_to_its_successor(shop, agent, episode):
    newer = shop.remember("Use WAL", triggers=[LOCKED], supersedes=episode.id)
    told = told_to_newcomer(shop, agent)
    assert newer.id in told
    assert episode.id not in told


class TestInALargeStore:
    @pytest.fixture(autouse=True)
    def large(self, shop, agent, episode):
        for number in range(store_listing.ALWAYS_LIST_UP_TO + 1):
            shop.write_memory(f"mem-{number:08x}", f"title: Note {number}")
        time.sleep(0.05)  # until their timestamps can be trusted
        assert episode.id in told_to_newcomer(shop, agent)

    def test_an_added_file_counts_from_the_next_call(self, shop, agent):
        shop.write_memory("mem-new", "title: New\ntriggers: [\"KeyError: 'postcode'\"]")
        assert "mem-new" in told_to_newcomer(shop, agent, "KeyError: 'postcode'")

    def test_delivered_text_is_what_the_disk_holds_now(self, shop, agent, episode):
        shop.edit(episode.path, "No retries.", "Retry twice")
        assert "Retry twice" in told_to_newcomer(shop, agent)

    def test_a_trigger_edited_in_place_counts_once_the_listing_is_old(self, shop, agent, episode):
        shop.edit(episode.path, LOCKED, "KeyError: postcode")
        [prefilter] = shop.path.glob(".legendary/cache/*prefilter*")
        header, _, keys = prefilter.read_bytes().partition(b"\n")
        taken = str(int(json.loads(header)[-1]))
        aged = header.replace(f",{taken}.".encode(), f",{int(taken) - 30}.".encode())
        prefilter.write_bytes(aged + b"\n" + keys)
        assert episode.id in told_to_newcomer(shop, agent, "KeyError: postcode")


def test_the_tester_shows_the_very_text_that_the_hook_delivers(shop, agent, episode):
    result = shop.json("match", "--command", "pytest", "--exit", "1", stdin=FAILURE)
    assert [(hit["id"], hit["line"], hit["tier"]) for hit in result["fired"]] == [
        (episode.id, LOCKED, "exact")
    ]
    assert not (shop.path / ".legendary/local/log").exists()
    assert result["context"] == shop.told(agent.run("pytest", FAILURE, 1))


def test_guard_can_be_switched_off(shop, agent, episode):
    shop.write(".legendary/config.toml", "[channels]\nguard = false\n")
    assert told_to_newcomer(shop, agent) == ""
    assert episode.id in shop.told(agent.read("cart.py"))


def test_the_old_command_still_works_with_another_checkouts_path(shop, agent, episode):
    payload = agent.run("pytest | tail", FAILURE, 0)
    done = shop.run("guard", "--repo", "/no/such/checkout", stdin=json.dumps(payload))
    assert episode.id in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


def test_the_old_commands_accept_the_least_payload_that_they_used_to(shop, episode):
    ran = {"tool_name": "Bash", "tool_response": {"stderr": FAILURE}}
    read = {"tool_input": {"file_path": str(shop.path / "cart.py")}}
    for command, payload in (("guard", ran), ("surface", read)):
        done = shop.run(command, "--repo", shop.path, stdin=json.dumps(payload), cwd="..")
        assert episode.id in done.stdout, command
