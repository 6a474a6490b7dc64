"""The one place where a p-value meets the report's level."""

from dataclasses import asdict

from reportgen.result.estimates import Test, Verdict


def judged(test: Test, confidence: float) -> Verdict:
    """A test that is undefined is not significant."""
    return Verdict(**asdict(test), is_significant=test.p_value < 1 - confidence)
