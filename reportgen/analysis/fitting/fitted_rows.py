"""The table of all rows, with each model's fitted values and residuals: its columns, and its numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.preparing.selection import Encoding
from reportgen.analysis.run import Analysis
from reportgen.arrays import Array
from reportgen.data.column import Column
from reportgen.data.dataset import Frame
from reportgen.regression.fit import Fit
from reportgen.regression.residuals import measure

# What a spreadsheet would run. Apostrophes before it count too, so that two texts never become one cell.
FORMULA_START = r"'*[-=+@\t\r]"
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def as_cell(text: str) -> str:
    """Text that a spreadsheet shows and never runs: what looks like a formula gets an apostrophe before it."""
    return f"'{text}" if re.match(FORMULA_START, text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def used_columns(analysis: Analysis) -> list[Column]:
    """The columns that any model or the filter uses, in the data's order."""
    used = {name for result in analysis.results for name in result.model.plan.selection.columns}
    return [column for name, column in analysis.data.columns.items() if name in used]


@dataclass(frozen=True)
class Headers:
    """The table's column names. Its own are fixed, so a column of the data that has one of them gives way."""

    data: dict[str, str]  # by the column's name
    results: tuple[str, ...]

    @classmethod
    def of(cls, analysis: Analysis) -> "Headers":
        count = len(analysis.results)
        endings = [f"_{number}" for number in range(1, count + 1)] if count > 1 else [""]
        results = tuple(f"{word}{ending}" for ending in endings for word in ("fitted", "residual"))
        data = {column.name: as_cell(column.name) for column in used_columns(analysis)}
        for name in data.keys() & {"row", *results}:
            header = f"data_{name}"
            while header in data:
                header = f"data_{header}"
            data[name] = header
        return cls(data, results)

    @property
    def all(self) -> list[str]:
        return ["row", *self.data.values(), *self.results]


@dataclass(frozen=True)
class RowModel:
    """As much of a fitted model as is needed to give any row its fitted value."""

    encoding: Encoding
    fit: Fit

    def fitted_and_residuals(self, frame: Frame) -> Sequence[Array]:
        """On the scale of the formula's left side and unweighted, as in R; NaN where the row is not used."""
        fitted, residuals = np.full((2, len(frame)), np.nan)
        for part in self.encoding.parts(self.encoding.rows(frame)):
            system, positions = self.encoding.system(part), np.searchsorted(frame.rows, part.rows)
            measures, _ = measure(self.fit, replace(system, weights=None), part.rows)
            fitted[positions], residuals[positions] = measures.fitted, measures.residuals
        return fitted, residuals


def row_models(analysis: Analysis) -> list[RowModel]:
    """One for each model, in the report's order."""
    models = (result.model for result in analysis.results)
    return [RowModel(Encoding(model.plan.selection, model.design), model.fit) for model in models]
