"""`legendary stats`: what memories cost, and which failures recur."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any

from legendary_engine.base.sanitize import one_line
from legendary_engine.model.activity import CAVEAT, Observations
from legendary_engine.model.memory import Memory
from legendary_engine.store.logs import KEPT_DAYS
from legendary_engine.workspace import Workspace
from legendary_tui import arguments, output

_SHOWN = 5
_BARS = "▁▂▃▄▅▆▇█"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--days",
        type=arguments.positive,
        default=14,
        help=f"how far back to look (default: 14; the log keeps {KEPT_DAYS})",
    )


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        seen = workspace.activity.observe(min(args.days, KEPT_DAYS))
    if args.json:
        output.print_json(_as_json(seen))
        return 0
    output.say((f"Since {seen.days[0].date}, a bar for each day", "bold"))
    _chart("delivery", [day.deliveries for day in seen.days])
    _chart("token", [day.tokens for day in seen.days], ", estimated")
    _section(
        "Costliest", [(c.memory.id, f"{c.tokens:,} tokens", c.memory.title) for c in seen.costliest]
    )
    _section("Never delivered", [(m.id, m.type, m.title) for m in seen.never_delivered])
    _section(
        "Delivered, and the same failure went on",
        [(u.memory.id, f"{u.went_on} of {u.deliveries}", u.memory.title) for u in seen.went_on],
    )
    _section(
        "Recurring failures with no episode",
        [
            (r.draft or "no draft", output.counted(r.times, "time"), r.triggers[0])
            for r in seen.recurring
        ],
    )
    output.say((f"\n{CAVEAT}", "dim"))
    return 0


def _chart(name: str, values: Sequence[int], remark: str = "") -> None:
    top = max(*values, 1)
    bars = "".join(_BARS[(len(_BARS) - 1) * value // top] if value else "·" for value in values)
    output.say("  ", (bars, "cyan"), f"  {output.counted(sum(values), name)}{remark}")


def _section(heading: str, rows: Sequence[tuple[str, str, str]]) -> None:
    if not rows:
        return
    output.say((f"\n{heading}", "bold"))
    width = max(len(figure) for _, figure, _ in rows[:_SHOWN])
    for name, figure, text in rows[:_SHOWN]:
        output.say("  ", (name, "cyan"), f"  {figure:>{width}}  ", one_line(text))
    if rest := len(rows[_SHOWN:]):
        output.say((f"  and {rest:,} more, which --json lists", "dim"))


def _as_json(seen: Observations) -> dict[str, Any]:
    def named(memory: Memory, **figures: int) -> dict[str, Any]:
        return {"id": memory.id, "title": memory.title, **figures}

    return {
        "deliveries": len(seen.feed),
        "tokens": sum(day.tokens for day in seen.days),
        "days": [{**vars(day), "date": day.date.isoformat()} for day in seen.days],
        "costliest": [named(**vars(cost)) for cost in seen.costliest],
        "never_delivered": list(map(named, seen.never_delivered)),
        "went_on": [named(**vars(one)) for one in seen.went_on],
        "recurring": [
            {
                "triggers": one.triggers,
                "command": one.command,
                "times": one.times,
                "conversations": len(one.conversations),
                "draft": one.draft or None,
            }
            for one in seen.recurring
        ],
        "note": CAVEAT,
    }
