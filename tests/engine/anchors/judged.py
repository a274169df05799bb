"""Anchoring in one version of a file and judging in another."""

import textwrap

from legendary_engine.anchors.binding import bind_in
from legendary_engine.anchors.verdicts.judging import current_excerpt, judge
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.anchor_syntax import parse_anchor


def encoded(source):
    return source if isinstance(source, bytes) else textwrap.dedent(source).lstrip("\n").encode()


def anchor_in(source, place):
    typed = parse_anchor(place)
    return current_excerpt(Outline(typed.file, encoded(source)), typed).anchor


def bound_in(source, place):
    """The anchor that `remember` would save."""
    typed = parse_anchor(place)
    return bind_in(Outline(typed.file, encoded(source)), typed).anchor


def check_in(source, anchor):
    [check] = judge(anchor.file, encoded(source), [anchor])
    return check


def verdict(place, before, after):
    return check_in(after, anchor_in(before, place)).verdict


def verdict_after(place, source, old, new):
    """The verdict once `old` has been replaced by `new`."""
    before = encoded(source)
    assert old.encode() in before
    return verdict(place, before, before.replace(old.encode(), new.encode()))
