"""How well each suspect adds up, as the chance that an observation would match as well to its last digit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Array
from reportgen.data.suspects import Suspects


@dataclass(frozen=True)
class Rest:
    """The statistics of the observations. Sums, counts and `largest` are for each suspect, and leave it out."""

    sums: Array
    counts: Array
    largest: Array
    low: Array
    high: Array
    spread: Array

    @staticmethod
    def of(suspects: Suspects, left_out: Array) -> "Rest":
        """The statistics of all rows but the suspects that `left_out` marks."""
        own = np.where(left_out[:, None], np.nan, suspects.values)
        total = suspects.sums_above.sum(axis=0) + np.nansum(own, axis=0)
        count = suspects.counts_above.sum(axis=0) + (~np.isnan(own)).sum(axis=0)
        squares = suspects.squares.sum(axis=0) + np.nansum(own**2, axis=0) - total**2 / count
        peaks = np.vstack([np.abs(own), np.maximum(-suspects.lows, suspects.highs)])
        second, first = np.sort(np.nan_to_num(peaks, neginf=0), axis=0)[-2:]
        return Rest(
            total - np.nan_to_num(own),
            np.where(np.isnan(own), count, count - 1),
            np.asarray(np.where(np.abs(own) == first, second, first)),
            np.nanmin(np.vstack([own, suspects.lows]), axis=0),
            np.nanmax(np.vstack([own, suspects.highs]), axis=0),
            np.sqrt(squares / (count - 1)),
        )


class Matches:
    """The best match of each suspect so far. `named` marks the rows whose label names each further statistic."""

    def __init__(self, suspects: Suspects, is_labelled: Array, is_single: Array, named: Mapping[str, Array]) -> None:
        self._suspects, self._is_labelled, self._is_single, self._named = suspects, is_labelled, is_single, named
        self._digit = last_digit(suspects.values)
        self.filled = np.maximum(1, (~np.isnan(suspects.values)).sum(axis=1))
        # A group's mean is only a hint, since its rows may simply be alike.
        self.proof, self.hint = np.ones(len(is_single)), np.ones(len(is_single))
        self.adds_up, self.covers_all_above = np.zeros_like(is_single), np.zeros_like(is_single)

    def compare(self, left_out: Array) -> None:
        """Holds the suspects against all the rows above, below and around them, and the groups that they divide."""
        suspects, rest = self._suspects, Rest.of(self._suspects, left_out)
        # Each of these has sums in its first layer and counts in its second.
        own = np.where(left_out[:, None], 0, [np.nan_to_num(suspects.values), ~np.isnan(suspects.values)])
        above = np.cumsum(own + np.array([suspects.sums_above, suspects.counts_above]), axis=1) - own
        others = np.array([rest.sums, rest.counts])
        statistics = {"low": rest.low, "high": rest.high, "count": rest.counts, "sd": rest.spread}
        statistics["variance"] = rest.spread**2
        named = np.select([self._named[key][:, None] for key in statistics], list(statistics.values()), np.nan)
        at = np.flatnonzero(self._is_single)
        self.covers_all_above[at] |= self._match(at, above[:, at], rest.spread, named[at])
        for totals in (others, others - above):
            self._match(at, totals[:, at], rest.spread, named[at])
        at = np.flatnonzero(left_out)
        for totals in _groups(np.diff(above[:, at], axis=1, prepend=0, append=(others + own)[:, -1:])):
            self._match(at, totals, rest.spread, None)

    def _match(self, at: Array, totals: Array, spread: Array, named: Array | None) -> Array:
        """Records how well these suspects match, and returns whether all their numbers do. A group has no `named`."""
        sums, counts = totals
        values, digit = self._suspects.values[at], self._digit[at]
        rounding, sizes, gaps = np.minimum(digit, 1), np.abs(values), np.abs(values - sums)
        # The rows may have been rounded after they were added up.
        is_sum = gaps <= rounding * np.where(counts > 2, np.sqrt(counts), 0.51) + 1e-9 * sizes
        other_gaps = np.fmin(np.abs(values - sums / counts), np.nan if named is None else np.abs(values - named))
        is_other = other_gaps <= 0.6 * rounding + 1e-9 * sizes
        adds_up = (is_sum | is_other).sum(axis=1) == self.filled[at]
        as_sum = np.where(is_sum & (counts > 1), np.maximum(2 * gaps, digit) / sizes, 1)
        as_other = np.where(is_other & (counts > 1) & adds_up[:, None], digit / np.minimum(sizes, spread), 1)
        by_sums, by_any = _together(as_sum, self.filled[at]), _together(np.fmin(as_sum, as_other), self.filled[at])
        proof = by_sums if named is None else np.where(self._is_labelled[at], by_any, by_sums)
        self.proof[at], self.hint[at] = np.minimum(self.proof[at], proof), np.minimum(self.hint[at], by_any)
        self.adds_up[at] |= adds_up
        return np.asarray(adds_up & (counts > 1).any(axis=1))


def _groups(between: Array) -> Iterator[Array]:
    """The totals of the group above each dividing row, which rows in succession share, and of the one below it."""
    has_rows = np.asarray(between[1, :-1].any(axis=1))
    yield between[:, np.maximum.accumulate(np.where(has_rows, np.arange(len(has_rows)), 0))]
    yield between[:, 1:]


def _together(chances: Array, tries: Array) -> Array:
    return two_best(np.fmin(1, chances * tries[:, None]))


def two_best(chances: Array) -> Array:
    """The product of each row's two least chances. Columns may repeat one another, so no more of them count."""
    return np.asarray(np.sort(chances, axis=1)[:, :2].prod(axis=1))


def last_digit(values: Array) -> Array:
    """The place of each value's last digit that is not zero."""
    places = np.where(values == 0, 1, 1e-9 * np.abs(values))
    for place in 10.0 ** np.arange(-8, 10):
        whole = np.round(values / place)
        places = np.where((whole != 0) & (np.abs(values / place - whole) < 1e-6), np.maximum(place, places), places)
    return places
