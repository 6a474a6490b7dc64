"""Marks the rows of a piece of text or of a sheet that have no numbers, each by what it holds and not by its place."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.data.layout import Layout, Row, cell_kind, extent, is_blank, is_comment
from reportgen.data.table import CellBlock, Mark, is_empty, starts_with_digit, to_numpy
from reportgen.formula.names import fold, tidy

_NOTE = re.compile(r"\s*(\*|©|notes?\b|sources?\b|quelle\b)", re.IGNORECASE)


def mark_of(row: Row, layout: Layout, fits: bool) -> Mark | None:
    """What a row is, if it may be no observation. A note says that it is one, or cannot be anything else."""
    if tuple(map(fold, row[: extent(row)])) == layout.header:
        return "header"
    if 0 not in layout.numeric and layout.header[0] and fold(row[0]) == layout.header[0] and _has_years(layout):
        return "words"  # the same heading over other years
    filled = {index: tidy(cell) for index, cell in enumerate(row) if cell.strip()}
    numeric = [cell for index, cell in filled.items() if index in layout.numeric]
    place, first = next(iter(filled.items()))
    if len(layout.names) == 1 or cell_kind(first) != "text" or re.match(r"[-<>~]?\d\S*$", first):
        return None
    has_numbers = any(cell_kind(cell) == "number" or cell[0].isdigit() for cell in numeric)
    if is_comment(row) or _NOTE.match(first):
        return "note" if place in layout.numeric or not fits or (layout.numeric and not has_numbers) else None
    if len(filled) == 1:
        return "note" if place in layout.numeric or not fits else "lone"
    if not fits:
        return None if any(cell_kind(cell) == "number" for cell in list(filled.values())[:4]) else "words"
    texts = {cell for cell in numeric if cell_kind(cell) == "text"}
    return "words" if not has_numbers and len(texts) == len(layout.numeric) > 1 else None


def _has_years(layout: Layout) -> bool:
    return any(name[:1].isdigit() for name in layout.header)


def marked(columns: Sequence[pa.Array], layout: Layout, known: dict[int, Mark] | None = None) -> CellBlock:
    """Takes out the empty rows and marks the others. `known` has the marks of rows that did not fit the columns."""
    suspects = _without_numbers(columns, layout)
    empty, marks = suspects.copy(), dict(known or {})
    for column in columns:
        if empty.any():
            empty &= is_empty(column)
    empty[list(marks)] = False
    if len(closer := np.flatnonzero(suspects & ~empty)):
        rows = zip(*(column.take(closer).to_pylist() for column in columns), strict=True)
        for index, row in zip(closer.tolist(), rows, strict=True):
            if index in marks:
                continue
            if is_blank(row):
                empty[index] = True
            elif mark := mark_of(row, layout, fits=True):
                marks[index] = mark
    by_kind = defaultdict(list)
    for index in sorted(marks):
        by_kind[marks[index]].append(index)
    count, gaps = int((~empty).sum()), np.flatnonzero(empty)
    found = {kind: np.array(rows) - np.searchsorted(gaps, rows) for kind, rows in by_kind.items()}
    if len(gaps):
        columns = [column.filter(pa.array(~empty)) for column in columns]
        after = np.unique(gaps - np.arange(len(gaps)))
        found["gap"] = after if len(after) < max(2, count - 1) else after[:0]  # unless the whole is double-spaced
    return CellBlock(dict(zip(layout.names, columns, strict=True)), count, found)


def _without_numbers(columns: Sequence[pa.Array], layout: Layout) -> Array:
    """An observation nearly always has a digit early in a numeric cell; only the other rows get a closer look."""
    suspects = np.ones(len(columns[0]), dtype=bool)
    numeric = [columns[position] for position in sorted(layout.numeric)[:4]]
    for column in numeric:
        if suspects.any():
            suspects &= ~starts_with_digit(column)
    for column in numeric:
        if suspects.sum() > 1000:
            suspects &= ~to_numpy(pc.match_substring_regex(column, r"^[^\pL#*©]*\d"))
    if _has_years(layout) and 0 not in layout.numeric:
        suspects |= to_numpy(pc.equal(columns[0], layout.names[0]))
    return suspects
