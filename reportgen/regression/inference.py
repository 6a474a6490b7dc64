"""Estimates with their uncertainty. A coefficient, a prediction and a change are all contrasts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.distributions import f_test, t_critical, t_p_value
from reportgen.regression.factor import QrFactor, triangle
from reportgen.regression.fit import Fit, solve
from reportgen.result.estimates import Estimate, Test

_ONLY_ROUNDING = 1e-6  # a robust error this far below the classical one
_UNSEEN = 1e-7  # a row with no more than this share in a contrast has none


@dataclass(frozen=True)
class Inference:
    """A fit's standard errors, intervals and tests, under one kind of errors.

    The covariance of θ is R⁻¹·meat·R⁻ᵀ. Held apart, the factors lose half as many digits as their product.
    """

    fit: Fit
    confidence: float
    meat: Array | None = None  # None for classical errors
    blind: Array | None = None  # rows of Q with leverage 1, whose residuals say nothing of their variance
    clusters: int = 0  # if the errors are clustered

    @property
    def df(self) -> int:
        """The degrees of freedom of tests and intervals. Clustered errors rest on the clusters, not on the rows."""
        return self.clusters - 1 if self.clusters else self.fit.df

    @property
    def critical_t(self) -> float:
        """How many standard errors a confidence interval reaches on each side."""
        return t_critical(self.confidence, self.df)

    def _directions(self, rows: Array) -> Array:
        return self.fit.working(rows) @ self.fit.inverse

    def std_errors(self, rows: Array) -> Array:
        """The standard error of each contrast, or NaN where the residuals cannot give one."""
        directions = self._directions(rows)
        lengths = np.linalg.norm(directions, axis=1)
        if self.meat is None or self.fit.is_perfect:
            return self.fit.sigma * lengths
        errors = np.sqrt(np.maximum(np.sum((directions @ self.meat) * directions, axis=1), 0))
        # As when a cluster has coefficients of its own, which leave it no residual in their direction.
        errors[errors < _ONLY_ROUNDING * self.fit.sigma * lengths] = np.nan
        if self.blind is not None and len(self.blind):
            errors[np.abs(directions @ self.blind.T).max(axis=1) > _UNSEEN * lengths] = np.nan
        return errors

    def contrasts(self, rows: Array) -> list[Estimate]:
        """The estimate of each contrast, with its test and its interval; NaN if it is not estimable."""
        return self._estimates(np.where(self.fit.is_estimable(rows), self.fit.predict(rows), np.nan), rows)

    @cached_property
    def coefficients(self) -> list[Estimate]:
        """The estimate of each column's coefficient, with its test and its interval."""
        return self._estimates(self.fit.estimates, np.eye(self.fit.width))

    def _estimates(self, values: Array, rows: Array) -> list[Estimate]:
        errors = np.where(np.isnan(values), np.nan, self.std_errors(rows))
        usable = np.where(errors > 0, errors, np.nan)
        statistics = values / usable
        margins = self.critical_t * usable
        columns = (values, errors, statistics, t_p_value(statistics, self.df), values - margins, values + margins)
        return [Estimate(*row) for row in np.column_stack(columns).tolist()]

    def prediction_margins(self, rows: Array, weights: Array | float) -> Array:
        """Half the width of the interval for one new case. Its own scatter is known from all the rows."""
        scatter = t_critical(self.confidence, self.fit.df) * self.fit.sigma / np.sqrt(weights)
        margins = np.hypot(self.critical_t * self.std_errors(rows), scatter)
        return np.where(margins > 0, margins, np.nan)

    def joint_test(self, columns: Sequence[int]) -> Test:
        """Wald's F test that these coefficients are all zero; with classical errors, the usual nested F test."""
        return self.test_contrasts(np.eye(self.fit.width)[np.intersect1d(columns, self.fit.estimated).astype(int)])

    def test_contrasts(self, rows: Array) -> Test:
        """The F test that all these contrasts are zero. They are estimable and linearly independent."""
        if not len(rows) or np.isnan(self.std_errors(rows)).any():
            return self._undefined(len(rows))
        basis, r = np.linalg.qr(self._directions(rows).T)
        return self.test_effects(basis, np.linalg.solve(r.T, self.fit.predict(rows)))

    def test_effects(self, basis: Array, effects: Array) -> Test:
        """Wald's F test that the fit has no part along orthonormal mixtures of Q's columns, given those parts."""
        fit, count = self.fit, len(effects)
        undefined = self._undefined(count)
        is_blind = self.blind is not None and np.abs(self.blind @ basis).max(initial=0) > _UNSEEN
        if fit.is_perfect or is_blind or undefined.has_too_few_clusters:
            return undefined
        meat = np.eye(count) * fit.sigma**2 if self.meat is None else basis.T @ self.meat @ basis
        if np.linalg.eigvalsh(meat)[0] < _ONLY_ROUNDING**2 * max(fit.sigma**2, np.trace(meat)):
            return undefined
        test = f_test(effects @ np.linalg.solve(meat, effects) / count, count, self.df)
        return replace(test, is_wald=undefined.is_wald)

    def _undefined(self, count: int) -> Test:
        # The clusters' scores add to zero, so G of them span only G − 1 directions.
        too_few = 0 < self.clusters <= count
        return Test(df=count, df_residual=self.df, is_wald=self.meat is not None, has_too_few_clusters=too_few)

    def test_beyond(self, inner: Array, has_intercept: bool) -> Test:
        """The test against a smaller model, whose orthonormal columns are given as mixtures of Q's."""
        fit, rest = self.fit, np.linalg.svd(inner)[0][:, inner.shape[1] :]
        shift = 0 if has_intercept else fit.r[:, 0] * fit.shift[-1]
        return self.test_effects(rest, rest.T @ (fit.r @ fit.theta + shift))

    def test_span(self, rows: Array) -> Test:
        """The F test that all these contrasts are zero. Some may repeat others, or not be estimable."""
        rows = rows[np.isfinite(rows).all(axis=1)]
        rows = rows[self.fit.is_estimable(rows)]
        mixtures, sizes, _ = np.linalg.svd(self._directions(rows), full_matrices=False)
        return self.test_contrasts(mixtures[:, sizes > 1e-8 * sizes.max(initial=0)].T @ rows)

    @property
    def overall_test(self) -> Test:
        """The F test that every slope is zero."""
        return self.joint_test(range(self.fit.first_slope, self.fit.width))


