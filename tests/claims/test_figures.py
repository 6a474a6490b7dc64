"""The pictures of a model, read back into the data's coordinates."""

import re

import numpy as np
import statsmodels.api as sm
from scipy import stats

from tests.claims import phrases
from tests.claims.cases import each_model, these_cases, these_models
from tests.claims.page import only
from tests.claims.printed import agrees, assert_printed, value
from tests.claims.truth import Fit, column_of


def drawn_with(numeric, categories):
    """The models that have so many predictors of each kind, and are shown in full."""
    return each_model(
        lambda model: (
            model.in_full
            and model.is_plain
            and (len(model.fit.predictors), len(model.fit.levels)) == (numeric + categories, categories)
        )
    )


def main_panel(model, caption):
    return only(model.main_figure(caption).panels, "panel")


def fitted_along(fit, column, **held):
    return lambda values: fit.unlogged(fit.mean_at({column: values, **held}).value)


def observed(fit):
    return fit.frame[column_of(fit.response)].to_numpy()


def assert_intervals(panel, truths):
    """Each named row has a dot at its estimate, and a bar between its limits."""
    assert panel.y.labels == list(truths)
    values, lows, highs = np.transpose(list(truths.values()))
    places = np.arange(len(truths))
    panel.assert_points(min(panel.marks("points"), key=lambda mark: len(mark.x)), values, places)
    bars = [line for line in panel.marks("line") if not line.is_dashed]
    panel.y.assert_at([bar.y for bar in bars], np.column_stack([places, places]))
    panel.x.assert_at([bar.x for bar in bars], np.column_stack([lows, highs]))


@drawn_with(numeric=1, categories=0)
def test_the_fitted_curve_over_the_data(model):
    fit, panel = model.fit, main_panel(model, phrases.FITTED_CURVE)
    (column,) = fit.predictors
    panel.assert_points(only(panel.marks("points"), "cloud"), fit.frame[column], observed(fit))
    line = only(panel.marks("line", phrases.FITTED_LABEL), "line")
    panel.assert_curve(line, fitted_along(fit, column), fit.frame[column])
    assert model.case.label(column) in panel.x.title.lower()
    assert model.case.label(column_of(fit.response)) in panel.y.title.lower()


@drawn_with(numeric=1, categories=0)
def test_the_shaded_band_is_for_the_mean(model):
    fit, panel = model.fit, main_panel(model, phrases.FITTED_CURVE)
    band = only(panel.marks("band", phrases.MEAN_LABEL), "band")
    centre, low, high = fit.unlogged(fit.mean_at({fit.predictors[0]: band.x}).with_limits)
    panel.y.assert_at(band.y, np.where(band.y > centre, high, low))
    assert 0.4 < np.mean(band.y > centre) < 0.6


@drawn_with(numeric=1, categories=0)
def test_the_dashed_lines_are_for_a_new_case(model):
    fit, panel = model.fit, main_panel(model, phrases.FITTED_CURVE)
    lower, upper = sorted(panel.marks("line", phrases.NEW_CASE_LABEL), key=lambda line: line.y.mean())
    assert lower.is_dashed and upper.is_dashed
    # A line that runs off the picture is cut between two of its points.
    for line, limit in ((lower, "low"), (upper, "high")):
        true = getattr(fit.new_case_at({fit.predictors[0]: line.x[1:-1]}), limit)
        panel.y.assert_at(line.y[1:-1], fit.unlogged(true))
    said = phrases.BANDS.one(model.main_figure(phrases.FITTED_CURVE).caption)
    assert_printed(said, dict.fromkeys(("mean_level", "case_level"), 100 * fit.confidence))


@drawn_with(numeric=1, categories=1)
def test_a_curve_for_each_group(model):
    fit, panel = model.fit, main_panel(model, phrases.CURVE_PER_SETTING)
    column, group = fit.predictors
    assert list(panel.legend) == fit.levels[group]
    for level in fit.levels[group]:
        own = (fit.frame[group] == level).to_numpy()
        x = fit.frame[column][own]
        panel.assert_points(only(panel.marks("points", f"^{level}$"), "cloud"), x, observed(fit)[own])
        line = only(panel.marks("line", f"^{level}$"), "line")
        panel.assert_curve(line, fitted_along(fit, column, **{group: level}), x)


@these_models("interactions-3")
def test_a_curve_for_each_of_three_values(model):
    fit, panel = model.fit, main_panel(model, phrases.CURVE_PER_SETTING)
    low, mean, high = panel.legend
    assert agrees(mean, fit.typical["z"])
    for label, z in ((low, value(low)), (mean, fit.typical["z"]), (high, value(high))):
        line = only(panel.marks("line", f"^{re.escape(label)}$"), "line")
        panel.assert_curve(line, fitted_along(fit, "x", z=z), fit.frame["x"])


