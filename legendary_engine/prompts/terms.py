"""Cuts prompts and memories into the terms by which they are compared.

Search's stemmers take longer to import than a whole hook call may. A word's first letters, less an
English ending, do well enough here, and in any language that inflects at the end.
"""

from __future__ import annotations

from legendary_engine.prompts.everyday_words import CHATTER, EVERYDAY_NAMES, EVERYDAY_WORDS
from legendary_engine.prompts.foreign_grammar import FOREIGN_GRAMMAR
from legendary_engine.words.stop_words import STOP_WORDS, UNSPACED_STOP_WORDS, VAGUE_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.model.memory import Memory

NAME_MARK = "="
"""Starts the term of a name as a whole, such as `max_retries` or `settings.json`."""

_STEM_LETTERS = 7
_OPENING_WORDS, _CLOSING_WORDS = 80, 30
_MAX_NAME_CHARS, _MAX_TITLE_CHARS, _MAX_BODY_CHARS = 80, 200, 500
_MAX_NAMES_IN_BODY = 8
_LAST_HIRAGANA = "\u309f"
"""Japanese writes its grammar in hiragana."""
_JOINERS = "_-."
_SEPARATORS = str.maketrans(dict.fromkeys("!\"#$%&'()*+,/:;<=>?@[\\]^`{|}~’“”", " "))
_ENDINGS = (
    *("ations", "ation", "ating", "ated", "ates", "ate"),
    "ings",
    "ing",
    "ies",
    "ied",
    "ed",
    "ly",
)


def of_prompt(prompt: str) -> list[str]:
    return of_text(" ".join(_ends(prompt)))


def _ends(prompt: str) -> list[str]:
    """Give the words at both ends of a prompt, less links. The middle of a long one was pasted."""
    words = prompt.split()
    del words[_OPENING_WORDS:-_CLOSING_WORDS]
    return [word[:_MAX_TITLE_CHARS] for word in words if "://" not in word]


def of_title(memory: Memory) -> list[str]:
    return of_text(memory.title[:_MAX_TITLE_CHARS])


def of_body(memory: Memory) -> list[str]:
    return of_text(memory.body[:_MAX_BODY_CHARS])


def of_subject(memory: Memory, body: list[str]) -> list[str]:
    """Give the terms of what a memory is filed under, beside its title. `body` is `of_body`'s."""
    places = [anchor.symbol or anchor.file.rpartition("/")[2] for anchor in memory.anchors[:5]]
    names = [term for term in body if term[0] == NAME_MARK][:_MAX_NAMES_IN_BODY]
    return of_text(" ".join([*places, *memory.tags[:10], *memory.commands[:5]])) + names


def of_text(text: str) -> list[str]:
    """Give terms in order, without the words of grammar."""
    text = text.translate(_SEPARATORS)
    if not text.isascii():
        text = _set_apart(text)
    names = [piece.strip(_JOINERS) for piece in text.split() if piece not in _IGNORED]
    return [term for name in names for term in _of_name(name)]


def _of_name(name: str) -> list[str]:
    parts = [name.lower()] if name.isalpha() and name[1:].islower() else _parts(name)
    whole = [NAME_MARK + "".join(parts)] if len(parts) > 1 and not name[0].isdigit() else []
    return whole + [_stem(part) for part in parts if part not in _IGNORED and len(part) > 1]


def as_typed(found: tuple[str, ...], prompt: str) -> list[str]:
    """Give the words of a prompt that some of its terms came from."""
    words = dict.fromkeys(" ".join(_ends(prompt)).translate(_SEPARATORS).split())
    return [word.strip(_JOINERS) for word in words if not set(found).isdisjoint(of_text(word))]


def is_everyday(term: str) -> bool:
    """Whether a term says little. Most pairs of Chinese or Japanese characters are no word."""
    return term in _EVERYDAY or term.isdigit() or _is_unspaced(term[0])


def _parts(name: str) -> list[str]:
    """Split `maxRetries`, `max_retries` or `max-retries` into its words."""
    letters = ""
    for before, char in zip(" " + name, name[:_MAX_NAME_CHARS], strict=False):
        letters += " " if char in _JOINERS else " " * (char.isupper() and before.islower()) + char
    return letters.casefold().split()


def _set_apart(text: str) -> str:
    """Blank the punctuation of other scripts, and cut those without spaces into pairs."""
    for word in _UNSPACED_GRAMMAR:
        text = text.replace(word, " ")
    pieces = []
    for char, following in zip(text, text[1:] + " ", strict=True):
        if _is_unspaced(char):
            is_word = _is_unspaced(following) and max(char, following) > _LAST_HIRAGANA
            pieces.append(f" {char}{following} " if is_word else " ")
        else:
            is_vowel_sign = "\u0300" <= char < "\u2000"
            pieces.append(char if char.isalnum() or char in _JOINERS or is_vowel_sign else " ")
    return "".join(pieces)


def _is_unspaced(char: str) -> bool:
    return char >= "\u3040" and char.isalpha()


def _stem(word: str) -> str:
    if not word.isascii():
        return word[: max(4, min(len(word) - 1, _STEM_LETTERS - 1))]
    if word.endswith(_ENDINGS):
        for ending in _ENDINGS:
            if word.endswith(ending) and len(word) - len(ending) >= 3:
                word = word[: -len(ending)]
                break
    elif word[-1] == "s" and len(word) > 2 and word[-2] not in "su":
        word = word[:-1]
    if len(word) > 3 and (word[-1] in "ey" or word[-1] == word[-2]):
        word = word[:-1]
    return word[:_STEM_LETTERS]


_IGNORED = STOP_WORDS | CHATTER | FOREIGN_GRAMMAR
_UNSPACED_GRAMMAR = sorted(UNSPACED_STOP_WORDS, key=lambda word: (-len(word), word))
_EVERYDAY = {*map(_stem, EVERYDAY_WORDS | VAGUE_WORDS), *(NAME_MARK + n for n in EVERYDAY_NAMES)}
