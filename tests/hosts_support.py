"""The payloads that hosts sent, and the repository that they were sent from."""

import json

from tests.support import FIXTURES

PAYLOADS = FIXTURES / "hosts" / "payloads"
BORROWED = "copilot-claude-config"
AFTER_TOOL = {
    "claude": "PostToolUse",
    "codex": "PostToolUse",
    "gemini": "AfterTool",
    "copilot": "postToolUse",
    "opencode": "tool.execute.after",
}
BEFORE_TOOL = {
    "claude": "PreToolUse",
    "codex": "PreToolUse",
    "gemini": "BeforeTool",
    "copilot": "preToolUse",
    "opencode": "tool.execute.before",
}

GUARD = "The settings loader renames keys on the way in."
SURFACE = "Ports below 1024 need the capability from the deploy script."


def captured(folder, case, **changes):
    """A payload, and the name of its event."""
    (path,) = (PAYLOADS / folder).glob(f"{case}.json")
    return {**json.loads(path.read_bytes()), **changes}, path.name.partition("-")[0]


def seeded_shop(repo):
    """`check.py` fails in a way that one memory knows, and another is anchored in `app.py`."""
    repo.write("app.py", 'def port(config):\n    return config["prot"]\n')
    repo.write("check.py", 'from app import port\n\nprint("ok", port({"port": 80}))\n')
    repo.commit()
    episode = ("--type=episode", "--title=A key goes missing", "--trigger=KeyError: 'prot'")
    repo.json("remember", *episode, "--body", GUARD)
    decision = ("--type=decision", "--title=Low ports", "--anchor=app.py::port")
    repo.json("remember", *decision, "--body", SURFACE)
    return repo
