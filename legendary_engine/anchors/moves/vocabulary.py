"""Splits text and files into words, which is far cheaper than parsing them."""

from legendary_engine.anchors.syntax.plain_text import decode
from legendary_engine.base import standins

MAX_FILE_BYTES = 2_000_000

_WORDS_ONLY = bytes(c if c > 127 or chr(c).isalnum() or c == 95 else 32 for c in range(256))


def words_of(text: str) -> list[bytes]:
    return text.encode("utf-8", "replace").translate(_WORDS_ONLY).split()


def words_in(data: bytes | None) -> list[bytes]:
    """Splits a file into words. A binary or huge file has one word, its digest."""
    if not data:
        return []
    if len(data) > MAX_FILE_BYTES:
        text = None
    elif data.isascii() and b"\0" not in data:
        return data.translate(_WORDS_ONLY).split()
    else:
        text = decode(data)
    return [standins.digest(data).encode()] if text is None else words_of(text)
