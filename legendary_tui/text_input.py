"""Reads the text that a person supplies in a file or on stdin."""

import sys

from legendary_engine.base.errors import Refused
from legendary_engine.base.text import decode_ends

_END_BYTES = 2_000_000


def read_text(name: str) -> str:
    """Reads a file, or stdin for `-`. Of a huge one, only both ends, as a hook would."""
    try:
        with sys.stdin.buffer if name == "-" else open(name, "rb") as stream:
            return decode_ends(stream, _END_BYTES)
    except OSError as error:
        raise Refused(f"cannot read {name} ({error.strerror}); check the path") from None
