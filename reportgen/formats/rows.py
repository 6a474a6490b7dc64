"""All rows of the data to CSV, a chunk at a time."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from reportgen.arrays import Array
from reportgen.data.column import Column
from reportgen.data.dataset import Dataset, Frame
from reportgen.formats.seal import write_sealed_csv
from reportgen.result.whole import Result
from reportgen.scripts.rows_file import Headers, as_cell

_MICROSECONDS = {"day": 86_400_000_000, "s": 1_000_000, "ms": 1_000, "us": 1}  # in each unit, the coarsest first


def write_rows(result: Result, blocks: Iterable[bytes], file: BinaryIO) -> None:
    """Writes the header and the blocks of lines, with a seal."""
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(Headers.of(result).all)
    write_sealed_csv(header.getvalue().encode(errors="replace"), blocks, file)


def line_maker(columns: Sequence[Column], dataset: Dataset) -> Callable[[Frame, list[Array]], bytes]:
    """A function from a chunk, with its fitted values and residuals, to its lines."""
    units = {column.name: _time_unit(column, dataset) for column in columns if column.kind == "date"}
    return partial(_lines, columns, units)


def _lines(columns: Sequence[Column], units: Mapping[str, str], frame: Frame, results: list[Array]) -> bytes:
    cells = [pa.array(frame.rows)]
    for column in columns:
        values = frame.values[column.name]
        if column.kind == "date":
            cells.append(_dates(column, values, units[column.name]))
        elif column.levels is None:
            cells.append(pa.array([text and as_cell(text) for text in frame.texts[column.name]], pa.string()))
        elif column.is_category and column.levels:
            cells.append(pa.array(map(as_cell, column.levels)).take(_numbers(values).cast(pa.int32())))
        else:
            cells.append(_numbers(values))
    cells += map(_numbers, results)
    lines = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(cells, [""] * len(cells)), lines, pyarrow.csv.WriteOptions(include_header=False))
    return lines.getvalue()


def _numbers(values: Array) -> pa.Array:
    return pa.array(values, mask=np.isnan(values))


def _microseconds(column: Column, days: Array) -> Array:
    """Since 1970. A missing date is taken for the column's origin."""
    since_origin = np.rint(np.nan_to_num(days) * _MICROSECONDS["day"]).astype(np.int64)
    return since_origin + round(column.origin * _MICROSECONDS["day"])


def _dates(column: Column, days: Array, unit: str) -> pa.Array:
    stamps = pa.array(_microseconds(column, days), pa.timestamp("us"), mask=np.isnan(days))
    return stamps.cast(pa.date32() if unit == "day" else pa.timestamp(unit))


def _time_unit(column: Column, dataset: Dataset) -> str:
    """One for the whole column: where only some cells have a time, R drops it from all in silence."""
    return min(
        dataset.map([column.name], partial(_coarsest_unit, column), "Reading dates"), key=_MICROSECONDS.__getitem__
    )


def _coarsest_unit(column: Column, frame: Frame) -> str:
    stamps = _microseconds(column, frame.values[column.name])
    return next(unit for unit, size in _MICROSECONDS.items() if not (stamps % size).any())
