"""Least squares, gradient descent and statsmodels, side by side."""

import math

import numpy as np

from reportgen.analysis.model import ModelResult
from reportgen.document import Paragraph, Section, Table, bold, code, reference
from reportgen.sections.context import Context, joined
from reportgen.wording import digits
from reportgen.wording.digits import UNDEFINED, precise
from reportgen.wording.grammar import counted, listed, when

_MOST_TERMS = 12


def _whole(value: float) -> str:
    return str(int(value)) if math.isfinite(value) else UNDEFINED


def verdict(context: Context) -> str:
    results = context.results
    where = f" ({reference('cross-check')})" if context.shows("cross_check") else ""
    if failed := [result.model.name for result in results if not result.cross_check.agrees]:
        return f"The cross-check failed: least squares and statsmodels disagree on {listed(failed)}{where}."
    sample = when(any(result.model.is_sampled for result in results), " on a sample of the rows")
    fewest = int(min(result.cross_check.fewest_digits for result in results))
    text = f"The coefficients agree with statsmodels{sample} to at least {counted(fewest, 'digit')}"
    if short := [result.model.name for result in results if result.descent.run.status != "converged"]:
        which = "" if len(short) == len(results) else f" for {listed(short)}"
        return f"{text}{where}; gradient descent did not converge{which}."
    return (
        f"{text}, and with gradient descent to "
        f"{int(min(np.nanmin(r.descent.end.digits) for r in results if r.descent.end))}{where}."
    )


def cross_check(context: Context) -> Section:
    results = context.results
    rows: list[list[str]] = []
    for result in results:
        rows += when(len(results) > 1, [[bold(result.model.name)] + [""] * 5]) + _rows(
            result, _MOST_TERMS if context.in_full(result) else 2
        )
    errors = [result.cross_check.error_digits for result in results if math.isfinite(result.cross_check.error_digits)]
    sampled = [f"{digits.count(r.cross_check.rows)} for {r.model.name}" for r in results if r.model.is_sampled]
    required = min(result.cross_check.required_digits for result in results)
    outcome = "The agreement with statsmodels is as close as rounding allows"
    if not context.analysis.agrees:
        outcome = "The gap to statsmodels is more than rounding can explain"
    text = joined(
        "statsmodels fits the same rows independently, "
        f"and {reference('three-ways')} counts the digits on which it and gradient descent agree with least squares.",
        (f"{outcome}: given the conditioning of the data, it must match {counted(int(required), 'digit')} or more.")
        if required >= 1
        else "The data are so ill-conditioned that rounding alone could explain a large gap.",
        f"The classical standard errors agree to {counted(int(min(errors)), 'digit')}." if errors else "",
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
        "statsmodels" + when(sampled, " (sample)"),
        "Digits",
    ]
    listed_terms = len(rows) - len(results) * (len(results) > 1)
    note = when(
        listed_terms < sum(result.model.fit.rank for result in results),
        "For some models, only the terms that agree least are listed.",
    )
    return Section(
        "cross-check",
        "Cross-check",
        [Paragraph(text), Table("three-ways", "Three answers for each coefficient.", header, rows, note)],
    )


def _rows(result: ModelResult, most: int) -> list[list[str]]:
    fit, check, end = result.model.fit, result.cross_check, result.descent.end
    positions = sorted(
        sorted(fit.estimated.tolist(), key=lambda position: np.nan_to_num(check.digits[position], nan=99))[:most]
    )
    return [
        [
            code(result.model.design.names[p]),
            precise(fit.estimates[p], 9),
            precise(end.estimates[p], 9) if end else "diverged",
            _whole(end.digits[p]) if end else UNDEFINED,
            precise(check.statsmodels[p], 9),
            _whole(check.digits[p]),
        ]
        for p in positions
    ]
