"""Estimates and tests."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error, t test and confidence interval. What is undefined is NaN."""

    value: float
    std_error: float
    statistic: float
    p_value: float
    low: float
    high: float

    @property
    def is_defined(self) -> bool:
        return math.isfinite(self.value)

    @property
    def is_tested(self) -> bool:
        return math.isfinite(self.p_value)

    @property
    def excludes_zero(self) -> bool:
        return self.is_tested and (self.low > 0 or self.high < 0)


@dataclass(frozen=True)
class Test:
    """An F or χ² test, or one with no degrees of freedom. What is undefined is NaN."""

    statistic: float = math.nan
    p_value: float = math.nan
    df: int = 0
    df_residual: int | None = None  # of an F test
    is_wald: bool = False  # it uses errors that are not classical
    has_too_few_clusters: bool = False  # for so many restrictions, which leaves it undefined

    @property
    def is_defined(self) -> bool:
        return math.isfinite(self.p_value)


@dataclass(frozen=True)
class Verdict(Test):
    """A test, decided at the report's level."""

    is_significant: bool = False
