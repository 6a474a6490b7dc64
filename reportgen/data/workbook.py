"""Excel and OpenDocument workbooks."""

import datetime
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, MergedCellsNotSupported

from reportgen import limits
from reportgen.data.furniture import observations
from reportgen.data.layout import HEAD_ROWS, Hints, find_layout
from reportgen.data.table import Reading, Table, held_pieces
from reportgen.errors import Problem, Refusal, quoted, suggestion
from reportgen.formula.names import fold

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def read_workbook(path: Path, hints: Hints) -> Table:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.enforce(size, limits.UNPACKED_WORKBOOK_BYTES, "bytes once unpacked", "Save it as CSV.", str(path))
    with path.open("rb") as file:
        sheet = _choose_sheet(CalamineWorkbook.from_filelike(file), hints)
    rows = sheet.to_python()
    merged = _fill_merged(rows, sheet)
    where = f"{path}, sheet {quoted(sheet.name)}"
    layout = find_layout(_head(rows), hints, where)
    body = list(zip(*rows[layout.start :], strict=True))[: len(layout.names)]
    block = observations([pa.array(map(_text, cells), pa.string()) for cells in body], layout, True, where)
    skip = layout.start + sheet.start[0]
    filled = tuple(sorted({left for top, left in merged if top >= layout.start and left < len(layout.names)}))
    return Table(
        layout.names,
        held_pieces(block),
        "workbook",
        layout.skipped,
        layout.unnamed,
        units=layout.units,
        decimal=layout.decimal,
        layout=Reading(skip, skip, len(layout.names), sheet=sheet.name, margin=sheet.start[1], merged=filled),
    )


def _sheet(workbook: CalamineWorkbook, name: str) -> Any:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in OpenDocument
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _choose_sheet(workbook: CalamineWorkbook, hints: Hints) -> Any:
    names = workbook.sheet_names
    if hints.sheet:
        if name := next((name for name in names if fold(name) == fold(hints.sheet)), None):
            return _sheet(workbook, name)
        what = f"The workbook has no sheet {quoted(hints.sheet)}."
        raise Refusal(Problem(what, suggestion(hints.sheet, names, "sheets"), key=("sheet",)))
    sheets = [_sheet(workbook, name) for name in names]
    filled = [sheet for sheet in sheets if sheet.height > 1] or sheets[:1]
    scores = [max(map(hints.score, _head(sheet.to_python(nrows=HEAD_ROWS))), default=0) for sheet in filled]
    best = [sheet for sheet, score in zip(filled, scores, strict=True) if score == max(scores)]
    if len(best) > 1 and hints.formulas:
        what = f"The data could be on any of the sheets {', '.join(quoted(sheet.name) for sheet in best)}."
        raise Refusal(Problem(what, f"Name one in the spec: `sheet: {quoted(best[0].name)}`.", key=("data",)))
    return max(best, key=lambda sheet: sheet.height)


def _fill_merged(rows: list[list[Any]], sheet: Any) -> list[tuple[int, int]]:
    """A cell that is merged down a column holds for each of its rows. Returns each one's first row and its column."""
    merged = []
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            top, bottom, left = top - sheet.start[0], bottom - sheet.start[0], left - sheet.start[1]
            if 0 <= top < min(bottom, len(rows)) and 0 <= left < sheet.width:
                merged.append((top, left))
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = rows[top][left]
    return merged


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
