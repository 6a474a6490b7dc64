"""The second pass: sums over the residuals, which merge across chunks."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import reduce

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.factor import System
from reportgen.regression.fit import Fit
from reportgen.regression.lagged import LaggedProducts

_UNUSUAL_ROWS = 10  # rows kept by each of the three measures
_HC_POWERS = {"HC0": 0.0, "HC1": 0.0, "HC2": 0.5, "HC3": 1.0}


@dataclass(frozen=True)
class RowMeasures:
    """Some rows' numbers, fitted values, residuals and leverages. What is undefined at leverage 1 is NaN."""

    rows: Array
    fitted: Array
    residuals: Array  # times √w
    leverage: Array

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: Array | slice) -> "RowMeasures":
        """The measures of some of the rows."""
        return RowMeasures(*(getattr(self, field.name)[which] for field in fields(self)))

    @staticmethod
    def join(parts: list["RowMeasures"]) -> "RowMeasures":
        """The rows of these parts, end to end."""
        return RowMeasures(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(RowMeasures)))

    @property
    def slack(self) -> Array:
        """One minus the leverage."""
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    def standardised(self, fit: Fit) -> Array:
        """Each residual over its own standard error."""
        return self.residuals / ((fit.sigma or math.nan) * np.sqrt(self.slack))

    def studentized(self, fit: Fit) -> Array:
        """Each residual over the standard error that the other rows give it."""
        standardised = self.standardised(fit)
        rest = fit.df - standardised**2
        return standardised * np.sqrt((fit.df - 1) / np.where((rest > 1e-12 * fit.df) & (fit.df > 1), rest, np.nan))

    def cooks_distance(self, fit: Fit) -> Array:
        """How far the fit would move without each row."""
        return self.standardised(fit) ** 2 * self.leverage / (self.slack * fit.rank)

    def most_unusual(self, fit: Fit) -> Array:
        """The positions of the top rows by Cook's distance, by leverage and by standardised residual."""
        measures = (self.cooks_distance(fit), self.leverage, np.abs(self.standardised(fit)))
        return np.unique(np.concatenate([_largest(np.nan_to_num(measure)) for measure in measures]))


def _largest(values: Array) -> Array:
    if len(values) <= _UNUSUAL_ROWS:
        return np.arange(len(values))
    contenders = np.flatnonzero(values >= np.partition(values, -_UNUSUAL_ROWS)[-_UNUSUAL_ROWS])
    return contenders[np.argsort(-values[contenders], kind="stable")[:_UNUSUAL_ROWS]]


def measure(fit: Fit, system: System, rows: Array) -> tuple[RowMeasures, Array]:
    """The measures of a system's rows, and their rows of Z·R⁻¹, which times √w are those of Q."""
    working = fit.working(system.x)
    basis = working @ fit.inverse
    centred_fit = working @ fit.theta
    leverage = np.einsum("ij,ij->i", basis, basis)
    residuals = (system.y - fit.shift[-1]) - centred_fit
    if system.weights is not None:
        leverage, residuals = leverage * system.weights, residuals * system.root_weights
    leverage[leverage > 1 - 1e-10] = 1
    return RowMeasures(rows, centred_fit + fit.shift[-1], residuals, leverage), basis


@dataclass(frozen=True)
class Totals:
    """Sums over rows, which simply add. The basis is Z·R⁻¹, and the powers are the fitted values' square and cube."""

    press: float  # of the squared leave-one-out errors
    moments: Array  # of the first four powers of the residuals, centred and scaled
    q_residuals: Array  # Qᵀr
    meats: Mapping[str, Array]  # for some kinds of robust errors
    # For RESET.
    powers_gram: Array
    powers_by_residuals: Array
    powers_by_q: Array
    # For Breusch-Pagan, whose response is the squared residual, centred and scaled.
    basis: Array
    basis_gram: Array | None  # None without weights, where it is the identity
    basis_by_response: Array
    response: float
    response_squares: float

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            press=self.press + other.press,
            moments=self.moments + other.moments,
            q_residuals=self.q_residuals + other.q_residuals,
            meats={kind: meat + other.meats[kind] for kind, meat in self.meats.items()},
            powers_gram=self.powers_gram + other.powers_gram,
            powers_by_residuals=self.powers_by_residuals + other.powers_by_residuals,
            powers_by_q=self.powers_by_q + other.powers_by_q,
            basis=self.basis + other.basis,
            basis_gram=None if self.basis_gram is None else self.basis_gram + other.basis_gram,
            basis_by_response=self.basis_by_response + other.basis_by_response,
            response=self.response + other.response,
            response_squares=self.response_squares + other.response_squares,
        )


