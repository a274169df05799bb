"""Asks the channels about an event, says each thing once, and records what was said."""

from __future__ import annotations

import sys

from legendary_engine.base.locks import FileLock
from legendary_engine.delivery.channels import Request
from legendary_engine.delivery.ledger import BRIEF_GIVEN, Ledger
from legendary_engine.delivery.reply import Offer, Reply, byte_size, compose
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.events import Event
from legendary_engine.settings.loading import load_config
from legendary_engine.store import logs

_LEDGER_TIMEOUT_SECONDS = 1.0


def deliver(
    source: MemoryLookup,
    event: Event,
    channels: list[str],
    ledger: Ledger,
    max_bytes: int,
    nudge: str,
) -> str:
    """Return the channels' reply. The nudge comes first, and counts against the budget."""
    layout = source.catalogue.layout
    config, max_bytes = load_config(layout), max_bytes - byte_size(nudge) - 1
    offers: list[Offer] = []
    for name in channels:
        offered = frozenset(entry.checked.memory.id for each in offers for entry in each.entries)
        if getattr(config, name, True):
            offers.append(_ask(name, Request(event, source, ledger, config, max_bytes, offered)))
        elif name == "brief":  # or it would stay owed, and be asked for at every call
            ledger.add([BRIEF_GIVEN])
    if not any(offer.entries or offer.briefing for offer in offers):
        return nudge
    budget = config.reply_budget - (len(nudge) + 1 if nudge else 0)
    try:
        with FileLock(ledger.lock_path(), _LEDGER_TIMEOUT_SECONDS):
            replies = _claim(offers, ledger, budget, max_bytes)
    except OSError:  # read-only or stuck: a repeat is better than silence
        replies = _claim(offers, ledger, budget, max_bytes)
    logs.append(layout, logs.DELIVERIES, event, _log_rows(replies))
    return "\n".join(filter(None, [nudge, *(reply.text for reply in replies)]))


def _ask(channel: str, request: Request) -> Offer:
    """Load a channel's module, only now that it is needed, and take its offer."""
    module = f"legendary_engine.delivery.channels.{channel}"
    __import__(module)  # `importlib` would cost a millisecond
    offer: Offer = sys.modules[module].offer(request)
    return offer


def _claim(offers: list[Offer], ledger: Ledger, budget: int, max_bytes: int) -> list[Reply]:
    """Compose what a parallel hook has not said meanwhile, and note it in the ledger."""
    ledger.reload()
    briefs = [o.briefing for o in offers if o.briefing and BRIEF_GIVEN not in ledger.lines]
    room = max_bytes - sum(byte_size(brief.text) + 1 for brief in briefs)
    news = [e for offer in offers for e in offer.entries if e.ledger_lines[0] not in ledger.lines]
    reply = compose(news, budget, room, unranked=sum(offer.unranked for offer in offers))
    told = [line for entry in reply.covered for line in entry.ledger_lines]
    ledger.add(told + [BRIEF_GIVEN] * len(briefs))
    return [*briefs, reply]


def _log_rows(replies: list[Reply]) -> list[dict[str, object]]:
    """Make a row for each memory. The first of a reply also bears the cost of its frame."""
    rows: list[dict[str, object]] = []
    for reply in replies:
        frame = len(reply.text) - sum(len(entry.text) for entry in reply.entries)
        for entry in reply.entries:
            checked = entry.checked
            row = {"channel": entry.channel, "memory": checked.memory.id, "cue": entry.cue}
            rows.append({**row, "verdict": checked.verdict, "chars": len(entry.text) + frame})
            frame = 0
        if frame:
            rows.append({"channel": "brief", "chars": frame})
    return rows
