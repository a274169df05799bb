"""Regenerates the pictures in this folder from the demo: `make screenshots`."""
