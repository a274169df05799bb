"""The benchmark's thresholds, in process."""

import zlib

import pytest

from bench.triggers import CORPUS, read
from legendary_engine.commands.outcome import outcome
from legendary_engine.index import CACHE_FORMAT
from legendary_engine.model.events import Run
from legendary_engine.triggers.lint import lint
from legendary_engine.triggers.matching import match
from legendary_engine.triggers.output_words import words
from legendary_engine.triggers.picking import pick_triggers
from legendary_engine.triggers.signatures import key_words

FAMILIES = read(CORPUS / "families.jsonl")
BENIGN = read(CORPUS / "benign.jsonl")


def as_run(captured):
    return Run(captured["output"], captured["command"], captured["exit"])


def fired(triggers, captured):
    present = words(captured["output"])
    gated = [trigger for trigger in triggers if present.issuperset(key_words(trigger))]
    return {each.trigger for each in match(gated, as_run(captured)) if not each.held_back}


@pytest.mark.parametrize(
    ("triggers_of", "least_recurrences", "most_lookalikes"),
    [
        (lambda family: [family["trigger"]], 0.95, 0.02),
        (lambda family: pick_triggers(family["first"]["output"]), 0.90, 0.08),
    ],
    ids=["given", "picked"],
)
def test_guard_meets_its_targets(triggers_of, least_recurrences, most_lookalikes):
    own = [(family, set(triggers_of(family))) for family in FAMILIES]
    store = [trigger for _, triggers in own for trigger in triggers]

    def rate(kind):
        hits = [
            bool(fired(store, captured) & (set(store) if kind == "mentions" else triggers))
            for family, triggers in own
            for captured in family[kind]
        ]
        return sum(hits) / len(hits)

    assert not any(lint(trigger).refusal for trigger in store)
    assert rate("recurrences") >= least_recurrences
    assert rate("lookalikes") <= most_lookalikes
    assert rate("mentions") <= 0.02
    assert not any(fired(store, captured) for captured in BENIGN)


def test_failures_look_failed_and_nothing_else_does():
    failures = [each for family in FAMILIES for each in family["recurrences"]]
    others = BENIGN + [each for family in FAMILIES for each in family["mentions"]]
    assert all(outcome(as_run(each)) == "failed" for each in failures)
    assert not any(outcome(as_run(each).replace(exit_code=None)) == "failed" for each in others)


def test_key_words_change_only_with_the_cache_format():
    """A cache built under other rules would silence guard. Raise the format, then update this."""
    seen = [
        (key_words(each["trigger"]), sorted(words(each["first"]["output"]))) for each in FAMILIES
    ]
    assert (CACHE_FORMAT, zlib.crc32(repr(seen).encode())) == (13, 3894544464)
