"""What surface spends on real reads, beside what it would if each showed its whole file."""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bench import replies
from bench.conversations.past_events import path_in_project, root_of
from bench.conversations.published import History
from bench.harness import Cell, Settings, Table, share
from bench.moments.notes import Note, agents_notes
from bench.payloads import Agent
from legendary_engine import Workspace
from legendary_engine.model.events import LAST_LINE, Event
from legendary_engine.model.memory import Lines

_FILES, _MEMORIES_A_FILE = 40, 5

_Read = tuple[str, str, Lines | None]
"""The agent, the file, and the part that it was shown."""


def table(
    settings: Settings,
    histories: list[History],
    events: dict[str, list[list[Event]]],
    notes: list[Note],
) -> Table:
    rows: list[list[Cell]] = []
    for label, texts in (("Short notes", notes), ("Agents' own", agents_notes(settings))):
        if texts:
            parts = (_count(settings, h, events[h.project.name], texts) for h in histories)
            c = sum(parts, Counter[str]())
            rows.append(
                [
                    f"{label}, of {sum(len(note.body) for note in texts) // len(texts)} characters",
                    share(c["partial"], c["reads"]),
                    round(c["spent"] / c["as whole"], 2),
                    round(c["spent on partial"] / (c["as whole on partial"] or 1), 2),
                    share(c["arrived on partial"], c["due on partial"]),
                    share(c["arrived on whole"], c["due on whole"]),
                ]
            )
    columns = ["Memories", "Partial reads", "Tokens, against 1.0.0", "In files read only in part"]
    columns += ["Arrived, of those on a part that was shown", "Of those on a file read whole"]
    method = (
        f"Each of a project's {_FILES} most read source files gets {_MEMORIES_A_FILE} memories, on"
        " symbols chosen at random. Release 1.0.0 answered every read as a whole one, so its"
        " cost is that of the same replay with each read made whole. A memory that does not arrive"
        " was past the reply's budget, and is counted in its last line."
    )
    return Table("Surface on real reads", columns, rows, method)


def _count(
    settings: Settings, history: History, conversations: list[list[Event]], notes: list[Note]
) -> Counter[str]:
    repo = history.new_clone(settings)
    reads = [
        (f"{number} {event.agent}", file, read.lines)
        for number, events in enumerate(conversations)
        for event in events
        for read in event.reads
        if (file := path_in_project(root_of(events), event, read.path)) and (repo / file).is_file()
    ]
    places = _plant_memories(settings, repo, reads, notes)
    reads = [read for read in reads if read[1] in places]
    read_whole = {(name, file) for name, file, lines in reads if not lines}
    counts, heard = Counter[str](), dict.fromkeys((name for name, _, _ in reads), "")
    for name, file, lines in reads:
        agent, (first, last) = Agent(repo, name), lines or (1, LAST_LINE)
        payload = agent.read_lines(file, first, last) if lines else agent.read(file)
        told = replies.ours_in_process(payload)
        as_whole = replies.ours_in_process(replace(agent, session=f"whole {name}").read(file))
        counts.update({"reads": 1, "partial": int(bool(lines)), "spent": len(told)})
        counts["as whole"] += len(as_whole)
        if (name, file) not in read_whole:
            counts.update({"spent on partial": len(told), "as whole on partial": len(as_whole)})
        heard[name] += told
        due = [key for key, (start, end) in places[file].items() if start <= last and first <= end]
        kind = "partial" if lines else "whole"
        counts[f"due on {kind}"] += len(due)
        counts[f"arrived on {kind}"] += sum(f"- decision {key} " in heard[name] for key in due)
    return counts


def _plant_memories(
    settings: Settings, repo: Path, reads: list[_Read], notes: list[Note]
) -> dict[str, dict[str, Lines]]:
    """Save memories on the most read files, and give their lines by file and id."""
    chance = random.Random(settings.seed)
    with Workspace(repo) as workspace:
        most_read = [file for file, _ in Counter(file for _, file, _ in reads).most_common()]
        source = [file for file in most_read if file.endswith((".go", ".ts", ".tsx", ".py"))]
        symbols = [workspace.codebase.symbols(file) for file in source[:_FILES]]
    memories = [
        {"title": note.title, "body": note.body, "anchors": [symbol]}
        for names in symbols
        for symbol in chance.sample(names, min(len(names), _MEMORIES_A_FILE))
        for note in [chance.choice(notes)]
    ]
    places: dict[str, dict[str, Lines]] = {}
    for saved in settings.remember(repo, memories):
        if "error" in saved:
            raise RuntimeError(f"a memory was not saved: {saved['error']}")
        [anchor] = saved["anchors"]
        places.setdefault(anchor["file"], {})[saved["id"]] = tuple(anchor["lines"])
    return places
