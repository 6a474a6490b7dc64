"""Chooses the pictures that fit a model: a line, a curve, a line per group, group means, or a coefficient plot."""

import numpy as np

from reportgen.analysis.fitting.fitted import Case, Fitted
from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions.readings import Reading, importance, is_grouping, settings_of
from reportgen.arrays import Array
from reportgen.document import Figure, Panel, code, plain
from reportgen.figures import fit_plots
from reportgen.figures.fit_plots import Curve
from reportgen.figures.style import MAIN, THIRD, WIDE
from reportgen.formula.expression import Name, columns_in
from reportgen.regression.distributions import t_critical
from reportgen.sections.context import Context, points_note
from reportgen.wording import digits
from reportgen.wording.grammar import listed, when
from reportgen.wording.interpretation import Interpreter, figures_to_tell
from reportgen.wording.vocabulary import Outcome

_MOST_GROUPS = 6
_MOST_ROWS = 20
_MOST_ADDED = 6


def fit_figure(result: ModelResult, context: Context) -> Figure | None:
    model = result.model
    predictors = model.formula.predictors
    numeric = [name for name in predictors if not is_grouping(model, name)]
    if not result.readings:
        return None
    if len(predictors) == 1:
        return _one_curve(result, result.readings[0], context) if numeric else _group_means(result, context)
    if len(predictors) == 2 and numeric and all(isinstance(reading.subject, Name) for reading in result.readings):
        other = next(name for name in predictors if name != numeric[0])
        if len(numeric) == 1 or result.readings[0].partner:
            return _curve_per_setting(result, numeric[0], other, context)
    return _coefficient_plot(result, context)


def shape_figures(result: ModelResult, context: Context) -> list[Figure]:
    """What a coefficient plot cannot show: a curve or an interaction inside a larger model."""
    model, figures = result.model, []
    for reading in result.readings if len(model.formula.predictors) > 2 or _is_two_curves(result) else ():
        column = reading.column
        if reading.partner and not is_grouping(model, column):
            figures.append(_curve_per_setting(result, column, reading.partner, context))
        elif reading.shape == "curve":
            figures.append(_one_curve(result, reading, context))
    return figures[:1]


def _is_two_curves(result: ModelResult) -> bool:
    model = result.model
    return len(model.formula.predictors) == 2 and not any(
        r.partner or is_grouping(model, r.column) for r in result.readings
    )


def on_data_scale(outcome: Outcome, values: Array) -> Array:
    if not outcome.log_base:
        return values
    return np.asarray(np.exp(np.minimum(values * np.log(outcome.log_base), 300)) - outcome.log_offset)


def response_axis(outcome: Outcome) -> str:
    return plain((outcome.spoken if outcome.log_base else outcome.own).axis)


def curve_along(
    model: Fitted,
    outcome: Outcome,
    column: str,
    label: str = "",
    others: Case | None = None,
    within: Array | None = None,
) -> Curve:
    values = model.kept.values[column] if within is None else within
    grid = np.linspace(values.min(), values.max(), 80)
    rows = model.rows_along(column, grid, others)
    with np.errstate(all="ignore"):
        fitted = np.where(model.fit.is_estimable(rows), model.fit.predict(rows), np.nan)
        if label or model.fit.is_perfect:
            return Curve(grid, on_data_scale(outcome, fitted), label)
        for_mean = t_critical(model.inference.confidence, model.fit.df) * model.inference.std_errors(rows)
        for_case = model.inference.prediction_margins(rows, 1.0)
        mean_band, case_band = (
            (on_data_scale(outcome, fitted - m), on_data_scale(outcome, fitted + m)) for m in (for_mean, for_case)
        )
    return Curve(grid, on_data_scale(outcome, fitted), label, mean_band, None if model.is_weighted else case_band)


def _alt(result: ModelResult, context: Context, column: str) -> str:
    reading = next((r for r in result.readings if column in columns_in(r.subject)), result.readings[0])
    return plain(" ".join(Interpreter(result, context.words).sentences(reading)[:2]))


