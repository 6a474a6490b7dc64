"""The Shapiro-Wilk test, by the approximations of Royston (1992), Statistics and Computing 2, 117-119."""

import math

import numpy as np
from numpy.polynomial.polynomial import polyval

from reportgen.arrays import Array
from reportgen.regression.distributions import normal_quantiles, normal_upper_tail
from reportgen.result.estimates import Test

MOST_FOR_SHAPIRO_WILK = 5000  # the approximation of the p-value holds this far
_END_CORRECTIONS = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


def shapiro_wilk(values: Array) -> Test:
    n = len(values)
    if n < 3 or np.ptp(values) == 0:
        return Test()
    ordered = np.sort(values - values.mean())
    w = min(float((_weights(n) @ ordered) ** 2 / (ordered @ ordered)), 1 - 1e-16)
    if n == 3:
        return Test(w, max(0.0, 6 / math.pi * math.asin(math.sqrt(w)) - 2))
    normalised = math.log1p(-w)
    if n <= 11:
        normalised = -math.log(max(0.459 * n - 2.273 - normalised, 1e-300))
        mean = polyval(n, (0.5440, -0.39978, 0.025054, -0.0006714))
        log_sd = polyval(n, (1.3822, -0.77857, 0.062767, -0.0020322))
    else:
        mean = polyval(math.log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_sd = polyval(math.log(n), (-0.4803, -0.082676, 0.0030302))
    return Test(w, normal_upper_tail(float((normalised - mean) / math.exp(log_sd))))


def _weights(n: int) -> Array:
    scores = normal_quantiles((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    weights = scores / np.linalg.norm(scores)
    if n == 3:
        return weights
    ends = 2 if n > 5 else 1
    for place in range(ends):
        weights[-1 - place] += polyval(n**-0.5, _END_CORRECTIONS[place])
        weights[place] = -weights[-1 - place]
    middle = scores[ends:-ends]
    weights[ends:-ends] = middle * math.sqrt((1 - 2 * np.sum(weights[:ends] ** 2)) / (middle @ middle))
    return weights
