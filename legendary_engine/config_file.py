"""Reads `config.toml` as people type it."""

from __future__ import annotations

import difflib
import re
import tomllib
from collections.abc import Iterator

from legendary_engine.config import Config
from legendary_engine.layout import CONFIG
from legendary_engine.model import BrokenFile
from legendary_engine.store.encoding import SWITCH_WORDS, TextFile

SETTINGS = {
    "budgets.reply": "reply_budget",
    "budgets.brief": "brief_budget",
    "budgets.recall": "recall_budget",
    "channels.guard": "guard",
    "channels.surface": "surface",
    "channels.capture": "capture",
    "channels.brief": "brief",
}
MIN_BUDGET = 500

_BARE_SWITCH = re.compile(
    rf"(=[ \t]*)({'|'.join(SWITCH_WORDS)})(?=[ \t]*(?:[#,}}]|$))", re.I | re.M
)


def parse_config(data: bytes) -> tuple[Config, list[BrokenFile]]:
    text = TextFile.decode(data).unix_text.replace("\xa0", " ")
    try:
        table = tomllib.loads(_BARE_SWITCH.sub(r'\1"\2"', text))
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        problem = f"invalid TOML ({error}); the defaults apply until it is mended"
        return Config(), [BrokenFile(CONFIG, problem, int(line[1]) if line else 1)]
    config, problems = Config(), []
    for name, value in _settings(table):
        try:
            field = _field(name)
            config = config.replace(**{field: _value(name, value, getattr(config, field))})
        except ValueError as error:
            problems.append(BrokenFile(CONFIG, str(error), _line_of(text, name)))
    return config, problems


def _settings(table: dict[str, object]) -> Iterator[tuple[str, object]]:
    for section, values in table.items():
        if isinstance(values, dict):
            yield from ((f"{section}.{key}".lower(), value) for key, value in values.items())
        else:
            yield section.lower(), values


def _field(name: str) -> str:
    if name not in SETTINGS:
        nearest = difflib.get_close_matches(name, SETTINGS, 1, cutoff=0)[0]
        raise ValueError(f"unknown setting `{name[:60]}`; the nearest is `{nearest}`")
    return SETTINGS[name]


def _value(name: str, value: object, default: object) -> int | bool:
    word = str(value).strip().lower()
    if isinstance(default, bool):
        if word not in SWITCH_WORDS:
            raise ValueError(f"`{name}` must be true or false")
        return SWITCH_WORDS[word]
    digits = re.sub(r"[_, ]|\.0$", "", word)
    if not re.fullmatch(r"[0-9]{1,9}", digits) or int(digits) < MIN_BUDGET:
        raise ValueError(f"`{name}` must be a whole number of characters, at least {MIN_BUDGET}")
    return int(digits)


def _line_of(text: str, name: str) -> int:
    lowered, at = text.lower(), 0
    for part in name.split(".")[:2]:
        found = re.compile(rf"^[^#\n]*?{re.escape(part)}", re.M).search(lowered, at)
        at = found.start() if found else at
    return lowered.count("\n", 0, at) + 1
