"""`legendary log` and `stats`: what agents were told, what it cost, and which failures recur."""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from legendary_engine.base.sanitize import one_line
from legendary_engine.model.activity import CAVEAT, Delivery, Observations, Outcomes
from legendary_engine.model.config import Config
from legendary_engine.model.memory import Memory
from legendary_engine.workspace import Workspace
from legendary_tui.cli import arguments, output
from legendary_tui.wording import STATE_SYMBOLS, counted

_CHANNELS = (*(name for name, value in vars(Config()).items() if value is True), "stale")
_SHOWN = 5
_BARS = "▁▂▃▄▅▆▇█"


def configure_log(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, count="?")
    parser.add_argument("--channel", choices=_CHANNELS)
    parser.add_argument(
        "-n", type=arguments.positive, default=50, metavar="N", help="how many (default: 50)"
    )


def run_log(workspace: Workspace, args: argparse.Namespace) -> None:
    names, deliveries = workspace.activity.titles(), workspace.activity.deliveries
    if args.ids:  # the log also names drafts, and memories that are gone
        rows = deliveries(args.ids) or deliveries(workspace.get(args.ids).id)
    else:
        rows = deliveries()
    rows = [row for row in rows if args.channel in (None, row.channel)][: args.n]
    if args.json:
        output.print_json([_delivery_json(row, names.get(row.memory)) for row in rows])
    elif rows:
        columns = ("when", "host", "channel", "id", "verdict", "tokens", "title", "on")
        cells = (_cells(row, names.get(row.memory, "")) for row in rows)
        output.table(columns, cells, flexible=("title", "on"))
    elif args.ids or args.channel:
        output.warn("No such delivery is in the log; `legendary log` lists them all.")
    else:
        output.warn("Nothing has been delivered; `legendary hosts` shows whether hooks are wired.")


def _delivery_json(row: Delivery, title: str | None) -> dict[str, Any]:
    moment = datetime.fromtimestamp(row.time, UTC).isoformat(timespec="seconds")
    return {
        **vars(row),
        "time": moment.replace("+00:00", "Z"),
        "tokens": row.tokens,
        "title": title,
    }


def _cells(row: Delivery, title: str) -> list[output.Styled]:
    return [
        (f"{datetime.fromtimestamp(row.time):%m-%d %H:%M}", "dim"),
        row.host,
        row.channel,
        (row.memory, "cyan"),
        output.state(row.verdict) if row.verdict in STATE_SYMBOLS else "",
        str(row.tokens),
        title,
        (row.cue, "dim"),
    ]


def configure_stats(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--days",
        type=arguments.positive,
        default=14,
        help="how far back to look, as far as the log goes (default: 14)",
    )


def run_stats(workspace: Workspace, args: argparse.Namespace) -> None:
    seen = workspace.activity.observe(args.days)
    outcomes = workspace.activity.outcomes(seen)
    if args.json:
        output.print_json(_stats_json(seen, outcomes))
        return
    output.say((f"Since {seen.days[0].date}, a bar for each day", "bold"))
    _chart("delivery", [day.deliveries for day in seen.days])
    _chart("token", [day.tokens for day in seen.days], ", estimated")
    _section(
        "Spent",
        [
            (f"{name:8}", f"{cost['tokens']:,} tokens", _spent_on(cost))
            for name, cost in _channels(seen).items()
        ],
        shown=len(_CHANNELS),
    )
    _print_outcomes(outcomes)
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
        [(r.draft or "no draft", counted(r.times, "time"), r.triggers[0]) for r in seen.recurring],
    )
    output.say((f"\n{CAVEAT}", "dim"))


def _channels(seen: Observations) -> dict[str, Counter[str]]:
    """Adds up each channel's deliveries, the costliest first."""
    costs: dict[str, Counter[str]] = defaultdict(Counter)
    for row in seen.feed:
        costs[row.channel].update(deliveries=1, tokens=row.tokens, stops=int(row.stopped))
    return dict(sorted(costs.items(), key=lambda item: -item[1]["tokens"]))


def _spent_on(cost: Counter[str]) -> str:
    stops = f", {cost['stops']:,} of which stopped a command" if cost["stops"] else ""
    return f"in {counted(cost['deliveries'], 'delivery')}{stops}"


def _print_outcomes(outcomes: Outcomes | None) -> None:
    if outcomes is None:
        output.say("\nFailures are not counted, since capture is off in config.toml.")
        return
    output.say((f"\n{counted(outcomes.failures, 'failure')} met", "bold"))
    for when, again, spared, met in (
        ("at a failure", " again", outcomes.not_met_again, outcomes.met_again),
        ("beforehand", "", outcomes.not_met_after_warning, outcomes.met_though_warned),
    ):
        if spared or met:
            notes = counted(spared + met, "note")
            output.say(f"  {notes} {when}: {spared:,} not met{again}, {met:,} met{again}")


def _chart(name: str, values: Sequence[int], remark: str = "") -> None:
    top = max(*values, 1)
    bars = "".join(_BARS[(len(_BARS) - 1) * value // top] if value else "·" for value in values)
    output.say("  ", (bars, "cyan"), f"  {counted(sum(values), name)}{remark}")


def _section(heading: str, rows: Sequence[tuple[str, str, str]], shown: int = _SHOWN) -> None:
    if not rows:
        return
    output.say((f"\n{heading}", "bold"))
    width = max(len(figure) for _, figure, _ in rows[:shown])
    for name, figure, text in rows[:shown]:
        output.say("  ", (name, "cyan"), f"  {figure:>{width}}  ", one_line(text))
    if rest := len(rows[shown:]):
        output.say((f"  and {rest:,} more, which --json lists", "dim"))


def _stats_json(seen: Observations, outcomes: Outcomes | None) -> dict[str, Any]:
    def named(memory: Memory, **figures: int) -> dict[str, Any]:
        return {"id": memory.id, "title": memory.title, **figures}

    return {
        "deliveries": len(seen.feed),
        "tokens": sum(day.tokens for day in seen.days),
        "channels": _channels(seen),
        "outcomes": outcomes and vars(outcomes),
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
