import logging
import os
import re
from io import BytesIO

import pypdf
import pytest
import weasyprint

import reportgen
from reportgen.formats.tables import parts
from tests import awkward
from tests.support import command, pdf_pages


@pytest.fixture
def pdf_of(tmp_path, caplog):
    """Fails the test if WeasyPrint logs a complaint, which it otherwise does in silence."""

    def render(report):
        with caplog.at_level(logging.WARNING, "weasyprint"):
            content = report.save(tmp_path / "report.pdf").read_bytes()
        assert [record.getMessage() for record in caplog.records if record.name == "weasyprint"] == []
        return content

    return render


def test_housing(pdf_of, housing):
    content = pdf_of(housing)
    pages, reader = pdf_pages(content), pypdf.PdfReader(BytesIO(content))
    assert len(pages) <= 14
    for words in ("House prices and the number of rooms", "$9,100 higher", "agree with statsmodels", "Figure 1"):
        assert words in pages[0]
    for number in ("−34.659", "249.3038", "2,268.582", "21,934.39"):
        assert number in " ".join(pages)
    assert reader.outline and round(reader.pages[0].mediabox.width) == 595


def test_letter_paper(pdf_of):
    content = pdf_of(reportgen.report("line", "y ~ x", output={"paper": "Letter"}))
    assert pypdf.PdfReader(BytesIO(content)).pages[0].mediabox.width == 612


@pytest.mark.parametrize("make", awkward.REPORTS)
def test_nothing_runs_off_the_page(pdf_of, make, monkeypatch):
    laid_out, render = [], weasyprint.HTML.render
    monkeypatch.setattr(weasyprint.HTML, "render", lambda *a, **k: laid_out.append(render(*a, **k)) or laid_out[0])
    pages = pdf_pages(pdf_of(make()))
    for page in laid_out[0].pages:
        area = page._page_box
        texts = [box for box in area.descendants() if hasattr(box, "text")]
        assert [box.text for box in texts if box.position_x + box.width > area.margin_left + area.width + 12] == []
    assert len(pages) <= 24


def test_eight_models_stand_in_one_table():
    (table,) = (
        block for block in awkward.eight_models().page().document.walk() if getattr(block, "key", "") == "side-by-side"
    )
    assert len(list(parts(table))) == 1


def test_text_stays_text(pdf_of):
    content = pdf_of(awkward.hostile())
    assert "</script><img src=" in pdf_pages(content)[0]
    assert not pypdf.PdfReader(BytesIO(content)).attachments


def test_other_alphabets_are_printed_or_reported(pdf_of):
    report = awkward.other_alphabets()
    text = " ".join(pdf_pages(pdf_of(report)))
    assert "цена" in text and "Πλάτος" in text
    assert "東" in text or "東" in report.undrawable


def test_a_stylesheet_reads_no_file(write, tmp_path):
    secret = write("h1::after { content: 'LEAKED' }", "secret.css")
    own = write(f"@import url({secret.as_uri()}); h1::before {{ content: 'MINE' }}", "own.css")
    report = reportgen.report("line", "y ~ x", output={"stylesheet": str(own)})
    page = pdf_pages(report.save(tmp_path / "a.pdf").read_bytes())[0]
    assert "MINE" in page and "LEAKED" not in page


@pytest.fixture
def without_pango(write, tmp_path):
    write("print('a banner'); raise OSError('cannot load library libgobject-2.0-0')", "weasyprint.py")
    return os.environ | {"PYTHONPATH": str(tmp_path)}


def test_without_pango_a_browser_prints_it(without_pango, browser, tmp_path):
    finished = command("housing", "price ~ room_num", "-o", tmp_path, env=without_pango)
    assert (finished.returncode, finished.stderr, "banner" in finished.stdout) == (0, "", False)
    pages = pdf_pages((tmp_path / "housing.pdf").read_bytes())
    assert "$9,100 higher" in pages[0] and "Try it" not in " ".join(pages)


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname != "Linux", reason="elsewhere a browser is not on PATH")
def test_with_neither_the_rest_is_written_and_the_fix_is_given(without_pango, tmp_path):
    finished = command("line", "y ~ x", "-o", tmp_path, env=without_pango | {"PATH": ""})
    assert finished.returncode == 1
    assert re.fullmatch(r".*line\.pdf was not written.*apt install libpango.*\n", finished.stderr)
    assert (tmp_path / "line.html").exists()
