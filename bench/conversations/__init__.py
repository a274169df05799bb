"""Capture on the conversations that real projects have published: mined, and replayed live."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from unittest import mock

from bench.conversations import live, mined
from bench.conversations.labels import LABELS, Project, read_projects
from bench.conversations.published import read_history
from bench.conversations.scores import Case, score
from bench.harness import Cell, Settings, Table, Unavailable

_LESSON_MEASURES = ("Found", "Cured", "Warned", "Answered")


def run(settings: Settings, labels: Path = LABELS) -> list[Table]:
    if not (mirror := settings.mirror):
        raise Unavailable("needs --mirror, a folder of the labelled projects' git repositories")
    labelled = read_projects(labels)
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
        cases = {project.name: _cases(isolated, project, mirror) for project in projects}
    absent = ", ".join(project.name for project in labelled if project not in projects)
    note = f"Left out, for lack of a mirror: {absent}." if absent else ""
    return [
        _by_project("Lessons mined from real conversations", mined.MEASURES, projects, cases, note),
        _by_project("Lessons learned in a live replay", live.MEASURES, projects, cases, note),
        _by_lesson(projects, cases),
    ]


def _cases(settings: Settings, project: Project, mirror: Path) -> list[Case]:
    history = read_history(settings, project, project.git_dir(mirror))
    return [*mined.cases(settings, history), *live.cases(settings, history)]


def _by_project(
    title: str,
    measures: tuple[str, ...],
    projects: list[Project],
    cases: dict[str, list[Case]],
    note: str,
) -> Table:
    groups = [(project.name, project.conversations, cases[project.name]) for project in projects]
    everything = [case for each in cases.values() for case in each]
    groups.append(("All", sum(project.conversations for project in projects), everything))
    rows: list[list[Cell]] = [
        [name, size, *(score(group, measure) for measure in measures)]
        for name, size, group in groups
    ]
    return Table(title, ["Project", "Conversations", *measures], rows, note)


def _by_lesson(projects: list[Project], cases: dict[str, list[Case]]) -> Table:
    rows: list[list[Cell]] = []
    for project in projects:
        for trap in project.traps:
            own = [case for case in cases[project.name] if case.lesson == trap.id]
            scores = [score(own, measure) for measure in _LESSON_MEASURES]
            rows.append([trap.id, project.name, trap.kind, trap.conversations, *scores])
    return Table("Each trap", ["Trap", "Project", "Kind", "Conversations", *_LESSON_MEASURES], rows)
