"""Whether memory helps a real agent. `python -m bench.trial` runs it; docs/trial.md explains it."""
