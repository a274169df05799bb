"""Past conversations in time order, each against the store as it stood before it began.

As a benchmark it replays a made-up history. To replay your own, give a repository, and any
transcripts that its agents keep in unusual places:

    python -m bench.replay REPO [TRANSCRIPT...]
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from bench import replies
from bench.harness import Cell, Settings, Table, share
from bench.histories import make_history
from bench.memory_files import MEMORIES, MemoryFile, read_store
from bench.payloads import Agent, Payload
from bench.report import markdown
from legendary_engine.capture.failure_identity import draft_id, triggers_of
from legendary_engine.model.activity import CHARS_PER_TOKEN
from legendary_engine.model.events import Event, Run
from legendary_hooks import hosts

METHOD = f"""\
This shows delivery, not effect: whether an agent would have heeded the notes is unknown. Each \
conversation gets only the memories that were made before it began and do not cite it; the others \
are counted as withheld, once for each conversation. A failure recurs if an earlier conversation \
had it, and is met if guard speaks at its first showing in this one. Tokens are characters over \
{CHARS_PER_TOKEN}. Memories are taken with today's text, and judged against today's code."""

_LISTED = 10
_DELIVERED_ID = re.compile(r"^- \w+ (\S+) ", re.M)

Namer = Callable[[Run], str]
"""The same name for the same failure, and none for a run that shows no failure."""


class Leak(Exception):
    """A conversation was told something that it could not have been told at the time."""


@dataclass(frozen=True)
class Task:
    transcript: str
    host: str
    session: str
    start: float

    def events(self) -> Iterator[Event]:
        events = hosts.load(self.host).read_transcript(self.transcript, lambda: None)
        return (event for event in events if event.kind == "tool")


@dataclass
class Tally:
    recurred: Counter[str] = field(default_factory=Counter)
    met: Counter[str] = field(default_factory=Counter)
    withheld: Counter[str] = field(default_factory=Counter)
    other_runs: int = 0
    other_replies: int = 0
    characters: int = 0


def run(settings: Settings) -> list[Table]:
    history = make_history(settings)
    tasks = tasks_in(history.transcripts)
    labels = {output.strip(): family for output, family in history.labels.items()}
    return report(
        settings, history.repo, tasks, lambda run: labels.get(run.output.strip(), ""), history.about
    )


def tasks_in(transcripts: Sequence[str]) -> list[Task]:
    tasks = []
    for path in transcripts:
        host = next((name for name in hosts.NAMES if hosts.load(name).recognises(path)), None)
        if not host:
            raise ValueError(f"{path} is not a transcript of a known agent")
        if first := next(hosts.load(host).read_transcript(path, lambda: None), None):
            tasks.append(Task(path, host, first.session, first.time))
    return sorted(tasks, key=lambda task: task.start)


def withholding(memory: MemoryFile, task: Task) -> str:
    """Why the task may not have this memory, if it may not."""
    if _cites(memory, task):
        return "own"
    return "" if _made(memory) < task.start else "later"


def audit(source: Path, deliveries: Sequence[tuple[Task, str]]) -> None:
    """Judges the ids that really reached each task, by the original files and not by the filter."""
    originals = {memory.fields.get("id"): memory for memory in read_store(source)}
    for task, memory_id in deliveries:
        memory = originals.get(memory_id)
        if memory is None or _made(memory) >= task.start or _cites(memory, task):
            raise Leak(f"{memory_id} reached {task.transcript}, but was not known before it")


def replay(settings: Settings, source: Path, tasks: list[Task], name: Namer, tool: str) -> Tally:
    repo = Path(tempfile.mkdtemp(prefix="replay-", dir=settings.scratch))
    settings.git(repo, "clone", "-q", str(source), ".")
    memories, tally, deliveries = read_store(source), Tally(), []
    earlier: set[str] = set()
    for number, task in enumerate(tasks):
        reasons = {memory.path: withholding(memory, task) for memory in memories}
        tally.withheld.update(reasons.values())
        _stock(settings, repo, [path for path, reason in reasons.items() if not reason], tool)
        agent, seen = Agent(repo, f"task-{number}"), {""}
        for ran in (event.run for event in task.events() if event.run):
            payload = agent.run(ran.command, ran.output, ran.exit_code or 0)
            text, ids = _guard(settings, repo, payload, tool)
            deliveries += [(task, memory_id) for memory_id in ids]
            tally.characters += len(text)
            if (failure := name(ran)) in earlier and failure not in seen:
                tally.recurred[failure] += 1
                tally.met[failure] += bool(text)
            else:
                tally.other_runs += 1
                tally.other_replies += bool(text)
            seen.add(failure)
        earlier |= seen
    audit(source, deliveries)
    return tally


def report(
    settings: Settings, source: Path, tasks: list[Task], name: Namer, about: str = ""
) -> list[Table]:
    tools = ["legendary", *(["baseline"] if settings.baseline_bin else [])]
    tallies = {tool: replay(settings, source, tasks, name, tool) for tool in tools}
    columns = ["Tool", "Recurrences met", "Other runs answered", "Tokens", "Tokens a conversation"]
    columns += ["Withheld: made later", "Withheld: its own"]
    rows: list[list[Cell]] = []
    for tool, tally in tallies.items():
        tokens = tally.characters // CHARS_PER_TOKEN
        met = share(tally.met.total(), tally.recurred.total())
        others = share(tally.other_replies, tally.other_runs)
        withheld = tally.withheld["later"], tally.withheld["own"]
        rows.append([tool, met, others, tokens, round(tokens / len(tasks)), *withheld])
    commonest: list[list[Cell]] = [
        [failure, count, *(tally.met[failure] for tally in tallies.values())]
        for failure, count in tallies["legendary"].recurred.most_common(_LISTED)
    ]
    by_failure = ["Failure", "Recurrences", *(f"Met by {tool}" for tool in tools)]
    return [
        Table(f"Replay of {len(tasks)} conversations", columns, rows, f"{METHOD} {about}".strip()),
        Table("The failures that recurred most", by_failure, commonest),
    ]


def _made(memory: MemoryFile) -> float:
    """One with no readable date might have been made at any time, so it comes before nothing."""
    try:
        made = datetime.fromisoformat(memory.fields["created"])
    except (KeyError, TypeError, ValueError):
        return float("inf")
    return made.replace(tzinfo=made.tzinfo or UTC).timestamp()


def _cites(memory: MemoryFile, task: Task) -> bool:
    """By the path's last two parts or by session, since a citation leaves out the home folder."""
    citation = str(memory.fields.get("transcript", "")).replace("\\", "/")
    names = ("/".join(Path(task.transcript).parts[-2:]), task.session)
    return any(name and name in citation for name in names)


