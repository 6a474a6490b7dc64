"""The second pass: sums over the residuals, which merge across chunks."""

import math
from dataclasses import dataclass, fields
from functools import reduce
from typing import Any

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.factor import System
from reportgen.regression.fit import Fit

_UNUSUAL_ROWS = 10  # kept by each of the three measures
_HC_POWERS = {"HC0": 0.0, "HC1": 0.0, "HC2": 0.5, "HC3": 1.0}


@dataclass(frozen=True)
class RowMeasures:
    """Per row. What is undefined at leverage 1 is NaN."""

    rows: Array
    fitted: Array
    residuals: Array  # times √w
    leverage: Array

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: Array | slice) -> "RowMeasures":
        return RowMeasures(*(getattr(self, field.name)[which] for field in fields(self)))

    @staticmethod
    def join(parts: list["RowMeasures"]) -> "RowMeasures":
        return RowMeasures(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(RowMeasures)))

    @property
    def slack(self) -> Array:
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    def standardised(self, fit: Fit) -> Array:
        return self.residuals / ((fit.sigma or math.nan) * np.sqrt(self.slack))

    def studentized(self, fit: Fit) -> Array:
        """Against the spread of the other rows."""
        standardised = self.standardised(fit)
        rest = fit.df - standardised**2
        return standardised * np.sqrt((fit.df - 1) / np.where((rest > 1e-12 * fit.df) & (fit.df > 1), rest, np.nan))

    def cooks_distance(self, fit: Fit) -> Array:
        return self.standardised(fit) ** 2 * self.leverage / (self.slack * fit.rank)

    def most_unusual(self, fit: Fit) -> Array:
        measures = (self.cooks_distance(fit), self.leverage, np.abs(self.standardised(fit)))
        return np.unique(np.concatenate([_largest(np.nan_to_num(measure)) for measure in measures]))


def _largest(values: Array) -> Array:
    if len(values) <= _UNUSUAL_ROWS:
        return np.arange(len(values))
    contenders = np.flatnonzero(values >= np.partition(values, -_UNUSUAL_ROWS)[-_UNUSUAL_ROWS])
    return contenders[np.argsort(-values[contenders], kind="stable")[:_UNUSUAL_ROWS]]


def measure(fit: Fit, system: System, rows: Array) -> tuple[RowMeasures, Array]:
    """Also returns the rows of Z·R⁻¹, which times √w are those of Q."""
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
class ResidualSums:
    totals: dict[str, Any]  # these simply add
    ends: tuple[float, float]  # the first and the last residual
    unusual: RowMeasures
    unusual_q: Array
    blind: Array  # the rows of Q that have leverage 1
    clusters: Array
    cluster_scores: Array

    def merge(self, later: "ResidualSums", fit: Fit) -> "ResidualSums":
        totals = {key: value + later.totals[key] for key, value in self.totals.items()}
        totals["steps"] += (later.ends[0] - self.ends[1]) ** 2
        unusual = RowMeasures.join([self.unusual, later.unusual])
        top = unusual.most_unusual(fit)
        return ResidualSums(
            totals,
            (self.ends[0], later.ends[1]),
            unusual.take(top),
            np.vstack([self.unusual_q, later.unusual_q])[top],
            np.vstack([self.blind, later.blind]),
            *_by_cluster(
                np.append(self.clusters, later.clusters), np.vstack([self.cluster_scores, later.cluster_scores])
            ),
        )

    @property
    def press(self) -> float:
        """The sum of squared leave-one-out errors."""
        return float(self.totals["press"])

    @property
    def q_residuals(self) -> Array:
        """Qᵀr, which is zero at the least-squares fit."""
        return np.asarray(self.totals["q_powers"][2])

    def meat(self, kind: str, fit: Fit) -> Array:
        if kind == "cluster":
            count = len(self.clusters)
            adjustment = count / (count - 1) * (fit.n - 1) / max(fit.df, 1)
            return adjustment * self.cluster_scores.T @ self.cluster_scores
        return np.asarray(self.totals[kind] * (fit.n / max(fit.df, 1) if kind == "HC1" else 1))


def residual_sums(fit: Fit, system: System, rows: Array, kind: str, clusters: Array | None) -> ResidualSums:
    """`system` is not empty. HC3 is always summed, besides the kind of errors that is asked for."""
    totals: dict[str, Any] = {}
    measured, scores = [], []
    for block in system.blocks():
        part = system.take(block)
        measures, basis = measure(fit, part, rows[block])
        q = basis if part.weights is None else basis * part.root_weights[:, None]
        for key, value in _totals(fit, part, measures, basis, q, kind).items():
            totals[key] = totals.get(key, 0) + value
        measured.append(measures)
        if clusters is not None:
            scores.append(q * measures.residuals[:, None])
    measures = RowMeasures.join(measured)
    totals["steps"] = float(np.sum(np.diff(measures.residuals) ** 2))

    def q_of(which: Array) -> Array:
        part = system.take(which)
        return measure(fit, part, rows[which])[1] * part.root_weights[:, None]

    top = measures.most_unusual(fit)
    grouped = (np.empty(0), np.empty((0, fit.rank))) if clusters is None else _by_cluster(clusters, np.vstack(scores))
    ends = (float(measures.residuals[0]), float(measures.residuals[-1]))
    return ResidualSums(
        totals, ends, measures.take(top), q_of(top), q_of(np.flatnonzero(measures.leverage == 1)), *grouped
    )


def _totals(fit: Fit, system: System, measures: RowMeasures, basis: Array, q: Array, kind: str) -> dict[str, Any]:
    residuals = measures.residuals
    slack = np.where(measures.leverage < 1, 1 - measures.leverage, np.inf)
    unit = math.sqrt(fit.rss / fit.n) or 1.0  # keeps fourth powers in range
    squares = (residuals / unit) ** 2 - 1
    # Centring the fitted values changes nothing when there is an intercept, and keeps their powers apart.
    fitted = (measures.fitted - fit.shift[-1]) / math.sqrt(fit.tss / fit.factor.weight)
    squared = fitted * fitted * system.root_weights
    powers = np.array([squared, squared * fitted, residuals])
    deviations = (residuals - fit.mean_residual * math.sqrt(fit.factor.weight / fit.n)) / unit
    spread = deviations * deviations
    totals = {
        "moments": np.array([deviations.sum(), spread.sum(), spread @ deviations, spread @ spread]),
        "press": np.sum((residuals / slack) ** 2),
        "q_powers": powers @ q,
        "powers": powers @ powers.T,
        "basis": basis.sum(axis=0),
        "basis_squares": squares @ basis,
        "squares": np.array([squares.sum(), squares @ squares]),
    }
    if system.weights is not None:
        totals["basis_gram"] = basis.T @ basis
    for name in {kind, "HC3"} & set(_HC_POWERS):
        scores = q * (residuals / slack ** _HC_POWERS[name])[:, None]
        totals[name] = scores.T @ scores
    return totals


def _by_cluster(clusters: Array, scores: Array) -> tuple[Array, Array]:
    distinct, codes = np.unique(clusters, return_inverse=True)
    return distinct, np.column_stack([np.bincount(codes, column, len(distinct)) for column in scores.T])


def merged(parts: Any, fit: Fit) -> ResidualSums:
    return reduce(lambda earlier, later: earlier.merge(later, fit), filter(None, parts))
