"""Gathers what each channel has for an event, says each thing once, and records that it did."""

from __future__ import annotations

import time

from legendary_engine.base.layout import Layout
from legendary_engine.base.locks import FileLock
from legendary_engine.delivery.ledger import BRIEF_GIVEN, Ledger, doubt_entry
from legendary_engine.delivery.log import record_deliveries
from legendary_engine.delivery.reply import Entry, Reply, byte_size, compose
from legendary_engine.delivery.shelf import Shelf
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.index.checker import Checker
from legendary_engine.index.gate import Gate
from legendary_engine.model.events import Event
from legendary_engine.respond import tokens_for_files, tokens_for_run
from legendary_engine.settings.loading import Config, load_config

# Hosts give a hook five seconds or more. Indexing stops well before, and the next call goes on.
_INDEXING_SECONDS = 1.5
_INDEX_PATIENCE_SECONDS = 0.2
_LEDGER_PATIENCE_SECONDS = 1.0


def deliver(
    layout: Layout, event: Event, gate: Gate | None, ledger: Ledger, max_bytes: int, nudge: str
) -> str:
    """`max_bytes` is the host's cap. The nudge comes first, and counts against the budget."""
    max_bytes -= byte_size(nudge) + 1
    config = load_config(layout)
    catalogue = Catalogue(layout, _INDEX_PATIENCE_SECONDS, time.monotonic() + _INDEXING_SECONDS)
    shelf = Shelf(catalogue, Checker(layout, catalogue.database, parallel=False), gate)
    try:
        entries, unranked = _entries(shelf, event, config, ledger)
        briefing = None
        if (event.kind != "tool" or ledger.owes_brief) and BRIEF_GIVEN not in ledger.entries:
            from legendary_engine.delivery.brief import brief

            briefing = brief(shelf, config.brief_budget, max_bytes) if config.brief else Reply()
    finally:
        catalogue.database.close()
    if not entries and not briefing:
        return nudge

    def claim() -> list[Reply]:
        ledger.reload()
        replies = [briefing] if briefing and BRIEF_GIVEN not in ledger.entries else []
        room = max_bytes - sum(byte_size(reply.text) + 1 for reply in replies)
        news = [entry for entry in entries if _ledger_entries(entry)[0] not in ledger.entries]
        budget = config.reply_budget - (len(nudge) + 1 if nudge else 0)
        replies.append(compose(news, budget, room, unranked=unranked))
        told = [line for entry in replies[-1].settled for line in _ledger_entries(entry)]
        ledger.add([*told, *([BRIEF_GIVEN] if briefing else [])])
        return replies

    try:
        with FileLock(ledger.lock_path(), _LEDGER_PATIENCE_SECONDS):
            replies = claim()
    except OSError:  # read-only or stuck: a repeat is better than silence
        replies = claim()
    record_deliveries(layout, event, replies)
    return "\n".join(filter(None, [nudge, *(reply.text for reply in replies)]))


def _entries(shelf: Shelf, event: Event, config: Config, ledger: Ledger) -> tuple[list[Entry], int]:
    entries: list[Entry] = []
    unranked = 0
    run = event.run
    if run and config.guard and (memories := shelf.fetch(lambda gate: tokens_for_run(gate, run))):
        from legendary_engine.delivery.guard import firings, guard_entries

        told = ledger.delivered("guard")
        found = firings([memory for memory in memories if memory.id not in told], run)
        entries, unranked = guard_entries(shelf, found)
    paths = [read.path for read in event.reads] + [edit.path for edit in event.edits]
    # Asked even with no path, since asking is what rebuilds a gate that is out of date.
    memories = shelf.fetch(lambda gate: tokens_for_files(gate, paths if config.surface else []))
    if memories:
        from legendary_engine.delivery.surface import surface_entries

        guarded = {entry.checked.memory.id for entry in entries}
        memories = [memory for memory in memories if memory.id not in guarded]
        on_files, more = surface_entries(shelf, memories, event, ledger.entries)
        entries, unranked = entries + on_files, unranked + more
    return entries, unranked


def _ledger_entries(entry: Entry) -> list[str]:
    """What delivering an entry settles. The first is what must not be said twice."""
    channel = "surface" if entry.channel == "stale" else entry.channel
    lines = [f"{channel} {entry.checked.memory.id}"]
    if entry.checked.in_doubt:
        lines.insert(0 if entry.channel == "stale" else 1, doubt_entry(entry.checked.memory))
    return lines
