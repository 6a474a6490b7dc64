"""A column whose type is decided: how to turn its cells, and values typed in the spec, into numbers."""

import hashlib
import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from reportgen import limits
from reportgen.arrays import Array
from reportgen.data.dates import iso_date, looks_like_date, read_dates
from reportgen.data.numbers import NARROWED, read_number
from reportgen.data.survey import Surveyed
from reportgen.errors import Problem, quoted, refusal, suggestion
from reportgen.formula.names import fold, tidy

Kind = Literal["number", "category", "date"]
Unusable = Literal["empty", "constant", "row numbers", "many values", "unnamed"]


@dataclass(frozen=True)
class Conversion:
    """Something done to a column's cells that the report must mention."""

    kind: Literal["missing", "formatted", "date", "merged", "trimmed", "NA level", "NA missing"]
    cells: tuple[str, ...] = ()
    count: int = 0
    value: float = math.nan


def level_key(text: str) -> str:
    """Spellings with the same key are one level."""
    text = fold(text if text.isascii() else text.translate(NARROWED))
    return re.sub(r"^(-?\d+)\.0+$|(?<=[^\W\d]{2})\.$", r"\1", text)


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    label: str | None = None
    unit: str | None = None
    reference: str | None = None
    levels: tuple[str, ...] | None = ()  # None where there are too many to list
    missing: frozenset[str] = frozenset()  # the spellings, found in the data, that mean no value
    missing_cells: int = 0
    convention: int = 0  # 1 for decimal commas, or for dates with the month first
    origin: float = 0  # of a date: the day that counts as zero
    conversions: tuple[Conversion, ...] = ()
    unusable: Unusable | None = None  # why `.` leaves it out
    problem: Problem | None = None  # raised only if a model uses the column

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    @cached_property
    def _codes(self) -> dict[str, float]:
        return {level_key(level): float(code) for code, level in enumerate(self.levels or ())}

    def _code(self, text: str) -> float:
        if self.levels is None:
            # Still good for clusters and filters, which only need equal text to give equal numbers.
            return float(int.from_bytes(hashlib.blake2b(level_key(text).encode(), digest_size=6).digest()))
        return self._codes.get(level_key(text), math.nan)

    def decode(self, surveyed: Surveyed) -> Array:
        cells = surveyed.cells
        values = cells.numbers
        if cells.codes is not None:
            if self.is_category:
                table = np.array([math.nan if word in self.missing else self._code(word) for word in cells.words])
            else:
                table = surveyed.readings[:, self.convention]
            values = np.where(cells.codes < 0, values, np.append(table, math.nan)[cells.codes])
        return values - self.origin if self.origin else values

    def encode(self, text: str) -> float:
        text = tidy(text)
        if self.is_category:
            if math.isnan(code := self._code(text)):
                fix = suggestion(text, self.levels or (), "levels")
                raise refusal(f"{quoted(self.name)} has no level {quoted(text)}.", fix)
            return code
        if self.kind == "date":
            days = read_dates([text])[0] if looks_like_date(text) else np.array([math.nan, 0])
            if days[0] != days[1]:
                raise refusal(f"{quoted(text)} is not a date like 2024-01-31, as {quoted(self.name)} needs.")
            return float(days[0] - self.origin)
        numeral = read_number(text)
        if not numeral or not abs(numeral.point) <= limits.LARGEST_VALUE:
            raise refusal(f"{quoted(text)} is not a number like 1234.5, as {quoted(self.name)} needs.")
        return numeral.point

    def show(self, value: float) -> str:
        """A value as it could be typed in a spec."""
        if self.levels:
            return self.levels[int(value)]
        return iso_date(value + self.origin) if self.kind == "date" else f"{value:.15g}"
