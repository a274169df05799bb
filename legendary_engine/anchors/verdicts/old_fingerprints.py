"""Checks an anchor that release 1.0.0 made, whose fingerprint may be blind to part of its code.

Where it may be, the code at the anchor's commit is fingerprinted anew, in memory.
"""

from collections.abc import Callable

from legendary_engine.anchors.legacy import content_hash
from legendary_engine.anchors.syntax.plain_text import indent_of
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, AnchorCheck, Lines

NO_OLD_CODE = (
    "its fingerprint misses part of the code, and its commit is gone; check it and reanchor"
)

Check = Callable[[Outline, Anchor], AnchorCheck]


class OldCode:
    """Gives earlier versions of anchored files. This base has none to give."""

    def recorded(self, anchor: Anchor, today: Outline) -> Outline | None:
        """Returns the file at the anchor's commit."""
        return None

    def snapshots(self, anchor: Anchor) -> list[Outline]:
        """Lists the copies of the file that were kept on this machine when anchors were made."""
        return []

    def later(self, anchor: Anchor) -> list[Outline]:
        """Lists versions that may hold code that was not yet committed when it was anchored."""
        return []


def recheck(today: Outline, found: AnchorCheck, old_code: OldCode, check: Check) -> AnchorCheck:
    """Corrects the verdict that an old fingerprint gave on its own."""
    anchor, is_fresh = found.anchor, found.verdict == "fresh"
    if not is_fresh and today.is_regular:
        return found
    then = old_code.recorded(anchor, today)
    is_in_place = is_fresh and then is today and found.lines == anchor.lines
    if is_in_place and has_same_text(today, anchor, None):
        return found
    is_blind = is_fresh and bool(_context(today, anchor, found.lines))
    if is_fresh and not is_blind:
        if then is None:
            return _by_snapshot(today, found, old_code, check)
        if then is today or not _may_have_had_context(then, today, found):
            return found
    if renewed := renew(anchor, today, old_code, check):
        return check(today, renewed).replace(anchor=anchor)
    if is_blind or (not is_fresh and has_same_text(today, anchor, found.lines)):
        return AnchorCheck(anchor, "unverified", found.lines, NO_OLD_CODE)
    return found


def _by_snapshot(
    today: Outline, found: AnchorCheck, old_code: OldCode, check: Check
) -> AnchorCheck:
    """Looks for a condition that has been taken away, which would have shifted the code."""
    anchor = found.anchor
    for version in old_code.snapshots(anchor) if found.lines != anchor.lines else ():
        if check(version, anchor).lines == anchor.lines and has_same_text(version, anchor, None):
            renewed = _bound_again(version, anchor)
            return check(today, renewed).replace(anchor=anchor) if renewed else found
    return found


def lacks_old_code(check: AnchorCheck) -> bool:
    return check.reason == NO_OLD_CODE


def renew(anchor: Anchor, today: Outline, old_code: OldCode, check: Check) -> Anchor | None:
    """Returns the anchor as this release would have made it, if its code can be found."""
    recorded = old_code.recorded(anchor, today)
    if recorded and _is_anchored_version(recorded, anchor, check):
        return _bound_again(recorded, anchor)
    for version in old_code.later(anchor):
        if _is_anchored_version(version, anchor, check):
            return _bound_again(version, anchor)
    if recorded and (found := check(recorded, anchor)).verdict == "fresh":
        return _bound_again(recorded, anchor.replace(lines=anchor.lines and found.lines))
    return None


def _is_anchored_version(version: Outline, anchor: Anchor, check: Check) -> bool:
    """`content_hash` misses indentation, so the fingerprint must match too wherever it can."""
    return has_same_text(version, anchor, None) and (
        not version.is_regular or check(version, anchor).verdict == "fresh"
    )


def has_same_text(version: Outline, anchor: Anchor, lines: Lines | None) -> bool:
    def is_same(region: Lines | None) -> bool:
        return content_hash.of_region(version.legacy_lines, region) == anchor.content_hash

    if not anchor.lines:
        return is_same(None)
    if any(map(is_same, filter(None, (anchor.lines, lines)))):
        return True
    region = version.legacy_region(anchor.symbol) if anchor.symbol else None
    return region is not None and is_same(region)


def _bound_again(version: Outline, anchor: Anchor) -> Anchor | None:
    if anchor.symbol:
        if definition := version.locate(anchor):
            return version.excerpt_of(definition).anchor
        # Where the grammar stumbled, 1.0.0 may have taken a macro or a member for the name.
        first, last = anchor.lines or (0, 0)
        there = [d for d in version.definitions if first <= d.lines[0] <= last]
        if len(there) == 1:
            return version.excerpt_of(there[0]).anchor
    # It took a file with CR line ends for one line.
    excerpt = version.excerpt_at(anchor.lines if b"\n" in version.data else None)
    return excerpt.anchor if excerpt else None


def _context(outline: Outline, anchor: Anchor, lines: Lines | None) -> list[str]:
    if definition := outline.locate(anchor):
        return outline.context(definition)
    return outline.context_at(lines if anchor.lines else None)


def _may_have_had_context(then: Outline, today: Outline, found: AnchorCheck) -> bool:
    """Whether code with no context today may have had one. Saves a parse of the old file."""
    anchor = found.anchor
    if then.context_at(anchor.lines):
        return True
    if not (anchor.symbol and anchor.lines and found.lines):
        return False
    if today.language and today.language.name == "toml":  # its tables are not indented
        return True
    was, now = _lines_above(then.lines, anchor.lines[0]), _lines_above(today.lines, found.lines[0])
    return was != now or then.build_constraints != today.build_constraints


def _lines_above(lines: list[str], number: int) -> list[str]:
    """Lists the lines that a line is indented beneath, each with the line before it."""
    found: list[str] = []
    margin = len(indent_of(lines[number - 1])) if 0 < number <= len(lines) else 0
    while margin and (number := number - 1):
        line = lines[number - 1]
        if len(indent_of(line)) < margin and line.strip()[:1] not in ("", "#", "/"):
            margin = len(indent_of(line))
            found += lines[max(number - 2, 0) : number]
    return found
