"""Describes the columns that the report uses, over the rows that pass the filter."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.analysis.moments import Moments, value_counts
from reportgen.analysis.planning import Plan
from reportgen.analysis.selection import filtered, kept_share, sampled
from reportgen.arrays import Array
from reportgen.data.dataset import Frame
from reportgen.formula.expression import Expression, columns_in


@dataclass(frozen=True)
class Overview:
    n: int
    moments: Mapping[str, Moments]  # of the numeric columns
    level_counts: Mapping[str, Counter[float]]
    kept: Frame

    @property
    def is_sampled(self) -> bool:
        return len(self.kept) < self.n

    def present(self, column: str) -> Array:
        values = self.kept.values[column]
        return values[~np.isnan(values)]

    def correlations(self, columns: Sequence[str]) -> Array:
        """Each pair on the rows that have both."""
        values = np.array([self.kept.values[name] - self.moments[name].mean for name in columns])
        present = (~np.isnan(values)).astype(float)
        values = np.nan_to_num(values, copy=False)
        counts, sums, squares = present @ present.T, values @ present.T, (values * values) @ present.T
        with np.errstate(all="ignore"):
            spreads = np.sqrt(squares - sums * sums / counts)
            return np.asarray((values @ values.T - sums * sums.T / counts) / (spreads * spreads.T))


def describe(plan: Plan) -> Overview:
    formulas = [model.selection.formula for model in plan.models]
    names = columns_in(
        *(f.response for f in formulas), *(v for f in formulas for v in f.variables), *plan.single_predictors
    )
    categories = {name for name in names if plan.dataset.columns[name].is_category}
    share = kept_share(plan.dataset.rows, len(names))
    function = partial(_describe, names, categories, plan.filter, share, plan.spec.seed)
    parts = list(
        plan.dataset.map(tuple(dict.fromkeys(names + columns_in(plan.filter))), function, "Describing the data")
    )
    return Overview(
        sum(part.n for part in parts),
        {name: sum((part.moments[name] for part in parts), Moments()) for name in parts[0].moments},
        {name: sum((part.level_counts[name] for part in parts), Counter()) for name in parts[0].level_counts},
        Frame.join([part.kept for part in parts]),
    )


def _describe(
    names: Sequence[str], categories: set[str], condition: Expression | None, share: float, seed: int, frame: Frame
) -> Overview:
    frame = filtered(frame, condition, {})
    return Overview(
        len(frame),
        {name: Moments.of(frame.values[name]) for name in names if name not in categories},
        {name: value_counts(frame.values[name]) for name in names if name in categories},
        sampled(frame, share, seed),
    )
