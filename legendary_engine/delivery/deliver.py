"""Asks the channels about an event, says each thing once, and records what was said."""

from __future__ import annotations

import sys

from legendary_engine.base.layout import Layout
from legendary_engine.base.locks import FileLock
from legendary_engine.delivery.channels import Request
from legendary_engine.delivery.ledger import BRIEF_GIVEN, Ledger
from legendary_engine.delivery.reply import Offer, Reply, byte_size, compose
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.events import Answer, Event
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
) -> Answer:
    """Return the channels' reply. The nudge comes first, and counts against the budget."""
    layout = source.catalogue.layout
    config, max_bytes = load_config(layout), max_bytes - byte_size(nudge) - 1
    if "brief" in channels and not config.brief:  # or it would be asked for at every call
        ledger.add([BRIEF_GIVEN])
    offers = offers_of(channels, Request(event, source, ledger, config, max_bytes))
    if not any(offer.entries or offer.briefing for offer in offers):
        return Answer(nudge)
    budget = config.reply_budget - (len(nudge) + 1 if nudge else 0)
    stopping = [memory_id for offer in offers for memory_id in offer.stopping]
    try:
        with FileLock(ledger.lock_path(), _LEDGER_TIMEOUT_SECONDS):
            if stopping and not _claim_stop(layout, event, stopping):
                return Answer(nudge)
            replies = _claim(offers, ledger, budget, max_bytes)
    except OSError:  # read-only or stuck: a repeat is better than silence, but not a second stop
        replies = [] if stopping else _claim(offers, ledger, budget, max_bytes)
    text = "\n".join(filter(None, [nudge, *(reply.text for reply in replies)]))
    logs.append(layout, logs.DELIVERIES, event, _log_rows(replies, stopping))
    return Answer(text, refuses=bool(stopping) and any(reply.entries for reply in replies))


def offers_of(channels: list[str], request: Request) -> list[Offer]:
    """Ask each channel that is switched on. Its module is loaded only now that it is needed."""
    offers: list[Offer] = []
    for name in channels:
        if getattr(request.config, name, True):
            module = f"legendary_engine.delivery.channels.{name}"
            __import__(module)  # `importlib` would cost a millisecond
            offered = frozenset(e.checked.memory.id for each in offers for e in each.entries)
            offers.append(sys.modules[module].offer(request.replace(offered=offered)))
    return offers


def replies_of(offers: list[Offer], told: set[str], budget: int, max_bytes: int) -> list[Reply]:
    """Compose what is not among the ledger's lines: a reply for each budget."""
    replies = [o.briefing for o in offers if o.briefing and BRIEF_GIVEN not in told]
    sharing = [offer for offer in offers if offer.budget is None]
    apart = [([offer], offer.budget) for offer in offers if offer.budget is not None]
    for group, its_budget in [(sharing, budget), *apart]:
        room = max_bytes - sum(byte_size(reply.text) + 1 for reply in replies)
        news = [e for offer in group for e in offer.entries if e.ledger_lines[0] not in told]
        if news:
            replies.append(compose(news, its_budget, room, unranked=sum(o.unranked for o in group)))
    return replies


def _claim_stop(layout: Layout, event: Event, ids: list[str]) -> bool:
    from legendary_engine.delivery.stops import Stops

    return Stops(layout, event).claim(ids)


def _claim(offers: list[Offer], ledger: Ledger, budget: int, max_bytes: int) -> list[Reply]:
    """Compose what a parallel hook has not said meanwhile, and note it in the ledger."""
    ledger.reload()
    replies = replies_of(offers, ledger.lines, budget, max_bytes)
    briefs = [offer.briefing for offer in offers if offer.briefing in replies]
    entries = [entry for reply in replies if reply not in briefs for entry in reply.covered]
    ledger.add([line for e in entries for line in e.ledger_lines] + [BRIEF_GIVEN] * len(briefs))
    return replies


def _log_rows(replies: list[Reply], stopping: list[str]) -> list[dict[str, object]]:
    """Make a row for each memory. The first of a reply also bears the cost of its frame."""
    rows: list[dict[str, object]] = []
    for reply in replies:
        frame = len(reply.text) - sum(len(entry.text) for entry in reply.entries)
        for entry in reply.entries:
            checked = entry.checked
            row: dict[str, object] = {"channel": entry.channel, "memory": checked.memory.id}
            row["cue"] = entry.cue
            row |= {"stopped": True} if checked.memory.id in stopping else {}
            rows.append({**row, "verdict": checked.verdict, "chars": len(entry.text) + frame})
            frame = 0
        if frame:
            rows.append({"channel": "brief", "chars": frame})
    return rows
