"""Saving and reading `commands`, `avoid` and `stop`."""

import pytest

from legendary_engine.base.errors import Refused
from legendary_engine.store.reading import read_memory


def typed(front_matter):
    return read_memory("mem-1.md", f"---\ntitle: T\n{front_matter}\n---\n".encode())


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"commands": [" "]}, "is empty"),
        ({"avoid": [""]}, "is empty"),
        ({"commands": ["<*>"]}, "only a wildcard"),
        ({"avoid": ["<*> *"]}, "only a wildcard"),
        ({"commands": ["&&"]}, "names no program"),
        ({"avoid": ["a\nb"]}, "several lines"),
        ({"avoid": ["a" * 501]}, "past the limit"),
        ({"stop": True, "avoid": ["a"]}, "`stop` needs `commands`"),
        ({"stop": "perhaps", "commands": ["a"]}, "true or false"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_with_the_reason(workspace, fields, reason):
    with pytest.raises(Refused, match=reason):
        workspace.remember({"title": "T", **fields})
    assert workspace.memories() == []


def test_rules_are_saved_edited_and_shown_by_the_commands(shop):
    flags = ["--command", "make wipe", "--stop", "--avoid", "print("]
    saved = shop.json("remember", "--title", "T", "--type", "episode", *flags)["id"]
    shop.json("edit", saved, "--command", "make reset <*>", "--no-stop")
    shown = shop.json("show", saved)
    assert (shown["commands"], shown["avoid"], shown["stop"]) == (
        ["make reset <*>"],
        ["print("],
        False,
    )


def test_a_block_of_text_holds_a_rule_on_each_line():
    assert typed("commands: |\n  make a\n  make b").commands == ("make a", "make b")


def test_a_successor_without_the_rules_is_pointed_out(shop, workspace):
    old = shop.remember(commands=["make wipe"], stop=True)
    [note] = workspace.remember({"title": "Wiping is slow", "supersedes": old.id}).notes
    assert f"{old.id} had `commands`" in note


def test_a_secret_in_a_rule_becomes_a_wildcard(shop):
    memory = shop.remember(commands=["PGPASSWORD=hunter2hunter2 psql"])
    assert memory.commands == ("PGPASSWORD=<*> psql",)
    assert "hunter2" not in shop.read(memory.path)


@pytest.mark.parametrize(
    "front_matter",
    [
        "commands: ['task a:b']\navoid: ['// TODO: x']\nstop: true",
        "Command: task a:b\navoid: // TODO: x\nstop: yes",
        "commands:\n\t- task a:b\navoid:\n- // TODO: x\nSTOP: 'True'",
        "commands: |\n  task a:b\navoid: |\n  // TODO: x\n\nstop: true",
    ],
)
def test_rules_are_read_as_people_type_them(front_matter):
    memory = typed(front_matter)
    assert (memory.commands, memory.avoid, memory.stop) == (("task a:b",), ("// TODO: x",), True)
    assert memory.warnings == ()


@pytest.mark.parametrize(
    "front_matter",
    ["stop: 2026-01-01", "stop: true", "avoid: '<*>'", "commands: [[a]]", "avoid: ['']"],
)
def test_a_faulty_rule_in_a_file_is_a_warning_and_the_memory_still_opens(front_matter):
    assert [warning.line for warning in typed(front_matter).warnings] == [3]


def test_a_rule_that_fits_much_of_the_history_or_the_code_gets_a_warning(shop, workspace):
    past = ["make test"] * 6 + ["ls"] * 20 + ["echo make deploy"] * 9
    [warning] = workspace.rule_warnings(["make test", "make deploy"], past_commands=past)
    assert "'make test' matches 6 of 35 commands" in warning
    assert "every run of git" in workspace.rule_warnings(["git"])[0]
    assert "write <*>" in workspace.rule_warnings(["make wipe*"])[0]

    shop.write("noisy.py", "print(1)\n" * 12)
    shop.commit()
    [warning] = workspace.remember({"title": "T", "avoid": ["print(", "round("]}).trigger_warnings
    assert "'print(' is already written 12 times, in 1 of 3 files" in warning
    assert workspace.rule_warnings(avoid=["print("], anchors=["cart.py"]) == []
