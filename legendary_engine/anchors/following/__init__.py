"""Finding where an orphaned anchor's code went.

A quest knows what to look for (`quests`). Rare words pick the few files worth parsing, in the work
tree and in the commit that the anchor was made on (`trees`). What is sighted in the two is then
compared, to tell code that arrived from code that was always there (`ranking`, `certainty`).
"""

from legendary_engine.anchors.following.follower import Follower

__all__ = ["Follower"]
