"""The time and memory of a whole command, its child processes included."""

from __future__ import annotations

import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from bench.harness import Argv, Settings


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: int | None
    """None where it was not asked for, or the system has no /proc."""
    printed: bytes


def measure(settings: Settings, argv: Argv, stdin: str = "", *, with_memory: bool = False) -> Cost:
    with TemporaryFile() as given, TemporaryFile() as printed, TemporaryFile() as complaints:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(
            argv,
            stdin=given,
            stdout=printed,
            stderr=complaints,
            env=settings.environment,
        )
        peak = 0
        while with_memory and process.poll() is None:
            peak = max(peak, _peak_kilobytes(str(process.pid)))
            time.sleep(0.005)
        status = process.wait()
        seconds = time.perf_counter() - started
        if status:
            complaints.seek(0)
            raise RuntimeError(f"{argv} exited {status}: {complaints.read()[-2000:]!r}")
        printed.seek(0)
        return Cost(seconds, round(peak / 1024) or None, printed.read())


def _peak_kilobytes(pid: str) -> int:
    folder = Path("/proc", pid)
    try:
        fields = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
        children = " ".join(path.read_text() for path in folder.glob("task/*/children")).split()
        return int(fields["VmHWM"].split()[0]) + sum(map(_peak_kilobytes, children))
    except (OSError, KeyError):  # it has just ended
        return 0
