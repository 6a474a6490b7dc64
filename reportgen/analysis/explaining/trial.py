"""A quick fit to rows in memory, of a model or of a rival to it."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from reportgen.arrays import Array
from reportgen.data.column import Column
from reportgen.data.dataset import Dataset, Frame
from reportgen.formula.binding import is_categorical
from reportgen.formula.design import Design, Level
from reportgen.formula.expression import Expression, evaluate
from reportgen.formula.terms import Formula
from reportgen.regression.factor import QrFactor, System
from reportgen.regression.fit import Fit, solve
from reportgen.regression.outliers import Geometry
from reportgen.regression.residuals import RowMeasures, measure

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Trial:
    """A design on some rows. The fit is made when it is first needed."""

    design: Design
    frame: Frame
    weights: Array | None
    columns: Mapping[str, Column]

    @property
    def formula(self) -> Formula:
        return self.design.formula

    @cached_property
    def system(self) -> System:
        values = self.frame.values
        x, y = self.design.matrix(values, len(self.frame)), self.design.response(values)
        return System(x, y, self.weights, self.formula.intercept)

    @cached_property
    def fit(self) -> Fit:
        return solve(QrFactor.of(self.system))

    @cached_property
    def _measured(self) -> tuple[RowMeasures, Array]:
        return measure(self.fit, self.system, self.frame.rows)

    @property
    def measures(self) -> RowMeasures:
        return self._measured[0]

    @cached_property
    def q(self) -> Array:
        """An orthonormal basis of the weighted design."""
        return self._measured[1] * self.system.root_weights[:, None]

    @cached_property
    def geometry(self) -> Geometry:
        return Geometry.of(self.fit, self.measures, self.q)

    @property
    def has_scatter(self) -> bool:
        """Whether there are residuals to judge."""
        return self.fit.df >= 3 and not self.fit.is_perfect and self.fit.rss > 1e-20 * self.fit.tss

    @property
    def bic(self) -> float:
        """On the response's own scale. A perfect fit beats any other."""
        return -math.inf if math.isnan(self.fit.bic) else self.fit.bic

    @property
    def loo_rmse(self) -> float:
        """The error on a left-out row; infinite where one cannot be predicted."""
        errors = self.measures.residuals / self.measures.slack
        return math.sqrt(errors @ errors / self.fit.factor.weight) if np.isfinite(errors).all() else math.inf

    def values_of(self, variable: Expression) -> Array:
        """A variable in each row."""
        return evaluate(variable, self.frame.values, self.design.learnt)

    def beyond(self, columns: Array) -> Array:
        """What the model leaves unexplained of some further columns, weighted as its residuals are."""
        weighted = columns * self.system.root_weights[:, None]
        return np.asarray(weighted - self.q @ (self.q.T @ weighted))

    def with_formula(self, formula: Formula) -> "Trial":
        """The same rows under another formula."""
        categories = (variable for variable in formula.variables if is_categorical(variable, self.columns))
        levels = {variable: self.design.levels.get(variable) or self._levels(variable) for variable in categories}
        return replace(self, design=Design(formula, levels, self.design.learnt))

    def _levels(self, variable: Expression) -> tuple[Level, ...]:
        return tuple(Level(value, f"{value:g}") for value in np.unique(self.values_of(variable)).tolist())

    def without(self, rows: Sequence[int]) -> "Trial":
        """The same model without the rows of these numbers."""
        kept = ~np.isin(self.frame.rows, rows)
        return replace(self, frame=self.frame.take(kept), weights=None if self.weights is None else self.weights[kept])


@dataclass(frozen=True)
class HeldRows(Dataset):
    """A data set whose one chunk is a frame in memory, so that a remedy is fitted as any model is."""

    def map(
        self, names: Sequence[str], function: Callable[[Frame], T], doing: str, spelt: Sequence[str] = ()
    ) -> Iterator[T]:
        (frame,) = self.chunks
        yield function(Frame({name: frame.values[name] for name in names}, frame.rows))
