"""Wires legendary into the hosts of a repository, takes it out again, and reports on it."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from glob import glob

from legendary_engine.base import files
from legendary_engine.base.errors import Refused, StorageError
from legendary_engine.base.layout import STORE, Layout
from legendary_hooks import hosts
from legendary_hooks.install.settings_files import FileChange, SettingsFiles
from legendary_hooks.wiring.entries import HOOK_PROGRAM, SettingsEntry, UnsafeToEdit, Wiring

DEFAULT_HOST = "claude"

# git keeps no empty folder, and hooks are silent in a clone that has no store.
_STORE_README = """\
# Memories

Decisions and failed attempts, one markdown file each in `memories/`, kept for the coding agents
that work in this repository. Commit them with the code. Run `legendary` to look through them.
"""


@dataclass(frozen=True)
class InstallReport:
    hosts: tuple[str, ...]
    changes: tuple[FileChange, ...]
    defaulted: bool = False
    """No host was named or detected, so `DEFAULT_HOST` was wired."""
    next_steps: tuple[str, ...] = ()

    @property
    def refused(self) -> tuple[FileChange, ...]:
        return tuple(change for change in self.changes if change.action == "refuse")


@dataclass(frozen=True)
class HostStatus:
    host: str
    title: str
    detected: bool
    wired: bool
    """Its hooks are in place."""
    mcp: bool
    on_path: bool
    """`legendary-hook` can be found."""
    problem: str
    """Why its settings could not be read."""
    last_ran: str | None
    """In this checkout, as ISO 8601."""
    last_failed: str | None
    last_failure: str


def init(layout: Layout, names: Sequence[str] = (), *, dry_run: bool = False) -> InstallReport:
    """Creates the store and wires the named hosts, or else those in use.

    A file that cannot be changed safely is left alone and reported, and the rest are still done.
    """
    in_use = (name for name, wiring in _wirings(hosts.NAMES) if _in_use(layout, wiring))
    chosen = tuple(dict.fromkeys(names or in_use))
    wirings = _wirings(chosen or (DEFAULT_HOST,))
    settings = SettingsFiles(layout)
    _create_store(layout, settings, dry_run)
    steps = []
    if not shutil.which(HOOK_PROGRAM):
        steps.append(f"Put {HOOK_PROGRAM} on PATH: until then the hooks do nothing.")
    for _, wiring in wirings:
        settings.add(wiring.hooks)
        settings.add(wiring.server)
        steps += [f"{wiring.title}: {wiring.next_step}"] if wiring.next_step else []
    wired = tuple(name for name, _ in wirings)
    return InstallReport(wired, settings.save(dry_run=dry_run), not chosen, tuple(steps))


def uninstall(layout: Layout, names: Sequence[str] = (), *, dry_run: bool = False) -> InstallReport:
    """Removes the wiring of the named hosts, or else of all. Memories are never touched."""
    chosen = tuple(dict.fromkeys(names or hosts.NAMES))
    settings = SettingsFiles(layout)
    staying = _wirings([name for name in hosts.NAMES if name not in chosen])
    shared = [wiring.server for _, wiring in staying if _presence(settings, wiring.hooks)[0]]
    for _, wiring in _wirings(chosen):
        settings.remove(wiring.hooks)
        if wiring.server not in shared:
            settings.remove(wiring.server)
    return InstallReport(chosen, settings.save(dry_run=dry_run))


def status(layout: Layout) -> list[HostStatus]:
    settings, found = SettingsFiles(layout), []
    for name, wiring in _wirings(hosts.NAMES):
        wired, hooks_problem = _presence(settings, wiring.hooks)
        mcp, server_problem = _presence(settings, wiring.server)
        last_failed, last_failure = _hook_record(layout, f"{name}.failure")
        found.append(
            HostStatus(
                host=name,
                title=wiring.title,
                detected=_in_use(layout, wiring),
                wired=wired,
                mcp=mcp,
                on_path=bool(shutil.which(HOOK_PROGRAM)),
                problem=hooks_problem or server_problem,
                last_ran=_hook_record(layout, f"{name}.ran")[0],
                last_failed=last_failed,
                last_failure=last_failure,
            )
        )
    return found


def _wirings(names: Sequence[str]) -> list[tuple[str, Wiring]]:
    try:
        return [(name, hosts.load(name).wiring) for name in names]
    except ValueError as error:
        raise Refused(str(error)) from None


def _in_use(layout: Layout, wiring: Wiring) -> bool:
    signs = (layout.path(os.path.expanduser(sign)) for sign in wiring.signs)
    return any(map(os.path.lexists, signs)) or any(map(shutil.which, wiring.programs))


def _create_store(layout: Layout, settings: SettingsFiles, dry_run: bool) -> None:
    for folder in (layout.store, layout.memories):
        if os.path.lexists(folder) and not files.is_folder(folder):
            raise StorageError(f"{folder} must be a folder, not a link or a file. Move it away.")
    readme = f"{STORE}/README.md"
    if not (glob("*.md", root_dir=layout.memories) or os.path.lexists(layout.path(readme))):
        settings.put(readme, _STORE_README)
    try:
        if not dry_run:
            os.makedirs(layout.memories, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot create {layout.memories}: {error.strerror}.") from error


def _presence(settings: SettingsFiles, entry: SettingsEntry) -> tuple[bool, str]:
    """Whether a entry is in place, and what is wrong with its file."""
    try:
        return settings.holds(entry), ""
    except UnsafeToEdit as problem:
        return False, f"{entry.paths[0]}: {problem}"


def _hook_record(layout: Layout, name: str) -> tuple[str | None, str]:
    """When the hook last wrote one of its files, and what it says."""
    try:
        path = os.path.join(layout.local("hosts", create=False), name)
        written = datetime.fromtimestamp(os.lstat(path).st_mtime, UTC)
        text = files.read(path, 1_000_000).decode(errors="replace")
        return f"{written:%Y-%m-%dT%H:%M:%SZ}", text.strip()
    except OSError:
        return None, ""
