"""Redacts a passage of a longer text, where only what stands around it may show the secret. Light.

`value: hunter2` is harmless alone, and a password below `name: DB_PASSWORD`. Every function here
keeps a passage's number of lines.
"""

from __future__ import annotations

from legendary_engine.secrets.screening import Span, may_reach_far
from legendary_engine.secrets.spans import blanked, find_spans, merged

Surroundings = tuple[str, str]
"""The text before a passage, and the text after it."""

_LINES_ABOVE, _LINES_BELOW, _NEAR_CHARS, _FAR_CHARS = 6, 2, 2_000, 100_000
_MAX_PLACES = 10
_SHORTEST_REPEATED = 8
_WORST_CASES: list[Surroundings] = [
    ("name: password\n", "\n"),
    ("password:\n ", "\n"),
    ("-----BEGIN PRIVATE" + " KEY-----\n", "\n"),
]


def around_lines(lines: list[str], first: int, count: int) -> Surroundings:
    """Give the surroundings of `count` lines, from line number `first` on."""
    return "\n".join([*lines[: first - 1], ""]), "\n".join(["", *lines[first - 1 + count :]])


def redact_passage(passage: str, around: Surroundings, repeats_from: str = "") -> str:
    """Redact a passage, and also whatever it repeats of the secrets in `repeats_from`."""
    spans = _spans_in(passage, [around])
    known = _values(repeats_from, find_spans(repeats_from)) + _values(passage, spans)
    return blanked(passage, _with_repeats(passage, spans, known), keep_lines=True)


def redact_versions(
    old: str, new: str, places: list[Surroundings], *, note_changes: bool = False
) -> tuple[str, str]:
    """Redact two versions of a passage, as if each stood in every one of the `places`.

    With no place known, a lone value at the start is taken for a secret. With `note_changes`, a
    secret that took another's place says so, or a diff of the two would show nothing.
    """
    old_spans, new_spans = (_spans_in(text, places or _WORST_CASES) for text in (old, new))
    known = _values(old, old_spans) + _values(new, new_spans)
    old_spans, new_spans = (
        _with_repeats(old, old_spans, known),
        _with_repeats(new, new_spans, known),
    )
    changed = _changed(_values(old, old_spans), new, new_spans) if note_changes else set()
    return (
        blanked(old, old_spans, keep_lines=True),
        blanked(new, new_spans, keep_lines=True, noted=changed),
    )


def redact_edit(old: str, new: str, file_text: str) -> tuple[str, str]:
    """Redact both sides of an edit, given any version of its file, or "" for none."""
    places = _places_of(new, file_text) or _places_of(old, file_text)
    if not places and may_reach_far(file_text):
        # The file has changed since, and its head may be all that marks its values as secret.
        places = _WORST_CASES + [("kind: Secret\ndata:\n ", "")] * ("kind: Secret" in file_text)
    return redact_versions(old, new, places)


def _places_of(passage: str, text: str) -> list[Surroundings]:
    """Give the surroundings of each occurrence; none if there are too many to look at."""
    if not passage.strip() or text.count(passage) > _MAX_PLACES:
        return []
    parts = text.split(passage)
    return [(passage.join(parts[:at]), passage.join(parts[at:])) for at in range(1, len(parts))]


def _spans_in(passage: str, places: list[Surroundings]) -> list[Span]:
    found = []
    for before, after in map(_within_reach, places if passage else ()):
        for start, end, kind in find_spans(before + passage + after):
            start, end = max(start - len(before), 0), min(end - len(before), len(passage))
            if start < end:
                found.append((start, end, kind))
    return merged(found)


def _within_reach(around: Surroundings) -> Surroundings:
    """Cut surroundings down to what a rule could look at, so that an edit's cost stays small."""
    before, after = around[0][-_FAR_CHARS:], around[1][:_FAR_CHARS]
    if may_reach_far(before) or may_reach_far(after):
        return before, after
    above, below = before[-_NEAR_CHARS:].split("\n"), after[:_NEAR_CHARS].split("\n")
    return "\n".join(above[-_LINES_ABOVE - 1 :]), "\n".join(below[: _LINES_BELOW + 1])


def _values(text: str, spans: list[Span]) -> list[str]:
    return [text[start:end] for start, end, _ in spans]


def _with_repeats(text: str, spans: list[Span], known: list[str]) -> list[Span]:
    """Add each place where a known secret stands again, unless it could be an ordinary word."""
    found = list(spans)
    for value in list(dict.fromkeys(known))[:100]:
        is_odd = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
        at = text.find(value) if is_odd and len(value) >= _SHORTEST_REPEATED else -1
        while at >= 0:
            found.append((at, at + len(value), "secret"))
            at = text.find(value, at + len(value))
    return merged(found)


def _changed(old_values: list[str], new: str, spans: list[Span]) -> set[Span]:
    """Pick the spans of `new` whose secret has taken the place of another."""
    new_values = _values(new, spans)
    if len(old_values) == len(new_values):
        return {span for span, a, b in zip(spans, old_values, new_values, strict=True) if a != b}
    kept = set(old_values) & set(new_values)
    if kept.issuperset(old_values):
        return set()
    return {span for span, value in zip(spans, new_values, strict=True) if value not in kept}
