"""`hosts --check`: runs the wired lines as their hosts would, and starts the MCP server.

The sample payloads name a scratch repository, so the real store logs nothing.
"""

import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import anyio
from mcp import Client, StdioServerParameters

from legendary_engine.base.layout import Layout
from legendary_engine.workspace import Workspace
from legendary_hooks import hosts, runs
from legendary_hooks.install.presence import has_hooks, look_for, settings_of
from legendary_hooks.install.settings_files import SettingsFiles
from legendary_hooks.wiring import hook_lines
from legendary_hooks.wiring.entries import (
    HOOK_SECONDS,
    SAMPLE_COMMAND,
    SAMPLE_FAILURE,
    SERVER_COMMAND,
    Wiring,
)
from legendary_hooks.wiring.hook_lines import HOOK_PROGRAM

_SAMPLE_MEMORY = "This memory proves that the wiring delivers."
_SAMPLE_STOP = "This memory proves that a command can be stopped."
_SERVER_SECONDS = 60
_PUT_ON_PATH = "Install legendary so that the host finds it on PATH, as `uv tool install` does."


@dataclass(frozen=True)
class Finding:
    host: str
    scope: str
    """`repository` or `user`."""
    part: str
    """`hooks` or `MCP`."""
    ok: bool
    detail: str
    cure: str = ""


def check(layout: Layout | None) -> list[Finding]:
    """Try the hooks and the server of each host that is wired, in either scope."""
    findings = []
    try_server = functools.cache(_try_server)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = _sample_repository(os.path.realpath(folder))
        for scope, settings in settings_of(layout).items():
            for name in hosts.NAMES:
                trial = _Trial(name, settings, scratch)
                if outcome := trial.hooks():
                    findings.append(Finding(name, scope, "hooks", *outcome))
                    command, failure = trial.server_command()
                    outcome = failure or try_server(command, scratch.root)
                    findings.append(Finding(name, scope, "MCP", *outcome))
    return findings


_Outcome = tuple[bool, str, str]
"""Whether it works, what happened, and the cure."""


