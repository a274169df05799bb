"""Six things that a memory is for, scored on what reaches the agent and on what that costs."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bench.harness import Cell, Settings, Table, share
from bench.mcp_client import serving
from bench.memory_files import read_store
from bench.scenarios import arms, stories
from bench.scenarios.playing import K, Play, Score
from bench.scenarios.stories import Note, Story
from bench.stores import make_store
from legendary_engine.model.activity import CHARS_PER_TOKEN

METHOD = f"""\
In all six, the store also holds generated memories (100, unless the title says otherwise), and \
two pins and two procedures that no conversation needs. Each conversation is a new agent's, and is \
the same in every arm; one that is shown a wanted memory's title opens it. Recall is of the wanted \
facts that arrive, and Recall@{K} of those among the first {K} memories of a reply. Near titles \
are wanted memories that an empty search names; they are not counted as recall. Precision \
counts every memory that is so much as named, near titles and the brief too. An outdated memory is \
delivered as current if it bears no stale or orphaned mark. An agent that needs nothing is left \
alone if it gets no more than pins and procedures at its start. Tokens are characters over \
{CHARS_PER_TOKEN}, for a mean conversation, with the standing cost. The baseline is given \
failures in the shape that it reads. The stories are model-written and model-labelled, and show \
delivery, not effect."""

_STANDING = "The tool list is counted as JSON, with the annotations that no model is shown."

_WITHOUT_A_STORE: dict[str, Callable[[list[Note]], arms.Arm]] = {
    "no memory": lambda _: arms.Arm(),
    "everything dumped": arms.Dump,
    "oracle": arms.Oracle,
}
_ABLATIONS: dict[str, arms.Ablation] = {
    "legendary, no pins": arms.without_pins,
    "legendary, no procedures": arms.without_procedures,
}


@dataclass(frozen=True)
class _Background:
    repo: Path
    notes: list[Note]


def run(settings: Settings) -> list[Table]:
    told = stories.load()
    # Scores are not timings, so arms may run side by side.
    with ThreadPoolExecutor(2) as pool:
        counts = list({story.background for story in told})
        made = pool.map(lambda count: _background(settings, count), counts)
        backgrounds = dict(zip(counts, made, strict=True))
        pending = [
            {
                name: pool.submit(_score, settings, story, backgrounds[story.background], name)
                for name in _arm_names(settings, story)
            }
            for story in told
        ]
        scores = [{name: job.result() for name, job in jobs.items()} for jobs in pending]
    tables = [_standing_cost(settings)]
    tables += [_table(*pair) for pair in zip(told, scores, strict=True)]
    return [*tables[:-1], replace(tables[-1], method=f"{tables[-1].method}\n\n{METHOD}")]


def _standing_cost(settings: Settings) -> Table:
    rows: list[list[Cell]] = []
    for name, bin in (("baseline", settings.baseline_bin), ("legendary", settings.bin)):
        if bin:
            repo = settings.new_repo("empty")
            brief = settings.legendary(repo, "brief")["context"] if name == "legendary" else ""
            with serving(settings, bin, repo) as server:
                tools = json.dumps(server.ask("tools/list")["tools"])
                sizes = [len(tools), len(server.instructions), len(brief)]
            rows.append([name, *sizes, sum(sizes), round(sum(sizes) / CHARS_PER_TOKEN)])
    columns = ["Arm", "Tool list", "Instructions", "Brief", "Characters", "Tokens"]
    return Table("The standing cost, with an empty store", columns, rows, _STANDING)


def _arm_names(settings: Settings, story: Story) -> list[str]:
    """A quick run takes a feature away only in the story that is about it."""
    notes = [step for step in story.steps if isinstance(step, Note)]
    ablated = [
        name
        for name, ablation in _ABLATIONS.items()
        if not settings.quick or notes != list(map(ablation, notes))
    ]
    baseline = ["baseline"] if settings.baseline_bin else []
    return ["no memory", "everything dumped", *baseline, "legendary", *ablated, "oracle"]


def _background(settings: Settings, count: int) -> _Background:
    repo = make_store(replace(settings, quick=True), count).repo  # quick: few source files
    by_age = sorted(read_store(repo), key=lambda memory: memory.fields["created"])
    return _Background(repo, [Note(memory.fields["title"], memory.body) for memory in by_age])


def _score(settings: Settings, story: Story, background: _Background, name: str) -> Score:
    repo = settings.new_repo("story")
    if name not in _WITHOUT_A_STORE:
        settings.git(repo, "pull", "-q", str(background.repo))
    for file, text in story.files.items():
        (repo / file).parent.mkdir(exist_ok=True)
        (repo / file).write_text(text, encoding="utf-8")
    settings.commit(repo, "Add the shop")
    with _arm(settings, name, repo, background.notes) as arm:
        return Play(settings, repo, arm, _ABLATIONS.get(name)).through(story)


@contextmanager
def _arm(settings: Settings, name: str, repo: Path, notes: list[Note]) -> Iterator[arms.Arm]:
    if name in _WITHOUT_A_STORE:
        yield _WITHOUT_A_STORE[name](notes)
    elif name == "baseline" and settings.baseline_bin:
        with serving(settings, settings.baseline_bin, repo) as server:
            yield arms.Baseline(settings, repo, server)
    else:
        with serving(settings, settings.bin, repo) as server:
            yield arms.Legendary(settings, repo, server)


def _table(story: Story, scores: dict[str, Score]) -> Table:
    rows = {name: _figures(score) for name, score in scores.items()}
    columns = [title for title, figure in rows["legendary"].items() if figure is not None]
    cells: list[list[Cell]] = [[name, *map(row.get, columns)] for name, row in rows.items()]
    return Table(story.title, ["Arm", *columns], cells, story.about)


def _figures(score: Score) -> dict[str, Cell]:
    def part(hits: int, total: int) -> str | None:
        return share(hits, total) if total else None

    return {
        f"Recall@{K}": part(score.recalled_in_k, score.wanted),
        "Recall": part(score.recalled, score.wanted),
        "Near titles": score.named_as_near or None,
        "Precision": part(score.relevant, score.delivered),
        "Outdated as current": score.outdated_as_current,
        "Left alone": part(score.left_alone, score.needless),
        "Tokens": round(score.characters / CHARS_PER_TOKEN / score.conversations),
    }
