"""Adds to a model what the checks find, and what they do not."""

from dataclasses import replace

import numpy as np

from reportgen.analysis.checking.design_checks import check_design
from reportgen.analysis.checking.residual_checks import EVIDENCE, FEWEST_DF, check_residuals, time_column
from reportgen.analysis.checking.robustness import find_sign_flips
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.preparing.selection import priority
from reportgen.regression.diagnostics import Diagnostics, diagnose
from reportgen.regression.normality import MOST_FOR_SHAPIRO_WILK
from reportgen.result import findings as f
from reportgen.result.checks import AllClear, Fault, ResidualTests, UnusualRow
from reportgen.result.model import Model

_MOST_INFLUENTIAL = 3
_FEW_ROWS, _MANY_ROWS = 50, 5_000


def diagnosed(fitted: Fitted, model: Model, seed: int) -> Model:
    """A perfect fit has no residuals to test."""
    fit, random = fitted.fit, fitted.at_random
    found = [*check_design(fitted, model), *(f.Finding(flip, "note") for flip in find_sign_flips(fitted))]
    model = replace(model, unusual_rows=_unusual_rows(fitted))
    if not fit.is_perfect:
        diagnostics = diagnose(fit, fitted.sums, random.system, random.measures, priority(random.frame.rows, seed))
        found += check_residuals(fitted, diagnostics, model.survival)
        tests, all_clear = _tests(fitted, diagnostics), _all_clear(fitted, diagnostics, found)
        model = replace(model, residual_tests=tests, all_clear=all_clear)
    return replace(model, findings=tuple(sorted(found, key=lambda finding: finding.rank)))


def _tests(fitted: Fitted, diagnostics: Diagnostics) -> ResidualTests:
    return ResidualTests(
        breusch_pagan=diagnostics.breusch_pagan,
        white=diagnostics.white,
        is_white_on_fitted=diagnostics.white_on_fitted,
        shapiro_wilk=diagnostics.shapiro_wilk,
        shapiro_wilk_rows=min(MOST_FOR_SHAPIRO_WILK, fitted.sample.random),
        reset=diagnostics.reset,
        durbin_watson=diagnostics.durbin_watson,
        has_time_order=time_column(fitted) is not None,
        has_many_rows=fitted.fit.n > _MANY_ROWS,
    )


def _all_clear(fitted: Fitted, tests: Diagnostics, found: list[f.Finding]) -> AllClear:
    """Where a test rejects but the size is too small for a finding, "no sign" would contradict the test."""
    kinds = {type(finding.facts) for finding in found}
    signs: dict[Fault, bool] = {
        "curvature": f.Curvature in kinds or tests.reset.p_value < EVIDENCE,
        "spread": f.UnequalSpread in kinds or tests.white.p_value < EVIDENCE or tests.breusch_pagan.p_value < EVIDENCE,
        "tails": f.HeavyTails in kinds or tests.shapiro_wilk.p_value < EVIDENCE,
        "influence": f.InfluentialRow in kinds,
    }
    faults = tuple(fault for fault, seen in signs.items() if not seen and (fitted.formula.terms or fault == "tails"))
    if fitted.fit.df < FEWEST_DF:
        return AllClear(faults, "none")
    return AllClear(faults, "weak" if fitted.fit.n < _FEW_ROWS else "enough")


def _unusual_rows(fitted: Fitted) -> tuple[UnusualRow, ...]:
    """The most influential first."""
    rows = fitted.sums.unusual
    cooks, studentized = rows.cooks_distance(fitted.fit), rows.studentized(fitted.fit)
    ranked = np.argsort(-np.nan_to_num(cooks, nan=-1), kind="stable").tolist()
    outstanding = {*ranked[:_MOST_INFLUENTIAL], np.nan_to_num(np.abs(studentized)).argmax(), rows.leverage.argmax()}
    columns = np.column_stack([rows.fitted, rows.residuals, studentized, rows.leverage, cooks]).tolist()
    return tuple(UnusualRow(int(rows.rows[i]), *columns[i], is_outstanding=i in outstanding) for i in ranked)  # type: ignore[misc]
