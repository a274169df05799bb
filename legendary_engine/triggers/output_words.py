"""Splits a command's output into words, with colours, escapes and line wrapping undone.

Every silent hook call runs `words`, so this module leaves its loops to `str`.
"""

from legendary_engine.commands.output_text import plain_text, without_colour

_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_" + bytes(range(128, 256))
_SEPARATORS = bytes(range(256)).translate(None, _WORD_BYTES)
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
# "\r" breaks a line without changing its number. A JSON value gets a line of its own.
_ESCAPES = (
    ('": "', '":\r'), ('":"', '":\r'), ("\\r", ""), ("\\n", "\r"), ("\\t", " "), ('\\"', '"'),
    ("\\'", "'"), ("\\/", "/"), ("\\x1b", "\x1b"), ("\\033", "\x1b"), ("\\e[", "\x1b["),
)  # fmt: skip
_TERMINAL_WIDTHS = (80, 120)
_NARROWEST_WRAP = 20


def words(output: str) -> set[bytes]:
    """The lower-cased words of every decoding of an output."""
    return split_words("\n".join(decodings(output).values()))


def split_words(text: str) -> set[bytes]:
    found = set(text.casefold().encode("utf-8", "replace").translate(_TO_SPACES).split())
    if not text.isascii():
        mixed = [word for word in found if not word.isascii()]
        found.difference_update(mixed)
        rest = b" ".join(mixed).decode()
        table = {ord(c): " " if not is_word(c) else f" {c} " if is_unspaced(c) else c
                 for c in set(rest)}  # fmt: skip
        found.update(rest.translate(table).encode().split())
    return found


def is_word(char: str) -> bool:
    # U+0345 is the one mark that becomes a letter when case is folded.
    return char.isalnum() or char in ("_", "\u0345")


def is_unspaced(char: str) -> bool:
    """Whether a character is from a script without spaces, where each counts as a word."""
    return char >= "\u2e80" or "\u0e00" <= char <= "\u109f"


def decodings(output: str) -> dict[str, str]:
    """The ways to decode an output, keyed by what each undoes. Lines keep their numbers.

    A backslash may be an escape or part of a Windows path, and a full line may or may not go on in
    the next. Nothing here has to guess: a trigger may match any decoding.
    """
    text = plain_text(output).replace("\r\n", "\n")
    found = {"": text}
    lines = text.split("\n")
    if glued := _glued(lines):
        found["wrapped lines"] = glued
    for name in ("JSON escapes", "nested JSON escapes"):
        if "\\" not in text:
            break
        text = found[name] = _unescaped("\n".join([row if "\\" in row else "" for row in lines]))
        lines = text.split("\n")
    return found


def _unescaped(text: str) -> str:
    text = text.replace("\0", " ").replace("\\\\", "\0")
    for escape, meaning in _ESCAPES:
        text = text.replace(escape, meaning)
    first, *parts = text.split("\\u")
    kept = [first]
    for part in parts:
        if len(part) < 4 or part[:4].strip("0123456789abcdefABCDEF"):
            kept.append("\\u" + part)
        else:
            kept.append(chr(int(part[:4], 16)).replace("\n", "\r") + part[4:])
    return without_colour("".join(kept)).replace("\0", "\\")


def _glued(lines: list[str]) -> str:
    """Rejoins the lines that a terminal may have broken in mid-word, and blanks the others."""
    widths = {max(_NARROWEST_WRAP, *map(len, lines)), *_TERMINAL_WIDTHS}
    glued = [""] * len(lines)
    first = previous = -2
    for number in [n for n, line in enumerate(lines[:-1]) if len(line) in widths]:
        if number != previous + 1:
            first = number
            glued[first] = lines[first]
        glued[first] += lines[number + 1][: 4000 - min(4000, len(glued[first]))]
        previous = number
    return "\n".join(glued) if first >= 0 else ""
