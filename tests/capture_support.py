"""An agent that struggles with `app.py`, through the hook's own code or in a transcript."""

import io
import json
from dataclasses import replace

from bench.payloads import Agent
from legendary_engine.capture.draft_folder import DraftFolder
from legendary_hooks.main import run_hook

APP = """\
def host(config):
    return config["host"]


def port(config):
    return config["prot"]
"""
BROKEN, WRONG, FIXED = (
    '    return config["prot"]',
    '    return config["server"]["prot"]',
    '    return int(config["listen"])',
)
CHECK = "python3 -B check.py"
TRIGGER = "KeyError: 'prot'"
FAILURE = f"""\
Traceback (most recent call last):
  File "app.py", line 6, in port
{TRIGGER}
"""


def struggle(failure=FAILURE, command=CHECK, codes=(BROKEN, WRONG, FIXED)):
    """Two failures with an edit after each, then a pass."""
    return [
        ("run", command, failure, 1),
        ("edit", "app.py", *codes[:2]),
        ("run", command, failure, 1),
        ("edit", "app.py", *codes[1:]),
        ("run", command, "ok", 0),
    ]


def with_app(repo):
    repo.write("app.py", APP)
    repo.write(".legendary/memories/.keep", "")
    repo.commit()
    return repo


def payloads(repo, steps, **fields):
    """Each edit is made as its payload is asked for."""
    agent = replace(Agent(repo.path), **fields)
    for kind, *arguments in steps:
        if kind == "edit":
            repo.edit(*arguments)
        yield getattr(agent, kind)(*arguments)


def play(repo, steps, **fields):
    """What Claude Code is told after each step. In this process, which is much quicker."""
    sent = (io.BytesIO(json.dumps(each).encode()) for each in payloads(repo, steps, **fields))
    replies = [run_hook("claude", "", payload) for payload in sent]
    assert [path.read_text() for path in repo.path.glob(".legendary/local/hosts/*.failure")] == []
    return [r and json.loads(r)["hookSpecificOutput"]["additionalContext"] for r in replies]


def drafts(repo):
    return DraftFolder(repo.layout).all()


def write_transcript(path, steps, cwd, session="past", date="2020-05-01T10:00:00Z"):
    """As Claude Code writes one."""
    common = {"sessionId": session, "cwd": str(cwd), "timestamp": date}
    rows = []
    for number, (kind, subject, first, second) in enumerate(steps):
        if kind in ("say", "ask"):
            speaker = "assistant" if kind == "say" else "user"
            rows.append((speaker, {"type": "text", "text": subject}))
            continue
        if kind == "edit":
            given = {"file_path": f"{cwd}/{subject}", "old_string": first, "new_string": second}
            call, result = {"name": "Edit", "input": given}, {"content": "Edited."}
        else:
            call = {"name": "Bash", "input": {"command": subject}}
            result = {"content": f"Exit code {second}\n" * second + first, "is_error": bool(second)}
        call |= {"type": "tool_use", "id": str(number)}
        result |= {"type": "tool_result", "tool_use_id": str(number)}
        rows += [("assistant", call), ("user", result)]
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [{"type": kind, "message": {"content": [block]}, **common} for kind, block in rows]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def everything_kept(repo):
    folders = (repo.path / ".legendary", repo.path / ".git" / "legendary")
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return b"\n".join(path.read_bytes() for path in paths)
