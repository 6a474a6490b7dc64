"""Sources whose columns already have types: Parquet, Stata, SPSS, SAS, R and DataFrames."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen import limits
from reportgen.data.cells import is_numeric
from reportgen.data.column import column_problem
from reportgen.data.layout import Hints, choose_sheet
from reportgen.data.numbers import read_number
from reportgen.data.table import CELLS_PER_PIECE, CellBlock, Piece, RawTable, held_pieces
from reportgen.errors import quoted, refusal
from reportgen.formula.names import tidy
from reportgen.spec.user_text import unstyled

LABELLED_READERS = {
    ".dta": "dta",
    ".sav": "sav",
    ".zsav": "sav",
    ".por": "por",
    ".sas7bdat": "sas7bdat",
    ".xpt": "xport",
}
# Date formats that pyreadstat would leave as numbers.
_SPSS_DATES = [f"{name}{width}" for name in ("MOYR", "QYR", "WKYR") for width in ("", *range(4, 41))]
_SAS_DATES = [f"{name}{width}" for name in ("MONYY", "YYMM", "YYMON", "YYQ", "MMYY") for width in ("", *range(4, 12))]
_TEXT_TYPE = re.compile(r"(dictionary<values=)?(large_)?string")
_R_NAMES = "row.names"
_MOST_TEXTUAL = 20  # columns that are read only to look for labels


def _table(pieces: tuple[Piece, ...], samples: Mapping[str, pa.Array], names: Sequence[str]) -> RawTable:
    """`samples` have each column's type, and the order of its levels."""
    settings: dict[str, dict[str, object]] = {}
    for name, cells in samples.items():
        if pa.types.is_dictionary(cells.type):
            order = cells.dictionary.cast(pa.string()).to_pylist() if cells.type.ordered else None
            settings[name] = {"type": "category", "order": order}
        elif pa.types.is_duration(cells.type):
            settings[name] = {"unit": "days"}
    numeric = tuple(name for name, cells in samples.items() if is_numeric(cells.type))
    textual = tuple(name for name, cells in samples.items() if _TEXT_TYPE.match(str(cells.type)))
    return RawTable(tuple(names), pieces, numeric, textual[:_MOST_TEXTUAL], settings=settings, na_is_text=True)


def read_parquet(path: Path) -> RawTable:
    """The table in a Parquet file, with its row groups gathered into pieces."""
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
    pieces = tuple(ParquetPiece(path.resolve(), tuple(run), stored) for run in runs)
    samples = {tidy(field.name): pa.nulls(0, field.type) for field in fields}
    ordered = [name for name, cells in samples.items() if getattr(cells.type, "ordered", False)]
    return _table(pieces, samples | dict(pieces[0].read(ordered).columns), [tidy(field.name) for field in fields])


@dataclass(frozen=True)
class ParquetPiece:
    """Some row groups of a Parquet file. `stored_names` has each column's name as the file spells it."""

    path: Path
    row_groups: tuple[int, ...]
    stored_names: dict[str, str]

    def read(self, names: Sequence[str]) -> CellBlock:
        import pyarrow.parquet

        stored = {name: self.stored_names[name] for name in names}
        with pyarrow.parquet.ParquetFile(self.path) as file:
            table = file.read_row_groups(self.row_groups, list(stored.values()), use_threads=False)
        return CellBlock({name: table[own].combine_chunks() for name, own in stored.items()}, len(table))


def read_labelled(path: Path, hints: Hints) -> RawTable:
    """The table in a Stata, SPSS or SAS file. A fully labelled column is a category, unless the spec differs."""
    import pandas as pd
    import pyreadstat

    read = getattr(pyreadstat, f"read_{LABELLED_READERS[path.suffix.casefold()]}")
    frame, about = read(str(path), extra_date_formats=_SPSS_DATES + _SAS_DATES)
    doubts = {}
    for column, labels in about.variable_value_labels.items():
        present, spec = set(frame[column].dropna()), hints.of(column)
        labels = {code: tidy(labels[code]) for code in sorted(present & set(labels))}
        telling = {code: label for code, label in labels.items() if _number_in(label) != code}
        if spec.type == "number" or not (telling or spec.type == "category"):
            continue
        if len(labels) == len(present) and (spec.type or len(telling) > len(labels) / 2):
            frame[column] = pd.Categorical(frame[column].map(labels), dict.fromkeys(labels.values()), ordered=True)
        elif not spec.type and spec.missing is None and frame[column].dtype.kind in "fi":
            named = ", ".join(f"{code:g} is {quoted(label)}" for code, label in list(telling.items())[:5])
            lines = ["type: number", "type: category"]
            # Words at the ends of a scale do not mean missing.
            is_scale = max(present) - min(present) < len(present) + 1 and min(present) in telling
            if not is_scale:
                lines.append(f"missing: [{', '.join(f'{code:g}' for code in telling)}]")
            what = f"Only some values have labels: {named}."
            doubts[tidy(column)] = column_problem(tidy(column), what, "Say what is meant with", *lines)
    table = read_frame(frame)
    meanings = {tidy(name): {"label": tidy(label)} for name, label in about.column_names_to_labels.items() if label}
    settings = {name: {**table.settings.get(name, {}), **meanings.get(name, {})} for name in table.names}
    return replace(table, settings=settings, doubts=doubts)


