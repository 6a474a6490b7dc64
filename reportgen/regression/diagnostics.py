"""Tests of the assumptions, each with the size of what it found."""

import math
from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.distributions import chi_squared_test, f_test, normal_quantiles
from reportgen.regression.factor import System
from reportgen.regression.fit import Fit
from reportgen.regression.residuals import ResidualSums, RowMeasures, Totals
from reportgen.result.estimates import Test

_WHITE_WORK = 3e9  # rows times squared columns
_MOST_WHITE_COLUMNS = 500
_TILT_EVIDENCE = 0.001


@dataclass(frozen=True)
class Diagnostics:
    """The tests of a fit's assumptions, and the shape of its residuals. A perfect fit has none."""

    breusch_pagan: Test = Test()  # noqa: RUF009
    white: Test = Test()  # noqa: RUF009
    reset: Test = Test()  # noqa: RUF009
    durbin_watson: float = math.nan
    white_on_fitted: bool = False  # the short form, on the fitted values and their squares
    skewness: float = math.nan
    excess_kurtosis: float = math.nan


def diagnose(fit: Fit, sums: ResidualSums, kept: System, measures: RowMeasures) -> Diagnostics:
    """A fit's diagnostics. `kept` are random rows."""
    if fit.is_perfect:
        return Diagnostics()
    white, on_fitted = _white(fit, kept, measures)
    skewness, excess_kurtosis = shape_from_moments(sums.totals.moments / fit.n)
    return Diagnostics(
        breusch_pagan=_breusch_pagan(fit, sums.totals),
        white=white,
        reset=_reset(fit, sums.totals),
        durbin_watson=sums.squared_steps / fit.rss,
        white_on_fitted=on_fitted,
        skewness=skewness,
        excess_kurtosis=excess_kurtosis,
    )


def shape_from_moments(moments: Array) -> tuple[float, float]:
    """Skewness and excess kurtosis, from the means of the first four powers."""
    mean, second, third, fourth = moments.tolist()
    if (variance := second - mean**2) <= 0:
        return math.nan, math.nan
    skew = third - 3 * mean * second + 2 * mean**3
    tails = fourth - 4 * mean * third + 6 * mean**2 * second - 3 * mean**4
    return skew / variance**1.5, tails / variance**2 - 3


def _explained(gram: Array, cross: Array, scale: Array, tolerance: float = 1e-11) -> tuple[float, int]:
    """The sum of squares that some columns explain, and their rank. `scale` is each one's squared length."""
    lengths = np.sqrt(np.where(scale > 0, scale, 1))
    eigenvalues, vectors = np.linalg.eigh(gram / np.outer(lengths, lengths))
    real = eigenvalues > tolerance
    return float(np.sum((cross / lengths @ vectors[:, real]) ** 2 / eigenvalues[real])), int(real.sum())


def _variance_test(n: int, gram: Array, sums: Array, cross: Array, response_sum: float, squares: float) -> Test:
    """n·R² of a response on some columns and a constant. `squares` is the response's sum of squares."""
    total = squares - response_sum**2 / n
    explained, rank = _explained(gram - np.outer(sums, sums) / n, cross - sums * response_sum / n, np.diag(gram))
    return chi_squared_test(n * explained / total, rank) if total > 1e-12 * n and rank < n - 1 else Test()


def _breusch_pagan(fit: Fit, totals: Totals) -> Test:
    gram = np.eye(fit.rank) if totals.basis_gram is None else totals.basis_gram
    return _variance_test(fit.n, gram, totals.basis, totals.basis_by_response, totals.response, totals.response_squares)


def _reset(fit: Fit, totals: Totals) -> Test:
    if fit.r_squared < 1e-12:
        return Test()
    along = np.vstack([totals.powers_by_q, totals.q_residuals])
    within_model = along @ along.T
    gram, cross = totals.powers_gram - within_model[:-1, :-1], totals.powers_by_residuals - within_model[:-1, -1]
    explained, rank = _explained(gram, cross, np.diag(totals.powers_gram), 1e-13)
    rest = max(fit.rss - explained, 1e-16 * fit.rss)
    return f_test(explained / rank / (rest / (fit.df - rank)), rank, fit.df - rank) if 0 < rank < fit.df else Test()


