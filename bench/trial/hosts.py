"""What the trial must know of an agent beyond the driver: its servers, transcripts and tokens."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Rows = Iterable[dict[str, Any]]


@dataclass(frozen=True)
class Host:
    servers_file: str
    transcripts: str
    """A glob in the agent's home."""
    tokens: Callable[[Rows], int]
    """All that one transcript says was read and written, cached or not."""

    def set_servers(self, repo: Path, programs: Mapping[str, Path]) -> None:
        """Leaves the repository with these MCP servers and no others."""
        path = repo / self.servers_file
        path.parent.mkdir(exist_ok=True)
        if path.suffix == ".toml":
            text = "".join(
                f"[mcp_servers.{name}]\ncommand = {json.dumps(str(program))}\n"
                'default_tools_approval_mode = "approve"\n'  # or unannotated tools are refused
                for name, program in programs.items()
            )
        else:
            settings = json.loads(path.read_bytes()) if path.exists() else {}
            servers = {name: {"command": str(program)} for name, program in programs.items()}
            text = json.dumps(settings | {"mcpServers": servers}, indent=2)
        path.write_text(text, encoding="utf-8")


def _claude_tokens(rows: Rows) -> int:
    """A reply is written as a row for each of its blocks, all with the same usage."""
    replies = [row["message"] for row in rows if row.get("type") == "assistant"]
    usages = {reply.get("id"): reply.get("usage", {}) for reply in replies}.values()
    kinds = ("input", "cache_creation_input", "cache_read_input", "output")
    return sum(usage.get(f"{kind}_tokens") or 0 for usage in usages for kind in kinds)


def _codex_tokens(rows: Rows) -> int:
    counts = ((row.get("payload") or {}).get("info") or {} for row in rows)
    totals = (count.get("total_token_usage", {}).get("total_tokens", 0) for count in counts)
    return max(totals, default=0)


def _gemini_tokens(rows: Rows) -> int:
    return sum({row["id"]: row["tokens"]["total"] for row in rows if row.get("tokens")}.values())


HOSTS = {
    "claude": Host(".mcp.json", ".claude/projects/**/*.jsonl", _claude_tokens),
    "codex": Host(".codex/config.toml", ".codex/sessions/**/*.jsonl", _codex_tokens),
    "gemini": Host(".gemini/settings.json", ".gemini/tmp/*/chats/**/*.jsonl", _gemini_tokens),
}
