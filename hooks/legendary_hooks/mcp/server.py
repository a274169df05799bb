"""The MCP tools and prompts. An answer's first block is JSON, and a second holds any notes."""

import asyncio
import functools
import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from typing import Annotated, Any, ParamSpec

from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.prompts import Prompt
from mcp.types import (
    INVALID_REQUEST,
    CallToolResult,
    InputRequiredResult,
    ListRootsRequest,
    ListRootsResult,
    TextContent,
    Tool,
    ToolAnnotations,
)
from pydantic import ValidationError

from legendary_engine.base import __version__
from legendary_engine.base.errors import LegendaryError
from legendary_engine.secrets import redact
from legendary_engine.workspace import Workspace
from legendary_hooks.mcp import answers as mcp_answers
from legendary_hooks.mcp import calls
from legendary_hooks.mcp.answers import Answer
from legendary_hooks.mcp.prompts import PROMPTS
from legendary_hooks.mcp.schemas import shortened
from legendary_hooks.mcp.workspaces import Workspaces

Arguments = ParamSpec("Arguments")
Place = str | dict[str, Any]

# The instructions and the tools' descriptions are paid for in every request. What is needed only
# now and then is said in an answer's note or in a prompt.
INSTRUCTIONS = "Notes, not orders. Save dead ends."

# Codex runs a tool without asking only if it is read-only, or neither destructive nor open-world.
_READS = ToolAnnotations(read_only_hint=True)
_WRITES = ToolAnnotations(destructive_hint=False, open_world_hint=False)
_GEMINI = "gemini-cli-mcp-client"
_ASKS_IN_RESULTS_FROM = "2026-07-28"
"""The protocol version from which a server sends no requests of its own."""


class _Server(MCPServer):
    """Honours, refuses or notes the arguments that the library would drop as unknown."""

    async def list_tools(self) -> list[Tool]:
        return [
            tool.model_copy(update={"input_schema": shortened(tool.input_schema)})
            for tool in await super().list_tools()
        ]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        schemas = {tool.name: tool.input_schema["properties"] for tool in await self.list_tools()}
        if name not in schemas:
            raise ToolError(f"Unknown tool: {name}; the tools are {', '.join(schemas)}")
        try:
            arguments, notes = calls.understood(name, arguments, schemas[name])
        except LegendaryError as error:
            raise ToolError(str(error)) from error
        try:
            result = await super().call_tool(name, arguments, context)
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError):
                raise
            faults = calls.faults(error.__cause__, schemas[name])
            raise ToolError("\n".join([*faults, *notes])) from error
        if notes and isinstance(result, CallToolResult):
            earlier = [block.text for block in result.content[1:] if block.type == "text"]
            result.content[1:] = [TextContent(type="text", text="\n".join(earlier + notes))]
        client = context and context.session.client_params
        if client and client.client_info.name == _GEMINI and isinstance(result, CallToolResult):
            # Without this it makes our JSON the structured content, and then rejects a list.
            result.structured_content = {}
        return result


