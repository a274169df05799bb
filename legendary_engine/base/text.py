"""Text files as editors save them, and saving them back the same way."""

from __future__ import annotations

import codecs
import re

from legendary_engine.base.files import read_both_ends
from legendary_engine.base.standins import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

SWITCH_WORDS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class TextFile(Record):
    text: str
    encoding: str = "utf-8"
    mark: bytes = b""

    @classmethod
    def decode(cls, data: bytes) -> TextFile:
        mark, encoding = next((m for m in _MARKS if data.startswith(m[0])), (b"", "utf-8"))
        data = data[len(mark) :]
        if not mark and b"\0" in data[:2]:
            encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
        try:
            return cls(data.decode(encoding), encoding, mark)
        except UnicodeDecodeError:
            if encoding != "utf-8":
                return cls(data.decode(encoding, "replace"), encoding, mark)
        # Windows-1252, or UTF-8 with some of it pasted in.
        text = re.sub("[\udc80-\udcff]", _as_cp1252, data.decode("utf-8", "surrogateescape"))
        return cls(text, "cp1252" if len(text) == len(data) and not mark else "utf-8", mark)

    def encode(self) -> bytes:
        try:
            return self.mark + self.text.encode(self.encoding)
        except UnicodeEncodeError:
            return self.text.encode("utf-8", "replace")

    @property
    def unix_text(self) -> str:
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def newline(self) -> str:
        first = re.search(r"\r\n|\r|\n", self.text)
        return first[0] if first else "\n"

    def lines(self) -> list[str]:
        """With their ends. Unlike `splitlines`, breaks only where an editor does."""
        return _LINE.findall(self.text)


def decode_ends(stream: BinaryIO, end_bytes: int) -> str:
    """Reads a stream as text. Of a long one, only `end_bytes` at each end."""
    head, tail = read_both_ends(stream, end_bytes)
    return TextFile.decode(head + b"\n" + tail if tail else head).text


def plain(text: str) -> str:
    """Returns text with Unix line ends, and with nothing that UTF-8 cannot hold."""
    return TextFile(text.encode("utf-8", "replace").decode()).unix_text


def _as_cp1252(escaped: re.Match[str]) -> str:
    byte = bytes([ord(escaped[0]) - 0xDC00])
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1")
