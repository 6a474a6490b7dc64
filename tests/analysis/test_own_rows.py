"""A model's own `drop_rows`, `filter` and `confidence`."""

import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from tests.support import assert_same, column, model, prose, random_frame, refusal, result

FRAME = random_frame(3, 120)
OWN = {"formula": "y ~ scale(x1)", "drop_rows": [3, "100-102"], "filter": "x2 > -1"}


def test_they_add_to_the_reports_own(small_chunks):
    fitted = model(FRAME, OWN, drop_rows=[7], filter="group != a", validation=True)
    rows = FRAME.drop(index=[2, 6, 99, 100, 101]).query("x2 > -1 and group != 'a'")
    assert column(fitted) == pytest.approx(smf.ols("y ~ I((x1 - x1.mean()) / x1.std())", rows).fit().params.tolist())
    assert (fitted["n"], fitted["rows_dropped"]) == (len(rows), 120 - len(rows))
    assert_same(fitted["validation"], model(rows, OWN["formula"], validation=True)["validation"])


def test_the_report_and_the_rows_file_say_which(tmp_path):
    report = reportgen.report(FRAME, models=["y ~ x1", OWN])
    kept = FRAME.drop(index=[2, 99, 100, 101])
    used = kept.query("x2 > -1")
    assert (
        f"Model 1 uses all 120 rows. Model 2 uses {len(used)} rows, leaving out rows 3 and 100 to 102 by choice "
        f"and {len(kept) - len(used)} that fail the filter x2 > -1."
    ) in prose(report)
    report.save(tmp_path / "rows.csv")
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert rows.fitted_1.notna().all()
    assert rows.dropna().index.tolist() == used.index.tolist()


def test_models_on_different_rows_are_tested_on_their_common_ones():
    def nested(first, second):
        return result(FRAME, models=[{"formula": "y ~ x1", **first}, {"formula": "y ~ x1 + x2", **second}])

    assert nested({"drop_rows": 4}, {})["comparisons"][0]["n"] == 119
    assert nested({}, {"filter": "x2 > 0"})["comparisons"][0]["n"] == (FRAME.x2 > 0).sum()
    assert nested({"drop_rows": 4}, {"drop_rows": 4})["comparisons"][0]["n"] == 119


def test_each_predictor_keeps_every_row():
    singles = result(FRAME, models=[{"formula": "y ~ x1 + x2", "drop_rows": 4}], each_predictor=True)["each_predictor"]
    assert [single["n"] for single in singles] == [120, 120]


def test_a_models_own_confidence():
    report = reportgen.report(FRAME, models=[{"formula": "y ~ x1", "confidence": 0.99, "predict": {"x1": 1}}])
    truth = smf.ols("y ~ x1", FRAME).fit().conf_int(0.01)
    assert column(report.to_dict()["models"][0], "conf_low") == pytest.approx(truth[0].tolist())
    text = prose(report)
    assert "99% CI" in text and "at the 1% level" in text
    assert "95%" not in text and "5% level" not in text


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"drop_rows": 121}, "There is no row 121"),
        ({"drop_rows": 0}, "There is no row 0"),
        ({"drop_rows": -3}, 'No row is called "-3"'),
        ({"drop_rows": "1-120"}, "120 are in the model's `drop_rows`"),
        ({"filter": "x1 > 99"}, "120 fail the model's filter"),
        ({"filter": "x9 > 0"}, 'no column "x9"'),
    ],
)
def test_refusals(keys, said):
    assert said in refusal(FRAME, models=[{"formula": "y ~ x1", **keys}])
