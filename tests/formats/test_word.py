import docx
import pytest

import reportgen
from reportgen.document import Figure, Table
from tests import awkward
from tests.support import command


def test_real_headings_tables_captions_figures_and_equations(housing, tmp_path):
    file = docx.Document(housing.save(tmp_path / "a.docx"))
    blocks = list(housing.page().document.walk())
    styles = [paragraph.style.name for paragraph in file.paragraphs]
    assert styles.count("Heading 1") == len(housing.page().document.sections)
    assert styles.count("Caption") == sum(isinstance(block, Figure | Table) for block in blocks)
    assert ["room_num", "9.0997", "0.4178"] in [[c.text for c in row.cells[:3]] for t in file.tables for row in t.rows]
    assert len(file.inline_shapes) == len(housing.page().document.panels)
    assert {round(part.image.horz_dpi) for part in file.part.package.image_parts} == {300}
    assert file.element.xpath("//m:f")


def test_text_stays_text(tmp_path):
    assert docx.Document(awkward.hostile().save(tmp_path / "a.docx")).paragraphs[0].text == awkward.HOSTILE


def test_an_edited_file_is_replaced_only_by_force(tmp_path):
    report, path = reportgen.report("line", "y ~ x"), tmp_path / "line.docx"
    ours = report.save(path).read_bytes()
    report.save(path)
    file = docx.Document(path)
    file.add_paragraph("My conclusion.")
    file.save(path)
    with pytest.raises(reportgen.WriteError, match="--force"):
        report.save(path)
    assert docx.Document(path).paragraphs[-1].text == "My conclusion."
    assert command("line", "y ~ x", "-o", tmp_path, "-f", "docx", "--force").returncode == 0
    assert path.read_bytes() == ours
