"""Sources whose columns already have types: Parquet, Stata, SPSS and DataFrames."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from reportgen import limits
from reportgen.data.layout import Hints
from reportgen.data.table import CELLS_PER_PIECE, Block, Table, held_pieces
from reportgen.formula.names import fold, tidy


def read_parquet(path: Path) -> Table:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(path) as file:
        fields = [field for field in file.schema_arrow if not field.name.startswith("__index_level_")]
        sizes = [file.metadata.row_group(index).num_rows for index in range(file.num_row_groups)]
    stored = {tidy(field.name): field.name for field in fields}
    runs: list[list[int]] = [[]]
    for index in range(len(sizes)):
        if sum(sizes[group] for group in runs[-1]) * len(fields) >= CELLS_PER_PIECE:
            runs.append([])
        runs[-1].append(index)
    return Table(
        tuple(tidy(field.name) for field in fields),
        tuple(ParquetPiece(path.resolve(), tuple(run), stored) for run in runs),
        "parquet",
        categories=frozenset(tidy(field.name) for field in fields if pa.types.is_dictionary(field.type)),
        units={tidy(field.name): "days" for field in fields if pa.types.is_duration(field.type)},
    )


@dataclass(frozen=True)
class ParquetPiece:
    path: Path
    row_groups: tuple[int, ...]
    stored_names: dict[str, str]

    def read(self, names: Sequence[str]) -> Block:
        import pyarrow.parquet

        with pyarrow.parquet.ParquetFile(self.path) as file:
            table = file.read_row_groups(
                self.row_groups, [self.stored_names[name] for name in names], use_threads=False
            )
        return Block({name: table[self.stored_names[name]].combine_chunks() for name in names}, len(table))


def read_labelled(path: Path, hints: Hints) -> Table:
    """Stata and SPSS. A column whose every value has a label becomes a category, unless the spec wants its codes."""
    import pyreadstat

    is_stata = path.suffix.casefold() == ".dta"
    frame: Any
    frame, about = (pyreadstat.read_dta if is_stata else pyreadstat.read_sav)(str(path))
    some_labels = {}
    for column, labels in about.variable_value_labels.items():
        present = set(frame[column].dropna())
        if present <= set(labels) and fold(column) not in hints.numbers:
            frame[column] = frame[column].map(labels).astype("category")
        else:
            some_labels[tidy(column)] = {
                float(value): labels[value] for value in labels if value in present and not isinstance(value, str)
            }
    meanings = {tidy(name): tidy(label) for name, label in about.column_names_to_labels.items() if label}
    return replace(read_frame(frame), kind="stata" if is_stata else "spss", labels=meanings, some_labels=some_labels)


def read_frame(frame: Any) -> Table:
    limits.enforce(frame.shape[1], limits.COLUMNS, "columns")
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    names = tuple(tidy(str(name)) for name in frame.columns)
    series = {name: frame.iloc[:, index] for index, name in enumerate(names)}
    categories = frozenset(name for name, column in series.items() if column.dtype == "category")
    block = Block({name: _arrow(column) for name, column in series.items()}, len(frame))
    units = {name: "days" for name, cells in block.columns.items() if pa.types.is_duration(cells.type)}
    return Table(names, held_pieces(block), "frame", categories=categories, units=units)


def _arrow(series: Any) -> pa.Array:
    if hasattr(series, "sparse"):
        series = series.sparse.to_dense()
    if series.dtype.kind == "f" or (series.dtype.kind in "iu" and not getattr(series.dtype, "isnative", True)):
        series = series.astype(float)
    if series.dtype.kind not in "fiumM":
        series = series.astype(str).where(series.notna(), None)
    array = pa.array(series, from_pandas=True)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
