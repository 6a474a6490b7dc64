"""The points and trends of the four residual plots."""

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.arrays import Array
from reportgen.regression.diagnostics import normal_scores
from reportgen.result.pictures import ResidualPictures, Series

_MOST_POINTS, _MOST_POINTS_IN_BRIEF = 5_000, 1_500
_NAMED_ROWS = 3
_FEWEST_FOR_A_TREND = 20


def residual_pictures(fitted: Fitted, in_full: bool) -> ResidualPictures | None:
    """The fit must pass through a row of leverage 1, so its residual of zero says nothing, and it is kept apart."""
    fit, unusual = fitted.fit, fitted.sums.unusual
    if fit.is_perfect or fit.df < 2:
        return None
    points = fitted.sample.points(_MOST_POINTS if in_full else _MOST_POINTS_IN_BRIEF)
    has_residual = fitted.measures.leverage[points.positions] < 1
    measures, is_random = fitted.measures.take(points.positions[has_residual]), points.is_random[has_residual]
    standardised = measures.standardised(fit)
    spreads, cooks = np.sqrt(np.abs(standardised)), np.nan_to_num(unusual.cooks_distance(fit))
    rows, pinned = measures.rows, fitted.measures.take(points.positions[~has_residual])
    influential = [
        int(unusual.rows[index]) for index in np.argsort(-cooks)[: _NAMED_ROWS if in_full else 1] if cooks[index]
    ]
    # A trend follows only the random points, as those that were added for being extreme would bend it.
    return ResidualPictures(
        residuals=Series(measures.fitted, measures.residuals, rows),
        residual_trend=_trend(measures.fitted[is_random], measures.residuals[is_random]),
        quantiles=Series(*normal_scores(standardised, points.stands_for[has_residual]), rows[np.argsort(standardised)]),
        spreads=Series(measures.fitted, spreads, rows),
        spread_trend=_trend(measures.fitted[is_random], spreads[is_random]),
        leverage=Series(measures.leverage, standardised, rows),
        pinned=Series(pinned.fitted, np.zeros(len(pinned)), pinned.rows),
        influential=(*pinned.rows[:1].tolist(), *influential),
        rank=fit.rank,
        coverage=points.coverage,
    )


@np.errstate(all="ignore")
def _trend(x: Array, y: Array) -> Series | None:
    """Local straight lines through the nearest two fifths of the points."""
    if len(x) < _FEWEST_FOR_A_TREND or not np.ptp(x):
        return None
    grid = np.unique(np.quantile(x, np.linspace(0.01, 0.99, 30), method="nearest"))
    offsets = (x - grid[:, None]) / np.ptp(x)
    reach = np.quantile(np.abs(offsets), 0.4 if len(x) > 100 else 0.75, axis=1, keepdims=True) + 1e-9
    nearness = np.clip(1 - np.abs(offsets / reach) ** 2, 0, None)
    weights = nearness * nearness
    weights /= weights.sum(axis=1, keepdims=True)
    centres = np.sum(weights * offsets, axis=1, keepdims=True)
    slopes = (weights * (offsets - centres)) @ y / (np.sum(weights * (offsets - centres) ** 2, axis=1) + 1e-12)
    return Series(grid, weights @ y - slopes * centres[:, 0])
