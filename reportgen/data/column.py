"""A column whose type is decided: how to turn its cells, and values typed in the spec, into numbers."""

import hashlib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from reportgen import limits
from reportgen.arrays import Array
from reportgen.data.dates import iso_date, read_date
from reportgen.data.numbers import NARROWED, read_number, read_tagged
from reportgen.data.survey import Surveyed
from reportgen.errors import Problem, Refusal, quoted, refusal, suggestion
from reportgen.formula.names import fold, tidy

ColumnKind = Literal["number", "category", "date"]
Unusable = Literal["empty", "constant", "row numbers", "row names", "many values", "unnamed"]


@dataclass(frozen=True)
class Conversion:
    """Something done to a column's cells that the report must mention."""

    kind: Literal["missing", "zero", "formatted", "date", "merged", "trimmed", "NA level"]
    cells: tuple[str, ...] = ()
    count: int = 0
    value: float = math.nan


@dataclass(frozen=True)
class Column:
    """A column's type, its levels or its convention, and what was done to its cells."""

    name: str
    kind: ColumnKind
    label: str | None = None
    unit: str | None = None
    reference: str | None = None
    levels: tuple[str, ...] | None = ()  # None where there are too many to list
    keeps_case: bool = False  # RR, Rr and rr are three levels
    missing: frozenset[str] = frozenset()  # the spellings, found in the data, that mean no value
    missing_cells: int = 0
    declared_missing: tuple[str, ...] = ()
    has_no_codes: bool = False  # the spec says that a value such as -999 is real
    convention: int = 0  # the position of its decimal mark, or of its order of day, month and year
    origin: float = 0  # of a date: the moment that counts as zero
    has_times: bool = False
    zones: Mapping[int, float] = field(default_factory=dict, compare=False)  # each local day's offset from UTC
    conversions: tuple[Conversion, ...] = ()
    unusable: Unusable | None = None  # why `.` leaves it out
    problem: Problem | None = None  # raised only if a model uses the column

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    def level_key(self, text: str) -> str:
        """What a spelling is compared by: those with the same key are one level."""
        text = text if text.isascii() else text.translate(NARROWED)
        text = tidy(text) if self.keeps_case else fold(text)
        return re.sub(r"^(-?\d+)\.0+$|(?<=[^\W\d]{2})\.$", r"\1", text)

    @cached_property
    def _codes(self) -> dict[str, float]:
        return {self.level_key(level): float(code) for code, level in enumerate(self.levels or ())}

    def _code(self, text: str) -> float:
        if self.levels is None:
            # Still good for clusters and filters, which only need equal text to give equal numbers.
            return float(int.from_bytes(hashlib.blake2b(self.level_key(text).encode(), digest_size=6).digest()))
        return self._codes.get(self.level_key(text), math.nan)

    def decode(self, surveyed: Surveyed) -> Array:
        """A piece's cells as numbers: a level's code, or days from the origin. A missing one is NaN."""
        if self.is_category:
            words = surveyed.cells.words
            return surveyed.values(np.array([math.nan if word in self.missing else self._code(word) for word in words]))
        values = surveyed.values(surveyed.readings[:, self.convention])
        return values - self.origin if self.origin else values

    def spellings(self, surveyed: Surveyed) -> Array:
        """The cells of a category with too many levels to list, as their keys; None where one is missing."""
        keys = [None if word in self.missing else self.level_key(word) for word in surveyed.cells.words]
        return np.array(keys, dtype=object)[surveyed.cells.codes]

    def encode(self, text: str) -> float:
        """The number that stands for a value typed in the spec. A date with no zone is in the column's own."""
        text = tidy(text)
        if self.is_category:
            if math.isnan(code := self._code(text)):
                fix = suggestion(text, self.levels or (), "levels")
                raise refusal(f"{quoted(self.name)} has no level {quoted(text)}.", fix)
            return code
        if self.kind == "date":
            if not (date := read_date(text)) or date.days[0] != date.days[1]:
                raise refusal(f"{quoted(text)} is not a date like 2024-01-31, as {quoted(self.name)} needs.")
            has_zone = date.offset or re.search(r"(Z|UTC|GMT|\+00:?00)$", text)
            return date.days[0] - (0 if has_zone else self.offset_on(date.days[0])) - self.origin
        numeral = read_number(text) or (read_tagged(text) if self.conversions else None)
        if not numeral or not abs(numeral.point) <= limits.LARGEST_VALUE:
            raise refusal(f"{quoted(text)} is not a number like 1234.5, as {quoted(self.name)} needs.")
        return numeral.point

    def offset_on(self, day: float) -> float:
        """The column's offset from UTC, in days, on the known day that is nearest to this one."""
        return self.zones[min(self.zones, key=lambda known: abs(known + 0.5 - day - 1e-6))] if self.zones else 0.0

    def day_after(self, text: str) -> str | None:
        """The next day, where a typed date stands for a whole day of this column's times."""
        date = read_date(tidy(text)) if self.has_times and ":" not in text else None
        return iso_date(date.days[0] + 1) if date and date.days[0] == date.days[1] else None

    def show(self, value: float) -> str:
        """A value as it could be typed in a spec."""
        if self.levels:
            return self.levels[int(value)]
        moment = value + self.origin
        return iso_date(moment + self.offset_on(moment)) if self.kind == "date" else f"{value:.15g}"


def column_problem(name: str, what: str, advice: str, *settings: str) -> Problem:
    """A problem whose fix ends with the spec lines that settle it. Whoever knows the file adds its name."""
    lines = " or ".join(f"`columns: {{{quoted(name, 200)}: {{{setting}}}}}`" for setting in settings)
    return Problem(what, f"{advice} {lines}." if lines else advice, f"column {quoted(name)}")


def column_refusal(name: str, what: str, advice: str, *settings: str) -> Refusal:
    """The refusal for one `column_problem`."""
    return Refusal(column_problem(name, what, advice, *settings))
