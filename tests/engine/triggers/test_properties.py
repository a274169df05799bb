import json
import textwrap
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from legendary_engine.model.events import Run
from legendary_engine.triggers import matching
from legendary_engine.triggers.lint import lint
from legendary_engine.triggers.near_misses import near_misses
from legendary_engine.triggers.output_words import words
from legendary_engine.triggers.picking import pick_triggers
from legendary_engine.triggers.signatures import key_words

VOCABULARY = r"""
    error E: KeyError a.b.KeyError E0432 lease Lease leases line at in from command not found
    1 404 0.4 0.47s 12ms 0x1f a1b2c3d4 job_123 job-7 /a/b.py b.py:3 /tmp/tmpab12cd34 x.json
    /tmp/job-a1b2c3.log
    ' " ` ( ) [ ] [] : , . ... - -> = == | \ \n \" <*> ß İ Σ 端 口 ошибка ‘ ’ Dec
"""
PIECES = [*VOCABULARY.split(), *[" "] * 25, "\n", "\r", "\t", "\0", "\x1b[31m", "\x1b"]
pieces = st.sampled_from(PIECES)
texts = st.lists(pieces, max_size=14).map("".join)


@st.composite
def triggers_and_outputs(draw):
    """An output that is the trigger with a few pieces changed, so that many of them match."""
    parts = draw(st.lists(pieces, min_size=1, max_size=10))
    changed = list(parts)
    for _ in range(draw(st.integers(0, 2))):
        changed[draw(st.integers(0, len(parts) - 1))] = draw(pieces)
    joiner = draw(st.sampled_from(["", " "]))
    trigger = draw(st.sampled_from(["", "", "exact:"])) + joiner.join(parts)
    return trigger, draw(texts) + joiner.join(changed) + draw(texts)


class Everything(set):
    def issuperset(self, _):
        return True


@settings(max_examples=600)
@given(triggers_and_outputs())
def test_key_words_are_in_every_output_that_matches(case):
    trigger, output = case
    # `match` applies the prefilter's test itself, which makes this true whatever the keys were.
    with mock.patch.object(matching, "words", lambda _: Everything()):
        found = matching.match([trigger], Run(output))
    assert not found or words(output).issuperset(key_words(trigger))


names = st.from_regex(r"[a-z]{3,8}", fullmatch=True)


@st.composite
def occurrences(draw):
    folder = "/".join(draw(st.lists(names, min_size=1, max_size=3)))
    line, port, wait = (draw(st.integers(1, 65535)) for _ in range(3))
    return (
        f"/{folder}/{draw(names)}.py:{line}: LeaseError: shard 'north' lost lease "
        f"{draw(st.uuids())} to {draw(st.ip_addresses(v=4))}:{port} after {wait / 100}s"
    )


DRESSINGS = [
    lambda text: text,
    lambda text: "\n".join(textwrap.wrap(text, 50, break_long_words=False)),
    lambda text: "\n".join(text[at : at + 80] for at in range(0, len(text), 80)),
    lambda text: " ".join(f"\x1b[1m{word}\x1b[0m" for word in text.split()),
    lambda text: f"2026-01-02T10:00:00.123Z {text}\r\n",
    lambda text: f"[api] {text}",
    lambda text: json.dumps({"log": f"start\n{text}\n"}),
]


@given(occurrences(), occurrences(), st.sampled_from(DRESSINGS))
def test_any_occurrence_matches_any_other_but_not_another_name(trigger, again, dress):
    (found,) = matching.match([trigger], Run(dress(again)))
    assert not found.held_back
    assert not matching.match([trigger], Run(dress(again.replace("'north'", "'south'"))))
    assert not matching.match([trigger], Run(dress(again.replace("LeaseError", "QuotaError"))))


@settings(max_examples=200)
@given(texts | st.text(), texts | st.text(), texts, st.sampled_from([None, 0, 1]))
def test_any_text_is_handled(trigger, output, command, exit_code):
    run = Run(f"{output}\n{trigger}", command, exit_code)
    for found in [*matching.match([trigger], run), *near_misses([trigger], run)]:
        assert 1 <= found.line_number <= run.output.count("\n") + 1
    assert not lint(trigger).suggestion or not lint(lint(trigger).suggestion).refusal
    for picked in pick_triggers(run.output):
        assert not lint(picked).refusal
        assert matching.match([picked], Run(run.output))
