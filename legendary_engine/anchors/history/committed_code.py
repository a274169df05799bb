"""Reads from git the files that anchors were made on."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from io import BytesIO

from legendary_engine.anchors.verdicts.old_fingerprints import OldCode
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base import git
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor

_TIMEOUT_SECONDS = 3
_OUTLINES_KEPT = 64


class CommittedCode(OldCode):
    """Asks git once for all the anchors' files, and only when the first is needed."""

    def __init__(self, layout: Layout, anchors: Iterable[Anchor]) -> None:
        self._layout = layout
        self._anchors = anchors
        self.outline = lru_cache(_OUTLINES_KEPT)(Outline)
        """Opens a version of a file. A snapshot is often the same as a commit's."""
        self._later: dict[tuple[str, str | None], list[Outline]] = {}
        self.has_failed = False
        """Whether git could not answer, so that the verdicts may differ next time."""

    def recorded(self, anchor: Anchor, today: Outline) -> Outline | None:
        if (data := self._blobs.get(_object_name(anchor))) is None:
            return None
        then = today if data == today.data else self.outline(anchor.file, data)
        return today if then.text == today.text else then

    def snapshots(self, anchor: Anchor) -> list[Outline]:
        from legendary_engine.anchors.history.snapshots import Snapshots

        return [self.outline(anchor.file, d) for d, _ in Snapshots(self._layout).of(anchor.file)]

    def later(self, anchor: Anchor) -> list[Outline]:
        # This loads GitPython, which is too slow for every check that a hook makes.
        from legendary_engine.anchors.history.snapshots import Snapshots
        from legendary_engine.anchors.history.versions import VersionFinder

        key = anchor.file, anchor.commit
        if key not in self._later:
            finder = VersionFinder(self._layout, Snapshots(self._layout))
            self._later[key] = finder.since_recorded(anchor)
            finder.close()
        return self._later[key]

    @cached_property
    def _blobs(self) -> dict[str, bytes]:
        names = sorted(set(map(_object_name, self._anchors)) - {""})
        request = "".join(f"{name}\n" for name in names).encode(errors="replace")
        blobs: dict[str, bytes] = {}
        self.has_failed = bool(names)
        with suppress(GitError):
            arguments = self._layout.root, "cat-file", "--batch"
            printed = git.ask(*arguments, stdin=request, timeout=_TIMEOUT_SECONDS) if names else b""
            self.has_failed, reply = False, BytesIO(printed)
            for name in names:
                *kind, size = reply.readline().split() or [b""]
                if size.isdigit():
                    data = reply.read(int(size) + 1)[:-1]
                    blobs |= {name: data} if kind[-1] == b"blob" else {}
        return blobs


def _object_name(anchor: Anchor) -> str:
    commit = anchor.commit or ""
    is_safe = anchor.file.isprintable() and ".." not in anchor.file.split("/")
    is_id = len(commit) >= 4 and not commit.strip("0123456789abcdefABCDEF")
    return f"{commit}:{anchor.file}" if is_id and is_safe else ""
