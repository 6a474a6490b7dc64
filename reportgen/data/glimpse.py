"""The first rows of columns that no model uses, which may still explain a model's residuals."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from reportgen.arrays import Array
from reportgen.data.column import Column
from reportgen.data.column_types import decide
from reportgen.data.loading import request_for
from reportgen.data.survey import survey
from reportgen.data.table import RawTable, to_arrow
from reportgen.spec.schema import ColumnSpec

MOST_ROWS = 50_000
_MOST_COLUMNS = 40


@dataclass(frozen=True)
class Glimpse:
    """Typed columns, by row number less one. A row that is no observation is NaN."""

    columns: Mapping[str, Column]
    values: Mapping[str, Array]


def glimpse(table: RawTable, specs: Mapping[str, ColumnSpec], left_out: Array) -> Glimpse:
    """Up to `MOST_ROWS` rows of some of these columns, words first. One that cannot be read as it is is passed over."""
    numeric = set(table.numeric)
    names = sorted(specs, key=lambda name: name in numeric)[:_MOST_COLUMNS]
    blocks, count = [], 0
    for piece in table.pieces if names else ():
        blocks.append(piece.read(names))
        if (count := count + blocks[-1].rows) >= MOST_ROWS:
            break
    count = min(count, MOST_ROWS)
    positions = np.setdiff1d(np.arange(count), left_out - 1, assume_unique=True)
    columns, values = {}, {}
    for name in names if len(positions) else ():
        parts = [block.columns[name] for block in blocks]
        if len({part.type for part in parts}) > 1:
            parts = [part.cast(pa.string()) for part in parts]
        cells = pa.concat_arrays(parts).take(to_arrow(positions))
        surveyed = survey(cells, request_for(specs[name]), positions)
        column = decide(name, surveyed.profile, specs[name], table, lambda mark: False)
        has_plain_numbers = column.is_category and surveyed.profile.counts["plain"]
        if not column.problem and not has_plain_numbers:
            columns[name], values[name] = column, np.full(count, np.nan)
            values[name][positions] = column.decode(surveyed)
    return Glimpse(columns, values)
