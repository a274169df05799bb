"""Each wired line, under each shell that its host may give it to."""

import json
import os
import re
import shutil
import subprocess

import pytest

from legendary_hooks import hosts
from legendary_hooks.wiring.entries import SAMPLE_COMMAND, SAMPLE_FAILURE
from tests.support import BIN, Repo

WITH_LINES = [name for name in hosts.NAMES if name != "opencode"]
SYSTEM = [os.path.dirname(shutil.which(name)) for name in ("git", "sh")]
POWERSHELL = shutil.which("powershell") or shutil.which("pwsh")
# The first is how Gemini CLI runs a line, and the others how Cursor does.
IN_POWERSHELL = {
    "powershell": "{line}; if ($LASTEXITCODE -ne 0) {{ exit $LASTEXITCODE }}",
    "piped": "@'\n{payload}\n'@ | & {line}",
    "in a block": "@'\n{payload}\n'@ | & {{ $input | {line} }}",
}
CASES = [(host, shell) for host in WITH_LINES for shell in ("sh", "here-document", "powershell")]
CASES += [("claude", "piped"), ("cursor", "in a block"), ("gemini", "bash")]


@pytest.fixture(scope="module")
def wired(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("lines") / "dev's shop")
    repo.remember("Sprockets", body="Order more.", triggers=[SAMPLE_FAILURE])
    repo.remember("Checks", body="Not on Fridays.", commands=[SAMPLE_COMMAND], stop=True)
    repo.json("init", *(f"--host={name}" for name in WITH_LINES))
    return repo


def handlers(repo, host):
    entry = hosts.load(host).wiring(str(repo.path)).hooks
    return entry.handlers(repo.read(entry.paths[0]))


def windows_line(handler):
    return handler.get("commandWindows") or handler.get("powershell") or handler["command"]


def run_line(repo, host, shell, path, cwd=None, before=False):
    """Runs the line that follows a failed command, or else the one before a command."""
    first = hosts.load(host).wiring("").before_command
    lines = [each for each in handlers(repo, host) if "Tool" in each[0]]
    event, handler = [each for each in lines if (each[0] == first) == before][-1]
    payload = {"cwd": str(repo.path), "session_id": f"{shell} {host} {before}"}
    payload |= hosts.load(host).wiring("").sample
    payload = json.dumps(payload | ({} if host == "copilot" else {"hook_event_name": event}))
    line, stdin = handler.get("command") or handler["bash"], payload
    variable = "PATH_FOR_LINE" if shell in IN_POWERSHELL else "PATH"  # `pwsh` may be a script
    environment = {**os.environ, variable: os.pathsep.join(map(str, path))}
    if shell in IN_POWERSHELL:
        if not POWERSHELL:
            pytest.skip("needs PowerShell")
        script = IN_POWERSHELL[shell].format(line=windows_line(handler), payload=payload)
        script = f"$env:PATH = $env:{variable}; {script}"
        command = [POWERSHELL, "-NoProfile", "-NonInteractive", "-Command", script]
    elif shell == "here-document":
        command = [shutil.which("sh"), "-c", f"{line} <<'EOF'\n{payload}\nEOF"]
    else:
        command = [shutil.which(shell), "-c", line]
    stdin = "" if shell in ("here-document", "piped", "in a block") else stdin
    return subprocess.run(
        command, cwd=cwd or repo.path, env=environment, input=stdin, capture_output=True, text=True
    )


@pytest.mark.parametrize(("host", "shell"), CASES)
def test_a_line_delivers_and_without_legendary_or_git_is_silent(host, shell, wired):
    needs_git = (host, shell) == ("codex", "powershell")
    done = run_line(wired, host, shell, [BIN, *SYSTEM] if needs_git else [BIN])
    assert (done.returncode, done.stderr) == (0, "")
    assert "Order more." in str(json.loads(done.stdout))
    done = run_line(wired, host, shell, [wired.path])
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(("host", "shell"), [*CASES[::3], ("copilot", "powershell")])
def test_the_line_before_a_command_refuses_once_and_never_for_a_broken_hook(
    host, shell, wired, tmp_path
):
    replies = [run_line(wired, host, shell, [BIN], before=True).stdout for _ in range(2)]
    assert '"deny"' in replies[0] and "Not on Fridays." in replies[0]
    assert replies[1] == ""
    (broken := tmp_path / "legendary-hook").write_text("#!/bin/sh\necho Traceback >&2\nexit 2\n")
    broken.chmod(0o755)
    done = run_line(wired, host, shell, [tmp_path], before=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(("host", "shell"), [("gemini", "sh"), ("codex", "powershell")])
def test_a_line_succeeds_in_a_repository_that_git_cannot_open(host, shell, wired, tmp_path):
    (tmp_path / ".git").write_text("gitdir: /gone/worktree\n")
    done = run_line(wired, host, shell, SYSTEM, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("host", WITH_LINES)
def test_a_line_for_windows_has_nothing_that_powershell_5_lacks(host, wired):
    for _, handler in handlers(wired, host):
        unquoted = re.sub(r"""'[^']*'|"[^"]*\"""", "", windows_line(handler))
        assert [each for each in ("||", "&&", "/dev/null", "true") if each in unquoted] == []
