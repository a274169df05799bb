"""Takes a project's conversations and code out of its mirror, which is only ever read."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from bench.conversations.labels import Lesson, Project
from bench.conversations.shell_calls import Call, Row, shell_calls
from bench.harness import Settings, Unavailable

_MAX_BYTES = 4 << 20
"""Larger transcripts were not labelled, since some mirrors lack them."""


class Result(NamedTuple):
    """A shell call, and the conversation that made it."""

    conversation: str
    call: Call


@dataclass(frozen=True)
class Conversation:
    folder: Path
    """Holds its transcript, and those of its subagents."""
    results: list[Result]

    @property
    def name(self) -> str:
        return self.folder.name


@dataclass(frozen=True)
class History:
    project: Project
    git_dir: Path
    conversations: list[Conversation]
    """Oldest first."""
    failures: dict[str, set[Result]]
    """The results that show each lesson, by its id."""

    def new_clone(self, settings: Settings) -> Path:
        """Check out the project's code, with an empty store."""
        repo = Path(tempfile.mkdtemp(prefix="clone-", dir=settings.scratch))
        settings.git(repo, "clone", "-q", "--shared", "--no-checkout", str(self.git_dir), ".")
        settings.git(repo, "checkout", "-q", "-B", "main", self.project.main)
        (repo / ".legendary" / "memories").mkdir(parents=True, exist_ok=True)
        return repo


@contextmanager
def mirrored(
    settings: Settings, labelled: list[Project]
) -> Iterator[tuple[Settings, list[History]]]:
    """Read the projects that have a mirror, and give settings under which a hook may run here."""
    if not (mirror := settings.mirror):
        raise Unavailable("needs --mirror, a folder of the labelled projects' git repositories")
    projects = [project for project in labelled if project.git_dir(mirror).is_dir()]
    if not projects:
        raise Unavailable(f"needs a labelled project, such as {labelled[0].git_dir(mirror)}")
    (home := settings.scratch / "home").mkdir()
    # The hook runs in this process, and must not see the settings of whoever runs the benchmark.
    own = {
        k: v for k, v in settings.environment.items() if not k.startswith(("XDG_", "LEGENDARY_"))
    }
    with mock.patch.dict(os.environ, own | {"HOME": str(home)}, clear=True):
        isolated = replace(settings)  # which reads the environment again
        yield isolated, [read_history(isolated, p, p.git_dir(mirror)) for p in projects]


def read_history(settings: Settings, project: Project, git_dir: Path) -> History:
    folder = settings.scratch / "transcripts" / project.name
    by_start: dict[tuple[str, str], Conversation] = {}
    for path in _longest_copies(git_dir, project.transcripts):
        data = _git(git_dir, "cat-file", "blob", f"{project.transcripts}:{path}/full.jsonl")
        rows, name = list(_rows(data)), path.replace("/", "-")
        subagents = _subagents(rows)
        calls = sorted(call for each in (rows, *subagents.values()) for call in shell_calls(each))
        # A resumed conversation repeats the start of the one that it continues.
        if calls and (start := (calls[0].time, calls[0].command)) not in by_start:
            _write(folder / name, data, subagents)
            by_start[start] = Conversation(folder / name, [Result(name, call) for call in calls])
    conversations = [by_start[start] for start in sorted(by_start)]
    failures = {lesson.id: _failures(lesson, conversations) for lesson in project.lessons}
    for trap in project.traps:
        if (met := len(conversations_of(failures[trap.id]))) != trap.conversations:
            raise ValueError(f"{trap.id} is met in {met} conversations, not {trap.conversations}")
    return History(project, git_dir, conversations, failures)


def results_of(conversations: Iterable[Conversation]) -> list[Result]:
    return [result for conversation in conversations for result in conversation.results]


def conversations_of(results: Iterable[Result]) -> set[str]:
    return {result.conversation for result in results}


def _failures(lesson: Lesson, conversations: list[Conversation]) -> set[Result]:
    results = results_of(conversations)
    return {each for each in results if lesson.is_shown_by(each.call.command, each.call.output)}


def _longest_copies(git_dir: Path, commit: str) -> list[str]:
    """List one folder for each session, longest first. Every checkpoint publishes a copy."""
    listing = _git(git_dir, "ls-tree", "-r", "-l", commit).decode()
    copies = [(int(n), p) for n, p in re.findall(r"(?m) (\d+)\t(.*)/full\.jsonl$", listing)]
    longest: dict[str, str] = {}
    for size, path in sorted(copies, reverse=True):
        if size < _MAX_BYTES:
            metadata = _git(git_dir, "cat-file", "blob", f"{commit}:{path}/metadata.json")
            longest.setdefault(json.loads(metadata)["session_id"], path)
    return list(longest.values())


def _git(git_dir: Path, *arguments: str) -> bytes:
    return subprocess.check_output(["git", f"--git-dir={git_dir}", *arguments])


def _rows(data: bytes) -> Iterator[Row]:
    for line in data.splitlines():
        try:
            row = json.loads(line)
        except ValueError:
            continue
        if isinstance(row, dict):
            yield row


def _subagents(rows: list[Row]) -> dict[str, list[Row]]:
    """Rebuild Claude Code's file for each subagent. Only its echo in the parent's is published."""
    agents = defaultdict(list)
    for row in rows:
        if (data := row.get("data", {})).get("type") == "agent_progress":
            common = {key: row.get(key) for key in ("cwd", "sessionId", "timestamp")}
            common.update(isSidechain=True, agentId=data["agentId"])
            agents[data["agentId"]].append(data["message"] | common)
    return agents


def _write(folder: Path, data: bytes, subagents: dict[str, list[Row]]) -> None:
    (folder / "subagents").mkdir(parents=True)
    (folder / f"{folder.name}.jsonl").write_bytes(data)
    for agent, rows in subagents.items():
        lines = "".join(json.dumps(row) + "\n" for row in rows)
        (folder / "subagents" / f"agent-{agent}.jsonl").write_text(lines, encoding="utf-8")
