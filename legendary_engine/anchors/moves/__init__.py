"""Finds where an orphaned anchor's code went.

A query says what to look for (`queries`). Rare words pick the few files worth parsing, both in the
work tree and in the commit that the anchor was made on (`tree_words`). Comparing the matches in the
two tells code that arrived from code that was always there (`ranking`, `certainty`). A result holds
while its `search_inputs` are the same.
"""
