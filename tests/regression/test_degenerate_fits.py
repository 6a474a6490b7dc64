import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import column, model, prose, random_frame, refusal, result

FRAME = random_frame(0, 30)


def test_a_redundant_column_is_named_and_gets_no_estimate():
    found = result(FRAME.assign(total=FRAME.x1 + FRAME.x2), "y ~ x1 + x2 + total")
    assert column(found["models"][0]) == [*map(pytest.approx, column(model(FRAME, "y ~ x1 + x2"))), None]
    assert any(f["code"] == "redundant_column" and "total" in f["message"] for f in found["findings"])


def test_a_case_that_the_data_cannot_tell_apart_gets_no_prediction():
    cases = [{"x1": 1, "twice": 2}, {"x1": 1, "twice": 0}]
    fitted = model(FRAME.assign(twice=2 * FRAME.x1), {"formula": "y ~ x1 + twice", "predict": cases})
    assert [case["estimate"] is None for case in fitted["predictions"]] == [False, True]


@pytest.mark.parametrize("frame", [FRAME.assign(y=0.1 + 0.3 * FRAME.x1), FRAME.head(2)])
def test_a_perfect_fit_gets_no_p_values(frame):
    report = reportgen.report(frame, "y ~ x1")
    fitted = report.to_dict()["models"][0]
    assert column(fitted, "p_value") == [None, None]
    assert fitted["fit"]["f_p_value"] is fitted["diagnostics"]["shapiro_wilk"]["p_value"] is None
    assert "fits exactly" in prose(report)


def test_small_real_noise_is_not_a_perfect_fit():
    fitted = model(FRAME.assign(y=FRAME.x1 + 1e-9 * FRAME.x2), "y ~ x1")
    assert None not in column(fitted, "p_value")


def test_what_is_undefined_at_leverage_one_is_marked():
    frame = FRAME.assign(group=["a"] * 29 + ["b"])
    fitted = model(frame, {"formula": "y ~ x1 + group", "standard_errors": "HC3"})
    row = next(row for row in fitted["diagnostics"]["influential"] if row["row"] == 30)
    assert (row["leverage"], row["cooks_distance"], row["studentized"]) == (1, None, None)
    without = model(frame.head(29), {"formula": "y ~ x1", "standard_errors": "HC3"})
    assert column(fitted, "std_error") == [*map(pytest.approx, column(without, "std_error")), None]
    assert fitted["validation"]["loo_rmse"] is None


def test_the_mean_alone():
    fitted = model(FRAME, "y ~ 1")
    assert [*column(fitted), *column(fitted, "std_error")] == pytest.approx([FRAME.y.mean(), FRAME.y.sem()])


@pytest.mark.parametrize(
    ("frame", "spec", "words"),
    [
        (FRAME.head(2), "y ~ x1 + x2", ["3 coefficients", "2 rows"]),
        (FRAME.assign(y=4), "y ~ x1", ['"y"', "4"]),
        (FRAME.assign(dose=np.arange(30)), "y ~ log(dose)", ["log(dose)", "row 1", "log1p"]),
        (FRAME, {"formula": "y ~ group", "predict": [{"group": "d"}]}, ['"d"', "level"]),
        (FRAME, {"formula": "y ~ x1", "weights": "x2"}, ["negative"]),
        (FRAME.assign(group="a"), "y ~ group", ['"group"', "every row"]),
        (FRAME, "group ~ x1", ['"group"', "category"]),
        (FRAME.assign(x1=np.nan), "y ~ x1", ["No rows", '"x1"']),
        (pd.DataFrame({"x": [], "y": []}), "y ~ x", ["no rows"]),
    ],
)
def test_refusals_name_the_cause(frame, spec, words):
    message = refusal(frame, models=[spec])
    assert all(word in message for word in words), message


def test_clustered_errors_that_are_only_rounding_are_undefined():
    fitted = model(FRAME, {"formula": "y ~ x1 * group", "standard_errors": {"cluster": "group"}})
    assert set(column(fitted, "std_error")) == {None}
