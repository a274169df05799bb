import pytest

from legendary_engine.model.events import Run
from legendary_engine.triggers.lint import lint
from legendary_engine.triggers.matching import match
from legendary_engine.triggers.output_words import words
from legendary_engine.triggers.picking import pick_triggers
from legendary_engine.triggers.signatures import key_words

HOMES = [
    r"C:\Users\dana",
    r"C:\Users\Bo Berg",
    r"C:\Users\Mary Jo O'Neil\OneDrive - Acme Corp",
    r"D:\Program Files (x86)\work",
    "/home/dana",
    "/home/bo berg",
    "/Users/Zoë Ek/My Projects",
]
MESSAGES = [
    "Error: Cannot find module '{}/shop/server.js'",
    "open {}/shop/rates.csv: no such file or directory",
    "EACCES: permission denied, mkdir '{}/.cache/shop-build'",
    'no manifest in "{}/shop" or its parents',
]


def under(home, message):
    return (message.replace("/", "\\") if "\\" in home else message).format(home)


def fires(trigger, output):
    found = match([trigger], Run(output, "npm start", 1))
    return words(output).issuperset(key_words(trigger)) and any(not m.held_back for m in found)


@pytest.mark.parametrize("message", MESSAGES[:3])
@pytest.mark.parametrize("home", HOMES)
def test_a_trigger_fires_under_any_users_folders(home, message):
    line = under(home, message)
    (picked,) = pick_triggers(line)
    assert not any(name in picked for name in ("dana", "Berg", "berg", "Neil", "Zoë"))
    for trigger in (line, picked):
        assert [other for other in HOMES if not fires(trigger, under(other, message))] == []


def test_a_checkouts_own_folder_may_differ():
    trigger = under(HOMES[0], MESSAGES[3])
    assert fires(trigger, under(HOMES[1], MESSAGES[3]).replace("shop", "shop2"))


def test_another_file_is_another_failure():
    (picked,) = pick_triggers(under(HOMES[1], MESSAGES[0]))
    assert not fires(picked, under(HOMES[1], MESSAGES[0]).replace("server", "worker"))


def test_words_between_two_paths_are_no_folder():
    assert not fires("copying /srv/app overwrites old/a.txt", "copying /srv/app skips old/a.txt")


@pytest.mark.parametrize("path", [r"C:\Users\dana\shop\server.js", r"<*>\dump.sql", r"src\db\w.js"])
def test_a_windows_path_is_no_regular_expression(path):
    assert "regular expression" not in lint(f"Cannot find module '{path}'").advice
