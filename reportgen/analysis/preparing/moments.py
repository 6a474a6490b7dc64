"""The count, mean, spread and range of a column, merged across chunks."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Array


@dataclass(frozen=True)
class Moments:
    """The count, mean, sum of squares and range of some values. They add."""

    n: int = 0
    mean: float = math.nan
    squares: float = 0.0  # about the mean
    low: float = math.inf
    high: float = -math.inf

    @staticmethod
    def of(values: Array) -> "Moments":
        """The moments of those values that are finite."""
        with np.errstate(all="ignore"):
            if not math.isfinite(total := float(values.sum())):
                values = values[np.isfinite(values)]
                total = float(values.sum())
            if not len(values):
                return Moments()
            deviations = values - total / len(values)
            squares = float(deviations @ deviations)
        return Moments(len(values), total / len(values), squares, float(values.min()), float(values.max()))

    def __add__(self, other: "Moments") -> "Moments":
        if not (self.n and other.n):
            return self if self.n else other
        n, gap = self.n + other.n, other.mean - self.mean
        squares = self.squares + other.squares + gap * gap * self.n * other.n / n
        return Moments(n, self.mean + gap * other.n / n, squares, min(self.low, other.low), max(self.high, other.high))

    @property
    def sd(self) -> float:
        """The sample standard deviation, which is NaN for fewer than two values."""
        return math.sqrt(self.squares / (self.n - 1)) if self.n > 1 else math.nan

    def contains(self, value: float) -> bool:
        """Whether a value is within the range."""
        return self.low <= value <= self.high


def value_counts(values: Array) -> Counter[float]:
    """How often each value occurs, apart from NaN."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))
