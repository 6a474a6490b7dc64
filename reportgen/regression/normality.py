"""Tests of normality."""

import math

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.distributions import normal_quantiles
from reportgen.result.estimates import Test

MOST_FOR_SHAPIRO_WILK = 5000  # the approximation of the p-value holds this far


def shapiro_wilk(values: Array) -> Test:
    """W and its p-value; an empty test for fewer than three values, or equal ones."""
    from scipy import stats  # slow to import

    if len(values) < 3 or np.ptp(values) == 0:
        return Test()
    statistic, p_value = stats.shapiro(values)
    return Test(float(statistic), float(p_value))


def shapiro_francia(values: Array) -> float:
    """The p-value of a close and quicker relative, by Royston's approximation. It needs five values."""
    if (count := len(values)) < 5 or np.ptp(values) == 0:
        return 1.0
    scores = normal_quantiles((np.arange(1, count + 1) - 0.375) / (count + 0.25))
    shortfall = max(1 - np.corrcoef(np.sort(values), scores)[0, 1] ** 2, 1e-300)
    log_n = math.log(count)
    mean = -1.2725 + 1.0521 * (math.log(log_n) - log_n)
    deviation = 1.0308 - 0.26758 * (math.log(log_n) + 2 / log_n)
    return math.erfc((math.log(shortfall) - mean) / deviation / math.sqrt(2)) / 2
