"""`init` and `uninstall`, for one repository or for the user."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from glob import glob

from legendary_engine.base import files, git
from legendary_engine.base.errors import GitError, StorageError
from legendary_engine.base.layout import MEMORIES, SAMPLE_MEMORY, STORE, Layout
from legendary_hooks import hosts
from legendary_hooks.hosts.payloads import file_end
from legendary_hooks.install import launcher
from legendary_hooks.install.presence import has_hooks, is_in_use
from legendary_hooks.install.settings_files import FileOutcome, SettingsFiles
from legendary_hooks.wiring.hook_lines import HOOK_PROGRAM

DEFAULT_HOST = "claude"

# git keeps no empty folder, and hooks are silent in a clone that has no store.
_README = f"{STORE}/README.md"
_README_TEXT = """\
# Memories

Decisions and failed attempts, one markdown file each in `memories/`, kept for the coding agents
that work in this repository. Commit them with the code. Run `legendary` to look through them.
"""
_IGNORE = f"{STORE}/.gitignore"
_IGNORE_TEXT = "# Written by `legendary init --user`. `legendary init` shares the store.\n*\n"


@dataclass(frozen=True)
class InstallReport:
    hosts: tuple[str, ...]
    changes: tuple[FileOutcome, ...]
    defaulted: bool = False
    """No host was named or detected, so `DEFAULT_HOST` was wired."""
    next_steps: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    """The hosts' names as people know them."""
    faster_launcher: str = ""
    """The hook's launcher, if a slow import was taken out of it."""
    ignored: tuple[str, ...] = ()
    """What is meant for the team, and that git ignores; each with the rule."""

    @property
    def refused(self) -> tuple[FileOutcome, ...]:
        return tuple(change for change in self.changes if change.action == "refuse")


def init(
    layout: Layout | None, names: Sequence[str] = (), *, dry_run: bool = False, user: bool = False
) -> InstallReport:
    """Create the repository's store, and wire the named hosts, or else those in use.

    With `user`, the user's own settings are wired, and a new store is hidden from git. A file that
    cannot be changed safely is left alone and reported, and the rest are still done.
    """
    settings = SettingsFiles(None if user else layout)
    in_use = (name for name in hosts.NAMES if is_in_use(name, settings))
    chosen = tuple(dict.fromkeys(names or in_use))
    wirings = {name: settings.wiring(name) for name in chosen or (DEFAULT_HOST,)}
    changes = _create_store(layout, hidden=user, dry_run=dry_run) if layout else ()
    steps = []
    if not shutil.which(HOOK_PROGRAM):
        steps.append(f"Put {HOOK_PROGRAM} on PATH: until then the hooks do nothing.")
    for wiring in wirings.values():
        settings.add(wiring.hooks)
        if choice := settings.server_choice(wiring):
            steps.append(f"{wiring.title}: {choice}")
        else:
            settings.add(wiring.server)
        for unused in wiring.unused_hooks if has_hooks(wiring.hooks, settings) else ():
            settings.remove(unused)
        if wiring.next_step and has_hooks(wiring.hooks, settings):
            steps.append(f"{wiring.title}: {wiring.next_step}")
    return InstallReport(
        hosts=tuple(wirings),
        changes=changes + settings.save(dry_run=dry_run),
        defaulted=not chosen,
        next_steps=tuple(steps),
        titles=tuple(wiring.title for wiring in wirings.values()),
        faster_launcher="" if dry_run else launcher.drop_slow_import(),
        ignored=ignored_by_git(layout, tuple(wirings)) if layout and not user else (),
    )


def is_bare(layout: Layout) -> bool:
    """Whether it only holds a bare clone's worktrees, so that nothing in it is committed."""
    with suppress(GitError):
        return git.ask_line(layout.root, "rev-parse", "--is-bare-repository") == "true"
    return False


def ignored_by_git(layout: Layout, names: Sequence[str]) -> tuple[str, ...]:
    """Name the store's folder and these hosts' files if git ignores them, each with the rule."""
    settings = SettingsFiles(layout)
    entries = (e for wiring in map(settings.wiring, names) for e in (wiring.hooks, wiring.server))
    paths = dict.fromkeys((SAMPLE_MEMORY, *map(settings.path_of, entries)))
    return tuple(
        f"{MEMORIES + '/' if path == SAMPLE_MEMORY else path} ({rule})"
        for path, rule in git.ignored(layout.root, paths).items()
        if not rule.startswith(f"{_IGNORE}:")  # hidden on purpose
    )


def uninstall(
    layout: Layout | None, names: Sequence[str] = (), *, dry_run: bool = False
) -> InstallReport:
    """Unwire the named hosts, or else all: the user's if there is no layout. Memories stay."""
    chosen = tuple(dict.fromkeys(names or hosts.NAMES))
    settings = SettingsFiles(layout)
    others = [settings.wiring(name) for name in hosts.NAMES if name not in chosen]
    needed = [settings.path_of(each.server) for each in others if has_hooks(each.hooks, settings)]
    for wiring in map(settings.wiring, chosen):
        for hooks in (wiring.hooks, *wiring.unused_hooks):
            settings.remove(hooks)
        settings.remove(wiring.server, keep=needed)
    return InstallReport(chosen, settings.save(dry_run=dry_run))


def _create_store(layout: Layout, *, hidden: bool, dry_run: bool) -> tuple[FileOutcome, ...]:
    for folder in (layout.store, layout.memories):
        if os.path.lexists(folder) and not files.is_folder(folder):
            raise StorageError(f"{folder} must be a folder, not a link or a file. Move it away.")
    store = SettingsFiles(layout)
    if not (glob("*.md", root_dir=layout.memories) or os.path.lexists(layout.path(_README))):
        store.put(*((_IGNORE, _IGNORE_TEXT) if hidden else (_README, _README_TEXT)))
    if not hidden and file_end(layout.path(_IGNORE)) == _IGNORE_TEXT.encode():
        store.put(_IGNORE, None)
    try:
        if not dry_run:
            os.makedirs(layout.memories, exist_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot create {layout.memories}: {error.strerror}.") from error
    return store.save(dry_run=dry_run)
