"""The rows that are kept in memory or drawn: a random sample, and the notable rows that it would miss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from reportgen.analysis.preparing.selection import priority
from reportgen.arrays import Array
from reportgen.data.dataset import Dataset, Frame
from reportgen.formula.expression import Expression, Learnt, evaluate
from reportgen.result.pictures import Coverage

KEPT_ROWS = 200_000
MOST_POINTS = 5_000
_KEPT_CELLS = 10_000_000
_ROWS_PER_LEVEL = 5
_CONTENDERS_PER_LEVEL = 100  # on average; fewer than five has a chance of 1e-37


@dataclass(frozen=True)
class Points:
    """Some of a sample's rows, which stand for all `total` rows."""

    positions: Array  # in the sample; the first `random` were drawn at random, and the others added
    random: int
    is_notable: Array
    total: int

    @property
    def added(self) -> int:
        return len(self.positions) - self.random

    @property
    def coverage(self) -> Coverage:
        return Coverage(self.random, self.added, self.total)

    @property
    def is_random(self) -> Array:
        return np.arange(len(self.positions)) < self.random

    @property
    def stands_for(self) -> Array:
        """How many rows each point represents. A notable row represents only itself."""
        notable = int(self.is_notable.sum())
        return np.where(self.is_notable, 1.0, (self.total - notable) / max(len(self.positions) - notable, 1))


@dataclass(frozen=True)
class Sample:
    """First `random` rows drawn at random from `total`, in the data's order, and then the notable rows they lack.

    Ranges, levels and pictures use the whole frame. An estimate uses `at_random`, or weights by `Points.stands_for`.
    """

    frame: Frame
    random: int
    is_notable: Array
    total: int
    seed: int

    @property
    def added(self) -> int:
        return len(self.frame) - self.random

    @property
    def coverage(self) -> Coverage:
        return Coverage(self.random, self.added, self.total)

    @property
    def at_random(self) -> Frame:
        return self.frame.take(slice(self.random))

    def points(self, most: int = MOST_POINTS) -> Points:
        """At most so many random rows, and all the notable ones."""
        drawn = np.arange(self.random)
        if self.random > most:
            drawn = np.sort(np.argpartition(priority(self.frame.rows[: self.random], self.seed), most)[:most])
        missed = self.is_notable.copy()
        missed[drawn] = False
        positions = np.append(drawn, np.flatnonzero(missed))
        return Points(positions, len(drawn), self.is_notable[positions], self.total)


@dataclass(frozen=True)
class Notable:
    """Which rows a sample must have. Those of all the rows are among those of each chunk, however it is cut."""

    extremes: Sequence[Expression]  # the first row with the smallest value of each, and with the largest
    groupings: Sequence[Sequence[Expression]] = ()  # a few rows for every combination of the levels of each
    rows: Sequence[int] = ()  # by number
    learnt: Learnt = field(default_factory=dict)

    def among(self, frame: Frame, seed: int) -> Frame:
        """The notable rows of a frame, in its order."""
        if not len(frame):
            return frame
        chosen = np.isin(frame.rows, self.rows)
        for expression in self.extremes:
            chosen[_ends(evaluate(expression, frame.values, self.learnt))] = True
        if self.groupings:
            priorities = priority(frame.rows, seed)
            for grouping in self.groupings:
                levels = [evaluate(variable, frame.values, self.learnt) for variable in grouping]
                chosen[_first_of_each(_cells(levels), priorities)] = True
        return frame.take(chosen)


def _ends(values: Array) -> list[int]:
    lowest = int(values.argmin())
    if not np.isnan(values[lowest]):
        return [lowest, int(values.argmax())]
    return [] if np.isnan(values).all() else [int(np.nanargmin(values)), int(np.nanargmax(values))]


def _cells(levels: Sequence[Array]) -> Array:
    """A small whole number for each combination of levels."""
    cells = np.zeros(len(levels[0]), dtype=int)
    for values in levels:
        distinct = np.unique(values)
        cells = cells * len(distinct) + np.searchsorted(distinct, values)
    return cells


def _first_of_each(cells: Array, priorities: Array) -> Array:
    """The positions of the rows of lowest priority in each cell. Only those that have a chance are sorted."""
    contenders = np.flatnonzero(priorities * np.bincount(cells)[cells] < _CONTENDERS_PER_LEVEL)
    ordered = contenders[np.lexsort((priorities[contenders], cells[contenders]))]
    places = np.arange(len(ordered)) - np.searchsorted(cells[ordered], cells[ordered])
    return np.asarray(ordered[places < _ROWS_PER_LEVEL])


def room_for(width: int) -> int:
    """How many random rows of this width are kept in memory."""
    return min(KEPT_ROWS, _KEPT_CELLS // max(width, 1))


@dataclass(frozen=True)
class Population:
    """The `total` rows that `select` picks from the chunks of these columns."""

    dataset: Dataset
    columns: Sequence[str]
    select: Callable[[Frame], Frame]
    total: int

    def sample(self, size: int, notable: Notable, seed: int) -> Sample:
        """About `size` random rows, or all if there are no more, and the notable ones. It takes one pass."""
        on_chunk = partial(_draw, self.select, size / max(self.total, 1), notable, seed)
        drawn: list[Frame] = []
        found: list[Frame] = []
        for random, own in self.dataset.map(self.columns, on_chunk, "Gathering rows to plot"):
            drawn.append(random)
            found = [notable.among(Frame.join([*found, own]), seed)]
        missed = found[0].take(~np.isin(found[0].rows, np.concatenate([part.rows for part in drawn])))
        frame = Frame.join([*drawn, missed])
        return Sample(frame, len(frame) - len(missed), np.isin(frame.rows, found[0].rows), self.total, seed)


def _draw(
    select: Callable[[Frame], Frame], share: float, notable: Notable, seed: int, frame: Frame
) -> tuple[Frame, Frame]:
    rows = select(frame)
    return rows if share >= 1 else rows.take(priority(rows.rows, seed) < share), notable.among(rows, seed)
