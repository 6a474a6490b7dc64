"""A fold as two triangular factors: any fit to its training rows, and that fit's held-out error, follow from them."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.regression.factor import QrFactor
from reportgen.regression.fit import Fit

_CELLS_IN_A_PASS = 6_000_000  # of all the factors that it makes

# One pass over the rows, which gives a factor for each range of folds.
FactorPass = Callable[[Sequence[range]], list[QrFactor]]


@dataclass(frozen=True)
class Fold:
    """The rows with one label, which are held out, and all the others."""

    label: int
    training: QrFactor
    held_out: QrFactor


@dataclass(frozen=True)
class Errors:
    """The weighted sum of squared errors on some rows, and the sum of their weights. They add."""

    squares: float = 0.0
    weight: float = 0.0

    def __add__(self, other: "Errors") -> "Errors":
        return Errors(self.squares + other.squares, self.weight + other.weight)

    @property
    def rmse(self) -> float:
        """The root mean squared error, which is NaN for no rows."""
        return math.sqrt(self.squares / self.weight) if self.weight else math.nan


def errors_of(fit: Fit, rows: QrFactor) -> Errors:
    """The errors of a fit on rows that it can predict."""
    if not rows.n:
        return Errors()
    return Errors(rows.squared_error(fit.estimated, fit.theta, fit.shift), rows.weight)


def errors_of_the_mean(fold: Fold) -> Errors:
    """The errors of predicting the training mean for every held-out row."""
    means, rows = fold.training.means, fold.held_out
    origin = np.append(np.zeros(len(means) - 1), means[-1])
    return Errors(rows.squared_error(np.empty(0, dtype=int), np.empty(0), origin), rows.weight)


def factors_in_a_pass(like: QrFactor) -> int:
    """How many factors of this size one pass may make. It is two at least."""
    return max(2, _CELLS_IN_A_PASS // like.r.size)


def each_fold(factor_pass: FactorPass, labels: range, outside: QrFactor) -> Iterator[Fold]:
    """The folds with these labels, in turn. `outside` has the rows with any other label.

    One pass serves unless the factors would fill the memory. Then it makes them for groups of folds, and each group
    is divided in the same way.
    """
    size = math.ceil(len(labels) / factors_in_a_pass(outside))
    groups = [labels[start : start + size] for start in range(0, len(labels), size)]
    factors = factor_pass(groups)
    later = list(itertools.accumulate(reversed(factors[1:]), QrFactor.merge, initial=outside))
    earlier = None
    for group, own in zip(groups, factors, strict=True):
        others = earlier.merge(later.pop()) if earlier else later.pop()
        if len(group) == 1:
            yield Fold(group.start, others, own)
        else:
            yield from each_fold(factor_pass, group, others)
        earlier = earlier.merge(own) if earlier else own
