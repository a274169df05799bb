"""The prefilter: one small file that tells a hook which memories an event could concern.

Nearly every hook call has nothing to say, and must find that out without SQLite. So each reason
to deliver a memory is reduced to a key of three hashed words, all of which the event must have:
a trigger's rarest words, a rule's longest, or the path of an anchor. Keys are sorted by their first
word and searched in place through `mmap`, so a lookup costs the same for ten memories as for ten
thousand. A key that matches proves nothing; the real matching follows.

    first line   the listing of the memory files that the keys were built from, as JSON
    then         4 columns of uint32: first, second and third word, and the hash of the memory's id
"""

from __future__ import annotations

import mmap
import os
from bisect import bisect_left
from zlib import crc32

from legendary_engine.base import __version__, files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.index import CACHE_FORMAT
from legendary_engine.index.store_listing import ALWAYS_LIST_UP_TO, StoreListing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from legendary_engine.model.events import Run
    from legendary_engine.prompts.scoring import Query

Key = tuple[int, ...]

NAME = f"prefilter-{__version__}-{CACHE_FORMAT}"
ANY_OUTPUT = b"\0output"
IN_COMMAND, IN_EDIT = b"\0$", b"\0+"
"""Marks that set a rule's words apart from those of triggers. Alone, each stands for any text."""
_IN_PROMPT = b"\0?"

_MAX_PROMPT_ROWS = 3_000
_MAX_PROMPT_CANDIDATES = 6


def id_hash(memory_id: str) -> int:
    return crc32(memory_id.encode("utf-8", "replace"))


def key(words: Sequence[bytes], memory_id: str) -> Key:
    return *map(crc32, [*words, *words, *words][:3]), id_hash(memory_id)


def rule_keys(mark: bytes, words: list[bytes], memory_id: str) -> list[Key]:
    """Give a rule's key, and one that tells a hook that there are such rules at all."""
    return [key([mark + word for word in words or [b""]], memory_id), key([mark * 2], memory_id)]


def prompt_keys(terms: Iterable[str], memory_id: str) -> list[Key]:
    """Give a key for each term by which a prompt may find a memory, and one that counts it."""
    return [key([_prompt_word(term)], memory_id) for term in ("", *terms)]


def _prompt_word(term: str) -> bytes:
    return _IN_PROMPT + term.encode("utf-8", "replace")


def anchor_words(file: str) -> list[bytes]:
    """Give the words of an anchor: its path, or a glob's folder and any fixed extension."""
    fixed = file.replace("?", "*").partition("*")[0]
    if fixed == file:
        return [_path_word(file.rstrip("/").removesuffix("."))]
    extension = _extension(file)
    is_fixed = "." in file.rpartition("/")[2] and not {*b"*?"} & {*extension}
    return [_path_word(fixed.rpartition("/")[0]), *([extension] if is_fixed else [])]


def _path_word(path: str) -> bytes:
    return b"/" + path.encode("utf-8", "replace")


def _extension(path: str) -> bytes:
    return b"." + path.rpartition(".")[2].encode("utf-8", "replace")


