"""Checks an anchor that has only a `content_hash`, as legendary-mcp 0.2.1 wrote them."""

from legendary_engine.anchors.legacy import content_hash
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, AnchorCheck, Lines

_MAX_LINES_SEARCHED = 500_000
_SHORTEST_FOLLOWED = 16
"""Shorter text, such as `return None`, found elsewhere is more likely a twin than the original."""


def check(outline: Outline, anchor: Anchor) -> AnchorCheck | None:
    """Returns the verdict by that hash, or None if the anchor's symbol is not in the file."""
    if not anchor.symbol:
        return _check_lines(outline, anchor)
    if _is_plainly_unchanged(outline, anchor):
        return AnchorCheck(anchor, "fresh", anchor.lines)
    if region := outline.legacy_region(anchor.symbol):
        same = _holds(outline, anchor, region)
        return AnchorCheck(anchor, "fresh" if same else "stale", region)
    definition = outline.locate(anchor)
    if definition is None and outline.file.endswith(content_hash.PARSED_SUFFIXES):
        return None
    # Here 0.2.1 took the symbol for a label, and hashed the lines or the whole file.
    if definition and _holds(outline, anchor, definition.lines):
        return AnchorCheck(anchor, "fresh", definition.lines)
    by_lines = _check_lines(outline, anchor)
    if by_lines.verdict == "fresh":
        return by_lines
    if definition:
        return AnchorCheck(anchor, "stale", definition.lines)
    return None if outline.language else by_lines


def _is_plainly_unchanged(outline: Outline, anchor: Anchor) -> bool:
    if not (anchor.symbol and anchor.lines and outline.file.endswith(".py")):
        return False
    numbered_alike = len(outline.lines) == len(outline.legacy_lines)
    return (
        numbered_alike
        and _holds(outline, anchor, anchor.lines)
        and outline.python_layout.spans_exactly(anchor.symbol, anchor.lines)
    )


def _holds(outline: Outline, anchor: Anchor, region: Lines | None) -> bool:
    return content_hash.of_region(outline.legacy_lines, region) == anchor.content_hash


def _check_lines(outline: Outline, anchor: Anchor) -> AnchorCheck:
    if anchor.lines is None:
        return AnchorCheck(anchor, "fresh" if _holds(outline, anchor, None) else "stale")
    count = max(len(outline.legacy_lines), 1)
    first, last = max(anchor.lines[0], 1), min(anchor.lines[1], count)
    if first <= last and _holds(outline, anchor, (first, last)):
        return AnchorCheck(anchor, "fresh", (first, last))
    if first == 1 and _holds(outline, anchor, None):
        return AnchorCheck(anchor, "fresh", (1, count))
    if shifted := _follow(outline, anchor, anchor.lines[1] - first):
        # Lines 1 to N that still reach the end were the whole file, which has gained a beginning.
        if first == 1 and shifted[1] == count:
            return AnchorCheck(anchor, "stale", (1, count))
        return AnchorCheck(anchor, "fresh", shifted)
    if first <= last:
        return AnchorCheck(anchor, "stale", (first, last))
    return AnchorCheck(anchor, "orphaned", reason="those lines are gone")


def _follow(outline: Outline, anchor: Anchor, span: int) -> Lines | None:
    """Finds the range's text elsewhere in the file, if it stands there just once."""
    lines = outline.legacy_lines
    first = anchor.lines[0] if anchor.lines else 1
    starts = sorted(range(1, len(lines) - span + 1), key=lambda start: abs(start - first))
    for start in starts[: _MAX_LINES_SEARCHED // (span + 10)] if span >= 0 else []:
        if _holds(outline, anchor, (start, start + span)):
            text = content_hash.normalised(lines[start - 1 : start + span])
            copies = (b"\n%b\n" % content_hash.normalised(lines)).count(b"\n%b\n" % text)
            is_distinct = copies == 1 and len(text) >= _SHORTEST_FOLLOWED
            return (start, start + span) if is_distinct else None
    return None
