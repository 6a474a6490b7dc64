"""The same rows fitted by statsmodels, and how closely two correct answers must agree."""

import math
import warnings
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.factor import System
from reportgen.regression.fit import EPSILON, Fit
from reportgen.regression.inference import Inference
from reportgen.result.checks import CrossCheck

MOST_DIGITS = 15
_SAFETY = 100  # over the first-order bound on rounding error


@dataclass(frozen=True)
class Reference:
    """statsmodels' answer, for the estimated columns and in the data's units."""

    estimates: Array
    std_errors: Array


def fit_with_statsmodels(system: System, estimated: Array) -> Reference:
    """statsmodels' fit, to a centred and scaled design: on raw timestamps or powers of a year it is wrong."""
    from statsmodels.regression.linear_model import OLS, WLS

    x = system.x[:, estimated]
    centres, level = np.zeros(len(estimated)), 0.0
    if system.intercept:
        centres[1:] = np.average(x, axis=0, weights=system.weights)[1:]
        level = np.average(system.y, weights=system.weights)
    x -= centres
    scales = np.sqrt(np.average(x * x, axis=0, weights=system.weights))
    x /= scales
    y = system.y - level
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        if system.weights is None:
            model = OLS(y, x, hasconst=system.intercept)
        else:
            model = WLS(y, x, system.weights, hasconst=system.intercept)
        result = model.fit()
        to_units = np.diag(1 / scales)
        to_units[0] -= centres / scales
        estimates = to_units @ result.params
        estimates[0] += level
        # From the pseudo-inverse, since the covariance matrix squares the condition number.
        return Reference(estimates, np.linalg.norm(to_units @ model.pinv_wexog, axis=1) * np.sqrt(result.scale))


def rounding_bounds(fit: Fit) -> Array:
    """How far rounding can move each estimated coefficient in a sound solver (Wedin's bound, with a margin)."""
    lengths = np.linalg.norm(fit.r, axis=0)
    to_units = np.diag(1 / lengths)
    to_units[0] -= fit.shift[fit.estimated] / lengths
    condition = fit.condition
    scaled = condition * (np.linalg.norm(fit.theta * lengths) + math.sqrt(fit.tss)) + condition**2 * math.sqrt(fit.rss)
    bounds = np.linalg.norm(to_units, axis=1) * scaled + np.abs(fit.coefficients)
    bounds[0] += abs(fit.shift[-1])
    return _SAFETY * EPSILON * max(1.0, math.sqrt(fit.n) / 100) * bounds


def agreeing_digits(fit: Fit, other: Array) -> Array:
    """The digits that each estimate shares with `other`. One that is about zero is judged on its column's scale."""
    scale = math.sqrt(fit.tss) / np.linalg.norm(fit.r, axis=0)
    size = np.where(np.abs(fit.coefficients) > 1e-9 * scale, np.abs(fit.coefficients), scale)
    return _digits(np.abs(other - fit.coefficients) / size)


def _digits(relative_error: Array) -> Array:
    return np.clip(-np.log10(np.maximum(np.nan_to_num(relative_error, nan=1), 1e-300)), 0, MOST_DIGITS)


def compare(fit: Fit, reference: Reference, is_minimum: bool) -> CrossCheck:
    """Our fit held against statsmodels'. `is_minimum` is the check on all rows, for a `fit` that is of a sample."""
    bounds = rounding_bounds(fit)
    agrees = is_minimum and bool(np.all(np.abs(reference.estimates - fit.coefficients) <= bounds))
    error_digits = math.nan
    if not fit.is_perfect:
        errors = Inference(fit, 0.95).std_errors(np.eye(fit.width)[fit.estimated])
        gap = float(np.max(np.abs(reference.std_errors / errors - 1)))
        allowed = _SAFETY * EPSILON * fit.condition * (1 + math.sqrt(fit.n) / 100 + math.sqrt(fit.tss / fit.rss))
        agrees = agrees and gap <= allowed
        error_digits = float(_digits(np.array(gap)))
    digits = agreeing_digits(fit, reference.estimates)
    return CrossCheck(
        agrees,
        fit.n,
        fit.spread(reference.estimates),
        fit.spread(digits),
        float(digits.min()),
        error_digits,
        float(agreeing_digits(fit, fit.coefficients + bounds).min()),
    )


def is_minimum(fit: Fit, q_residuals: Array) -> bool:
    """Whether the residuals of all rows are orthogonal to the design, as those of least squares must be."""
    size = math.sqrt(fit.tss) + np.abs(fit.theta) @ np.linalg.norm(fit.r, axis=0)
    return bool(np.linalg.norm(q_residuals) <= _SAFETY * EPSILON * (fit.condition + math.sqrt(fit.n)) * size)
