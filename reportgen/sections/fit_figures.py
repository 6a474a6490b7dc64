"""The pictures of a fit, with their captions."""

from reportgen.document import Figure, Panel, code, drawing, once, plain
from reportgen.figures import fit_plots
from reportgen.figures.fit_plots import LabelledCurve
from reportgen.figures.style import MAIN, THIRD, WIDE
from reportgen.formula.expression import columns_in
from reportgen.result.model import Model
from reportgen.result.pictures import CoefficientsPicture, CurvePicture, FitPicture, MeansPicture, SettingsPicture
from reportgen.sections.context import Context, key_of, sample_note
from reportgen.wording import digits
from reportgen.wording.grammar import listed, when
from reportgen.wording.interpretation import Interpreter, figures_to_tell, is_the_mean


def fit_figure(model: Model, context: Context) -> list[Figure]:
    """The model's main picture."""
    return _figure(model.pictures.fit, model, context)


def shape_figure(model: Model, context: Context) -> list[Figure]:
    """A curve or an interaction inside a larger model."""
    return _figure(model.pictures.shape, model, context)


def _figure(picture: FitPicture | None, model: Model, context: Context) -> list[Figure]:
    match picture:
        case CurvePicture():
            return [_curve(picture, model, context)]
        case SettingsPicture():
            return [_settings(picture, model, context)]
        case MeansPicture():
            return [_means(picture, model, context)]
        case CoefficientsPicture():
            return [_coefficients(picture, model, context)]
    return []


def _alt(column: str, model: Model, context: Context) -> str:
    readings = model.readings.chosen
    reading = next((reading for reading in readings if column in columns_in(reading.subject)), readings[0])
    return plain(" ".join(Interpreter(model, context.words).sentences(reading)[:2]))


def _tags(model: Model, context: Context) -> dict[int, str]:
    return context.words.tags(model.pictures.labelled)


def _level(column: str, value: float, context: Context, figures: int | None = None) -> str:
    return plain(context.words.of(column).value(value, figures)).strip("“”")


def _curve(picture: CurvePicture, model: Model, context: Context) -> Figure:
    words, outcome, is_alone = context.words, context.words.outcome(model), len(model.predictors) == 1
    kind = "line" if picture.is_straight else "curve"
    caption = f"The fitted {kind} over the data."
    if not is_alone:
        caption = (
            f"The fitted {kind} in {words.of(picture.column).the}, with the other predictors, "
            "and the points, set to their means or reference levels."
        )
    if picture.mean_band:
        mean = "geometric mean" if outcome.log_base else "mean"
        dashed = f"; the dashed lines are the {words.level(model)} prediction interval for one new {words.one}"
        caption += f" The shaded band is the {words.level(model)} confidence interval for the {mean}"
        caption += when(picture.case_band, dashed) + "."
    plot = drawing(fit_plots.fitted_line, picture, (words.axis(picture.column), outcome.axis), _tags(model, context))
    panel = Panel(plot, MAIN, _alt(picture.column, model, context))
    return Figure(key_of(model, "fit" if is_alone else "shape"), caption + sample_note(picture.coverage), [panel])


def _settings(picture: SettingsPicture, model: Model, context: Context) -> Figure:
    words, partner, curves = context.words, picture.partner, []
    for one in picture.curves:
        is_rounded = not picture.is_grouped and is_the_mean(model, partner, one.setting)
        figures = figures_to_tell(one.setting, model.predictors[partner].sd) if is_rounded else None
        curves.append(LabelledCurve(_level(partner, one.setting, context, figures) or " ", one.curve, one.points))
    which = "a low, the mean and a high value"
    if picture.is_grouped:
        which = f"the {len(curves)} most common levels" if picture.other_points else "each level"
    rest = when(len(model.predictors) > 2, ", with the other predictors at their means or reference levels")
    caption = f"The fitted values at {which} of {words.of(partner).the}{rest}."
    caption += when(picture.are_parallel, " The model makes them parallel.") + sample_note(picture.coverage)
    title, labels = words.axis(partner).split(" (")[0], (words.axis(picture.column), words.outcome(model).axis)
    plot = drawing(fit_plots.curves, picture.other_points, curves, title, labels, _tags(model, context))
    return Figure(key_of(model, "shape"), caption, [Panel(plot, MAIN, _alt(picture.column, model, context))])


def _means(picture: MeansPicture, model: Model, context: Context) -> Figure:
    words, names = context.words, [_level(picture.column, setting, context) for setting in picture.settings]
    which = "each level" if picture.has_every_level else f"the {len(names)} most common levels"
    caption = f"The fitted value at {which}, with its {words.level(model)} confidence interval, over the data."
    labels = (words.outcome(model).axis, words.axis(picture.column))
    plot = drawing(fit_plots.group_means, names, picture.points, picture.means, labels, _tags(model, context))
    panel = Panel(plot, (WIDE[0], min(3.0, max(1.5, 0.6 + 0.3 * len(names)))), _alt(picture.column, model, context))
    return Figure(key_of(model, "fit"), caption + sample_note(picture.coverage), [panel])


def _coefficients(picture: CoefficientsPicture, model: Model, context: Context) -> Figure:
    names, own = [model.coefficients[position].name for position in picture.positions], context.words.outcome(model).own
    steps = when(picture.indicators < len(names), ["one standard deviation of its term"])
    steps += when(picture.indicators, ["a switch to the level shown"])
    caption = f"Each coefficient, with its {context.words.level(model)} interval, for {listed(steps, word='or')}."
    if not all(map(model.design.stands_alone, model.formula.terms)):
        caption += " Terms that share a predictor cannot be read one at a time."
    if len(names) < picture.candidates:
        caption += f" The {len(names)} largest of {digits.count(picture.candidates)} are shown."
    alt = f"Coefficient plot. The largest difference goes with {model.coefficients[picture.largest].name}."
    label = f"Difference in {plain(own.label or own.symbol)}{when(own.unit, f' ({own.unit})')}"
    plot = drawing(fit_plots.intervals, names, picture.values, label, True)
    return Figure(key_of(model, "fit"), caption, [Panel(plot, (WIDE[0], max(1.2, 0.55 + 0.16 * len(names))), alt)])


def added_variable_figure(model: Model, context: Context) -> list[Figure]:
    """The response against each strong predictor, after the others are taken out of both."""
    if not (added := model.pictures.added_variables):
        return []
    response, panels = context.words.outcome(model).own.symbol, []
    for position, picture in added.plots.items():
        name, slope = model.coefficients[position].name, model.coefficients[position].estimate.value
        plot = drawing(
            fit_plots.line_through, picture, (f"{name} | others", f"{response} | others"), _tags(model, context)
        )
        panels.append(
            Panel(plot, THIRD, f"Added-variable plot for {name}, with slope {plain(digits.significant(slope))}.")
        )
    meaning = (
        f" Each shows {code(response)} against one predictor after the others are taken out of both, "
        "so its line’s slope is the coefficient; look for a few points that carry the line."
    )
    which = when(len(panels) < added.candidates, f" for the {len(panels)} strongest numeric predictors")
    caption = f"Added-variable plots{which}.{once(meaning, 'added variables')}{sample_note(added.coverage)}"
    return [Figure(key_of(model, "added"), caption, panels)]
