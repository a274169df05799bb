"""Reads `config.toml` as people type it."""

from __future__ import annotations

import difflib
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from legendary_engine.base.layout import CONFIG
from legendary_engine.base.text import SWITCH_WORDS, TextFile
from legendary_engine.model.config import Config
from legendary_engine.model.memory import BrokenFile
from legendary_engine.secrets import redact

SETTINGS = {
    f"budgets.{name.removesuffix('_budget')}" if "_budget" in name else f"channels.{name}": name
    for name in Config._fields
}
MIN_BUDGET = 500

_MAX_PROBLEMS = 20
_MAX_LINE_CHARS = 2_000  # `tomllib` takes quadratic time and memory over a long dotted key
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9}|[0-9]{1,3}(?:[_,' ][0-9]{3}){1,2})(?:\.0)?")
_BARE_SWITCH = re.compile(
    rf"(=[ \t]*)({'|'.join(SWITCH_WORDS)})(?=[ \t]*(?:[#,}}]|$))", re.I | re.M
)


def parse_config(data: bytes) -> tuple[Config, list[BrokenFile]]:
    text = TextFile.decode(data).unix_text.replace("\xa0", " ")
    for number, written in enumerate(text.split("\n"), 1):
        if len(written) > _MAX_LINE_CHARS:
            problem = f"a line is past the limit of {_MAX_LINE_CHARS:,} characters; shorten it"
            return Config(), [BrokenFile(CONFIG, problem, number)]
    try:
        table = tomllib.loads(_BARE_SWITCH.sub(r'\1"\2"', text))
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        problem = f"invalid TOML ({redact(str(error))}); the defaults apply until it is mended"
        return Config(), [BrokenFile(CONFIG, problem, int(line[1]) if line else 1)]
    defaults = Config()
    problems: list[BrokenFile] = []
    given: dict[str, Any] = {}
    for name, typed in _settings(table):
        try:
            field = _field(name)
            value = _value(name, typed, getattr(defaults, field))
            if given.setdefault(field, value) != value:
                raise ValueError(f"`{name}` is given twice, with different values; keep one")
        except ValueError as error:
            if len(problems) < _MAX_PROBLEMS:
                problems.append(BrokenFile(CONFIG, str(error), _line_of(text, name)))
    return defaults.replace(**given), problems


def _settings(table: dict[str, object]) -> Iterator[tuple[str, object]]:
    for section, values in table.items():
        if isinstance(values, dict):
            yield from ((f"{section}.{key}".lower(), value) for key, value in values.items())
        else:
            yield section.lower(), values


def _field(name: str) -> str:
    if name not in SETTINGS:
        nearest = difflib.get_close_matches(name[:60], SETTINGS, 1, cutoff=0)[0]
        raise ValueError(f"unknown setting `{name[:60]}`; the nearest is `{nearest}`")
    return SETTINGS[name]


def _value(name: str, value: object, default: object) -> int | bool:
    word = str(value).strip().lower() if isinstance(value, (str, int, float)) else ""
    if isinstance(default, bool):
        if word not in SWITCH_WORDS:
            raise ValueError(f"`{name}` must be true or false")
        return SWITCH_WORDS[word]
    found = _WHOLE_NUMBER.fullmatch(word)
    number = int(re.sub(r"\D", "", found[1])) if found else 0
    if number < MIN_BUDGET:
        raise ValueError(f"`{name}` must be a whole number of characters, at least {MIN_BUDGET}")
    return number


def _line_of(text: str, name: str) -> int:
    lowered, at = text.lower(), 0
    for part in name.split(".")[:2]:
        found = re.compile(rf"^[^#\n]*?{re.escape(part)}", re.M).search(lowered, at)
        at = found.start() if found else at
    return lowered.count("\n", 0, at) + 1
