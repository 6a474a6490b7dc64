"""From rows to their names, and back. The table is read again, so that no column of names is ever held."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from reportgen.arrays import Array
from reportgen.data.chunks import rows_named
from reportgen.data.dataset import Dataset
from reportgen.data.layout import cell_kind
from reportgen.data.numbers import read_number
from reportgen.data.rows import is_name, numbered
from reportgen.data.suspects import labels_in
from reportgen.data.table import Piece, RawTable, as_strings, is_empty
from reportgen.errors import Refusal, quoted, refusal
from reportgen.formula.names import Names, fold, tidy
from reportgen.workers import Runner

_NO_NAME = ("", "NA", "<NA>", "N/A", "nan", "NaN")
_LONGEST_NAME = 40
_MOST_COMPARED = 20_000  # cells of a column, in search of a suggestion
_CELLS_JUDGED = 20
_FILLED_SHARE = 0.9


def name_column(table: RawTable, typed: str | None) -> str | None:
    """The column that `row_names` asks for, or else R's own, unless the key is false."""
    if typed is None:
        return table.r_names
    names = Names(table.names)
    if fold(typed) == "false" and typed not in names:
        return None
    if (column := names.resolve(typed)) in table.partial:
        raise refusal(f"Only some of the files have {quoted(column)}.", "Name the rows by a column that all have.")
    return column


def likely_name_column(table: RawTable) -> str | None:
    """A column of text in which no value of the first piece repeats. Words are preferred to codes with digits."""
    if not (columns := _worded(table)):
        return None
    has_digits = {}
    for name, cells in table.pieces[0].read(columns).columns.items():
        texts = as_strings(cells)
        filled = len(texts) - int(is_empty(texts).sum())
        distinct = texts.unique()
        is_unique = len(distinct) - int(is_empty(distinct).sum()) == filled >= max(3, _FILLED_SHARE * len(texts))
        first = distinct[:_CELLS_JUDGED].to_pylist()
        if is_unique and table.names.count(name) == 1 and 2 * list(map(cell_kind, first)).count("text") > len(first):
            has_digits[name] = any(map(str.isdigit, "".join(first)))
    return min(has_digits, key=has_digits.__getitem__, default=None)


def unknown_name(name: str, table: RawTable) -> Refusal:
    """The refusal of a name that is in no cell, with the nearest one among the first rows."""
    columns = table.pieces[0].read(_worded(table)).columns.values()
    known = {fold(cell): tidy(cell) for cells in columns for cell in as_strings(cells[:_MOST_COMPARED]).to_pylist()}
    fix = "Give a row's number, a range such as 17-23, or the text of one of its cells."
    if nearest := difflib.get_close_matches(fold(name)[:100], known, n=1):
        fix = f"Did you mean {quoted(known[nearest[0]])}?"
    return refusal(f"No row is called {quoted(name)}.", fix)


def _worded(table: RawTable) -> list[str]:
    return [name for name in dict.fromkeys(table.textual) if name not in table.numeric]


@dataclass(frozen=True)
class RowFinder:
    """A table's rows, and the column that names them if there is one."""

    table: RawTable
    runner: Runner
    column: str | None

    def by_number(self, entries: Sequence[str]) -> list[str]:
        """The entries, with its number in place of each row's name. A name that several rows have is refused."""
        if not self.column:
            return list(entries)
        prefix = f"{fold(self.column)} "
        cells = {entry: (fold(entry), fold(entry).removeprefix(prefix)) for entry in filter(is_name, entries)}
        found = self._find([self.column], [cell for pair in cells.values() for cell in pair])
        numbers = {}
        for entry, (whole, bare) in cells.items():
            rows = found.get(whole) or found.get(bare, [])
            if len(rows) == 1:
                numbers[entry] = str(rows[0])
            elif rows and not labels_in([pa.array([entry])], 1)[0]:  # every "Subtotal" may go at once
                some = ", ".join(map(str, rows[:10])) + (", …" if len(rows) > 10 else "")
                raise refusal(f"{len(rows):,} rows are called {quoted(entry)}.", f"Give their numbers instead: {some}.")
        return [numbers.get(entry, entry) for entry in entries]

    def observations(self, entries: Sequence[str], dataset: Dataset) -> Array:
        """The rows of a data set that numbers, ranges, names and the texts of other cells stand for, in order."""
        entries = self.by_number(entries)
        rows, names = numbered(entries, dataset.offsets[-1]), list(filter(is_name, entries))
        found = self._find(self.table.textual, map(fold, names))
        for name in names:
            if fold(name) not in found:
                raise unknown_name(name, self.table)
            rows = np.append(rows, found[fold(name)])
        for aside in dataset.aside:
            rows = np.setdiff1d(rows, aside.rows)
        return np.unique(rows)

    def cells(self, rows: Iterable[int], dataset: Dataset) -> dict[int, str]:
        """The text that each of these rows has in the column, if it has any. Only their own pieces are read."""
        if not self.column:
            return {}
        by_piece = defaultdict(list)
        for row in sorted(set(rows)):
            by_piece[int(np.searchsorted(dataset.offsets, row)) - 1].append(row)
        work = [(self.table.pieces[i], [row - dataset.offsets[i] - 1 for row in own]) for i, own in by_piece.items()]
        found = zip(by_piece.values(), self.runner.map(partial(_cells_at, self.column), work), strict=True)
        return {row: cell for own, cells in found for row, cell in zip(own, cells, strict=True) if cell not in _NO_NAME}

    def names(self, rows: Iterable[int], dataset: Dataset) -> dict[int, str]:
        """What these rows are called. No name can be taken for another row's, or for a row's number."""
        if not self.column:
            return {}
        cells, names = self.cells(rows, dataset), {}
        alike = self._find([self.column], map(fold, cells.values()))
        for row, cell in cells.items():
            name = cell if is_name(cell) and not read_number(cell) else f"{self.column} {cell}"
            shown = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
            names[row] = name if shown == name and len(alike[fold(cell)]) == 1 else f"{shown} (row {row})"
        return names

    def _find(self, columns: Sequence[str], names: Iterable[str]) -> dict[str, list[int]]:
        """For each of these folded names that is in one of the columns, the rows that have it."""
        found, offset = defaultdict(list), 0
        if wanted := sorted(set(names)):
            for size, matches in self.runner.map(partial(_matches, columns, wanted), self.table.pieces):
                for name, position in matches:
                    found[name].append(offset + position + 1)
                offset += size
        return found


def _cells_at(column: str, work: tuple[Piece, list[int]]) -> list[str]:
    piece, positions = work
    cells = as_strings(piece.read([column]).columns[column])
    return [tidy(cells[position].as_py()) for position in positions]


def _matches(columns: Sequence[str], names: Sequence[str], piece: Piece) -> tuple[int, list[tuple[str, int]]]:
    """The size of a piece, and each of the names in it with its position."""
    block, found = piece.read(columns), list[tuple[str, int]]()
    for cells in map(as_strings, block.columns.values()):
        found += [(fold(cells[position].as_py()), position) for position in rows_named([cells], names)[0].tolist()]
    return block.rows, found
