import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from legendary_engine.commands.output_text import MAX_OUTPUT_CHARS, plain_text
from legendary_engine.model.events import Run
from legendary_engine.triggers.matching import TOO_GENERIC, match
from legendary_engine.triggers.output_words import words
from legendary_engine.triggers.signatures import key_words

LOCKED = "sqlite3.OperationalError: database is locked"


def signature_cases():
    text = Path(__file__).with_name("signatures.txt").read_text(encoding="utf-8")
    for paragraph in text.strip().split("\n\n")[1:]:
        rows = [row.replace("⏎", "\n").replace("␛", "\x1b") for row in paragraph.split("\n")]
        for row in rows[1:]:
            yield pytest.param(rows[0], row[2:], row[0] == "+", id=ascii(row[:60]))


def fired(trigger, output):
    found = match([trigger], Run(output, "make", 1))
    return next((each for each in found if not each.held_back), None)


@pytest.mark.parametrize(("trigger", "output", "expected"), signature_cases())
def test_incidental_detail_may_differ_and_identifying_detail_may_not(trigger, output, expected):
    assert fired(trigger, trigger) or "<*>" in trigger or trigger.endswith("...")
    assert bool(fired(trigger, output)) == expected


@pytest.mark.parametrize(
    "output",
    [
        "\x1b[1;31msqlite3.OperationalError\x1b[0m: database is \x1b[4mloc\x1b[mked",
        "\x1b]8;;file:///a.py\x1b\\sqlite3.OperationalError\x1b]8;;\x1b\\: database is locked",
        "sqlite3.OperationalError: database\n    is locked",
        "sqlite3.OperationalError: database\r\nis locked\r\n",
        "E   sqlite3.OperationalError: database\nE   is locked",
        "db-1  | sqlite3.OperationalError: database\ndb-1  | is locked",
        "│ sqlite3.OperationalError: database │\n│ is locked                          │",
        "\n".join(textwrap.wrap(LOCKED, 22, drop_whitespace=False)),
        "saving 10%\rsaving 90%\r" + LOCKED,
        json.dumps({"log": f"start\n\x1b[31m{LOCKED}\x1b[0m\n"}),
        json.dumps({"outer": json.dumps({"log": f"start\n{LOCKED}\n"})}),
    ],
)
def test_colour_wrapping_and_escaping_do_not_hide_a_failure(output):
    """M10"""
    assert fired(LOCKED, output)


def test_a_different_number_matches_and_is_explained():
    """M11"""
    found = fired("assert 0.0 == 25.0", "collected 1 item\n\nE       assert 0.0 == 20.0\n")
    assert (found.tier, found.line, found.line_number) == (
        "signature",
        "E       assert 0.0 == 20.0",
        3,
    )
    assert found.differences == ("a number (25.0 → 20.0)",)


@pytest.mark.parametrize("trigger", ["", " ", "error", "<*>", "exact:", "exact:error", "Error <*>"])
def test_a_generic_trigger_in_a_file_never_fires(trigger):
    """M12"""
    for output in ("all 12 passed", "0 errors", "Error: disk is full"):
        found = match([trigger], Run(output, "make", 1))
        assert {each.held_back for each in found} <= {TOO_GENERIC}


@pytest.mark.parametrize(
    ("trigger", "output"),
    [
        ("DATABASE IS LOCKED", LOCKED),
        ("test_billing_totals", "FAILED tests/test_billing.py::test_billing_totals - assert 0"),
        ("tests/test_billing.py", "FAILED tests/test_billing.py::test_billing_totals"),
        ('ledger()["gross"]', '>       assert ledger()["gross"] == pytest.approx(25.00)'),
        ('gross": 0.0', 'E   got {"gross": 0.0}'),
        ("took 0.4", "E   AssertionError: took 0.47s"),
        ("NotImplementedError", "E       NotImplementedError"),
        ("ConcurrentModificationException", "java.util.ConcurrentModificationException"),
    ],
)
def test_fragments_of_lines_match_as_they_are(trigger, output):
    assert fired(trigger, output).tier == "exact"


def test_a_trigger_does_not_match_part_of_a_name():
    assert not fired("NotFoundError", "ModuleNotFoundError: No module named 'x'")
    assert not fired("cannot load such file -- redis", "cannot load such file -- redis-namespace")


