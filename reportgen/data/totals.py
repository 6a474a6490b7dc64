"""Tells summaries from observations, by the chance that an observation would add up as well as they do."""

import re
from collections.abc import Iterator

import numpy as np

from reportgen.arrays import Array
from reportgen.data.suspects import MEAN, SPREAD, TOTAL, UNCHECKED, Suspects
from reportgen.formula.names import fold

_PROOF, _DOUBT = 1e-6, 1e-4  # chances below which a row is set aside, and refused
_LABEL_PROOF = 1e-2  # with a label that no observation has
_NEVER_A_NAME = rf"{TOTAL}|(grand )?(avg|means?)|grand average|mittelwert|standard deviation|{UNCHECKED}"
_DWARFS = 2.2  # in a doubling series, the last value is the sum of the others and twice the largest
_MOST_BELOW_THE_FOOT = 20


@np.errstate(all="ignore")
def find_summaries(suspects: Suspects, before_gaps: Array, kept: Array) -> tuple[Array, Array]:
    """The numbers of the rows that are summaries, and of those that may be. `kept` rows are neither."""
    case, rows = _Case(suspects, before_gaps, kept), suspects.rows
    proved, doubted = case.proved_alone(), case.doubted_alone()
    # Subtotals are judged together: a level such as "Total Loss" adds up now and then, but not as a rule.
    for pool in case.pools():
        hits = pool & (case.adds_up | (case.is_labelled & (case.proof < _DOUBT)))
        if hits.sum() >= max(2, pool.sum() / 2) and np.prod(np.minimum(1, 4 * case.hint[hits])) < _DOUBT:
            proved |= hits & (np.prod(np.minimum(1, 4 * case.proof[hits])) < _PROOF)
            doubted |= pool & (hits | case.is_labelled)
    proved |= case.is_single & case.is_bare & case.adds_up & (proved & case.is_bare).any()
    doubted |= case.is_bare & np.isin(rows - 1, rows[proved]) & ~case.is_level
    # Nothing that stands just below the total of the whole table is an observation without question.
    foot = rows[proved & case.covers_all_above].min(initial=rows[-1])
    below = np.arange(foot + 1, rows[-1] + 1) if rows[-1] - foot < min(_MOST_BELOW_THE_FOOT, foot) else rows[:0]
    summaries = np.setdiff1d(rows[proved | (case.is_bare & np.isin(rows, below))], kept)
    return summaries, np.setdiff1d(np.union1d(rows[doubted], below), np.union1d(summaries, kept))


