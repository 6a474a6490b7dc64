"""The work on one piece: its columns surveyed, and the evidence on its rows gathered."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.data.cells import PROOFS
from reportgen.data.runs import FIRST_ROWS
from reportgen.data.survey import Profile, Request, Surveyed, survey
from reportgen.data.suspects import Suspects, find_suspects, labels_in
from reportgen.data.table import Mark, Piece, as_strings, is_empty, text_bytes, to_arrow, to_numpy
from reportgen.formula.names import fold


@dataclass(frozen=True)
class Digest:
    """What the whole table needs to know of a piece. Positions count from the piece's start."""

    size: int  # with the rows that are left out
    profiles: Mapping[str, Profile]
    marks: Mapping[Mark, Array]
    names_found: frozenset[str]
    suspects: Suspects | None
    numbers: Array  # the witnesses in the first observations, one row for each


@dataclass(frozen=True)
class Chunk:
    """A piece's observations, ready to be decoded."""

    index: int
    positions: Array | range
    columns: Mapping[str, Surveyed]
    digest: Digest


@dataclass(frozen=True)
class Surveyor:
    """Turns a piece into a chunk. It is small, as it travels to every piece."""

    requests: Mapping[str, Request]
    witnesses: Sequence[str]  # the numeric columns whose sums can show a total
    textual: Sequence[str]
    labelled: Sequence[str]  # those of them in which a row may be called a total
    name_column: str | None
    row_names: Mapping[Mark, Sequence[str]]  # folded, from `drop_rows` and `keep_rows`
    first_rows: int | None = FIRST_ROWS  # how many rows' numbers to return

    def __call__(self, work: tuple[int, Piece, Array]) -> Chunk:
        """Takes a piece's index, the piece, and the positions of its rows that are left out."""
        index, piece, left_out = work
        block = piece.read(list(dict.fromkeys([*self.requests, *self.witnesses, *self.textual])))
        columns, positions = block.columns, np.delete(np.arange(block.rows), left_out)
        texts = {name: as_strings(columns[name]) for name in self.textual}
        named = {mark: rows_named(list(texts.values()), names) for mark, names in self.row_names.items() if names}
        if len(left_out):
            columns = {name: cells.take(to_arrow(positions)) for name, cells in columns.items()}
            texts = {name: cells.take(to_arrow(positions)) for name, cells in texts.items()}
        requests = dict.fromkeys(self.witnesses, Request()) | dict(self.requests)
        surveyed = {name: survey(columns[name], request, positions) for name, request in requests.items()}
        numbers = np.array([_numbers(surveyed[name], requests[name]) for name in self.witnesses], ndmin=2)
        suspects = None
        if numbers.size:
            labels = labels_in([texts[name] for name in self.labelled], len(positions))
            before_gaps = block.marks.get("gap", positions[:0]) - 1
            suspects = find_suspects(numbers, labels, self._nameless(texts, numbers), positions, before_gaps)
        digest = Digest(
            block.rows,
            {name: surveyed[name].profile for name in self.requests},
            {**block.marks, **{mark: rows for mark, (rows, _) in named.items()}},
            frozenset(name for _, found in named.values() for name in found),
            suspects,
            numbers[:, : self.first_rows].T.copy(),
        )
        kept = positions if len(left_out) else range(block.rows)
        return Chunk(index, kept, {name: surveyed[name] for name in self.requests}, digest)

    def _nameless(self, texts: Mapping[str, pa.Array], numbers: Array) -> Array:
        """Whether each row lacks a name. Where numbers such as years name the rows, a word in their place is none."""
        if self.name_column:
            return is_empty(texts[self.name_column])
        if self.textual and (first := self.textual[0]) in self.witnesses and first not in self.requests:
            return np.isnan(numbers[self.witnesses.index(first)]) & ~is_empty(texts[first])
        return np.zeros(numbers.shape[1], dtype=bool)


def _numbers(column: Surveyed, request: Request) -> Array:
    seen = column.profile.seen
    has_commas = "comma" in seen or (request.as_text and "point" not in seen)
    if column.cells.are_days or column.profile.counts["date"]:
        return np.full(column.profile.rows, np.nan)
    return column.values(column.readings[:, 1 if has_commas else 0])


def rows_named(columns: Sequence[pa.Array], names: Sequence[str]) -> tuple[Array, set[str]]:
    """The positions of the rows with one of these names in a cell, and the names that were found."""
    rows, found = [np.empty(0, dtype=int)], set[str]()
    squeezed = pa.array([name.replace(" ", "") for name in names], pa.string())
    for column in columns:
        # Arrow rules out nearly every cell, as folding each one in Python would be slow.
        is_alike = pc.is_in(pc.ascii_lower(pc.replace_substring_regex(column, "[^!-~]", "")), squeezed)
        likely = column.filter(pc.or_(is_alike, pc.invert(pc.string_is_ascii(column))))
        cells = [cell for cell in likely.unique().to_pylist() if fold(cell) in names]
        rows.append(np.flatnonzero(to_numpy(pc.is_in(column, pa.array(cells, pa.string())))))
        found.update(map(fold, cells))
    return np.concatenate(rows), found


def count_decimals(names: Sequence[str], mark: str, piece: Piece) -> tuple[Counter[str], Counter[str]]:
    """By column: the cells that are filled, and those that are numbers which can only have this decimal mark."""
    filled, decimal = Counter[str](), Counter[str]()
    pattern = rf"^\W*(\d[\d.,' ]*)?[{mark}]\d+ ?[^\d,.]{{0,4}}$"
    for name, cells in piece.read(names).columns.items():
        if cells.type != pa.string():
            continue
        filled[name] = int((~is_empty(cells)).sum())
        if (text_bytes(cells)[0] == ord(mark)).any():
            with_units = cells.filter(pc.match_substring_regex(cells, pattern))
            numbers = pc.replace_substring_regex(with_units, r"^[^\d.,]+|\D+$", "")
            decimal[name] = int(to_numpy(pc.match_substring_regex(numbers, PROOFS[mark])).sum())
    return filled, decimal
