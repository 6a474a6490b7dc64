"""The passes over a model's rows. Each maps a function over the chunks and merges what comes back."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import TypeVar

import numpy as np

from reportgen import limits
from reportgen.analysis.preparing.sampling import Notable, Population, Sample, room_for
from reportgen.analysis.preparing.selection import Encoding, Selection
from reportgen.arrays import Array
from reportgen.data.dataset import Dataset, Frame
from reportgen.errors import refusal
from reportgen.formula.design import Design
from reportgen.formula.expression import Name
from reportgen.regression.factor import QrFactor, System
from reportgen.regression.fit import Fit, refine, solve
from reportgen.regression.refinement import ExactSums, exact_sums
from reportgen.regression.residuals import ResidualSums, merged, residual_sums

T = TypeVar("T")


@dataclass(frozen=True)
class Passes:
    dataset: Dataset
    selection: Selection
    design: Design

    @property
    def encoding(self) -> Encoding:
        return Encoding(self.selection, self.design)

    def map(self, function: Callable[[System, Frame], T], doing: str, skip_row: int = 0) -> Iterator[T]:
        """Calls the function on each run of the used rows, in order."""
        on_frame = partial(_on_systems, self.encoding, function, skip_row)
        return (part for parts in self.dataset.map(self.selection.columns, on_frame, doing) for part in parts)

    def factor(self) -> QrFactor:
        """The QR factor of the used rows."""
        return QrFactor.merged(self.dataset.map(self.selection.columns, partial(_factor, self.encoding), "Fitting"))

    def fit(self) -> Fit:
        fit = solve_or_refuse(self.factor())
        return refine(fit, lambda at: reduce(operator.add, self.map(partial(_exact_sums, at), "Refining the fit")))

    def residual_sums(self, fit: Fit, kind: str, skip_row: int = 0) -> ResidualSums:
        function = partial(_residual_sums, fit, kind, self.selection)
        return merged(self.map(function, "Examining the residuals", skip_row), fit)

    def sample(self, n: int, unusual_rows: Array, seed: int) -> Sample:
        """Of the `n` used rows, with the extremes of every number, a few rows of every level, and the unusual rows."""
        formula, levels = self.design.formula, self.design.levels
        measured = dict.fromkeys([*map(Name, self.selection.needed), formula.response, *formula.variables])
        groupings = dict.fromkeys(tuple(v for v in term if v in levels) for term in formula.terms)
        notable = Notable(
            [expression for expression in measured if expression not in levels],
            [grouping for grouping in groupings if grouping],
            unusual_rows.tolist(),
            self.design.learnt,
        )
        used = Population(self.dataset, self.selection.columns, self.encoding.rows, n)
        return used.sample(room_for(len(self.design.coefficients)), notable, seed)


def solve_or_refuse(factor: QrFactor) -> Fit:
    """Least squares, unless the values are out of range or there is nothing to estimate."""
    sizes = np.abs(factor.r).max(axis=0)
    if not np.all((sizes < 1e6 * limits.LARGEST_VALUE) & ((sizes > 1e-40 * limits.SMALLEST_SCALE) | (sizes == 0))):
        raise refusal("A term's values are too large or too small to compute with.", "Use other units.")
    if not (fit := solve(factor)).rank:
        raise refusal("Every term is zero in every row.", "Add an intercept, or check the columns.")
    return fit


def _on_systems(encoding: Encoding, function: Callable[[System, Frame], T], skip_row: int, frame: Frame) -> list[T]:
    used = encoding.rows(frame)
    return [function(encoding.system(part), part) for part in encoding.parts(used.take(used.rows != skip_row))]


def _factor(encoding: Encoding, frame: Frame) -> QrFactor:
    return encoding.factor(encoding.rows(frame))


def _exact_sums(estimates: Array, system: System, _: Frame) -> ExactSums:
    return exact_sums(estimates, system)


def _residual_sums(fit: Fit, kind: str, selection: Selection, system: System, frame: Frame) -> ResidualSums:
    clusters = frame.values[selection.cluster] if selection.cluster else None
    return residual_sums(fit, system, frame.rows, kind, clusters, selection.lags)
