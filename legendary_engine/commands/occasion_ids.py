"""Finds the ids in a command that belong to one occasion: of a pull request, a run or a commit."""

from __future__ import annotations

import re

from legendary_engine.commands.calls import ELIDED

_ID = re.compile(
    r"""(
        \b(?:pulls?|issues|merge_requests|comments|reviews|runs|jobs|pipelines)/
        |\b(?:gh|glab)\s+(?:pr|mr|issue|run|ci)\s+[a-z-]+\s+
        |\bgit\s+(?:show|diff|log|cherry-pick|revert)\s+(?=\w{7})
    )((?=[a-f]*\d)[\da-f]+)(?![\w-])""",
    re.X,
)


def ids_in(command: str) -> set[str]:
    return {found[2] for found in _ID.finditer(command)}


def without_ids(command: str) -> str:
    return _ID.sub(rf"\1{ELIDED}", command)
