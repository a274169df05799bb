"""Computes the hashes that earlier releases stored in anchors."""
