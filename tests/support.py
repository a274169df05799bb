"""A real git repository for tests, and the installed commands to run in it."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

from legendary_engine.layout import Layout

BIN = Path(sys.executable).parent
FIXTURES = Path(__file__).parent / "fixtures"


class Repo:
    def __init__(self, path, *, init=True):
        self.path = Path(path).resolve()
        if init:
            self.path.mkdir(parents=True, exist_ok=True)
            self.git("init", "-q", "-b", "main")

    @property
    def layout(self):
        return Layout(str(self.path))

    def git(self, *arguments, check=True):
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=self.path, capture_output=True, text=True
        )
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.strip()

    def write(self, name, content):
        """Text is dedented; bytes are written as they are."""
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        content = (self.path / name).read_bytes()
        assert old.encode() in content, f"{old!r} is not in {name}"
        self.write(name, content.replace(old.encode(), new.encode()))

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "--short", "HEAD")

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), path)
        return Repo(path, init=False)

    def run(self, *arguments, stdin="", cwd=".", program="legendary"):
        return subprocess.run(
            [BIN / program, *map(str, arguments)],
            cwd=self.path / cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def json(self, *arguments, stdin=""):
        """What a `legendary` command that must succeed prints for --json."""
        done = self.run(*arguments, "--json", stdin=stdin)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def hook(self, payload, *arguments):
        """The reply of `legendary-hook` (to Claude Code, by default), or None for silence."""
        text = payload if isinstance(payload, str) else json.dumps(payload)
        done = self.run(*(arguments or ["claude"]), stdin=text, program="legendary-hook")
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout) if done.stdout else None
