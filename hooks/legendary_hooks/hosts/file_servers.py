"""Recognises the file tools of other MCP servers, by their names and their arguments."""

import os

from legendary_engine.base.layout import Layout
from legendary_engine.base.word_sets import word_set

_EDITS = word_set("write edit replace insert create delete rename move update append patch")
_READS = word_set("read view open get symbol symbols")
_SHOWS_NO_CODE = word_set("list search directory dir tree info referencing")
_PATHS = ("relative_path", "path", "paths", "file_path", "filePath", "source", "destination")
_REMOTE = ("repo", "repository", "owner", "project_id", "url", "bucket")


def action_of(tool: str) -> str:
    """`edit`, `read`, or nothing for a tool that does neither."""
    words = set(tool.lower().replace("-", "_").split("_"))
    if words & _SHOWS_NO_CODE:
        return ""
    return "edit" if words & _EDITS else "read" if words & _READS else ""


def paths_in(arguments: dict[str, object], cwd: str) -> list[str]:
    """The files that a call names. A server counts them from the root, wherever the agent is."""
    if any(map(arguments.get, _REMOTE)) or "\0" in cwd:
        return []
    values = [arguments.get(key) for key in _PATHS]
    named = [each for value in values for each in (value if isinstance(value, list) else [value])]
    layout = Layout.find(cwd) if named and os.path.isdir(cwd) else None
    root = layout.root if layout else cwd
    paths = [os.path.join(root, path) for path in named if path and isinstance(path, str)]
    return [path for path in paths if not os.path.isdir(path)]
