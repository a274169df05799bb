"""The disposable SQLite index, and the prefilter that lets most hook calls skip it."""

CACHE_FORMAT = 13
"""Part of each derived file's name, so that no cache ever needs a migration.

Raise it with any change to a table, or to how memories, verdicts, keys or search terms are derived.
"""
