"""What every reader gives: column names, and pieces that can be read one at a time, on any machine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

import numpy as np
import pyarrow as pa

from reportgen.arrays import Array
from reportgen.errors import Problem

CELLS_PER_PIECE = 1_000_000
# gap, start: the row after an empty one, and the first of a further file. header: the header again.
# note, lone, words: rows with no numbers (see furniture.py). misfit: one with too many or too few values.
# drop, keep: rows that the spec names.
Mark = Literal["gap", "start", "header", "note", "lone", "words", "misfit", "drop", "keep"]


@dataclass(frozen=True)
class CellBlock:
    """The rows of one piece, less the empty ones."""

    columns: Mapping[str, pa.Array]
    rows: int
    marks: Mapping[Mark, Array] = field(default_factory=dict)  # the positions of the rows of each kind
    explain_misfit: Callable[[int], Problem] | None = None

    def select(self, names: Sequence[str]) -> "CellBlock":
        """The same rows, with only these columns."""
        return replace(self, columns={name: self.columns[name] for name in names})


class Piece(Protocol):
    """A run of a table's rows that is small enough to hold."""

    def read(self, names: Sequence[str]) -> CellBlock:
        """The cells of these columns."""


@dataclass(frozen=True)
class RawTable:
    """A file's columns and pieces, with what the file says of itself."""

    names: tuple[str, ...]
    pieces: tuple[Piece, ...]
    numeric: tuple[str, ...]  # the columns that seem to hold numbers
    textual: tuple[str, ...]  # those stored as text, in which a row may have a label
    unnamed: frozenset[str] = frozenset()
    r_names: str | None = None  # the column of R's own row names, unless those are just numbers
    partial: frozenset[str] = frozenset()  # columns that only some files of a glob have
    title_rows: int = 0
    unit_rows: int = 0
    delimiter: str = ""
    sheet: str = ""
    merged: frozenset[str] = frozenset()  # columns with cells that are merged over several rows
    settings: Mapping[str, Mapping[str, object]] = field(default_factory=dict)  # by column, in the spec's keys
    doubts: Mapping[str, Problem] = field(default_factory=dict)  # columns that cannot be used as they stand
    na_is_text: bool = False  # the format has its own way to say missing
    is_plain: bool = False  # the default CSV readers of pandas and R find the same names and rows


@dataclass(frozen=True)
class HeldPiece:
    """A piece that is already in memory."""

    block: CellBlock

    def read(self, names: Sequence[str]) -> CellBlock:
        return self.block.select(names)


def held_pieces(columns: Sequence[pa.Array], to_block: Callable[[list[pa.Array]], CellBlock]) -> tuple[Piece, ...]:
    """Whole columns, cut into pieces that stay in memory."""
    size = max(1, CELLS_PER_PIECE // len(columns))
    starts = range(0, max(1, len(columns[0])), size)
    return tuple(HeldPiece(to_block([cells.slice(start, size) for cells in columns])) for start in starts)


def to_numpy(array: pa.Array) -> Array:
    """An Arrow array without nulls. Arrow's own method imports pandas, which takes longer than a small fit."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8())).astype(bool)
    return np.from_dlpack(array) if len(array) else np.empty(0, dtype=int)


def to_arrow(positions: Array) -> pa.Array:
    """Whole numbers as an Arrow array, again without importing pandas."""
    return pa.Array.from_buffers(pa.int64(), len(positions), [None, pa.py_buffer(positions.astype(np.int64))])


def as_strings(cells: pa.Array) -> pa.Array:
    """A column as text, with an empty cell for each null."""
    cells = cells.cast(pa.string())
    return cells.fill_null("") if cells.null_count else cells


def text_bytes(cells: pa.Array) -> tuple[Array, Array]:
    """A text column's bytes, and where each cell starts and the last ends. For checks that run on every row."""
    _, offsets, data = cells.buffers()
    if not data or not len(cells):
        return np.zeros(0, np.uint8), np.zeros(len(cells) + 1, np.int32)
    bounds = np.frombuffer(offsets, dtype=np.int32)[cells.offset : cells.offset + len(cells) + 1]
    return np.frombuffer(data, dtype=np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def is_empty(cells: pa.Array) -> Array:
    """Whether each cell of a text column is empty."""
    return np.asarray(np.diff(text_bytes(cells)[1]) == 0)


def starts_with_digit(cells: pa.Array) -> Array:
    """Whether each cell of a text column starts with a digit, after an optional minus sign."""
    text, bounds = text_bytes(cells)
    if not len(text):
        return np.zeros(len(cells), dtype=bool)
    starts = bounds[:-1]
    first = np.where(text.take(starts, mode="clip") == ord("-"), starts + 1, starts)
    return (text.take(first, mode="clip") - np.uint8(ord("0")) < 10) & (first < bounds[1:])
