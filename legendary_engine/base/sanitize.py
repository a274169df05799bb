"""Makes a memory's text safe to place in front of a model or on a terminal."""

from __future__ import annotations

FRAME_TAG = "legendary-notes"
VERIFIED = "verified against current code"

_LINE_BREAKS = dict.fromkeys(map(ord, "\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"), "\n")
_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_JOINER = "\u200d"  # holds compound emoji together


def visible(text: str) -> str:
    """Without control codes, direction overrides and other characters that hide or act."""
    if text.replace("\n", "").isprintable():
        return text
    text = text.replace("\r\n", "\n").translate(_LINE_BREAKS)
    unwanted = {
        ord(char): " " if char.isspace() else "\u241b" if char == "\x1b" else None
        for char in set(text)
        if not char.isprintable() and char not in "\n\t"
    }
    if not _joins_ascii(text):
        unwanted.pop(ord(_JOINER), None)
    return text.translate(unwanted)


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(visible(text[: limit * 4]).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def defused(text: str) -> str:
    """Visible text that can neither close a frame around it nor pass for a verdict of ours."""
    lowered = text.translate(_ASCII_LOWER)
    changes = [(at, at + len(FRAME_TAG), "legendary notes") for at in _each(lowered, FRAME_TAG)]
    for at in _each(lowered, "verified"):
        if lowered[at : at + 400].split()[1:3] == ["against", "current"]:
            changes.append((at, at + len("verified"), "[its own claim:] checked"))
    for at in _each(lowered, "</"):
        # Markup that the text opened itself may close; any other tag could be the host's frame.
        name = lowered[at + 2 : at + 60].partition(">")[0].strip()
        if not name or lowered.find(f"<{name}", max(0, at - 10_000), at) < 0 or not name.isalnum():
            changes.append((at, at + 2, "<\\/"))
    parts, done = [], 0
    for start, end, replacement in sorted(changes):
        parts += [text[done:start], replacement]
        done = end
    return "".join(parts) + text[done:]


def _joins_ascii(text: str) -> bool:
    return any(
        text[at - 1 : at].isascii() or text[at + 1 : at + 2].isascii()
        for at in _each(text, _JOINER)
    )


def _each(text: str, part: str) -> list[int]:
    found, at = [], text.find(part)
    while at >= 0:
        found.append(at)
        at = text.find(part, at + 1)
    return found
