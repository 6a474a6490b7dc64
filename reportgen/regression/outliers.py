"""Finds the few rows that stand apart or that move a slope, even where they hide each other."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.distributions import t_p_value
from reportgen.regression.fit import Fit
from reportgen.regression.residuals import RowMeasures

_KEPT_SHARE = 0.7  # of the rows, in least trimmed squares
_CONCENTRATIONS = 4
_RANDOM_STARTS = 12
_OUTLIER_EVIDENCE = 0.005  # after Bonferroni's correction
_MOST_ON_BOTH_SIDES = 3
_GAP = 1.3  # between the least of the outliers and the largest of the rest
# For one, two and three rows: the least shift in standard errors, and what chance gives, times √df.
_SHIFTS = ((1.5, 10.0), (2.0, 13.5), (2.5, 17.5))


@dataclass(frozen=True)
class Geometry:
    """Some or all of a fit's rows, in a form from which rows can be taken out exactly with no pass over the rest."""

    q: Array
    residuals: Array
    is_in: Array
    slopes: Array
    loadings: Array  # each slope's change for a change of the fit along q
    rss: float
    n: int

    @staticmethod
    def of(fit: Fit, measures: RowMeasures, q: Array) -> "Geometry":
        """From the measures of some of the fit's rows, and their rows of Q."""
        slopes = slice(fit.first_slope, None)
        is_in = np.ones(len(q), dtype=bool)
        return Geometry(q, measures.residuals, is_in, fit.coefficients[slopes], fit.inverse[slopes], fit.rss, fit.n)

    @property
    def df(self) -> int:
        return self.n - self.q.shape[1]

    @cached_property
    def leverage(self) -> Array:
        return np.asarray(np.einsum("ij,ij->i", self.q, self.q))

    @property
    def sigma(self) -> float:
        return math.sqrt(self.rss / self.df)

    @property
    def std_errors(self) -> Array:
        return np.asarray(self.sigma * np.linalg.norm(self.loadings, axis=1))

    @cached_property
    def scores(self) -> Array:
        """Each residual over its standard error. For a row that is out, that of a prediction."""
        variances = np.where(self.is_in, 1 - self.leverage, 1 + self.leverage)
        return np.asarray(self.residuals / (self.sigma * np.sqrt(np.where(variances > 1e-9, variances, np.inf))))

    def without(self, positions: Array) -> "Geometry | None":
        """The fit without these rows, unless some coefficient rests on them."""
        q, residuals = self.q[positions], self.residuals[positions]
        eigenvalues, vectors = np.linalg.eigh(np.eye(q.shape[1]) - q.T @ q)
        if eigenvalues[0] < 1e-9 or self.df - len(positions) < 2:
            return None
        root = vectors / np.sqrt(eigenvalues)
        pull = residuals @ q @ root
        is_in, new_q, loadings = self.is_in.copy(), self.q @ root, self.loadings @ root
        is_in[positions] = False
        new_residuals, n = self.residuals + new_q @ pull, self.n - len(positions)
        held = float(new_residuals[is_in] @ new_residuals[is_in])
        by_difference = 0.0 if is_in.sum() == n else self.rss - float(residuals @ residuals + pull @ pull)
        rss = max(held, by_difference, 1e-24 * self.rss)
        slopes = self.slopes - loadings @ pull
        return replace(
            self, q=new_q, residuals=new_residuals, is_in=is_in, slopes=slopes, loadings=loadings, rss=rss, n=n
        )

    def shifts_to(self, other: "Geometry") -> Array:
        """How far each slope is from the other fit's, in the smaller of their standard errors."""
        return np.asarray(np.abs(other.slopes - self.slopes) / np.minimum(self.std_errors, other.std_errors))


