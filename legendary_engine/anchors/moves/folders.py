"""Finds where a folder went, from where its files went."""

import posixpath
from collections import Counter, defaultdict
from itertools import takewhile

from legendary_engine.anchors.moves import ranking
from legendary_engine.anchors.moves.work_tree import WorkTree
from legendary_engine.model.memory import Candidate
from legendary_engine.model.path_patterns import covers, is_glob

_MAX_FILES_TRACED = 200


def follow_folder(work_tree: WorkTree, pattern: str, recorded: str | None) -> tuple[Candidate, ...]:
    """Lists candidates for a folder, or a glob's leading folder. None of them is certain."""
    folder = "/".join(takewhile(lambda part: part and not is_glob(part), pattern.split("/")))
    if not (folder and work_tree.head):
        return ()
    changes = work_tree.repository.changes(folder, work_tree.head)
    for commit in filter(None, (work_tree.head, changes and changes[0].parent, recorded)):
        changed = work_tree.changed_since(commit)
        left = sorted(file for file, blob in changed.items() if blob and covers(pattern, file))
        if left:
            break
    else:
        return ()

    arrived = defaultdict(list)
    for file, blob in changed.items():
        if blob is None and work_tree.exists(file):
            arrived[posixpath.basename(file)].append(file)
    traced = left[:_MAX_FILES_TRACED]
    votes: Counter[str] = Counter()
    for old in traced:
        tail = old.removeprefix(folder)
        for new in arrived[posixpath.basename(old)]:
            if new.endswith(tail):
                votes[new.removesuffix(tail)] += round(100 * work_tree.continuity(old, new, commit))
    best = votes.most_common(ranking.MAX_CANDIDATES)
    shares = {new + pattern.removeprefix(folder): total / 100 / len(traced) for new, total in best}
    return tuple(
        Candidate(new, None, None, round(share * ranking.MOST_CONFIDENCE, 2))
        for new, share in shares.items()
        if share >= ranking.LEAST_CONFIDENCE
    )
