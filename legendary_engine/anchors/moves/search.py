"""Gathers evidence for a batch of move queries, reading each file once."""

import posixpath
from collections.abc import Collection
from dataclasses import replace

from legendary_engine.anchors.moves import ranking
from legendary_engine.anchors.moves.certainty import SUBSTANTIAL
from legendary_engine.anchors.moves.evidence import Baseline, MoveEvidence
from legendary_engine.anchors.moves.matching import Matcher, Version
from legendary_engine.anchors.moves.queries import CodeMatch, MoveQuery, scope_and_name
from legendary_engine.anchors.moves.tree_words import TreeWords
from legendary_engine.anchors.moves.word_index import Shortlist, WordIndex, shared_parts
from legendary_engine.anchors.moves.work_tree import WorkTree, family_of, stem_of
from legendary_engine.anchors.verdicts.outline import Outline

_OLD_TWINS_SOUGHT = 4
_NAMESAKE_FILES = 20


class MoveSearch:
    def __init__(self, work_tree: WorkTree) -> None:
        self._work_tree = work_tree
        self._matcher = Matcher(work_tree)
        self._baselines: dict[MoveQuery, Baseline] = {}
        self._in_snapshot: dict[MoveQuery, list[CodeMatch]] = {}

    def add(self, query: MoveQuery, baseline: Baseline, snapshot: Outline | None) -> None:
        """Adds a query. Its snapshot may show copies that the file had and no commit does."""
        self._baselines[query] = baseline
        if snapshot:
            self._in_snapshot[query] = _others(query, query.find_in(snapshot))

    def run(self) -> list[MoveEvidence]:
        if blind := [query for query in self._baselines if query.original is None]:
            self._recover_originals(blind)
        words = TreeWords(self._work_tree, self._baselines)
        gathered = self._search_today(words, self._baselines)
        plan = {evidence.query: self._old_versions(words, evidence) for evidence in gathered}
        earlier = self._matcher.search(plan)
        for evidence in gathered:
            query = evidence.query
            evidence.earlier = _others(query, earlier[query]) + self._in_snapshot.get(query, [])
        return gathered

    def _search_today(self, words: TreeWords, queries: Collection[MoveQuery]) -> list[MoveEvidence]:
        gathered, plan = [], {}
        for query in queries:
            baseline = self._baselines[query]
            today = words.today(query.anchor.file, baseline.commit)
            query.weigh_words(today.rarity)
            files, complete = self._shortlist(words, today, query)
            plan[query] = [(file, None) for file in files]
            evidence = MoveEvidence(
                query, baseline, self._work_tree, self._matcher, today, complete
            )
            gathered.append(evidence)
        matches = self._matcher.search(plan)
        for evidence in gathered:
            evidence.matches = matches[evidence.query]
        return gathered

    def _old_versions(self, words: TreeWords, evidence: MoveEvidence) -> list[Version]:
        """Lists what could show a match to have been there all along, or to be other code's move.

        Notes in the evidence whether that is all of it.
        """
        query, commit = evidence.query, evidence.baseline.commit
        changes = words.changes(family_of(query.anchor.file), commit)
        before = changes.before
        if not (files := {match.file for match in ranking.contenders(evidence)}):
            return []
        # Certainty needs every old twin. Otherwise only code that has left can be a rival.
        may_be_certain = evidence.complete and any(match.exact for match in evidence.matches)
        among = before.members if may_be_certain else changes.gone
        alike, complete = before.shortlist(query, among, changes.gone)
        alike += changes.losses.likeliest(query)
        evidence.complete &= complete and changes.is_readable
        blobs = self._work_tree.changed_since(commit)
        wanted = (*alike, *files, *self._work_tree.former_names(files, commit), query.anchor.file)
        return [(file, blobs[file]) for file in wanted if blobs.get(file)]

    def _recover_originals(self, queries: list[MoveQuery]) -> None:
        """Where the old code is lost, takes any copy with the same hash for it."""
        for evidence in self._search_today(TreeWords(self._work_tree, queries), queries):
            copy = next((match for match in evidence.matches if match.exact), None)
            if copy and (holder := self._work_tree.outline(copy.file)):
                evidence.query.set_original(_as_anchored(evidence.query, copy), holder)

    def _shortlist(self, words: TreeWords, today: WordIndex, query: MoveQuery) -> Shortlist:
        work_tree, file = self._work_tree, query.anchor.file
        commit, family = self._baselines[query].commit, family_of(file)
        changes = words.changes(family, commit)
        files, complete = today.shortlist(query, changes.today, changes.new)
        # A large file holds common words by chance, but has seldom gained them all.
        files += changes.gains.likeliest(query)
        if query.original:
            unchanged = today.members & ~changes.today
            files += today.possible_copies(query, unchanged, _OLD_TWINS_SOUGHT).files
        if not work_tree.exists(file):
            added = work_tree.added_namesakes(file, commit)
            files += sorted(added, key=lambda new: -shared_parts(file, new))[:_NAMESAKE_FILES]
            renamed = work_tree.renamed_to(file, commit)
            # `search_inputs` watches no file that has both another family and another name.
            if renamed and (family_of(renamed) == family or stem_of(renamed) == stem_of(file)):
                files.append(renamed)
        unread = words.is_partial(family) and query.size < SUBSTANTIAL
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