def _stock(settings: Settings, repo: Path, memories: list[Path], tool: str) -> None:
    shutil.rmtree(repo / ".legendary", ignore_errors=True)
    (repo / MEMORIES).mkdir(parents=True)
    for path in memories:
        shutil.copy(path, repo / MEMORIES)
    only_guard = "[channels]\nsurface = false\nbrief = false\ncapture = false\n"
    (repo / ".legendary" / "config.toml").write_text(only_guard)
    folder = settings.baseline_bin if tool == "baseline" else settings.bin
    settings.run([f"{folder}/legendary", "reindex", "--repo", repo], check=False)


def _guard(settings: Settings, repo: Path, payload: Payload, tool: str) -> tuple[str, list[str]]:
    """What the agent is told, and the ids of the memories in it."""
    if tool == "legendary":
        text = replies.ours(settings, payload)
        return text, _DELIVERED_ID.findall(text)
    if not (text := replies.baselines(settings, payload)):
        return "", []
    log = (repo / ".legendary" / ".injections.jsonl").read_text(encoding="utf-8")
    return text, json.loads(log.splitlines()[-1])["memory_ids"]  # its text names no ids


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.replay", description=METHOD)
    parser.add_argument("repo", type=Path)
    parser.add_argument("transcripts", nargs="*", help="default: this repository's, of any agent")
    args = parser.parse_args()
    repo, first_lines = args.repo.resolve(), dict[str, str]()

    def by_signature(ran: Run) -> str:
        triggers = triggers_of(ran.output) if ran.exit_code else ()
        return first_lines.setdefault(draft_id(triggers[0]), triggers[0]) if triggers else ""

    if not read_store(repo):
        parser.error(f"{repo} has no memories; `legendary mine` and `accept` make some")
    found = (path for name in hosts.NAMES for path in hosts.load(name).find_transcripts(str(repo)))
    try:
        tasks = tasks_in([str(Path(path).absolute()) for path in args.transcripts] or list(found))
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not tasks:
        parser.error(f"found no conversation of {repo}; give the paths of its transcripts")
    with tempfile.TemporaryDirectory(prefix="replay-") as scratch:
        settings = Settings(Path(sys.executable).parent, Path(scratch))
        print(*map(markdown.table, report(settings, repo, tasks, by_signature)), sep="\n\n")


if __name__ == "__main__":
    main()
