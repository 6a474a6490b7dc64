"""Tail areas and quantiles. scipy.special imports in a quarter of the time that scipy.stats takes."""

import math

import numpy as np
from scipy import special

from reportgen.arrays import Array
from reportgen.result.estimates import Test


def f_test(statistic: float, df: int, df_residual: int) -> Test:
    """An F statistic with its p-value, or only the degrees of freedom where there can be no test."""
    if df < 1 or df_residual < 1 or not math.isfinite(statistic):
        return Test(df=df, df_residual=df_residual)
    statistic = max(0.0, float(statistic))
    return Test(statistic, float(special.fdtrc(df, df_residual, statistic)), df, df_residual)


def chi_squared_test(statistic: float, df: int) -> Test:
    """A chi-squared statistic with its p-value, or an empty test if it has no degrees of freedom."""
    return Test(statistic, float(special.chdtrc(df, statistic)), df) if df >= 1 else Test()


def t_p_value(statistic: Array | float, df: int) -> Array:
    """The two-sided p-value of each t statistic."""
    return np.asarray(2 * special.stdtr(df, -np.abs(statistic)))


def t_critical(confidence: float, df: int) -> float:
    """How many standard errors an interval at this level reaches on each side."""
    return float(special.stdtrit(df, (1 + confidence) / 2)) if df > 0 else math.nan


def normal_quantiles(probabilities: Array) -> Array:
    """The standard normal's values below which these shares lie."""
    return np.asarray(special.ndtri(probabilities))
