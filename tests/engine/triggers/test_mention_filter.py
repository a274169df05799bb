import pytest

from legendary_engine.commands.outcome import outcome
from legendary_engine.model.events import Run
from legendary_engine.triggers.matching import match
from legendary_engine.triggers.mention_filter import (
    LOGGED,
    MILDER,
    ONLY_SHOWN,
    OWN_TEXT,
    PASSED,
    QUOTED,
    SOURCE,
    SUCCEEDED,
)

TRIGGER = "database is locked"
LINE = "sqlite3.OperationalError: database is locked"
MEMORY = f"""\
---
id: mem-5c1e09ab
type: episode
title: Two writers
triggers:
- '{LINE}'
---
{LINE} comes from a second connection.
"""


def verdict(command, exit_code, output, trigger=TRIGGER):
    (found,) = match([trigger], Run(output, command, exit_code))
    return found.held_back


@pytest.mark.parametrize(
    ("command", "exit_code", "output"),
    [
        ("pytest", 1, LINE),
        ("pytest 2>&1 | tail -20", 0, f"E   {LINE}"),
        ("pytest", None, LINE),
        ("", None, f"it said that the {TRIGGER}"),
        ("pytest > run.txt 2>&1; tail run.txt", 0, LINE),
        ("./import.sh", 0, f"2026-01-01 10:00:00 WARN retrying because {TRIGGER}"),
        ("./import.sh | tail", 0, TRIGGER),
        ("./test", 1, LINE),
        ("hatch run test", 1, LINE),
        (f"echo '{TRIGGER}'; exit 1", 1, TRIGGER),
        ("cat notes.md && pytest", 1, f"If the {TRIGGER}, wait.\n{LINE}"),
        ("cd legendary && pytest", 1, LINE),
        ("git add .legendary/memories && ./check", 1, LINE),
        ("legendary doctor && pytest", 1, f"Nothing in doubt among 1 memory.\n{LINE}"),
        ("legendary --repo . status; pytest | tail", 0, f"E   {LINE}"),
        ("./import | tail -1", 0, f"Could not save while the {TRIGGER}"),
        ("./import | tail -1", 0, f"load.lua:4: the main {TRIGGER}"),
        ("./import | tail -1", 0, f"the main {TRIGGER}, so the import failed"),
        ("./import | tail", 0, f"Error: gave up\n    - {TRIGGER}"),
        ("prove", 1, f"#          got: '{TRIGGER}'"),
        ("docker logs db", 0, f'{{"level": "error", "msg": "{TRIGGER}"}}'),
    ],
)
def test_a_real_failure_fires(command, exit_code, output):
    assert verdict(command, exit_code, output) == ""


@pytest.mark.parametrize(
    ("command", "exit_code", "output", "reason"),
    [
        ("cat build.log", 0, LINE, ONLY_SHOWN),
        ("cat build.log", None, LINE, ONLY_SHOWN),
        ("git -C app --no-pager log -p | head", 0, LINE, ONLY_SHOWN),
        ("git diff --exit-code", 1, f"+{LINE}", ONLY_SHOWN),
        (
            "grep -h locked a b",
            2,
            f"{LINE}\ngrep: b: No such file or directory",
            ONLY_SHOWN,
        ),
        ("find . -name '*.md' -exec grep locked {} +", 0, LINE, ONLY_SHOWN),
        ("bash -lc 'rg locked'", 0, LINE, ONLY_SHOWN),
        ("gh issue view 12", 0, LINE, ONLY_SHOWN),
        ("make && cat NOTES.md", 0, LINE, ONLY_SHOWN),
        (
            "cat notes.md && pytest",
            1,
            f"If the {TRIGGER}, wait.\nKeyError: 'x'",
            QUOTED,
        ),
        ("pytest | tail; git diff", 0, f"1 passed\n+{LINE}", QUOTED),
        (
            f"git commit -m 'Fix {TRIGGER}'",
            0,
            f"[main 1a2b3c4] Fix {TRIGGER}",
            QUOTED,
        ),
        (
            "git reset --hard",
            0,
            f"HEAD is now at 1a2b3c4 Retry if {TRIGGER}",
            QUOTED,
        ),
        ("git commit -F m", 0, f"[main 1a2b3c4] Fix: error: {TRIGGER}", QUOTED),
        ("./help | tail", 0, f"Wait if the {TRIGGER}.\nno step failed", SUCCEEDED),
        ("legendary doctor && pytest", 0, f"{LINE}\n1 passed", ONLY_SHOWN),
        ("./help", 0, f"Wait a moment if the {TRIGGER}.", SUCCEEDED),
        ("jest", 1, f"  ✓ retries when the {TRIGGER} (3 ms)\n  ✕ adds", PASSED),
        ("pytest", 1, f'        raise Busy("{TRIGGER}")\nE   KeyError: 1', SOURCE),
        ("jest", 1, f"  12 |   // {TRIGGER} on CI", SOURCE),
    ],
)
def test_a_mention_is_held_back_with_its_reason(command, exit_code, output, reason):
    assert verdict(command, exit_code, output) == reason


