import pytest

from legendary_engine.model.events import Run
from legendary_engine.triggers.near_misses import near_misses

OUTPUT = "starting\nb.py:7: error: no such table: invoices in shard 12\n"


@pytest.mark.parametrize(
    ("trigger", "reason"),
    [
        (
            "a.py:1: error: no such table: sessions in shard 3",
            "the trigger has 'sessions' where the line has 'invoices'",
        ),
        ("no such temporary table: invoices", "the line lacks 'temporary'"),
        ("no such invoices in shard 3", "the line also has 'table'"),
        (
            "exact:invoices in shard 3",
            "the trigger has '3' where the line has '12'; exact: lets nothing differ",
        ),
        ("no such table: invoices\nrolled back", "the output has no line like 'rolled back'"),
    ],
)
def test_a_near_miss_says_what_did_not_match(trigger, reason):
    (miss,) = near_misses([trigger], Run(OUTPUT))
    assert (miss.trigger, miss.line_number, miss.reason) == (trigger, 2, reason)
    assert miss.line == OUTPUT.splitlines()[1]


def test_another_key_is_a_near_miss():
    (miss,) = near_misses(["KeyError: 'region'"], Run("KeyError: 'zone'"))
    assert miss.reason == "the trigger has 'region' where the line has 'zone'"


def test_matches_and_strangers_are_not_near_misses():
    triggers = ["no such table: invoices", "certificate has expired", "", "error"]
    assert near_misses(triggers, Run(OUTPUT)) == []
    assert near_misses(triggers, Run(OUTPUT, "cat log", 0)) == []


def test_a_misspelt_name_comes_first_among_many_like_triggers():
    triggers = [f"no such table: ledger_v{n}" for n in range(300)] + ["no such table: invoice"]
    found = near_misses(triggers, Run(OUTPUT), limit=3)
    assert len(found) == 3
    assert found[0].trigger == "no such table: invoice"
