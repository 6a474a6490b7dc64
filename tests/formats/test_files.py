"""Which files are replaced. released.zip holds the reports of reportgen 0.1.0, the HTML without its fonts."""

import io
import re
import zipfile
from pathlib import Path

import pandas as pd
import pypdf
import pytest
from pypdf.annotations import Text

import reportgen
from reportgen.formats.names import stem_of
from reportgen.spec.schema import FORMATS
from tests.support import command

RELEASED = zipfile.Path(Path(__file__).with_name("released.zip"))


@pytest.fixture(scope="module")
def report():
    return reportgen.report("line", "y ~ x", "y ~ 0 + x", omit=["diagnostics", "gradient_descent", "working"])


def assert_kept_unless_forced(report, path):
    theirs = path.read_bytes()
    with pytest.raises(reportgen.WriteError, match="--force"):
        report.save(path)
    assert path.read_bytes() == theirs
    assert report.save(path, force=True).read_bytes() != theirs


def annotated(content, incremental):
    reader, output = pypdf.PdfReader(io.BytesIO(content), strict=True), io.BytesIO()
    writer = pypdf.PdfWriter(reader, incremental=True) if incremental else pypdf.PdfWriter(clone_from=reader)
    writer.add_annotation(0, Text(rect=(50, 50, 90, 90), text="See me"))
    writer.write(output)
    return output.getvalue()


@pytest.mark.parametrize("kind", FORMATS)
def test_our_own_file_is_replaced_and_the_user_s_is_not(kind, report, write):
    path = write(b"", f"a.{kind}")
    ours = report.save(path).read_bytes()
    assert reportgen.report("line", "y ~ 1", omit="diagnostics").save(path).read_bytes() != ours
    assert report.save(path).read_bytes() == ours
    assert_kept_unless_forced(report, write('{"format": 1, "by": "reportgen"}\n', path.name))


@pytest.mark.parametrize("name", ["released.html", "released.pdf", "browser.pdf", "released.docx", "released.json"])
def test_a_report_of_the_first_release_is_replaced(name, report, write):
    earlier = (RELEASED / name).read_bytes()
    assert report.save(write(earlier, name)).read_bytes() != earlier


@pytest.mark.parametrize("incremental", [True, False])
@pytest.mark.parametrize("name", [None, "released.pdf", "browser.pdf"])
def test_an_annotated_pdf_is_kept(name, incremental, report, write, tmp_path):
    content = (RELEASED / name if name else report.save(tmp_path / "a.pdf")).read_bytes()
    assert_kept_unless_forced(report, write(annotated(content, incremental), "a.pdf"))


def test_the_user_s_own_weasyprint_pdf_is_kept(report, write):
    import weasyprint

    assert_kept_unless_forced(report, write(weasyprint.HTML(string="<h1>Homework</h1>").write_pdf(), "a.pdf"))


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("html", "Summary</h2>", "Abstract</h2>"),
        ("csv", "\n1,1,", "\n1,9,"),
        ("csv", "\n4,", "\n5,"),
        ("csv", r"\Z", "my note\n"),
        ("json", '"format": 1,', '"format": 1, "mine": 2,'),
    ],
)
def test_an_edited_file_is_kept(kind, old, new, report, write, tmp_path):
    edited, count = re.subn(old, new, report.save(tmp_path / f"a.{kind}").read_bytes().decode())
    assert count == 1
    assert_kept_unless_forced(report, write(edited, f"a.{kind}"))


def test_rows_that_another_program_saved_are_kept(report, tmp_path):
    pd.read_csv(path := report.save(tmp_path / "a.csv")).to_csv(path, index=False)
    assert_kept_unless_forced(report, path)


def test_rows_are_sealed_wherever_their_first_fitted_value_is(small_chunks, tmp_path):
    frame = pd.DataFrame({"x": range(-300, 9), "y": range(-300, 9)})
    report = reportgen.report(frame, "y ~ 0 + x", filter="x >= 0")
    report.save(tmp_path / "a.csv")
    rows = pd.read_csv(report.save(tmp_path / "a.csv")).dropna()
    assert rows.fitted.tolist() == pytest.approx(range(9), rel=1e-15, abs=0)


@pytest.mark.parametrize("step", ["open", "replace"])
def test_a_locked_file_stops_only_itself(step, report, tmp_path, monkeypatch):
    locked, usual = report.save(tmp_path / "a.docx"), getattr(Path, step)

    def as_on_windows(*arguments, **options):
        if locked in arguments:
            raise PermissionError(13, "Permission denied")
        return usual(*arguments, **options)

    monkeypatch.setattr(Path, step, as_on_windows)
    failures = report.save_all([locked, tmp_path / "a.json"])
    assert list(failures) == [locked] and "close it" in failures[locked]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.docx", "a.json"]


def test_the_command_keeps_the_user_s_file_and_writes_the_rest(write, tmp_path):
    write("data: line\nmodels: y ~ x", "hw.yaml")
    theirs = write("%PDF-1.4 the assignment", "hw.pdf")
    finished = command("hw.yaml", "-o", ".", "-f", "pdf,json,csv", cwd=tmp_path)
    assert finished.returncode == 1
    assert re.fullmatch(r"hw\.pdf was not written\..*--force.*\n", finished.stderr)
    assert theirs.read_text() == "%PDF-1.4 the assignment"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hw-rows.csv", "hw.json", "hw.pdf", "hw.yaml"]


@pytest.mark.parametrize(
    ("source", "stem"),
    [
        *((f"sales.{suffixes}", "sales") for suffixes in ("csv.gz", "CSV.BZ2", "tsv.xz", "dta.zip", "zip")),
        ("sales.2024.zip", "sales.2024"),
        ("parts/*.csv.xz", "parts"),
    ],
)
def test_the_name_of_a_report(source, stem):
    assert stem_of(source) == stem
