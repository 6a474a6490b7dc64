"""Least squares from the QR factor."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.factor import QrFactor, triangle
from reportgen.regression.refinement import ExactSums

EPSILON = float(np.finfo(float).eps)
# A column is redundant if what is left of it could be rounding in the columns that explain it.
_RANK_TOLERANCE = 1e-13
_CHEAP_TO_REFINE = 200_000  # cells
_ERROR_WORTH_REFINING = 1e-11


@dataclass(frozen=True)
class Fit:
    """A least-squares fit. It works on Z = x[:, estimated] − shift, whose intercept is the fit at the means."""

    factor: QrFactor
    estimated: Array  # the columns that get an estimate
    aliases: Array  # the redundant columns of Z, each as a combination of the estimated ones
    r: Array
    inverse: Array
    theta: Array  # the coefficients of Z, for y − its shift
    coefficients: Array  # of the estimated columns, in the data's units
    rss: float

    @property
    def n(self) -> int:
        """The number of rows."""
        return self.factor.n

    @property
    def intercept(self) -> bool:
        """Whether the model has an intercept, which is then the first column."""
        return self.factor.intercept

    @property
    def rank(self) -> int:
        """The number of estimated coefficients."""
        return len(self.estimated)

    @property
    def first_slope(self) -> int:
        """The position of the first column that is not the intercept's."""
        return 1 if self.intercept else 0

    @property
    def slopes(self) -> Array:
        """The estimated columns, less the intercept's."""
        return self.estimated[self.first_slope :]

    @property
    def df(self) -> int:
        """The residual degrees of freedom."""
        return self.n - self.rank

    @cached_property
    def shift(self) -> Array:
        """What is taken off each column of x, and then off y. It is zero without an intercept."""
        return self.factor.working()[1]

    @property
    def width(self) -> int:
        """The number of columns of x, with the redundant ones."""
        return len(self.shift) - 1

    @cached_property
    def redundant(self) -> Array:
        """The columns that get no estimate, since earlier ones explain them."""
        return np.setdiff1d(np.arange(self.width), self.estimated)

    def spread(self, of_estimated: Array) -> Array:
        """Values for the estimated columns, with NaN put in for the redundant ones."""
        values = np.full(self.width, np.nan)
        values[self.estimated] = of_estimated
        return values

    @property
    def estimates(self) -> Array:
        """A coefficient for every column of x, with NaN for the redundant ones."""
        return self.spread(self.coefficients)

    @cached_property
    def tss(self) -> float:
        """The total sum of squares: about the mean or, with no intercept, about zero."""
        return float(np.sum(self.factor.working()[0][self.first_slope :, -1] ** 2))

    @cached_property
    def is_perfect(self) -> bool:
        """Whether the residuals are no larger than the rounding of the data."""
        sizes = _uncentred_norms(self.factor)
        rounding = 8 * EPSILON * (sizes[-1] + np.abs(self.coefficients) @ sizes[self.estimated])
        return self.df == 0 or (math.sqrt(self.rss) <= rounding and self.rss <= 1e-16 * self.tss)

    @property
    def sigma(self) -> float:
        """The residual standard error."""
        if not self.df:
            return math.nan
        return 0.0 if self.is_perfect else math.sqrt(self.rss / self.df)

    @property
    def r_squared(self) -> float:
        """The share of the total sum of squares that the fit explains."""
        return max(0.0, 1 - self.rss / self.tss) if len(self.slopes) else 0.0

    @property
    def adjusted_r_squared(self) -> float:
        """R² with each sum of squares divided by its degrees of freedom."""
        total_df = self.n - 1 if self.intercept else self.n
        return 1 - (1 - self.r_squared) * total_df / self.df if self.df else math.nan

    @property
    def log_likelihood(self) -> float:
        """The log-likelihood under normal errors, which a perfect fit does not have."""
        if self.is_perfect:
            return math.nan
        return (self.factor.log_weights - self.n * (math.log(2 * math.pi * self.rss / self.n) + 1)) / 2

    @property
    def aic(self) -> float:
        """Akaike's criterion. The error variance counts as a parameter, as in R."""
        return 2 * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        """Schwarz's Bayesian criterion. The error variance counts as a parameter, as in R."""
        return math.log(self.n) * (self.rank + 1) - 2 * self.log_likelihood

    @cached_property
    def condition(self) -> float:
        """The condition number of Z, with its columns scaled to one length."""
        return float(np.linalg.cond(self.r / np.linalg.norm(self.r, axis=0)))

    def shifted(self, rows: Array) -> Array:
        """Rows of the design, or contrasts between them, in the coordinates of Z and for all columns."""
        return (rows.T - self.shift[:-1, None] * rows[:, 0]).T if self.intercept else rows

    def working(self, rows: Array) -> Array:
        """Rows of the design, or contrasts between them, as rows of Z."""
        shifted = self.shifted(rows)
        return shifted if self.rank == self.width else shifted[:, self.estimated]

    def predict(self, rows: Array) -> Array:
        """The fitted value of each row of the design, or of each contrast between rows."""
        return self.working(rows) @ self.theta + rows[:, 0] * self.shift[-1]

    @cached_property
    def mean_residual(self) -> float:
        """The weighted mean of the residuals, which is zero if there is an intercept."""
        means = self.factor.means
        return 0.0 if self.intercept else float(means[-1] - means[self.estimated] @ self.theta)

    def is_estimable(self, rows: Array) -> Array:
        """Whether each contrast has the same value whichever redundant columns are dropped."""
        if self.rank == self.width:
            return np.ones(len(rows), dtype=bool)
        shifted = self.shifted(rows)
        gap = shifted[:, self.redundant] - shifted[:, self.estimated] @ self.aliases
        lengths = np.linalg.norm(self.r, axis=0)
        reach = np.abs(shifted[:, self.estimated] / lengths).max(axis=1, keepdims=True, initial=0)
        scale = reach * (lengths @ np.abs(self.aliases)) + np.abs(rows[:, self.redundant])
        return np.all(np.abs(gap) <= 1e-7 * scale, axis=1)


