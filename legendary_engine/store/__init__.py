"""What is kept on disk: memory files, transactions on them, the undo journal, and the logs."""
