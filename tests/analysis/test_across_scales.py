"""The verdict across scales and rows, against fits that really leave out each row."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from tests.support import prose, result

LINEAR, LOGS = "volume ~ girth + height", "log(volume) ~ log(girth) + log(height)"
UNDO = {"log": np.exp, "log10": lambda v: 10**v, "log1p": np.expm1, "sqrt": np.square, "": lambda v: v}


def trunks(seed=0, rows=40):
    """Volume is a product of powers, with errors in proportion."""
    random = np.random.default_rng(seed)
    girth, height = random.uniform(8, 21, rows), random.uniform(60, 90, rows)
    volume = 0.002 * girth**2 * height * np.exp(0.08 * random.standard_normal(rows))
    return pd.DataFrame({"volume": volume, "girth": girth, "height": height, "w": random.uniform(1, 3, rows)})


def true_error(frame, formula, weighted=False):
    function = formula.partition("volume")[0].rstrip("(")
    formula = re.sub(r"(log\w*|sqrt)\(", r"np.\1(", formula)
    weights = frame.w if weighted else pd.Series(1.0, frame.index)
    residuals = smf.wls(formula, frame, weights=weights).fit().resid.to_numpy()
    errors = []
    for row in frame.index:
        fitted = smf.wls(formula, frame.drop(row), weights=weights.drop(row)).fit().predict(frame.loc[[row]]).item()
        smeared = UNDO[function](fitted + residuals) if function != "sqrt" else fitted**2 + residuals**2
        errors.append(frame.volume[row] - np.average(smeared, weights=weights))
    return np.sqrt(np.average(np.square(errors), weights=weights))


@pytest.mark.parametrize("weighted", [False, True])
def test_the_errors_on_every_scale(weighted):
    formulas = [LINEAR, LOGS, "sqrt(volume) ~ girth + height", "log10(volume) ~ girth", "log1p(volume) ~ height"]
    models = [{"name": formula, "formula": formula, "weights": "w" if weighted else None} for formula in formulas]
    (found,) = result(trunks(), models=models)["prediction_errors"]
    true = {formula: true_error(trunks(), formula, weighted) for formula in formulas}
    assert {one["name"]: one["loo_rmse"] for one in found["models"]} == pytest.approx(true)
    assert found["preferred"] == min(true, key=true.get)


def test_the_report_prefers_logs_for_a_product():
    text = prose(reportgen.report(trunks(), LINEAR, LOGS))
    said = re.search(
        r"Model 2 is the one to prefer for prediction: on the .* RMSE is (\S+), against (\S+) for Model 1", text
    )
    assert list(map(float, said.groups())) == pytest.approx([true_error(trunks(), f) for f in (LOGS, LINEAR)], 1e-3)
    assert "Duan’s smearing" in text and f"{LOGS} and is the one to prefer" in text


def test_the_report_prefers_no_logs_for_a_sum():
    frame = trunks().eval("volume = 5 * girth + height - 85 + w")
    assert result(frame, LOGS, LINEAR)["prediction_errors"][0]["preferred"] == "Model 2"


def test_models_on_different_rows_meet_on_their_common_ones():
    frame, formulas = trunks(), ["volume ~ girth", "volume ~ height"]
    frame.loc[:4, "girth"] = frame.loc[36:, "height"] = np.nan
    report = reportgen.report(frame, *formulas)
    (found,) = report.to_dict()["prediction_errors"]
    assert [one["loo_rmse"] for one in found["models"]] == pytest.approx(
        [true_error(frame.dropna(), f) for f in formulas]
    )
    assert "fitted to the 31 rows that both use" in prose(report)


def test_models_that_choose_their_own_rows():
    frame, small = trunks(), "volume ~ girth"
    models = [{"formula": small, "drop_rows": [1, 2]}, {"formula": LINEAR, "filter": "w > 1.5"}]
    found, common = result(frame, models=models), frame[2:].query("w > 1.5")
    errors = [one["loo_rmse"] for one in found["prediction_errors"][0]["models"]]
    assert errors == pytest.approx([true_error(common, formula) for formula in (LINEAR, small)])
    (nested,) = found["comparisons"]
    assert nested["n"] == len(common)
    assert nested["p_value"] == pytest.approx(smf.ols(LINEAR, common).fit().pvalues["height"])


def test_a_row_that_one_model_cannot_predict_counts_for_none():
    frame = trunks().assign(kind=["odd"] + ["usual"] * 39)
    report = reportgen.report(frame, f"{LINEAR} + kind", LOGS)
    (found,) = report.to_dict()["prediction_errors"]
    assert (found["n"], found["models"][1]["loo_rmse"]) == (39, pytest.approx(true_error(frame[1:], LINEAR)))
    assert "One row that the others cannot predict is not counted" in prose(report)


def test_only_the_choice_of_aic_meets_another_scale():
    (found,) = result(trunks(), "volume ~ girth", LINEAR, LOGS)["prediction_errors"]
    assert [one["name"] for one in found["models"]] == ["Model 3", "Model 2"]


@pytest.mark.parametrize("shared", [0, 2])
def test_no_verdict_without_enough_common_rows(shared):
    frame = trunks()
    frame.loc[:19, "girth"] = frame.loc[20 + shared :, "height"] = np.nan
    assert result(frame, "volume ~ girth", "log(volume) ~ height")["prediction_errors"] == []


def test_no_verdict_between_unlike_models_or_one_formula_twice():
    frame = trunks().assign(site=[np.nan, *range(39)])
    clustered = {"formula": LINEAR, "standard_errors": {"cluster": "site"}}
    for other in (clustered, "log(height) ~ girth", {"formula": LOGS, "weights": "w"}):
        assert result(frame, models=[LINEAR, other])["prediction_errors"] == []