def solve(factor: QrFactor) -> Fit:
    """The least-squares fit to a factor's rows, without its redundant columns."""
    matrix, shift = factor.working()
    estimated = _independent_columns(matrix[:, :-1], _uncentred_norms(factor))
    redundant = np.setdiff1d(np.arange(matrix.shape[1] - 1), estimated)
    rank = len(estimated)
    reduced = triangle(matrix[:, [*estimated, -1, *redundant]])
    r = reduced[:rank, :rank]
    inverse = np.linalg.inv(r)
    theta = np.linalg.solve(r, reduced[:rank, rank])
    coefficients = theta.copy()
    if factor.intercept:
        coefficients[0] += shift[-1] - shift[estimated] @ theta
    aliases = inverse @ reduced[:rank, rank + 1 :]
    return Fit(factor, estimated, aliases, r, inverse, theta, coefficients, float(reduced[rank, rank] ** 2))


def _uncentred_norms(factor: QrFactor) -> Array:
    norms = np.linalg.norm(factor.shifted_to(np.zeros_like(factor.shift)), axis=0)
    return norms if factor.intercept else norms[1:]


def _independent_columns(matrix: Array, sizes: Array) -> Array:
    """Taken from the left, as R does, so that of two equal columns the later is dropped."""
    width = matrix.shape[1]
    basis, inverse = np.zeros((width, len(matrix))), np.zeros((width, width))
    estimated: list[int] = []
    for index, column in enumerate(matrix.T):
        rank = len(estimated)
        along = basis[:rank] @ column
        rest = column - along @ basis[:rank]
        rest -= (basis[:rank] @ rest) @ basis[:rank]
        length = float(np.linalg.norm(rest))
        combination = inverse[:rank, :rank] @ along
        if length > _RANK_TOLERANCE * (sizes[index] + np.abs(combination) @ sizes[estimated]):
            basis[rank] = rest / length
            inverse[:rank, rank], inverse[rank, rank] = -combination / length, 1 / length
            estimated.append(index)
    return np.array(estimated, dtype=int)


def refine(fit: Fit, sums_at: Callable[[Array], ExactSums]) -> Fit:
    """The fit corrected by b += (RᵀR)⁻¹Xᵀr with exact sums, where that is cheap or where digits are at risk."""
    noise = math.sqrt(fit.rss / max(fit.tss - fit.rss, EPSILON * fit.tss))
    at_risk = EPSILON * fit.condition * (1 + fit.condition * min(noise, 1e3)) > _ERROR_WORTH_REFINING
    if not (at_risk or fit.n * fit.width <= _CHEAP_TO_REFINE or noise < 1e-6):
        return fit
    for _ in range(_rounds_of_refinement(fit.condition)):
        fit = _corrected(fit, sums_at(np.nan_to_num(fit.estimates)))
    return fit


def _rounds_of_refinement(condition: float) -> int:
    if condition > 1e8:
        return 3
    return 2 if condition > 1e3 else 1


def _corrected(fit: Fit, sums: ExactSums) -> Fit:
    shift = [Fraction(value) for value in fit.shift[fit.estimated]]
    pairs = zip(fit.estimated, shift, strict=True)
    gradient = [sums.gradient[column] - mean * sums.gradient[0] for column, mean in pairs]
    projected = fit.inverse.T @ np.array(gradient, dtype=float)
    step = fit.inverse @ projected
    theta, coefficients = fit.coefficients + step, fit.coefficients + step
    if fit.intercept:
        at_means = sum((mean * Fraction(b) for mean, b in zip(shift, fit.coefficients, strict=True)), Fraction(0))
        theta[0] = float(Fraction(fit.coefficients[0]) + at_means - Fraction(fit.shift[-1])) + step[0]
        coefficients[0] = fit.coefficients[0] + (step[0] - fit.shift[fit.estimated] @ step)
    return replace(fit, theta=theta, coefficients=coefficients, rss=max(0.0, float(sums.rss) - projected @ projected))
