"""The operations behind `Workspace`, one module each."""
