"""What a model says about each predictor, as comparisons between cases. Every number is a contrast."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.arrays import Array
from reportgen.formula.expression import (
    Binary,
    Expression,
    Name,
    columns_in,
    evaluate,
    is_condition,
    transform_of,
    walk,
)
from reportgen.formula.terms import Term
from reportgen.result.estimates import Test
from reportgen.result.readings import Case, Contrast, InterceptRole, Reading, Readings, Shape, Turn

_MOST_READINGS = 8
_MOST_SETTINGS = 5
_MOST_CURVES = 3


def read_model(model: Fitted) -> Readings:
    """Reads the predictors that matter most."""
    subjects: dict[Expression, list[int]] = {}
    for column in model.formula.predictors:
        term = model.design.terms_with(column)[0]
        positions = model.design.positions_with(column)
        if np.isin(positions, model.fit.estimated).any():
            subjects[term[0] if _is_own_subject(model, term) else Name(column)] = positions
    chosen = set(sorted(subjects, key=lambda subject: -importance(model, subjects[subject]))[:_MOST_READINGS])
    readings = [_read(model, subject, positions) for subject, positions in subjects.items() if subject in chosen]
    readings = [reading for reading in readings if reading.contrasts]

    def weight(reading: Reading) -> tuple[bool, float]:
        is_clear = any(contrast.estimate.excludes_zero for contrast in reading.contrasts)
        return is_clear, importance(model, model.design.positions_with(reading.column))

    main = max(readings, key=weight, default=None)
    return Readings(tuple(readings), main, len(subjects) - len(chosen), _intercept_role(model))


def importance(model: Fitted, positions: Sequence[int]) -> float:
    """How much these terms move the fitted value across the data, less what could be noise."""
    fit = model.fit
    centred = fit.factor.centred[:, list(positions)]
    errors = np.nan_to_num([model.inference.coefficients[position].std_error for position in positions])
    spread = float(np.linalg.norm(centred @ np.nan_to_num(fit.estimates[list(positions)])))
    return spread - (
        float(np.linalg.norm(centred @ errors)) if len(positions) == 1 else fit.sigma * len(positions) ** 0.5
    )


def _is_own_subject(model: Fitted, term: Term) -> bool:
    alone = len(term) == 1 and model.design.stands_alone(term) and term[0] not in model.design.levels
    return alone and (len(columns_in(*term)) > 1 or is_condition(term[0]))


def natural_step(values: Array) -> float:
    """One unit where the data span several, or else a power of ten that they do contain."""
    span, spread = float(np.ptp(values)), float(np.std(values))
    if not spread:
        return 1.0
    if span >= 1 and (spread >= 0.3 or np.all(values % 1 == 0)) and spread < 50:
        return 1.0
    return 10.0 ** math.floor(math.log10(spread) + 0.1)


def landmarks(model: Fitted, column: str, shares: Sequence[float]) -> list[float]:
    """Round values near these quantiles that lie within the data."""
    values = model.kept.values[column]
    low, high = float(values.min()), float(values.max())
    marks = np.quantile(model.sample.at_random.values[column], shares, method="nearest")
    if len(set(marks.tolist())) < len(shares):
        marks = np.linspace(low, high, len(shares))
    gap = float(np.diff(marks).min())
    if not gap:
        return [low]
    digits = -math.floor(math.log10(gap / 2))
    digits = min(digits, 0) if np.all(values % 1 == 0) else digits
    choices = ([*(round(mark, digits + more) for more in range(4)), mark] for mark in marks.tolist())
    return sorted({next(value for value in options if low <= value <= high) for options in choices})


def settings_of(model: Fitted, column: str, most: int = _MOST_SETTINGS) -> list[float]:
    """Values at which to show a predictor: its levels, or a low, the mean and a high one."""
    if factor := model.design.category_of(column):
        common = {value for value, _ in model.census.level_counts[factor].most_common(most)}
        return [level.value for level in model.design.levels[factor] if level.value in common]
    if (few := model.distinct_values(column, 3)) is not None:
        return list(few.tolist())
    marks, mean = landmarks(model, column, (0.1, 0.5, 0.9)), model.typical[column]
    return sorted({marks[0], mean, marks[-1]})


def is_grouping(model: Fitted, column: str) -> bool:
    """Whether a column is a category, or has only two values."""
    return bool(model.design.category_of(column)) or model.distinct_values(column, 2) is not None


def _read(model: Fitted, subject: Expression, positions: list[int]) -> Reading:
    test = model.judged(model.inference.joint_test(positions))
    if not isinstance(subject, Name):
        step = natural_step(evaluate(subject, model.sample.at_random.values, model.design.learnt))
        estimate = model.contrasts(step * np.eye(model.fit.width)[positions])[0]
        shape: Shape = "condition" if is_condition(subject) else "step"
        return Reading(subject, shape, step, (Contrast(0, step, None, estimate),), test)
    column = subject.column
    shared = [term for term in model.design.terms_with(column) if len(columns_in(*term)) > 1]
    partners = [name for name in columns_in(*(v for term in shared for v in term)) if name != column]
    partners.sort(key=lambda name: not is_grouping(model, name))
    shape, step, pairs = _pairs(model, column)
    if shape == "levels" and not model.formula.intercept and not partners:
        # With no intercept the coefficients may be the levels' own means, and the question is whether those differ.
        rows = model.rows_for([{column: end} for _, end in pairs]) - model.rows_for([{column: pairs[0][0]}])
        test = model.judged(model.inference.test_span(rows))
    reading = Reading(subject, shape, step, (), test)
    settings: list[float | None] = [None]
    if partners:
        varies = model.judged(_interaction_test(model, column, partners[0]))
        reading = replace(reading, partner=partners[0], also_held=tuple(partners[1:]), interaction_test=varies)
        # Many levels or a curve, at several settings each, would bury the reader.
        settings = [*settings_of(model, partners[0])] if len(pairs) == 1 else [model.typical[partners[0]]]
        if shape == "curve" and is_grouping(model, partners[0]):
            settings = [*settings_of(model, partners[0], _MOST_CURVES)]
    grid = [(start, end, setting) for setting in settings for start, end in pairs]

    def case(value: float, setting: float | None) -> Case:
        return {column: value} if setting is None else {column: value, partners[0]: setting}

    estimates = model.between([case(a, at) for a, _, at in grid], [case(b, at) for _, b, at in grid])
    contrasts = tuple(Contrast(*where, e) for where, e in zip(grid, estimates, strict=True))
    reading = replace(reading, contrasts=contrasts)
    reading = replace(reading, stretched=_stretched(model, reading))
    return _with_slopes(model, column, reading) if shape == "curve" and not partners else reading


def _stretched(model: Fitted, reading: Reading) -> tuple[float, ...]:
    column, partner = reading.column, reading.partner
    if not partner or is_grouping(model, column) == is_grouping(model, partner):
        return ()
    visits = [(end, c.setting) for c in reading.contrasts if c.setting is not None for end in (c.start, c.end)]
    if is_grouping(model, partner):  # a straight line has the same slope everywhere, so only a curve counts
        column, partner, visits = partner, column, [(b, a) for a, b in visits if reading.shape == "curve"]
    own = {group: model.kept.values[partner][model.kept.values[column] == group] for group, _ in set(visits)}
    outside = (group for group, at in visits if len(own[group]) and not own[group].min() <= at <= own[group].max())
    return tuple(dict.fromkeys(outside))


def _interaction_test(model: Fitted, column: str, partner: str) -> Test:
    """That differences along one are the same at every value of the other, however the terms are coded."""

    def grid(name: str) -> list[float]:
        if factor := model.design.category_of(name):
            return [level.value for level in model.design.levels[factor]]
        return sorted(set(np.quantile(model.kept.values[name], np.linspace(0, 1, 7), method="nearest").tolist()))

    own, other = grid(column), grid(partner)
    rows = model.rows_for([{column: a, partner: b} for a in own for b in other]).reshape(len(own), len(other), -1)
    with np.errstate(invalid="ignore"):
        differences = rows[1:] - rows[:1]
        return model.inference.test_span((differences[:, 1:] - differences[:, :1]).reshape(-1, model.fit.width))


def _pairs(model: Fitted, column: str) -> tuple[Shape, float, list[tuple[float, float]]]:
    values = model.kept.values[column]
    if factor := model.design.category_of(column):
        reference, *others = model.design.levels[factor]
        return "levels", 1, [(reference.value, level.value) for level in others]
    low, high, centre = float(values.min()), float(values.max()), model.typical[column]
    if low == high:
        return "step", 1, []
    if model.distinct_values(column, 2) is not None:
        return "levels", 1, [(low, high)]
    step = natural_step(values[: model.sample.random])
    if _is_straight(model, column, np.linspace(low, high, 9)):
        return "step", step, [(centre, centre + step)]
    if low > 0 and _is_straight(model, column, np.geomspace(low, high, 9)):
        ratio = 0.1 if high / low > 1.5 else 0.01 if high / low > 1.02 else 0.001
        return "ratio", ratio, [(centre, centre * (1 + ratio))]
    marks = landmarks(model, column, (0.1, 0.5, 0.9))
    return "curve", step, list(itertools.pairwise(marks))


def _is_straight(model: Fitted, column: str, grid: Array) -> bool:
    """Whether every term with this column changes evenly along the grid, whatever the other columns are."""
    values = {name: np.array([model.typical[name] + 0.1] * len(grid)) for name in model.typical} | {column: grid}
    for term in model.design.terms_with(column):
        own = [variable for variable in term if column in columns_in(variable)]
        with np.errstate(all="ignore"):
            path = np.prod([evaluate(variable, values, model.design.learnt) for variable in own], axis=0)
            if not np.abs(np.diff(path, 2)).max() <= 1e-9 * np.ptp(path) + 1e-14 * np.abs(path).max():
                return False
    return True


def _with_slopes(model: Fitted, column: str, reading: Reading) -> Reading:
    variables = [variable for term in model.design.terms_with(column) for variable in term]
    if any(v in model.design.levels or _has_corner(v) for v in variables):
        return reading
    moments = model.census.of(column)
    points = np.array([reading.contrasts[0].start, *(contrast.end for contrast in reading.contrasts)])
    nudge = 1e-5 * np.minimum(moments.sd, np.where(points == 0, moments.sd, np.abs(points)))
    with np.errstate(all="ignore"):
        above, below = (model.rows_for([{column: value} for value in points + sign * nudge]) for sign in (1, -1))
        slopes = model.contrasts((above - below) * (reading.step / (2 * nudge))[:, None])
        grid = np.linspace(moments.low, moments.high, 2001)
        heights = model.fit.predict(model.rows_along(column, grid))
        rises = np.diff(heights)
        turning = np.flatnonzero(rises[:-1] * rises[1:] < 0)
        # The vertex of the parabola through the three points around each turn.
        places = grid[turning + 1] + (grid[1] - grid[0]) * (
            rises[turning] / (rises[turning] - rises[turning + 1]) - 0.5
        )
    turns = tuple(map(Turn, places.tolist(), (rises[turning] > 0).tolist()))
    return replace(reading, slopes=tuple(zip(points.tolist(), slopes, strict=True)), turns=turns)


def _has_corner(variable: Expression) -> bool:
    parts = list(walk(variable))
    return any(map(is_condition, parts)) or any(t and t.has_corner for t in map(transform_of, parts))


def _intercept_role(model: Fitted) -> InterceptRole:
    if not model.formula.intercept:
        return "levels" if model.design.baselines else "forced"
    if not model.formula.terms:
        return "mean"
    if not model.fit.is_estimable(np.eye(1, model.fit.width))[0]:
        return "arbitrary"
    return "within" if _zero_is_within_data(model) else "outside"


def _zero_is_within_data(model: Fitted) -> bool:
    """Whether some real case is like the one whose terms are all zero."""
    numeric = [v for v in model.formula.variables if v not in model.design.levels]
    # A power is zero where its base is, though no row need be exactly there.
    numeric = [v.left if isinstance(v, Binary) and v.operator == "^" else v for v in numeric]
    columns = (evaluate(variable, model.kept.values, model.design.learnt) for variable in numeric)
    if not all(values.min() <= 0 <= values.max() for values in columns):
        return False
    origin = np.eye(model.fit.width)[:1]
    leverage = (
        float(np.sum((model.fit.working(origin) @ model.fit.inverse) ** 2)) * model.fit.factor.weight / model.fit.n
    )
    return leverage <= 1.5 * model.sums.unusual.leverage.max()
