import json
import subprocess
import sys

import matplotlib
import nbclient
import nbformat
import pandas as pd
import pytest

import reportgen
from reportgen.analysis.run import analyse
from tests.support import bundled, column, model, refusal


def test_a_dataframe_gives_the_file_s_result_and_is_left_alone(tmp_path):
    frame = bundled("penguins")
    report = reportgen.report(frame, "body_mass_g ~ sex + year", title="Birds")
    saved = json.loads(report.save(tmp_path / "a.json").read_bytes())
    assert saved == report.to_dict() and saved["format"] == 1
    assert column(saved["models"][0]) == column(model("penguins", "body_mass_g ~ sex + year"))
    pd.testing.assert_frame_equal(frame, bundled("penguins"))


def test_later_changes_to_the_dataframe_do_not_reach_the_report():
    frame = bundled("longley").astype(float)
    first, second = (reportgen.report(data, "employed ~ gnp") for data in (frame, frame.copy()))
    frame.loc[:, "gnp"] = frame.loc[:, "employed"] = 1.0
    assert first.html == second.html


def test_matplotlib_s_settings_neither_change_nor_matter():
    usual = reportgen.report("line", "y ~ x").html
    with matplotlib.rc_context({"text.usetex": True, "lines.markersize": 30, "savefig.bbox": "tight"}):
        before = dict(matplotlib.rcParams.copy())
        assert reportgen.report("line", "y ~ x").html == usual
        assert dict(matplotlib.rcParams.copy()) == before


def test_a_script_needs_no_main_guard(write, tmp_path):
    script = write("import reportgen\nprint('once')\nreportgen.report('line', 'y ~ x').save('a.html')", "script.py")
    finished = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, "once\n", "")


def test_a_notebook_shows_the_report():
    cell = nbformat.v4.new_code_cell("import reportgen\nreportgen.report('housing', 'price ~ room_num')")
    nbclient.execute(nbformat.v4.new_notebook(cells=[cell]))
    (output,) = cell.outputs
    assert "$9,100 higher" in output.data["text/html"]


@pytest.mark.parametrize("fails", [False, True])
def test_data_that_change_during_a_run_are_refused(fails, write, monkeypatch):
    def analyse_during_a_save(*arguments):
        result = analyse(*arguments)
        write("x,y\n1,2\n")
        if fails:
            raise IndexError
        return result

    monkeypatch.setattr("reportgen.api.analyse", analyse_during_a_save)
    assert "data.csv: The file changed" in refusal(write("x,y\n1,2\n2,3\n3,7\n"), "y ~ x")


def test_refusals(tmp_path):
    assert 'Did you mean "title"' in refusal("line", "y ~ x", titel="A")
    assert "DataFrame" in refusal([1, 2], "y ~ x")
    with pytest.raises(reportgen.Refusal, match="suffix"):
        reportgen.report("line", "y ~ x").save(tmp_path / "a.txt")