def _number_in(label: str) -> float | None:
    """Of a label that only repeats its code, as "12" and "12 years" do."""
    numeral = read_number(label)
    return numeral.point if numeral else None


def read_r(path: Path, hints: Hints, where: str) -> RawTable:
    """The one data frame in the file, or the one that `sheet` or the formulas pick."""
    import pandas as pd
    import rdata

    def dates(unit: str) -> Any:
        def convert(values: Any, attributes: Mapping[str, Any]) -> Any:
            stamps = pd.to_datetime(pd.array(values, dtype="Float64").astype(float), unit=unit, utc=unit == "s")
            zone = str(next(iter(attributes.get("tzone", ())), ""))
            return stamps.tz_convert(zone) if zone else stamps

        return convert

    known = dict(rdata.conversion.DEFAULT_CLASS_MAP)

    def frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> Any:
        """scale() leaves a matrix of one column; wider ones and nested tables are left out."""
        flat = {name: cells for name, cells in columns.items() if getattr(cells, "shape", ())[1:] in ((), (1,))}
        flat = {name: np.ravel(cells) if getattr(cells, "ndim", 1) == 2 else cells for name, cells in flat.items()}
        return rdata.conversion.DEFAULT_CLASS_MAP["data.frame"](flat, attributes)

    known |= {"data.frame": frame, "factor": known["ordered"], "Date": dates("D"), "POSIXct": dates("s")}
    with warnings.catch_warnings(action="ignore"):
        content = rdata.conversion.convert(
            rdata.parser.parse_file(path, extension=path.suffix.casefold()), known, default_encoding="utf-8"
        )
    objects = content if isinstance(content, dict) else {"": content}
    if not (frames := {str(name): value for name, value in objects.items() if isinstance(value, pd.DataFrame)}):
        raise refusal("There is no data frame in this file.", "Save one from R with saveRDS().", where)
    name = choose_sheet({name: [list(map(str, frame.columns))] for name, frame in frames.items()}, hints)
    return replace(_with_row_names(frames[name]), sheet=unstyled(name) if len(frames) > 1 else "")


def _with_row_names(frame: Any) -> RawTable:
    """R's row names become a first column, unless they are just numbers."""
    if _R_NAMES in frame.columns or all(read_number(str(name)) for name in frame.index[:100]):
        return read_frame(frame)
    return replace(read_frame(frame.rename_axis(_R_NAMES)), unnamed=frozenset([_R_NAMES]), r_names=_R_NAMES)


def read_frame(frame: Any) -> RawTable:
    """The table in a pandas or polars frame."""
    if hasattr(frame, "iloc"):
        if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
            frame = frame.reset_index(named)
        labels, columns = frame.columns, [_arrow(series) for _, series in frame.items()]
    else:
        table = (frame.collect() if hasattr(frame, "collect") else frame).to_arrow()
        labels, columns = table.column_names, [column.combine_chunks() for column in table.columns]
    limits.enforce(len(columns), limits.COLUMNS, "columns")
    if not columns:
        raise refusal("The data have no columns.")
    names = [tidy(str(label)) for label in labels]
    pieces = held_pieces(columns, lambda part: CellBlock(dict(zip(names, part, strict=True)), len(part[0])))
    return _table(pieces, dict(zip(names, columns, strict=True)), names)


def _arrow(series: Any) -> pa.Array:
    if hasattr(series, "sparse"):
        series = series.sparse.to_dense()
    if series.dtype == "category":
        levels = pa.array(list(map(str, series.cat.categories)), pa.string())
        codes = series.cat.codes.to_numpy()
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), levels, ordered=series.cat.ordered)
    if series.dtype.kind == "f" or (series.dtype.kind in "iu" and not getattr(series.dtype, "isnative", True)):
        series = series.astype(float)
    if series.dtype.kind not in "fiumM":
        series = series.astype(str).where(series.notna(), None)
    array = pa.array(series, from_pandas=True)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
