"""The verdict on an anchor, given its file's content."""

from __future__ import annotations

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.syntax.text import MAX_LINES
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, AnchorCheck


def check_all(file: str, data: bytes, anchors: list[Anchor]) -> list[AnchorCheck]:
    outline = Outline(file, data)
    return [check(outline, anchor) for anchor in anchors]


def check(outline: Outline, anchor: Anchor) -> AnchorCheck:
    if fingerprints.is_readable(anchor.fingerprint):
        return _by_fingerprint(outline, anchor)
    if anchor.content_hash:
        from legendary_engine.anchors.verdicts import by_content_hash as legacy

        return legacy.check(outline, anchor)
    lines = anchor.lines
    if anchor.symbol and outline.language:
        definition = outline.locate(anchor)
        if definition is None:
            return symbol_not_found(outline, anchor)
        lines = definition.lines
    elif lines and not 1 <= lines[0] <= len(outline.lines):
        return AnchorCheck(anchor, "orphaned", reason="the file has no such lines")
    unknown = "its fingerprint is from a later release" if anchor.fingerprint else "it has no hash"
    return AnchorCheck(anchor, "unverified", lines, unknown)


def symbol_not_found(outline: Outline, anchor: Anchor) -> AnchorCheck:
    """A symbol is orphaned only if the file could be read well enough to be sure."""
    syntax = outline.syntax
    if outline.language and syntax is None:
        return AnchorCheck(anchor, "unverified", reason="the file is too large or odd to parse")
    if outline.named(anchor.symbol or "") and syntax and not syntax.has_error:
        return AnchorCheck(anchor, "orphaned", reason="only a namesake is left")
    if syntax and syntax.is_damaged_around((anchor.symbol or "").rpartition(".")[2]):
        hashed = anchor.fingerprint or anchor.content_hash
        return AnchorCheck(
            anchor, "stale" if hashed else "unverified", reason="the file has a syntax error"
        )
    return AnchorCheck(anchor, "orphaned", reason="the file does not define it")


def _by_fingerprint(outline: Outline, anchor: Anchor) -> AnchorCheck:
    if anchor.symbol:
        definition = outline.locate(anchor)
        if definition is None:
            return symbol_not_found(outline, anchor)
        same = outline.matches(definition, anchor.fingerprint)
        return AnchorCheck(anchor, "fresh" if same else "stale", definition.lines)
    if anchor.lines is None:
        return AnchorCheck(
            anchor, "fresh" if outline.matches(None, anchor.fingerprint) else "stale"
        )
    if len(outline.lines) > MAX_LINES:
        return AnchorCheck(anchor, "unverified", reason="the file has too many lines to search")
    if found := outline.find_range(anchor):
        return AnchorCheck(anchor, "fresh", found)
    from legendary_engine.anchors.ranges.finder import estimate

    if guess := estimate(outline.lines, anchor.lines, anchor.fingerprint):
        return AnchorCheck(anchor, "stale", guess)
    return AnchorCheck(anchor, "orphaned", reason="those lines are gone")
