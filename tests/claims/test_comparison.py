"""The models side by side, which to prefer, and how well they predict rows that they have not seen."""

import numpy as np

from tests.claims import phrases
from tests.claims.cases import each_case
from tests.claims.page import only
from tests.claims.printed import assert_printed, value

compares = each_case(lambda case: "comparison" in case.shows)
validates = each_case(lambda case: "validation" in case.keys)


def rivals(case):
    """The one group of models that can be compared."""
    groups = {}
    for model in case.models:
        groups.setdefault((model.fit.response, model.spec.get("weights")), []).append(model)
    return only([group for group in groups.values() if len(group) > 1], "group of comparable models")


def best_by_aic(models):
    """The smallest of those within 2 of the lowest AIC."""
    close = [model for model in models if model.fit.aic < min(other.fit.aic for other in models) + 2]
    return min(close, key=lambda model: (len(model.fit.names), model.fit.aic))


def preferred(models):
    by_aic, by_error = best_by_aic(models), min(models, key=lambda model: model.fit.leave_one_out_rmse)
    return by_error if by_aic.fit.leave_one_out_rmse > 1.1 * by_error.fit.leave_one_out_rmse else by_aic


@compares
def test_the_models_side_by_side(case):
    table = case.page.table(phrases.SIDE_BY_SIDE)
    for model in case.models:
        fit = model.fit
        column = only([index for index, name in enumerate(table.header) if model.name in name], "column")
        cells = {row[0]: row[column] for row in table.rows}
        assert_printed(cells, {"n": fit.n, "R^2": fit.ols.rsquared, "Adjusted R^2": fit.ols.rsquared_adj})
        assert_printed(cells, {"Residual error": fit.sigma, "Leave-one-out RMSE": fit.leave_one_out_rmse})
        assert_printed(cells, {"AIC": fit.aic, "BIC": fit.bic, **fit.ols.params})
        assert [name for name in table.names[: table.names.index("n")] if name and cells[name]] == fit.names
        for name in fit.names:
            row = table.names.index(name)
            error = table.rows[row][column + 1] if "(SE)" in table.header else table.rows[row + 1][column]
            assert_printed({name: error}, {name: fit.coefficient(name).error})


@compares
def test_the_preferred_model_and_the_reasons(case):
    text, models = case.page.section(phrases.COMPARISON).text, rivals(case)
    said, choice, by_aic = phrases.PREFERRED.one(text), preferred(models), best_by_aic(models)
    assert said["name"] == choice.name
    assert bool(said["safer"]) == (choice is not by_aic)
    if said["safer"]:
        reason = phrases.SAFER.one(text)
        assert reason["rival"] == by_aic.name
        assert_printed(reason, {"worse": by_aic.fit.leave_one_out_rmse, "better": choice.fit.leave_one_out_rmse})
        return
    reason = phrases.AIC_GAP.one(text)
    rival = min((model for model in models if model is not choice), key=lambda model: model.fit.aic)
    assert reason["rival"] == rival.name
    assert bool(reason["close"]) == (rival.fit.aic - choice.fit.aic < 2)
    if not reason["close"]:
        assert_printed(reason, {"gap": rival.fit.aic - choice.fit.aic})
    for measure, key in (("BIC", "bic"), ("leave-one-out error", "leave_one_out_rmse")):
        winner = models[np.argmin([getattr(model.fit, key) for model in models])]
        assert (phrases.FAVOURS.one(text, measure)["name"] or choice.name) == winner.name


@compares
def test_the_preferred_model_on_page_one(case):
    said = phrases.PREFERRED_ON_PAGE_ONE.one(case.page.section(phrases.SUMMARY).text)
    assert (said["name"] or case.models[0].name) == preferred(rivals(case)).name


def held_out(case):
    """The test rows, which are known by their responses in the figure."""
    panel = case.page.figure(phrases.HELD_OUT).panels[0]
    points, y = only(panel.marks("points"), "cloud"), case.models[0].fit.y
    positions = [int(np.abs(y - observed).argmin()) for observed in points.y]
    assert len(set(positions)) == len(y) // 4
    return case.frame.iloc[positions]


def split_errors(fit, test_rows):
    trained = fit.without(*test_rows.index + 1)
    errors = {
        "Training": trained.residuals,
        "Test": trained.errors_on(test_rows),
        "Mean only": fit.y[test_rows.index] - trained.y.mean(),
    }
    return {name: np.sqrt(np.mean(values**2)) for name, values in errors.items()}


@validates
def test_the_errors_of_prediction(case):
    table, test_rows = case.page.table(phrases.PREDICTION_ERRORS), held_out(case)
    for model in case.models:
        row, leave_one_out = table.row(model.name), model.fit.leave_one_out_rmse
        assert_printed(row, split_errors(model.fit, test_rows) | {"Leave-one-out": leave_one_out})
        # The report does not say which rows share a fold, so only with a fold for each row is the error known.
        if case.keys["validation"] == {"folds": model.fit.n}:
            assert_printed(row, {"Cross-validated": leave_one_out})
        else:
            assert 0 < abs(value(row["Cross-validated"]) / leave_one_out - 1) < 0.05


@validates
def test_the_sentences_on_the_test_rows(case):
    text = case.page.section(phrases.VALIDATION).text
    said, splits = phrases.TEST_ERROR.one(text), phrases.SPLITS.one(text)
    true = split_errors(case.model(said["name"]).fit, held_out(case))
    gain = 100 * (1 - true["Test"] / true["Mean only"])
    assert bool(said["no"]) == (gain <= 0)
    assert_printed(said, {"error": true["Test"]} | ({"gain": gain} if gain > 0 else {}))
    assert value(splits["low"]) < true["Test"] < value(splits["high"])
    row = case.page.table(phrases.PREDICTION_ERRORS).row(said["name"])
    assert_printed(splits, {"cross_validated": value(row["Cross-validated"])})


@validates
def test_the_picture_of_the_test_rows(case):
    fit = case.model(phrases.TEST_ERROR.one(case.page.text)["name"]).fit
    panel, rows = case.page.figure(phrases.HELD_OUT).panels[0], held_out(case)
    observed = fit.y[rows.index]
    predicted = observed - fit.without(*rows.index + 1).errors_on(rows)
    panel.assert_points(only(panel.marks("points"), "cloud"), predicted, observed)
    panel.assert_curve(only(panel.marks("line"), "line"), lambda x: x, predicted)
