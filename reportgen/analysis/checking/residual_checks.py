"""Findings from the residuals. Each needs a small p and a size that matters, so that n alone decides nothing."""

import math
import re
from collections.abc import Iterator
from typing import Literal

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.questions.readings import importance
from reportgen.arrays import Array
from reportgen.formula.expression import Binary, Name, Number
from reportgen.regression.diagnostics import Diagnostics, added_column_gain, spread_by_fifth, spread_trend
from reportgen.regression.distributions import f_test, t_p_value
from reportgen.regression.normality import MOST_FOR_SHAPIRO_WILK
from reportgen.result import findings as f
from reportgen.result.checks import Retest, Survival
from reportgen.result.findings import Finding

EVIDENCE = 0.01
FEWEST_DF = 3
_CURVATURE_SHARE = 0.02
_SPREAD_RATIO = 1.5
_SKEWNESS = 0.75
_EXCESS_KURTOSIS = 1.0
_COOKS_DISTANCE = 0.5
_SKEWNESS_FOR_A_LOG = 0.3
_MANY_DF = 50
_SHIFT = 2.0  # standard errors
_MOST_EXAMINED = 30  # predictors


def check_residuals(model: Fitted, diagnostics: Diagnostics, survival: Survival | None) -> Iterator[Finding]:
    """Needs a few residual degrees of freedom."""
    if model.fit.df < FEWEST_DF:
        return
    yield from _curvature(model, diagnostics, survival)
    yield from _spread(model, diagnostics)
    yield from _tails(model, diagnostics)
    yield from _outlier(model)
    yield from _serial_correlation(model, diagnostics)
    if len(model.sums.blind):
        unusual = model.sums.unusual
        yield Finding(f.SelfFitted(tuple(unusual.rows[unusual.leverage == 1].tolist()), len(model.sums.blind)), "note")
    if survival:
        yield from _influence(survival)
        yield from _fragility(survival, 1 - model.inference.confidence)


def _numeric_predictors(model: Fitted) -> list[str]:
    names = [name for name in model.formula.predictors if not model.design.category_of(name)]
    if len(names) > _MOST_EXAMINED:
        names = sorted(names, key=lambda name: -importance(model, model.design.positions_with(name)))[:_MOST_EXAMINED]
    return names


def _curvature(model: Fitted, diagnostics: Diagnostics, survival: Survival | None) -> Iterator[Finding]:
    names = [name for name in _numeric_predictors(model) if model.design.terms_with(name)[0] == (Name(name),)]
    column, gain = None, 0.0
    if names:
        random = model.at_random
        # Centring keeps digits, but only a constant in the model makes it the same as adding the plain square.
        has_constant = model.formula.intercept or model.design.baselines
        centres = {name: model.typical[name] if has_constant else 0 for name in names}
        squares = np.array([(random.frame.values[name] - centres[name]) ** 2 for name in names]).T
        gains = added_column_gain(model.fit, random.system, random.measures, squares)
        gain, df = min(float(gains.max()), 1 - 1e-12), len(random.frame) - model.fit.rank - 1
        if gain >= _CURVATURE_SHARE and f_test(gain / (1 - gain) * df, 1, df).p_value * len(names) < EVIDENCE:
            column = names[gains.argmax()]
    if column or (diagnostics.reset.p_value < EVIDENCE and diagnostics.curvature_share >= _CURVATURE_SHARE):
        gain = gain if column else diagnostics.curvature_share
        yield Finding(f.Curvature(column, gain, _remedy_for_a_bend(model, column, survival)), "warning")


def _remedy_for_a_bend(model: Fitted, column: str | None, survival: Survival | None) -> f.BendRemedy:
    if not model.formula.intercept and not model.design.levels:
        return "intercept"
    if survival and survival.cooks_distance > 1:
        return "row"
    if not column:
        return "other form"
    return "higher power" if (Binary("^", Name(column), Number(2)),) in model.formula.terms else "square"


