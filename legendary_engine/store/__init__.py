"""Memory files: reading, editing, and the undo journal."""
