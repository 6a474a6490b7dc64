"""The triangular QR factor of the data: a small summary that merges, and from which every fit follows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from reportgen.arrays import Array

_BLOCK_CELLS = 60_000  # a block of this size stays in the processor's cache


@dataclass(frozen=True)
class System:
    """Rows to fit. The intercept, if there is one, is the first column of x."""

    x: Array
    y: Array
    weights: Array | None
    intercept: bool

    def __len__(self) -> int:
        return len(self.y)

    @property
    def predictors(self) -> Array:
        """The columns of x, less the intercept's."""
        return self.x[:, 1:] if self.intercept else self.x

    @property
    def root_weights(self) -> Array:
        """The square root of each row's weight, which is 1 if there are none."""
        return np.ones(len(self)) if self.weights is None else np.sqrt(self.weights)

    def take(self, rows: Array | slice) -> "System":
        """The system of some of the rows."""
        return System(self.x[rows], self.y[rows], None if self.weights is None else self.weights[rows], self.intercept)

    def blocks(self) -> Iterator[slice]:
        """Runs of rows that are small enough to work on in the processor's cache."""
        size = max(_BLOCK_CELLS // (self.x.shape[1] + 2), 8 * self.x.shape[1])
        return (slice(start, start + size) for start in range(0, len(self), size))


@dataclass(frozen=True)
class QrFactor:
    """R of √w·[1, predictors − shift, y − shift]. Shifting keeps the digits that a large offset would cost."""

    r: Array
    shift: Array  # one per column of r, and zero for the first
    intercept: bool
    n: int
    log_weights: float

    @staticmethod
    def of(system: System) -> "QrFactor":
        """The factor of a system's rows, shifted by their means."""
        width = system.predictors.shape[1] + 2
        shift = np.zeros(width)
        if len(system):
            columns = (*system.predictors.T, system.y)
            shift[1:] = [np.average(column, weights=system.weights) for column in columns]
        parts = [np.zeros((width, width))]
        for rows in system.blocks():
            block = system.take(rows)
            stacked = np.ones((len(block), width), order="F")
            np.subtract(block.predictors, shift[1:-1], out=stacked[:, 1:-1])
            stacked[:, -1] = block.y - shift[-1]
            if block.weights is not None:
                stacked *= block.root_weights[:, None]
            parts.append(triangle(stacked))
        log_weights = 0.0 if system.weights is None else float(np.log(system.weights).sum())
        return QrFactor(triangle(np.vstack(parts)), shift, system.intercept, len(system), log_weights)

    @staticmethod
    def empty(coefficients: int, intercept: bool) -> "QrFactor":
        """The factor of no rows, which changes nothing in a merge."""
        width = coefficients + (1 if intercept else 2)
        return QrFactor(np.zeros((width, width)), np.zeros(width), intercept, 0, 0.0)

    @staticmethod
    def merged(factors: Iterable["QrFactor"]) -> "QrFactor":
        """The factor of the rows of all these factors, of which there is at least one."""
        return reduce(QrFactor.merge, factors)

    def merge(self, other: "QrFactor") -> "QrFactor":
        """The factor of these rows and the other's together."""
        if not (self.n and other.n):
            return self if self.n else other
        shift = self.shift + (other.shift - self.shift) * (other.weight / (self.weight + other.weight))
        r = triangle(np.vstack([self.shifted_to(shift), other.shifted_to(shift)]))
        return QrFactor(r, shift, self.intercept, self.n + other.n, self.log_weights + other.log_weights)

    def shifted_to(self, shift: Array) -> Array:
        """What r would be with another shift."""
        r = self.r.copy()
        r[0] += r[0, 0] * (self.shift - shift)
        return r

    def select(self, columns: Sequence[int], intercept: bool) -> "QrFactor":
        """The factor of a model with only these columns of x, not counting the intercept's."""
        offset = 0 if self.intercept else 1  # r always starts with a column of ones
        chosen = [0, *(column + offset for column in columns), len(self.r) - 1]
        return QrFactor(triangle(self.r[:, chosen]), self.shift[chosen], intercept, self.n, self.log_weights)

    def squared_error(self, columns: Array, coefficients: Array, origin: Array) -> float:
        """Σw·e² for these coefficients of some columns of x. They predict y − origin from x − origin.

        `origin` has a value for each column of x, zero for the intercept's, and then one for y.
        """
        matrix = self.shifted_to(origin) if self.intercept else self.shifted_to(np.append(0, origin))[:, 1:]
        errors = matrix[:, -1] - matrix[:, columns] @ coefficients
        return float(errors @ errors)

    @property
    def weight(self) -> float:
        """The sum of the rows' weights."""
        return float(self.r[0, 0] ** 2)

    @property
    def means(self) -> Array:
        """The weighted means of the columns of x, and then of y."""
        means = self.shift + self.r[0] / self.r[0, 0]
        return means if self.intercept else means[1:]

    @property
    def centred(self) -> Array:
        """A matrix with the cross-products of the centred columns of x and y."""
        return self.r[1:] if self.intercept else self.r[1:, 1:]

    def working(self) -> tuple[Array, Array]:
        """A matrix with the cross-products of [x, y] − shift, and that shift. Without an intercept it must be zero."""
        if self.intercept:
            return self.r, self.shift
        return self.shifted_to(np.zeros_like(self.shift))[:, 1:], np.zeros(len(self.shift) - 1)


def merge_each(earlier: Sequence[QrFactor], later: Sequence[QrFactor]) -> list[QrFactor]:
    """Merges two chunks' lists of factors, place by place."""
    with np.errstate(all="ignore"):  # an undefined value spoils only its own factor
        return [first.merge(second) for first, second in zip(earlier, later, strict=True)]


def triangle(matrix: Array) -> Array:
    """The R of a matrix's QR factorisation."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))
