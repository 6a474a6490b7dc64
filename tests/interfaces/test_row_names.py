"""Rows by name: where names appear, where they must not, and how they choose rows."""

import itertools
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import reportgen
from reportgen.analysis import run
from reportgen.command.job import offer_names
from reportgen.figures.canvas import render
from reportgen.result.findings import Finding, PerfectFit
from reportgen.wording.vocabulary import Vocabulary
from tests.support import column, command, model, pdf_pages, prose, random_frame, refusal

NAMES = ["Qz" + "".join(letters) for letters in itertools.product("abcde", repeat=3)]


def countries(rows=25):
    """Row 7, Malta, is far from the others."""
    frame = random_frame(5, rows, 1).drop(columns="group").assign(country=NAMES[:rows])
    frame.loc[6] = [9.0, -9.0, "Malta"]
    return frame


@pytest.fixture
def find(monkeypatch):
    """Gives every model one finding, about the rows that a test chooses."""
    diagnosed = run.diagnosed

    def about(*rows):
        found = (Finding(PerfectFit(), "note", rows),)
        monkeypatch.setattr(run, "diagnosed", lambda *given: replace(diagnosed(*given), findings=found))

    return about


def pictures(report, caption):
    """The SVG of each panel of the figures with this in their captions."""
    figures = re.findall(r"(?s)<figure.*?</figure>", report.html.decode())
    return [svg for one in figures if re.search(caption, one) for svg in re.findall(r"(?s)<svg.*?</svg>", one)]


def test_names_are_in_sentences_tables_and_plots(find, small_chunks):
    find(7)
    report = reportgen.report(countries(120), "y ~ x1", row_names="Country", drop_rows=[NAMES[110], 2])
    assert f"{NAMES[1]} and {NAMES[110]} are left out by choice." in prose(report)
    assert re.search(r"Cook’s distance\s+Malta\n", prose(report))
    panels = pictures(report, "The fitted line|Residuals of|Scale–location")
    assert len(panels) == 5 and all(">Malta<" in svg for svg in panels)
    assert len(report.result.names.by_row) < 40


def test_without_the_key_only_the_terminal_has_a_name(find, tmp_path):
    find(7)
    report = reportgen.report(countries(), "y ~ x1", drop_rows=NAMES[0])
    for kind in ("html", "pdf", "docx", "json", "csv"):
        report.save(tmp_path / f"report.{kind}")
    texts = [
        re.sub(r"base64,[\w+/=]+", "", (tmp_path / f"report.{kind}").read_text()) for kind in ("html", "json", "csv")
    ]
    texts += pdf_pages((tmp_path / "report.pdf").read_bytes())
    with zipfile.ZipFile(BytesIO((tmp_path / "report.docx").read_bytes())) as word:
        texts += [word.read(name).decode() for name in word.namelist() if name.endswith(".xml")]
    assert not [name for name in ("Malta", *NAMES) if any(name in text for text in texts)]

    class Terminal(list):
        result = list.append

    offer_names(report, said := Terminal())
    assert said == ['Row 7 is "Malta". To name rows in the report, add to the spec: row_names: country']


def test_nothing_is_offered_without_a_finding_or_a_unique_column(find):
    find()
    assert not reportgen.report(countries(), "y ~ x1").result.offered_names
    find(7)
    assert not reportgen.report(countries().replace(NAMES[0], NAMES[1]), "y ~ x1").result.offered_names
    assert not reportgen.report(countries(), "y ~ x1", row_names=False).result.offered_names


def test_init_offers_the_line(tmp_path):
    countries().to_csv(tmp_path / "data.csv", index=False)
    assert command("init", "data.csv", cwd=tmp_path).returncode == 0
    assert "\n# row_names: country " in (tmp_path / "data.yaml").read_text()


def test_the_dot_leaves_the_names_out():
    fitted = model(countries(), "y ~ .", row_names="country", filter="country != Malta")
    assert column(fitted, "term")[1:] == ["x1"]
    assert column(model(countries(), "y ~ .", row_names="country"), "term")[1:] == ["x1"]


def test_a_model_drops_a_row_by_name(small_chunks):
    frame = countries(120)
    own = {"formula": "y ~ x1", "drop_rows": ["malta", NAMES[100]]}
    truth = smf.ols("y ~ x1", frame.drop(index=[6, 100])).fit().params.tolist()
    for keys, said in (({"row_names": "country"}, f"Malta and {NAMES[100]}"), ({}, "rows 7 and 101")):
        report = reportgen.report(frame, models=[own], **keys)
        assert column(report.to_dict()["models"][0]) == pytest.approx(truth)
        assert f"leaving out {said} by choice" in prose(report)
        assert f"Model 1: y on x1, without {said}" in prose(report)


