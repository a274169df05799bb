import pytest

from legendary_engine.model.config import Config
from legendary_engine.settings.parsing import parse_config

CLEAN = "# Café's settings\n[budgets]\nreply = 3000\n\n[channels]\nguard = false\n"


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.upper().encode(),
        f"\n\n{CLEAN}".rstrip().encode(),
        b'budgets.reply = "3,000"\nchannels = {guard = No}',
        b"[budgets]\n\treply=3_000\n[channels]\nguard = off # noisy",
        b"[budgets]\nreply = 3000.0\n[channels]\nguard = 'False'",
    ],
)
def test_each_way_of_saving_the_settings_gives_the_same_ones(data):
    assert parse_config(data) == (Config(reply_budget=3000, guard=False), [])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("[budgets]\nreplay = 3000", 2, "the nearest is `budgets.reply`"),
        ("guard = false", 1, "the nearest is `channels.guard`"),
        ("[budgets]\nreply = 4.000", 2, "whole number"),
        ("[budgets]\nreply = '1000,5'", 2, "whole number"),
        ("[budgets]\nreply = 10", 2, "at least 500"),
        ("[channels]\nguard = 'maybe'", 2, "true or false"),
        ("[channels]\nguard = true\nGuard = false", 2, "given twice"),
        ("[channels]\n\nguard: false", 3, "invalid TOML"),
        ("<<<<<<< ours\n[channels]", 1, "invalid TOML"),
    ],
)
def test_a_bad_setting_is_reported_and_keeps_its_default(text, line, cause):
    config, [problem] = parse_config(text.encode())
    assert (config, problem.line) == (Config(), line)
    assert cause in problem.problem
