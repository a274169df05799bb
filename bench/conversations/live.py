"""Scores what learned lessons say when a project's conversations go through the hook in order."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from bench import replies
from bench.conversations.past_events import events_of, path_in_project, root_of
from bench.conversations.published import Conversation, History, conversations_of
from bench.conversations.scores import Case
from bench.conversations.shell_calls import without_colour
from bench.harness import Settings
from bench.payloads import Agent, Payload
from legendary_engine.model.events import Event, Run

MEASURES = ("Answered", "Beside the point")

_MEETINGS_TO_LEARN = 2
_LEARNED_LESSON = re.compile(r"^- \S+ \(seen on this machine; not reviewed\)", re.M)


def cases(settings: Settings, history: History) -> Iterator[Case]:
    repo, project = history.new_clone(settings), history.project
    answered: set[tuple[str, str]] = set()
    for conversation in history.conversations:
        for run in _runs_answered(conversation, repo):
            output = without_colour(run.output)
            shown = [each.id for each in project.lessons if each.is_shown_by(run.command, output)]
            answered.update((lesson, conversation.name) for lesson in shown)
            yield Case("Beside the point", not shown)
    for trap in project.traps:
        met = conversations_of(history.failures[trap.id])
        in_order = [each.name for each in history.conversations if each.name in met]
        for name in in_order[_MEETINGS_TO_LEARN:]:
            yield Case("Answered", (trap.id, name) in answered, trap.id)


def _runs_answered(conversation: Conversation, repo: Path) -> Iterator[Run]:
    """Play a conversation, and yield a run once for each learned lesson that was given at it."""
    events = events_of(conversation)
    session = _Session(repo, conversation.name, root_of(events))
    replies.ours_in_process(session.start())
    for event in events:
        if event.kind == "remark":
            session.write_remark(event)
        for payload in session.payloads(event):
            told = replies.ours_in_process(payload)
            if event.run:
                yield from [event.run] * len(_LEARNED_LESSON.findall(told))


class _Session:
    """Stands in for Claude Code, as if a past conversation were happening now in a clone."""

    def __init__(self, repo: Path, name: str, past_root: str) -> None:
        self._past_root = past_root
        self._transcript = repo.with_name(f"{repo.name}-transcripts") / f"{name}.jsonl"
        self._agent = Agent(repo, name, transcript=self._transcript)

    def start(self) -> Payload:
        return self._agent.start()

    def payloads(self, event: Event) -> list[Payload]:
        folder = self._agent.repo / (path_in_project(self._past_root, event, ".") or "")
        common = {"cwd": str(folder), "agent_id": event.agent}
        return [payload | common for payload in self._calls(event)]

    def write_remark(self, event: Event) -> None:
        """Add to the transcript in which the hook looks for the agent's explanations."""
        path = self._transcript
        if event.agent:
            path = path.with_suffix("") / "subagents" / f"agent-{event.agent}.jsonl"
        row = {
            "type": "assistant",
            "timestamp": datetime.now(UTC).isoformat(),
            "message": {"content": [{"type": "text", "text": event.text}]},
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as rows:
            print(json.dumps(row), file=rows)

    def _calls(self, event: Event) -> Iterator[Payload]:
        if event.kind == "prompt":
            yield self._agent.prompt(event.text)
        elif run := event.run:  # the hook works out for itself which files a command touched
            payload = self._agent.run(run.command, run.output, run.exit_code or 0)
            if run.exit_code is None:  # how Claude Code reports a command that has not ended
                payload["tool_response"]["backgroundTaskId"] = "task"
            yield payload
        else:
            for edit in event.edits:
                if file := path_in_project(self._past_root, event, edit.path):
                    yield self._agent.edit(file, edit.old, edit.new)
            for read in event.reads:
                if file := path_in_project(self._past_root, event, read.path):
                    yield self._agent.read(file)
