import json
from dataclasses import replace

import pytest

import reportgen
from reportgen.analysis.fitting import passes
from reportgen.command.cli import main
from tests.support import pdf_pages, prose, random_frame


@pytest.fixture
def corrupt(monkeypatch):
    """Changes what least squares returns."""
    honest = passes.refine
    return lambda change: monkeypatch.setattr(passes, "refine", lambda *arguments: change(honest(*arguments)))


def off_in_the_eighth_digit(fit):
    return replace(fit, theta=fit.theta * (1 + 1e-7), coefficients=fit.coefficients * (1 + 1e-7))


def test_a_corrupt_solver_gives_status_3_and_says_so_on_page_one(corrupt, tmp_path, capsys):
    corrupt(off_in_the_eighth_digit)
    assert main(["housing", "price ~ room_num", "-o", str(tmp_path), "-f", "pdf,json"]) == 3
    assert "Do not rely on this report" in pdf_pages((tmp_path / "housing.pdf").read_bytes())[0]
    result = json.loads((tmp_path / "housing.json").read_text(encoding="utf-8"))
    assert result["findings"][0]["severity"] == "error"
    assert not result["models"][0]["cross_check"]["agrees"]
    assert "disagree" in capsys.readouterr().err


def test_wrong_standard_errors_are_caught(corrupt):
    corrupt(lambda fit: replace(fit, rss=fit.rss * 1.00001))
    assert not reportgen.report("housing", "price ~ room_num").result.agrees


def test_with_a_sample_all_rows_are_still_checked(corrupt, monkeypatch):
    monkeypatch.setattr("reportgen.analysis.preparing.sampling.KEPT_ROWS", 100)
    frame = random_frame(0, 2000)
    assert reportgen.report(frame, "y ~ x1").result.agrees
    corrupt(off_in_the_eighth_digit)
    assert not reportgen.report(frame, "y ~ x1").result.agrees


def test_a_disagreement_shows_even_when_the_section_is_omitted(corrupt):
    corrupt(off_in_the_eighth_digit)
    assert "Do not rely" in prose(reportgen.report("housing", "price ~ room_num", omit=["cross_check"]))
