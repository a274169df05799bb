"""Turning a failure and its fix into a draft memory."""
