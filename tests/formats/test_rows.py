"""The CSV file of all rows."""

import csv
import io
import tempfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from tests.support import command, random_frame


def cells(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8"))))


def test_every_row_with_each_model_s_fit(small_chunks, tmp_path):
    frame = random_frame(0, 300).assign(w=np.arange(300) % 3, unused=1)
    frame.loc[::7, "x2"] = frame.loc[::9, "group"] = None
    models = ["y ~ x1 + group", {"formula": "exp(y) ~ x2", "weights": "w"}]
    path = reportgen.report(frame, models=models, filter="x1 < 1").save(tmp_path / "a.csv")
    rows = pd.read_csv(path)
    used = ["x1", "x2", "y", "group", "w"]
    assert list(rows) == ["row", *used, "fitted_1", "residual_1", "fitted_2", "residual_2"]
    assert rows.row.tolist() == list(range(1, 301))
    pd.testing.assert_frame_equal(rows[used], frame[used])
    assert [float(line[1]) for line in cells(path)[1:]] == frame.x1.tolist()
    weighted = frame.query("x1 < 1 and w > 0").dropna(subset="x2")
    fits = (
        smf.ols("y ~ x1 + group", frame.query("x1 < 1").dropna(subset="group")),
        smf.wls("np.exp(y) ~ x2", weighted, weights=weighted.w),
    )
    for number, fit in enumerate((model.fit() for model in fits), 1):
        np.testing.assert_allclose(rows[f"fitted_{number}"], fit.fittedvalues.reindex(rows.index), atol=1e-11)
        np.testing.assert_allclose(rows[f"residual_{number}"], fit.resid.reindex(rows.index), atol=1e-11)


def test_it_is_never_a_sample(tmp_path):
    frame = random_frame(0, 250_000)
    rows = pd.read_csv(reportgen.report(frame, "y ~ x1").save(tmp_path / "a.csv"))
    np.testing.assert_allclose(rows.fitted, np.polyval(np.polyfit(frame.x1, frame.y, 1), frame.x1), atol=1e-10)


def test_cells_are_as_they_were_read(write, tmp_path):
    lines = [
        f"{-1 - i * i},5;2024-01-{i + 1:02};2020-03-0{i % 4 + 1} {i % 2 * 9:02}:00;{'ab'[i % 3 // 2]}" for i in range(9)
    ]
    data = write("\n".join(["y;day;time;kind", *lines, "7,25;;;"]))
    header, first, second, *_, last = cells(reportgen.report(data, "y ~ day + time + kind").save(tmp_path / "a.csv"))
    assert header == ["row", "y", "day", "time", "kind", "fitted", "residual"]
    assert first[:5] == ["1", "-1.5", "2024-01-01", "2020-03-01 00:00:00", "a"]
    assert second[:5] == ["2", "-2.5", "2024-01-02", "2020-03-02 09:00:00", "a"]
    assert last == ["10", "7.25", "", "", "", "", ""]


def test_no_cell_is_a_formula_and_no_two_columns_share_a_name(tmp_path):
    levels = {"=1+1": "'=1+1", "'=1+1": "''=1+1", "+A1": "'+A1", "-2+3": "'-2+3", "@x": "'@x", "-2": "-2", "'s": "'s"}
    frame = random_frame(0, 28, 3).assign(group=np.resize(list(levels), 28))
    frame.columns = ["row", "data_row", "residual", "=y", "@group"]
    header, *rows = cells(reportgen.report(frame, "`=y` ~ .").save(tmp_path / "a.csv"))
    assert header == ["row", "data_data_row", "data_row", "data_residual", "'=y", "'@group", "fitted", "residual"]
    assert [row[5] for row in rows[:7]] == list(levels.values())
    assert [float(row[4]) for row in rows] == frame["=y"].tolist()


def test_later_changes_to_a_dataframe_do_not_reach_it(tmp_path):
    numbers = np.array([[1.0, 2], [2, 3], [3, 7], [4, 8]])
    report = reportgen.report(pd.DataFrame(numbers, columns=["x", "y"], copy=False), "y ~ x")
    numbers[:] = 0
    assert pd.read_csv(report.save(tmp_path / "a.csv")).y.tolist() == [2, 3, 7, 8]


def test_a_file_is_found_from_another_folder_and_refused_once_changed(write, tmp_path, monkeypatch):
    write("x,y\n1,2\n2,3\n3,7\n")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(tmp_path)
    report = reportgen.report("data.csv", "y ~ x")
    monkeypatch.chdir(scratch)
    earlier = report.save(tmp_path / "a.csv").read_bytes()
    write("x,y\n1,2\n2,3\n3,70\n")
    with pytest.raises(reportgen.Refusal, match="changed"):
        report.save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == earlier
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.csv", "data.csv", "scratch"]


@pytest.mark.parametrize(("data", "folder"), [("*.csv", "."), ("**/*.csv", "reports")])
def test_it_is_not_written_where_it_would_become_data(data, folder, write, tmp_path):
    write("x,y\n1,2\n2,3\n3,7\n")
    report = reportgen.report(write(f"data: '{data}'\nmodels: y ~ x", "a.yaml"))
    with pytest.raises(reportgen.Refusal, match="twice"):
        report.save(tmp_path / folder / "a-rows.csv")


def test_from_a_spec_and_on_a_cluster(write, tmp_path):
    from distributed import LocalCluster

    write(random_frame(0, 50).to_csv(index=False))
    spec = write("data: '*.csv'\nmodels: y ~ x1\noutput: {formats: [csv]}", "hw.yaml")
    assert command(spec).returncode == 0
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        finished = command(spec, "--scheduler", cluster.scheduler_address, "-o", tmp_path / "cluster")
    assert (finished.returncode, finished.stderr) == (0, "")
    assert len(cells(tmp_path / "reports/hw-rows.csv")) == 51
    assert cells(tmp_path / "cluster/hw-rows.csv") == cells(tmp_path / "reports/hw-rows.csv")
