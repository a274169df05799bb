"""A real git repository for tests, and the installed commands to run in it."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from legendary_engine.base.layout import Layout
from legendary_engine.workspace import Workspace

BIN = Path(os.environ.get("TESTED_BIN") or Path(sys.executable).parent)
"""The folder of the commands under test. TESTED_BIN names another installation's."""
FIXTURES = Path(__file__).parent / "fixtures"

CART = """\
def total(lines):
    amount = 0
    for line in lines:
        amount += line.price * line.quantity
    return round(amount, 2)


class Cart:
    def add(self, sku):
        if sku not in self.stock:
            raise KeyError(sku)
        self.lines.append(self.stock[sku])
"""
LOCKED = "sqlite3.OperationalError: database is locked"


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
        self.git("-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "--short", "HEAD")

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), path)
        return Repo(path, init=False)

    def remember(self, title="Round once", *anchors, body="Because of cents.", **fields):
        """Saves a memory through the engine. It is an episode if it is given `triggers`."""
        request = {"title": title, "body": body, "anchors": list(anchors), **fields}
        with Workspace(self.path) as workspace:
            return workspace.remember(request).memory

    def write_memory(self, name, front_matter, body="Typed by hand."):
        """As a person or a pull would leave it: with no index told."""
        text = f"---\n{textwrap.dedent(front_matter).strip()}\n---\n{body}\n"
        return self.write(f".legendary/memories/{name}.md", text.encode())

    def verdicts(self):
        with Workspace(self.path) as workspace:
            return {checked.memory.id: checked.verdict for checked in workspace.check()}

    def told(self, payload):
        """The text that Claude Code's hook gives the agent; empty for silence."""
        reply = self.hook(payload)
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""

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
