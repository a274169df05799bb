"""Decodes what people type (memories, settings, stdin), and encodes it back the same way.

Source code has a decoding of its own in `anchors`, which fingerprints depend on.
"""

from __future__ import annotations

import codecs
import io
import json

from legendary_engine.base.files import read_both_ends
from legendary_engine.base.standins import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

SWITCH_WORDS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


class TextFile(Record):
    """A file's text, with the encoding and byte order mark that it was saved with."""

    text: str
    encoding: str = "utf-8"
    mark: str = ""

    @classmethod
    def decode(cls, data: bytes) -> TextFile:
        encoding = json.detect_encoding(data).removesuffix("-sig")
        if encoding in ("utf-16", "utf-32"):  # these codecs would forget the byte order
            encoding += "-le" if data.startswith(codecs.BOM_LE) else "-be"
        text = data.decode(encoding, "as_cp1252" if encoding == "utf-8" else "replace")
        if len(text) == len(data) and not data.isascii():
            encoding = "cp1252"
        return cls(text.removeprefix("\ufeff"), encoding, "\ufeff" * text.startswith("\ufeff"))

    def encode(self) -> bytes:
        try:
            return (self.mark + self.text).encode(self.encoding)
        except UnicodeEncodeError:
            return self.text.encode("utf-8", "replace")

    @property
    def unix_text(self) -> str:
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def newline(self) -> str:
        first = io.StringIO(self.text, newline="").readline()
        return first[len(first.rstrip("\r\n")) :] or "\n"

    def lines(self) -> list[str]:
        """Splits the text only where an editor would, and keeps the line ends."""
        return io.StringIO(self.text, newline="").readlines()


def decode_ends(stream: BinaryIO, end_bytes: int) -> str:
    """Reads a stream as text. Of a long one, only `end_bytes` at each end."""
    head, tail = read_both_ends(stream, end_bytes)
    return TextFile.decode(head + b"\n" + tail if tail else head).text


def plain(text: str) -> str:
    """Returns text with Unix line ends, and with nothing that UTF-8 cannot hold."""
    return TextFile(text.encode("utf-8", "replace").decode()).unix_text


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """Reads a byte that is not UTF-8 as Windows-1252. No codec takes a mix, and 1.0.0 did."""
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error("as_cp1252", _as_cp1252)
