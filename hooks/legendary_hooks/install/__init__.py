"""Wires legendary into hosts, takes it out again, and reports on the wiring."""

from legendary_hooks.install.presence import HostStatus, status
from legendary_hooks.install.setup import InstallReport, init, uninstall

__all__ = ["HostStatus", "InstallReport", "init", "status", "uninstall"]
