"""Tells summaries from observations, by their labels and by how well they add up."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from reportgen.arrays import Array
from reportgen.data.matching import Matches, Rest, last_digit
from reportgen.data.suspects import MEAN, OF_A_GROUP, SPREAD, TOTAL, UNCHECKED, Suspects
from reportgen.formula.names import fold

_PROOF, _DOUBT = 1e-6, 1e-4  # chances below which a row is set aside, and refused
_LABEL_PROOF = 1e-2  # with a label that no observation has
_NEVER_A_NAME = rf"{TOTAL}|avg|means?|grand ({MEAN}|{OF_A_GROUP})|standard deviation|{UNCHECKED}|(note|source)s? ?:.*"
_PHRASE = rf"(?!({TOTAL}|{MEAN})$).*\b({TOTAL}|{MEAN})\b.*|.+ ({OF_A_GROUP})"
_NAMED = {"low": "min(imum)?", "high": "max(imum)?", "count": "count", "sd": SPREAD, "variance": "variance"}
_DWARFS = 2.2  # in a doubling series, the last value is the sum of the others and twice the largest
_MOST_BELOW_THE_FOOT = 20
_ENOUGH = 4_000  # suspects, to see that a common label is a level


@np.errstate(all="ignore")
def find_summaries(suspects: Suspects, before_gaps: Array, file_ends: Array, kept: Array) -> tuple[Array, Array]:
    """The numbers of the rows that are summaries, and of those that may be. `kept` rows are neither."""
    edges = np.append(before_gaps, file_ends)
    lineup = _Lineup(suspects, edges, kept)
    shuffled = suspects.rows[lineup.shuffled()]
    while len(lineup.rows) > _ENOUGH and (is_level := lineup.common_levels()).any():
        lineup = _Lineup(lineup.suspects.acquitting(is_level, lineup.is_edge), edges, kept)
    rows, matches = lineup.rows, lineup.matches
    proved, doubted = lineup.proved_alone(), lineup.doubted_alone()
    # Subtotals are judged together: a level such as "Total Loss" adds up now and then, but not as a rule.
    for pool in lineup.pools():
        hits = pool & lineup.hits
        if hits.sum() >= max(2, pool.sum() / 2) and _all_of(matches.hint[hits]) < _DOUBT:
            proved |= hits & (_all_of(matches.proof[hits]) < _PROOF)
            doubted |= pool & (hits | lineup.is_labelled)
    proved |= lineup.is_single & lineup.is_bare & matches.adds_up & (proved & lineup.is_bare).any()
    doubted |= lineup.is_bare & lineup.always_follows(lineup.is_labelled) & np.isin(rows - 1, rows[proved])
    # Nothing that stands just below the total of the whole table is an observation without question.
    foot = rows[proved & matches.covers_all_above].min(initial=rows[-1])
    below = np.arange(foot + 1, rows[-1] + 1) if rows[-1] - foot < min(_MOST_BELOW_THE_FOOT, foot) else rows[:0]
    gaps = before_gaps[(before_gaps > 0) & (before_gaps < rows[-1])]
    if len(gaps) == 1 and rows[-1] - gaps[0] <= min(6, gaps[0] / 2) and not (kept > gaps[0]).any():
        below = np.union1d(below, np.arange(gaps[0] + 1, rows[-1] + 1))  # nor is a small block that stands apart
    summaries = np.setdiff1d(rows[proved | (lineup.is_bare & np.isin(rows, below))], kept)
    return summaries, np.setdiff1d(np.concatenate([rows[doubted], below, shuffled]), np.union1d(summaries, kept))


def _all_of(chances: Array) -> float:
    """Each had about four tries."""
    return float(np.prod(np.minimum(1, 4 * chances)))


class _Lineup:
    """The suspects, by kind. A label is bare ("Max"), or else a phrase ("Total Loss"); some bare ones are sure."""

    def __init__(self, suspects: Suspects, before_gaps: Array, kept: Array) -> None:
        self.suspects, self.rows, self._before_gaps, self._kept = suspects, suspects.rows, before_gaps, kept
        is_open, positions = ~np.isin(self.rows, kept), {"": 0}
        labels = np.where(is_open, suspects.labels, "").tolist()
        self._group = np.array([positions.setdefault(text, len(positions)) for text in labels])
        self._names = [fold(text).strip(":=.()* ") for text in positions]
        sizes = np.bincount(self._group)[self._group]
        self.is_labelled = (self._group > 0) & (sizes < 0.6 * self.rows[-1])  # most rows cannot be summaries
        self.is_sure = self.is_labelled & self._called(_NEVER_A_NAME)
        self.is_phrase = self.is_labelled & self._called(_PHRASE) & ~self.is_sure
        self.is_bare = self.is_labelled & ~self.is_phrase
        self.is_single = (sizes == 1) | ~self.is_labelled
        is_last = np.isin(self.rows, [self.rows[-1], *before_gaps])
        self.is_edge = is_last | (self.rows == self.rows[0])
        self.is_nameless = is_open & ~self.is_labelled & (suspects.nameless | is_last)

    def _called(self, pattern: str) -> Array:
        return np.array([bool(re.fullmatch(pattern, name)) for name in self._names])[self._group]

    @cached_property
    def matches(self) -> Matches:
        named = {key: self._called(label) for key, label in _NAMED.items()}
        matches = Matches(self.suspects, self.is_labelled, self.is_single, named)
        # Which suspects are observations is not known yet, so each way to draw the line gets a try.
        lines = (self.is_labelled | self.is_nameless, self.is_labelled, self.is_bare, self.is_sure)
        for left_out in {line.tobytes(): line for line in lines}.values():
            matches.compare(left_out)
        return matches

    @cached_property
    def hits(self) -> Array:
        return np.asarray(self.matches.adds_up | (self.is_labelled & (self.matches.proof < _DOUBT)))

    @cached_property
    def _rest(self) -> Rest:
        return Rest.of(self.suspects, self.is_labelled)

    @cached_property
    def _times_the_largest(self) -> Array:
        return np.asarray(np.abs(self.suspects.values) / self._rest.largest)

    def proved_alone(self) -> Array:
        proof, adds_up = self.matches.proof, self.matches.adds_up
        rivals = np.where(self.is_phrase, (self.is_phrase & self.is_single).sum(), 1)
        dwarfs = (self._times_the_largest > _DWARFS).any(axis=1)
        by_numbers = (proof * rivals < _PROOF) & (self.is_labelled | (adds_up & dwarfs))
        by_label = self.is_bare & adds_up & (proof < np.where(self.is_sure, _LABEL_PROOF, _DOUBT))
        return np.asarray(self.is_single & (by_numbers | by_label))

    def doubted_alone(self) -> Array:
        values, rest, times, matches = self.suspects.values, self._rest, self._times_the_largest, self.matches
        stands_out = self.is_labelled | (times > _DWARFS).any(axis=1) | (self.is_edge & matches.adds_up)
        doubted = (stands_out & (matches.hint < _DOUBT)) | (self.is_bare & matches.adds_up)
        # A total or an average that is out of date, or that takes in one more row, is still near the true one.
        near_mean, off = np.abs(values - rest.sums / rest.counts) < rest.spread / 2, np.abs(values / rest.sums - 1)
        doubted |= self._called(MEAN) & (near_mean.sum(axis=1) == matches.filled)
        doubted |= self.is_phrase & (((off < 0.4) & (times > _DWARFS)).sum(axis=1) >= matches.filled / 2)
        doubted |= self.is_edge & (((off < 0.15) & (times > 2 * _DWARFS)).sum(axis=1) >= np.maximum(2, matches.filled))
        doubted |= self.is_edge & self.is_phrase & self._called(rf".* ({MEAN})") & (self.rows > self.rows[0])
        # So is the one row without a name at the foot. At the head, it may be part of the header.
        is_near = (near_mean | (off < 0.5)).sum(axis=1) > matches.filled / 2
        is_near = (is_near | (self.rows == 1)) & (matches.filled > 1)
        doubted |= self.is_edge & self.suspects.nameless & (self.suspects.nameless.sum() == 1) & is_near
        # The numbers cannot clear a "North Max" beside a "Grand Max".
        doubted |= self.is_phrase & self._called(rf".+ ({OF_A_GROUP})") & self._called(f"grand ({OF_A_GROUP})").any()
        return np.asarray(self.is_sure | (self.is_single & doubted))

    def pools(self) -> Iterator[Array]:
        """Sets of rows that are all subtotals, or none."""
        yield from (self.is_nameless, self.is_phrase & self.is_single)
        yield from (self._group == index for index in np.unique(self._group[~self.is_single]))

    def always_follows(self, kind: Array) -> Array:
        """Whether every row with the same label stands right below one of this kind."""
        return np.asarray(np.bincount(self._group, ~np.isin(self.rows - 1, self.rows[kind]))[self._group] == 0)

    def shuffled(self) -> Array:
        """Subtotals that were sorted in among their rows still add up to them."""
        values, count = self.suspects.values, self.is_phrase.sum()
        together = np.nansum(values[self.is_phrase], axis=0)
        others = self.suspects.sums_above.sum(axis=0) + np.nansum(values[~self.is_labelled], axis=0)
        chances = np.maximum(np.abs(together - others), last_digit(together)) / np.abs(together)
        return np.asarray(self.is_phrase & (1 < count < 0.4 * self.rows[-1]) & (chances.min() * len(chances) < _DOUBT))

    def common_levels(self) -> Array:
        """The rows of each pool that is common among the first suspects, and seldom adds up there."""
        first = _Lineup(self.suspects.first(_ENOUGH), self._before_gaps, self._kept)
        pools = (pool for pool in first.pools() if pool.sum() > _ENOUGH / 20 and first.hits[pool].mean() < 0.25)
        groups = [first._group[pool][0] for pool in pools if np.ptp(first._group[pool]) == 0]
        return np.asarray(np.isin(self._group, groups) & ~self.is_sure & (self.is_labelled | self.suspects.nameless))
