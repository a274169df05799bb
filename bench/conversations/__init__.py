"""Capture on the conversations that real projects have published: mined, and replayed live."""

from __future__ import annotations

from pathlib import Path

from bench.conversations import live, mined
from bench.conversations.labels import LABELS, Project, read_projects
from bench.conversations.published import mirrored
from bench.conversations.scores import Case, score
from bench.harness import Cell, Settings, Table

_LESSON_MEASURES = ("Found", "Cured", "Warned", "Answered")


def run(settings: Settings, labels: Path = LABELS) -> list[Table]:
    labelled, cases = read_projects(labels), {}
    with mirrored(settings, labelled) as (isolated, histories):
        for history in histories:
            found = [*mined.cases(isolated, history), *live.cases(isolated, history)]
            cases[history.project.name] = found
    projects = [project for project in labelled if project.name in cases]
    absent = ", ".join(project.name for project in labelled if project not in projects)
    note = f"Left out, for lack of a mirror: {absent}." if absent else ""
    return [
        _by_project("Lessons mined from real conversations", mined.MEASURES, projects, cases, note),
        _by_project("Lessons learned in a live replay", live.MEASURES, projects, cases, note),
        _by_lesson(projects, cases),
    ]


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
