"""Finds rows by what a user calls them. It reads the table again, so that no column of names is held."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.arrays import Array
from reportgen.data.chunks import rows_named
from reportgen.data.dataset import Dataset
from reportgen.data.rows import RowChoices, no_such_name, numbered
from reportgen.data.table import Piece, RawTable, as_strings


@dataclass(frozen=True)
class RowFinder:
    """A table's pieces, with the data set that numbers their rows."""

    table: RawTable
    dataset: Dataset

    def rows(self, entries: Sequence[str]) -> Array:
        """The observations that numbers, ranges and names stand for, in order."""
        found = [numbered(entries, self.dataset.offsets[-1])]
        if names := RowChoices(entries).names("drop"):
            seen = set[str]()
            matches = self.dataset.runner.map(partial(_matches, self.table.textual, names), self.table.pieces)
            for (positions, own), offset in zip(matches, self.dataset.offsets, strict=False):
                found.append(positions + offset + 1)
                seen |= own
            if absent := [name for name in names if name not in seen]:
                raise no_such_name(absent[0])
        rows = np.unique(np.concatenate(found))
        for aside in self.dataset.aside:
            rows = np.setdiff1d(rows, aside.rows)
        return rows


def _matches(columns: Sequence[str], names: Sequence[str], piece: Piece) -> tuple[Array, set[str]]:
    return rows_named([as_strings(cells) for cells in piece.read(columns).columns.values()], names)
