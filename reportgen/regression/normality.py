"""The Shapiro-Wilk test of normality."""

import numpy as np

from reportgen.arrays import Array
from reportgen.result.estimates import Test

MOST_FOR_SHAPIRO_WILK = 5000  # the approximation of the p-value holds this far


def shapiro_wilk(values: Array) -> Test:
    """W and its p-value; an empty test for fewer than three values, or equal ones."""
    from scipy import stats  # slow to import

    if len(values) < 3 or np.ptp(values) == 0:
        return Test()
    statistic, p_value = stats.shapiro(values)
    return Test(float(statistic), float(p_value))
