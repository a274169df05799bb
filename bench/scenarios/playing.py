"""Plays a story to one arm, as an agent would live it, and scores what the agent is told."""

from __future__ import annotations

import itertools
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.harness import Settings
from bench.payloads import Agent, Payload
from bench.scenarios.arms import Ablation, Arm, Reply
from bench.scenarios.stories import Bug, Change, Conversation, Note, Story

K = 5

_WARNED = re.compile(r"\[(stale|orphaned)\b")


@dataclass
class Score:
    conversations: int = 0
    characters: int = 0
    wanted: int = 0
    recalled: int = 0
    recalled_in_k: int = 0
    named_as_near: int = 0
    delivered: int = 0
    relevant: int = 0
    outdated_as_current: int = 0
    needless: int = 0
    """Conversations that want nothing."""
    left_alone: int = 0


class Play:
    def __init__(self, settings: Settings, repo: Path, arm: Arm, ablation: Ablation | None) -> None:
        self._settings, self._repo, self._arm = settings, repo, arm
        self._ablation = ablation or (lambda note: note)
        self._notes: list[Note] = []
        self._score = Score()

    def through(self, story: Story) -> Score:
        for _, group in itertools.groupby([*story.standing, *story.steps], type):
            steps = list(group)
            if notes := [self._ablation(step) for step in steps if isinstance(step, Note)]:
                self._arm.record(notes)
                self._notes += notes
            for step in steps:
                if isinstance(step, Change):
                    self._apply(step)
                    self._settings.commit(self._repo)
                elif not isinstance(step, Note):
                    self._converse(step)
        return self._score

    def _converse(self, step: Conversation | Bug) -> None:
        arm, agent = self._arm, Agent(self._repo, f"conversation-{self._score.conversations}")
        replies = [arm.start(agent.start(), step.wants)]
        if isinstance(step, Bug):
            replies += [arm.hear(self._check(agent, step)), arm.hear(agent.read(step.file))]
        else:
            replies += [arm.ask(step.asks)] if step.asks else []
            replies += [arm.hear(agent.read(step.reads))] if step.reads else []
        near = "\n".join(title for reply in replies for title in reply.near)
        for note in self._notes:
            told = "\n".join(reply.text for reply in replies)
            if note.fact in step.wants and note.title in told and note.fact not in told:
                opened = arm.open(note.title)
                self._score.named_as_near += note.title in near
                # Opening a near title costs tokens, but does not count as recall.
                replies.append(Reply(opened.text) if note.title in near else opened)
        self._judge(replies, step.wants)
        if isinstance(step, Bug):  # what comes once the work has begun is too late, but costs
            for change in step.changes:
                self._apply(change)
                replies.append(arm.hear(agent.edit(change.file, change.old, change.new)))
                replies.append(arm.hear(self._check(agent, step)))
            self._notes += arm.learn(step.note)
            self._settings.commit(self._repo)
        self._score.conversations += 1
        self._score.characters += len(arm.standing_cost) + sum(len(r.text) for r in replies)

    def _judge(self, replies: list[Reply], wants: Sequence[str]) -> None:
        score = self._score
        texts = [text for reply in replies for text in reply.memories]
        leading = [text for reply in replies for text in reply.memories[:K]]
        score.wanted += len(wants)
        score.recalled += sum(any(fact in text for text in texts) for fact in wants)
        score.recalled_in_k += sum(any(fact in text for text in leading) for fact in wants)
        texts += [title for reply in replies for title in reply.near]
        delivered = {self._note_in(text) or text for text in texts}
        score.delivered += len(delivered)
        score.relevant += sum(isinstance(one, Note) and one.fact in wants for one in delivered)
        outdated = {note.reverses for note in self._notes}
        unwarned = {self._note_in(text) for text in texts if not _WARNED.search(text)}
        score.outdated_as_current += sum(bool(n and n.title in outdated) for n in unwarned)
        if not wants:
            opening = map(self._note_in, replies[0].memories)
            is_brief = all(n and (n.pinned or n.type == "procedure") for n in opening)
            score.needless += 1
            score.left_alone += is_brief and not any(reply.memories for reply in replies[1:])

    def _note_in(self, text: str) -> Note | None:
        """None for one of the generated memories."""
        return next((note for note in self._notes if note.title in text), None)

    def _apply(self, change: Change) -> None:
        path = self._repo / change.file
        path.write_text(path.read_text().replace(change.old, change.new))

    def _check(self, agent: Agent, bug: Bug) -> Payload:
        argv = [sys.executable, "-B", "check.py", bug.module]
        done = subprocess.run(argv, cwd=self._repo, capture_output=True, text=True)
        return agent.run(
            f"python check.py {bug.module}", done.stdout + done.stderr, done.returncode
        )
