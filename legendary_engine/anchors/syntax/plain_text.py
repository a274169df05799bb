"""Decodes source files, and makes tokens of text that no grammar reads."""

MAX_LINES = 500_000
"""A longer file is not looked at line by line."""

TEXT_RULE = "\0text"
"""Leads the tokens of the textual rule, so that they never equal tokens from a grammar."""


def decode(data: bytes) -> str | None:
    """Returns the text with LF line ends and no BOM, or None for a binary file. Loses no byte."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        try:
            text = data.decode("utf-16")
        except UnicodeDecodeError:
            return None
    elif b"\0" in data[:8000]:  # git's own test
        return None
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("latin-1")
    text = text.replace("\r\n", "\n")
    # Among LF line ends, a stray CR ends no line that git or an agent would count.
    return text.replace("\r", "\n") if text.count("\r") >= text.count("\n") else text


def is_unicode(data: bytes) -> bool:
    """Whether `decode` knows the encoding, and does not fall back on Latin-1."""
    return (
        data.startswith((b"\xff\xfe", b"\xfe\xff")) or data.decode(errors="ignore").encode() == data
    )


def split_lines(text: str) -> list[str]:
    """Splits lines as editors count them; `splitlines` would also break at a form feed."""
    return text.removesuffix("\n").split("\n") if text else []


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def trimmed(line: str) -> str:
    """Strips trailing spaces, unless they follow a backslash. A tab stays: it may end a field."""
    short = line.rstrip(" ") if line.strip() else ""
    return line if short.endswith("\\") else short


def text_tokens(lines: list[str], margin: str = "") -> list[str]:
    """Makes a token of each line that is not blank, with its indentation beyond `margin`."""
    if len(lines) > MAX_LINES:
        return [TEXT_RULE, "\n".join(lines)]
    kept = filter(None, map(trimmed, lines))
    return [
        TEXT_RULE,
        *(line[len(margin) :] if line.startswith(margin) else "\0" + line for line in kept),
    ]
