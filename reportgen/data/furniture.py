"""Takes out the rows of a table's body that are not observations: blanks, notes, totals and repeated headers."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from reportgen.arrays import Array
from reportgen.data.layout import Layout, Row, cell_kind, extent, is_blank
from reportgen.data.table import Block, Skipped, row_at, starts_with_digit
from reportgen.data.totals import TAIL_ROWS, EarlierPieces, Totals
from reportgen.formula.names import fold, tidy

_NOTE = re.compile(r"(#|//|\*|©|notes?\b|sources?\b|quelle\b)", re.IGNORECASE)


def is_note(row: Row, layout: Layout, stands_apart: bool) -> bool:
    """`stands_apart`: the row is at the foot of the table, or has the wrong number of fields."""
    filled = [(index, tidy(cell)) for index, cell in enumerate(row) if cell.strip()]
    index, first = filled[0]
    if cell_kind(first) != "text" or len(layout.names) == 1 or first[0].isdigit():
        return False
    if len(filled) == 1:
        return stands_apart or (index in layout.numeric and (" " in first or bool(_NOTE.match(first))))
    numbers = sum(cell_kind(cell) == "number" for index, cell in filled if index in layout.numeric)
    marked = bool(_NOTE.match(first)) and not re.match(r"#\s?\d", first)
    return marked and (index in layout.numeric or (stands_apart and numbers < len(layout.numeric)))


def observations(
    columns: Sequence[pa.Array], layout: Layout, is_last: bool, where: str, earlier: EarlierPieces | None = None
) -> Block:
    kept = np.ones(len(columns[0]), dtype=bool)
    skipped: dict[int, Skipped] = {}

    def set_aside(index: int, at_foot: bool) -> bool:
        row = row_at(columns, index)
        if tuple(map(fold, row[: extent(row)])) == layout.header:
            skipped[index] = Skipped("header", row)
        elif not is_blank(row) and is_note(row, layout, stands_apart=at_foot):
            skipped[index] = Skipped("note", row)
        kept[index] = not (index in skipped or is_blank(row))
        return not kept[index]

    for index in np.flatnonzero(_suspects(columns, layout)).tolist():
        set_aside(index, at_foot=False)
    totals = Totals(columns, layout, kept, where, earlier)
    for index in np.flatnonzero(kept)[: -TAIL_ROWS - 1 : -1].tolist() if is_last else ():
        if not set_aside(index, at_foot=True) and not totals.label(index):
            break
    skipped |= {index: Skipped("total", row_at(columns, index)) for index in totals.remove(is_last)}
    if not kept.all():
        mask = pa.array(kept)
        columns = [column.filter(mask) for column in columns]
    in_order = tuple(skipped[index] for index in sorted(skipped))
    return Block(dict(zip(layout.names, columns, strict=True)), int(kept.sum()), in_order)


def _suspects(columns: Sequence[pa.Array], layout: Layout) -> Array:
    """An observation nearly always starts a numeric cell with a digit; only the other rows get a closer look."""
    suspects = np.ones(len(columns[0]), dtype=bool)
    for position in sorted(layout.numeric & set(range(len(columns))))[:4]:
        if suspects.any():
            suspects &= ~starts_with_digit(columns[position])
    return suspects
