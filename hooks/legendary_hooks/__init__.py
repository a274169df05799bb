"""What agents talk to: hooks, their installation, and the MCP server."""