@drawn_with(numeric=0, categories=1)
def test_the_group_means(model):
    fit, panel = model.fit, main_panel(model, phrases.GROUP_MEANS)
    (group,) = fit.predictors
    assert_intervals(panel, {level: fit.mean_at({group: level}).with_limits[:, 0] for level in fit.levels[group]})
    cloud = max(panel.marks("points"), key=lambda mark: len(mark.x))
    for place, level in enumerate(fit.levels[group]):
        panel.x.assert_at(np.sort(cloud.x[np.round(cloud.y) == place]), np.sort(fit.y[fit.frame[group] == level]))


@these_models("several-1", "flat-2", "groups-3", "errors-1")
def test_the_coefficient_plot(model):
    fit, panel = model.fit, main_panel(model, phrases.COEFFICIENT_PLOT)
    steps = {name: 1 if "[" in name else fit.x[name].std() for name in fit.names[1:]}
    truths = {name: fit.coefficient(name).with_limits * step for name, step in steps.items()}
    assert_intervals(panel, truths)
    assert phrases.LARGEST_DIFFERENCE.one(panel.alt)["name"] == max(truths, key=lambda name: abs(truths[name][0]))


@these_models("several-1")
def test_the_alt_text_names_the_coefficient_plot(model):
    assert phrases.COEFFICIENT_PLOT_ALT.is_in(main_panel(model, phrases.COEFFICIENT_PLOT).alt)


@these_models("several-1", "flat-2", "logs-2")
def test_the_added_variable_plots(model):
    fit = model.fit
    for panel in model.section.figure(phrases.ADDED_VARIABLES).panels:
        said = phrases.ADDED_SLOPE.one(panel.alt)
        name, slope = said["name"], fit.coefficient(said["name"]).value
        x, y = (sm.OLS(values, fit.x.drop(columns=name)).fit().resid.to_numpy() for values in (fit.x[name], fit.y))
        assert panel.x.title.startswith(name)
        assert_printed(said, {"slope": slope})
        panel.assert_points(only(panel.marks("points"), "cloud"), x, y)
        panel.assert_curve(only(panel.marks("line"), "line"), np.poly1d([slope, 0]), x)


@these_models("curves-1", "curves-2")
def test_the_curves_of_several_models(model):
    panel = only(model.case.page.figure(phrases.SHARED_CURVES).panels, "panel")
    line = only(panel.marks("line", model.name), "line")
    panel.assert_curve(line, fitted_along(model.fit, "x"), model.fit.frame["x"])


@these_cases("flat", "borderline")
def test_the_line_of_each_predictor_alone(case):
    for panel in case.page.figure(phrases.SINGLE_LINES).panels:
        column, fit = panel.x.title, Fit(case.frame, f"{panel.y.title} ~ {panel.x.title}")
        panel.assert_points(only(panel.marks("points"), "cloud"), case.frame[column], fit.y)
        panel.assert_curve(only(panel.marks("line"), "line"), fitted_along(fit, column), case.frame[column])


@these_cases("several")
def test_the_line_of_each_predictor_alone_beside_a_category(case):
    test_the_line_of_each_predictor_alone(case)


def residual_panels(model):
    """The four plots, which are in one figure or in two."""
    wanted = f"{phrases.RESIDUALS}|{phrases.LEVERAGE}"
    return [panel for figure in model.section.figures if re.search(wanted, figure.caption) for panel in figure.panels]


@each_model(lambda model: "diagnostics" in model.case.shows)
def test_the_residual_plots(model):
    fit, standardised = model.fit, model.fit.influence.resid_studentized_internal
    against_fitted, quantiles, scale_location, _ = residual_panels(model)
    for panel, x, y in (
        (against_fitted, fit.fitted, fit.residuals),
        (quantiles, stats.norm.ppf((np.arange(fit.n) + 0.5) / fit.n), np.sort(standardised)),
        (scale_location, fit.fitted, np.sqrt(np.abs(standardised))),
    ):
        panel.assert_points(only(panel.marks("points"), "cloud"), x, y)
    diagonal = only(quantiles.marks("line"), "line")
    quantiles.y.assert_at(diagonal.y, diagonal.x)


@each_model(lambda model: "diagnostics" in model.case.shows)
def test_the_leverage_plot(model):
    fit, panel = model.fit, residual_panels(model)[3]
    leverage, standardised = fit.influence.hat_matrix_diag, fit.influence.resid_studentized_internal
    panel.assert_points(only(panel.marks("points"), "cloud"), leverage, standardised)
    label = only([text for text in panel.texts if text.words == str(fit.most_influential) and text.size < 8], "label")
    position = fit.most_influential - 1
    across, down = label.x - panel.x.position(leverage[position]), label.y - panel.y.position(standardised[position])
    assert np.hypot(across, down) < 12