def trimmed_residuals(q: Array, residuals: Array) -> Array:
    """The residuals of least trimmed squares, by Rousseeuw and Van Driessen's concentration steps."""
    count, width = q.shape
    kept = max(int(_KEPT_SHARE * count), min(count, width + 2))
    leverage = np.einsum("ij,ij->i", q, q)
    starts = [sizes <= np.partition(sizes, kept - 1)[kept - 1] for sizes in (np.abs(residuals), leverage)]
    if count * width**2 < 20_000:
        order = np.random.default_rng(0).random((_RANDOM_STARTS, count)).argsort(axis=1)
        starts += list(order < width + 1)
    chosen = np.array(starts, dtype=float)
    for _ in range(_CONCENTRATIONS):
        weighted = q.T * chosen[:, None, :]
        steps = np.linalg.solve(weighted @ q + 1e-10 * np.eye(width), (weighted @ residuals)[..., None])[..., 0]
        left = residuals - steps @ q.T
        squares = left**2
        chosen = (squares <= np.partition(squares, kept - 1, axis=1)[:, kept - 1 : kept]).astype(float)
    return np.asarray(left[(squares * chosen).sum(axis=1).argmin()])


def outliers(geometry: Geometry, most: int) -> Array:
    """The positions of up to so many rows that the others clearly fail to predict, with a gap below them."""
    inside = np.flatnonzero(geometry.is_in)
    robust = np.abs(trimmed_residuals(geometry.q[inside], geometry.residuals[inside]))
    # Among very many rows, a few far ones tilt even the trimmed fit at no cost. Their influence still shows.
    influence = (geometry.scores**2 * geometry.leverage)[inside]
    for sizes, count in ((robust, most), (influence, min(most, _MOST_ON_BOTH_SIDES))):
        if len(found := _standing_apart(geometry, inside[np.argsort(-sizes)[:count]])):
            return found
    largest = inside[[np.abs(geometry.scores[inside]).argmax()]]
    return np.asarray(largest if _stand_apart(geometry, largest) else largest[:0])


def _standing_apart(geometry: Geometry, suspects: Array) -> Array:
    """The most of these, and at least two, that stand apart together."""
    # A trimmed fit also misses sound rows of high leverage, so the fit without the suspects ranks them again.
    if clean := geometry.without(suspects):
        suspects = suspects[np.argsort(-np.abs(clean.scores[suspects]))]
        if not _is_outlying(clean, suspects[:1]):
            return suspects[:0]
    counts = (count for count in range(len(suspects), 1, -1) if _stand_apart(geometry, suspects[:count]))
    return suspects[: next(counts, 0)]


def _is_outlying(clean: Geometry, positions: Array) -> bool:
    least = float(np.abs(clean.scores[positions]).min())
    return bool(t_p_value(least, clean.df) * clean.n < _OUTLIER_EVIDENCE)


def _stand_apart(geometry: Geometry, positions: Array) -> bool:
    if not (clean := geometry.without(positions)) or not _is_outlying(clean, positions):
        return False
    if len(positions) > _MOST_ON_BOTH_SIDES and np.ptp(np.sign(clean.scores[positions])):
        return False  # so many are the tails of the distribution
    sizes = np.abs(clean.scores)
    return bool(sizes[positions].min() > _GAP * sizes[clean.is_in].max())


def movers(geometry: Geometry) -> Array:
    """The positions of up to three rows that move a slope much further than chance: the fewest that leave no others."""
    found = list(_moving(geometry))
    settling = (positions for positions, clean in found if not any(_moving(clean)))
    return next(settling, found[0][0] if found else np.empty(0, dtype=int))


def _moving(geometry: Geometry) -> Iterator[tuple[Array, Geometry]]:
    """The strongest one, two and three rows, where they move a slope that far, each with the fit without them."""
    if not len(geometry.slopes):
        return
    slack = np.where(geometry.is_in & (geometry.leverage < 1 - 1e-9), 1 - geometry.leverage, np.inf)
    pulls = (geometry.q @ geometry.loadings.T) * (geometry.residuals / slack)[:, None] / geometry.std_errors
    pulls = np.hstack([pulls, -pulls])
    for count, (least, by_chance) in enumerate(_SHIFTS[: len(pulls) // 5], 1):
        strongest = pulls[:, np.partition(pulls, -count, axis=0)[-count:].sum(axis=0).argmax()]
        positions = np.argsort(-strongest)[:count]
        clean = geometry.without(positions)
        if clean and geometry.shifts_to(clean).max() > max(least, by_chance / math.sqrt(geometry.df)):
            yield positions, clean
