"""Which rows a model uses, and those rows as numbers to fit."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.arrays import Array
from reportgen.data.dataset import Frame
from reportgen.formula.design import Design
from reportgen.formula.expression import Expression, Learnt, columns_in, evaluate
from reportgen.formula.terms import Formula
from reportgen.regression.factor import Problem

KEPT_ROWS = 200_000
_KEPT_CELLS = 10_000_000


@dataclass(frozen=True)
class Selection:
    formula: Formula
    filter: Expression | None
    weights: Expression | None
    cluster: str | None

    @cached_property
    def needed(self) -> tuple[str, ...]:
        """The columns in which a missing value drops the row."""
        names = columns_in(self.formula.response, *self.formula.variables, self.weights)
        return tuple(dict.fromkeys((*names, self.cluster) if self.cluster else names))

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.needed + columns_in(self.filter)))

    def rows(self, frame: Frame, learnt: Learnt, tally: Counter[str | tuple[str]] | None = None) -> Frame:
        """`tally` counts the rows that are left out, by reason and by (column,)."""
        tally = Counter() if tally is None else tally
        passed = filtered(frame, self.filter, learnt)
        incomplete = np.zeros(len(passed), dtype=bool)
        for name in self.needed:
            missing = np.isnan(passed.values[name])
            if missing.any():
                incomplete |= missing
                tally[name,] += int(missing.sum())
        used = complete = passed.take(~incomplete)
        if self.weights:
            used = complete.take(evaluate(self.weights, complete.values, learnt) != 0)
        tally.update(
            filter=len(frame) - len(passed), missing=len(passed) - len(complete), weight=len(complete) - len(used)
        )
        return used

    def problem(self, design: Design, used: Frame) -> Problem:
        weights = evaluate(self.weights, used.values, design.learnt) if self.weights else None
        x = design.matrix(used.values, len(used))
        return Problem(x, design.response(used.values), weights, design.formula.intercept)


def filtered(frame: Frame, condition: Expression | None, learnt: Learnt) -> Frame:
    return frame.take(evaluate(condition, frame.values, learnt) == 1) if condition else frame


def priority(rows: Array, seed: int) -> Array:
    """A random number in [0, 1) for each row number, so that a sample does not depend on the chunks (SplitMix64)."""
    mixed = (rows.astype(np.uint64) + np.uint64(seed << 32)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (mixed >> np.uint64(11)) / 2.0**53


def kept_share(rows: int, width: int) -> float:
    """The share of the rows to keep in memory, for plots, quantiles and the statsmodels fit."""
    return min(1.0, min(KEPT_ROWS, _KEPT_CELLS // max(width, 1)) / max(rows, 1))


def sampled(frame: Frame, share: float, seed: int) -> Frame:
    return frame if share == 1 else frame.take(priority(frame.rows, seed) < share)
