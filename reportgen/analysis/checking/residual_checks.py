"""Findings from the residuals. Each needs a small p and a size that matters, so that n alone decides nothing."""

import math
import re
from collections.abc import Iterator
from typing import Literal

import numpy as np

from reportgen.analysis import findings as f
from reportgen.analysis.findings import Finding, graded
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions.readings import importance
from reportgen.arrays import Array
from reportgen.formula.expression import Name
from reportgen.regression.diagnostics import added_column_gain, spread_by_fifth, spread_trend
from reportgen.regression.distributions import f_test, t_p_value
from reportgen.regression.normality import MOST_FOR_SHAPIRO_WILK

EVIDENCE = 0.01
_CURVATURE_SHARE = 0.02
_SPREAD_RATIO = 1.5
_SKEWNESS = 0.75
_EXCESS_KURTOSIS = 1.0
_COOKS_DISTANCE = 0.5
_SHIFT = 2.0  # standard errors
_MOST_EXAMINED = 30  # predictors


def check_residuals(result: ModelResult) -> Iterator[Finding]:
    if result.model.fit.is_perfect or result.model.fit.df < 3:
        return
    for check in (_curvature, _spread, _tails, _influence, _survival, _serial_correlation):
        yield from check(result)


def _numeric_predictors(model: Fitted) -> list[str]:
    names = [name for name in model.formula.predictors if not model.design.category_of(name)]
    if len(names) > _MOST_EXAMINED:
        names = sorted(names, key=lambda name: -importance(model, model.design.positions_with(name)))[:_MOST_EXAMINED]
    return names


def _curvature(result: ModelResult) -> Iterator[Finding]:
    model, diagnostics = result.model, result.diagnostics
    names = [name for name in _numeric_predictors(model) if model.design.terms_with(name)[0] == (Name(name),)]
    column, gain = None, 0.0
    if names:
        random = model.at_random
        squares = np.array([(random.frame.values[name] - model.typical[name]) ** 2 for name in names]).T
        gains = added_column_gain(model.fit, random.system, random.measures, squares)
        gain, df = min(float(gains.max()), 1 - 1e-12), len(random.frame) - model.fit.rank - 1
        if gain >= _CURVATURE_SHARE and f_test(gain / (1 - gain) * df, 1, df).p_value * len(names) < EVIDENCE:
            column = names[gains.argmax()]
    if column or (diagnostics.reset.p_value < EVIDENCE and diagnostics.curvature_share >= _CURVATURE_SHARE):
        yield Finding(f.Curvature(column, gain if column else diagnostics.curvature_share), "warning")


def _spread(result: ModelResult) -> Iterator[Finding]:
    model, diagnostics = result.model, result.diagnostics
    if model.fit.rank == model.fit.intercept:
        return
    others = _numeric_predictors(model) if len(model.formula.predictors) > 1 else []
    values, measures = model.at_random.frame.values, model.at_random.measures
    axes: dict[str | None, Array] = {None: measures.fitted, **{name: values[name] for name in others}}
    tested = diagnostics.breusch_pagan.p_value < EVIDENCE or diagnostics.white.p_value < EVIDENCE
    for name, along in axes.items():
        spreads = spread_by_fifth(measures, along)
        ratio = float(spreads.max() / spreads.min()) if len(spreads) > 1 and spreads.min() > 0 else 1.0
        # Squared residuals are noisy, so in small samples the named tests miss what the plot shows.
        threshold = EVIDENCE / (len(others) if name else 1)
        if ratio >= _SPREAD_RATIO and ((tested and not name) or spread_trend(model.fit, measures, along) < threshold):
            yield graded(f.UnequalSpread(name, _shape(spreads), ratio), model.error_kind == "classical")
            return


def _shape(spreads: Array) -> Literal["rising", "falling", "U", "uneven"]:
    first, last, least = spreads[0], spreads[-1], spreads.min()
    if min(first, last) > 1.25 * least:
        return "U"
    if max(first, last) < 0.85 * spreads.max():
        return "uneven"
    return "rising" if last > first else "falling"


def _tails(result: ModelResult) -> Iterator[Finding]:
    diagnostics, fit, unusual = result.diagnostics, result.model.fit, result.model.sums.unusual
    is_large = abs(diagnostics.skewness) > _SKEWNESS or diagnostics.excess_kurtosis > _EXCESS_KURTOSIS
    # Where Shapiro-Wilk sees only a sample, there are so many rows that such a size cannot be chance.
    if is_large and (diagnostics.shapiro_wilk.p_value < EVIDENCE or fit.n > MOST_FOR_SHAPIRO_WILK):
        yield Finding(f.HeavyTails(), "warning")
    sizes = np.nan_to_num(unusual.studentized(fit))
    first, second = np.argsort(-np.abs(sizes))[:2]
    stands_out = abs(sizes[first]) > 1.5 * abs(sizes[second])
    if stands_out and t_p_value(sizes[first], fit.df - 1) * fit.n < EVIDENCE:
        yield Finding(f.Outlier(int(unusual.rows[first]), float(sizes[first])), "note")


def _influence(result: ModelResult) -> Iterator[Finding]:
    survival, unusual = result.survival, result.model.sums.unusual
    if survival and survival.row:
        moved = max(survival.retests, key=lambda retest: retest.shift)
        if (survival.cooks_distance > _COOKS_DISTANCE and moved.shift > 1) or moved.shift > _SHIFT:
            yield Finding(f.InfluentialRow(survival.row, survival.cooks_distance, moved), "warning")
    if len(result.model.sums.blind):
        yield Finding(f.SelfFitted(tuple(unusual.rows[unusual.leverage == 1].tolist())), "note")


def _survival(result: ModelResult) -> Iterator[Finding]:
    if not result.survival or not (changed := result.survival.changed):
        return
    # A p-value that drifts from 0.04 to 0.06 has changed its label, but hardly its meaning.
    alpha = 1 - result.model.inference.confidence
    worst = (
        max(r.hc3.p_value * r.fails_hc3, r.without.p_value if r.without and r.fails_without else 0) for r in changed
    )
    matters = any(p > max(2 * alpha, 10 * r.own.p_value) for p, r in zip(worst, changed, strict=True))
    yield graded(f.Fragile(tuple(changed), result.survival.row), matters)


def time_column(model: Fitted) -> str | None:
    """A predictor that is a time, and by which the rows are sorted: only then does their order mean something."""
    for name in model.formula.predictors:
        is_time = model.columns[name].kind == "date" or re.search(r"(?i)^t$|year|date|time|month|week|day|period", name)
        if is_time and not model.columns[name].is_category:
            steps = np.diff(model.sample.at_random.values[name])
            if (steps > 0).all() or (steps < 0).all():
                return name
    return None


def _serial_correlation(result: ModelResult) -> Iterator[Finding]:
    correlation = 1 - result.diagnostics.durbin_watson / 2
    if correlation > max(0.3, 2.33 / math.sqrt(result.model.fit.n)) and (column := time_column(result.model)):
        yield Finding(f.SerialCorrelation(column), "warning")
