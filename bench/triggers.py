"""How often guard fires on a failure that came back, and on things that only look like it."""

from __future__ import annotations

import json
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bench.harness import Argv, Cell, Settings, Table, share

CORPUS = Path(__file__).parent / "data" / "failures"
KINDS = ("recurrences", "lookalikes", "mentions", "benign")
QUICK_FAMILIES = 4

Json = dict[str, Any]
Guard = Callable[[Path, Json], str]
"""What an agent is told after a captured run in a repository."""

METHOD = """\
All families of a set share one store, and each run is a new agent session. A recurrence or a \
lookalike counts if its own family's episode is delivered; a mention or a benign run, if any is. \
legendary gets Claude Code's payloads. The baseline gets every run as `PostToolUse`, the only \
shape that it reads. "Picked" triggers come from `remember --from-output` on the first failure. \
The labels are model-labelled."""


def run(settings: Settings) -> list[Table]:
    benign = read(CORPUS / "benign.jsonl")
    rows: list[list[Cell]] = []
    for path in sorted(CORPUS.glob("*.jsonl")):
        families = [each for each in read(path) if "family" in each]
        if settings.quick:
            families, benign = families[:QUICK_FAMILIES], benign[:QUICK_FAMILIES]
        for tool, triggers, repo, guard in _contestants(settings, families) if families else ():
            rows.append([path.stem, tool, triggers, *_scores(repo, guard, families, benign)])
    columns = ["Set", "Tool", "Triggers", *(kind.capitalize() for kind in KINDS)]
    return [Table("Runs on which guard fires", columns, rows, METHOD)]


def read(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _contestants(
    settings: Settings, families: list[Json]
) -> Iterator[tuple[str, str, Path, Guard]]:
    def ours(repo: Path, captured: Json) -> str:
        payload = _payload(repo, captured, reports_failures=True)
        return settings.run([settings.bin / "legendary-hook", "claude"], payload)

    given = _store_with_given_triggers(settings, families)
    yield "legendary", "given", given, ours
    yield "legendary", "picked", _store_with_picked_triggers(settings, families), ours
    if baseline := settings.baseline_bin:

        def theirs(repo: Path, captured: Json) -> str:
            payload = _payload(repo, captured, reports_failures=False)
            return settings.run([baseline / "legendary", "guard", "--repo", repo], payload)

        settings.run([baseline / "legendary", "reindex", "--repo", given])
        yield "baseline", "given", given, theirs


def _title(family: Json) -> str:
    return f"Family {family['family']} came back"


def _store_with_given_triggers(settings: Settings, families: list[Json]) -> Path:
    repo = settings.new_repo("given")
    memories = [
        {"type": "episode", "title": _title(each), "body": "Fixed.", "triggers": [each["trigger"]]}
        for each in families
    ]
    settings.remember(repo, memories)  # a refused trigger shows as missed recurrences
    return repo


def _store_with_picked_triggers(settings: Settings, families: list[Json]) -> Path:
    repo = settings.new_repo("picked")
    command: Argv = [settings.bin / "legendary", "remember", "--repo", repo, "--type", "episode"]
    for family in families:
        options = ["--title", _title(family), "--body", "Fixed.", "--from-output", "-"]
        settings.run([*command, *options], family["first"]["output"], check=False)
    return repo


def _payload(repo: Path, captured: Json, *, reports_failures: bool) -> str:
    payload: Json = {
        "session_id": str(uuid.uuid4()),
        "cwd": str(repo),
        "tool_name": "Bash",
        "tool_input": {"command": captured["command"]},
    }
    if captured["exit"] and reports_failures:
        payload["hook_event_name"] = "PostToolUseFailure"
        payload["error"] = f"Exit code {captured['exit']}\n{captured['output']}"
    else:
        payload["hook_event_name"] = "PostToolUse"
        payload["tool_response"] = {"stdout": captured["output"], "stderr": ""}
    return json.dumps(payload)


def _scores(repo: Path, guard: Guard, families: list[Json], benign: list[Json]) -> list[str]:
    fired: dict[str, list[bool]] = defaultdict(list)
    titles = [_title(family) for family in families]

    def says_any(wanted: list[str], captured: Json) -> bool:
        reply = guard(repo, captured)
        return any(title in reply for title in wanted)

    for family in families:
        for kind in ("recurrences", "lookalikes"):
            fired[kind] += [says_any([_title(family)], each) for each in family.get(kind, ())]
        fired["mentions"] += [says_any(titles, each) for each in family.get("mentions", ())]
    fired["benign"] = [says_any(titles, each) for each in benign]
    return [share(sum(fired[kind]), len(fired[kind])) for kind in KINDS]
