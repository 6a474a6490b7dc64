"""One simple regression per predictor, on few columns and on very many."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.data.dataset import Dataset
from reportgen.document import Table
from tests.support import column, prose, random_frame, result


def wide_frame(predictors):
    values = np.random.default_rng(0).standard_normal((30, predictors))
    frame = pd.DataFrame(values, columns=[f"x{index}" for index in range(predictors)])
    return frame.assign(y=frame.iloc[:, -1] + 0.1 * frame.x0)


def test_each_predictor_matches_simple_regressions():
    singles = result("housing", "price ~ room_num + distance", each_predictor=True)["each_predictor"]
    assert [single["coefficients"][1]["estimate"] for single in singles] == pytest.approx([9.099669663, 1.087164197])


@pytest.mark.usefixtures("small_chunks")
def test_each_has_its_own_rows_and_those_that_cannot_be_fitted_are_left_out():
    frame = random_frame(0, 200, 3).assign(flat=2.0)
    frame.loc[::5, "x2"] = frame.loc[::9, "y"] = np.nan
    frame.loc[[1, 2, 3], ["y", "x3"]] = 0.1, 0
    frame.loc[[1, 2, 3], "where_y_is_flat"] = [1.5, 2.5, 4.0]
    singles = result(frame, "y ~ x1", each_predictor=True, filter="x3 < 1")["each_predictor"]
    found, passed = {single["predictor"]: single for single in singles}, frame.query("x3 < 1")
    assert list(found) == ["x1", "x2", "x3", "group"]
    rows = passed.dropna(subset=["y", "x2"])
    assert found["x2"]["n"] == len(rows)
    assert column(found["x2"]) == pytest.approx(np.polyfit(rows.x2, rows.y, 1)[::-1])
    means = passed.groupby("group").y.mean()
    assert column(found["group"]) == pytest.approx([means.a, means.b - means.a, means.c - means.a])


def test_more_columns_take_no_more_passes_pairs_or_lines(monkeypatch):
    passes, original = [], Dataset.map
    monkeypatch.setattr(Dataset, "map", lambda *arguments: passes.append(arguments) or original(*arguments))

    def sizes(predictors):
        passes.clear()
        report = reportgen.report(wide_frame(predictors), "y ~ x1", each_predictor=True)
        assert len(report.to_dict()["each_predictor"]) == predictors
        assert f"strongest correlation with y is that of x{predictors - 1} " in prose(report)
        tables = [len(block.rows) for block in report.page().document.walk() if isinstance(block, Table)]
        described = report.result.description
        return len(passes), described.correlations.candidates, len(described.histograms), max(tables)

    assert sizes(500) == sizes(250)