class _Case:
    """What is known of each suspect. `proof` is the chance of its sums, and `hint` that of any match at all."""

    def __init__(self, suspects: Suspects, before_gaps: Array, kept: Array) -> None:
        self.suspects, self.values, rows = suspects, suspects.values, suspects.rows
        is_open, positions = ~np.isin(rows, kept), dict[str, int]()
        self.group = np.array(
            [positions.setdefault(text, len(positions)) for text in np.where(is_open, suspects.labels, "")]
        )
        self.names = [fold(text).strip(":=.()* ") for text in positions]
        self.is_labelled, self.is_sure = self.called(".+"), self.called(_NEVER_A_NAME)
        self.is_phrase = self.called(rf"(?!({TOTAL}|{MEAN})$).*\b({TOTAL}|{MEAN})\b.*") & ~self.is_sure
        self.is_bare = self.is_labelled & ~self.is_phrase
        sizes = np.bincount(self.group)[self.group]
        self.is_single = (sizes == 1) | ~self.is_labelled
        self.is_level = sizes > np.bincount(self.group, np.isin(rows - 1, rows[self.is_labelled]))[self.group]
        is_last = np.isin(rows, [rows[-1], *before_gaps])
        self.is_edge, self.is_nameless = (
            is_last | (rows == rows[0]),
            is_open & ~self.is_labelled & (suspects.nameless | is_last),
        )
        self.filled, self.digit = np.maximum(1, (~np.isnan(self.values)).sum(axis=1)), _last_digit(self.values)
        self.proof, self.hint = np.ones((2, len(rows)))
        self.adds_up, self.covers_all_above = np.zeros((2, len(rows)), dtype=bool)
        # Which suspects are observations is not known yet, so each way to draw the line gets a try.
        lines = (self.is_labelled | self.is_nameless, self.is_sure, self.is_bare, self.is_labelled)
        for left_out in {line.tobytes(): line for line in lines}.values():
            self._compare(left_out)
        self._describe_the_rest(self.is_labelled)

    def called(self, pattern: str) -> Array:
        return np.array([bool(re.fullmatch(pattern, name)) for name in self.names])[self.group]

    def proved_alone(self) -> Array:
        rivals = np.where(self.is_phrase, (self.is_phrase & self.is_single).sum(), 1)
        by_numbers = (self.proof * rivals < _PROOF) & (self.is_labelled | (self.adds_up & self._dwarfs()))
        by_label = self.is_bare & self.adds_up & (self.proof < np.where(self.is_sure, _LABEL_PROOF, _DOUBT))
        return self.is_single & (by_numbers | by_label)

    def doubted_alone(self) -> Array:
        def most(cells: Array, share: float) -> Array:
            return np.asarray(cells.sum(axis=1) >= share * self.filled)

        # A total or an average that is out of date, or that takes in one more row, is still near the true one.
        off, times = np.abs(self.values / self.sums - 1), np.abs(self.values) / self.largest
        near_mean = self.called(MEAN) & most(np.abs(self.values - self.sums / self.counts) < self.spread / 2, 1)
        near_sum = self.is_phrase & most((off < 0.4) & (times > _DWARFS), 0.5)
        near_sum |= self.is_edge & (self.filled > 1) & most((off < 0.15) & (times > 2 * _DWARFS), 1)
        matches = (self.hint < _DOUBT) & (self.is_labelled | self._dwarfs() | (self.is_edge & self.adds_up))
        return (
            self.is_sure
            | self._shuffled()
            | (self.is_single & (matches | near_mean | near_sum | (self.is_bare & self.adds_up)))
        )

    def pools(self) -> Iterator[Array]:
        yield from (self.is_nameless, self.is_phrase & self.is_single)
        yield from (self.group == index for index in np.unique(self.group[~self.is_single]))

    def _dwarfs(self) -> Array:
        return np.asarray((np.abs(self.values) > _DWARFS * self.largest).any(axis=1))

    def _shuffled(self) -> Array:
        """Subtotals that were sorted in among their rows still add up to them."""
        together, rows = np.nansum(self.values[self.is_phrase], axis=0), self.is_phrase.sum()
        gaps = np.maximum(np.abs(together - self.sums[self.is_phrase.argmax()]), _last_digit(together))
        is_telling = 1 < rows < 0.6 * self.counts.max() and np.min(gaps / np.abs(together)) < _DOUBT / self.filled.max()
        return self.is_phrase & is_telling

    def _describe_the_rest(self, left_out: Array) -> None:
        """Statistics of the observations, without each suspect itself."""
        suspects, own = self.suspects, np.where(left_out[:, None], np.nan, self.values)
        total = suspects.sums_above.sum(axis=0) + np.nansum(own, axis=0)
        count = suspects.counts_above.sum(axis=0) + (~np.isnan(own)).sum(axis=0)
        self.sums, self.counts = total - np.nan_to_num(own), count - ~np.isnan(own)
        self.spread = np.sqrt(
            (suspects.squares.sum(axis=0) + np.nansum(own**2, axis=0) - total**2 / count) / (count - 1)
        )
        self.low, self.high = np.nanmin([*own, *suspects.lows], axis=0), np.nanmax([*own, *suspects.highs], axis=0)
        peaks = np.maximum(-suspects.lows, suspects.highs)
        sizes = np.sort(np.nan_to_num(np.vstack([np.abs(own), peaks]), neginf=0), axis=0)
        self.largest = np.where(np.abs(own) == sizes[-1], sizes[-2], sizes[-1])

    def _compare(self, left_out: Array) -> None:
        """Holds the suspects against all rows above, all below, all others, and the groups that they divide."""
        self._describe_the_rest(left_out)
        own = np.array([np.nan_to_num(self.values), ~np.isnan(self.values)]) * ~left_out[:, None]
        above = np.cumsum(own + np.array([self.suspects.sums_above, self.suspects.counts_above]), axis=1) - own
        others = np.array([self.sums, self.counts])
        named = {"min(imum)?": self.low, "max(imum)?": self.high, "count": self.counts, SPREAD: self.spread}
        named["variance"] = self.spread**2
        statistic = np.select([self.called(label)[:, None] for label in named], list(named.values()), np.nan)
        at = np.flatnonzero(self.is_single)
        self.covers_all_above[at] |= self._match(at, above[:, at], statistic[at])
        for totals in (others, others - above):
            self._match(at, totals[:, at], statistic[at])
        at = np.flatnonzero(left_out)
        groups = np.diff(above[:, at], axis=1, prepend=0, append=(others + own)[:, -1:])
        # Summaries that follow one another share the group above them.
        nearest = np.maximum.accumulate(np.arange(len(at)) * groups[1, :-1].any(axis=1))
        for totals in (groups[:, nearest], groups[:, 1:]):
            self._match(at, totals, None)

    def _match(self, at: Array, totals: Array, statistic: Array | None) -> Array:
        """Records how well these suspects match, and returns whether every number does. A group has no `statistic`."""
        sums, counts = totals
        values, digit, columns = self.values[at], self.digit[at], self.filled[at, None]
        rounding, sizes = np.minimum(digit, 1), np.abs(values)
        gaps = np.abs(values - sums)
        # The rows may be rounded after they were added up.
        is_sum = gaps <= rounding * np.where(counts > 2, np.sqrt(counts), 0.51) + 1e-9 * sizes
        other_gaps = np.fmin(
            np.abs(values - sums / counts), np.nan if statistic is None else np.abs(values - statistic)
        )
        is_other = other_gaps <= 0.6 * rounding + 1e-9 * sizes
        adds_up = (is_sum | is_other).sum(axis=1) == self.filled[at]
        as_sum = np.where(is_sum & (counts > 1), np.maximum(2 * gaps, digit) / sizes, 1)
        as_other = np.where(is_other & (counts > 1) & adds_up[:, None], digit / np.minimum(sizes, self.spread), 1)
        # Columns may repeat one another, so only the two that match best count.
        by_sums, by_any = (
            np.sort(np.fmin(1, cells * columns), axis=1)[:, :2].prod(axis=1)
            for cells in (as_sum, np.fmin(as_sum, as_other))
        )
        proof = by_sums if statistic is None else np.where(self.is_labelled[at], by_any, by_sums)
        self.proof[at], self.hint[at] = np.minimum(self.proof[at], proof), np.minimum(self.hint[at], by_any)
        self.adds_up[at] |= adds_up
        return np.asarray(adds_up & (counts > 1).any(axis=1))


def _last_digit(values: Array) -> Array:
    """The place of each value's last digit that is not zero."""
    places = np.where(values == 0, 1, 1e-9 * np.abs(values))
    for place in 10.0 ** np.arange(-8, 10):
        whole = np.round(values / place)
        places = np.where((whole != 0) & (np.abs(values / place - whole) < 1e-6), np.maximum(place, places), places)
    return places
