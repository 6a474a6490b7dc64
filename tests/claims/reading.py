"""Holds the kinds of phrase that recur, a difference, an F test and a verdict, to the truth."""

import numpy as np

from tests.claims.phrases import SIGNS
from tests.claims.printed import assert_printed


def assert_difference(said, true, model):
    """The size, the direction and the interval of a `DIFFERENCE`, which is in per cent for a logged response."""
    values = 100 * np.expm1(true.with_limits) if model.fit.is_logged else true.with_limits * model.multiple
    size, low, high = values
    assert said["size"].endswith("%") == model.fit.is_logged
    # An end with no direction of its own shares that of the other end, or else that of the estimate.
    second_sign = SIGNS[said["second_direction"] or said["direction"]]
    first_sign = SIGNS[said["first_direction"]] if said["first_direction"] else second_sign
    first, second = (high, low) if high < 0 else (low, high)
    signed = {"size": SIGNS[said["direction"]] * size, "first": first_sign * first, "second": second_sign * second}
    assert_printed(said, signed | {"level": 100 * model.case.confidence})


def assert_f_test(said, true):
    assert_printed(said, {"df": true.df, "df_residual": true.df_residual, "f": true.f, "p": true.p})


def assert_verdict(said, p, case):
    """The verdict is negative just where the true p-value is not below the case's level."""
    assert bool(said["no"]) == (p >= case.alpha), f"The true p-value is {p}, but the report has {said}."
    if "alpha" in said:
        assert_printed(said, {"alpha": 100 * case.alpha})
