"""For each agent: how to start it unattended, and what its tools are called.

Only the throwaway home is written to. What `init` configures is what is being tested.
"""

from __future__ import annotations

import json
import shlex
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bench.driver.steps import SUBTASK, Delegate, Edit, Mcp, Read, Shell, Step, Tool, Write

Launch = tuple[list[str], dict[str, str]]
"""Arguments and environment."""


@dataclass(frozen=True)
class Endpoint:
    url: str
    """Without `/v1`. It must speak the API that the agent does."""
    key: str = field(repr=False)


@dataclass(frozen=True)
class Agent(ABC):
    repo: Path
    home: Path
    model: str
    """Empty for the agent's default."""

    def executable(self, programs: Path, name: str) -> Path:
        return programs / name

    def left_running(self) -> list[int]:
        """The ids of processes that a run started outside its own process group."""
        return []

    @abstractmethod
    def launch(self, endpoint: Endpoint, prompt: str) -> Launch: ...

    @abstractmethod
    def to_tool(self, step: Step, offered: list[str]) -> Tool: ...

    def _absolute(self, path: str) -> str:
        return str(self.repo / path)

    def _configure(self, path: str, content: Mapping[str, object] | str) -> None:
        """Add to a file of settings, which `init --user` may have written already."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        present = file.read_text(encoding="utf-8") if file.exists() else ""
        if isinstance(content, str):  # TOML: our keys, and then its tables
            text = content + "".join(f"\n{present}".partition("\n[")[1:])
        else:
            present = present[present.find("{") :]  # Copilot puts a comment above its own
            text = json.dumps(json.loads(present or "{}") | dict(content), indent=2)
        file.write_text(text, encoding="utf-8")


def _mcp_tool(step: Step, offered: list[str], spelling: str) -> Tool:
    if not isinstance(step, Mcp):
        raise TypeError(f"no tool for {step}")
    named = (name for name in offered if step.server in name and name.endswith(step.tool))
    return Tool(next(named, spelling.format(step.server, step.tool)), step.arguments)


class Claude(Agent):
    def launch(self, endpoint: Endpoint, prompt: str) -> Launch:
        config = self.repo / ".mcp.json"
        servers = json.loads(config.read_bytes()).get("mcpServers", {}) if config.exists() else {}
        allowed = ["Bash", "Read", "Edit", "Write", "Agent", *(f"mcp__{name}" for name in servers)]
        arguments = ["-p", prompt, "--permission-mode", "acceptEdits"]
        arguments += ["--model", self.model] if self.model else []
        return [*arguments, "--allowedTools", ",".join(allowed)], {
            "ANTHROPIC_BASE_URL": endpoint.url,
            "ANTHROPIC_API_KEY": endpoint.key,
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def to_tool(self, step: Step, offered: list[str]) -> Tool:
        match step:
            case Shell(command):
                return Tool("Bash", {"command": command})
            case Read(path):
                return Tool("Read", {"file_path": self._absolute(path)})
            case Edit(path, old, new):
                change = {"old_string": old, "new_string": new}
                return Tool("Edit", {"file_path": self._absolute(path), **change})
            case Write(path, content):
                return Tool("Write", {"file_path": self._absolute(path), "content": content})
            case Delegate():
                kind = {"subagent_type": "general-purpose", "run_in_background": False}
                return Tool("Agent", {"description": "subtask", "prompt": SUBTASK, **kind})
        return _mcp_tool(step, offered, "mcp__{}__{}")


class Codex(Agent):
    def launch(self, endpoint: Endpoint, prompt: str) -> Launch:
        settings = {
            "model": self.model or "gpt-6.3-astra",
            "model_provider": "chosen",
            "sandbox_mode": "danger-full-access",
            "check_for_update_on_startup": False,
            "analytics.enabled": False,
            "model_providers.chosen.name": "chosen",
            "model_providers.chosen.base_url": f"{endpoint.url}/v1",
            "model_providers.chosen.env_key": "MODEL_API_KEY",
            "model_providers.chosen.wire_api": "responses",
            f"projects.{json.dumps(str(self.repo))}.trust_level": "trusted",
        }
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
        self._configure(".codex/config.toml", "".join(lines))
        return ["exec", "--dangerously-bypass-hook-trust", prompt], {"MODEL_API_KEY": endpoint.key}

    def to_tool(self, step: Step, offered: list[str]) -> Tool:
        tool = self._direct_tool(step, offered)
        if "functions/exec" not in offered or isinstance(step, Delegate):
            return tool
        # Current models get one JavaScript tool, and call the others from inside it.
        call = f"tools.{tool.name.replace('/', '__')}({json.dumps(tool.arguments)})"
        return Tool("functions/exec", f"text(await {call});")

    def _direct_tool(self, step: Step, offered: list[str]) -> Tool:
        match step:
            case Shell(command):
                return Tool("exec_command", {"cmd": command})
            case Read(path):
                return Tool("exec_command", {"cmd": f"sed -n '1,200p' {shlex.quote(path)}"})
            case Edit() | Write():
                return Tool("apply_patch", _as_patch(step))
            case Delegate() if "collaboration/spawn_agent" in offered:
                task = {"message": SUBTASK, "task_name": "sub", "fork_turns": "none"}
                return Tool("collaboration/spawn_agent", task)
            case Delegate():
                return Tool("multi_agent_v1/spawn_agent", {"message": SUBTASK})
        return _mcp_tool(step, offered, "mcp__{}/{}")


class Gemini(Agent):
    def launch(self, endpoint: Endpoint, prompt: str) -> Launch:
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        self._configure(".gemini/settings.json", settings)
        self._configure(".gemini/trustedFolders.json", {str(self.repo): "TRUST_FOLDER"})
        arguments = ["-m", self.model or "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt]
        return arguments, {"GOOGLE_GEMINI_BASE_URL": endpoint.url, "GEMINI_API_KEY": endpoint.key}

    def to_tool(self, step: Step, offered: list[str]) -> Tool:
        match step:
            case Shell(command):
                return Tool("run_shell_command", {"command": command})
            case Read(path):
                return Tool("read_file", {"file_path": path})
            case Edit(path, old, new):
                change = {"old_string": old, "new_string": new, "instruction": "scripted"}
                return Tool("replace", {"file_path": path, **change})
            case Write(path, content):
                return Tool("write_file", {"file_path": path, "content": content})
            case Delegate():
                return Tool("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK})
        return _mcp_tool(step, offered, "mcp_{}_{}")


class Copilot(Agent):
    def launch(self, endpoint: Endpoint, prompt: str) -> Launch:
        self._configure(".copilot/config.json", {"trustedFolders": [str(self.repo)]})
        return ["-p", prompt, "--allow-all-tools"], {
            "COPILOT_PROVIDER_BASE_URL": f"{endpoint.url}/v1",
            "COPILOT_PROVIDER_API_KEY": endpoint.key,
            "COPILOT_MODEL": self.model or "gpt-4.1",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
        }

    def to_tool(self, step: Step, offered: list[str]) -> Tool:
        match step:
            case Shell(command):
                return Tool("bash", {"command": command, "description": "scripted"})
            case Read(path):
                return Tool("view", {"path": self._absolute(path)})
            case Edit() | Write() if "apply_patch" in offered:
                return Tool("apply_patch", _as_patch(step))
            case Edit(path, old, new):
                return Tool("edit", {"path": self._absolute(path), "old_str": old, "new_str": new})
            case Write(path, content):
                return Tool("create", {"path": self._absolute(path), "file_text": content})
            case Delegate():
                kind = {"name": "subtask", "agent_type": "general-purpose", "mode": "sync"}
                return Tool("task", {"description": "subtask", "prompt": SUBTASK, **kind})
        return _mcp_tool(step, offered, "{}-{}")


class Opencode(Agent):
    def executable(self, programs: Path, name: str) -> Path:
        # Version 2 calls its program `opencode` too, and npm links only one of them.
        own = programs.parent / "opencode-ai" / "bin" / "opencode.exe"
        return own if name == "opencode" and own.exists() else programs / name

    def launch(self, endpoint: Endpoint, prompt: str) -> Launch:
        model = self.model or "mock"
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "models": {model: {"limit": {"context": 200_000, "output": 8_000}}},
            "options": {"baseURL": f"{endpoint.url}/v1", "apiKey": "{env:MODEL_API_KEY}"},
        }
        settings = {"autoupdate": False, "share": "disabled", "model": f"chosen/{model}"}
        settings["provider"] = {"chosen": provider}
        self._configure(".config/opencode/opencode.json", settings)
        return ["run", prompt], {
            "MODEL_API_KEY": endpoint.key,
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "npm_config_offline": "true",
        }

    def to_tool(self, step: Step, offered: list[str]) -> Tool:
        match step:
            case Shell(command):
                return Tool("bash", {"command": command, "description": "scripted"})
            case Read(path):
                return Tool("read", {"filePath": self._absolute(path)})
            case Edit() | Write() if "apply_patch" in offered:
                return Tool("apply_patch", {"patchText": _as_patch(step)})
            case Edit(path, old, new):
                change = {"oldString": old, "newString": new}
                return Tool("edit", {"filePath": self._absolute(path), **change})
            case Write(path, content):
                return Tool("write", {"filePath": self._absolute(path), "content": content})
            case Delegate():
                task = {"description": "subtask", "prompt": SUBTASK, "subagent_type": "general"}
                return Tool("task", task)
        return _mcp_tool(step, offered, "{}_{}")


class Opencode2(Opencode):
    def left_running(self) -> list[int]:
        record = self.home / ".local/state/opencode/service.json"
        if not record.exists():
            return []
        service = json.loads(record.read_bytes())["pid"]
        record.unlink()  # so that a later run cannot take the id for its own
        return [service]

    def to_tool(self, step: Step, offered: list[str]) -> Tool:
        match step:
            case Shell(command):
                return Tool("shell", {"command": command})
            case Read(path):
                return Tool("read", {"path": path})
            case Edit() | Write() if "patch" in offered:
                return Tool("patch", {"patchText": _as_patch(step)})
            case Edit(path, old, new):
                return Tool("edit", {"path": path, "oldString": old, "newString": new})
            case Write(path, content):
                return Tool("write", {"path": path, "content": content})
            case Delegate():
                task = {"description": "subtask", "prompt": SUBTASK, "agent": "general"}
                return Tool("subagent", task)
            case Mcp(server, tool, arguments):  # these are called from JavaScript
                call = f"tools.{server}.{tool}({json.dumps(arguments)})"
                return Tool("execute", {"code": f"return await {call};"})
        raise TypeError(f"no tool for {step}")


def _as_patch(step: Edit | Write) -> str:
    def marked(sign: str, text: str) -> list[str]:
        return [sign + line for line in text.splitlines()]

    if isinstance(step, Write):
        body = [f"*** Add File: {step.path}", *marked("+", step.content)]
    else:
        body = [
            f"*** Update File: {step.path}",
            "@@",
            *marked("-", step.old),
            *marked("+", step.new),
        ]
    return "\n".join(["*** Begin Patch", *body, "*** End Patch", ""])


AGENTS: dict[str, type[Agent]] = {
    "claude": Claude,
    "codex": Codex,
    "gemini": Gemini,
    "copilot": Copilot,
    "opencode": Opencode,
    "opencode2": Opencode2,
}
