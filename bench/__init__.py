"""Benchmarks. Each module has `run(settings) -> list[Table]` and drives the installed commands."""
