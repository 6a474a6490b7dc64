"""What residuals show. Each symptom needs a small p and a size that matters, so that n alone decides nothing."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.analysis.explaining.rewriting import as_categories
from reportgen.analysis.explaining.trial import Trial
from reportgen.arrays import Array
from reportgen.formula.expression import Binary, Expression, Name, columns_in
from reportgen.regression.diagnostics import shape_from_moments, spread_by_fifth, spread_trend
from reportgen.regression.distributions import f_test, t_p_value
from reportgen.regression.normality import shapiro_francia
from reportgen.regression.outliers import Geometry, movers, outliers
from reportgen.result import causes as c

EVIDENCE = 0.01
_HINT = 0.1
_DECISIVE = 10.0  # in BIC
_CURVATURE_SHARE = 0.02
_CODE_SHARE = 0.05
_SPREAD_RATIO = 1.5
_SKEWNESS = 0.75
_EXCESS_KURTOSIS = 1.0
_MANY_DF = 50
_MOST_EXAMINED = 30  # predictors
_MOST_CODES = 12
_MOST_ODD_ROWS = 12
_WORDS_FOR_A_UNIT = "id|store|site|block|batch|plot|subject|patient|participant|cluster"
_WORDS_FOR_A_CODE = (
    "code|type|kind|group|region|origin|category|district|zone|race|ethnicity|brand|colou?r|marital|occupation"
    f"|country|department|dept|zip|zipcode|postcode|{_WORDS_FOR_A_UNIT}"
)
_WORDS_FOR_A_TIME = "t|yr|year|date|time|timestamp|quarter|month|week|day|period"


@dataclass(frozen=True)
class Seen:
    """A symptom's facts, and the chance of so clear a one in sound data."""

    facts: c.Cause
    p_value: float = 0.0


