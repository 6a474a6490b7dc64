"""The Word document's page and named styles, so that a student can restyle it in one place."""

from typing import Any

from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor

TEXT_FONT, CODE_FONT = "Times New Roman", "Courier New"  # on every machine that has Word
TABLE_POINTS = 9
TEXT_INCHES = 6.2
_PAPER = {"a4": (8.27, 11.69), "letter": (8.5, 11)}
_LEFT, _CENTRE, _RIGHT = WD_ALIGN_PARAGRAPH.LEFT, WD_ALIGN_PARAGRAPH.CENTER, WD_ALIGN_PARAGRAPH.RIGHT
# Points, bold, space before, space after, alignment, stays with the next paragraph
_STYLES = {
    "Normal": (11, False, 0, 6, _LEFT, False),
    "Title": (20, True, 0, 6, _CENTRE, True),
    "Subtitle": (11, False, 0, 8, _CENTRE, True),
    "Heading 1": (13, True, 14, 5, _LEFT, True),
    "Heading 2": (11, True, 10, 4, _LEFT, True),
    "Caption": (9.5, False, 4, 6, _LEFT, False),
    "List Bullet": (11, False, 0, 4, _LEFT, False),
    "Alert": (11, True, 4, 8, _LEFT, False),
    "Equation": (11, False, 2, 6, _CENTRE, False),
    "Figure": (11, False, 6, 0, _CENTRE, True),
    "Table Text": (TABLE_POINTS, False, 1, 1, _LEFT, True),
    "Table Number": (TABLE_POINTS, False, 1, 1, _RIGHT, True),
    "Table Note": (8.5, False, 3, 8, _LEFT, False),
    "Code": (8, False, 0, 8, _LEFT, False),
}


def apply_styles(file: Any, paper: str) -> None:
    section = file.sections[0]
    width, height = _PAPER[paper]
    section.page_width, section.page_height = Inches(width), Inches(height)
    section.left_margin = section.right_margin = Inches((width - TEXT_INCHES) / 2)
    section.top_margin = section.bottom_margin = Inches(0.9)
    for name, (points, is_bold, before, after, alignment, stays) in _STYLES.items():
        style = file.styles[name] if name in file.styles else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The default template's theme fonts, colours and borders would override what is set here.
        for own in (
            style.element.rPr,
            *style.element.findall(f".//{qn('w:pBdr')}"),
            *style.element.findall(f".//{qn('w:contextualSpacing')}"),
        ):
            if own is not None:
                own.getparent().remove(own)
        font, layout = style.font, style.paragraph_format
        font.name, font.size, font.bold = CODE_FONT if name == "Code" else TEXT_FONT, Pt(points), is_bold
        font.color.rgb = RGBColor(0xB0, 0x3A, 0) if name == "Alert" else RGBColor(0, 0, 0)
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.0
        layout.alignment, layout.keep_with_next = alignment, stays
