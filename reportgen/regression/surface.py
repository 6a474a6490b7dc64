"""The loss that gradient descent walks on, in the coordinates in which it walks."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.factor import QrFactor, System, triangle


@dataclass(frozen=True)
class Surface:
    """loss(w) = scale·(‖a·w − target‖² + floor), with one weight per estimated column (x − centre) / spread."""

    a: Array
    target: Array
    floor: float
    scale: float  # 1 for the mean squared error, and ½ for half of it
    estimated: Array
    centres: Array
    spreads: Array
    mean_weight: float

    @staticmethod
    def of(factor: QrFactor, estimated: Array, standardise: bool, scale: float) -> "Surface":
        """The loss of a factor's rows, over its estimated columns."""
        centres, spreads = np.zeros(len(estimated)), np.ones(len(estimated))
        slopes = slice(1 if factor.intercept else 0, None)
        shift = np.zeros_like(factor.shift)
        if standardise and factor.intercept:
            centres[slopes] = shift[estimated[slopes]] = factor.means[estimated[slopes]]
        shifted = factor.shifted_to(shift) if factor.intercept else factor.shifted_to(shift)[:, 1:]
        matrix = shifted[:, [*estimated, -1]] / math.sqrt(factor.weight)
        if standardise:
            # Without an intercept the columns cannot be centred, and are scaled to a mean square of one.
            correction = math.sqrt(factor.n / max(factor.n - 1, 1)) if factor.intercept else 1
            spreads[slopes] = np.linalg.norm(matrix[:, :-1], axis=0)[slopes] * correction
        r = triangle(matrix / np.append(spreads, 1))
        floor = float(r[-1, -1] ** 2)
        return Surface(r[:-1, :-1], r[:-1, -1], floor, scale, estimated, centres, spreads, factor.weight / factor.n)

    def loss(self, weights: Array) -> Array:
        """The loss at one point, or at each of many along the last axis."""
        return np.asarray(self.scale * (np.sum((weights @ self.a.T - self.target) ** 2, axis=-1) + self.floor))

    def gradient(self, weights: Array) -> Array:
        """The gradient of the loss over all rows, at one point."""
        return np.asarray((self.a @ weights - self.target) @ self._twice_a)

    @cached_property
    def _twice_a(self) -> Array:
        return 2 * self.scale * self.a

    @cached_property
    def curvatures(self) -> tuple[float, float]:
        """The smallest and the largest eigenvalue of the Hessian."""
        singular = np.linalg.svd(self.a, compute_uv=False)
        return max(2 * self.scale * float(singular[-1]) ** 2, 1e-300), 2 * self.scale * float(singular[0]) ** 2

    def stable_rate(self, momentum: float = 0) -> float:
        """The rate below which full-batch descent converges."""
        return 2 * (1 + momentum) / self.curvatures[1]

    @cached_property
    def to_units(self) -> Array:
        """The matrix that turns weights into coefficients in the data's units."""
        matrix = np.diag(1 / self.spreads)
        matrix[0] -= self.centres / self.spreads
        return matrix

    def from_units(self, coefficients: Array) -> Array:
        """The weights that stand for these coefficients in the data's units."""
        weights = coefficients * self.spreads
        weights[0] += self.centres @ coefficients
        return weights

    def squared_error(self, weights: Array, rows: QrFactor) -> float:
        """Σw·e² of these weights on other rows."""
        origin = np.zeros(len(rows.means))
        origin[self.estimated] = self.centres
        return rows.squared_error(self.estimated, weights / self.spreads, origin)

    def inputs(self, system: System) -> Array:
        """A system's estimated columns, centred and scaled as the weights need."""
        return np.ascontiguousarray((system.x[:, self.estimated] - self.centres) / self.spreads)