def _has_word(name: str, words: str) -> bool:
    return bool(re.search(rf"(^|[^a-z])({words})($|[^a-z])", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_named_like_a_code(name: str) -> bool:
    """As `region` and `StoreID` are."""
    return _has_word(name, _WORDS_FOR_A_CODE)


def is_named_like_a_unit(name: str) -> bool:
    """Like something that is sampled, and then measured several times."""
    return _has_word(name, _WORDS_FOR_A_UNIT)


def is_named_like_a_time(name: str) -> bool:
    """As `year` and `order_date` are."""
    return _has_word(name, _WORDS_FOR_A_TIME)


def measured(trial: Trial) -> list[Expression]:
    """The variables of one column that take more than two values, and are not categories or arithmetic."""

    def is_measured(variable: Expression) -> bool:
        if variable in trial.design.levels or isinstance(variable, Binary) or len(columns_in(variable)) > 1:
            return False
        values = trial.values_of(variable)
        return bool(((values > values.min()) & (values < values.max())).any())

    return list(filter(is_measured, trial.formula.variables))


def odd_rows(geometry: Geometry, numbers: Array, slope_names: list[str]) -> Seen | None:
    """The few rows that stand apart or, failing that, move a slope."""
    most_rows = min(_MOST_ODD_ROWS, max(1, geometry.df // 3))
    positions = outliers(geometry, most_rows)
    are_outliers = bool(len(positions))
    if are_outliers and (rest := geometry.without(positions)) and len(positions) < most_rows:
        positions = np.append(positions, outliers(rest, min(2, most_rows - len(positions))))  # those that they hid
    positions = np.sort(positions if are_outliers else movers(geometry))
    if not len(positions) or not (clean := geometry.without(positions)):
        return None
    rows, scores = tuple(numbers[positions].tolist()), tuple(clean.scores[positions].tolist())
    shifts = geometry.shifts_to(clean)
    if are_outliers and shifts.max(initial=0) < 1:
        return Seen(c.UnusualRows(rows, scores, geometry.sigma, clean.sigma))
    most = int(shifts.argmax())
    values = float(geometry.slopes[most]), float(clean.slopes[most])
    return Seen(c.InfluentialRows(rows, scores, are_outliers, slope_names[most], *values))


def squares(trial: Trial) -> tuple[list[Expression], Array]:
    """The measured variables, and the share of the residual variation that each one's square would account for."""
    variables = measured(trial)
    return variables, _gains(trial, _squared(trial, [trial.values_of(variable) for variable in variables]))[0]


def _squared(trial: Trial, columns: list[Array]) -> Array:
    # Centring keeps digits, but only a constant in the model makes it the same as adding the plain square.
    has_constant = bool(trial.design.baselines)
    return np.array([(values - has_constant * values.mean()) ** 2 for values in columns]).reshape(-1, trial.fit.n).T


def _gains(trial: Trial, columns: Array) -> tuple[Array, Array]:
    """Each column's share of the residual variation, and what the model leaves of it, at length one."""
    left, whole = trial.beyond(columns), np.linalg.norm(columns * trial.system.root_weights[:, None], axis=0)
    lengths = np.linalg.norm(left, axis=0)
    left = left / np.where(lengths > 1e-6 * whole, lengths, np.inf)
    return np.minimum((trial.measures.residuals @ left) ** 2 / trial.fit.rss, 1 - 1e-12), left


def _bends(trial: Trial) -> tuple[list[Expression], Array, Array]:
    """As `_gains`, for each measured variable's square and then the square and the cube of the fitted values."""
    variables, fitted = measured(trial), trial.measures.fitted
    columns = _squared(trial, [trial.values_of(variable) for variable in variables])
    if variables and trial.fit.r_squared > 1e-12:
        scaled = (fitted - fitted.mean()) / (fitted.std() or 1)
        columns = np.column_stack([columns, scaled**2, scaled**3])
    return variables, *_gains(trial, columns)


def evidence_needed(trial: Trial) -> float:
    """A log that fits decisively better is evidence itself, and a symptom then only has to say how it shows."""
    is_decisive = trial.design.baselines and (_log_response_wins(trial) or _log_predictor_helps(trial))
    return _HINT if is_decisive else EVIDENCE


def _log_response_wins(trial: Trial) -> bool:
    y = trial.system.y
    if not isinstance(trial.formula.response, Name) or y.min() <= 0:
        return False
    logs = np.log(y)
    rss = float(np.sum(trial.beyond(logs[:, None]) ** 2))
    return bool(trial.fit.n * math.log(trial.fit.rss / max(rss, 1e-300)) - 2 * logs.sum() > _DECISIVE)


def _log_predictor_helps(trial: Trial) -> bool:
    columns = (trial.values_of(variable) for variable in measured(trial) if isinstance(variable, Name))
    # Over a narrow range a log is a parabola, which is tested anyway.
    logs = [np.log(values) for values in columns if 0 < 3 * values.min() < values.max()]
    if not logs:
        return False
    gain, df = float(_gains(trial, np.array(logs).T)[0].max()), trial.fit.df - 1
    return f_test(gain / (1 - gain) * df, 1, df).p_value * len(logs) < EVIDENCE


def bend(trial: Trial, evidence: float) -> Seen | None:
    """A bend along a predictor or, failing that, along the fitted values."""
    variables, gains, directions = _bends(trial)
    residuals, df = trial.measures.residuals, trial.fit.df - 1
    tries = len(variables) + 1 if len(variables) > 1 else 1.5
    for among in (range(len(variables)), range(len(variables), len(gains))):
        if not among:
            continue
        best = max(among, key=gains.__getitem__)
        gain, direction = float(gains[best]), directions[:, best]
        p_value, size = f_test(gain / (1 - gain) * df, 1, df).p_value * tries, float(residuals @ direction)
        # A funnel makes the F test too eager, so White's standard error must agree.
        error = float(np.linalg.norm(direction * (residuals - size * direction))) * math.sqrt(trial.fit.n / df)
        if gain >= _CURVATURE_SHARE and p_value < evidence and t_p_value(size / (error or 1e-300), df) < 2 * evidence:
            column = columns_in(variables[best])[0] if best < len(variables) else None
            return Seen(c.Curvature(column, gain, size > 0), p_value)
    return None


def spread(trial: Trial, has_bend: bool, evidence: float) -> Seen | None:
    """Unequal spread along the fitted values or a predictor. It is measured about any bend."""
    if not len(trial.fit.slopes):
        return None
    measures = trial.measures
    if has_bend:
        _, gains, directions = _bends(trial)
        trend = directions[:, np.argsort(-gains)[:2]]
        about = measures.residuals - trend @ np.linalg.lstsq(trend, measures.residuals, rcond=1e-8)[0]
        if about @ about < 1e-12 * trial.fit.rss:
            return None
        measures = replace(measures, residuals=about)
    variables = measured(trial)[:_MOST_EXAMINED] if len(trial.formula.predictors) > 1 else []
    axes = [(None, measures.fitted), *((columns_in(v)[0], trial.values_of(v)) for v in variables)]
    for name, along in axes:
        spreads = spread_by_fifth(measures, along)
        ratio = float(spreads.max() / spreads.min()) if len(spreads) > 1 and spreads.min() > 0 else 1.0
        if ratio < _SPREAD_RATIO:
            continue
        p_value = spread_trend(trial.fit, measures, along) * (len(variables) if name else 1)
        if p_value < evidence:
            return Seen(c.UnequalSpread(name, _shape(spreads), ratio, has_bend), p_value)
    return None


def _shape(spreads: Array) -> Literal["rising", "falling", "U", "uneven"]:
    """A U needs two wide ends: a slight flare at the narrow end of a funnel does not make one."""
    low, high = sorted((spreads[0], spreads[-1]))
    if low > 1.25 * spreads.min() and low - spreads.min() > (high - spreads.min()) / 4:
        return "U"
    if high < 0.85 * spreads.max():
        return "uneven"
    return "rising" if spreads[-1] > spreads[0] else "falling"


def tails(trial: Trial, evidence: float) -> Seen | None:
    """Skew or heavy tails."""
    scaled = trial.measures.residuals[trial.measures.leverage < 1] / trial.fit.sigma
    squared = scaled**2
    skewness, kurtosis = shape_from_moments(np.mean([scaled, squared, squared * scaled, squared**2], axis=1))
    if (facts := far_from_normal(skewness, kurtosis, trial.fit.df)) and (p_value := shapiro_francia(scaled)) < evidence:
        return Seen(facts, p_value)
    return None


def far_from_normal(skewness: float, excess_kurtosis: float, df: int) -> c.HeavyTails | None:
    """The facts of a shape that matters, whether or not it could be chance."""
    is_skewed = abs(skewness) > _SKEWNESS
    matters = is_skewed or excess_kurtosis > _EXCESS_KURTOSIS
    return c.HeavyTails(skewness, excess_kurtosis, is_skewed, df > _MANY_DF) if matters else None


def codes(trial: Trial) -> Seen | None:
    """Whole numbers that are named like a code, or fit clearly better as a category than any smooth curve explains."""
    plain = [variable.column for variable in measured(trial) if isinstance(variable, Name)]
    found = [facts for name in plain if (facts := _code(trial, name))]
    if not found:
        return None
    first, *others = sorted(found, key=lambda facts: -facts.gain)
    return Seen(replace(first, others=tuple(facts.column for facts in others)))


def _code(trial: Trial, name: str) -> c.CodeAsNumber | None:
    values, column, is_named = trial.frame.values[name], trial.columns[name], is_named_like_a_code(name)
    is_transformed = any(
        variable != Name(name) and name in columns_in(variable) for variable in trial.formula.variables
    )
    if column.unit or column.kind != "number" or is_transformed or np.any(values % 1) or is_named_like_a_time(name):
        return None
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) > (len(values) // 3 if is_named else _MOST_CODES):
        return None
    gain = 0.0
    # A value with a single row would be fitted exactly, and one outlier would pass for a pattern.
    if len(distinct) <= _MOST_CODES and counts.min() > 1 and len(distinct) * trial.fit.width < 1000:
        as_category = trial.with_formula(as_categories(trial.formula, [name]))
        df, rest, rss = as_category.fit.rank - trial.fit.rank, as_category.fit.df, as_category.fit.rss

        def is_beaten(other_rss: float, extra: int) -> bool:
            return (
                f_test((other_rss - rss) / max(extra, 1) / max(rss / max(rest, 1), 1e-300), extra, rest).p_value
                < EVIDENCE
            )

        square = float(_gains(trial, _squared(trial, [values]))[0][0])
        is_short_count = len(distinct) <= 4 and distinct[0] in (0, 1) and np.ptp(distinct) == len(distinct) - 1
        is_rough = is_named or is_short_count or is_beaten(trial.fit.rss * (1 - square), df - 1)
        if is_rough and is_beaten(trial.fit.rss, df) and 1 - rss / trial.fit.rss >= _CODE_SHARE:
            gain = 1 - rss / trial.fit.rss
    return c.CodeAsNumber(name, len(distinct), gain) if gain or is_named else None
