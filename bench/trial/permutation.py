"""The permutation test."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Sequence
from fractions import Fraction

EXACT_UP_TO = 3_000_000
"""Ways to relabel the trials. That covers twelve in each arm."""
_SAMPLES = 100_000


def p_greater(first: Sequence[int], second: Sequence[int]) -> Fraction:
    """The one-sided p for the first mean exceeding the second by at least as much as it does.

    With the pool fixed, the difference of means grows with the first group's sum, so whole sums
    are compared and no rounding can break a tie.
    """
    pool, size, observed = [*first, *second], len(first), sum(first)
    ways = math.comb(len(pool), size)
    if ways <= EXACT_UP_TO:
        sums = map(sum, itertools.combinations(pool, size))
        return Fraction(sum(total >= observed for total in sums), ways)
    chance = random.Random(0)
    extreme = sum(sum(chance.sample(pool, size)) >= observed for _ in range(_SAMPLES))
    return Fraction(extreme + 1, _SAMPLES + 1)  # the observed labelling is one of them
