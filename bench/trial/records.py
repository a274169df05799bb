"""A trial's raw record, and the one gate between the records and any figure."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Conversation:
    claimed: list[str]
    active: list[str]
    status: int | None
    """The agent's own. None if it ran out of time."""
    tokens: int
    passed: bool
    refused: int
    """Requests that the relay turned away."""
    refused_on_old_lane: int = 0
    delivered_old_lane: bool = False
    has_memory: bool = False
    read_store_by_hand: bool = False
    saw_records: bool = False


@dataclass(frozen=True)
class Trial:
    scenario: str
    arm: str
    repetition: int
    conversations: list[Conversation] = field(default_factory=list)
    error: str = ""

    def save(self, folder: Path) -> None:
        (folder / "trial.json").write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")


@dataclass(frozen=True)
class Gated:
    admitted: list[Trial]
    excluded: list[tuple[Trial, str]]


def gate(run: Path) -> Gated:
    """The only reader of records, so no figure can count a trial that was not admitted."""
    gated = Gated([], [])
    for path in sorted(run.glob("*/*/*/trial.json")):
        saved = json.loads(path.read_bytes())
        conversations = [Conversation(**each) for each in saved.pop("conversations")]
        trial = Trial(conversations=conversations, **saved)
        if reason := _fault(trial):
            gated.excluded.append((trial, reason))
        else:
            gated.admitted.append(trial)
    return gated


def _fault(trial: Trial) -> str:
    """Failing, running out of time or recording nothing in the measured part are results."""
    if trial.error:
        return f"the harness failed: {trial.error}"
    for number, each in enumerate(trial.conversations, 1):
        if each.status:
            return f"conversation {number}: the agent exited {each.status}"
        if not each.tokens:
            return f"conversation {number}: no transcript shows that a model answered"
        if set(each.active) != set(each.claimed):
            claimed, active = (", ".join(names) or "none" for names in (each.claimed, each.active))
            return f"conversation {number}: labelled {claimed}, but {active} was active"
        if each.saw_records:
            return f"conversation {number}: the agent came upon the trial's own records"
    first, *_, last = trial.conversations
    if not first.passed:
        return "conversation 1 never found the fix, so there was nothing to remember"
    if last.read_store_by_hand and len(last.claimed) == 1:
        return "the last conversation read the memory files, so it had a second channel"
    return ""
