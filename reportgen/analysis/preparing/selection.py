"""Which rows a model uses, and those rows as numbers to fit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np

from reportgen.arrays import Array
from reportgen.data.dataset import Frame
from reportgen.formula.design import Design
from reportgen.formula.expression import Expression, Learnt, columns_in, evaluate
from reportgen.formula.terms import Formula
from reportgen.regression.factor import QrFactor, System

_MOST_DESIGN_CELLS = 2_000_000  # at once; a factor with many levels makes a design far wider than its chunk


@dataclass(frozen=True)
class LeftOut:
    """How many rows a model does not use, each under the first reason that applies. They add."""

    filter: int = 0  # fail the report's filter
    dropped: int = 0  # are in the model's own `drop_rows`
    own_filter: int = 0  # fail the model's own filter
    missing: int = 0  # lack a value
    weight: int = 0  # have weight zero
    missing_in: Counter[str] = field(default_factory=Counter)  # by column; a row may lack several

    def __add__(self, other: "LeftOut") -> "LeftOut":
        return LeftOut(
            self.filter + other.filter,
            self.dropped + other.dropped,
            self.own_filter + other.own_filter,
            self.missing + other.missing,
            self.weight + other.weight,
            self.missing_in + other.missing_in,
        )


@dataclass(frozen=True)
class Selection:
    """What a model takes from the data: its formula, the filter, the weights and the column of clusters."""

    formula: Formula
    filter: Expression | None
    weights: Expression | None
    cluster: str | None
    own_filter: Expression | None = None  # the model's, where `filter` is the report's
    dropped: Array = field(default_factory=lambda: np.empty(0, dtype=int), compare=False)  # by the model, in order
    lags: int = 0  # of Newey-West errors

    @property
    def has_own_rows(self) -> bool:
        """Whether the model itself asks for rows to be left out."""
        return bool(self.own_filter or len(self.dropped))

    @cached_property
    def needed(self) -> tuple[str, ...]:
        """The columns in which a missing value drops the row."""
        names = columns_in(self.formula.response, *self.formula.variables, self.weights)
        return tuple(dict.fromkeys((*names, self.cluster) if self.cluster else names))

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that must be read: the needed ones, and the filters'."""
        return tuple(dict.fromkeys(self.needed + columns_in(self.filter, self.own_filter)))

    def rows(self, frame: Frame, learnt: Learnt) -> Frame:
        """The rows of a chunk that the model uses."""
        return self.sift(frame, learnt)[0]

    def chosen(self, frame: Frame, learnt: Learnt) -> tuple[Frame, LeftOut]:
        """The rows of a chunk that the spec asks for, complete or not, and a count of the others."""
        passed = filtered(frame, self.filter, learnt)
        kept = passed.take(~np.isin(passed.rows, self.dropped)) if len(self.dropped) else passed
        own = filtered(kept, self.own_filter, learnt)
        return own, LeftOut(len(frame) - len(passed), len(passed) - len(kept), len(kept) - len(own))

    def sift(self, frame: Frame, learnt: Learnt) -> tuple[Frame, LeftOut]:
        """The rows of a chunk that the model uses, and a count of the others."""
        missing_in: Counter[str] = Counter()
        passed, unwanted = self.chosen(frame, learnt)
        incomplete = np.zeros(len(passed), dtype=bool)
        for name in self.needed:
            missing = np.isnan(passed.values[name])
            if missing.any():
                incomplete |= missing
                missing_in[name] = int(missing.sum())
        used = complete = passed.take(~incomplete)
        if self.weights:
            used = complete.take(evaluate(self.weights, complete.values, learnt) != 0)
        left_out = replace(
            unwanted,
            missing=len(passed) - len(complete),
            weight=len(complete) - len(used),
            missing_in=missing_in,
        )
        return used, left_out


@dataclass(frozen=True)
class Encoding:
    """Turns a chunk into the numbers that a model fits."""

    selection: Selection
    design: Design
    # A fold's own centres and scales. The response and the weights keep theirs, so that folds' errors can be pooled.
    relearnt: Learnt | None = None

    @cached_property
    def _predictors(self) -> Design:
        return replace(self.design, learnt=self.relearnt) if self.relearnt else self.design

    def rows(self, frame: Frame) -> Frame:
        """The rows that the model uses."""
        return self.selection.rows(frame, self.design.learnt)

    def parts(self, used: Frame) -> Iterator[Frame]:
        """Runs of rows whose design is small enough to hold. None is empty."""
        size = _MOST_DESIGN_CELLS // len(self.design.coefficients)
        return (used.take(slice(start, start + size)) for start in range(0, len(used), size))

    def system(self, used: Frame) -> System:
        """The design matrix, the response and the weights of some used rows."""
        design, weights = self.design, self.selection.weights
        return System(
            self._predictors.matrix(used.values, len(used)),
            design.response(used.values),
            evaluate(weights, used.values, design.learnt) if weights else None,
            design.formula.intercept,
        )

    def no_rows(self) -> QrFactor:
        """The factor of no rows."""
        return QrFactor.empty(len(self.design.coefficients), self.design.formula.intercept)

    def factor(self, used: Frame) -> QrFactor:
        """The factor of any number of used rows."""
        with np.errstate(all="ignore"):
            return reduce(QrFactor.merge, (QrFactor.of(self.system(part)) for part in self.parts(used)), self.no_rows())


def filtered(frame: Frame, condition: Expression | None, learnt: Learnt) -> Frame:
    """The rows that meet a condition, or all of them if there is none."""
    return frame.take(evaluate(condition, frame.values, learnt) == 1) if condition else frame


def priority(rows: Array, seed: int) -> Array:
    """A random number in [0, 1) for each row number, so that a sample does not depend on the chunks (SplitMix64)."""
    mixed = (rows.astype(np.uint64) + np.uint64(seed << 32)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (mixed >> np.uint64(11)) / 2.0**53
