"""Describes the columns that the report uses, over the rows that pass the filter."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import TypeVar

import numpy as np

from reportgen.analysis.preparing.correlations import pair_sums
from reportgen.analysis.preparing.moments import Moments, value_counts
from reportgen.analysis.preparing.planning import Plan
from reportgen.analysis.preparing.sampling import Notable, Population, Sample, room_for
from reportgen.analysis.preparing.selection import filtered
from reportgen.arrays import Array
from reportgen.data.dataset import Frame
from reportgen.formula.expression import Expression, Name, columns_in

T = TypeVar("T")
MOST_DESCRIBED = 40
MOST_HISTOGRAMS = 16
_MOST_CORRELATED = 200  # the pairs grow as the square of this


@dataclass(frozen=True)
class Overview:
    """Medians and the heights of histograms are estimated from the sample. All else is of all `n` rows."""

    n: int
    moments: Mapping[str, Moments]  # of the numeric columns
    level_counts: Mapping[str, Counter[float]]
    varied: Sequence[str]  # the numeric columns that are not constant
    correlated: Sequence[str]  # those or, of very many, the first and the ones most correlated with it
    correlations: Array
    sample: Sample  # of the numeric columns that get a line in the table or a histogram

    def median(self, column: str) -> float:
        values = self._present(column)
        return float(np.median(values)) if len(values) else math.nan

    def histogram(self, column: str) -> Array:
        """Counts in equal bins from the column's smallest value to its largest."""
        values, low, high = self._present(column), self.moments[column].low, self.moments[column].high
        bins = int(np.clip(2 * len(values) ** (1 / 3), 4, 30))
        if high - low < 2 * bins and np.all(values % 1 == 0):
            bins = int(high - low) + 1
        return np.bincount(np.minimum((values - low) / (high - low) * bins, bins - 1).astype(int), minlength=bins)

    def _present(self, column: str) -> Array:
        values = self.sample.frame.values[column]
        # Of a column that is nearly empty, the random rows may have no value at all.
        if not np.isnan(random := values[: self.sample.random]).all():
            values = random
        return values[np.isfinite(values)]


def describe(plan: Plan) -> Overview:
    """Takes three passes: for the moments, for the correlations about the means, and for the sample."""
    formulas = [model.selection.formula for model in plan.models]
    names = columns_in(
        *(f.response for f in formulas), *(v for f in formulas for v in f.variables), *plan.single_predictors
    )
    n = 0
    moments = {name: Moments() for name in names if not plan.dataset.columns[name].is_category}
    level_counts = {name: Counter[float]() for name in names if name not in moments}
    for rows, own_moments, own_counts in _map(plan, names, partial(_summarise, list(moments), list(level_counts))):
        n += rows
        moments = {name: total + own for (name, total), own in zip(moments.items(), own_moments, strict=True)}
        for counts, own in zip(level_counts.values(), own_counts, strict=True):
            counts.update(own)
    varied = [name for name, found in moments.items() if found.low < found.high]
    correlated = _worth_correlating(plan, {name: moments[name].mean for name in varied})
    correlations = _correlations(plan, {name: moments[name].mean for name in correlated}, len(correlated))
    shown = [*map(Name, dict.fromkeys([*list(moments)[:MOST_DESCRIBED], *varied[:MOST_HISTOGRAMS]]))]
    select = partial(filtered, condition=plan.filter, learnt={})
    passing = Population(plan.dataset, columns_in(*shown, plan.filter), select, n)
    sample = passing.sample(room_for(len(shown)), Notable(shown), plan.spec.seed)
    return Overview(n, moments, level_counts, varied, correlated, correlations, sample)


def _map(plan: Plan, names: Sequence[str], function: Callable[[Frame], T]) -> Iterator[T]:
    columns = list(dict.fromkeys([*names, *columns_in(plan.filter)]))
    return plan.dataset.map(columns, partial(_on_passing, plan.filter, function), "Describing the data")


def _on_passing(condition: Expression | None, function: Callable[[Frame], T], frame: Frame) -> T:
    return function(filtered(frame, condition, {}))


def _summarise(
    numeric: Sequence[str], categories: Sequence[str], frame: Frame
) -> tuple[int, list[Moments], list[Counter[float]]]:
    moments = [Moments.of(frame.values[name]) for name in numeric]
    return len(frame), moments, [value_counts(frame.values[name]) for name in categories]


def _correlations(plan: Plan, means: Mapping[str, float], leading: int) -> Array:
    if not means:
        return np.empty((0, 0))
    return np.asarray(reduce(operator.add, _map(plan, list(means), partial(pair_sums, means, leading))).correlations)


def _worth_correlating(plan: Plan, means: Mapping[str, float]) -> list[str]:
    names = list(means)
    if len(names) <= _MOST_CORRELATED:
        return names
    sizes = np.nan_to_num(np.abs(_correlations(plan, means, 1)[0, 1:]))
    closest = np.sort(np.argsort(-sizes, kind="stable")[: _MOST_CORRELATED - 1])
    return [names[0], *(names[1 + index] for index in closest)]
