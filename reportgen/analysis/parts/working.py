"""The sums and products with which a fit can be worked by hand."""

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.arrays import Array
from reportgen.regression.fit import Fit
from reportgen.result.pictures import Coverage, Series
from reportgen.result.working import NormalEquations, Plane, WorkedLine, Working

_MOST_IN_MATRIX = 4
_MOST_DISTANCES = 60
_MOST_ON_A_PLANE = 2_000


def working(fitted: Fitted) -> Working:
    """A line's sums for one slope, and the normal equations for more."""
    slopes = len(fitted.fit.slopes)
    is_plane = slopes == len(fitted.formula.terms) == len(fitted.formula.predictors) == 2 and not fitted.design.levels
    return Working(
        _line(fitted) if slopes == 1 else None,
        _normal_equations(fitted.fit) if slopes > 1 else None,
        _plane(fitted) if is_plane else None,
        fitted.inference.critical_t,
    )


def raw_columns(fit: Fit) -> Array:
    """A matrix with the cross-products of the estimated columns and the response, none of them centred."""
    raw = fit.factor.shifted_to(np.zeros_like(fit.factor.shift))
    return (raw if fit.intercept else raw[:, 1:])[:, [*fit.estimated, -1]]


def _line(fitted: Fitted) -> WorkedLine:
    fit, factor, position = fitted.fit, fitted.fit.factor, int(fitted.fit.estimated[-1])
    x, y = (factor.centred if fit.intercept else factor.working()[0])[:, [position, -1]].T
    mean_x, mean_y = factor.means[position], factor.means[-1]
    points = fitted.sample.points(_MOST_DISTANCES)
    shown = points.positions[points.is_random]  # among so few, the extremes would pass for typical
    return WorkedLine(
        weight=factor.weight,
        sum_x=mean_x * factor.weight,
        sum_y=mean_y * factor.weight,
        mean_x=mean_x,
        mean_y=mean_y,
        sxx=float(x @ x),
        sxy=float(x @ y),
        points=Series(fitted.system.x[shown, position], fitted.system.y[shown]),
        fitted=fitted.measures.fitted[shown],
        coverage=Coverage(len(shown), 0, fit.n),
    )


def _normal_equations(fit: Fit) -> NormalEquations:
    count = fit.rank if fit.rank <= _MOST_IN_MATRIX else _MOST_IN_MATRIX - 1
    raw = raw_columns(fit)[:, [*range(count), -1]]
    products, lengths = raw.T @ raw, np.linalg.norm(raw, axis=0)
    products[np.abs(products) < 1e-13 * np.outer(lengths, lengths)] = 0  # rounding, where dummies never meet
    return NormalEquations(products[:-1, :-1], products[:-1, -1])


def _plane(fitted: Fitted) -> Plane:
    points = fitted.sample.points(_MOST_ON_A_PLANE)
    x, y = fitted.system.x[points.positions][:, fitted.fit.slopes].T
    across, along = np.meshgrid(np.linspace(x.min(), x.max(), 9), np.linspace(y.min(), y.max(), 9))
    *intercept, slope_x, slope_y = fitted.fit.coefficients
    heights = sum(intercept) + slope_x * across + slope_y * along
    return Plane((x, y, fitted.system.y[points.positions]), (across, along, heights), points.coverage)
