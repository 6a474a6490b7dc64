"""The data: where they came from, what was done to read them, and what they look like."""

from collections.abc import Mapping
from dataclasses import dataclass

from reportgen.arrays import Array
from reportgen.data.bundled import Bundled
from reportgen.data.column import Column
from reportgen.data.rows import Aside
from reportgen.formula.expression import Expression
from reportgen.result.pictures import Coverage


@dataclass(frozen=True, eq=False)
class DataFacts:
    """The source and its reading."""

    name: str  # without the user's folders
    file_names: tuple[str, ...]  # none for a DataFrame
    bundled: Bundled | None
    sheet: str
    checksum: str
    rows: int
    width: int
    columns: Mapping[str, Column]  # those that were read
    used: tuple[str, ...]  # by a model or the filter, in the order in which they are first needed
    title_rows: int
    unit_rows: int
    aside: tuple[Aside, ...]
    merged: frozenset[str]
    left_out_of_dot: tuple[Column, ...]
    filter: Expression | None
    filtered_out: int
    is_plain: bool  # one CSV file in which pandas and R find the same names, rows and whole numbers


@dataclass(frozen=True)
class ColumnSummary:
    """A numeric column, over the rows that pass the filter."""

    name: str
    n: int
    mean: float
    sd: float
    low: float
    median: float
    high: float


@dataclass(frozen=True, eq=False)
class Histogram:
    """Counts in equal bins, from a column's smallest value to its largest."""

    name: str
    counts: Array
    low: float
    high: float


@dataclass(frozen=True)
class Correlation:
    """Pearson's r of two columns."""

    first: str
    second: str
    value: float


@dataclass(frozen=True, eq=False)
class Correlations:
    """Those among the columns that are drawn, and the strongest of all."""

    names: tuple[str, ...]
    matrix: Array
    candidates: int  # the columns among which the strongest were sought
    strongest_with_first: Correlation | None
    strongest_among_others: Correlation | None


@dataclass(frozen=True, eq=False)
class ScatterMatrix:
    """The points of a few columns, with one row for each, scaled to run from 0 to 1."""

    scaled: Array
    coverage: Coverage


@dataclass(frozen=True, eq=False)
class Description:
    """Of the columns that the report uses. Medians and histograms are of the rows in `coverage`."""

    summaries: tuple[ColumnSummary, ...]
    numeric: int  # how many such columns there are
    varied: int  # and how many of them are not constant
    level_counts: Mapping[str, Mapping[float, int]]  # the most common level first
    histograms: tuple[Histogram, ...]
    correlations: Correlations
    scatter_matrix: ScatterMatrix | None
    coverage: Coverage
