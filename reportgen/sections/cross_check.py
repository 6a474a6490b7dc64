"""Least squares, gradient descent and statsmodels, side by side."""

import math

import numpy as np

from reportgen.document import Paragraph, Section, Table, bold, code, reference
from reportgen.result.checks import CrossCheck
from reportgen.result.model import Model
from reportgen.sections.context import Context, joined
from reportgen.wording import digits
from reportgen.wording.digits import UNDEFINED, precise
from reportgen.wording.grammar import counted, listed, when

_MOST_TERMS, _MOST_TERMS_IN_BRIEF = 12, 2


def _checks(context: Context) -> dict[Model, CrossCheck]:
    return {model: model.cross_check for model in context.models if model.cross_check}


def verdict(context: Context) -> str:
    """The cross-check in one sentence."""
    checks, where = _checks(context), when(context.shows("cross_check"), f" ({reference('cross-check')})")
    if not checks:
        return ""
    if failed := [model.name for model, check in checks.items() if not check.agrees]:
        return f"The cross-check failed: least squares and statsmodels disagree on {listed(failed)}{where}."
    sample = when(any(model.rows.in_memory.is_sample for model in checks), " on a sample of the rows")
    fewest = int(min(check.fewest_digits for check in checks.values()))
    text = f"The coefficients agree with statsmodels{sample} to at least {counted(fewest, 'digit')}"
    descents = {model.name: model.descent for model in checks if model.descent}
    if short := [name for name, descent in descents.items() if descent.status != "converged"]:
        which = when(len(short) < len(descents), f" for {listed(short)}")
        return f"{text}{where}; gradient descent did not converge{which}."
    reached = [int(np.nanmin(descent.end.digits)) for descent in descents.values() if descent.end]
    return text + (f", and with gradient descent to {min(reached)}" if reached else "") + f"{where}."


def cross_check(context: Context) -> list[Section]:
    """The three answers for each coefficient, and the digits on which they agree."""
    checks, rows, is_cut = _checks(context), list[list[str]](), False
    if not checks:
        return []
    for model, check in checks.items():
        own = _rows(model, check)
        is_cut |= len(own) < len(model.estimated)
        rows += when(len(checks) > 1, [[bold(model.name), *[""] * 5]]) + own
    sampled = [f"{digits.count(check.rows)} for {m.name}" for m, check in checks.items() if m.rows.in_memory.is_sample]
    errors = [int(check.error_digits) for check in checks.values() if math.isfinite(check.error_digits)]
    text = joined(
        "statsmodels fits the same rows independently, "
        f"and {reference('three-ways')} counts the digits on which it and gradient descent agree with least squares.",
        _outcome(context.result.agrees, int(min(check.required_digits for check in checks.values()))),
        f"The classical standard errors agree to {counted(min(errors), 'digit')}." if errors else "",
        when(
            sampled,
            f"With this many rows, statsmodels fits a random sample with the extreme and rare rows added "
            f"({listed(sampled)}), each row weighted by how many it stands for. It is compared with least "
            "squares on that sample; on all rows, the residuals are checked to be orthogonal to the predictors.",
        ),
        "This checks the arithmetic, not whether the model is a good one.",
    )
    header = [
        "Term",
        "Least squares",
        "Gradient descent",
        "Digits",
        f"statsmodels{when(sampled, ' (sample)')}",
        "Digits",
    ]
    note = when(is_cut, "For some models, only the terms that agree least are listed.")
    table = Table("three-ways", "Three answers for each coefficient.", header, rows, note)
    return [Section("cross-check", "Cross-check", [Paragraph(text), table])]


def _outcome(agrees: bool, required: int) -> str:
    if not required:
        return "The data are so ill-conditioned that rounding alone could explain a large gap."
    outcome = "The gap to statsmodels is more than rounding can explain"
    if agrees:
        outcome = "The agreement with statsmodels is as close as rounding allows"
    return f"{outcome}: given the conditioning of the data, it must match {counted(required, 'digit')} or more."


def _rows(model: Model, check: CrossCheck) -> list[list[str]]:
    least_agreeing = sorted(model.estimated, key=lambda position: np.nan_to_num(check.digits[position], nan=99))
    rows = []
    for position in sorted(least_agreeing[: _MOST_TERMS if model.is_in_full else _MOST_TERMS_IN_BRIEF]):
        coefficient, by_descent = model.coefficients[position], [when(model.descent, "diverged"), UNDEFINED]
        if model.descent and (end := model.descent.end):
            by_descent = [precise(end.estimates[position], 9), _whole(end.digits[position])]
        by_statsmodels = [precise(check.statsmodels[position], 9), _whole(check.digits[position])]
        rows.append([code(coefficient.name), precise(coefficient.estimate.value, 9), *by_descent, *by_statsmodels])
    return rows


def _whole(value: float) -> str:
    return str(int(value)) if math.isfinite(value) else UNDEFINED
