"""Gives a fingerprint to an anchor of legendary-mcp 0.2.1, which has only a `content_hash`.

That hash is blind to indentation and decorators, so a version that matches it need not be the one
that was anchored. Only one that history ties to that moment will do, and never just today's file.
"""

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.binding import Binder
from legendary_engine.anchors.history.versions import VersionFinder
from legendary_engine.anchors.verdicts.judging import check
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor


def upgrade(origins: VersionFinder, binder: Binder, anchor: Anchor) -> Anchor | None:
    if origin := origins.in_recorded_commit(anchor):
        return _fingerprinted(origin.outline, anchor)
    # With no commit to go by, all the versions that match must agree.
    first_committed = origins.first_after_recorded(anchor)
    matching = [first_committed] if first_committed else origins.in_history(anchor)
    versions = [origin.outline for origin in matching]
    today = binder.outline(anchor.file)
    if all(today and version.text == today.text for version in versions):
        return None
    first, *others = (_fingerprinted(version, anchor) for version in versions)
    agreed = first and all(
        other and fingerprints.same_code(other.fingerprint, first.fingerprint) for other in others
    )
    return first if agreed else None


def _fingerprinted(outline: Outline, anchor: Anchor) -> Anchor | None:
    """Adds the fingerprint, and keeps the fields by which 0.2.1 finds the same region."""
    hashed = check(outline, anchor).lines
    if anchor.symbol and (region := outline.legacy_region(anchor.symbol)):
        definition = outline.locate(anchor)
        if definition is None or outline.legacy_region(definition.symbol) != region:
            return None
        excerpt = outline.excerpt_of(definition)
        return anchor.replace(symbol=definition.symbol, fingerprint=excerpt.anchor.fingerprint)

    # Here 0.2.1 took the symbol for a label, and hashed the lines or the whole file.
    first, last = hashed or (1, len(outline.lines))
    named = outline.meant_by(anchor.symbol) if anchor.symbol else []
    meant = [d for d in named if d.lines[0] <= last and first <= d.lines[1]]
    whole = first == 1 and last >= len(outline.legacy_lines)
    lines = None if whole else (first, last)
    bound = outline.excerpt_of(meant[0]) if len(meant) == 1 else outline.excerpt_at(lines)
    if bound is None:
        return None
    lines = anchor.lines if bound.anchor.lines else None
    place = bound.anchor
    return anchor.replace(symbol=place.symbol, lines=lines, fingerprint=place.fingerprint)
