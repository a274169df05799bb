"""A made-up past to replay: the failure corpus, dealt out over a conversation a day."""

from __future__ import annotations

import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bench.harness import Settings
from bench.triggers import CORPUS, read

Json = dict[str, Any]

_ABOUT = """\
The history is made up and seeded. Real, model-labelled output from the failure corpus is dealt \
out over {days} conversations: {families} failures with their recurrences, lookalikes and \
mentions, among benign runs. A quarter of the failures are recorded when first met, a quarter the \
second time, a quarter the third and a quarter never. That leaves {answerable} recurrences with a \
memory on hand, which is the most that guard can meet. The matching rules were developed on \
this corpus, which favours them."""
_BODY = (
    "Retrying and clearing the caches did not help. The cause was in the caller, which passed what"
    " the last step had left behind. Make the input anew for each run, and check it on arrival."
)


@dataclass(frozen=True)
class History:
    repo: Path
    transcripts: list[str]
    labels: dict[str, str]
    """The family of each output that shows a real occurrence of one."""
    about: str


def make_history(settings: Settings) -> History:
    days, count = (6, 8) if settings.quick else (40, None)
    chance = random.Random(settings.seed)
    families, benign = read(CORPUS / "families.jsonl"), read(CORPUS / "benign.jsonl")
    families = chance.sample(families, count or len(families))
    repo = settings.new_repo("history")
    paths = [repo.with_name(f"{repo.name}-{day:03}.jsonl") for day in range(days)]
    runs = [chance.sample(benign, 2) for _ in paths]
    labels, memories, answerable = {}, [], 0
    for number, family in enumerate(families):
        meetings = [family["first"], *family["recurrences"]][:days]
        dates = sorted(chance.sample(range(days), len(meetings)))
        for day, captured in zip(dates, meetings, strict=True):
            runs[day].append(captured)
            labels[captured["output"]] = family["family"]
        for captured in (*family.get("lookalikes", ()), *family.get("mentions", ())):
            chance.choice(runs).append(captured)
        if (meeting := number % 4) < min(3, len(dates)):
            day = dates[meeting]
            answerable += len(dates) - meeting - 1
            memory = {"title": f"What to do about {family['family']}", "body": _BODY}
            memory |= {"created": _time(day, minute=600), "transcript": str(paths[day])}
            memories.append({**memory, "triggers": [family["trigger"]]})
    for day, path in enumerate(paths):
        write_transcript(path, day, chance.sample(runs[day], len(runs[day])))
    settings.remember(repo, memories)  # a refused trigger shows as recurrences that are not met
    settings.commit(repo)
    about = _ABOUT.format(days=days, families=len(families), answerable=answerable)
    return History(repo, list(map(str, paths)), labels, about)


def _time(day: int, minute: int) -> str:
    return (datetime(2026, 1, 5, 8, tzinfo=UTC) + timedelta(day, minutes=minute)).isoformat()


def write_transcript(path: Path, day: int, runs: list[Json]) -> None:
    """In Claude Code's shape."""
    rows = []
    for number, captured in enumerate(runs):
        status, name = captured["exit"], f"call-{number}"
        call = {"type": "tool_use", "id": name, "name": "Bash"}
        call_input = {"input": {"command": captured["command"]}}
        content = f"Exit code {status}\n" * bool(status) + captured["output"]
        result = {"tool_use_id": name, "is_error": bool(status), "content": content}
        common = {"sessionId": path.stem, "timestamp": _time(day, number), "cwd": "/shop"}
        rows.append({**common, "type": "assistant", "message": {"content": [call | call_input]}})
        rows.append({**common, "type": "user", "message": {"content": [result]}})
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
