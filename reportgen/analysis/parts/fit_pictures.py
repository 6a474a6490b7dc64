"""Chooses the pictures that suit a model, and computes their curves, bands and points."""

from collections.abc import Sequence

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.questions.readings import importance, is_grouping, settings_of
from reportgen.arrays import Array
from reportgen.formula.expression import Name
from reportgen.result.pictures import (
    AddedVariables,
    Band,
    CoefficientsPicture,
    CurvePicture,
    FitPicture,
    LinePicture,
    MeansPicture,
    Series,
    SettingCurve,
    SettingsPicture,
)
from reportgen.result.readings import Case, Reading

_MOST_GROUPS = 6
_MOST_LEVELS = 20
_MOST_COEFFICIENTS = 15
_ADDED_IN_A_ROW = 3
_MOST_ADDED_POINTS = 2_000


def fit_picture(fitted: Fitted, readings: Sequence[Reading]) -> FitPicture | None:
    """A line or a curve, a line per group, group means, or else the coefficients."""
    predictors = fitted.formula.predictors
    numeric = [name for name in predictors if not is_grouping(fitted, name)]
    if not readings:
        return None
    if len(predictors) == 1:
        return _curve(fitted, readings[0]) if numeric else _means(fitted, predictors[0])
    are_columns = all(isinstance(reading.subject, Name) for reading in readings)
    if len(predictors) == 2 and numeric and are_columns and (len(numeric) == 1 or readings[0].partner):
        return _settings(fitted, readings, numeric[0], next(name for name in predictors if name != numeric[0]))
    return _coefficients(fitted)


def shape_picture(fitted: Fitted, readings: Sequence[Reading]) -> CurvePicture | SettingsPicture | None:
    """What a coefficient plot cannot show: the first curve or interaction inside a larger model."""
    predictors = len(fitted.formula.predictors)
    are_separate = not any(reading.partner or is_grouping(fitted, reading.column) for reading in readings)
    if predictors > 2 or (predictors == 2 and are_separate):
        for reading in readings:
            if reading.partner and not is_grouping(fitted, reading.column):
                return _settings(fitted, readings, reading.column, reading.partner)
            if reading.shape == "curve":
                return _curve(fitted, reading)
    return None


def curve_along(fitted: Fitted, column: str, others: Case | None = None, within: Array | None = None) -> Series:
    """The fit over the range of a column, or of some of its values."""
    grid = _grid(fitted.kept.values[column] if within is None else within)
    return Series(grid, fitted.on_data_scale(_heights(fitted, fitted.rows_along(column, grid, others))))


def line_picture(points: Series, intercept: float, slope: float) -> LinePicture:
    """The points, with this line over their range."""
    ends = np.array([points.x.min(), points.x.max()])
    return LinePicture(points, Series(ends, intercept + slope * ends))


def _grid(values: Array) -> Array:
    return np.linspace(values.min(), values.max(), 80)


@np.errstate(all="ignore")
def _heights(fitted: Fitted, rows: Array) -> Array:
    return np.where(fitted.fit.is_estimable(rows), fitted.fit.predict(rows), np.nan)


@np.errstate(all="ignore")
def _curve(fitted: Fitted, reading: Reading) -> CurvePicture:
    column, points, inference = reading.column, fitted.sample.points(), fitted.inference
    x, y = fitted.kept.values[column][points.positions], fitted.system.y[points.positions]
    if len(fitted.formula.predictors) > 1:
        y = fitted.fit.predict(fitted.rows_along(column, x)) + (y - fitted.measures.fitted[points.positions])
    curve = curve_along(fitted, column)
    rows = fitted.rows_along(column, curve.x)
    heights = _heights(fitted, rows)

    def band(margins: Array) -> Band:
        return Band(fitted.on_data_scale(heights - margins), fitted.on_data_scale(heights + margins))

    mean_band = case_band = None
    if not fitted.fit.is_perfect:
        mean_band = band(inference.critical_t * inference.std_errors(rows))
        case_band = None if fitted.is_weighted else band(inference.prediction_margins(rows, 1.0))
    is_straight = reading.shape == "step" and not fitted.scale.log_base
    scatter = Series(x, fitted.on_data_scale(y), fitted.kept.rows[points.positions])
    return CurvePicture(column, is_straight, scatter, curve, mean_band, case_band, points.coverage)


