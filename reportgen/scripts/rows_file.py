"""The layout of the CSV file of rows, which the scripts read."""

import re
from dataclasses import dataclass

from reportgen.data.column import Column
from reportgen.result.whole import Result

# What a spreadsheet would run. Apostrophes before it count too, so that two texts never become one cell.
FORMULA_START = r"'*[-=+@\t\r]"
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def as_cell(text: str) -> str:
    """Text that a spreadsheet shows and never runs: what looks like a formula gets an apostrophe before it."""
    return f"'{text}" if re.match(FORMULA_START, text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def used_columns(result: Result) -> list[Column]:
    """The columns that any model or the filter uses, in the data's order."""
    used = set(result.data.used)
    return [column for name, column in result.data.columns.items() if name in used]


@dataclass(frozen=True)
class Headers:
    """The file's column names. Its own are fixed, so a column of the data that has one of them gives way."""

    data: dict[str, str]  # by the column's name
    results: tuple[str, ...]

    @classmethod
    def of(cls, result: Result) -> "Headers":
        endings = [f"_{model.number}" for model in result.models] if len(result.models) > 1 else [""]
        results = tuple(f"{word}{ending}" for ending in endings for word in ("fitted", "residual"))
        data = {column.name: as_cell(column.name) for column in used_columns(result)}
        for name in data.keys() & {"row", *results}:
            header = f"data_{name}"
            while header in data:
                header = f"data_{header}"
            data[name] = header
        return cls(data, results)

    @property
    def all(self) -> list[str]:
        return ["row", *self.data.values(), *self.results]
