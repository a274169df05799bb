"""Candidates for orphaned anchors."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence

from legendary_engine.anchors.binding import Binder
from legendary_engine.anchors.history.changes import History
from legendary_engine.anchors.history.revisions import Revisions
from legendary_engine.anchors.moves.evidence import Moment
from legendary_engine.anchors.moves.folders import follow_folder
from legendary_engine.anchors.moves.queries import Quest
from legendary_engine.anchors.moves.ranking import rank
from legendary_engine.anchors.moves.search import Search
from legendary_engine.anchors.moves.symbol_query import SymbolQuest
from legendary_engine.anchors.moves.text_queries import FileQuest, RangeQuest
from legendary_engine.anchors.moves.vocabulary import Vocabularies
from legendary_engine.anchors.moves.work_tree import Survey
from legendary_engine.anchors.syntax.languages import language_of
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor, Candidate
from legendary_engine.model.path_patterns import is_glob


class Follower:
    """Safe to share between threads."""

    def __init__(self, layout: Layout, binder: Binder, history: History) -> None:
        self._layout = layout
        self._history = history
        self._origins = history.origins
        self._vocabularies = Vocabularies(layout)
        self._lock = threading.Lock()

    def candidates(self, anchors: Sequence[Anchor]) -> list[tuple[Candidate, ...]]:
        """For each orphaned anchor, where its code may be now, best first."""
        groups: dict[Revisions, list[Anchor]] = defaultdict(list)
        for anchor in sorted(set(anchors), key=lambda anchor: anchor.file):
            groups[self._origins.repository(anchor.file)].append(anchor)
        found: dict[Anchor, tuple[Candidate, ...]] = {}
        with self._lock:
            for repository, group in groups.items():
                survey = Survey(self._layout, self._origins, repository, self._vocabularies)
                found.update(self._follow(survey, group))
        return [found[anchor] for anchor in anchors]

    def _follow(
        self, survey: Survey, anchors: list[Anchor]
    ) -> Iterator[tuple[Anchor, tuple[Candidate, ...]]]:
        search = Search(survey)
        asked: dict[Quest, Anchor] = {}
        for anchor in anchors:
            hashed = anchor.fingerprint or anchor.content_hash
            if not hashed and (anchor.file.endswith("/") or is_glob(anchor.file)):
                recorded = self._origins.recorded_commit(anchor)
                yield anchor, follow_folder(survey, anchor.file, recorded)
            else:
                asked[self._enlist(search, self._history.upgraded(anchor) or anchor)] = anchor
        for evidence in search.run():
            yield asked[evidence.quest], rank(evidence)

    def _enlist(self, search: Search, anchor: Anchor) -> Quest:
        committed, snapshot = self._origins.in_git(anchor), self._origins.in_snapshot(anchor)
        origin = committed or snapshot
        quest = _quest_for(anchor, origin.outline if origin else None)
        commit = committed.commit if committed else self._origins.commit_before(anchor)
        moment = Moment(commit, bool(committed), snapshot.taken_ns if snapshot else None)
        is_news = snapshot and not (committed and committed.outline.data == snapshot.outline.data)
        search.add(quest, moment, snapshot.outline if snapshot and is_news else None)
        return quest


def _quest_for(anchor: Anchor, old: Outline | None) -> Quest:
    # legendary-mcp 0.2.1 took a symbol for a mere label where it knew no grammar.
    if anchor.symbol and (old.locate(anchor) if old else language_of(anchor.file)):
        return SymbolQuest(anchor, old)
    if anchor.lines is None or (not anchor.fingerprint and _spans_all(anchor, old)):
        return FileQuest(anchor, old)
    return RangeQuest(anchor, old)


def _spans_all(anchor: Anchor, old: Outline | None) -> bool:
    return anchor.lines is not None and anchor.lines == (
        1,
        len(old.lines) if old else anchor.lines[1],
    )
