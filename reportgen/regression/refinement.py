"""Residual sums in twice the precision of a float, for correcting a fit whose digits are at risk."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.factor import System

_SPLITTER = 2.0**27 + 1


@dataclass(frozen=True)
class ExactSums:
    """XᵀWr and rᵀWr. As fractions they merge with no rounding."""

    gradient: tuple[Fraction, ...]
    rss: Fraction

    def __add__(self, other: "ExactSums") -> "ExactSums":
        gradient = tuple(a + b for a, b in zip(self.gradient, other.gradient, strict=True))
        return ExactSums(gradient, self.rss + other.rss)


def exact_sums(estimates: Array, system: System) -> ExactSums:
    """The sums over a system's residuals at these estimates, which have a zero for each redundant column."""
    total = ExactSums((Fraction(0),) * len(estimates), Fraction(0))
    for rows in system.blocks():
        block = system.take(rows)
        high, low = _product(block.x.T, -estimates[:, None])
        high, low = _add(*_sum(np.vstack([block.y, high]), np.vstack([np.zeros(len(block)), low])))
        residuals = high
        if block.weights is not None:
            high, error = _product(high, block.weights)
            low = error + low * block.weights
        product, error = _product(block.x, high[:, None])
        parts = zip(*_sum(product, error + block.x * low[:, None]), strict=True)
        total += ExactSums(tuple(Fraction(a) + Fraction(b) for a, b in parts), Fraction(float(residuals @ high)))
    return total


def _add(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded sum and its exact error (Knuth)."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _halves(a: Array) -> tuple[Array, Array]:
    spread = _SPLITTER * a
    high = spread - (spread - a)
    return high, a - high


def _product(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded product and its exact error (Dekker)."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def _sum(high: Array, low: Array) -> tuple[Array, Array]:
    """Down the first axis, in pairs, carrying every rounding error."""
    carried = low.sum(axis=0)
    while len(high) > 1:
        half = len(high) // 2
        paired, error = _add(high[:half], high[half : 2 * half])
        carried = carried + error.sum(axis=0)
        high = np.concatenate([paired, high[2 * half :]])
    return high[0], carried