class Prefilter:
    """Looks up an event's words, and gives the id hashes of the memories that may apply."""

    def __init__(self, columns: memoryview) -> None:
        self._columns = columns
        self._numbers = columns.cast("I")
        self._count = len(self._numbers) // 4

    @classmethod
    def build(cls, keys: Iterable[Key]) -> Prefilter:
        from array import array

        columns = [array("I", column) for column in zip(*sorted(keys), strict=True)]
        return cls(memoryview(b"".join(columns)))

    @classmethod
    def open(cls, layout: Layout) -> Prefilter | None:
        """Map the saved one. None if it is missing, damaged, or older than the memory files."""
        try:
            descriptor = files.open_regular(layout.cache_file(NAME, create=False))
            try:
                data = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
            finally:
                os.close(descriptor)
            header = data.readline()
            size, *fields = standins.json_loads(header.decode())
            prefilter, listing = cls(memoryview(data)[len(header) :]), StoreListing(*fields)
            confirmed = listing.confirmed(layout) if len(prefilter._columns) == size else None
        except (OSError, ValueError, TypeError):
            return None
        if confirmed and listing.count > ALWAYS_LIST_UP_TO and not listing.is_recent:
            prefilter.save(layout, confirmed)
        return prefilter if confirmed else None

    def save(self, layout: Layout, listing: StoreListing) -> None:
        header = standins.json_dumps([len(self._columns), *listing.astuple()]).encode()
        aligned = header.ljust(len(header) // 4 * 4 + 3) + b"\n"
        try:
            files.write(layout.cache_file(NAME), aligned + self._columns, durable=False)
        except OSError:  # a read-only checkout does without
            pass

    @staticmethod
    def discard(layout: Layout) -> None:
        try:
            os.unlink(layout.cache_file(NAME, create=False))
        except OSError:
            pass

    def for_files(self, paths: list[str]) -> set[int]:
        found: set[int] = set()
        for parts in (path.split("/") for path in set(paths)):
            above = [_path_word("/".join(parts[:depth])) for depth in range(len(parts) + 1)]
            found |= self._lookup([*above, *map(_extension, parts)])
        return found

    def for_run(self, run: Run) -> set[int]:
        from legendary_engine.triggers.output_words import words

        return self._lookup([ANY_OUTPUT, *words(run.output)]) if run.output else set()

    def for_command(self, line: str) -> set[int]:
        if not (line and self._rows(IN_COMMAND * 2)):
            return set()
        from legendary_engine.rules.key_words import words_in_command

        return self._lookup(IN_COMMAND + word for word in (b"", *words_in_command(line)))

    def for_new_text(self, text: str) -> set[int]:
        """Find the memories whose `avoid` a text may hold."""
        if not (text and self._rows(IN_EDIT * 2)):
            return set()
        from legendary_engine.rules.key_words import words_in

        return self._lookup(IN_EDIT + word for word in (b"", *words_in(text)))

    def query_for(self, prompt: str) -> Query:
        from legendary_engine.prompts import scoring, terms

        counts = {term: len(self._rows(_prompt_word(term))) for term in terms.of_prompt(prompt)}
        return scoring.weigh(counts, len(self._rows(_prompt_word(""))))

    def for_prompt(self, query: Query) -> set[int]:
        """Find the few memories that are filed under the most weight of a prompt's terms."""
        from legendary_engine.prompts.scoring import LEAST_SHARED

        shared: dict[int, float] = {}
        weights, ids, room = query.weights, self._numbers[3 * self._count :], _MAX_PROMPT_ROWS
        for term in sorted(weights, key=weights.__getitem__, reverse=True):
            rows = self._rows(_prompt_word(term))
            if len(rows) <= room:
                room -= len(rows)
                for memory in ids[rows.start : rows.stop]:
                    shared[memory] = shared.get(memory, 0) + weights[term]
        best = sorted(shared, key=shared.__getitem__, reverse=True)[:_MAX_PROMPT_CANDIDATES]
        return {memory for memory in best if shared[memory] >= LEAST_SHARED}

    def _rows(self, first_word: bytes) -> range:
        word = crc32(first_word)
        start = bisect_left(self._numbers, word, 0, self._count)
        return range(start, bisect_left(self._numbers, word + 1, start, self._count))

    def _lookup(self, words: Iterable[bytes]) -> set[int]:
        """Find the memories that have a key whose words are all among these."""
        numbers, count = self._numbers, self._count
        hashes = set(map(crc32, words))
        found = set()
        for word in hashes:
            row = bisect_left(numbers, word, 0, count)
            while row < count and numbers[row] == word:
                if numbers[count + row] in hashes and numbers[2 * count + row] in hashes:
                    found.add(numbers[3 * count + row])
                row += 1
        return found