@pytest.mark.parametrize(
    ("command", "exit_code", "output"),
    [
        ("cat .legendary/memories/mem-5c1e09ab.md", 0, MEMORY),
        ("git show HEAD", 0, "".join(f"+{line}\n" for line in MEMORY.splitlines())),
        ("python dump.py", 0, MEMORY),
        ("", None, MEMORY),
        ("./search locked", 1, f".legendary/memories/mem-5c1e09ab.md:6:- '{LINE}'"),
        ("legendary show mem-5c1e09ab", 0, LINE),
        ("uv run .venv/bin/legendary doctor --check", 1, LINE),
        ("pytest 2>&1 | legendary match", 0, LINE),
        ("legendary show mem-5c1e09ab && pytest", 1, f"{LINE}\nKeyError: 'x'"),
        ("legendary list && pytest", 1, f"stale mem-5c1e09ab Fix: error: {TRIGGER}"),
    ],
)
def test_the_stores_own_text_never_fires(command, exit_code, output):
    """M13"""
    assert verdict(command, exit_code, output) == OWN_TEXT


@pytest.mark.parametrize(
    ("command", "exit_code", "output"),
    [
        ("cat secrets.env", 1, "cat: secrets.env: Permission denied"),
        ("git show 1a2b3c4", 128, "fatal: bad object 1a2b3c4"),
        ("git log topic | head", 0, "fatal: ambiguous argument 'topic'"),
        ("curl -s localhost | jq .", 5, "parse error: Invalid numeric literal"),
        ("python -m json.tool a.json", 1, "Expecting value: line 1 column 1 (char 0)"),
    ],
)
def test_a_viewers_own_failure_fires(command, exit_code, output):
    assert verdict(command, exit_code, output, trigger=output) == ""
    assert outcome(Run(output, command, exit_code)) == "failed"


def test_a_test_name_fires_only_when_that_test_failed():
    name = "test_refund_totals"
    assert verdict("pytest -v", 1, f"a.py::{name} PASSED\na.py::test_b FAILED", name)
    assert verdict("pytest --collect-only -q | head", 0, f"a.py::{name}\n1 test collected", name)
    assert not verdict("pytest | tail", 0, f"FAILED a.py::{name} - assert 0", name)


def test_a_notice_is_not_the_error_with_the_same_words():
    notice = 'NOTICE:  table "orders" does not exist, skipping'
    assert verdict("psql", 0, notice, 'ERROR:  table "orders" does not exist') == MILDER


def test_an_error_that_a_green_run_logged_does_not_fire():
    assert verdict("bun test | tail", 0, f"{LINE}\n 1290 pass\n 0 fail") == LOGGED
    assert verdict("bun test | tail", 0, f"{LINE}\n 1290 pass\n 1 fail") == ""
