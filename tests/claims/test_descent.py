"""Gradient descent, and the cross-check of it and of statsmodels against least squares."""

import re

import numpy as np

from tests.claims import phrases
from tests.claims.cases import each_case, each_model, these_models
from tests.claims.page import only
from tests.claims.printed import agrees, assert_printed, value
from tests.claims.truth import Descent


def descent_of(model):
    settings = model.case.keys.get("gradient_descent", {}) | model.spec.get("gradient_descent", {})
    return Descent(model.fit, settings.get("scale", True), settings.get("loss", "mse"))


def outcome_of(model):
    """The paragraph on how a model's run ended."""
    paragraphs = model.case.page.section(phrases.DESCENT).paragraphs
    is_alone = len(model.case.models) == 1
    return only([text for text in paragraphs if phrases.RATE.is_in(text) and (is_alone or model.name in text)], "run")


def assert_gap(said, model, weights):
    """A coefficient as far as descent has brought it, and as least squares has it."""
    reached = descent_of(model).coefficients(weights)[model.fit.names.index(said["name"])]
    assert_printed(said, {"reached": reached, "exact": model.fit.coefficient(said["name"]).value})


def assert_losses(panel, line, descent, rate):
    """A line that runs off the picture is cut between two steps, so its last point is left out."""
    steps = np.round(line.x[:-1]).astype(int)
    path = descent.path(rate, steps.max())
    panel.y.assert_at(line.y[:-1], [descent.loss(path[step]) for step in steps])


@these_models("rising-1", "descents-2")
def test_the_first_steps(model):
    table, descent = model.case.page.table(phrases.FIRST_STEPS), descent_of(model)
    assert model.name in table.caption
    assert table.names[:3] == ["0", "1", "2"]
    path = descent.path(value(phrases.RATE.one(table.caption)["rate"]), int(table.names[-1]))
    for row in table.records:
        weights = path[int(row["Step"])]
        assert_printed(row, {"Loss": descent.loss(weights)})
        for index, slope in enumerate(descent.gradient(weights)):
            assert_printed(row, {f"w{index}": weights[index]})
            assert abs(slope) < 1e-3 if row[f"∂L/∂w{index}"] == "≈ 0" else agrees(row[f"∂L/∂w{index}"], slope)


