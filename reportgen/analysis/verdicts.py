"""The one place where a p-value meets the report's level."""

from dataclasses import astuple

from reportgen.result.estimates import Test, Verdict


def judged(test: Test, confidence: float) -> Verdict:
    """A test that is undefined is not significant."""
    statistic, p_value, df, df_residual = astuple(test)
    return Verdict(statistic, p_value, df, df_residual, is_significant=p_value < 1 - confidence)
