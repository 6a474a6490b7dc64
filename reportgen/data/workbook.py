"""Excel and OpenDocument workbooks."""

import datetime
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pyarrow as pa
from python_calamine import CalamineWorkbook, MergedCellsNotSupported, PasswordError, SheetTypeEnum, SheetVisibleEnum

from reportgen.data.column import column_problem
from reportgen.data.furniture import marked
from reportgen.data.layout import HEAD_ROWS, Hints, choose_sheet, find_layout
from reportgen.data.table import RawTable, held_pieces
from reportgen.encoding import read_bytes
from reportgen.errors import Problem, quoted, refusal
from reportgen.spec.user_text import unstyled

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
Span = tuple[int, int, int]  # of a merged cell: its first row, its last row and its column


def read_workbook(path: Path, hints: Hints, where: str) -> RawTable:
    """The table on the sheet that the spec names, or else on the one with the formulas' columns."""
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
    except Exception as error:
        if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in read_bytes(path, 1 << 24):
            raise refusal("The workbook is locked with a password.", "Save a copy without one.", where) from None
        raise
    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in listed if hints.sheet or sheet.visible == SheetVisibleEnum.Visible]
    sheets = {name: _sheet(book, name) for name in names}
    filled = [name for name in names if hints.sheet or sheets[name].height > 1] or names[:1]
    sheet = sheets[choose_sheet({name: _head(sheets[name].to_python(nrows=HEAD_ROWS)) for name in filled}, hints)]
    rows = sheet.to_python()
    spans = _fill_merged(rows, sheet, path)
    layout = find_layout(_head(rows), hints, f"{where}, sheet {quoted(sheet.name)}")
    columns, doubts = [], {}
    for name, cells in zip(layout.names, zip(*rows[layout.start :], strict=True), strict=False):
        if typed := _half_converted(cells):
            cells = tuple(f"{cell:%m/%d/%Y %H:%M:%S}" if isinstance(cell, datetime.date) else cell for cell in cells)
            if not hints.of(name).date_order:
                doubts[name] = _swapped_dates(name, typed)
        columns.append(pa.array(map(_text, cells), pa.string()))
    merged = {layout.names[left] for top, _, left in spans if top >= layout.start and left < len(layout.names)}
    table = layout.table(held_pieces(columns, partial(marked, layout=layout)))
    return replace(table, sheet=unstyled(sheet.name), merged=frozenset(merged), doubts=doubts)


def _sheet(book: CalamineWorkbook, name: str) -> Any:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _half_converted(cells: Sequence[Any]) -> str | None:
    """A spreadsheet that expects the other order turns 05/03 into the wrong date, and leaves 13/03 as text."""
    days = [cell.day for cell in cells if isinstance(cell, datetime.date)]
    texts = (cell for cell in cells if isinstance(cell, str) and re.match(r"\d\d?[-/.]\d\d?[-/.]\d\d", cell))
    return next(texts, None) if days and max(days) <= 12 else None


def _swapped_dates(name: str, typed: str) -> Problem:
    what = f"The spreadsheet left {quoted(typed)} as text, and may have swapped day and month in the others."
    order = "dmy" if int(re.split(r"\D", typed)[0]) > 12 else "mdy"
    return column_problem(name, what, "To undo that, add", f"date_order: {order}")


def _fill_merged(rows: list[list[Any]], sheet: Any, path: Path) -> list[Span]:
    """A cell that is merged down a column holds for each of its rows."""
    try:
        spans = [(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
    except MergedCellsNotSupported:
        spans = list(_merged_in_ods(path, sheet.name))
    down, right = sheet.start or (0, 0)
    filled = []
    for top, bottom, left in spans:
        top, bottom, left = top - down, bottom - down, left - right
        if 0 <= top < min(bottom, len(rows)) and 0 <= left < sheet.width:
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
            filled.append((top, bottom, left))
    return filled


def _merged_in_ods(path: Path, sheet: str) -> Iterator[Span]:
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    tables = ElementTree.fromstring(content).iter(f"{_ODS}table") if b"rows-spanned" in content else iter(())
    top = 0
    for row in (row for table in tables if table.get(f"{_ODS}name") == sheet for row in table.iter(f"{_ODS}table-row")):
        left = 0
        for cell in row:
            if (height := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                yield top, top + height - 1, left
            left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        top += int(row.get(f"{_ODS}number-rows-repeated", 1))


def _head(rows: list[list[Any]]) -> list[list[str]]:
    return [list(map(_text, row)) for row in rows[:HEAD_ROWS]]


def _text(cell: Any) -> str:
    """Cells become text, so that a sheet and a CSV file of it are typed by the same rules."""
    if type(cell) is float:
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and _LIKE_THOUSANDS.fullmatch(text) else text
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
