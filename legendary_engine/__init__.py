"""The engine behind the hooks, the MCP server and the workbench."""

__version__ = "1.0.0"
