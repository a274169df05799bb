"""Bearing as people and agents meet it: in `doctor`, in hooks, and on a pull request."""

import re

import pytest

from bench.payloads import Agent
from tests.capture_support import BROKEN, FIXED, drafts, play, struggle, with_app
from tests.team.team_support import answer, command, hook

PAY = """\
RETRIES = 4


def pay(order):
    label = make_label(order)
    audit(order.id)
    weigh(order.parcel)
    gateway.charge(str(order.total))
    notify(order.customer)
    return label
"""


@pytest.fixture
def memory(shop):
    """Fresh on `main`, with a branch checked out."""
    shop.write("pay.py", PAY)
    saved = shop.remember("Give `charge` a string", "pay.py::pay", body="Mind `RETRIES`.")
    shop.commit()
    shop.git("switch", "-q", "-c", "work")
    return saved


def bearing(repo, *options):
    return [found.get("bearing") for found in answer(repo, "doctor", *options)]


def test_only_the_gate_for_teams_passes_a_change_elsewhere(shop, memory):
    def statuses():
        gates = ([], ["--ignore-elsewhere"])
        return [command(shop, "doctor", "--check", *gate).status for gate in gates]

    shop.edit("pay.py", "audit(", "record(")
    assert (bearing(shop), statuses()) == (["elsewhere"], [1, 0])
    assert "elsewhere: what it is about, at line 8, is intact" in command(shop, "doctor").out
    assert command(shop, "doctor", "--format=github", "--ignore-elsewhere").out == ""
    shop.edit("pay.py", "str(", "float(")
    assert (bearing(shop), statuses()) == (["direct"], [1, 1])


def test_old_code_is_found_in_any_commit_and_is_unknown_until_it_is_fetched(shop, memory, tmp_path):
    shop.edit("pay.py", "audit(", "record(")
    shop.commit()
    clone = shop.clone(tmp_path / "clone", "--depth=1")
    assert bearing(clone) == ["unknown"]
    assert "verify before trusting" in hook(Agent(clone.path).read("pay.py"))
    clone.git("fetch", "-q", "--unshallow")
    assert bearing(clone) == ["elsewhere"]


def test_a_chosen_focus_decides_and_follows_its_line_when_confirmed(shop, memory):
    assert answer(shop, "focus", memory.id) == [{"anchor": "pay.py::pay", "lines": [8]}]
    assert "is on lines 4-10" in command(shop, "focus", memory.id, "1").err
    assert answer(shop, "focus", memory.id, "6")["focus"] == ["audit(order.id)"]
    shop.edit("pay.py", "audit(order.id)", "audit(order.key)")
    assert bearing(shop) == ["direct"]
    assert answer(shop, "reanchor", memory.id)["focus"] == ["audit(order.key)"]


def test_an_agent_is_asked_to_confirm_only_when_its_edit_bears_on_the_note(shop, agent, memory):
    def edit(old, new):
        shop.edit("pay.py", old, new)
        return hook(agent.edit("pay.py", old, new))

    first = edit("audit(", "record(")
    assert "pay.py::pay has changed, though not the lines this is about" in first
    assert "verif" not in first
    assert edit("weigh(", "measure(") == ""
    assert "confirm it with reanchor" in (notice := edit("RETRIES = 4", "RETRIES = 9"))
    assert "RETRIES in pay.py changed" in notice


@pytest.mark.parametrize("why", [None, "The setting has another name."])
def test_an_edit_that_undoes_a_captured_fix_is_told_so(repo, why):
    play(app := with_app(repo), struggle())
    answer(app, "accept", drafts(app)[0].id, *(["--body", why] if why else []))
    app.commit()
    other = FIXED.replace("int", "float")
    steps = [("edit", "app.py", FIXED, other), ("edit", "app.py", other, BROKEN)]
    changed, undone = play(app, steps, session="later")
    assert "undoes" not in changed
    assert "Your edit undoes the fix" in undone
    assert "Take the edit back" in undone
    [after] = play(
        app,
        [
            (
                "edit",
                "app.py",
                '(config):\n    return config["p',
                '(config, a):\n    return config["p',
            )
        ],
        session="third",
    )
    assert "Your edit undoes" not in after
    assert "its fix is undone" in after


