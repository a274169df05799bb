"""Shows an anchor's code as it was and as it is, with the commits in between."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.binding import Binder
from legendary_engine.anchors.history.committed_code import CommittedCode
from legendary_engine.anchors.history.redaction import redacted_change
from legendary_engine.anchors.history.snapshots import Snapshots
from legendary_engine.anchors.history.upgrading import upgrade
from legendary_engine.anchors.history.versions import MAX_VERSIONS_TRIED, VersionFinder
from legendary_engine.anchors.ranges.realign import realign
from legendary_engine.anchors.verdicts import judging
from legendary_engine.anchors.verdicts.old_fingerprints import renew
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base import git
from legendary_engine.base.errors import Refused
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor, AnchorCheck, Change, Commit, Excerpt

_OLD_CODE_LOST = "The code as it was anchored is in no snapshot or commit of this clone."
_NEVER_RECORDED = "The anchor has no record of what stood there."


class AnchorHistory:
    """Keeps and finds the old code of anchors. Safe to share between threads."""

    def __init__(self, layout: Layout, binder: Binder) -> None:
        self._layout = layout
        self._binder = binder
        self._snapshots = Snapshots(layout)
        self.origins = VersionFinder(layout, self._snapshots)

    def close(self) -> None:
        """Ends the git processes. Further use starts new ones."""
        self.origins.close()

    def keep(self, excerpt: Excerpt) -> None:
        """Saves a copy of code that is being anchored, if that is possible and safe."""
        outline = self._binder.outline(excerpt.anchor.file) if excerpt.anchor.fingerprint else None
        if outline:
            self._snapshots.keep(outline, excerpt)

    def old_code(self, anchor: Anchor) -> Excerpt | None:
        """Find the code as it was anchored. It is not redacted: to show it, ask `change`."""
        origin = self.origins.find(anchor)
        return judging.current_excerpt(origin.outline, anchor) if origin else None

    def upgraded(self, anchor: Anchor) -> Anchor | None:
        """Adds to an anchor of legendary-mcp 0.2.1 the fingerprint that its code had then."""
        if anchor.fingerprint or not anchor.content_hash:
            return None
        return upgrade(self.origins, self._binder, anchor)

    def upgrades(self, anchors: Iterable[Anchor]) -> dict[Anchor, Anchor]:
        """Upgrades the anchors that can be, a file at a time so that parses are shared."""
        ordered = sorted(set(anchors), key=lambda anchor: (anchor.file, anchor.commit or ""))
        return {anchor: new for anchor in ordered if (new := self.upgraded(anchor))}

    def change(self, check: AnchorCheck, target: Anchor | None = None) -> Change:
        """Compares the anchored code with today's, in place or at `target`, and redacts both."""
        with git.recording_failures() as failures:
            change = self._change(check, target)
        if failures:
            note = change.note.replace(_OLD_CODE_LOST, "")
            return change.replace(note=f"{note} The history is unknown; {failures[0]}".strip())
        return change

    def _change(self, check: AnchorCheck, target: Anchor | None) -> Change:
        anchor = self.upgraded(check.anchor) or self._renewed(check.anchor) or check.anchor
        before = self.old_code(anchor)
        committed = self.origins.in_git(anchor)
        # A snapshot may lack the lines around a range, which help to find it again.
        origin = committed or self.origins.in_snapshot(anchor)
        old = origin.outline if origin else None
        was_hashed = anchor.fingerprint or anchor.content_hash
        notes = [] if before else [_OLD_CODE_LOST if was_hashed else _NEVER_RECORDED]

        after = None
        try:
            if place := target or self._place_today(check, anchor, old):
                after = self._binder.bind(place)
            else:
                notes.append(f"The code cannot be found today: {check.reason or 'it is gone'}.")
        except Refused as refusal:
            notes.append(str(refusal))
        since = committed.commit if committed else self.origins.commit_before(anchor)
        moved_to = after.anchor if after and target else None
        commits = self._commits(anchor, old, moved_to, since) if since else ()
        today = self._binder.outline(after.anchor.file) if after else None
        return redacted_change(Change(before, after, commits, " ".join(notes)), old, today)

    def _renewed(self, anchor: Anchor) -> Anchor | None:
        """Fingerprints an anchor of release 1.0.0 anew, since its old code is found by that."""
        is_old = fingerprints.is_first_version(anchor.fingerprint)
        if not (today := self._binder.outline(anchor.file) if is_old else None):
            return None
        new = renew(anchor, today, CommittedCode(self._layout, [anchor]), judging.check)
        return new and new.replace(commit=anchor.commit)

    def _place_today(
        self, check: AnchorCheck, anchor: Anchor, old: Outline | None
    ) -> Anchor | None:
        if check.verdict == "orphaned":
            return None
        today = self._binder.outline(anchor.file)
        if today is None:
            return Anchor(anchor.file)  # a folder or glob; for anything else, binding says why not
        place = _place_in(today, anchor, old)
        if place is None:
            return None
        # Lines 1 to N are how legendary-mcp 0.2.1 spells a whole file.
        whole = not (anchor.fingerprint or place.symbol) and place.lines == (1, len(today.lines))
        return place if place.symbol else Anchor(place.file, None, None if whole else place.lines)

    def _commits(
        self, anchor: Anchor, old: Outline | None, moved_to: Anchor | None, since: str
    ) -> tuple[Commit, ...]:
        found = list(self._changing(anchor, old, since, is_anchored=True))
        if moved_to and moved_to.fingerprint:
            arrived = self._changing(moved_to, self._binder.outline(moved_to.file), since)
            found = [commit for commit in arrived if commit not in found] + found
            found.sort(key=lambda commit: datetime.fromisoformat(commit.date), reverse=True)
        return tuple(found)

    def _changing(
        self, anchor: Anchor, holder: Outline | None, since: str, *, is_anchored: bool = False
    ) -> Iterator[Commit]:
        """Yields the commits that changed the code at an anchor's place."""
        repository = self.origins.repository(anchor.file)
        head = repository.head()
        if head is None or repository.commit(since) is None:
            return

        @cache
        def code(blob: str | None) -> str | None:
            outline = self.origins.at_blob(anchor.file, blob)
            place = _place_in(outline, anchor, holder) if outline else None
            return fingerprints.without_hints(place.fingerprint or "") if place else None

        anchored = fingerprints.without_hints(anchor.fingerprint or "") if is_anchored else ""
        for change in repository.changes(anchor.file, head, since)[:MAX_VERSIONS_TRIED]:
            # The commit that first brought the anchored code did not change it.
            if change.parent and code(change.new_blob) not in (code(change.old_blob), anchored):
                yield change.commit


def _place_in(outline: Outline, anchor: Anchor, old: Outline | None) -> Anchor | None:
    """Finds the place of an anchor's code in one version of its file, changed or not."""
    if old and anchor.lines and not anchor.symbol:
        then = judging.check(old, anchor).lines
        if then and judging.check(outline, anchor).verdict != "fresh":
            lines = realign(old.lines, then, outline.lines)
            if lines and (excerpt := outline.excerpt_at(lines)):
                return excerpt.anchor
    excerpt = judging.current_excerpt(outline, anchor)
    return excerpt.anchor if excerpt else None