@dataclass(frozen=True)
class ResidualSums:
    """All that tests and robust errors need of the residuals, and the most unusual rows."""

    totals: Totals
    squared_steps: float  # the sum of squared differences between successive residuals
    first_residual: float
    last_residual: float
    unusual: RowMeasures
    unusual_q: Array  # their rows of Q
    blind: Array  # the rows of Q that have leverage 1
    clusters: Array
    cluster_scores: Array  # Qᵀr within each cluster
    lagged: LaggedProducts | None  # for Newey-West errors

    def merge(self, later: "ResidualSums", fit: Fit) -> "ResidualSums":
        """The sums of these rows and of those that follow them."""
        unusual = RowMeasures.join([self.unusual, later.unusual])
        top = unusual.most_unusual(fit)
        scores = np.vstack([self.cluster_scores, later.cluster_scores])
        clusters, cluster_scores = _by_cluster(np.append(self.clusters, later.clusters), scores)
        step_between = later.first_residual - self.last_residual
        return ResidualSums(
            totals=self.totals + later.totals,
            squared_steps=self.squared_steps + later.squared_steps + step_between**2,
            first_residual=self.first_residual,
            last_residual=later.last_residual,
            unusual=unusual.take(top),
            unusual_q=np.vstack([self.unusual_q, later.unusual_q])[top],
            blind=np.vstack([self.blind, later.blind]),
            clusters=clusters,
            cluster_scores=cluster_scores,
            lagged=self.lagged and later.lagged and self.lagged.merge(later.lagged),
        )

    @property
    def press(self) -> float:
        """The sum of squared leave-one-out errors."""
        return self.totals.press

    @property
    def q_residuals(self) -> Array:
        """Qᵀr, which is zero at the least-squares fit."""
        return self.totals.q_residuals

    def meat(self, kind: str, fit: Fit) -> Array:
        """The middle of the sandwich for one kind of robust errors, in the coordinates of Q."""
        if kind == "cluster":
            count = len(self.clusters)
            adjustment = count / max(count - 1, 1) * (fit.n - 1) / max(fit.df, 1)
            return adjustment * self.cluster_scores.T @ self.cluster_scores
        total = self.lagged.total if self.lagged and kind == "newey_west" else self.totals.meats[kind]
        return np.asarray(total * (fit.n / max(fit.df, 1) if kind in ("HC1", "newey_west") else 1))


def residual_sums(
    fit: Fit, system: System, rows: Array, kind: str, clusters: Array | None, lags: int = 0
) -> ResidualSums:
    """The sums of a system that has rows. Those for HC3 errors are always there, besides those for `kind`."""
    totals: Totals | None = None
    measured, scores = [], []
    for block in system.blocks():
        part = system.take(block)
        measures, basis = measure(fit, part, rows[block])
        q = basis if part.weights is None else basis * part.root_weights[:, None]
        own = _totals(fit, part, measures, basis, q, kind)
        totals = totals + own if totals else own
        measured.append(measures)
        if clusters is not None or kind == "newey_west":
            scores.append(q * measures.residuals[:, None])
    assert totals, "the system has no rows"
    measures = RowMeasures.join(measured)

    def q_of(which: Array) -> Array:
        part = system.take(which)
        return measure(fit, part, rows[which])[1] * part.root_weights[:, None]

    top = measures.most_unusual(fit)
    distinct, cluster_scores = np.empty(0), np.empty((0, fit.rank))
    if clusters is not None:
        distinct, cluster_scores = _by_cluster(clusters, np.vstack(scores))
    return ResidualSums(
        totals=totals,
        squared_steps=float(np.sum(np.diff(measures.residuals) ** 2)),
        first_residual=float(measures.residuals[0]),
        last_residual=float(measures.residuals[-1]),
        unusual=measures.take(top),
        unusual_q=q_of(top),
        blind=q_of(np.flatnonzero(measures.leverage == 1)),
        clusters=distinct,
        cluster_scores=cluster_scores,
        lagged=LaggedProducts.of(np.vstack(scores), lags) if kind == "newey_west" else None,
    )


def _totals(fit: Fit, system: System, measures: RowMeasures, basis: Array, q: Array, kind: str) -> Totals:
    residuals = measures.residuals
    slack = np.where(measures.leverage < 1, 1 - measures.leverage, np.inf)
    unit = math.sqrt(fit.rss / fit.n) or 1.0  # keeps fourth powers in range
    squares = (residuals / unit) ** 2 - 1
    # Centring the fitted values changes nothing when there is an intercept, and keeps their powers apart.
    fitted = (measures.fitted - fit.shift[-1]) / math.sqrt(fit.tss / fit.factor.weight)
    squared = fitted * fitted * system.root_weights
    stacked = np.array([squared, squared * fitted, residuals])  # so that each product takes one pass
    gram, by_q = stacked @ stacked.T, stacked @ q
    deviations = (residuals - fit.mean_residual * math.sqrt(fit.factor.weight / fit.n)) / unit
    spread = deviations * deviations
    meats = {}
    for name in {kind, "HC3"} & set(_HC_POWERS):
        scores = q * (residuals / slack ** _HC_POWERS[name])[:, None]
        meats[name] = scores.T @ scores
    return Totals(
        press=float(np.sum((residuals / slack) ** 2)),
        moments=np.array([deviations.sum(), spread.sum(), spread @ deviations, spread @ spread]),
        q_residuals=by_q[-1],
        meats=meats,
        powers_gram=gram[:-1, :-1],
        powers_by_residuals=gram[:-1, -1],
        powers_by_q=by_q[:-1],
        basis=basis.sum(axis=0),
        basis_gram=None if system.weights is None else basis.T @ basis,
        basis_by_response=squares @ basis,
        response=float(squares.sum()),
        response_squares=float(squares @ squares),
    )


def _by_cluster(clusters: Array, scores: Array) -> tuple[Array, Array]:
    distinct, codes = np.unique(clusters, return_inverse=True)
    return distinct, np.column_stack([np.bincount(codes, column, len(distinct)) for column in scores.T])


def merged(parts: Iterable[ResidualSums], fit: Fit) -> ResidualSums:
    """The sums of successive runs of rows, as one."""
    return reduce(lambda earlier, later: earlier.merge(later, fit), parts)
