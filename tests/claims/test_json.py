"""The JSON result, held to the same arithmetic as the page."""

from functools import cache

import numpy as np
import pytest

import reportgen
from tests.claims.cases import each_case, each_model, these_models
from tests.claims.test_descent import descent_of
from tests.claims.test_verdicts import nested_pairs
from tests.support import assert_same


@cache
def result_of(case):
    return reportgen.report(case.frame, models=[model.spec for model in case.models], **case.keys).to_dict()


def json_of(model):
    return result_of(model.case)["models"][model.number - 1]


def assert_true(got, true):
    assert_same(got, true, rel=1e-6)


def interval(true):
    return dict(zip(("estimate", "conf_low", "conf_high"), true.with_limits.ravel(), strict=True))


def f_test(true):
    return {"statistic": true.f, "p_value": true.p, "df": true.df, "df_residual": true.df_residual}


@each_model()
def test_the_coefficients_and_the_fit(model):
    fit, got = model.fit, json_of(model)
    for row, name in zip(got["coefficients"], fit.names, strict=True):
        true = fit.coefficient(name)
        assert_true(row, interval(true) | {"term": name, "std_error": true.error, "p_value": true.p})
    assert_true(got["fit"], {"rss": fit.ols.ssr, "sigma": fit.sigma, "aic": fit.aic, "df_residual": fit.df})
    assert (got["n"], got["rows_dropped"]) == (fit.n, 0)
    assert_true(got["validation"]["loo_rmse"], fit.leave_one_out_rmse)


@each_model(lambda model: model.is_plain)
def test_the_tests_of_terms(model):
    fit, got = model.fit, json_of(model)
    overall = fit.joint_test([name for name in fit.names if name != "Intercept"])
    assert_true(got["fit"], {"f_statistic": overall.f, "f_p_value": overall.p})
    assert_true(got["anova"], [{"sum_of_squares": fit.sequential_squares(term)} for term in fit.terms])
    assert_true(got["tests"], [f_test(fit.joint_test(fit.names_in(*terms))) for terms in model.spec.get("tests", [])])
    if len(fit.terms) > 1:
        assert_true(got["diagnostics"]["vif"], {term: fit.vif(term) for term in fit.terms})
    assert_true(got["diagnostics"]["durbin_watson"], np.sum(np.diff(fit.residuals) ** 2) / fit.ols.ssr)


@these_models("several-1", "groups-1")
def test_the_test_of_a_category(model):
    assert_true(json_of(model)["factor_tests"], [f_test(model.fit.joint_test(model.fit.names_in("g")))])


@each_model(lambda model: "predict" in model.spec)
def test_the_predictions_and_changes(model):
    fit, got = model.fit, json_of(model)
    for row, case in zip(got["predictions"], model.spec["predict"], strict=True):
        new = fit.new_case_at(case)
        assert_true(row, interval(fit.mean_at(case)) | {"pred_low": new.low[0], "pred_high": new.high[0]})
        assert_true(row["at"], fit.typical | case)
    changes = [interval(fit.change(change["from"], change["to"])) for change in model.spec.get("changes", [])]
    assert_true(got["changes"], changes)


@each_case(lambda case: len(nested_pairs(case)) > 2)
def test_the_comparisons(case):
    true = [
        f_test(larger.fit.nested_test(smaller.fit)) | {"reduced": smaller.name, "full": larger.name}
        for smaller, larger in nested_pairs(case)
    ]
    assert_true(result_of(case)["comparisons"], true)


@these_models("descents-1", "descents-3")
def test_where_descent_ends(model):
    got, descent = json_of(model)["gradient_descent"], descent_of(model)
    start, *_, end = descent.path(got["learning_rate"], got["steps"])
    assert_true(got, {"initial_loss": descent.loss(start), "final_loss": descent.loss(end)})
    assert got["estimates"] == pytest.approx(descent.coefficients(end))


@these_models("descents-2")
def test_a_descent_that_diverges_has_no_end(model):
    assert_true(json_of(model)["gradient_descent"], {"status": "diverged", "final_loss": None, "estimates": [None] * 2})


@these_models("rising-1")
def test_without_validation_there_is_only_a_training_error(model):
    assert_true(json_of(model)["validation"], {"train_rmse": np.sqrt(model.fit.ols.ssr / model.fit.n), "cv_rmse": None})