@pytest.mark.parametrize(
    ("name", "said"),
    [("Malto", 'No row is called "Malto".\n  Did you mean "Malta"?'), ("Twin", "Give their numbers instead: 1, 25.")],
)
def test_an_unknown_or_ambiguous_name_is_refused(name, said):
    frame = countries().replace([NAMES[0], NAMES[24]], "Twin")
    assert said in refusal(frame, "y ~ x1", row_names="country", drop_rows=name)
    assert said in refusal(frame, models=[{"formula": "y ~ x1", "drop_rows": name}], row_names="country")


def test_an_unknown_column_is_refused():
    assert 'Did you mean "country"?' in refusal(countries(), "y ~ x1", row_names="contry")


def test_repeated_and_missing_names_keep_their_numbers(find, small_chunks):
    find(1, 2, 3, 7)
    frame = countries(120).replace({NAMES[0]: "Twin", NAMES[119]: " twin", NAMES[1]: None, NAMES[2]: None})
    words = Vocabulary(reportgen.report(frame, "y ~ x1", row_names="country").result)
    assert words.rows([7, 1, 2]) == "Malta, Twin (row 1) and row 2"
    assert (words.row(7), words.row(2), words.rows([2, 3])) == ("Malta", "row 2", "rows 2 and 3")


def test_a_name_that_is_a_number_is_not_taken_for_a_rows_number():
    frame = countries().assign(year=np.arange(25) + 10)
    report = reportgen.report(frame, "y ~ x1", row_names="year", drop_rows=[12, "year 12"])
    assert "Year 12 and year 21 are left out" in prose(report)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_rs_own_names_are_used_unless_they_are_numbers(tmp_path):
    script = """for (name in c("mtcars", "cars")) { d <- get(name)[-1, ]; names(d)[1:2] <- c("y", "x")
    write.csv(d, paste0(name, ".csv")); write.table(d, paste0(name, ".txt")); saveRDS(d, paste0(name, ".rds")) }"""
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    for kind in ("csv", "txt", "rds"):
        text = prose(reportgen.report(tmp_path / f"mtcars.{kind}", "y ~ .", drop_rows="Valiant"))
        assert "Valiant is left out" in text and "31 rows and 11 columns" in text
        assert not reportgen.report(tmp_path / f"mtcars.{kind}", "y ~ x", row_names=False).result.names
        assert not reportgen.report(tmp_path / f"cars.{kind}", "y ~ x").result.names


def test_a_spreadsheets_unnamed_first_column_is_not_rs(tmp_path):
    countries().set_index("country").rename_axis(None).to_csv(tmp_path / "data.csv")
    assert "Malta" not in prose(reportgen.report(tmp_path / "data.csv", "y ~ x1"))


def test_a_name_stays_text_in_a_picture(find):
    find(7)
    report = reportgen.report(countries().replace("Malta", r"$\x^$ <b>"), "y ~ x1", row_names="country")
    assert r">$\x^$ &lt;b&gt;<" in pictures(report, "The fitted line")[0]


def test_labels_of_rows_in_one_place_do_not_overlap(find, monkeypatch):
    find(1, 2, 3, 4)
    frame, boxes = countries(), []
    frame.loc[:3, ["x1", "y"]] = [5.0, 2.0]
    panel = reportgen.report(frame, "y ~ x1", row_names="country").page().document.panels[0]

    def measure(figure, output, **_):
        renderer = FigureCanvasAgg(figure).get_renderer()
        figure.draw(renderer)
        boxes.extend(Text.get_window_extent(text, renderer) for text in figure.axes[0].texts)

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", measure)
    render(panel, "png", "")
    assert len(boxes) == 4 and not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_a_row_is_labelled_though_the_sample_missed_it(find):
    find(4321)
    report = reportgen.report(random_frame(1, 60_000, 1), "y ~ x1")
    assert all(">4321<" in svg for svg in pictures(report, "The fitted line|Residuals of"))


def test_a_row_of_leverage_one_is_in_the_residual_plots(find):
    find(11)
    frame = pd.DataFrame({"x": [8] * 10 + [19], "y": [*np.random.default_rng(0).normal(7, 1, 10), 12.5]})
    report = reportgen.report(frame, "y ~ x")
    labelled = [bool(re.search(r"font-size: 7px[^>]*>11<", svg)) for svg in pictures(report, "Residuals of|Scale–loc")]
    assert labelled == [True, False, True, True]  # it has no quantile
    assert "A cross is a row of leverage 1" in prose(report)
