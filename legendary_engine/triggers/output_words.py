"""A command's output with the terminal's and the logger's dressing taken off, and its words.

Every silent hook call runs `words`, so this module imports nothing and leaves loops to `str`.
"""

MAX_OUTPUT_CHARS = 256 * 1024
"""Of a longer output, half of this is read at each end."""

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


def bounded(output: str) -> str:
    """All of an output up to `MAX_OUTPUT_CHARS`; beyond that, its two ends."""
    return output if len(output) <= MAX_OUTPUT_CHARS else "\n".join(ends(output))


def ends(output: str) -> tuple[str, str]:
    """The head and tail of a long output. Half a line could read as another failure."""
    size = MAX_OUTPUT_CHARS // 2 - 1
    head, tail = output[:size], output[-size:]
    last_break = head.rfind("\n", size - 1000)
    return head[:last_break] if last_break > 0 else head, tail[tail.find("\n", 0, 1000) + 1 :]


def words(output: str) -> set[bytes]:
    """The lower-cased words of every reading of an output."""
    return split_words("\n".join(readings(output).values()))


def split_words(text: str) -> set[bytes]:
    found = set(text.casefold().encode("utf-8", "replace").translate(_TO_SPACES).split())
    if not text.isascii():
        mixed = [word for word in found if not word.isascii()]
        found.difference_update(mixed)
        rest = b" ".join(mixed).decode()
        table = {ord(c): " " if not is_word(c) else f" {c} " if stands_alone(c) else c
                 for c in set(rest)}  # fmt: skip
        found.update(rest.translate(table).encode().split())
    return found


def is_word(char: str) -> bool:
    # U+0345 is the one mark that becomes a letter when case is folded.
    return char.isalnum() or char in ("_", "\u0345")


def stands_alone(char: str) -> bool:
    """In scripts that put no space between words, each character counts as one."""
    return char >= "\u2e80" or "\u0e00" <= char <= "\u109f"


def readings(output: str) -> dict[str, str]:
    """The ways to read an output, by what was undone for each. Lines keep their numbers.

    A backslash may be an escape or part of a Windows path, and a full line may or may not go on in
    the next. Nothing here has to guess: a trigger may match any reading.
    """
    text = without_colour(bounded(output)).replace("\r\n", "\n")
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


def without_colour(text: str) -> str:
    if "\x1b" not in text:
        return text
    first, *parts = text.split("\x1b")
    kept = [first]
    for part in parts:
        kind = part[:1]
        if kind == "[":
            part = part[1:].lstrip("0123456789;:?")
            kept.append(part[1:] if part[:1].isalpha() else part)
        elif kind == "]":  # a link or a title, up to a bell or the next escape
            row, newline, rest = part.partition("\n")
            kept.append(row.partition("\a")[2] + newline + rest)
        else:
            kept.append(part.removeprefix("(B").removeprefix("\\"))
    return "".join(kept)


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
    """Only the lines that a terminal may have broken in mid-word, put together again."""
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