def _one_curve(result: ModelResult, reading: Reading, context: Context) -> Figure:
    model, words, column = result.model, context.words, reading.column
    outcome, points = words.outcome(model.formula.response), model.sample.points()
    shown = points.positions
    x, y = model.kept.values[column][shown], model.system.y[shown]
    is_alone = len(model.formula.predictors) == 1
    if not is_alone:
        y = model.fit.predict(model.rows_along(column, x)) + (y - model.measures.fitted[shown])
    curve = curve_along(model, outcome, column)
    labels = (words.axis(column), response_axis(outcome))
    kind = "line" if reading.shape == "step" and not outcome.log_base else "curve"
    caption = f"The fitted {kind} over the data."
    if not is_alone:
        caption = (
            f"The fitted {kind} in {words.of(column).the}, with the other predictors, "
            "and the points, set to their means or reference levels."
        )
    if curve.mean_band:
        caption += (
            f" The shaded band is the {words.level} confidence interval for the "
            f"{'geometric mean' if outcome.log_base else 'mean'}"
        )
        caption += (
            f"; the dashed lines are the {words.level} prediction interval for one new {words.one}."
            if curve.case_band
            else "."
        )
    panel = Panel(
        fit_plots.fitted_line,
        ((x, on_data_scale(outcome, y)), curve, labels),
        MAIN,
        _alt(result, context, column),
    )
    return Figure(context.key(result, "fit" if is_alone else "shape"), caption + points_note(points), [panel])


def _curve_per_setting(result: ModelResult, column: str, partner: str, context: Context) -> Figure:
    model, words = result.model, context.words
    outcome, points = words.outcome(model.formula.response), model.sample.points()
    shown = points.positions
    x, y = model.kept.values[column], on_data_scale(outcome, model.system.y)
    grouped, curves = is_grouping(model, partner), []
    for setting in settings_of(model, partner, _MOST_GROUPS):
        figures = None if grouped else figures_to_tell(setting, model.census.of(partner).sd)
        label = plain(words.of(partner).value(setting, figures if setting == model.typical[partner] else None)).strip(
            "“”"
        )
        own = model.kept.values[partner] == setting
        curve = curve_along(
            model, outcome, column, label or " ", {partner: setting}, x[own] if grouped and own.any() else None
        )
        drawn = shown[own[shown]]
        curves.append(Curve(curve.x, curve.y, curve.label, own_points=(x[drawn], y[drawn]) if grouped else None))
    others = (
        shown[~np.isin(model.kept.values[partner][shown], settings_of(model, partner, _MOST_GROUPS))]
        if grouped
        else shown
    )
    arguments = (
        (x[others], y[others]) if len(others) else None,
        curves,
        plain(words.of(partner).axis.split(" (")[0]),
        (words.axis(column), response_axis(outcome)),
    )
    which = (
        f"the {_MOST_GROUPS} most common levels"
        if grouped and len(others)
        else "each level"
        if grouped
        else "a low, the mean and a high value"
    )
    rest = ", with the other predictors at their means or reference levels" if len(model.formula.predictors) > 2 else ""
    parallel = "" if any(r.partner for r in result.readings) or outcome.log_base else " The model makes them parallel."
    caption = f"The fitted values at {which} of {words.of(partner).the}{rest}.{parallel}" + points_note(points)
    return Figure(
        context.key(result, "shape"),
        caption,
        [Panel(fit_plots.curves, arguments, MAIN, _alt(result, context, column))],
    )


def _group_means(result: ModelResult, context: Context) -> Figure:
    model, words = result.model, context.words
    (column,) = model.formula.predictors
    outcome, settings = words.outcome(model.formula.response), settings_of(model, column, _MOST_ROWS)
    points = model.sample.points()
    shown = points.positions
    means = np.array([(e.value, e.low, e.high) for e in model.at([{column: setting} for setting in settings])])
    matches = model.kept.values[column][shown, None] == np.array(settings)
    drawn = matches.any(axis=1)
    data = (on_data_scale(outcome, model.system.y[shown][drawn]), matches.argmax(axis=1)[drawn])
    names = [plain(words.of(column).value(setting)).strip("“”") for setting in settings]
    arguments = (names, data, on_data_scale(outcome, means), (response_axis(outcome), words.axis(column)))
    which = "each level" if drawn.all() else f"the {_MOST_ROWS} most common levels"
    caption = f"The fitted value at {which}, with its {words.level} confidence interval, over the data." + points_note(
        points
    )
    size = (WIDE[0], min(3.0, max(1.5, 0.6 + 0.3 * len(names))))
    return Figure(
        context.key(result, "fit"),
        caption,
        [Panel(fit_plots.group_means, arguments, size, _alt(result, context, column))],
    )


