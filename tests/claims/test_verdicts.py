"""Every statement that something is, or is not, significant."""

import itertools
import re

import pytest

from tests.claims import phrases
from tests.claims.cases import CASES, each_case, each_model, each_predictor
from tests.claims.printed import assert_printed
from tests.claims.reading import assert_f_test, assert_verdict
from tests.claims.truth import Fit


def nested_pairs(case):
    """Neighbouring models of which one contains the other, with the smaller first."""
    pairs = [sorted(pair, key=lambda model: len(model.fit.names)) for pair in itertools.pairwise(case.models)]
    return [
        (smaller, larger)
        for smaller, larger in pairs
        if "comparison" in case.shows
        and set(smaller.fit.names) < set(larger.fit.names)
        and (smaller.fit.response, smaller.spec.get("weights")) == (larger.fit.response, larger.spec.get("weights"))
        and smaller.fit.has_intercept
    ]


def singles(case):
    response = case.models[0].fit.response
    return {name: Fit(case.frame, f"{response} ~ {name}") for name in case.frame if name != response}


@each_model(lambda model: model.fit.has_intercept and len(model.fit.names) == 2)
def test_a_single_slope(model):
    said, true = phrases.SLOPE_VERDICT.one(model.section.text), model.fit.coefficient(model.fit.names[1])
    assert_verdict(said, true.p, model.case)
    assert_printed(said, {"df": true.df, "t": true.t, "p": true.p})


@each_model(lambda model: model.fit.has_intercept and len(model.fit.terms) > 1)
def test_the_model_as_a_whole(model):
    said, true = phrases.OVERALL_VERDICT.one(model.section.text), model.fit.joint_test(model.fit.names[1:])
    assert_verdict(said, true.p, model.case)
    assert_f_test(said, true)


@each_predictor(lambda fit, column: len(fit.levels.get(column, ())) > 2 and not fit.partner(column))
def test_the_levels_of_a_category(model, column):
    said = phrases.FACTOR_VERDICT.one(phrases.AGAINST_LEVEL.line(model.section.text, column))
    true = model.fit.joint_test(model.fit.names_in(column))
    assert_verdict(said, true.p, model.case)
    assert_f_test(said, true)


@each_model(lambda model: ":" in model.spec["formula"])
def test_an_interaction(model):
    said = phrases.INTERACTION_VERDICT.one(model.section.text)
    true = model.fit.joint_test([name for name in model.fit.names if ":" in name])
    assert_verdict(said, true.p, model.case)
    assert_f_test(said, true)


@each_model(lambda model: "tests" in model.spec)
def test_the_tests_that_were_asked_for(model):
    for said, terms in zip(phrases.ASKED_VERDICT.every(model.section.text), model.spec["tests"], strict=True):
        true = model.fit.joint_test(model.fit.names_in(*terms))
        assert re.split(", | and ", said["terms"]) == terms
        assert_verdict(said, true.p, model.case)
        assert_f_test(said, true)


@each_case(lambda case: 0 < len(nested_pairs(case)) <= 2 and all(model.fit.has_intercept for model in case.models))
def test_nested_models_in_sentences(case):
    sentences = phrases.NESTED_VERDICT.every(case.page.section(phrases.COMPARISON).text)
    for said, (smaller, larger) in zip(sentences, nested_pairs(case), strict=True):
        true = larger.fit.nested_test(smaller.fit)
        assert (said["smaller"], said["larger"]) == (smaller.name, larger.name)
        assert_verdict(said, true.p, case)
        assert_f_test(said, true)
        assert_printed(said, {"gain": larger.fit.ols.rsquared - smaller.fit.ols.rsquared})


@each_case(lambda case: len(nested_pairs(case)) > 2)
def test_nested_models_in_a_table(case):
    for row, (smaller, larger) in zip(case.page.table(phrases.NESTED_TESTS).records, nested_pairs(case), strict=True):
        true, gain = larger.fit.nested_test(smaller.fit), larger.fit.ols.rsquared - smaller.fit.ols.rsquared
        assert (row["Smaller"], row["Larger"]) == (smaller.name, larger.name)
        assert_printed(row, {"Rows": larger.fit.n, "Gain in R^2": gain, "df": true.df, "F": true.f, "p": true.p})


@each_case(lambda case: case.keys.get("each_predictor"))
def test_how_many_predictors_are_significant_alone(case):
    text, fits = case.page.section(phrases.EACH_PREDICTOR).text, singles(case)
    said, count = phrases.SINGLES_VERDICT.one(text), sum(fit.classical_test.p < case.alpha for fit in fits.values())
    # "All the associations" gives neither number, and "no association" gives no total.
    said = said | {key: str(len(fits)) for key in ("count", "total") if not said[key]}
    assert_printed(said, {"count": count, "total": len(fits), "alpha": 100 * case.alpha})
    closest = phrases.CLOSEST_SINGLE.one(text)
    assert closest["name"] == max(fits, key=lambda name: fits[name].ols.rsquared)
    assert_printed(closest, {"share": 100 * fits[closest["name"]].ols.rsquared})


@each_case(lambda case: case.keys.get("each_predictor"))
def test_the_table_of_each_predictor_alone(case):
    table, fits = case.page.table(phrases.SINGLES), singles(case)
    assert table.names == sorted(fits, key=lambda name: -fits[name].ols.rsquared)
    for name, fit in fits.items():
        assert_printed(table.row(name), {"n": fit.n, "p": fit.classical_test.p, "R^2": fit.ols.rsquared})
        if not fit.levels:
            intercept, slope = map(fit.coefficient, fit.names)
            cells = {"Intercept": intercept.value, "Slope": slope.value, "Std. error": slope.error}
            assert_printed(table.row(name), cells)


@pytest.mark.parametrize(
    "name", [name for name in vars(phrases) if name.endswith("_VERDICT") and "SINGLES" not in name]
)
def test_the_cases_give_each_verdict_both_ways(name):
    verdicts = getattr(phrases, name).every("\n".join(case.page.text for case in CASES.values()))
    assert {bool(said["no"]) for said in verdicts} == {True, False}
