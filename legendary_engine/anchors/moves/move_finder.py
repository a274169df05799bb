"""Finds candidates for where the code of orphaned anchors went."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence

from legendary_engine.anchors.history.anchor_history import AnchorHistory
from legendary_engine.anchors.history.revisions import Revisions
from legendary_engine.anchors.moves.evidence import Baseline
from legendary_engine.anchors.moves.folders import follow_folder
from legendary_engine.anchors.moves.queries import MoveQuery
from legendary_engine.anchors.moves.ranking import rank
from legendary_engine.anchors.moves.search import MoveSearch
from legendary_engine.anchors.moves.symbol_query import SymbolQuery
from legendary_engine.anchors.moves.text_queries import FileQuery, RangeQuery
from legendary_engine.anchors.moves.work_tree import WorkTree
from legendary_engine.anchors.syntax.languages import language_of
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor, Candidate
from legendary_engine.model.path_patterns import is_glob


class MoveFinder:
    """Searches for moved code. Safe to share between threads."""

    def __init__(self, layout: Layout, history: AnchorHistory) -> None:
        self._layout = layout
        self._history = history
        self._origins = history.origins
        self._lock = threading.Lock()

    def candidates(self, anchors: Sequence[Anchor]) -> list[tuple[Candidate, ...]]:
        """Lists for each orphaned anchor where its code may be now, best first."""
        groups: dict[Revisions, list[Anchor]] = defaultdict(list)
        for anchor in sorted(set(anchors), key=lambda anchor: anchor.file):
            groups[self._origins.repository(anchor.file)].append(anchor)
        found: dict[Anchor, tuple[Candidate, ...]] = {}
        with self._lock:
            for repository, group in groups.items():
                work_tree = WorkTree(self._layout, self._origins, repository)
                found.update(self._follow(work_tree, group))
        return [found[anchor] for anchor in anchors]

    def _follow(
        self, work_tree: WorkTree, anchors: list[Anchor]
    ) -> Iterator[tuple[Anchor, tuple[Candidate, ...]]]:
        search = MoveSearch(work_tree)
        asked: dict[MoveQuery, Anchor] = {}
        for anchor in anchors:
            hashed = anchor.fingerprint or anchor.content_hash
            if not hashed and (anchor.file.endswith("/") or is_glob(anchor.file)):
                recorded = self._origins.recorded_commit(anchor)
                yield anchor, follow_folder(work_tree, anchor.file, recorded)
            else:
                asked[self._add_query(search, self._history.upgraded(anchor) or anchor)] = anchor
        for evidence in search.run():
            yield asked[evidence.query], rank(evidence)

    def _add_query(self, search: MoveSearch, anchor: Anchor) -> MoveQuery:
        committed, snapshot = self._origins.in_git(anchor), self._origins.in_snapshot(anchor)
        origin = committed or snapshot
        query = _query_for(anchor, origin.outline if origin else None)
        commit = committed.commit if committed else self._origins.commit_before(anchor)
        baseline = Baseline(commit, bool(committed), snapshot.taken_ns if snapshot else None)
        is_news = snapshot and not (committed and committed.outline.data == snapshot.outline.data)
        search.add(query, baseline, snapshot.outline if snapshot and is_news else None)
        return query


def _query_for(anchor: Anchor, old: Outline | None) -> MoveQuery:
    # legendary-mcp 0.2.1 took a symbol for a mere label where it knew no grammar.
    if anchor.symbol and (old.locate(anchor) if old else language_of(anchor.file)):
        return SymbolQuery(anchor, old)
    lines = anchor.lines
    # It also saved a whole file as lines 1 to N.
    if not lines or (not anchor.fingerprint and lines == (1, len(old.lines) if old else lines[1])):
        return FileQuery(anchor, old)
    return RangeQuery(anchor, old)
