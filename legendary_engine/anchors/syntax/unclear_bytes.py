"""Finds characters that one compiler reads as code and another as part of a comment or string."""

import re

from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.nodes import Span

# A file that is not Unicode is read as Latin-1, so each of its high bytes is two bytes here.
_HIGH = rb"[\xc2\xc3][\x80-\xbf]"
_SECOND_BYTE = rb"[][{}|`\\]"
"""In Shift-JIS, Big5 and GBK, these may be the second byte of a character."""
_HIDDEN_BREAKS = {
    **dict.fromkeys(("javascript", "typescript", "tsx"), rb"\xe2\x80[\xa8\xa9]"),
    "c_sharp": rb"\xe2\x80[\xa8\xa9]|\xc2\x85",
    "java": rb"\\u+00(?i:0[ad]|2[af])",
}
"""What ends a comment, though an editor shows no end."""


def clarified(source: bytes, language: Language, is_unicode: bool) -> tuple[bytes, list[Span]]:
    """Returns the reading that shows most code, with no byte moved, and the unclear places."""
    patterns = [rb"\r"] * (b"\r" in source) + [_HIGH + _SECOND_BYTE] * (not is_unicode)
    if language.name == "java" or not source.isascii():
        patterns += filter(None, [_HIDDEN_BREAKS.get(language.name)])
    spans = [found.span() for pattern in patterns for found in re.finditer(pattern, source)]
    if spans and not is_unicode:
        pairs = re.compile(rb"(?m)(%b)(?:%b(?!\\$)|%b)" % (_HIGH, _HIGH, _SECOND_BYTE))
        source = pairs.sub(lambda pair: pair[0] if pair[0][-1] > 127 else pair[1] + b"_", source)
    return source.replace(b"\r", b"\n"), spans
