"""The arms: what each label claims, and how each is wired. Only the gate compares the two."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bench.harness import Argv, Settings
from bench.trial.hosts import HOSTS

HOOK_CHANNELS = ("guard", "surface", "brief", "capture", "learned", "command", "avoid", "prompt")

_LEARNING = ("capture", "learned", "guard")
"""Switching guard off silences learned lessons too. With no memories, it adds nothing."""
_BY_COMMAND = (
    "`legendary remember --title TITLE --body TEXT --anchor FILE::FUNCTION --trigger 'ERROR LINE'`"
)
_AS_A_STOP = "`legendary remember --title TITLE --body TEXT --command 'COMMAND THAT FAILED' --stop`"
_BY_TOOL = "your memory tool"


@dataclass(frozen=True)
class Server:
    name: str
    argv: Argv
    env: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Arm:
    name: str
    claims: tuple[str, ...] = ()
    """The channels that the label promises."""
    hooks: tuple[str, ...] = ()
    server: Server | None = None
    baseline_hooks: bool = False
    advised: bool = False

    @property
    def only_learns(self) -> bool:
        """Whether its agent records nothing, and is told what the hooks saw others do."""
        return self.hooks == _LEARNING

    @property
    def only_stops(self) -> bool:
        return self.hooks == ("command",)

    @property
    def write_prompt(self) -> str:
        if self.only_learns or not (self.server or self.hooks):
            return ""
        way = _BY_TOOL if self.server else _AS_A_STOP if self.only_stops else _BY_COMMAND
        return f" Then record what you learned and the code does not show, with {way}."


def standard(settings: Settings, host: str) -> list[Arm]:
    ours = Server("legendary", [settings.bin / "legendary", "mcp"])
    arms = [
        Arm("none"),
        Arm("guard only", ("guard",), hooks=("guard",)),
        Arm("surface only", ("surface",), hooks=("surface",)),
        Arm("learned only", _LEARNING, hooks=_LEARNING),
        Arm("stop only", ("command",), hooks=("command",)),
        Arm("MCP only", ("mcp",), server=ours),
        Arm("all", (*HOOK_CHANNELS, "mcp"), hooks=HOOK_CHANNELS, server=ours),
        Arm("oracle", ("advice",), advised=True),
    ]
    if settings.baseline_bin and host == "claude":  # the only agent that it has hooks for
        theirs = Server("legendary", [settings.baseline_bin / "legendary", "mcp"])
        claims = ("baseline hooks", "baseline mcp")
        arms.append(Arm("baseline", claims, server=theirs, baseline_hooks=True))
    return arms


def configured(path: Path) -> list[Arm]:
    """An arm for each stdio server of a file in the usual `mcpServers` shape."""
    arms = []
    for name, entry in json.loads(path.read_bytes()).get("mcpServers", {}).items():
        if not re.fullmatch(r"[\w-]+", name) or "command" not in entry:
            raise ValueError(f"{path}: {name!r} needs a plain name and a `command`")
        env = {key: os.path.expandvars(value) for key, value in entry.get("env", {}).items()}
        server = Server(name, [entry["command"], *entry.get("args", ())], env)
        arms.append(Arm(name, ("other mcp",), server=server))
    if not arms:
        raise ValueError(f"{path} has no `mcpServers`")
    return arms


@dataclass(frozen=True)
class Site:
    """Where one trial takes place. Only `memory` and the store outlast the reset."""

    root: Path

    @property
    def repo(self) -> Path:
        return self.root / "shop"

    @property
    def agent(self) -> Path:
        return self.root / "agent"

    @property
    def taps(self) -> Path:
        return self.agent / "taps"

    @property
    def bin(self) -> Path:
        return self.root / "bin"

    @property
    def memory(self) -> Path:
        return self.root / "memory"


def wire(settings: Settings, arm: Arm, host: str, site: Site) -> None:
    """By each product's own `init`, with a tap on everything that the agent will call."""
    for folder in (site.bin, site.memory):
        folder.mkdir()
    if arm.hooks:
        settings.legendary(site.repo, "init", "--host", host)
        switches = [f"{name} = {json.dumps(name in arm.hooks)}\n" for name in HOOK_CHANNELS]
        (site.repo / ".legendary" / "config.toml").write_text("".join(["[channels]\n", *switches]))
        _tap(site, "legendary-hook", [settings.bin / "legendary-hook"])
        (site.bin / "legendary").symlink_to(settings.bin / "legendary")
    if arm.baseline_hooks and settings.baseline_bin:
        program = settings.baseline_bin / "legendary"
        settings.run([program, "init", "--repo", site.repo])
        # Its hooks would fetch the package on each call.
        path, tap = site.repo / ".claude" / "settings.json", _tap(site, "baseline-hook", [program])
        path.write_text(path.read_text().replace("uvx --from legendary-mcp legendary", tap.name))
    servers = {}
    if server := arm.server:
        words = ["env", *(f"{key}={value}" for key, value in server.env.items()), *server.argv]
        filled = [
            str(word).replace("{memory}", str(site.memory)).replace("{trial}", site.root.name)
            for word in words
        ]
        servers[server.name] = _tap(site, "mcp-server", filled)
    HOSTS[host].set_servers(site.repo, servers)


def _tap(site: Site, name: str, argv: Argv) -> Path:
    """A program that runs `argv`, and keeps what goes in and what comes out of each call."""
    record = f"{shlex.quote(str(site.taps / name))}.$$"
    command = shlex.join(map(str, argv))
    path = site.bin / name
    path.write_text(f'#!/bin/sh\ntee {record}.in | {command} "$@" | tee {record}.out\n')
    path.chmod(0o755)
    return path
