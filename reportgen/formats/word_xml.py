"""The parts of a Word file that python-docx has no calls for: fields, table rules and equations."""

from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from reportgen.document import Equation, Fraction, Matrix, Part, Run, runs

_W = nsdecls("w")


def add_field(paragraph: Any, instruction: str, shown: str) -> None:
    paragraph._p.append(
        parse_xml(f"<w:fldSimple {_W} w:instr={quoteattr(instruction)}><w:r><w:t>{shown}</w:t></w:r></w:fldSimple>")
    )


def _rule(side: str, eighths: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="000000"/>'


def add_table(file: Any, widths: Sequence[int]) -> Any:
    table = file.add_table(0, len(widths))
    table.alignment, table.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    layout = table._tbl.tblPr.find(qn("w:tblLayout"))
    layout.addprevious(parse_xml(f"<w:tblBorders {_W}>{_rule('top', 8)}{_rule('bottom', 8)}</w:tblBorders>"))
    margins = "".join(f'<w:{side} w:w="15" w:type="dxa"/>' for side in ("left", "right"))
    layout.addnext(parse_xml(f"<w:tblCellMar {_W}>{margins}</w:tblCellMar>"))
    return table


def style_row(row: Any, is_header: bool, rule_above: bool) -> None:
    for flag in ("cantSplit", "tblHeader")[: 1 + is_header]:
        row._tr.get_or_add_trPr().append(parse_xml(f"<w:{flag} {_W}/>"))
    for cell in row._tr.tc_lst if rule_above else ():
        cell.get_or_add_tcPr().append(parse_xml(f"<w:tcBorders {_W}>{_rule('top', 4)}</w:tcBorders>"))


def add_equation(paragraph: Any, equation: Equation) -> None:
    """One object per part, so that a long equation can wrap between them."""
    for part in equation.parts:
        paragraph._p.append(parse_xml(f"<m:oMath {nsdecls('m', 'w')}>{_part(part)}</m:oMath>"))
        paragraph.add_run(" ")


def _part(part: Part) -> str:
    if isinstance(part, Fraction):
        return f"<m:f><m:num>{_text(part.above)}</m:num><m:den>{_text(part.below)}</m:den></m:f>"
    if isinstance(part, Matrix):
        rows = "".join("<m:mr>" + "".join(f"<m:e>{_text(cell)}</m:e>" for cell in row) + "</m:mr>" for row in part.rows)
        return f'<m:d><m:dPr><m:begChr m:val="["/><m:endChr m:val="]"/></m:dPr><m:e><m:m>{rows}</m:m></m:e></m:d>'
    return _text(part)


def _text(text: str) -> str:
    pieces: list[str] = []
    for run in runs(text):
        script = "Sub" if "sub" in run.styles else "Sup" if "sup" in run.styles else ""
        if script and pieces:
            pieces[-1] = (
                f"<m:s{script}><m:e>{pieces[-1]}</m:e><m:{script.lower()}>{_run(run)}</m:{script.lower()}></m:s{script}>"
            )
        elif "bar" in run.styles:
            pieces.append(f'<m:bar><m:barPr><m:pos m:val="top"/></m:barPr><m:e>{_run(run)}</m:e></m:bar>')
        else:
            pieces.append(_run(run))
    return "".join(pieces)


def _run(run: Run) -> str:
    """As normal text, so that a column's name is never taken for operators."""
    look = (
        '<w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>'
        + "<w:i/>" * ("italic" in run.styles)
        + "</w:rPr>"
    )
    return f'<m:r><m:rPr><m:nor/></m:rPr>{look}<m:t xml:space="preserve">{escape(run.text)}</m:t></m:r>'
