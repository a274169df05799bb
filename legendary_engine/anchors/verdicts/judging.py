"""Gives the verdict on an anchor, from its file's content."""

from collections.abc import Iterable

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.syntax.plain_text import MAX_LINES
from legendary_engine.anchors.verdicts import legacy_hashes
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, AnchorCheck, Excerpt


def judge(file: str, data: bytes, anchors: Iterable[Anchor]) -> list[AnchorCheck]:
    """Checks each anchor on one file. The result depends on nothing but the arguments."""
    outline = Outline(file, data)
    return [check(outline, anchor) for anchor in anchors]


def check(outline: Outline, anchor: Anchor) -> AnchorCheck:
    if fingerprints.is_readable(anchor.fingerprint):
        return _by_fingerprint(outline, anchor)
    if anchor.content_hash:
        return legacy_hashes.check(outline, anchor) or _symbol_not_found(outline, anchor)
    lines = anchor.lines
    if anchor.symbol and outline.language:
        definition = outline.locate(anchor)
        if definition is None:
            return _symbol_not_found(outline, anchor)
        lines = definition.lines
    elif lines and not 1 <= lines[0] <= len(outline.lines):
        return AnchorCheck(anchor, "orphaned", reason="the file has no such lines")
    unknown = "its fingerprint is from a later release" if anchor.fingerprint else "it has no hash"
    return AnchorCheck(anchor, "unverified", lines, unknown)


def is_fresh(outline: Outline, anchor: Anchor) -> bool:
    return check(outline, anchor).verdict == "fresh"


def current_excerpt(outline: Outline, anchor: Anchor) -> Excerpt | None:
    """Returns the code at an anchor's place. A range with a hash is followed to where it is now."""
    if anchor.symbol and (definition := outline.locate(anchor)):
        return outline.excerpt_of(definition)
    if anchor.content_hash or anchor.fingerprint:
        found = check(outline, anchor)
        if found.verdict == "orphaned" or (anchor.lines and not found.lines):
            return None
        return outline.excerpt_at(found.lines if anchor.lines else None)
    return None if anchor.symbol and outline.language else outline.excerpt_at(anchor.lines)


def _symbol_not_found(outline: Outline, anchor: Anchor) -> AnchorCheck:
    """Gives the verdict on a missing symbol: orphaned, unless a syntax error may hide it."""
    syntax = outline.syntax
    if outline.language and syntax is None:
        return AnchorCheck(anchor, "unverified", reason="the file is too large or odd to parse")
    if outline.named(anchor.symbol or "") and syntax and not syntax.has_error:
        return AnchorCheck(anchor, "orphaned", reason="only a namesake is left")
    if syntax and syntax.is_damaged_around((anchor.symbol or "").rpartition(".")[2]):
        hashed, reason = anchor.fingerprint or anchor.content_hash, "the file has a syntax error"
        return AnchorCheck(anchor, "stale" if hashed else "unverified", reason=reason)
    return AnchorCheck(anchor, "orphaned", reason="the file does not define it")


def _by_fingerprint(outline: Outline, anchor: Anchor) -> AnchorCheck:
    if anchor.symbol:
        definition = outline.locate(anchor)
        if definition is None:
            return _symbol_not_found(outline, anchor)
        same = outline.matches(definition, anchor.fingerprint)
        return AnchorCheck(anchor, "fresh" if same else "stale", definition.lines)
    if anchor.lines is None:
        same = outline.matches(None, anchor.fingerprint)
        return AnchorCheck(anchor, "fresh" if same else "stale")
    if len(outline.lines) > MAX_LINES:
        return AnchorCheck(anchor, "unverified", reason="the file has too many lines to search")
    if found := outline.find_range(anchor):
        return AnchorCheck(anchor, "fresh", found)
    from legendary_engine.anchors.ranges.range_finder import estimate

    if guess := estimate(outline.lines, anchor.lines, anchor.fingerprint):
        return AnchorCheck(anchor, "stale", guess)
    return AnchorCheck(anchor, "orphaned", reason="those lines are gone")
