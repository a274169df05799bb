"""`legendary log`: what agents were told, newest first."""

from __future__ import annotations

import argparse
from datetime import UTC, datetime
from typing import Any

from legendary_engine.model.activity import Delivery
from legendary_engine.workspace import Workspace
from legendary_tui import arguments, output

_CHANNELS = ("guard", "surface", "stale", "brief", "capture")


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, "?")
    parser.add_argument("--channel", choices=_CHANNELS)
    parser.add_argument(
        "-n", type=arguments.positive, default=50, metavar="N", help="how many (default: 50)"
    )


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        names, deliveries = workspace.activity.titles(), workspace.activity.deliveries
        if args.ids:  # the log also names drafts, and memories that are gone
            rows = deliveries(args.ids) or deliveries(workspace.get(args.ids).id)
        else:
            rows = deliveries()
    rows = [row for row in rows if args.channel in (None, row.channel)][: args.n]
    if args.json:
        output.print_json([_as_json(row, names.get(row.memory)) for row in rows])
    elif rows:
        columns = ("when", "host", "channel", "id", "verdict", "tokens", "title", "on")
        cells = (_cells(row, names.get(row.memory, "")) for row in rows)
        output.table(columns, cells, flexible=("title", "on"))
    elif args.ids or args.channel:
        output.warn("No such delivery is in the log; `legendary log` lists them all.")
    else:
        output.warn("Nothing has been delivered; `legendary hosts` shows whether hooks are wired.")
    return 0


def _as_json(row: Delivery, title: str | None) -> dict[str, Any]:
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
        output.state(row.verdict) if row.verdict in output.MARKS else "",
        str(row.tokens),
        title,
        (row.cue, "dim"),
    ]
