"""What a figure depends on: the code that was measured, the method's commit and the machine."""

from __future__ import annotations

import json
import os
import platform
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from bench.harness import Settings

ROOT = Path(__file__).resolve().parents[2]

_VERSIONS = """
import importlib.metadata as m, json, platform, sqlite3
wanted = {"legendary-workbench", "legendary-mcp", "mcp", "textual", "tree-sitter"}
found = {d.name: d.version for d in m.distributions() if d.name in wanted}
print(json.dumps({"python": platform.python_version(), "sqlite": sqlite3.sqlite_version, **found}))
"""


def provenance(settings: Settings) -> dict[str, Any]:
    return {
        "date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "commit": _commit(settings),
        "seed": settings.seed,
        "quick": settings.quick,
        "versions": _versions(settings, settings.bin),
        "baseline_versions": settings.baseline_bin and _versions(settings, settings.baseline_bin),
        "git": settings.run(["git", "--version"]).removeprefix("git version").strip(),
        "hardware": _hardware(),
    }


def _commit(settings: Settings) -> str:
    describe = ["describe", "--always", "--dirty", "--abbrev=10", "--exclude=*"]
    return settings.run(["git", "-C", ROOT, *describe], check=False).strip() or "unknown"


def _versions(settings: Settings, folder: Path) -> dict[str, str]:
    found: dict[str, str] = json.loads(settings.run([folder / "python", "-I", "-c", _VERSIONS]))
    return found


def _hardware() -> dict[str, str | int | None]:
    kilobytes = _reported("meminfo", "MemTotal").removesuffix(" kB")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _reported("cpuinfo", "model name") or platform.processor() or "unknown",
        "cores": cores,
        "memory_gb": round(int(kilobytes) / 2**20) if kilobytes else None,
    }


def _reported(file: str, key: str) -> str:
    """A line of Linux's /proc, or nothing on another system."""
    path = Path("/proc", file)
    found = re.search(rf"^{key}\s*:\s*(.+)", path.read_text() if path.exists() else "", re.M)
    return found[1] if found else ""
