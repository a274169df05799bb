"""The settings and their defaults."""

from __future__ import annotations

from legendary_engine.base.standins import Record


class Config(Record):
    """In config.toml, `NAME_budget` is `budgets.NAME`, and a switch is `channels.NAME`."""

    reply_budget: int = 4_000
    brief_budget: int = 9_000
    recall_budget: int = 8_000
    guard: bool = True
    surface: bool = True
    capture: bool = True
    brief: bool = True
    learned: bool = True
    command: bool = True
    avoid: bool = True
    prompt: bool = True
    command_budget: int = 2_000
    avoid_budget: int = 2_000
    prompt_budget: int = 3_000
