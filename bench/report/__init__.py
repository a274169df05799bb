"""What becomes of a benchmark's tables: JSON that accumulates, Markdown and plots."""