def _spread(model: Fitted, diagnostics: Diagnostics) -> Iterator[Finding]:
    if not len(model.fit.slopes):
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
            shape = _shape(spreads)
            is_missed = shape == "U" and diagnostics.breusch_pagan.p_value > 0.05 > diagnostics.white.p_value
            facts = f.UnequalSpread(name, shape, ratio, is_missed)
            yield Finding(facts, "warning" if model.error_kind == "classical" else "note")
            return


def _shape(spreads: Array) -> Literal["rising", "falling", "U", "uneven"]:
    first, last, least = spreads[0], spreads[-1], spreads.min()
    if min(first, last) > 1.25 * least:
        return "U"
    if max(first, last) < 0.85 * spreads.max():
        return "uneven"
    return "rising" if last > first else "falling"


def _tails(model: Fitted, diagnostics: Diagnostics) -> Iterator[Finding]:
    skewness, kurtosis, fit = diagnostics.skewness, diagnostics.excess_kurtosis, model.fit
    is_skewed = abs(skewness) > _SKEWNESS
    # Where Shapiro-Wilk sees only a sample, there are so many rows that such a size cannot be chance.
    is_sure = diagnostics.shapiro_wilk.p_value < EVIDENCE or fit.n > MOST_FOR_SHAPIRO_WILK
    if is_sure and (is_skewed or kurtosis > _EXCESS_KURTOSIS):
        facts = f.HeavyTails(skewness, kurtosis, is_skewed, fit.df > _MANY_DF, skewness > _SKEWNESS_FOR_A_LOG)
        yield Finding(facts, "warning")


def _outlier(model: Fitted) -> Iterator[Finding]:
    fit, unusual = model.fit, model.sums.unusual
    sizes = np.nan_to_num(unusual.studentized(fit))
    first, second = np.argsort(-np.abs(sizes))[:2]
    stands_out = abs(sizes[first]) > 1.5 * abs(sizes[second])
    if stands_out and t_p_value(sizes[first], fit.df - 1) * fit.n < EVIDENCE:
        yield Finding(f.Outlier(int(unusual.rows[first]), float(sizes[first])), "note")


def _influence(survival: Survival) -> Iterator[Finding]:
    moved = survival.most_moved
    is_large = (survival.cooks_distance > _COOKS_DISTANCE and survival.shift > 1) or survival.shift > _SHIFT
    if survival.row and moved.without and is_large:
        smaller, larger = sorted((abs(moved.own.value), abs(moved.without.value)))
        is_a_multiple = 2 * smaller < larger < 10 * smaller and moved.own.value * moved.without.value > 0
        times = int(larger / smaller) if is_a_multiple else None
        yield Finding(f.InfluentialRow(survival.row, survival.cooks_distance, moved, times), "warning")


def _fragility(survival: Survival, alpha: float) -> Iterator[Finding]:
    def matters(retest: Retest) -> bool:
        """A p-value that drifts from 0.04 to 0.06 has changed its label, but hardly its meaning."""
        failed = [retest.hc3] if retest.fails_hc3 else []
        failed += [retest.without] if retest.without and (retest.fails_without or retest.reverses) else []
        return any(other.p_value > max(2 * alpha, 10 * retest.own.p_value) for other in failed)

    if survival.changed:
        yield Finding(
            f.Fragile(survival.changed, survival.row), "warning" if any(map(matters, survival.changed)) else "note"
        )


def time_column(model: Fitted) -> str | None:
    """A predictor that is a time, and by which the rows are sorted: only then does their order mean something."""
    for name in model.formula.predictors:
        is_time = model.columns[name].kind == "date" or re.search(r"(?i)^t$|year|date|time|month|week|day|period", name)
        if is_time and not model.columns[name].is_category:
            steps = np.diff(model.sample.at_random.values[name])
            if (steps > 0).all() or (steps < 0).all():
                return name
    return None


def _serial_correlation(model: Fitted, diagnostics: Diagnostics) -> Iterator[Finding]:
    correlation = 1 - diagnostics.durbin_watson / 2
    if correlation > max(0.3, 2.33 / math.sqrt(model.fit.n)) and (column := time_column(model)):
        yield Finding(f.SerialCorrelation(column, diagnostics.durbin_watson), "warning")
