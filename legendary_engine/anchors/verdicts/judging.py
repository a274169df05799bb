"""Gives the verdict on an anchor, from its file's content."""

from collections.abc import Iterable

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.syntax.plain_text import MAX_LINES
from legendary_engine.anchors.verdicts import (
    enclosures,
    legacy_hashes,
    old_fingerprints,
    placements,
)
from legendary_engine.anchors.verdicts.old_fingerprints import OldCode
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, AnchorCheck, Excerpt

READ_AS_TEXT = "it is watched as text, since the grammar cannot read all of it"


def judge(
    file: str, data: bytes, anchors: Iterable[Anchor], old_code: OldCode | None = None
) -> list[AnchorCheck]:
    """Checks each anchor on one file. The `old_code` shows what a fingerprint does not."""
    return judge_outline(Outline(file, data), anchors, old_code)


def judge_outline(
    outline: Outline, anchors: Iterable[Anchor], old_code: OldCode | None
) -> list[AnchorCheck]:
    return [_rechecked(outline, check(outline, each), old_code or OldCode()) for each in anchors]


def _rechecked(outline: Outline, found: AnchorCheck, old_code: OldCode) -> AnchorCheck:
    if fingerprints.is_first_version(found.anchor.fingerprint):
        found = old_fingerprints.recheck(outline, found, old_code, check)
    elif fingerprints.is_current(found.anchor.fingerprint):
        found = enclosures.recheck(outline, found, old_code)
    else:
        return found
    return placements.recheck(outline, found, old_code)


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
    name = (anchor.symbol or "").rpartition(".")[2]
    is_damaged = syntax is not None and syntax.is_damaged_around(name)
    if outline.named(anchor.symbol or "") and not is_damaged:
        return AnchorCheck(anchor, "orphaned", reason="only a namesake is left")
    if is_damaged:
        hashed, reason = anchor.fingerprint or anchor.content_hash, "the file has a syntax error"
        return AnchorCheck(anchor, "stale" if hashed else "unverified", reason=reason)
    return AnchorCheck(anchor, "orphaned", reason="the file does not define it")


def _by_fingerprint(outline: Outline, anchor: Anchor) -> AnchorCheck:
    definition = outline.locate(anchor)
    if anchor.symbol and definition is None:
        return _symbol_not_found(outline, anchor)
    if definition or anchor.lines is None:
        lines = definition.lines if definition else None
        note = READ_AS_TEXT if outline.is_read_as_text(definition) else ""
        if not outline.has_code(definition, anchor.fingerprint):
            return AnchorCheck(anchor, "stale", lines, note)
        if not outline.has_context(definition, anchor):
            return AnchorCheck(anchor, "stale", lines, enclosures.NEW_CONTEXT)
        if not fingerprints.fits_placement(anchor.fingerprint, outline.placement(definition)):
            return AnchorCheck(anchor, "stale", lines, placements.NEW_PLACEMENT)
        return AnchorCheck(anchor, "fresh", lines, note)
    if len(outline.lines) > MAX_LINES:
        return AnchorCheck(anchor, "unverified", reason="the file has too many lines to search")
    if found := outline.find_range(anchor):
        return AnchorCheck(anchor, "fresh", found)
    from legendary_engine.anchors.ranges.range_finder import estimate

    if guess := estimate(outline.lines, anchor.lines, anchor.fingerprint):
        return AnchorCheck(anchor, "stale", guess)
    return AnchorCheck(anchor, "orphaned", reason="those lines are gone")
