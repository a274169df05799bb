"""The hooks of both products, as Claude Code calls them and reads their replies."""

from __future__ import annotations

import json
from pathlib import Path

from bench.harness import Argv, Settings
from bench.payloads import Payload


def ours(settings: Settings, payload: Payload) -> str:
    return _context(settings, [settings.bin / "legendary-hook", "claude"], payload)


def baselines(settings: Settings, payload: Payload) -> str:
    """It is given a failure in the shape of a success, the only one that it reads."""
    command = "guard" if payload["tool_name"] == "Bash" else "surface"
    argv: Argv = [Path(settings.baseline_bin or "", "legendary"), command, "--repo", payload["cwd"]]
    return _context(settings, argv, {"tool_response": {"stdout": payload.get("error")}, **payload})


def _context(settings: Settings, argv: Argv, payload: Payload) -> str:
    printed = settings.run(argv, json.dumps(payload))
    return json.loads(printed)["hookSpecificOutput"]["additionalContext"] if printed else ""
