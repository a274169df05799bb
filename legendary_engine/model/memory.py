"""Memories, their anchors, and what checking those anchors finds."""

from __future__ import annotations

from legendary_engine.base.layout import is_personal
from legendary_engine.base.standins import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    Progress = Callable[[str, int, int], None]
    """Told what is being done, how much of it is done, and of how much."""
    Verdict = Literal["fresh", "stale", "orphaned", "unverified"]
    Bearing = Literal["direct", "unknown", "elsewhere"]
    """Whether a change touches what a memory is about."""
    MemoryType = Literal["decision", "episode", "procedure"]

Lines = tuple[int, int]
"""First and last line, counted from 1."""

MEMORY_TYPES: tuple[MemoryType, ...] = ("decision", "episode", "procedure")
WORST_FIRST: tuple[Verdict, ...] = ("orphaned", "stale", "fresh", "unverified")
DIRECT_FIRST: tuple[Bearing, ...] = ("direct", "unknown", "elsewhere")
FIX_UNDONE = "the change takes back the fix that it records"
"""One `bearing_reason`."""
STATED = ", which it states, "
"""Follows the names of changed constants in another."""


class Anchor(Record):
    """A place in the code. With a hash or a fingerprint, also what stood there."""

    file: str
    symbol: str | None = None
    lines: Lines | None = None
    commit: str | None = None
    content_hash: str | None = None
    fingerprint: str | None = None
    constants: str | None = None
    """The constants of its file that its memory states, each with a hash of its value."""

    @property
    def label(self) -> str:
        """The anchor as people type it."""
        if self.symbol:
            return f"{self.file}::{self.symbol}"
        return f"{self.file}:{self.lines[0]}-{self.lines[1]}" if self.lines else self.file


class FileWarning(Record):
    """Something in a readable memory file that a person should look at."""

    line: int
    problem: str
    is_secret: bool = False


class Memory(Record):
    id: str
    type: MemoryType
    title: str
    body: str = ""
    created: str = ""
    """ISO 8601 in UTC, so that text order is time order; empty if the file does not say."""
    source: str = "agent"
    status: str = "active"
    pinned: bool = False
    anchors: tuple[Anchor, ...] = ()
    tags: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    transcript: str | None = None
    deprecated_reason: str | None = None
    superseded_by: str | None = None
    distinct_from: tuple[str, ...] = ()
    path: str = ""
    """The memory's file, from the root of the repository. A personal one's may be absolute."""
    warnings: tuple[FileWarning, ...] = ()
    focus: tuple[str, ...] = ()
    """The lines of code that it is about, if someone has chosen them."""
    confirmed_reason: str | None = None
    """Why it still held when it was last re-anchored."""
    commands: tuple[str, ...] = ()
    """The shell commands that it is about, by their leading words."""
    avoid: tuple[str, ...] = ()
    """Text that should not be written in its anchored files, or anywhere if it has none."""
    stop: bool = False
    """Whether one of `commands` is refused once, with this memory as the reason."""
    fix: tuple[str, ...] = ()
    """The lines of a captured fix, each after `-` or `+`, unless the body shows them."""

    @property
    def active(self) -> bool:
        return self.status == "active" and not self.superseded_by

    @property
    def personal(self) -> bool:
        """Whether it is kept out of git, for this machine alone."""
        return is_personal(self.path)


class NewMemory(Record):
    """What a caller asks to have remembered. Its anchors name places and hold no hashes yet."""

    type: str
    title: str
    body: str = ""
    anchors: tuple[Anchor, ...] = ()
    tags: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    supersedes: str | None = None
    pinned: bool = False
    source: str = "agent"
    created: str | None = None
    transcript: str | None = None
    personal: bool = False
    commands: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    stop: bool = False


class BrokenFile(Record):
    """A file in the store that is withheld from agents until someone mends it."""

    path: str
    problem: str
    line: int | None = None

    @property
    def personal(self) -> bool:
        return is_personal(f"{self.path}/")


class Candidate(Record):
    """Where an orphaned anchor's code may have gone."""

    file: str
    symbol: str | None
    lines: Lines | None
    confidence: float
    certain: bool = False

    @property
    def place(self) -> Anchor:
        return Anchor(self.file, self.symbol, self.lines)


