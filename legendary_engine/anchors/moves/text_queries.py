"""Looks for a range of lines, or for a whole file, that has moved."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.moves.queries import CodeMatch, MoveQuery
from legendary_engine.anchors.moves.vocabulary import MAX_FILE_BYTES, words_in, words_of
from legendary_engine.anchors.ranges.realign import realign
from legendary_engine.anchors.verdicts.judging import check, is_fresh
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Lines


class RangeQuery(MoveQuery):
    _passage: Sequence[str] = ()

    def find_original(self, old: Outline) -> CodeMatch | None:
        lines = check(old, self.anchor).lines
        return _passage(old, lines) if lines else None

    def set_original(self, original: CodeMatch, holder: Outline) -> None:
        super().set_original(original, holder)
        self.required &= _code_words(holder, original.lines)
        first, last = original.lines or (1, 0)
        self._passage = holder.lines[first - 1 : last]

    def find_in(self, outline: Outline) -> list[CodeMatch]:
        if copies := self._copies(outline):
            return [replace(_passage(outline, copies[0]), exact=True, copies=len(copies))]
        alike = realign(self._passage, (1, len(self._passage)), outline.lines)
        return [_passage(outline, alike)] if alike else []

    def _copies(self, outline: Outline) -> list[Lines]:
        """Finds the first and the last copy of the range in a file."""
        if self.original and not self.required.issubset(words_of(outline.text)):
            return []
        if not self.is_provable:
            found = check(outline, self.anchor.replace(symbol=None))
            return [found.lines] if found.verdict == "fresh" and found.lines else []
        first, last = self.anchor.lines or (1, 1)
        ends = ((line, line + last - first) for line in (1, len(outline.lines)))
        nearest = (outline.find_range(self.anchor.replace(lines=lines)) for lines in ends)
        return list(dict.fromkeys(filter(None, nearest)))


class FileQuery(MoveQuery):
    def find_original(self, old: Outline) -> CodeMatch:
        return _whole(old)

    def set_original(self, original: CodeMatch, holder: Outline) -> None:
        super().set_original(original, holder)
        self.required &= _code_words(holder, None)
        if holder.is_binary or len(holder.data) > MAX_FILE_BYTES:
            self.required = frozenset(words_in(holder.data))
            self.words = dict.fromkeys(self.required, 1.0)
            self.size = len(holder.data)

    def find_in(self, outline: Outline) -> list[CodeMatch]:
        exact = is_fresh(outline, self.anchor.replace(lines=None, symbol=None))
        return [replace(_whole(outline), exact=exact)]


def _passage(outline: Outline, lines: Lines) -> CodeMatch:
    rows = outline.lines[lines[0] - 1 : lines[1]]
    context = fingerprints.context_hash(outline.context_at(lines))
    return CodeMatch(outline.file, None, lines, _tokens(rows), context=context)


def _whole(outline: Outline) -> CodeMatch:
    folder, name = posixpath.split(outline.file)
    if outline.is_binary:
        tokens = tuple(word.decode() for word in words_in(outline.data))
        return CodeMatch(outline.file, None, None, tokens, name, folder)
    context = fingerprints.context_hash(outline.context_at(None))
    return CodeMatch(
        outline.file, None, None, _tokens(outline.lines), name, folder, context=context
    )


def _tokens(rows: list[str]) -> tuple[str, ...]:
    """Splits lines into words, which serve as tokens for ranges and files."""
    return tuple(word.decode("utf-8", "replace") for word in words_of("\n".join(rows)))


def _code_words(outline: Outline, lines: Lines | None) -> set[bytes]:
    """Collects the words outside comments, since a copy need not have the comments."""
    syntax = outline.syntax
    if not syntax or syntax.is_all_read_as_text:
        return set(words_of(outline.text))
    first, last = lines or (1, len(outline.lines))
    start, end = (len("\n".join(outline.lines[:row]).encode()) for row in (first - 1, last))
    return {
        text.encode()
        for text, at, _ in syntax.file_tokens()
        if start <= at < end and text.isidentifier()
    }
