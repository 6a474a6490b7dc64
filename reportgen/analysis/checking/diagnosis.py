"""Adds to a model what the checks find, and what they do not."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analysis.checking.design_checks import check_design
from reportgen.analysis.checking.robustness import find_sign_flips, fragility
from reportgen.analysis.explaining.bench import Bench, Symptoms
from reportgen.analysis.explaining.contest import explain
from reportgen.analysis.explaining.pruning import overfitting
from reportgen.analysis.explaining.symptoms import EVIDENCE, far_from_normal
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.preparing.selection import priority
from reportgen.regression.diagnostics import Diagnostics, diagnose
from reportgen.regression.normality import MOST_FOR_SHAPIRO_WILK, shapiro_wilk
from reportgen.result import findings as f
from reportgen.result.causes import HeavyTails, LoneSupport
from reportgen.result.checks import AllClear, Fault, ResidualTests, UnusualRow
from reportgen.result.estimates import Test
from reportgen.result.model import Model
from reportgen.tasks import Task

_MOST_INFLUENTIAL = 3
_FEWEST_DF = 3
_FEW_ROWS, _MANY_ROWS = 50, 5_000


def start_normality_test(fitted: Fitted) -> Task[Test]:
    """Shapiro–Wilk on a random few thousand rows. It is a task, as the command's helper has scipy.stats loaded."""
    random = fitted.at_random
    order = np.argsort(priority(random.frame.rows, fitted.sample.seed))[:MOST_FOR_SHAPIRO_WILK]
    return Task(shapiro_wilk, random.measures.residuals[order] / (fitted.fit.sigma or 1))


def diagnosed(bench: Bench, model: Model) -> Model:
    """With its findings and its unusual rows. A perfect fit has no residuals to judge."""
    fitted = bench.fitted
    found = [*check_design(fitted, model), *(f.Finding(flip, "note") for flip in find_sign_flips(fitted))]
    if not fitted.fit.is_perfect and fitted.fit.df >= _FEWEST_DF:
        found += [*explain(bench), *_self_fitted(fitted)]
        found += filter(None, [overfitting(bench, model.fit.loo_rmse, model.fit.rmse)])
        found += fragility(model.survival, "spread" in bench.present)
    return replace(model, unusual_rows=_unusual_rows(fitted), findings=_ranked(found))


def with_residual_tests(bench: Bench, model: Model, normality: Task[Test]) -> Model:
    """A diagnosed model with the named tests, and the faults of which nothing shows a sign."""
    fitted, found = bench.fitted, list(model.findings)
    if fitted.fit.is_perfect:
        return model
    diagnostics = diagnose(fitted.fit, fitted.sums, fitted.at_random.system, fitted.at_random.measures)
    if not (bench.is_whole or "tails" in bench.present or bench.odd_among_all or fitted.scale.is_probability):
        # Gross errors may be too many to name, and yet too rare to be in the sample.
        shape = far_from_normal(diagnostics.skewness, diagnostics.excess_kurtosis, fitted.fit.df)
        found += [f.Finding(shape, "warning")] if shape else []
    tests = _tests(bench, diagnostics, normality.result)
    all_clear = _all_clear(fitted, tests, bench.present, found)
    return replace(model, residual_tests=tests, all_clear=all_clear, findings=_ranked(found))


def _ranked(findings: list[f.Finding]) -> tuple[f.Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: finding.rank))


def _self_fitted(fitted: Fitted) -> Iterator[f.Finding]:
    """A row of leverage 1 is no fault if it is only alone in its level, but it is if a slope rests on it."""
    unusual = fitted.sums.unusual
    rows = unusual.rows[unusual.leverage == 1].tolist()
    for name in (name for name in fitted.formula.predictors if rows and not fitted.design.category_of(name)):
        for row in rows:
            if np.ptp(fitted.kept.values[name][fitted.kept.rows != row]) == 0:
                yield f.Finding(LoneSupport(row, name), "warning", (row,), (name,))
                return
    if len(fitted.sums.blind):
        yield f.Finding(f.SelfFitted(tuple(rows), len(fitted.sums.blind)), "note", tuple(rows))


def _tests(bench: Bench, diagnostics: Diagnostics, normality: Test) -> ResidualTests:
    return ResidualTests(
        breusch_pagan=diagnostics.breusch_pagan,
        white=diagnostics.white,
        is_white_on_fitted=diagnostics.white_on_fitted,
        shapiro_wilk=normality,
        shapiro_wilk_rows=min(MOST_FOR_SHAPIRO_WILK, bench.fitted.sample.random),
        reset=diagnostics.reset,
        durbin_watson=diagnostics.durbin_watson,
        has_time_order=any(timeline.is_sorted for timeline in bench.structure[1]),
        has_many_rows=bench.fitted.fit.n > _MANY_ROWS,
        searched_rows=len(bench.base.frame) if not bench.is_whole else bench.fitted.fit.n,
    )


def _all_clear(fitted: Fitted, tests: ResidualTests, present: Symptoms, found: list[f.Finding]) -> AllClear:
    """Where a test rejects, or a symptom has another cause, "no sign" would contradict what the reader sees."""
    signs: dict[Fault, bool] = {
        "curvature": "bend" in present or tests.reset.p_value < EVIDENCE,
        "spread": "spread" in present or tests.white.p_value < EVIDENCE or tests.breusch_pagan.p_value < EVIDENCE,
        "tails": "tails" in present
        or tests.shapiro_wilk.p_value < EVIDENCE
        or fitted.scale.is_probability
        or any(isinstance(finding.facts, HeavyTails) for finding in found),
        "influence": "rows" in present or any(finding.rows for finding in found),
    }
    faults = tuple(fault for fault, seen in signs.items() if not seen and (fitted.formula.terms or fault == "tails"))
    if fitted.fit.df < _FEWEST_DF:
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
