"""An estimated difference or level, with its interval, as a phrase."""

import math

from reportgen.document import italic
from reportgen.result.estimates import Estimate, Test
from reportgen.wording import digits
from reportgen.wording.digits import EQUALS, NBSP, UNDEFINED
from reportgen.wording.grammar import when
from reportgen.wording.vocabulary import Outcome


def figures_for(value: float, low: float, high: float) -> int:
    """Three significant digits, or more where the interval would otherwise collapse."""
    if not (high > low and value and math.isfinite(high - low)):
        return 3
    return min(10, max(3, math.floor(math.log10(abs(value))) - math.floor(math.log10(high - low)) + 2))


def _size(outcome: Outcome, value: float, figures: int, with_unit: bool) -> str:
    if outcome.log_base:
        change = abs(outcome.unlogged(value) - 1)
        return (digits.fixed(100 * change, 2) if 0.0001 <= change < 10 else digits.significant(100 * change)) + "%"
    size, spoken = abs(value) * outcome.scale, outcome.spoken
    return spoken.difference(size, figures) if with_unit else spoken.bare_difference(size, figures)


def _direction(value: float) -> str:
    return "lower" if value < 0 else "higher"


def amount(outcome: Outcome, estimate: Estimate) -> str:
    """ "$9,100 higher"."""
    figures = figures_for(estimate.value, estimate.low, estimate.high)
    return f"{_size(outcome, estimate.value, figures, True)} {_direction(estimate.value)}"


def interval(outcome: Outcome, estimate: Estimate, level: str) -> str:
    """ " (95% CI $8,280 to $9,920)", or nothing where there is no interval."""
    if not estimate.is_tested:
        return ""
    figures = figures_for(estimate.value, estimate.low, estimate.high)
    low, high = (_size(outcome, end, figures, False) for end in (estimate.low, estimate.high))
    ends = f"{low} lower to {high} higher"
    if estimate.excludes_zero:
        ends = f"{low} to {high}" if estimate.value > 0 else f"{high} to {low} lower"
    return f" ({level}{NBSP}CI {ends})"


def difference(outcome: Outcome, estimate: Estimate, level: str) -> str:
    """The amount with its interval."""
    return amount(outcome, estimate) + interval(outcome, estimate, level)


def spans(outcome: Outcome, value: float, *ranges: tuple[float, float]) -> list[str]:
    """A level of the response and then each range around it, in spoken units and to the digits that the first needs."""
    centre, ends = outcome.in_spoken_units(value), [list(map(outcome.in_spoken_units, pair)) for pair in ranges]
    figures = figures_for(centre, *ends[0])
    texts = (" to ".join(outcome.spoken.value(end, figures) for end in pair) for pair in ends)
    return [outcome.spoken.value(centre, figures), *("" if UNDEFINED in text else text for text in texts)]


def f_clause(test: Test) -> str:
    """As in “F(2, 27) = 4.85, p = 0.016”."""
    freedom = f"{test.df},{NBSP}{test.df_residual}"
    name = when(test.is_wald, f"Wald{NBSP}") + italic("F")
    return f"{name}({freedom}){EQUALS}{digits.statistic(test.statistic)}, {digits.p_clause(test.p_value)}"