def _settings(fitted: Fitted, readings: Sequence[Reading], column: str, partner: str) -> SettingsPicture:
    points, settings = fitted.sample.points(), settings_of(fitted, partner, _MOST_GROUPS)
    x, y, groups = fitted.kept.values[column], fitted.on_data_scale(fitted.system.y), fitted.kept.values[partner]
    is_grouped, shown, curves = is_grouping(fitted, partner), points.positions, []
    rows = fitted.kept.rows
    for setting in settings:
        own = groups == setting
        curve = curve_along(fitted, column, {partner: setting}, x[own] if is_grouped and own.any() else None)
        drawn = shown[own[shown]]
        curves.append(SettingCurve(setting, curve, Series(x[drawn], y[drawn], rows[drawn]) if is_grouped else None))
    others = shown[~np.isin(groups[shown], settings)] if is_grouped else shown
    are_parallel = not (any(reading.partner for reading in readings) or fitted.scale.log_base)
    other_points = Series(x[others], y[others], rows[others]) if len(others) else None
    return SettingsPicture(column, partner, is_grouped, are_parallel, tuple(curves), other_points, points.coverage)


def _means(fitted: Fitted, column: str) -> MeansPicture:
    settings, points = settings_of(fitted, column, _MOST_LEVELS), fitted.sample.points()
    means = np.array([(e.value, e.low, e.high) for e in fitted.at([{column: setting} for setting in settings])])
    matches = fitted.kept.values[column][points.positions, None] == np.array(settings)
    drawn = matches.any(axis=1)
    shown = points.positions[drawn]
    scatter = Series(
        fitted.on_data_scale(fitted.system.y[shown]), matches.argmax(axis=1)[drawn], fitted.kept.rows[shown]
    )
    return MeansPicture(
        column, tuple(settings), fitted.on_data_scale(means), scatter, bool(drawn.all()), points.coverage
    )


def _leading(fitted: Fitted, positions: list[int], most: int) -> list[int]:
    return sorted(sorted(positions, key=lambda position: -importance(fitted, [position]))[:most])


def _coefficients(fitted: Fitted) -> CoefficientsPicture:
    fit, estimated = fitted.fit, fitted.fit.estimated.tolist()
    candidates = [position for position in estimated if position not in fitted.design.baselines] or estimated
    positions = _leading(fitted, candidates, _MOST_COEFFICIENTS)
    spreads = np.linalg.norm(fit.factor.centred, axis=0) / np.sqrt(fit.factor.weight * (1 - 1 / fit.n))
    is_indicator = [
        all(fitted.design.coefficients[position].levels) or bool(np.isin(fitted.system.x[:, position], (0, 1)).all())
        for position in positions
    ]
    estimates = [fitted.inference.coefficients[position] for position in positions]
    values = (
        np.array([(e.value, e.low, e.high) for e in estimates]) * np.where(is_indicator, 1, spreads[positions])[:, None]
    )
    largest = positions[int(np.abs(values[:, 0]).argmax())]
    return CoefficientsPicture(tuple(positions), values, sum(is_indicator), largest, len(candidates))


def added_variables(fitted: Fitted) -> AddedVariables | None:
    """For one or two rows of the strongest numeric terms that stand alone."""
    fit, design = fitted.fit, fitted.design
    alone = [
        own[0]
        for term, own in design.positions.items()
        if len(own) == 1 and design.stands_alone(term) and own[0] in fit.estimated and term[0] not in design.levels
    ]
    if len(fitted.formula.predictors) < 2 or not alone or fit.is_perfect:
        return None
    points = fitted.sample.points(_MOST_ADDED_POINTS)
    part, residuals = fitted.system.take(points.positions), fitted.measures.residuals[points.positions]
    basis, plots = fit.working(part.x) @ fit.inverse * part.root_weights[:, None], {}
    for position in _leading(fitted, alone, _ADDED_IN_A_ROW * (2 if len(alone) >= 2 * _ADDED_IN_A_ROW else 1)):
        direction, slope = fit.inverse[np.searchsorted(fit.estimated, position)], fit.estimates[position]
        x = basis @ direction / (direction @ direction)
        plots[position] = line_picture(Series(x, residuals + slope * x, fitted.kept.rows[points.positions]), 0.0, slope)
    return AddedVariables(plots, len(alone), points.coverage)
