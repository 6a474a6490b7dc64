"""The fit without one row, with no second factorisation."""

from dataclasses import replace

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.fit import Fit


def without_row(fit: Fit, q: Array, residual: float) -> Fit:
    """The fit to all rows but one, given its row of Q and its weighted residual. Its leverage is below 1."""
    slack = 1 - q @ q
    step = fit.inverse @ q * (-residual / slack)
    coefficients = fit.coefficients + step
    if fit.intercept:
        coefficients[0] -= fit.shift[fit.estimated] @ step
    # A square root of (I − qqᵀ)⁻¹, which turns R⁻¹ into an inverse factor of the remaining rows.
    stretch = np.eye(fit.rank) + np.outer(q, q) / (np.sqrt(slack) + slack)
    return replace(
        fit,
        factor=replace(fit.factor, n=fit.n - 1),
        inverse=fit.inverse @ stretch,
        theta=fit.theta + step,
        coefficients=coefficients,
        rss=max(0.0, fit.rss - residual**2 / slack),
    )
