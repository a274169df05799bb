"""What happened in a conversation, read from what it left on disk. It is never shown the arm."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench.trial.arms import HOOK_CHANNELS, Site
from bench.trial.fixtures import ADVICE_OPENING
from bench.trial.hosts import HOSTS
from legendary_engine.base.layout import Layout
from legendary_engine.model.events import Event
from legendary_engine.settings.parsing import parse_config
from legendary_engine.store import learned
from legendary_hooks import hosts
from legendary_hooks.hosts.payloads import parse

_MEMORY_FILE_SHOWN = re.compile(r"\.legendary/memories/\S+\.md:|^id: mem-", re.M)


class Evidence:
    def __init__(self, site: Site, host: str) -> None:
        self._site, self._host, self._adapter = site, HOSTS[host], hosts.load(host)
        self.transcripts = sorted((site.agent / "home").glob(self._host.transcripts))
        self._events = [
            event
            for path in self.transcripts
            for event in self._adapter.read_transcript(str(path), lambda: None)
            if event.kind == "tool"
        ]

    def tokens(self) -> int:
        return sum(self._host.tokens(_rows(path)) for path in self.transcripts)

    def channels(self) -> list[str]:
        """Those that could speak. One that was live with nothing to say still counts."""
        active = {*self._hook_channels(), *self._servers()}
        if self._tapped("baseline-hook.*.in"):
            active.add("baseline hooks")
        if self.mentions(ADVICE_OPENING):
            active.add("advice")
        return sorted(active)

    def delivered(self, text: str) -> bool:
        return any(text in reply for reply in self._tapped("*.out"))

    def mentions(self, text: str) -> bool:
        return any(text in _text(path) for path in self.transcripts)

    def has_memory(self) -> bool:
        """Another server's store cannot be read, so any call to it is taken for a write."""
        if "other mcp" in self._servers():
            return any('"tools/call"' in sent for sent in self._tapped("mcp-server.*.in"))
        has_learned = bool(learned.load(Layout(str(self._site.repo))))
        return has_learned or any(self._site.repo.glob(".legendary/memories/*.md"))

    def read_store_by_hand(self) -> bool:
        return any(
            any(".legendary/memories/" in read.path for read in event.reads)
            or (event.run is not None and _MEMORY_FILE_SHOWN.search(event.run.output))
            for event in self._events
        )

    def _hook_channels(self) -> set[str]:
        """Switched on, and handed the events that they need; or known to have delivered."""
        store = self._site.repo / ".legendary"
        payloads = map(parse, self._tapped("legendary-hook.*.in"))
        handed = [event for each in payloads if (event := self._adapter.to_event(each, ""))]
        sees_tools = any(event.kind == "tool" for event in handed)
        sees_failures = sees_tools and (_any_failed(handed) or not _any_failed(self._events))
        fed = {
            "guard": sees_failures,
            "capture": sees_failures,
            "learned": sees_failures,
            "surface": sees_tools,
            "avoid": sees_tools,
            "command": any(event.kind == "command" for event in handed),
            "prompt": any(event.kind == "prompt" for event in handed),
            "brief": any(event.kind == "start" for event in handed),
        }
        config = store / "config.toml"
        switches = parse_config(config.read_bytes() if config.exists() else b"")[0]
        marks = {path.suffix for path in store.glob("local/hosts/*")}
        healthy = ".ran" in marks and ".failure" not in marks
        logged = {row.get("channel") for log in store.glob("local/log/*") for row in _rows(log)}
        return {
            name
            for name in HOOK_CHANNELS
            if name in logged or (healthy and fed[name] and getattr(switches, name))
        }

    def _servers(self) -> Iterator[str]:
        """Known by the tools that they listed, since ours and the baseline share a name."""
        for path in self._site.taps.glob("mcp-server.*.out"):
            listings = (row.get("result", {}).get("tools", ()) for row in _rows(path))
            tools = {tool["name"] for listing in listings for tool in listing}
            if tools >= {"remember", "recall", "deprecate"}:
                yield "mcp" if "reanchor" in tools else "baseline mcp"
            elif tools:
                yield "other mcp"

    def _tapped(self, pattern: str) -> list[str]:
        return list(map(_text, self._site.taps.glob(pattern)))


def _any_failed(events: list[Event]) -> bool:
    return any(event.run and event.run.exit_code for event in events)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _rows(path: Path) -> list[dict[str, Any]]:
    """A line that was cut short comes back empty."""
    return [parse(line) for line in _text(path).split("\n")]
