"""Where a folder went, going by where its files did."""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from itertools import takewhile

from legendary_engine.anchors.moves.ranking import (
    LEAST_CONFIDENCE,
    MAX_CANDIDATES,
    MOST_CONFIDENCE,
)
from legendary_engine.anchors.moves.work_tree import Survey
from legendary_engine.model.memory import Candidate
from legendary_engine.model.path_patterns import covers, is_glob

_MAX_FILES_TRACED = 200


def follow_folder(survey: Survey, pattern: str, recorded: str | None) -> tuple[Candidate, ...]:
    """For a folder, or the folder that a glob begins with. With no fingerprint, none is certain."""
    folder = "/".join(takewhile(lambda part: part and not is_glob(part), pattern.split("/")))
    if not (folder and survey.head):
        return ()
    steps = survey.repository.steps(folder, survey.head)
    for commit in filter(None, (survey.head, steps and steps[0].parent, recorded)):
        changed = survey.changed_since(commit)
        left = sorted(file for file, blob in changed.items() if blob and covers(pattern, file))
        if left:
            break
    else:
        return ()

    arrived = defaultdict(list)
    for file, blob in changed.items():
        if blob is None and survey.exists(file):
            arrived[posixpath.basename(file)].append(file)
    traced = left[:_MAX_FILES_TRACED]
    votes: Counter[str] = Counter()
    for old in traced:
        tail = old.removeprefix(folder)
        for new in arrived[posixpath.basename(old)]:
            if new.endswith(tail):
                votes[new.removesuffix(tail)] += round(100 * survey.kinship(old, new, commit))
    shares = [(new, total / 100 / len(traced)) for new, total in votes.most_common(MAX_CANDIDATES)]
    return tuple(
        Candidate(new + pattern.removeprefix(folder), None, None, round(share * MOST_CONFIDENCE, 2))
        for new, share in shares
        if share >= LEAST_CONFIDENCE
    )
