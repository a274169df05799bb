"""Wires legendary into hosts, takes it out again, and reports on the wiring."""

from legendary_hooks.install.presence import HostStatus, status
from legendary_hooks.install.setup import InstallReport, ignored_by_git, init, is_bare, uninstall

__all__ = [
    "HostStatus",
    "InstallReport",
    "ignored_by_git",
    "init",
    "is_bare",
    "status",
    "uninstall",
]
