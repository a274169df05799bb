"""What the logs show."""

from itertools import count
from time import time

import pytest

from legendary_engine.base.errors import Refused
from legendary_engine.service.log_reading import deliveries, history_of
from tests.capture_support import CHECK, FAILURE, TRIGGER, play

FAIL = ("run", CHECK, FAILURE, 1)


def test_each_delivery_is_counted_with_its_cause_verdict_and_size(app, workspace):
    memory = app.remember("Renamed", "app.py::port", triggers=[TRIGGER])
    idle = app.remember("No deploys on Friday")
    [told] = play(app, [FAIL])
    [row] = history_of(app.layout, memory.id)
    assert (row.channel, row.cue, row.verdict, row.chars) == ("guard", TRIGGER, "fresh", len(told))
    play(app, [("read", "app.py")], session="other")
    assert [row.channel for row in history_of(app.layout, memory.id)] == ["surface", "guard"]
    seen = workspace.activity.observe()
    assert [(cost.memory.id, cost.deliveries) for cost in seen.costliest] == [(memory.id, 2)]
    assert sum(day.tokens for day in seen.days) == seen.costliest[0].tokens
    assert [each.id for each in seen.never_delivered] == [idle.id]


def test_a_failure_goes_on_only_if_the_same_agent_meets_it_after_the_episode(app, workspace):
    app.remember("Renamed", triggers=[TRIGGER])
    play(app, [FAIL, ("run", CHECK, "OSError: the disk quota is used up", 1)], session="heeds")
    assert workspace.activity.observe().went_on == ()
    play(app, [FAIL, FAIL], session="does not")
    [unheeded] = workspace.activity.observe().went_on
    assert (unheeded.went_on, unheeded.deliveries) == (1, 2)


def test_stats_sets_the_tokens_beside_the_failures_met_and_not_met_again(app):
    app.remember("Renamed", "app.py::port", triggers=[TRIGGER])
    read = ("read", "app.py")
    for number, steps in enumerate([[FAIL], [FAIL, read], [FAIL, FAIL], [read], [read, FAIL]]):
        play(app, steps, session=str(number))
    stats = app.json("stats")
    assert stats["outcomes"] == {
        "failures": 5,
        "met_again": 1,
        "not_met_again": 3,
        "met_though_warned": 1,
        "not_met_after_warning": 1,
    }
    assert sum(cost["tokens"] for cost in stats["channels"].values()) == stats["tokens"]
    printed = app.run("stats").stdout
    assert "4 notes at a failure: 3 not met again, 1 met again" in printed
    assert "observations, not proof" in printed
    app.write(".legendary/config.toml", "[channels]\ncapture = false\n")
    assert app.json("stats")["outcomes"] is None


def test_events_within_one_millisecond_keep_their_order(app, workspace, monkeypatch):
    app.remember("Renamed", triggers=[TRIGGER])
    monkeypatch.setattr("time.time", count(float(int(time())), 1e-6).__next__)
    play(app, [FAIL, FAIL])
    assert [one.went_on for one in workspace.activity.observe().went_on] == [1]


def test_a_failure_recurs_until_an_episode_covers_it(app, workspace):
    play(app, [FAIL], session="one")
    assert workspace.activity.observe().recurring == ()
    play(app, [FAIL], session="two")
    [failure] = workspace.activity.observe().recurring
    assert (failure.triggers, failure.times, failure.draft) == ((TRIGGER,), 2, "")
    draft = workspace.inbox.start(failure)
    assert workspace.activity.observe().recurring[0].draft == draft.id
    with pytest.raises(Refused, match="no fix"):
        workspace.inbox.accept(draft.id)
    workspace.inbox.accept(draft.id, why="Use listen.")
    assert workspace.activity.observe().recurring == ()


def test_torn_and_foreign_rows_are_left_out(app):
    rows = ['{"time": 5, "channel": "guard", "memory": 7}', '{"time": 1e999}', "[]", '{"time": 6']
    app.write(".legendary/local/log/1970-01-01.jsonl", "\n".join(rows).encode() + b"\n\xff")
    assert [(row.channel, row.memory) for row in deliveries(app.layout)] == [("guard", "")]