def test_exact_turns_signatures_off():
    assert fired("exact:port 5432 is closed", "Port 5432 is closed")
    assert not fired("exact:port 5432 is closed", "port 6379 is closed")
    assert not fired("exact:port 5432 is closed", "port 54321 is closed")
    assert fired("exact: port <*> is closed", "port 6379 is closed")


def test_a_wildcard_stays_within_a_line():
    assert fired("lease <*> expired", "lease for the north shard expired")
    assert fired("lease <*> expired", "lease expired")
    assert not fired("lease <*> expired", "lease granted\nthe cache expired")


def test_every_line_of_a_trigger_must_come_back():
    trigger = "error: cannot find symbol\n  symbol: class Gson"
    output = "A.java:3: error: cannot find symbol\n  Gson g;\n  ^\n  symbol:   class Gson\n"
    assert fired(trigger, output)
    assert not fired(trigger, output.replace("class Gson", "class Jackson"))
    assert not fired(trigger, "symbol: class Gson")
    assert fired(trigger + "\n  ^^^^^^", output)


def test_exact_ranks_above_signature_and_specific_above_vague():
    signature = "b.py:9: sqlite3.OperationalError: database is locked after 5s of waiting"
    output = f"{LOCKED} after 30s of waiting"
    found = match([signature, "database is locked", LOCKED, LOCKED], Run(output))
    assert [each.trigger for each in found] == [LOCKED, "database is locked", signature]
    assert found[0].rank > found[1].rank > found[2].rank


def test_the_line_is_clean_and_short():
    line = fired(
        "database is locked", "x " * 3000 + "\x1b[31mdatabase is locked\a" + " y" * 3000
    ).line
    assert "database is locked" in line
    assert len(line) < 500
    assert line.isprintable()


def test_both_ends_of_a_huge_output_are_read_and_nothing_else():
    """C9"""
    filler = "compiling unit\n" * 1_000_000
    output = f"lease lost\n{filler}quota exceeded\n{filler}{LOCKED}\n"
    assert len(plain_text(output)) <= MAX_OUTPUT_CHARS
    found = match(["lease lost", "quota exceeded", LOCKED], Run(output))
    assert {each.trigger: each.line_number for each in found} == {
        "lease lost": 1,
        LOCKED: 2_000_003,
    }


@pytest.mark.parametrize(
    ("trigger", "output"),
    [
        ("ab<*>" * 190 + "zzz c", "ab " * 20_000 + "\n\nzzz c"),
        ("foo <*> " * 100 + "bar", ("foo " * 400 + "\n") * 50 + "\nbar"),
        ("foo " * 240 + "bar", "bar\n\n" + "foo " * 20_000),
        ("12345678", ""),
        ("foo bar", "\0\x1b\udcff\\u12\\" * 5000 + " bar foo"),
    ],
    ids=["wildcards in a word", "wildcards between words", "repetition", "empty", "binary"],
)
def test_awkward_input_ends_without_a_match(trigger, output):
    assert match([trigger], Run(output)) == []


def test_one_of_thousands_of_like_triggers_is_singled_out():
    triggers = [f"KeyError: 'field_{a}_{b}'" for a in range(40) for b in range(50)]
    assert len({key_words(trigger)[0] for trigger in triggers}) == len(triggers)
    assert [each.trigger for each in match(triggers, Run(triggers[777]))] == [triggers[777]]


def test_words_are_split_in_every_script():
    assert words("‘Ошибка’: 端口80 a_b.C") == set("ошибка 端 口 80 a_b c".encode().split())


def test_matching_imports_nothing_heavy():
    script = """
        import sys
        before = set(sys.modules)
        from legendary_engine.model.events import Run
        from legendary_engine.triggers import matching, signatures
        from legendary_engine.commands.outcome import outcome
        run = Run("a.py:2: KeyError: 'x' after 3s", "pytest | tail", 0)
        assert matching.match(["KeyError: 'x' after 5s"], run) and signatures.key_words("boom")
        outcome(run)
        print(*(name for name in set(sys.modules) - before if not name.startswith("legendary")))
    """
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert set(done.stdout.split()) <= {b"__future__", b"_json", b"_blake2"}