@dataclass(frozen=True)
class AnovaRow:
    """One term's sequential sum of squares, with its F test."""

    term: str
    sum_of_squares: float
    test: Test


def anova(inference: Inference, terms: Mapping[str, Sequence[int]]) -> list[AnovaRow]:
    """Sequential sums of squares: each term after those before it, tested with the whole model's errors."""
    fit = inference.fit
    effects, axes, rows = fit.r @ fit.theta, np.eye(fit.rank), []
    for term, columns in terms.items():
        own = np.isin(fit.estimated, columns)
        if own.any():
            test = inference.test_effects(axes[:, own], effects[own])
            rows.append(AnovaRow(term, float(np.sum(effects[own] ** 2)), test))
    return rows


def variance_inflation(fit: Fit, terms: Mapping[str, Sequence[int]]) -> dict[str, float]:
    """Fox and Monette's generalised VIF. Without an intercept it is uncentred, as in R's car."""
    first = fit.first_slope
    r, inverse = fit.r[first:, first:], fit.inverse[first:, first:]
    inflation = dict.fromkeys(terms, math.nan)
    for term, columns in terms.items():
        own = np.isin(fit.slopes, columns)
        if own.any():
            logs = _log_volume(r[:, own]) + _log_volume(inverse[own].T)
            inflation[term] = math.exp(min(2 * logs, 700))
    return inflation


def _log_volume(columns: Array) -> float:
    return float(np.log(np.abs(np.diag(triangle(columns)))).sum())


def standardised(fit: Fit) -> Array:
    """Each slope in standard deviations of the response per standard deviation of its column."""
    spreads = np.linalg.norm(fit.factor.centred, axis=0)
    return np.where(np.arange(fit.width) >= fit.first_slope, fit.estimates * spreads[:-1] / spreads[-1], np.nan)


def simple_fit(factor: QrFactor, columns: Sequence[int]) -> Fit:
    """The fit of only these columns and an intercept."""
    return solve(factor.select(columns, intercept=True))


def slope_split(fit: Fit, column: int) -> Array:
    """b_k·δ_k for every column k, where δ_k is its slope on this column. The parts sum to the simple slope."""
    centred = fit.factor.centred[:, :-1]
    own = centred[:, column]
    return np.nan_to_num(fit.estimates) * (own @ centred) / (own @ own)


def nested_test(reduced: Fit, full: Fit) -> Test:
    """The classical F test of a model against a fuller one on the same rows."""
    df = reduced.df - full.df
    return f_test((reduced.rss - full.rss) / max(df, 1) / (full.sigma**2 or math.nan), df, full.df)
