"""Cuts text into words. Memories and queries go through the same rules, and lose all syntax."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

HIRAGANA = "\u3041-\u309f"
_UNSPACED_SCRIPTS = (
    "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff",  # Han
    HIRAGANA,
    "\u30a1-\u30fa\u30fc-\u30ff",  # Katakana
    "\uac00-\ud7a3",  # Hangul has spaces, but its particles cling to the word before
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3",  # Thai, Lao, Burmese, Khmer
)
_RUN = "(" + "|".join(f"[{script}]+" for script in _UNSPACED_SCRIPTS) + ")"
"""Slow to compile, so that waits for the first text that is not ASCII."""
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u00ad\u200c\u200d]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LETTER = r"[\w\u0900-\u0963\u0966-\u0dff]"  # `\w` leaves out the vowel signs of Indic scripts
_LANGUAGE_NAME = r"[A-Za-z](?:\+\+(?![A-Za-z_])|#(?![\w{]))"  # C++, C#, F#
_NAME = re.compile(rf"{_LANGUAGE_NAME}|{_LETTER}+(?:(?:-|(?<=\d)\.(?=\d)){_LETTER}+)*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")
_NUMBERED = re.compile(r"([a-z]+)(\d[\d.]*)|(\d[\d.]*)([a-z]+)")
_ID = re.compile(r"\Amem-(?=[0-9a-f]+\Z)", re.IGNORECASE)
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | dict(zip("ךםןףץ", "כמנפצ", strict=True))  # Hebrew's final letters
)
_MAX_WORD = 64
_MAX_NAME = 256


def names(text: str) -> list[str]:
    """Split text into words, identifiers and runs of an unspaced script, without accents."""
    if "\x1b" in text:
        text = _COLOUR.sub("", text)
    if text.isascii():
        return _NAME.findall(text)
    found: list[str] = []
    for place, piece in enumerate(re.split(_RUN, _without_marks(text))):
        found += [piece] if place % 2 else _NAME.findall(piece)
    return found


def is_unspaced(name: str) -> bool:
    return not name.isascii() and bool(re.match(_RUN, name))


def is_latin(word: str) -> bool:
    return word < "\u0370"  # where Greek starts


def folded(text: str) -> str:
    """Spell text as its words are spelt: in lower case, and without accents."""
    return _without_marks(text).casefold().translate(_UNACCENTED)


def whole(name: str) -> str:
    """Give the one word that `SyncWorker`, `sync_worker` and `sync-worker` all spell."""
    return _folded(_ID.sub("", name[:_MAX_NAME]).replace("_", "").replace("-", ""))


def parts(name: str) -> list[str]:
    """Split a name into words. In a script without spaces, each pair of characters is one."""
    if is_unspaced(name):
        return [name[at : at + 2] for at in range(max(1, len(name) - 1))]
    found: list[str] = []
    spaced = _HUMP.sub(" ", _ID.sub("", name[:_MAX_NAME])).replace("_", " ").replace("-", " ")
    for piece in spaced.split():
        word = _folded(piece)
        numbered = _NUMBERED.fullmatch(word)
        found += filter(None, numbered.groups()) if numbered else [word]
    return found


@lru_cache(maxsize=50_000)
def spellings(name: str) -> tuple[str, ...]:
    """Give every word by which a name can be found."""
    found = parts(name)
    if is_unspaced(name):
        return (*found, *name) if len(name) > 1 else (name,)
    return (*found, whole(name)) if len(found) > 1 else tuple(found)


def words(text: str) -> list[str]:
    return [word for name in names(text) for word in spellings(name)]


def is_code(name: str) -> bool:
    return "_" in name.strip("_") or name.endswith(("+", "#")) or bool(_HUMP.search(name))


def _without_marks(text: str) -> str:
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", text)))


def _folded(word: str) -> str:
    word = word[:_MAX_WORD].casefold()
    return word if word.isascii() else word.translate(_UNACCENTED)
