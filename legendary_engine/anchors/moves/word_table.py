"""Records which versions of files hold which words, for a whole batch of move queries."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from legendary_engine.anchors.moves.queries import Phrase

Versions = int
"""A set of versions, with one bit for each. Thousands are intersected in a microsecond."""

_WEIGHT_STEPS = 1 << 10


class WordTable:
    def __init__(self, phrases: frozenset[Phrase]) -> None:
        """Records only these phrases."""
        self._wanted_phrases = phrases
        self._holders: dict[bytes, Versions] = defaultdict(int)
        self._phrases: dict[int, frozenset[Phrase]] = {}
        self.files: list[str] = []
        """The file of each version, by its number."""

    def add(self, file: str, words: Iterable[bytes]) -> int:
        """Records a version of a file, and returns its number."""
        bit, holders = 1 << len(self.files), self._holders
        for word in words:
            holders[word] |= bit
        self.files.append(file)
        return len(self.files) - 1

    def holding(self, words: Iterable[bytes], among: Versions) -> Versions:
        for word in words:
            among &= self._holders[word]
        return among

    def phrases(self, number: int, read: Callable[[str], list[bytes]]) -> frozenset[Phrase]:
        """Returns the wanted phrases of a version. `read` lists a file's words in their order."""
        if number not in self._phrases:
            pairs = pairwise(read(self.files[number]))
            self._phrases[number] = self._wanted_phrases.intersection(pairs)
        return self._phrases[number]

    def totals(self, weights: dict[bytes, float]) -> list[Versions]:
        """Adds up, for all versions at once, the weights (0 to 1) of the words that each holds.

        Returns the totals' binary digits, lowest first, each as the set of versions that have it.
        """
        digits: list[Versions] = [0] * (len(weights) * _WEIGHT_STEPS).bit_length()
        for word, weight in weights.items():
            steps, holders, carry = round(weight * _WEIGHT_STEPS), self._holders[word], 0
            for place, digit in enumerate(digits):
                added = holders if steps >> place & 1 else 0
                digits[place] = digit ^ added ^ carry
                carry = (digit & added) | (carry & (digit | added))
        return digits

    def ranked(self, among: Versions, totals: list[Versions]) -> Iterator[int]:
        """Yields the numbers of some versions, by falling total and then by file."""
        pending = [(among, len(totals))] if among else []
        while pending:
            group, place = pending.pop()
            if place and group.bit_count() > 1:
                higher = group & totals[place - 1]
                pending += [(part, place - 1) for part in (group ^ higher, higher) if part]
            else:
                yield from sorted(_numbers_in(group), key=self.files.__getitem__)


def _numbers_in(versions: Versions) -> Iterator[int]:
    while versions:
        yield (number := versions.bit_length() - 1)
        versions ^= 1 << number
