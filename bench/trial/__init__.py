"""Whether memory helps a real agent. `python -m bench.trial` runs it; README.md explains it."""