def build_server(start: Workspace | None, *, is_named: bool = True) -> MCPServer:
    """A server that begins in `start`, and follows the agent as `Workspaces` describes."""
    workspaces = Workspaces(start, is_named=is_named)

    @asynccontextmanager
    async def lifespan(_: MCPServer) -> AsyncIterator[None]:
        with closing(workspaces):
            yield

    server = _Server(
        "legendary",
        lifespan=lifespan,
        version=__version__,
        instructions=INSTRUCTIONS,
        log_level="WARNING",
    )

    def ask_for_roots(context: Context[Any, Any]) -> ListRoots | ListRootsResult:
        can_tell = context.client_capabilities and context.client_capabilities.roots is not None
        return ListRoots() if can_tell and workspaces.needs_roots else ListRootsResult(roots=[])

    def workspace_at(roots: ListRootsResult) -> Workspace:
        return workspaces.at([str(root.uri) for root in roots.roots])

    Roots = Annotated[ListRootsResult, Resolve(ask_for_roots)]

    def tool(annotations: ToolAnnotations) -> Callable[[Callable[..., Answer]], None]:
        def register(function: Callable[..., Answer]) -> None:
            description = " ".join((function.__doc__ or "").split())
            server.add_tool(
                _as_blocks(function),
                description=description,
                annotations=annotations,
                structured_output=False,
            )

        return register

    @tool(_WRITES)
    def remember(
        roots: Roots,
        title: str,
        body: str,
        type: str | None = None,
        anchors: list[Place] | None = None,
        tags: list[str] | None = None,
        supersedes: str | None = None,
        triggers: list[str] | None = None,
        commands: list[str] | None = None,
        avoid: list[str] | None = None,
        stop: bool | None = None,
        personal: bool | None = None,
    ) -> Answer:
        """Save a note. anchors: file::name, triggers: error text"""
        given = {
            "type": type,
            "anchors": anchors,
            "tags": tags,
            "triggers": triggers,
            "commands": commands,
            "avoid": avoid,
            "stop": stop,
        }
        fields = {"title": title} | {name: value for name, value in given.items() if value}
        workspace = workspaces.holding_files(workspace_at(roots), map(_file_of, anchors or ()))
        if supersedes and _is_draft(supersedes):
            saved = workspace.inbox.accept(supersedes, why=body, personal=bool(personal), **fields)
        else:
            request = fields | {"body": body, "supersedes": supersedes, "personal": personal}
            saved = workspace.remember(request)
        return mcp_answers.remembered(saved)

    @tool(_READS)
    def recall(
        roots: Roots, query: str, files_in_focus: list[str] | None = None, k: int = 5
    ) -> Answer:
        """Search notes"""
        focus = files_in_focus or ()
        workspace = workspaces.holding_files(workspace_at(roots), focus)
        found = workspace.find(query, k, focus)
        if found.hits:
            return mcp_answers.recalled(found.hits, workspace.config.recall_budget)
        paths = " ".join(filter(None, map(workspace.layout.relative, focus)))
        by_path = workspace.search(paths, k, focus) if paths else ()
        has_notes_in_focus = any("focus" in hit.parts for hit in by_path)
        return mcp_answers.nothing_recalled(found.near, has_notes_in_focus)

    @tool(_READS)
    def show(roots: Roots, memory_id: str) -> Answer:
        """Read a note"""
        if _is_draft(memory_id):
            inbox = workspace_at(roots).inbox
            return mcp_answers.shown_draft(inbox.waiting([inbox.get(memory_id)])[0])
        workspace = workspaces.holding_memory(workspace_at(roots), memory_id)
        return mcp_answers.shown(workspace.review(memory_id))

    @tool(_WRITES)
    def reanchor(
        roots: Roots,
        memory_id: str,
        to: Place | None = None,
        old: str | None = None,
        note: str | None = None,
    ) -> Answer:
        """Confirm or move a note"""
        workspace = workspaces.holding_memory(workspace_at(roots), memory_id)
        workspace = workspaces.holding_files(workspace, [_file_of(to or "")])
        memories = workspace.reanchor(memory_id, to, old, note=note)
        return mcp_answers.reanchored(workspace.check(memories)[0])

    @tool(_WRITES)
    def deprecate(roots: Roots, memory_id: str, reason: str) -> Answer:
        """Retire a note"""
        if _is_draft(memory_id):
            [draft] = workspace_at(roots).inbox.dismiss([memory_id])
            return Answer({"id": draft.id, "status": "dismissed"})
        workspace = workspaces.holding_memory(workspace_at(roots), memory_id)
        [memory] = workspace.deprecate(memory_id, reason)
        return Answer({"id": memory.id, "status": "deprecated"})

    def add_prompt(name: str) -> None:
        async def prompt(context: Context[Any, Any]) -> str | InputRequiredResult:
            roots = ask_for_roots(context)
            if isinstance(roots, ListRoots):
                asked = await _roots_of_client(context)
                if isinstance(asked, InputRequiredResult):
                    return asked
                roots = asked
            try:
                return await asyncio.to_thread(PROMPTS[name].text, workspace_at(roots))
            except (LegendaryError, OSError) as error:
                raise MCPError(INVALID_REQUEST, redact(str(error))) from error

        server.add_prompt(Prompt.from_function(prompt, name, description=PROMPTS[name].description))

    for name in PROMPTS:
        add_prompt(name)
    return server


async def _roots_of_client(context: Context[Any, Any]) -> ListRootsResult | InputRequiredResult:
    """Ask for the roots by hand, since the library resolves them only for tools."""
    if (context.protocol_version or "") < _ASKS_IN_RESULTS_FROM:
        roots: ListRootsResult = await context.session.send_request(
            ListRootsRequest(), ListRootsResult
        )
        return roots
    answer = (context.input_responses or {}).get("roots")
    if isinstance(answer, ListRootsResult):
        return answer
    return InputRequiredResult(input_requests={"roots": ListRootsRequest()})


def _is_draft(name: str) -> bool:
    return bool(re.fullmatch("draft-[0-9a-f]+", name.strip().lower()))


def _file_of(anchor: Place) -> str:
    named = anchor if isinstance(anchor, str) else anchor.get("file") or anchor.get("path") or ""
    return str(named).partition("::")[0]


def _as_blocks(function: Callable[Arguments, Answer]) -> Callable[Arguments, list[TextContent]]:
    @functools.wraps(function)
    def answer(*args: Arguments.args, **named: Arguments.kwargs) -> list[TextContent]:
        try:
            value, notes = function(*args, **named).astuple()
        except (LegendaryError, OSError) as error:
            raise ToolError(redact(str(error))) from error  # the only kind whose text gets through
        texts = [json.dumps(value, ensure_ascii=False, separators=(",", ":")), "\n".join(notes)]
        return [TextContent(type="text", text=text) for text in texts if text]

    return answer
