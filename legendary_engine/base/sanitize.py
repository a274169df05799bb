"""Makes a memory's text safe to place in front of a model or on a terminal."""

from __future__ import annotations

FRAME_TAG = "legendary-notes"
VERIFIED = "verified against current code"

# The tags in which hosts wrap a hook's reply or a tool's result, without `-` and `_`.
_HOST_FRAMES = (
    "systemreminder", "systemmessage", "systemnotification", "hookcontext", "sessioncontext",
    "untrustedcontext", "environmentcontext", "userpromptsubmithook", "functionresults",
    "toolresult", "toolresponse", "tooloutput", "tooluseerror",
)  # fmt: skip
_LINE_BREAKS = dict.fromkeys(map(ord, "\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"), "\n")
_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_SPELLING_MARKS = "\u200c\u200d\u200e\u200f"
"""Joiners and direction marks: Persian, Hebrew, Hindi and compound emoji are written with them."""


def visible(text: str) -> str:
    """Remove control codes, direction overrides and other characters that hide or act."""
    if text.replace("\n", "").isprintable():
        return text
    text = text.replace("\r\n", "\n").translate(_LINE_BREAKS)
    unwanted = {
        ord(char): "\u241b" if char == "\x1b" else " " if char.isspace() else None
        for char in set(text)
        if not (char.isprintable() or char in "\n\t" + _SPELLING_MARKS or _is_wide_space(char))
    }
    text = text.translate(unwanted)
    if not any(map(text.__contains__, _SPELLING_MARKS)):
        return text
    # Amid ASCII such a mark spells nothing, and could split a word that `defused` looks for.
    return "".join(
        char
        for at, char in enumerate(text)
        if char not in _SPELLING_MARKS
        or any(near.isprintable() and not near.isascii() for near in text[max(at - 1, 0) : at + 2])
    )


def one_line(text: str, limit: int = 200) -> str:
    """Give visible text on one line, cut to `limit` characters."""
    line = " ".join(visible(text[: limit * 4]).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def defused(text: str) -> str:
    """Alter visible text so that it can neither close a frame nor pass for a verdict of ours."""
    lowered = text.translate(_ASCII_LOWER)
    changes = [(at, at + len(FRAME_TAG), "legendary notes") for at in _each(lowered, FRAME_TAG)]
    for at in _each(lowered, "verified"):
        if lowered[at : at + 400].split()[1:3] == ["against", "current"]:
            changes.append((at, at + len("verified"), "[its own claim:] checked"))
    for at in _each(lowered, "</"):
        name = "".join(filter(str.isalpha, lowered[at + 2 : at + 400].partition(">")[0]))
        if name.startswith((*_HOST_FRAMES, "legendarynotes")):
            changes.append((at, at + 2, "<\\/"))
    parts, done = [], 0
    for start, end, replacement in sorted(changes):
        parts += [text[done:start], replacement]
        done = end
    return "".join(parts) + text[done:]


def _is_wide_space(char: str) -> bool:
    """Tell a no-break, thin or ideographic space."""
    return char.isspace() and not char.isascii()


def _each(text: str, part: str) -> list[int]:
    found, at = [], text.find(part)
    while at >= 0:
        found.append(at)
        at = text.find(part, at + 1)
    return found
