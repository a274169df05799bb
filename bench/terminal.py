"""A program on a pseudo-terminal, timed by what it draws."""

from __future__ import annotations

import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path

from bench.harness import Argv

_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>=$ ]*[A-Za-z]")


class Terminal:
    def __init__(self, argv: Argv, environment: Mapping[str, str], timeout: float = 300) -> None:
        import pty
        import termios

        self._master, slave = pty.openpty()
        termios.tcsetwinsize(slave, (40, 140))
        unwanted = ("NO_COLOR", "COLUMNS", "LINES", "PYTHONDONTWRITEBYTECODE")
        kept = {name: value for name, value in environment.items() if name not in unwanted}
        self._timeout = timeout
        self.written = b""
        """What the program has written since the last key."""
        self._since = time.perf_counter()
        self.process = subprocess.Popen(
            argv, stdin=slave, stdout=slave, stderr=slave, env=kept | {"TERM": "xterm-256color"}
        )
        os.close(slave)

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def type(self, text: str | bytes = "") -> None:
        """Starts the clock again, and forgets what has been drawn."""
        self.written, self._since = b"", time.perf_counter()
        data = memoryview(text.encode() if isinstance(text, str) else text)
        while data:
            self._read(0)
            data = data[os.write(self._master, data[:1024]) :]

    @property
    def text(self) -> str:
        """What has been drawn since the last key."""
        return _ESCAPES.sub(b"", self.written).decode(errors="replace")

    def until(self, pattern: str) -> float:
        """Seconds on the clock until this is drawn."""
        while not re.search(pattern, self.text):
            if not self._read(self._timeout):
                raise RuntimeError(f"{pattern!r} was never drawn; last came {self.text[-2000:]!r}")
        return time.perf_counter() - self._since

    def resize(self, width: int, height: int) -> None:
        import termios

        self.type()
        termios.tcsetwinsize(self._master, (height, width))
        self.process.send_signal(signal.SIGWINCH)

    @property
    def echoes(self) -> bool:
        """Whether typing is shown and read by lines, as a shell expects."""
        import termios

        wanted = termios.ECHO | termios.ICANON
        return bool(termios.tcgetattr(self._master)[3] & wanted == wanted)

    def rest(self, seconds: float) -> None:
        """Until nothing has been drawn for this long."""
        while self._read(seconds):
            pass

    def cpu_seconds(self) -> float | None:
        fields = self._proc("stat").rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK") if fields else None

    def peak_megabytes(self) -> int | None:
        found = re.search(r"VmHWM:\s*(\d+)", self._proc("status"))
        return int(found[1]) // 1024 if found else None

    def _proc(self, name: str) -> str:
        path = Path(f"/proc/{self.process.pid}/{name}")
        return path.read_text() if path.exists() else ""

    def _read(self, seconds: float) -> bool:
        if not select.select([self._master], [], [], seconds)[0]:
            return False
        try:
            self.written += (data := os.read(self._master, 1 << 20))
        except OSError:  # the program has ended
            return False
        return bool(data)
