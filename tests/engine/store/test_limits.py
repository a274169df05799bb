import sys

import pytest

from bench.harness import Settings
from bench.limits import TRIALS, attempt
from legendary_engine.model import limits
from tests.support import BIN
from tests.team.team_support import MEMORIES, command, contents


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_DATA")
@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.name)
def test_each_limit_holds_under_a_cap_on_memory_and_time(trial, tmp_path):
    assert attempt(Settings(BIN, tmp_path), trial)[0]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--body", "é" * (limits.MAX_FILE_BYTES // 2)],
        ["--trigger", "x " * limits.MAX_TRIGGER_CHARS],
        [f"--tag={number}" for number in range(limits.MAX_TAGS + 1)],
        [f"--trigger=no ledger {number}" for number in range(limits.MAX_TRIGGERS + 1)],
        ["--anchor=cart.py"] * (limits.MAX_ANCHORS + 1),
    ],
)
def test_a_memory_past_a_limit_is_not_saved(shop, arguments):
    done = command(shop, "remember", "--title=T", *arguments)
    assert (done.status, "limit" in done.err) == (1, True)
    assert contents(shop.path / MEMORIES) == {}