@these_models("rising-1", "descents-3")
def test_a_run_that_converges(model):
    said, descent = phrases.CONVERGED.one(outcome_of(model)), descent_of(model)
    path = descent.path(value(said["rate"]), int(said["steps"]))
    assert_printed(said, {"loss": descent.loss(descent.best)})
    assert np.allclose(path[-1], descent.best, rtol=1e-7, atol=0)
    assert not np.allclose(path[len(path) * 3 // 4], descent.best, rtol=1e-8, atol=0)


@these_models("rising-1", "descents-3")
def test_where_the_textbook_rule_would_stop(model):
    text, descent = outcome_of(model), descent_of(model)
    said, path = phrases.TEXTBOOK.one(text), descent.path(value(phrases.RATE.one(text)["rate"]), 100)
    losses = np.array([descent.loss(weights) for weights in path])
    step = 1 + np.argmax(-np.diff(losses) < 1e-4 * losses[:-1])
    assert_printed(said, {"step": step})
    assert_gap(said, model, path[step])


@these_models("descents-1")
def test_a_run_that_stops_short(model):
    said, descent, asked = phrases.STOPPED.one(outcome_of(model)), descent_of(model), model.spec["gradient_descent"]
    end = descent.path(asked["learning_rate"], asked["steps"])[-1]
    assert_printed(said, {"rate": asked["learning_rate"], "steps": asked["steps"]})
    assert agrees(said["excess"], 100 * (descent.loss(end) / descent.loss(descent.best) - 1), figures=2)
    assert_gap(said, model, end)


@these_models("descents-2")
def test_a_run_that_diverges(model):
    true = {"rate": model.spec["gradient_descent"]["learning_rate"], "limit": descent_of(model).stable_below}
    assert_printed(phrases.DIVERGED.one(outcome_of(model)), true)


@these_models("rising-1")
def test_the_loss_at_several_rates(model):
    figure, descent = model.case.page.figure(phrases.RATES), descent_of(model)
    panel, rates = only(figure.panels, "panel"), model.case.keys["gradient_descent"]["compare_rates"]
    assert_printed(phrases.STABLE_BELOW.one(figure.caption), {"limit": descent.stable_below})
    behaviours = [phrases.RATE_LABEL.one(label)["behaviour"] for label in panel.legend]
    assert behaviours == ["crawling", "converging", "overshooting", "diverging"]
    assert rates[1] < descent.stable_below / 2 < rates[2] < descent.stable_below < rates[3]
    for rate in rates:
        assert_losses(panel, only(panel.marks("line", f"^{rate}:"), "line"), descent, rate)


@these_models("descents-1", "descents-3")
def test_the_loss_and_the_weights_step_by_step(model):
    losses, weights = model.case.page.figure(phrases.PROGRESS.format(model=model.name)).panels
    descent, rate = descent_of(model), model.spec["gradient_descent"]["learning_rate"]
    assert_losses(losses, max(losses.marks("line"), key=lambda line: len(line.x)), descent, rate)
    for index, name in enumerate(model.fit.names[1:], 1):
        line = only(weights.marks("line", f"^{re.escape(name)}$"), "line")
        weights.y.assert_at(line.y, descent.path(rate, round(line.x[-1]))[:, index])


@these_models("rising-1")
def test_the_parabola(model):
    figure, descent = model.case.page.figure(phrases.PARABOLA), descent_of(model)
    panel, least = figure.panels[0], descent.loss(descent.best)
    curve = max(panel.marks("line"), key=lambda line: len(line.x))
    panel.y.assert_at(curve.y, [descent.loss([descent.best[0], weight]) for weight in curve.x])
    panel.assert_points(min(panel.marks("points"), key=lambda mark: len(mark.x)), [descent.best[1]], [least])
    assert_printed(phrases.LEAST_LOSS.one(figure.caption), {"loss": least})


def cross_check_rows(model):
    """The table has two columns called Digits, so its rows are lists."""
    table = model.case.page.table(phrases.CROSS_CHECK)
    start = table.names.index(model.name) + 1 if len(model.case.models) > 1 else 0
    rows = table.rows[start : start + len(model.fit.names)]
    assert table.header[1:] == ["Least squares", "Gradient descent", "Digits", "statsmodels", "Digits"]
    assert [row[0] for row in rows] == model.fit.names
    return rows


@each_model(lambda model: "cross_check" in model.case.shows and model.in_full)
def test_least_squares_and_statsmodels_in_the_cross_check(model):
    for row, true in zip(cross_check_rows(model), model.fit.ols.params, strict=True):
        assert_printed(row, {1: true, 4: true})
        assert 12 <= int(row[5]) <= 16


@these_models("rising-1", "descents-1", "descents-3")
def test_descent_in_the_cross_check(model):
    text, descent = outcome_of(model), descent_of(model)
    said = (phrases.STOPPED if phrases.STOPPED.is_in(text) else phrases.CONVERGED).one(text)
    ends = descent.coefficients(descent.path(value(said["rate"]), int(said["steps"]))[-1])
    for row, end, exact in zip(cross_check_rows(model), ends, model.fit.ols.params, strict=True):
        assert_printed(row, {2: end, 3: max(0, int(-np.log10(abs(end / exact - 1))))})


@each_case(lambda case: "cross_check" in case.shows)
def test_the_cross_check_on_page_one(case):
    said = phrases.AGREEMENT.one(case.page.section(phrases.SUMMARY).text)
    rows = [row for row in case.page.table(phrases.CROSS_CHECK).rows if row[1]]
    assert int(said["digits"]) == min(int(row[5]) for row in rows)
    assert bool(said["no"]) == any(row[2] == "diverged" or int(row[3]) < 6 for row in rows)
