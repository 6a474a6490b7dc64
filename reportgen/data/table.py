"""What every reader gives: column names, and pieces that can be read one at a time, on any machine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

import numpy as np
import pyarrow as pa

from reportgen.arrays import Array
from reportgen.formula.names import tidy

Decimal = Literal["point", "comma"]
CELLS_PER_PIECE = 1_000_000


@dataclass(frozen=True)
class Skipped:
    """A row of the file that is not an observation."""

    reason: Literal["title", "units", "total", "note", "header"]
    cells: Sequence[str]

    @property
    def text(self) -> str:
        return row_text(self.cells)


def row_text(cells: Sequence[str]) -> str:
    return ", ".join(filter(None, map(tidy, cells)))


@dataclass(frozen=True)
class Block:
    columns: Mapping[str, pa.Array]
    rows: int
    skipped: tuple[Skipped, ...] = ()


class Piece(Protocol):
    def read(self, names: Sequence[str]) -> Block: ...


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...]
    pieces: tuple[Piece, ...]
    kind: Literal["text", "workbook", "parquet", "stata", "spss", "frame"]
    skipped: tuple[Skipped, ...] = ()
    unnamed: frozenset[str] = frozenset()
    categories: frozenset[str] = frozenset()  # columns that the file itself declares to be categories
    labels: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    some_labels: Mapping[str, Mapping[float, str]] = field(default_factory=dict)  # where other values have none
    decimal: Decimal | None = None  # what the file as a whole suggests
    layout: "Reading | None" = None

    @property
    def is_plain(self) -> bool:
        """Whether the default CSV readers of pandas and R find the same names and rows."""
        return bool(self.layout and self.layout.is_tidy)


@dataclass(frozen=True)
class Reading:
    """How a text file or a sheet was read, for a script that reads it again."""

    skip: int  # lines above the first observation
    skip_rows: int  # fewer, where a cell spans lines
    width: int
    delimiter: str = ""
    encoding: str = "utf-8"
    sheet: str = ""
    margin: int = 0  # empty columns at a sheet's left
    merged: tuple[int, ...] = ()  # columns with cells that are merged over several rows
    has_bare_quotes: bool = False  # as in 10" for inches, while no cell is quoted
    is_tidy: bool = False  # any program's default reader finds the same names and rows


@dataclass(frozen=True)
class HeldPiece:
    """A piece that is already in memory."""

    block: Block

    def read(self, names: Sequence[str]) -> Block:
        return Block({name: self.block.columns[name] for name in names}, self.block.rows, self.block.skipped)


def held_pieces(block: Block) -> tuple[Piece, ...]:
    size = max(1, CELLS_PER_PIECE // max(1, len(block.columns)))
    return tuple(
        HeldPiece(
            Block(
                {name: cells.slice(start, size) for name, cells in block.columns.items()},
                min(size, block.rows - start),
                () if start else block.skipped,
            )
        )
        for start in range(0, max(1, block.rows), size)
    )


def to_numpy(array: pa.Array) -> Array:
    """An Arrow array without nulls. Arrow's own method imports pandas, which takes longer than a small fit."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8())).astype(bool)
    return np.from_dlpack(array) if len(array) else np.empty(0, dtype=int)


def starts_with_digit(cells: pa.Array) -> Array:
    """After an optional minus sign. Read straight from Arrow's buffers, as this runs on every row."""
    _, offsets, data = cells.buffers()
    if not data or not len(cells):
        return np.zeros(len(cells), dtype=bool)
    bounds = np.frombuffer(offsets, dtype=np.int32)[cells.offset : cells.offset + len(cells) + 1]
    text = np.frombuffer(data, dtype=np.uint8)
    first = bounds[:-1] + (text.take(bounds[:-1], mode="clip") == ord("-"))
    return (text.take(first, mode="clip") - np.uint8(ord("0")) < 10) & (first < bounds[1:])


def row_at(columns: Sequence[pa.Array], index: int) -> list[str]:
    return [column[index].as_py() for column in columns]