class _Trial:
    """One host's wiring in one scope."""

    def __init__(self, name: str, settings: SettingsFiles, scratch: Layout) -> None:
        self._name, self._settings, self._scratch = name, settings, scratch
        self._wiring: Wiring = settings.wiring(name)
        self._init = f"`legendary init{' --user' * settings.for_user} --host {name}`"

    def hooks(self) -> _Outcome | None:
        """None if the host is not wired here."""
        settings, wiring = self._settings, self._wiring
        is_current, problem = look_for(wiring.hooks, settings)
        if problem:
            return False, problem, f"Mend the file, and run {self._init}."
        entries = [e for e in (wiring.hooks, *wiring.unused_hooks) if has_hooks(e, settings)]
        if not entries:
            return None
        text = settings.text_of(entries[0]) or ""
        if '"disableAllHooks":true' in "".join(text.split()):
            path = settings.path_of(entries[0])
            return False, "all hooks are switched off", f"Take disableAllHooks out of {path}."
        if os.environ.get("LEGENDARY_OFF", "0") not in ("", "0"):
            return False, "LEGENDARY_OFF is set", "Unset it."
        handlers = entries[0].handlers(text)
        ours = [(event, handler) for event, handler in handlers if hook_lines.is_ours(handler)]
        for event, handler in handlers:
            if (program := _program_of(handler)) and not shutil.which(program):
                return False, f"{event}: {program} was not found", _PUT_ON_PATH
        if failure := next(self._failures(ours), None):
            return False, failure, f"Run {self._init}. If that does not help, reinstall legendary."
        if not is_current:
            return False, "they are incomplete, or an earlier release's", f"Run {self._init}."
        # Any other line came with the repository, and might do anything.
        untried = f"; {len(handlers) - len(ours)} of your own were not run" * (ours != handlers)
        return True, f"{len(ours)} lines ran{untried}", ""

    def server_command(self) -> tuple[tuple[str, ...], _Outcome | None]:
        """The words that start the server, or else why they are not to be run."""
        server = self._wiring.server
        is_there, problem = look_for(server, self._settings)
        if choice := self._settings.server_choice(self._wiring):
            users = SettingsFiles(None)
            if look_for(users.wiring(self._name).server, users)[0]:
                return (), (True, "it is wired in your own settings", "")
            return (), (False, choice.removesuffix("."), "")
        if problem:
            return (), (False, problem, f"Mend the file, and run {self._init}.")
        if not is_there:
            return (), (False, "the server is not wired", f"Run {self._init}.")
        command = tuple(server.command(self._settings.text_of(server) or ""))
        if not (command and shutil.which(command[0])):
            return (), (False, f"{''.join(command[:1])!r} was not found", _PUT_ON_PATH)
        if command[0] != SERVER_COMMAND[0]:
            return (), (True, "it is started in your own way, and was not run", "")
        if command[1:2] != SERVER_COMMAND[1:]:
            return (), (False, "its arguments do not begin with mcp", "Set them to that.")
        return command, None

    def _failures(self, handlers: list[tuple[str, Mapping[str, object]]]) -> Iterator[str]:
        replies = ""
        for event, handler in handlers:
            marks = self._scratch.local("hosts")
            shutil.rmtree(marks)
            try:
                done = self._run(event, handler)
            except (OSError, subprocess.TimeoutExpired) as error:
                yield f"{event}: {error}"
                return
            replies += done.stdout
            if crash := runs.last_failure(self._scratch, self._name):
                yield f"{event}: the hook failed with {crash.splitlines()[-1]}"
            elif done.returncode or done.stderr:
                yield f"{event}: the line exited {done.returncode}: {done.stderr.strip()[-200:]}"
            elif not os.path.exists(marks):
                yield f"{event}: the payload did not reach the hook"
            elif event == self._wiring.before_command and '"deny"' not in done.stdout:
                yield f"{event}: a memory with `stop` did not stop its command"
        if handlers and _SAMPLE_MEMORY not in replies:
            yield "a known failure brought no memory"

    def _run(self, event: str, handler: Mapping[str, object]) -> subprocess.CompletedProcess[str]:
        fields = {"cwd": self._scratch.root, "session_id": os.urandom(8).hex(), "prompt": "Hello"}
        named = {} if event in hook_lines.line_of(handler) else {"hook_event_name": event}
        payload = json.dumps({**fields, **named, **self._wiring.sample})
        line = hook_lines.line_of(handler)
        if os.name == "nt":
            line = str(handler.get("commandWindows") or handler.get("powershell") or line)
            command = ["powershell", "-NoProfile", "-NonInteractive", "-Command", line]
        elif self._wiring.appends_payload:
            command, payload = ["/bin/sh", "-c", f"{line} <<'END'\n{payload}\nEND"], ""
        else:
            command = ["/bin/sh", "-c", line]
        return subprocess.run(
            command,
            cwd=self._scratch.root,
            env=os.environ | {"CLAUDE_PROJECT_DIR": self._scratch.root},
            input=payload,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=HOOK_SECONDS,
        )


def _program_of(handler: Mapping[str, object]) -> str:
    """The program that a line needs. Nothing if only a shell could tell."""
    first = re.match(r"(?!set )[\w./-]+(?= )", hook_lines.line_of(handler))
    return HOOK_PROGRAM if hook_lines.is_ours(handler) else first[0] if first else ""


def _sample_repository(folder: str) -> Layout:
    os.mkdir(os.path.join(folder, ".git"))  # enough for a store, so git need not be installed
    with Workspace(folder) as workspace:
        fields = {"title": "A sample failure", "body": _SAMPLE_MEMORY, "triggers": [SAMPLE_FAILURE]}
        workspace.remember({"type": "episode", **fields})
        fields = {"title": "A sample stop", "body": _SAMPLE_STOP, "commands": [SAMPLE_COMMAND]}
        workspace.remember({"type": "decision", "stop": True, **fields})
        return workspace.layout


def _try_server(command: tuple[str, ...], folder: str) -> _Outcome:
    async def recall() -> str:
        server = StdioServerParameters(command=command[0], args=list(command[1:]), cwd=folder)
        with anyio.fail_after(_SERVER_SECONDS):
            async with Client(server) as client:
                return str(await client.call_tool("recall", {"query": SAMPLE_FAILURE}))

    cure = f"Run `{' '.join(command)}` to see why."
    try:
        answer = anyio.run(recall)
    except Exception as error:  # the client wraps whatever went wrong in a group
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        return False, f"the server did not answer ({error or type(error).__name__})", cure
    if _SAMPLE_MEMORY not in answer:
        return False, "the server did not find a sample memory", cure
    return True, "the server answered a search", ""
