"""Loads `.legendary/config.toml`. A bad setting is reported, and its default is used."""

from __future__ import annotations

from legendary_engine.base import files, standins
from legendary_engine.base.layout import CONFIG, Layout
from legendary_engine.model.config import Config
from legendary_engine.model.memory import BrokenFile

_MAX_BYTES = 100_000


def load_config(layout: Layout) -> Config:
    """Returns the settings. They are cached by content, as a hook cannot afford `tomllib`."""
    try:
        data = _read(layout)
    except OSError:
        return Config()
    digest = standins.digest(repr((Config._fields, data)))  # a new release may know more settings
    try:
        cached = standins.json_loads(files.read(layout.cache_file("config"), _MAX_BYTES).decode())
        if cached[0] == digest:
            return Config(**cached[1])
    except (OSError, ValueError, TypeError, LookupError):
        pass
    from legendary_engine.settings.parsing import parse_config

    config = parse_config(data)[0]
    try:
        derived = standins.json_dumps([digest, vars(config)]).encode()
        files.write(layout.cache_file("config"), derived, durable=False)
    except OSError:
        pass
    return config


def config_problems(layout: Layout) -> list[BrokenFile]:
    try:
        data = _read(layout)
    except FileNotFoundError:
        return []
    except OSError:
        return [BrokenFile(CONFIG, f"must be a plain file of at most {_MAX_BYTES:,} bytes", 1)]
    from legendary_engine.settings.parsing import parse_config

    return parse_config(data)[1]


def _read(layout: Layout) -> bytes:
    if not files.is_folder(layout.store):
        raise FileNotFoundError(CONFIG)
    return files.read(layout.path(CONFIG), _MAX_BYTES)
