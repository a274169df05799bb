"""Anchors definitions and asks for their verdicts, through the installed commands."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from bench.harness import Settings
from bench.languages.cases import Case, Place
from bench.languages.judges import Listed


def anchorable(settings: Settings, places: Sequence[Place]) -> list[bool]:
    repo = settings.new_repo("anchorable")
    numbers = {id(source): number for number, (source, _) in enumerate(places)}
    files = [f"{numbers[id(source)]}/{source.name}" for source, _ in places]
    _write(repo, {file: source.text for file, (source, _) in zip(files, places, strict=True)})
    ids = _remember(settings, repo, files, [listed for _, listed in places])
    shutil.rmtree(repo, ignore_errors=True)
    return [saved is not None for saved in ids]


def verdicts(settings: Settings, cases: Sequence[Case]) -> list[tuple[Case, str]]:
    """Judges each case in a file of its own. One that cannot be anchored is left out."""
    repo = settings.new_repo("verdicts")
    files = {f"{number}/{case.source.name}": case for number, case in enumerate(cases)}
    _write(repo, {file: case.before for file, case in files.items()})
    ids = _remember(settings, repo, list(files), [case.listed for case in cases])
    _write(repo, {file: case.after for file, case in files.items()})
    # `doctor` gives the same verdicts, but would also search all these copies for moved code.
    found = {memory["id"]: memory["staleness"] for memory in settings.legendary(repo, "list")}
    shutil.rmtree(repo, ignore_errors=True)
    return [(case, found[saved]) for case, saved in zip(cases, ids, strict=True) if saved]


def _write(repo: Path, texts: dict[str, str]) -> None:
    for file, text in texts.items():
        (repo / file).parent.mkdir(exist_ok=True)
        (repo / file).write_bytes(text.encode())


def _remember(
    settings: Settings, repo: Path, files: Sequence[str], definitions: Sequence[Listed]
) -> list[str | None]:
    """Returns each memory's id, or None if its anchor was refused or bound to other lines."""
    settings.commit(repo)
    anchors = [
        {"file": file, "symbol": listed.name, "lines": [listed.first, listed.first]}
        for file, listed in zip(files, definitions, strict=True)
    ]
    memories = [
        {"type": "decision", "title": f"Note {number}", "body": "Why.", "anchors": [anchor]}
        for number, anchor in enumerate(anchors)
    ]
    ids = []
    for listed, reply in zip(definitions, settings.remember(repo, memories), strict=True):
        first, last = reply["anchors"][0]["lines"] if "id" in reply else (0, 0)
        ids.append(reply["id"] if first <= listed.first <= last else None)
    return ids
