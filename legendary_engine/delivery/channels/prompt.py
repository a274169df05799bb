"""The prompt channel: names the few memories that a user's prompt is plainly about.

A pasted failure gets its episode, and a file named with `@` its memories. Those come whole.
"""

from __future__ import annotations

from legendary_engine.delivery import wording
from legendary_engine.delivery.channels import Request
from legendary_engine.delivery.reply import Entry, Offer
from legendary_engine.model.events import Run
from legendary_engine.model.matches import TriggerMatch
from legendary_engine.prompts import terms
from legendary_engine.prompts.named_files import named_files

MAX_TITLES = 3


def offer(request: Request) -> Offer:
    of_files = _for_named_files(request)
    entries: dict[str, Entry] = {}
    for entry in (*_for_pasted_failure(request), *of_files.entries):
        entries.setdefault(entry.checked.memory.id, entry)
    titles = _titles(request, {*request.offered, *entries})
    budget = request.config.prompt_budget
    return Offer((*entries.values(), *titles), of_files.unranked, budget=budget)


def _titles(request: Request, offered: set[str]) -> list[Entry]:
    """Name the best matches. Those that the agent knows keep their places, and go unsaid."""
    text, source, ledger = request.event.text, request.source, request.ledger
    best = [each for each in source.for_prompt(text)[:MAX_TITLES] if each.memory.id not in offered]
    new = [each for each in best if not ledger.has_whole(each.memory.id)]
    entries = []
    for found, checked in zip(new, source.check([each.memory for each in new]), strict=True):
        shared = ", ".join(terms.as_typed(found.shared, text))
        reason = "the prompt shares these words with it"
        match = TriggerMatch(shared, _first_line(text), 1, "exact", reason=reason)
        # The log gets no word of the prompt, which may hold a secret.
        entry = Entry("prompt", checked, wording.PROMPT_HEADING, wording.title_line(checked))
        entries.append(entry.replace(listing="search WORDS", match=match, is_title=True))
    return entries


def _for_pasted_failure(request: Request) -> list[Entry]:
    run = Run(request.event.text)
    found = request.source.for_run(run)
    if not (memories := [memory for memory in found if not request.ledger.has_whole(memory.id)]):
        return []
    from legendary_engine.delivery.channels.guard import ranked_offer
    from legendary_engine.triggers.firings import firings
    from legendary_engine.triggers.mention_filter import QUOTED

    # People quote the error that they mean, in the middle of a sentence.
    fired = [
        firing.replace(match=firing.match.replace(held_back=""))
        for firing in firings(memories, run)
        if firing.match.held_back in ("", QUOTED)
    ]
    entries = ranked_offer(request.source, fired).entries[:MAX_TITLES]
    return [entry.replace(channel="prompt") for entry in entries]


def _for_named_files(request: Request) -> Offer:
    """Answer as for a read, since a host adds such a file to the prompt without calling a tool."""
    event = request.event
    if not (reads := named_files(event.text, request.source.catalogue.layout, event.cwd)):
        return Offer()
    from legendary_engine.delivery.channels import surface

    def from_prompt(entry: Entry) -> Entry:
        reason = "the prompt names a file that it is anchored to"
        match = TriggerMatch(f"@{entry.cue}", _first_line(event.text), 1, "exact", reason=reason)
        return entry.replace(channel="prompt", match=match)

    found = surface.offer(request.replace(event=event.replace(reads=reads)))
    return found.replace(entries=tuple(map(from_prompt, found.entries)))


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0]
