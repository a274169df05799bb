"""The gate: one small file that tells a hook which memories an event could possibly concern.

Nearly every hook call has nothing to say, and must find that out without SQLite. So each reason
to deliver a memory is reduced to a *cue* of three hashed words, all of which the event must have:
a trigger's rarest words, or the path of an anchor. Cues are sorted by their first word and
searched in place through `mmap`, so a lookup costs the same for ten memories as for ten thousand.
A cue that matches proves nothing; the real matching follows.

    first line   the survey of the memory files that the cues were built from, as JSON
    then         4 columns of uint32: first, second and third word, and the memory's token
"""

from __future__ import annotations

import mmap
import os
from _bisect import bisect_left
from zlib import crc32

from legendary_engine.base import __version__, files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.index import CACHE_FORMAT
from legendary_engine.index.survey import ALWAYS_LIST_UP_TO, Survey

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from legendary_engine.model.events import Run

Cue = tuple[int, int, int, int]

NAME = f"gate-{__version__}-{CACHE_FORMAT}"
ANY_COMMAND = b"\0command"


def token(memory_id: str) -> int:
    return crc32(memory_id.encode("utf-8", "replace"))


def cue(words: Sequence[bytes], memory_id: str) -> Cue:
    first, second, third = map(crc32, [*words, *words, *words][:3])
    return first, second, third, token(memory_id)


def anchor_words(file: str) -> list[bytes]:
    """A file or folder is its path. A glob is the folder before it, and its extension if fixed."""
    fixed = file.replace("?", "*").partition("*")[0]
    if fixed == file:
        return [_path_word(file.rstrip("/").removesuffix("."))]
    extension = _extension(file)
    is_fixed = "." in file.rpartition("/")[2] and not {*b"*?"} & {*extension}
    return [_path_word(fixed.rpartition("/")[0]), *([extension] if is_fixed else [])]


def file_words(file: str) -> list[bytes]:
    """Those of every anchor that could cover the file."""
    parts = file.split("/")
    above = [_path_word("/".join(parts[:depth])) for depth in range(len(parts) + 1)]
    return [*above, *map(_extension, parts)]


def _path_word(path: str) -> bytes:
    return b"/" + path.encode("utf-8", "replace")


def _extension(path: str) -> bytes:
    return b"." + path.rpartition(".")[2].encode("utf-8", "replace")


class Gate:
    def __init__(self, columns: memoryview) -> None:
        self._columns = columns
        self._numbers = columns.cast("I")
        self._count = len(self._numbers) // 4

    @classmethod
    def build(cls, cues: Iterable[Cue]) -> Gate:
        from array import array

        columns = [array("I", column) for column in zip(*sorted(cues), strict=True)]
        return cls(memoryview(b"".join(columns)))

    @classmethod
    def open(cls, layout: Layout) -> Gate | None:
        """None if there is no gate, it is damaged, or the memory files have changed since."""
        try:
            descriptor = files.open_regular(layout.cache_file(NAME, create=False))
            try:
                data = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
            finally:
                os.close(descriptor)
            header = data.readline()
            size, *fields = standins.json_loads(header.decode())
            gate, survey = cls(memoryview(data)[len(header) :]), Survey(*fields)
            confirmed = survey.holds(layout) if len(gate._columns) == size else None
        except (OSError, ValueError, TypeError):
            return None
        if confirmed and survey.count > ALWAYS_LIST_UP_TO and not survey.is_recent:
            gate.save(layout, confirmed)
        return gate if confirmed else None

    def save(self, layout: Layout, survey: Survey) -> None:
        header = standins.json_dumps([len(self._columns), *survey.astuple()]).encode()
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

    def tokens_for_files(self, paths: list[str]) -> set[int]:
        return {found for path in set(paths) for found in self.tokens(file_words(path))}

    def tokens_for_run(self, run: Run) -> set[int]:
        from legendary_engine.triggers.output_words import words

        return self.tokens([ANY_COMMAND, *words(run.output)]) if run.output else set()

    def tokens(self, words: Iterable[bytes]) -> set[int]:
        """Those of the memories that have a cue whose words are all among these."""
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
