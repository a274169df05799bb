"""`python -m tests.windows FOLDER [PYTEST ARGUMENT...]`: runs tests on Windows Python, under Wine.

FOLDER holds that Python in `python/`, as `make test-windows` sets it up.
"""

import ast
import os
import re
import secrets
import socketserver
import subprocess
import sys
import tempfile
import threading
import tomllib
from contextlib import suppress
from pathlib import Path

from tests.windows import git_client

ROOT = Path(__file__).parents[2]
KEY = secrets.token_hex()
# Linux's git knows only drive Z, and Wine itself would misread TMPDIR if it were set earlier.
RUN_PYTEST = """
import os, sys
os.environ["TMPDIR"] = sys.argv[1]
import pytest
sys.exit(pytest.main(["-p", "no:cacheprovider", *sys.argv[2:]]))
"""
MAKE_PROGRAMS = """
import sys
from distlib.scripts import ScriptMaker
maker = ScriptMaker(None, sys.argv[1])
maker.clobber, maker.variants = True, {""}
maker.script_template = "from %(module)s import %(func)s\\nraise SystemExit(%(func)s())"
maker.make_multiple(sys.argv[3:])
maker.script_template = open(sys.argv[2]).read().replace("%", "%%")
maker.make("git = unused:main", {"interpreter_args": ["-S", "-I"]})
"""


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def on_linux(word):
    found = re.match(r"(?is)(.*?=|file://)?/?z:([\\/].*)", word)
    return (found[1] or "") + found[2].replace("\\", "/") if found else word


class GitRelay(socketserver.StreamRequestHandler):
    def handle(self):
        call = ast.literal_eval(self.rfile.readline().decode())
        if call["key"] != KEY:
            return
        variables = {name: on_linux(value) for name, value in call["variables"].items()}
        git = subprocess.Popen(
            ["git", *map(on_linux, call["arguments"])],
            cwd=on_linux(call["folder"]),
            env={"PATH": os.environ["PATH"], **variables},
            bufsize=0,
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )
        self.sending = threading.Lock()
        threading.Thread(target=self.feed, args=(git.stdin,), daemon=True).start()
        errors = threading.Thread(target=self.forward, args=(2, git.stderr))
        errors.start()
        self.forward(1, git.stdout)
        errors.join()
        with suppress(OSError):
            self.wfile.write(git_client.FRAME.pack(0, git.wait()))

    def feed(self, stdin):
        with suppress(OSError, ValueError), stdin:
            while data := self.rfile.read1():
                stdin.write(data)

    def forward(self, stream, output):
        with suppress(OSError), output:
            while data := output.read(65_536):
                with self.sending:
                    self.wfile.write(git_client.FRAME.pack(stream, len(data)) + data)


def wine(folder, *arguments, **variables):
    """Runs Windows Python. Its streams are pipes, since it cannot start on files under Wine."""
    environment = {"WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", **variables}
    environment["PYTHONDONTWRITEBYTECODE"] = ""
    with subprocess.Popen(
        ["wine", folder / "python" / "python.exe", *arguments],
        cwd=ROOT,
        env={**os.environ, "LANG": "C.UTF-8", **environment},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        process.stdin.close()
        while data := process.stdout.read1():
            os.write(1, data)
    return process.returncode


def main():
    folder = Path(sys.argv[1]).resolve()
    packages, programs = folder / "python/Lib/site-packages", folder / "programs"
    programs.mkdir(exist_ok=True)
    (packages / "legendary.pth").write_text(f"{on_windows(ROOT)}\n{on_windows(ROOT / 'hooks')}\n")
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    wanted = [f"{name} = {start}" for name, start in scripts.items()]
    places = map(on_windows, (programs, git_client.__file__))
    if status := wine(folder, "-c", MAKE_PROGRAMS, *places, *wanted):
        return status
    relay = socketserver.ThreadingTCPServer(("127.0.0.1", 0), GitRelay)
    relay.daemon_threads = True
    threading.Thread(target=relay.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        return wine(
            folder,
            *("-c", RUN_PYTEST, on_windows(scratch), *sys.argv[2:]),
            RELAY_TO_GIT=f"{relay.server_address[1]} {KEY}",
            TESTED_BIN=on_windows(programs),
            WINEPATH=on_windows(programs),
        )


if __name__ == "__main__":
    sys.exit(main())
