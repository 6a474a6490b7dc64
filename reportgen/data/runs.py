"""Finds subtotals that no label gives away: rows that are the sum or the mean of the rows right above or below."""

import math

import numpy as np

from reportgen.arrays import Array
from reportgen.data.matching import last_digit, two_best

FIRST_ROWS = 400  # the whole table is searched only if these have such rows
_LONGEST_RUN = 60
_TELLING = 1e-4  # the chance of one match
_BEYOND_CHANCE = 1e-6


@np.errstate(all="ignore")
def unlabelled_subtotals(numbers: Array) -> Array:
    """The positions of such rows among these rows of numbers, if there are more than chance gives."""
    chances = np.minimum(_matches(numbers), _matches(numbers[::-1])[::-1])
    hits = np.flatnonzero(chances < _TELLING)
    if len(hits) < 2:
        return hits[:0]
    expected = 4 * len(numbers) * float(np.median(chances[hits]))
    is_rare = len(hits) * math.log(expected) - math.lgamma(len(hits) + 1) < math.log(_BEYOND_CHANCE)
    # Where one column is a multiple of another, rows match far more often, in any order.
    shuffled = np.random.default_rng(0).permutation(numbers)
    by_chance = sum((_matches(rows) < _TELLING).sum() for rows in (shuffled, shuffled[::-1]))
    return hits if is_rare and len(hits) > 4 * by_chance else hits[:0]


def _matches(numbers: Array) -> Array:
    """For each row, the least chance of a match with a run of rows above it; 1 if there is none."""
    values, digit = np.nan_to_num(numbers), last_digit(numbers)
    totals, filled = np.cumsum(np.vstack([0 * values[:1], values]), axis=0), (values != 0).sum(axis=1)
    rounding, steps = 0.51 * np.minimum(digit, 1), np.abs(np.diff(values, axis=0, prepend=np.nan))
    # A mean says little where neighbours are alike, and any length of run could give it.
    as_sum = digit / np.abs(values)
    as_mean = np.fmin(1, 5 * digit / np.minimum(np.minimum(steps, np.abs(values)), np.std(values, axis=0)))
    best = np.ones(len(values))
    for run in range(2, min(_LONGEST_RUN, len(values) - 1) + 1):
        sums, own = totals[run:-1] - totals[: -run - 1], values[run:]
        for expected, chances, share in ((sums, as_sum, 0.5), (sums / run, as_mean, 0.99)):
            fits = (np.abs(own - expected) <= rounding[run:]) & (own != 0)
            rows = np.flatnonzero(fits.sum(axis=1) > np.maximum(1, share * filled[run:]))
            if len(rows):
                chance = two_best(np.where(fits[rows], chances[run + rows], 1))
                best[run + rows] = np.minimum(best[run + rows], chance)
    return best
