"""Gathering evidence for a batch of quests, in one pass over each tree."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from legendary_engine.anchors.moves.certainty import SUBSTANTIAL
from legendary_engine.anchors.moves.evidence import Evidence, Moment
from legendary_engine.anchors.moves.queries import Quest, Sighting, scope_and_name
from legendary_engine.anchors.moves.word_index import Shortlist, Tree, shared_parts
from legendary_engine.anchors.moves.work_tree import MAX_UNCHANGED_FILES, Survey, family_of
from legendary_engine.anchors.verdicts.outline import Outline

_OLD_TWINS_SOUGHT = 4
_NAMESAKE_FILES = 20


class Search:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._moments: dict[Quest, Moment] = {}
        self._in_snapshot: dict[Quest, list[Sighting]] = {}

    def add(self, quest: Quest, moment: Moment, snapshot: Outline | None) -> None:
        """A snapshot may show twins that the anchor's file had and no commit does."""
        self._moments[quest] = moment
        if snapshot:
            self._in_snapshot[quest] = _others(quest, quest.look(snapshot))

    def run(self) -> Iterator[Evidence]:
        if blind := [quest for quest in self._moments if quest.model is None]:
            self._recover_models(blind)
        today = self._index_today(list(self._moments))
        by_commit: dict[str | None, list[Quest]] = defaultdict(list)
        for quest, moment in self._moments.items():
            by_commit[moment.commit].append(quest)
        pasts, lists = [], {}
        for commit, quests in by_commit.items():
            families = {family_of(quest.anchor.file) for quest in quests}
            wanted = _wanted(quests)
            pasts.append(self._survey.before(commit, families, wanted))
            # A large file holds common words by chance, but seldom in the lines that it gained.
            additions = self._survey.additions(commit, today.files, wanted)
            for quest in quests:
                lists[quest] = self._shortlist(today, quest)
                family = self._survey.family(family_of(quest.anchor.file))
                lists[quest].files.extend(additions.likeliest(quest, family))
        sightings = today.search({quest: found.files for quest, found in lists.items()})

        for quests in by_commit.values():
            before = pasts.pop(0)
            old_lists = {quest: before.shortlist(quest, before.files) for quest in quests}
            plan = {q: old_lists[q].files + self._sources(q, sightings[q]) for q in quests}
            earlier = before.search(plan, today)
            for quest in quests:
                yield Evidence(
                    quest,
                    self._moments[quest],
                    self._survey,
                    today,
                    before,
                    sightings[quest],
                    _others(quest, earlier[quest]) + self._in_snapshot.get(quest, []),
                    lists[quest].complete and old_lists[quest].complete and before.is_readable,
                )

    def _sources(self, quest: Quest, sightings: list[Sighting]) -> list[str]:
        """The old files that would show what is sighted to have been there all along."""
        files = {sighting.file for sighting in sightings}
        return [*files, *self._survey.former_names(files, self._moments[quest].commit)]

    def _recover_models(self, quests: list[Quest]) -> None:
        """Where the old code is lost, any copy with its hash tells what it was."""
        today = self._index_today(quests)
        plan = {quest: self._shortlist(today, quest).files for quest in quests}
        for quest, sightings in today.search(plan).items():
            copy = next((sighting for sighting in sightings if sighting.exact), None)
            if copy and (holder := today.outline(copy.file)):
                quest.adopt(_as_anchored(quest, copy), holder)

    def _index_today(self, quests: list[Quest]) -> Tree:
        files: set[str] = set()
        folders = {posixpath.dirname(quest.anchor.file) for quest in quests}
        for family, commit in {(family_of(q.anchor.file), self._moments[q].commit) for q in quests}:
            members = self._survey.family(family)
            few = len(members) <= MAX_UNCHANGED_FILES
            files |= members if few else members & self._survey.changed_since(commit).keys()
        files.update(
            file
            for family in {family_of(quest.anchor.file) for quest in quests}
            for file in self._survey.family(family)
            if file.rpartition("/")[0] in folders
        )
        today = self._survey.today(files, _wanted(quests))
        for quest in quests:
            quest.weigh_words(today.rarity)
        return today

    def _shortlist(self, today: Tree, quest: Quest) -> Shortlist:
        survey, file = self._survey, quest.anchor.file
        commit = self._moments[quest].commit
        family = survey.family(family_of(file))
        changed = survey.changed_since(commit)
        files, complete = today.shortlist(quest, today.files & family & changed.keys())
        if quest.model:
            unchanged = (today.files & family) - changed.keys()
            files += today.possible_copies(quest, unchanged, _OLD_TWINS_SOUGHT).files
        if not survey.exists(file):
            stem = _stem(file)
            added = (new for new, blob in changed.items() if not blob and _stem(new) == stem)
            files += sorted(added, key=lambda new: -shared_parts(file, new))[:_NAMESAKE_FILES]
            files += filter(None, [survey.renamed_to(file, commit)])
        unread = len(family) > MAX_UNCHANGED_FILES and quest.size < SUBSTANTIAL
        return Shortlist([*files, file], complete and bool(survey.files) and not unread)


def _others(quest: Quest, sightings: list[Sighting]) -> list[Sighting]:
    """Without the anchored code itself."""
    anchor = quest.anchor
    own = next((s for s in sightings if s.exact and s.place == (anchor.file, anchor.symbol)), None)
    return [s for s in sightings if s is not own or s.copies > 1]


def _as_anchored(quest: Quest, copy: Sighting) -> Sighting:
    """The copy's code, with the anchor's names and no surroundings."""
    if quest.anchor.symbol and copy.symbol:
        scope, name = scope_and_name(quest.anchor.symbol)
    else:
        scope, name = ("", "") if copy.lines else posixpath.split(quest.anchor.file)
    return replace(copy, name=name, scope=scope, neighbours=(), siblings=frozenset())


def _wanted(quests: list[Quest]) -> frozenset[bytes]:
    return frozenset(word for quest in quests for word in (*quest.words, *quest.name_words))


def _stem(file: str) -> str:
    return file.rpartition("/")[2].partition(".")[0]