def _leading(model: Fitted, positions: list[int], most: int) -> list[int]:
    return sorted(sorted(positions, key=lambda position: -importance(model, [position]))[:most])


def _coefficient_plot(result: ModelResult, context: Context) -> Figure:
    model, fit, words = result.model, result.model.fit, context.words
    everything = [
        position for position in fit.estimated.tolist() if position not in model.design.baselines
    ] or fit.estimated.tolist()
    positions = _leading(model, everything, _MOST_ROWS * 3 // 4)
    spreads = np.linalg.norm(fit.factor.centred, axis=0) / np.sqrt(fit.factor.weight * (1 - 1 / fit.n))
    indicators = {
        p for p in positions if all(model.design.coefficients[p].levels) or np.isin(model.system.x[:, p], (0, 1)).all()
    }
    estimates = model.inference.coefficients
    values = np.array(
        [
            np.array([estimates[p].value, estimates[p].low, estimates[p].high]) * (1 if p in indicators else spreads[p])
            for p in positions
        ]
    )
    names = [model.design.names[position] for position in positions]
    own = words.outcome(model.formula.response).own
    steps = [
        text
        for text, wanted in (
            ("one standard deviation of its term", len(indicators) < len(positions)),
            ("a switch to the level shown", indicators),
        )
        if wanted
    ]
    caption = f"Each coefficient, with its {words.level} interval, for {listed(steps, word='or')}."
    if not all(model.design.stands_alone(term) for term in model.formula.terms):
        caption += " Terms that share a predictor cannot be read one at a time."
    caption += when(
        len(positions) < len(everything), f" The {len(positions)} largest of {digits.count(len(everything))} are shown."
    )
    alt = f"DesignColumn plot. The largest difference goes with {names[int(np.abs(values[:, 0]).argmax())]}."
    label = f"Difference in {plain(own.label or own.symbol)}" + (f" ({own.unit})" if own.unit else "")
    panel = Panel(fit_plots.intervals, (names, values, label, True), (WIDE[0], max(1.2, 0.55 + 0.16 * len(names))), alt)
    return Figure(context.key(result, "fit"), caption, [panel])


def added_variable_figure(result: ModelResult, context: Context) -> Figure | None:
    model, fit = result.model, result.model.fit
    alone = [
        own[0]
        for term, own in model.design.positions.items()
        if len(own) == 1
        and model.design.stands_alone(term)
        and own[0] in fit.estimated
        and term[0] not in model.design.levels
    ]
    if len(model.formula.predictors) < 2 or not alone or fit.is_perfect:
        return None
    points = model.sample.points(2000)
    shown = points.positions
    part, response = model.system.take(shown), context.words.outcome(model.formula.response).own.symbol
    basis = fit.working(part.x) @ fit.inverse * part.root_weights[:, None]
    panels = []
    for position in _leading(model, alone, _MOST_ADDED if len(alone) >= _MOST_ADDED else 3):
        direction = fit.inverse[np.searchsorted(fit.estimated, position)]
        x, slope, name = (
            basis @ direction / (direction @ direction),
            fit.estimates[position],
            model.design.names[position],
        )
        arguments = (
            (x, model.measures.residuals[shown] + slope * x),
            0.0,
            slope,
            (f"{name} | others", f"{response} | others"),
        )
        panels.append(
            Panel(
                fit_plots.line_through,
                arguments,
                THIRD,
                f"Added-variable plot for {name}, with slope {plain(digits.significant(slope))}.",
            )
        )
    meaning = context.once(
        "added",
        f" Each shows {code(response)} against one predictor after the others are taken out of both, "
        "so its line’s slope is the coefficient; look for a few points that carry the line.",
    )
    which = when(len(panels) < len(alone), f" for the {len(panels)} strongest numeric predictors")
    return Figure(context.key(result, "added"), f"Added-variable plots{which}.{meaning}" + points_note(points), panels)
