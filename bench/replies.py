"""The hooks of both products, as Claude Code calls them and reads their replies."""

from __future__ import annotations

import io
import json
from pathlib import Path

from bench.harness import Argv, Settings
from bench.payloads import Payload
from legendary_engine.base.layout import Layout
from legendary_hooks.main import run_hook


def ours(settings: Settings, payload: Payload) -> str:
    return _context(settings, [settings.bin / "legendary-hook", "claude"], payload)


def ours_in_process(payload: Payload) -> str:
    """Far cheaper, but it runs this checkout's hook, whichever installation is being measured."""
    printed = run_hook("claude", "", io.BytesIO(json.dumps(payload).encode()))
    # The hook keeps its errors to itself, and a crash would be scored as silence.
    layout = Layout.find_store(payload["cwd"])
    if layout and (log := Path(layout.local("hosts"), "claude.failure")).exists():
        raise RuntimeError(f"the hook failed: {log.read_text(encoding='utf-8')}")
    return _text_of(printed)


def baselines(settings: Settings, payload: Payload) -> str:
    """It is given a failure in the shape of a success, the only one that it reads."""
    command = "guard" if payload["tool_name"] == "Bash" else "surface"
    argv: Argv = [Path(settings.baseline_bin or "", "legendary"), command, "--repo", payload["cwd"]]
    return _context(settings, argv, {"tool_response": {"stdout": payload.get("error")}, **payload})


def _context(settings: Settings, argv: Argv, payload: Payload) -> str:
    return _text_of(settings.run(argv, json.dumps(payload)))


def _text_of(printed: str) -> str:
    return json.loads(printed)["hookSpecificOutput"]["additionalContext"] if printed else ""
