"""The passes over a model's rows. Each maps a function over the chunks and merges what comes back."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import TypeVar

import numpy as np

from reportgen import limits
from reportgen.analysis.selection import Selection, kept_share, sampled
from reportgen.arrays import Array
from reportgen.data.dataset import Dataset, Frame
from reportgen.errors import refusal
from reportgen.formula.design import Design
from reportgen.regression.factor import Factor, Problem
from reportgen.regression.fit import Fit, refine, solve
from reportgen.regression.refinement import ExactSums, exact_sums
from reportgen.regression.residuals import ResidualSums, merged, residual_sums

T = TypeVar("T")
_MOST_DESIGN_CELLS = 2_000_000  # at once; a factor with many levels makes a design far wider than its chunk


@dataclass(frozen=True)
class Passes:
    dataset: Dataset
    selection: Selection
    design: Design

    def _map(self, function: Callable[[Problem, Frame], T], doing: str, skip_row: int = 0) -> Iterator[T]:
        on_frame = partial(_on_problems, self.selection, self.design, function, skip_row)
        return (part for parts in self.dataset.map(self.selection.columns, on_frame, doing) for part in parts)

    def fit(self) -> Fit:
        factor = Factor.merged(self._map(_factor, "Fitting"))
        sizes = np.abs(factor.r).max(axis=0)
        if not np.all((sizes < 1e6 * limits.LARGEST_VALUE) & ((sizes > 1e-40 * limits.SMALLEST_SCALE) | (sizes == 0))):
            raise refusal("A term's values are too large or too small to compute with.", "Use other units.")
        if not (fit := solve(factor)).rank:
            raise refusal("Every term is zero in every row.", "Add an intercept, or check the columns.")
        return refine(fit, lambda at: reduce(operator.add, self._map(partial(_exact_sums, at), "Refining the fit")))

    def residual_sums(self, fit: Fit, kind: str, skip_row: int = 0) -> ResidualSums:
        function = partial(_residual_sums, fit, kind, self.selection.cluster)
        return merged(self._map(function, "Examining the residuals", skip_row), fit)

    def kept_rows(self, n: int, seed: int) -> Frame:
        function = partial(_kept, self.selection, self.design, kept_share(n, len(self.design.coefficients)), seed)
        return Frame.join(list(self.dataset.map(self.selection.columns, function, "Gathering rows to plot")))


def _on_problems(
    selection: Selection, design: Design, function: Callable[[Problem, Frame], T], skip_row: int, frame: Frame
) -> list[T]:
    used = selection.rows(frame, design.learnt)
    used = used.take(used.rows != skip_row)
    size = _MOST_DESIGN_CELLS // len(design.coefficients)
    parts = [used.take(slice(start, start + size)) for start in range(0, len(used), size)]
    return [function(selection.problem(design, part), part) for part in parts]


def _factor(problem: Problem, _: Frame) -> Factor:
    with np.errstate(all="ignore"):
        return Factor.of(problem)


def _exact_sums(estimates: Array, problem: Problem, _: Frame) -> ExactSums:
    return exact_sums(estimates, problem)


def _residual_sums(fit: Fit, kind: str, cluster: str | None, problem: Problem, frame: Frame) -> ResidualSums:
    return residual_sums(fit, problem, frame.rows, kind, frame.values[cluster] if cluster else None)


def _kept(selection: Selection, design: Design, share: float, seed: int, frame: Frame) -> Frame:
    return selection.rows(sampled(frame, share, seed), design.learnt)