def _white(fit: Fit, kept: System, measures: RowMeasures) -> tuple[Test, bool]:
    slopes = len(fit.slopes)
    count = slopes * (slopes + 3) // 2
    on_fitted = slopes > 1 and (count > min(_MOST_WHITE_COLUMNS, len(kept) - 2) or len(kept) * count**2 > _WHITE_WORK)
    if on_fitted:
        columns = measures.fitted[:, None] - fit.shift[-1]
    else:
        # Products of an orthonormal basis span the same space as products of the columns, and are better behaved.
        columns = (fit.working(kept.x) @ fit.inverse)[:, fit.first_slope :]
    columns = np.asfortranarray(columns / np.maximum(np.abs(columns).max(axis=0, initial=0), 1e-300))
    left, right = np.triu_indices(columns.shape[1])
    squares = (measures.residuals / fit.sigma) ** 2
    size = 2 + columns.shape[1] + len(left)  # a constant and the response, then the columns and their products
    gram = np.zeros((size, size))
    for start in range(0, len(kept), 2048):
        part = columns[start : start + 2048].T
        stacked = np.vstack([np.ones(part.shape[1]), squares[start : start + 2048], part, part[left] * part[right]])
        gram += stacked @ stacked.T
    return _variance_test(len(kept), gram[2:, 2:], gram[0, 2:], gram[1, 2:], gram[0, 1], gram[1, 1]), on_fitted


def in_own_terms(fit: Fit, kept: System, measures: RowMeasures) -> RowMeasures:
    """A random sample's measures, with the residuals of its own fit if the fit to all rows clearly does not suit it.

    A gross error outside the sample tilts the fit, and the tilt would pass for unequal spread or for heavy tails.
    """
    residuals = measures.residuals
    if len(kept) == fit.n or not residuals.any():
        return measures
    along = fit.working((residuals * kept.root_weights @ kept.x)[None])[0] @ fit.inverse
    if chi_squared_test(fit.n * (along @ along) / (residuals @ residuals), fit.rank).p_value > _TILT_EVIDENCE:
        return measures
    basis = fit.working(kept.x) @ fit.inverse * kept.root_weights[:, None]
    tilt = np.linalg.lstsq(basis.T @ basis, residuals @ basis, rcond=1e-10)[0]
    return replace(measures, residuals=residuals - basis @ tilt)


def normal_scores(values: Array, stands_for: Array) -> tuple[Array, Array]:
    """The points of a Q-Q plot: normal quantiles, and the sorted values, each at the rank it has among all rows."""
    order = np.argsort(values)
    counts = stands_for[order]
    return normal_quantiles((np.cumsum(counts) - counts / 2) / counts.sum()), values[order]


def spread_by_fifth(measures: RowMeasures, along: Array) -> Array:
    """The root mean square of the residuals in each fifth of the rows, from low to high values of `along`."""
    # numpy sorts faster than it selects four quantiles, or searches for each value.
    edges = np.unique(np.sort(along)[(len(along) - 1) * np.arange(1, 5) // 5])
    groups = (along > edges[:, None]).sum(axis=0, dtype=np.int8)
    counts = np.bincount(groups)
    return np.sqrt(np.bincount(groups, measures.residuals**2)[counts > 1] / counts[counts > 1])


def spread_trend(fit: Fit, measures: RowMeasures, along: Array) -> float:
    """The p-value of a line or a parabola through the residuals' sizes, against ranks so no far point rules it."""
    heights = np.minimum(np.abs(np.nan_to_num(measures.standardised(fit))), 2.5)  # so that no one outlier is a trend
    ordered = np.sort(along)
    ranks = (np.searchsorted(ordered, along) + np.searchsorted(ordered, along, "right")) / len(along) - 1
    columns = np.array([ranks, ranks * ranks])
    gram, sums, cross = columns @ columns.T, columns.sum(axis=1), columns @ heights
    totals = float(heights.sum()), float(heights @ heights)
    line, parabola = (_variance_test(len(along), gram[:k, :k], sums[:k], cross[:k], *totals).p_value for k in (1, 2))
    return 1.5 * float(np.fmin(line, parabola))  # the two tests overlap by about half


def fitted_variances(residuals: Array, columns: Array) -> Array:
    """Relative variances whose logarithm is linear in these columns, by maximum likelihood (Harvey's model)."""
    squares = residuals**2 / np.mean(residuals**2)
    projection = np.linalg.pinv(columns, rcond=1e-8)
    logs = np.zeros(len(squares))
    for _ in range(8):
        # Fisher scoring, with steps that one wild residual cannot throw far.
        logs += np.clip(columns @ (projection @ (squares / np.exp(logs) - 1)), -1, 1)
    return np.exp(logs)
