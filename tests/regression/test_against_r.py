"""Every statistic against R with car, lmtest and sandwich, as recorded by fixtures/r/record.R."""

import json

import pytest

from tests.support import FIXTURES, assert_same, column, model, result

MODELS = json.loads((FIXTURES / "r/models.json").read_text())
RECORDED = json.loads((FIXTURES / "r/recorded.json").read_text())["models"]
SEVEN_DIGITS = 1e-7
SIX_DIGITS = 1e-6  # R inverts the covariance itself, which costs it a digit on the Longley data


def spec_of(name, **keys):
    about = MODELS[name]
    tests = [about["test"]] if "test" in about else []
    return {"formula": about["formula"], "weights": about.get("weights"), "tests": tests, **keys}


def errors_of(name, kind):
    return {"cluster": {"cluster": RECORDED[name]["cluster"]}, "newey_west": {"newey_west": 4}}.get(kind, kind)


@pytest.mark.parametrize("name", MODELS)
def test_fit_and_diagnostics(name):
    about, r = MODELS[name], RECORDED[name]
    ours = model(about["data"], spec_of(name, predict=about.get("predict")))
    ours |= {"estimates": column(ours), **{key: column(ours, key) for key in ("conf_low", "conf_high")}}
    ours |= {"influential": ours["diagnostics"]["influential"][:3], "loo_rmse": ours["validation"]["loo_rmse"]}
    ours |= {"vif": list(ours["diagnostics"]["vif"].values()), "prediction": next(iter(ours["predictions"]), None)}
    assert_same(ours, r, SEVEN_DIGITS, ignore=("errors", "wald", "cluster", "tests", "comparison"))


@pytest.mark.parametrize("kind", ["classical", "HC0", "HC1", "HC2", "HC3", "cluster", "newey_west"])
@pytest.mark.parametrize("name", MODELS)
def test_standard_errors(name, kind):
    r = RECORDED[name]
    ours = model(MODELS[name]["data"], spec_of(name, standard_errors=errors_of(name, kind)))
    rows = [row for row in ours["coefficients"] if row["estimate"] is not None]
    for key, values in r["errors"][kind].items():
        assert_same(rows, [{key: value} for value in values], SEVEN_DIGITS)
    if kind in r.get("tests", {}):
        assert_same(ours["tests"], [r["tests"][kind]], SEVEN_DIGITS)


@pytest.mark.parametrize("kind", ["HC3", "cluster", "newey_west"])
@pytest.mark.parametrize("name", MODELS)
def test_overall_term_and_nested_tests_use_the_errors_of_the_model(name, kind):
    about = MODELS[name]
    reduced = [spec_of(name, formula=about["reduced"], tests=[])] if "reduced" in about else []
    found = result(about["data"], models=[*reduced, spec_of(name, standard_errors=errors_of(name, kind))])
    full, r = found["models"][-1], RECORDED[name]["wald"][kind]
    overall = {"statistic": full["fit"]["f_statistic"], "p_value": full["fit"]["f_p_value"], "df": r["overall"]["df"]}
    ours = {"overall": overall, "anova": full["anova"], "asked": next(iter(full["tests"]), None)}
    assert_same(ours | {"nested": next(iter(found["comparisons"]), None)}, r, SIX_DIGITS)
    assert full["fit"]["f_wald"] and all(test["wald"] for test in full["anova"] + found["comparisons"])


@pytest.mark.parametrize("name", [name for name in MODELS if "reduced" in MODELS[name]])
def test_nested_comparison_on_shared_rows(name):
    about = MODELS[name]
    ours = result(about["data"], models=[spec_of(name, formula=about["reduced"], tests=[]), spec_of(name)])
    assert_same(ours["comparisons"], [RECORDED[name]["comparison"]], SEVEN_DIGITS)
