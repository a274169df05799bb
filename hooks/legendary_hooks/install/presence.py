"""Tells which hosts are in use and wired, and how their hooks have fared."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from legendary_engine.base.layout import Layout
from legendary_hooks import hosts, runs
from legendary_hooks.install.settings_files import SettingsFiles
from legendary_hooks.wiring.entries import HooksEntry, SettingsEntry, UnsafeToEdit
from legendary_hooks.wiring.hook_lines import HOOK_PROGRAM


@dataclass(frozen=True)
class HostStatus:
    host: str
    title: str
    detected: bool
    wired: bool
    """Its hooks are in place, in the repository's settings or in the user's."""
    mcp: bool
    on_path: bool
    """`legendary-hook` can be found."""
    problem: str
    """Why its settings could not be read."""
    last_ran: str | None
    """In this checkout, as ISO 8601."""
    last_failed: str | None
    last_failure: str
    scopes: tuple[str, ...] = ()
    """Whose settings hold its hooks: `repository`, `user` or both."""
    outdated: bool = False
    """`init` would change its hooks."""


def status(layout: Layout | None) -> list[HostStatus]:
    """Outside a repository, only the user's wiring is reported."""
    places = settings_of(layout)
    return [_status_of(name, layout, places) for name in hosts.NAMES]


def settings_of(layout: Layout | None) -> dict[str, SettingsFiles]:
    repository = {"repository": SettingsFiles(layout)} if layout else {}
    return repository | {"user": SettingsFiles(None)}


def is_in_use(name: str, settings: SettingsFiles) -> bool:
    """Whether a host is wired already, or the machine or the repository shows signs of it."""
    wiring = settings.wiring(name)
    if has_hooks(wiring.hooks, settings):
        return True
    signs = [sign for sign in wiring.signs if sign.startswith("~") or not settings.for_user]
    paths = [os.path.join(settings.root, os.path.expanduser(sign)) for sign in signs]
    if settings.for_user and wiring.programs:
        paths.append(hosts.load(name).settings_folder(for_user=True))
    return any(_is_sign(path, name) for path in paths) or any(map(shutil.which, wiring.programs))


def has_hooks(entry: HooksEntry, settings: SettingsFiles) -> bool:
    """Whether some of our hooks are there, even if they are an earlier release's."""
    try:
        return bool(entry.handlers(settings.text_of(entry) or ""))
    except UnsafeToEdit:
        return False


def look_for(entry: SettingsEntry, settings: SettingsFiles) -> tuple[bool, str]:
    """Whether an entry is as `init` would leave it, and what is wrong with its file."""
    try:
        return settings.holds(entry), ""
    except UnsafeToEdit as problem:
        return False, f"{settings.path_of(entry)}: {problem}"


def _is_sign(path: str, name: str) -> bool:
    """Whether a path exists, and is more than the folder that `init` made for another host."""
    others = [
        hosts.load(other).hooks_files(for_user=False) for other in hosts.NAMES if other != name
    ]
    theirs = {os.path.basename(file) for each in others for file in each if "legendary" in file}
    with suppress(OSError):
        if (inside := os.listdir(path)) and theirs.issuperset(inside):
            return False
    return os.path.lexists(path)


def _status_of(name: str, layout: Layout | None, places: dict[str, SettingsFiles]) -> HostStatus:
    scopes, mcp, outdated = [], False, False
    problems: list[str] = []
    for scope, settings in places.items():
        wiring = settings.wiring(name)
        is_current, hooks_problem = look_for(wiring.hooks, settings)
        has_server, server_problem = look_for(wiring.server, settings)
        if any(has_hooks(entry, settings) for entry in (wiring.hooks, *wiring.unused_hooks)):
            scopes.append(scope)
            outdated |= not is_current
        mcp |= has_server
        problems += filter(None, (hooks_problem, server_problem))
    nearest = next(iter(places.values()))
    marks = [runs.run_mark(name, for_user=each.for_user) for each in places.values()]
    return HostStatus(
        host=name,
        title=nearest.wiring(name).title,
        detected=is_in_use(name, nearest),
        wired=bool(scopes),
        mcp=mcp,
        on_path=bool(shutil.which(HOOK_PROGRAM)),
        problem=next(iter(problems), ""),
        last_ran=_latest(layout, *marks),
        last_failed=_latest(layout, runs.failure_mark(name)),
        last_failure=runs.last_failure(layout, name) if layout else "",
        scopes=tuple(scopes),
        outdated=outdated,
    )


def _latest(layout: Layout | None, *marks: str) -> str | None:
    seconds = max(runs.last_written(layout, mark) for mark in marks) if layout else 0
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}" if seconds else None