class AnchorCheck(Record):
    anchor: Anchor
    verdict: Verdict
    lines: Lines | None = None
    """Where the code stands today, if it was found."""
    reason: str = ""
    """A few words on why it is not fresh, where the verdict alone does not say."""
    candidates: tuple[Candidate, ...] = ()
    bearing: Bearing | None = None
    """Set if, and only if, the anchor of a memory is stale."""
    bearing_reason: str = ""

    @property
    def in_doubt(self) -> bool:
        return self.verdict in ("stale", "orphaned")

    @property
    def needs_review(self) -> bool:
        """Whether it is in doubt, for more than a change elsewhere in its code."""
        return self.in_doubt and self.bearing != "elsewhere"

    @property
    def changed_constants(self) -> str:
        """The names of the constants that its memory states and that have changed, if any."""
        return self.bearing_reason.rpartition(STATED)[0]

    @property
    def diff_key(self) -> str:
        """The same for anchors that show the same diff."""
        anchor = self.anchor
        code = anchor.fingerprint or anchor.content_hash or ""
        return ascii(
            (anchor.file, anchor.symbol, code.partition(":")[2], self.lines, self.changed_constants)
        )

    def noting(self, reason: str) -> AnchorCheck:
        """Returns a copy with one more reason."""
        return self.replace(reason=f"{self.reason}; {reason}" if self.reason else reason)

    @property
    def certain_move(self) -> Candidate | None:
        return next((candidate for candidate in self.candidates if candidate.certain), None)

    @property
    def likely_move(self) -> Candidate | None:
        """The certain move, or else a strong candidate that has no close rival."""
        best, second = (*(c.confidence for c in self.candidates), 0, 0)[:2]
        return self.candidates[0] if best >= 0.8 and best - second >= 0.2 else self.certain_move


class CheckedMemory(Record):
    """A memory, with a check for each of its anchors."""

    memory: Memory
    checks: tuple[AnchorCheck, ...] = ()

    @property
    def verdict(self) -> Verdict:
        found = {check.verdict for check in self.checks}
        return next((verdict for verdict in WORST_FIRST if verdict in found), "unverified")

    @property
    def in_doubt(self) -> bool:
        return any(check.in_doubt for check in self.checks)

    @property
    def needs_review(self) -> bool:
        return any(check.needs_review for check in self.checks)

    @property
    def urgency(self) -> tuple[int, int]:
        """Sorts the worst verdict first and, among stale ones, a direct bearing."""
        return WORST_FIRST.index(self.verdict), DIRECT_FIRST.index(self.bearing or "direct")

    @property
    def undone_fix(self) -> AnchorCheck | None:
        """The check of an anchor where the fix that it records has been taken back."""
        return next((check for check in self.checks if check.bearing_reason == FIX_UNDONE), None)

    @property
    def decisive_check(self) -> AnchorCheck | None:
        """The first of the checks with the worst verdict and, among stale ones, bearing."""
        verdict = self.verdict
        worst = (check for check in self.checks if check.verdict == verdict)
        return min(worst, key=lambda c: DIRECT_FIRST.index(c.bearing or "unknown"), default=None)

    @property
    def bearing(self) -> Bearing | None:
        """The worst among its anchors. None unless the memory is stale."""
        check = self.decisive_check if self.verdict == "stale" else None
        return (check.bearing or "unknown") if check else None

    @property
    def bearing_reason(self) -> str:
        check = self.decisive_check
        return check.bearing_reason if check else ""

    @property
    def diff_key(self) -> str:
        """The same for memories whose anchors in doubt show the same diffs; empty if none is."""
        return " ".join(sorted({check.diff_key for check in self.checks if check.in_doubt}))


class Excerpt(Record):
    """The whole lines of code that an anchor covers."""

    text: str
    first_line: int
    anchor: Anchor
    """The place, with the fingerprint of exactly this text."""


class Commit(Record):
    sha: str
    author: str
    date: str
    subject: str


class Change(Record):
    """An anchor's code, then against now, redacted. A side is None if it cannot be found."""

    before: Excerpt | None
    after: Excerpt | None
    commits: tuple[Commit, ...] = ()
    """Those that changed the code, newest first."""
    note: str = ""
    """Why a side is missing."""
    focus_before: tuple[int, ...] = ()
    """The numbers, in the file as it was, of the lines that the memory is about."""
    focus_after: tuple[int, ...] = ()
    terms: tuple[str, ...] = ()
    """The names and values that the memory shares with this code, in each one's spelling."""
    related: tuple[RelatedChange, ...] = ()
    cause_before: tuple[int, ...] = ()
    """The numbers of the lines that made the change `direct`, in the file as it was."""
    cause_after: tuple[int, ...] = ()


class RelatedChange(Record):
    """A change to another definition in an anchor's file, which the code or the memory names."""

    symbol: str
    kind: Literal["constant", "callee"]
    change: Change
    is_watched: bool = False
    """True for a constant that the memory states. The others are only context."""
