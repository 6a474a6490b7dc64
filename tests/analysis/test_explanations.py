"""Explanations compete, and every remedy that is offered works."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import reportgen
from reportgen.regression.normality import shapiro_francia
from reportgen.wording.brief import brief
from tests.simulation import CAUSES, lead_rate, planted, warnings_in
from tests.support import prose, random_frame


def printed(value, figures):
    return f"{value:#.{figures}g}".replace("-", "−")


@pytest.mark.parametrize("cause", CAUSES)
@pytest.mark.parametrize(("rows", "runs", "least"), [(50, 10, 0.6), (500, 4, 0.75), (50_000, 1, 1)])
def test_a_planted_cause_leads_with_its_remedy(cause, rows, runs, least):
    assert lead_rate(cause, rows, runs) >= least


@pytest.mark.parametrize("cause", CAUSES)
@pytest.mark.parametrize("rows", [40, 300, 8_000])
def test_a_remedy_clears_its_finding(cause, rows):
    frame = planted(CAUSES[cause][0], rows, 99)
    for finding in (one for one in warnings_in(frame) if one["remedy"]):
        after = warnings_in(frame, {"formula": "y ~ x1 + x2"} | finding["remedy"])
        assert finding["code"] not in [one["code"] for one in after]


@pytest.mark.parametrize("rows", [60, 20_000])
def test_rows_that_hide_each_other_are_one_finding_with_both_fits(rows):
    frame = planted(CAUSES["masked rows"][0], rows, 0)
    (finding,) = warnings_in(frame)
    before, after = (smf.ols("y ~ x1 + x2", data).fit().params.x1 for data in (frame, frame.drop([3, 9, 14])))
    assert finding["rows"] == [4, 10, 15]
    assert f"x1 goes from {printed(before, 4)} to {printed(after, 4)}" in finding["message"]


def test_paired_rows_get_the_paired_test():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"subject": np.tile(np.arange(1, 13), 2), "drug": np.repeat(["a", "b"], 12)})
    frame["y"] = np.tile(random.normal(0, 3, 12), 2) + (frame.drug == "b") + random.normal(0, 0.8, 24)
    (finding,) = warnings_in(frame, "y ~ drug")
    first, second = frame.y[:12], frame.y[12:]
    apart, paired = stats.ttest_ind(first, second).pvalue, stats.ttest_rel(first, second).pvalue
    assert (finding["columns"], finding["remedy"]) == (["subject"], {"formula": "y ~ drug + factor(subject)"})
    assert f"drug becomes significant (p goes from {apart:.3f} to {paired:.3f})" in finding["message"]


def test_a_predictor_that_is_constant_within_groups_is_clustered_and_not_absorbed():
    frame = planted(CAUSES["groups, large"][0], 100, 0)
    frame["x2"] = frame.groupby("subject").x2.transform("first")
    assert warnings_in(frame)[0]["remedy"] == {"standard_errors": {"cluster": "subject"}}


def test_time_is_found_in_shuffled_rows_where_no_remedy_is_offered():
    frame = planted(CAUSES["time, large"][0], 300, 0).sample(frac=1, random_state=0)
    finding = warnings_in(frame)[0]
    assert (finding["code"], finding["columns"], finding["remedy"]) == ("serial_correlation", ["date"], None)
    assert "need the rows sorted" in finding["message"]


def test_a_slope_that_rests_on_one_row_does_not_survive():
    frame = random_frame(0, 12).assign(x1=[3] * 11 + [9])
    frame.loc[11, "y"] = 12
    report = reportgen.report(frame, "y ~ x1")
    assert "Does the conclusion survive? No. Without row 12" in prose(report)
    assert "an influential row" not in prose(report)
    assert "rests on one row (row 12)" in brief(report.result)


def test_a_category_survives_as_one_term():
    frame = random_frame(2, 90)
    frame["y"] += frame.group.map({"a": 0, "b": 0.5, "c": 3})
    assert "All three significant terms stay significant" in prose(reportgen.report(frame, "y ~ x1 + x2 + group"))


def test_impossible_values_are_counted_and_a_better_method_is_named():
    frame = random_frame(0, 200).assign(y=lambda rows: (rows.y > 1).astype(int))
    fitted = smf.ols("y ~ x1 + x2", frame).fit().fittedvalues
    text = next(one["message"] for one in warnings_in(frame) if one["code"] == "impossible_values")
    assert f"{((fitted < 0) | (fitted > 1)).sum()} are outside 0 to 1" in text and "Logistic regression" in text


def test_a_remedy_keeps_odd_names_and_the_rows_that_the_model_drops():
    frame = planted(CAUSES["log y, large"][0], 200, 0).rename(columns={"y": "net (€)"})
    assert warnings_in(frame, "`net (€)` ~ x1 + x2")[0]["remedy"] == {"formula": "log(`net (€)`) ~ x1 + x2"}
    frame = planted(CAUSES["a typo, large"][0], 50, 0)
    remedy = warnings_in(frame, {"formula": "y ~ x1 + x2", "drop_rows": [2]})[0]["remedy"]
    assert list(map(int, remedy["drop_rows"])) == [2, 8]


def test_a_row_that_a_finding_names_has_its_name_only_if_asked():
    frame = planted(CAUSES["a typo, large"][0], 50, 0).assign(person=[f"Name {chr(65 + i % 26)}{i}" for i in range(50)])
    assert b"Name H7" not in reportgen.report(frame, "y ~ x1 + x2").html
    assert "Name H7 lies" in prose(reportgen.report(frame, "y ~ x1 + x2", row_names="person"))


def test_shapiro_francia_has_its_size():
    random = np.random.default_rng(0)
    assert np.mean([shapiro_francia(random.standard_normal(40)) < 0.05 for _ in range(2000)]) == pytest.approx(
        0.05, abs=0.015
    )


def test_a_response_that_is_a_time_does_not_order_its_own_residuals():
    frame = random_frame(0, 60).assign(year=np.arange(1950, 2010))
    assert "serial_correlation" not in [one["code"] for one in warnings_in(frame, "year ~ x1")]
