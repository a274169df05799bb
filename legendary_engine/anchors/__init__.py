"""Ties memories to code: finds it, fingerprints it, checks it, and follows it when it moves."""
