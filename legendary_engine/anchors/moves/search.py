"""Gathers evidence for a batch of move queries, reading each file once."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from legendary_engine.anchors.moves.certainty import SUBSTANTIAL
from legendary_engine.anchors.moves.evidence import Baseline, MoveEvidence
from legendary_engine.anchors.moves.queries import CodeMatch, MoveQuery, scope_and_name
from legendary_engine.anchors.moves.word_index import Shortlist, WordIndex, shared_parts
from legendary_engine.anchors.moves.work_tree import MAX_UNCHANGED_FILES, WorkTree, family_of
from legendary_engine.anchors.verdicts.outline import Outline

_OLD_TWINS_SOUGHT = 4
_NAMESAKE_FILES = 20


class MoveSearch:
    def __init__(self, work_tree: WorkTree) -> None:
        self._work_tree = work_tree
        self._baselines: dict[MoveQuery, Baseline] = {}
        self._in_snapshot: dict[MoveQuery, list[CodeMatch]] = {}

    def add(self, query: MoveQuery, baseline: Baseline, snapshot: Outline | None) -> None:
        """Adds a query. Its snapshot may show copies that the file had and no commit does."""
        self._baselines[query] = baseline
        if snapshot:
            self._in_snapshot[query] = _others(query, query.find_in(snapshot))

    def run(self) -> Iterator[MoveEvidence]:
        if blind := [query for query in self._baselines if query.original is None]:
            self._recover_originals(blind)
        today = self._index_today(list(self._baselines))
        by_commit: dict[str | None, list[MoveQuery]] = defaultdict(list)
        for query, baseline in self._baselines.items():
            by_commit[baseline.commit].append(query)
        pasts, lists = [], {}
        for commit, queries in by_commit.items():
            families = {family_of(query.anchor.file) for query in queries}
            wanted = _wanted(queries)
            pasts.append(self._work_tree.before(commit, families, wanted))
            # A large file holds common words by chance, but seldom in the lines that it gained.
            additions = self._work_tree.additions(commit, today.files, wanted)
            for query in queries:
                lists[query] = self._shortlist(today, query)
                family = self._work_tree.family(family_of(query.anchor.file))
                lists[query].files.extend(additions.likeliest(query, family))
        matches = today.search({query: found.files for query, found in lists.items()})

        for queries in by_commit.values():
            before = pasts.pop(0)
            old_lists = {query: before.shortlist(query, before.files) for query in queries}
            plan = {q: old_lists[q].files + self._sources(q, matches[q]) for q in queries}
            earlier = before.search(plan, today)
            for query in queries:
                yield MoveEvidence(
                    query,
                    self._baselines[query],
                    self._work_tree,
                    today,
                    before,
                    matches[query],
                    _others(query, earlier[query]) + self._in_snapshot.get(query, []),
                    lists[query].complete and old_lists[query].complete and before.is_readable,
                )

    def _sources(self, query: MoveQuery, matches: list[CodeMatch]) -> list[str]:
        """Lists the old files that could show a match to have been there all along."""
        files = {match.file for match in matches}
        return [*files, *self._work_tree.former_names(files, self._baselines[query].commit)]

    def _recover_originals(self, queries: list[MoveQuery]) -> None:
        """Where the old code is lost, takes any copy with the same hash for it."""
        today = self._index_today(queries)
        plan = {query: self._shortlist(today, query).files for query in queries}
        for query, matches in today.search(plan).items():
            copy = next((match for match in matches if match.exact), None)
            if copy and (holder := today.outline(copy.file)):
                query.set_original(_as_anchored(query, copy), holder)

    def _index_today(self, queries: list[MoveQuery]) -> WordIndex:
        files: set[str] = set()
        folders = {posixpath.dirname(query.anchor.file) for query in queries}
        for family, commit in {
            (family_of(q.anchor.file), self._baselines[q].commit) for q in queries
        }:
            members = self._work_tree.family(family)
            if len(members) > MAX_UNCHANGED_FILES:
                changed = self._work_tree.changed_since(commit)
                members = {f for f in members if f in changed or posixpath.dirname(f) in folders}
            files |= members
        today = self._work_tree.today(files, _wanted(queries))
        for query in queries:
            query.weigh_words(today.rarity)
        return today

    def _shortlist(self, today: WordIndex, query: MoveQuery) -> Shortlist:
        work_tree, file = self._work_tree, query.anchor.file
        commit = self._baselines[query].commit
        family = work_tree.family(family_of(file))
        changed = work_tree.changed_since(commit)
        files, complete = today.shortlist(query, today.files & family & changed.keys())
        if query.original:
            unchanged = (today.files & family) - changed.keys()
            files += today.possible_copies(query, unchanged, _OLD_TWINS_SOUGHT).files
        if not work_tree.exists(file):
            stem = _stem(file)
            added = (new for new, blob in changed.items() if not blob and _stem(new) == stem)
            files += sorted(added, key=lambda new: -shared_parts(file, new))[:_NAMESAKE_FILES]
            files += filter(None, [work_tree.renamed_to(file, commit)])
        unread = len(family) > MAX_UNCHANGED_FILES and query.size < SUBSTANTIAL
        return Shortlist([*files, file], complete and bool(work_tree.files) and not unread)


def _others(query: MoveQuery, matches: list[CodeMatch]) -> list[CodeMatch]:
    """Drops the anchored code itself from the matches."""
    anchor = query.anchor
    own = next((s for s in matches if s.exact and s.place == (anchor.file, anchor.symbol)), None)
    return [s for s in matches if s is not own or s.copies > 1]


def _as_anchored(query: MoveQuery, copy: CodeMatch) -> CodeMatch:
    """Gives a copy the anchor's names, and drops its surroundings."""
    if query.anchor.symbol and copy.symbol:
        scope, name = scope_and_name(query.anchor.symbol)
    else:
        scope, name = ("", "") if copy.lines else posixpath.split(query.anchor.file)
    return replace(copy, name=name, scope=scope, neighbours=(), siblings=frozenset())


def _wanted(queries: list[MoveQuery]) -> frozenset[bytes]:
    return frozenset(word for query in queries for word in (*query.words, *query.name_words))


def _stem(file: str) -> str:
    return file.rpartition("/")[2].partition(".")[0]