def test_a_fix_that_an_agent_recorded_before_committing_it_is_known_too(shop, agent):
    shop.edit("cart.py", "round(amount, 2)", "round(amount, 4)")
    shop.remember("Round late", "cart.py::total", triggers=["AmountMismatch: one cent short"])
    shop.commit()
    shop.edit("cart.py", "amount, 4", "amount, 2")
    assert "Your edit undoes the fix" in hook(agent.edit("cart.py", "amount, 4", "amount, 2"))


def test_a_branch_answers_for_turning_elsewhere_into_direct_and_for_its_own_constants(shop, memory):
    shop.edit("pay.py", "audit(", "record(")
    fork = shop.commit()
    shop.edit("pay.py", "weigh(", "measure(")
    assert bearing(shop, "--since", fork) == []
    shop.edit("pay.py", "RETRIES = 4", "RETRIES = 9")
    assert bearing(shop, "--since", fork) == ["direct"]
    fork = shop.commit()
    shop.edit("pay.py", "notify(", "tell(")
    assert bearing(shop, "--since", fork) == []


def test_the_report_shows_what_a_branch_did_to_memories(shop, memory, tmp_path):
    edited, retired, deleted = (shop.remember(t, "cart.py::total") for t in ("Ed", "Re", "De"))
    shop.remember("Use the logger", avoid=["print("])
    shop.write("old.py", "print(1)\n")
    shop.git("branch", "base", shop.commit())
    shop.edit("pay.py", "str(", "repr(")
    answer(shop, "reanchor", memory.id, "--note", "It is *still* a string")
    shop.edit("cart.py", "amount, 2", "amount, 3")
    answer(shop, "edit", edited.id, "--body", "Because of mills.")
    answer(shop, "deprecate", retired.id, "--reason", "No more cents")
    (shop.path / deleted.path).unlink()
    shop.git("mv", "old.py", "new.py")
    shop.write("new.py", "print(1)\nprint('password=' + 'x', password='hunter2hunter2')\n")
    shop.commit()
    clone = shop.clone(tmp_path / "clone", "--depth=1", "--no-single-branch")
    for repo, base in ((shop, "base"), (clone, "origin/base")):
        report = command(repo, "doctor", "--since", base, "--format=markdown").out
        sections = {part.partition(":")[0]: part for part in report.split("### ")[1:]}
        assert "+    gateway.charge(repr(order.total))" in sections["Confirmed"]
        assert r"Why it still holds: It is \*still\* a string" in sections["Confirmed"]
        assert "-Because of cents.\n+Because of mills." in sections["Edited"]
        assert "No more cents" in sections["Deprecated"]
        assert "+    return round(amount, 3)" in sections["Deleted"]
        assert re.findall(r"`new.py:\d`", report) == ["`new.py:2`"]
        assert "hunter2" not in report


@pytest.mark.parametrize("theirs", ["audit(", "return label"], ids=["same code", "other code"])
def test_two_confirmations_merge_with_the_one_command_that_the_check_names(shop, memory, theirs):
    for branch, old in (("work", theirs), ("main", "audit(")):
        shop.git("switch", "-q", branch)
        shop.edit("pay.py", old, old.replace("a", "A"))
        answer(shop, "reanchor", memory.id, "--note", f"Seen on {branch}")
        shop.commit(branch)
    shop.git("merge", "work", check=False)
    failed = command(shop, "doctor", "--check")
    assert failed.status == 1
    assert command(shop, *re.search("`legendary (.*?)`", failed.out)[1].split()).status == 0
    assert command(shop, "doctor", "--check").status == 0
