"""Blocks to a Word document, with real headings, captions and tables."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, Pt

from reportgen import document as blocks
from reportgen.document import Block, plain, printable, runs
from reportgen.formats import word_xml
from reportgen.formats.page import Page
from reportgen.formats.seal import sealed_docx
from reportgen.formats.tables import TablePart, parts
from reportgen.formats.word_styles import CODE_FONT, TABLE_POINTS, TEXT_INCHES, apply_styles


def to_docx(page: Page) -> bytes:
    writer = _Writer(page)
    file, document = writer.file, page.document
    apply_styles(file, page.paper)
    about = file.core_properties
    about.title, about.author = plain(document.title)[:255], plain(document.author)[:255]
    about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime(2000, 1, 1, tzinfo=UTC)  # the same input gives the same bytes
    writer.paragraph(document.title, "Title")
    if document.byline:
        writer.paragraph(" · ".join(document.byline), "Subtitle")
    writer.write(document.sections, 1)
    footer = file.sections[0].footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    word_xml.add_field(footer, "PAGE", "1")
    output = io.BytesIO()
    file.save(output)
    return sealed_docx(output.getvalue())


class _Writer:
    def __init__(self, page: Page) -> None:
        self.file: Any = docx.Document()
        self.document = page.document
        self.pictures = page.pictures("png")
        self._styles: dict[str, str] = {}

    def _style(self, paragraph: Any, name: str) -> None:
        # By id, since python-docx searches all styles on each assignment by name.
        if name not in self._styles:
            self._styles[name] = self.file.styles[name].style_id
        paragraph._p.style = self._styles[name]

    def paragraph(self, text: str = "", style: str = "Normal") -> Any:
        paragraph = self.file.add_paragraph()
        self._style(paragraph, style)
        self.add_text(paragraph, text)
        return paragraph

    def add_text(self, paragraph: Any, text: str, code_points: float = 9) -> None:
        for piece in runs(text):
            shown = self.document.labels.get(piece.text, piece.text) if "reference" in piece.styles else piece.text
            font = paragraph.add_run(shown).font
            for style, attribute in (
                ("bold", "bold"),
                ("italic", "italic"),
                ("sub", "subscript"),
                ("sup", "superscript"),
            ):
                if style in piece.styles:
                    setattr(font, attribute, True)
            if "code" in piece.styles:
                font.name, font.size = CODE_FONT, Pt(code_points)

    def write(self, content: Sequence[Block], level: int) -> None:
        for block in content:
            match block:
                case blocks.Section():
                    self.paragraph("\u2003".join(filter(None, self.document.heading(block))), f"Heading {level}")
                    self.write(block.blocks, level + 1)
                case blocks.Paragraph(text, role):
                    self.paragraph(text, "Alert" if role == "alert" else "Normal").paragraph_format.keep_with_next = (
                        role == "lead-in" or None
                    )
                case blocks.Items(items, numbered):
                    for number, item in enumerate(items, 1):
                        self.paragraph(
                            f"{number}.\t{item}" if numbered else item, "List" if numbered else "List Bullet"
                        )
                case blocks.Code(text):
                    self.paragraph(style="Code").add_run(printable(text))
                case blocks.Equation():
                    word_xml.add_equation(self.paragraph(style="Equation"), block)
                case blocks.Table():
                    for part in parts(block):
                        self._table(part)
                case blocks.Figure():
                    self._figure(block)

    def _caption(self, key: str, text: str, continued: bool = False) -> Any:
        kind, number = self.document.labels[key].split()
        paragraph = self.paragraph(f"{kind} ", "Caption")
        word_xml.add_field(paragraph, f"SEQ {kind} \\* ARABIC" + " \\c" * continued, number)
        self.add_text(paragraph, ", continued." if continued else f". {text}")
        return paragraph

    def _figure(self, figure: blocks.Figure) -> None:
        paragraph = self.paragraph(style="Figure")
        for panel in figure.panels:
            picture = paragraph.add_run().add_picture(io.BytesIO(self.pictures[id(panel)]), width=Inches(panel.size[0]))
            picture._inline.docPr.set("descr", plain(panel.alt))
            picture._inline.attrib.update({"distL": "0", "distR": "0"})  # or LibreOffice pads a pair onto two lines
        self._caption(figure.key, figure.caption)

    def _table(self, part: TablePart) -> None:
        table = part.table
        if table.caption:
            self._caption(table.key, table.caption, part.continued).paragraph_format.keep_with_next = True
        inches = min(TABLE_POINTS * 1.1 / 72, TEXT_INCHES / sum(part.widths))
        widths = [Inches(inches * width) for width in part.widths]
        grid = word_xml.add_table(self.file, widths)
        for index, (cells, paddings) in enumerate(zip([table.header, *table.rows], part.paddings, strict=True)):
            row = grid.add_row()
            is_last = index == len(table.rows)
            word_xml.style_row(row, is_header=not index, rule_above=index in (1, (table.rule_before or 0) + 1))
            for column, (cell, text) in enumerate(zip(row.cells, cells, strict=True)):
                paragraph = cell.paragraphs[0]
                self._style(paragraph, "Table Text" if column < table.text_columns else "Table Number")
                self.add_text(paragraph, text, 0.83 * TABLE_POINTS)
                if paddings[column]:
                    paragraph.paragraph_format.right_indent = Pt(paddings[column] * TABLE_POINTS)
                if not part.stays_whole and index > 1 and not is_last:
                    paragraph.paragraph_format.keep_with_next = False
        self.paragraph(table.note, "Table Note")
