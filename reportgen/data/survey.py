"""What each column's cells look like, as profiles that merge across pieces."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from reportgen import limits
from reportgen.arrays import Array
from reportgen.data.cells import Cells, split_cells
from reportgen.data.dates import read_date
from reportgen.data.numbers import MISSING_AMONG_NUMBERS, read_number, read_tagged

# Room for every level in several spellings. Past this, a column is known only to have too many.
MOST_SPELLINGS = 4 * limits.LEVELS
EXAMPLES = 5


@dataclass(frozen=True)
class Request:
    """How to read one column. The cells that the spec declares missing or zero are folded."""

    as_text: bool = False
    as_date: bool = False
    missing: frozenset[str] = frozenset()
    zero: frozenset[str] = frozenset()


@dataclass
class Profile:
    """What a column's cells look like. A convention is a decimal mark, or one of the three orders of a date."""

    counts: Counter[str] = field(default_factory=Counter)  # of cells: number, tagged, date, word; and plain
    spellings: Counter[str] = field(default_factory=Counter)  # of the cells that are not plain numbers
    missing: Counter[str] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)  # units, and other words after numbers
    # A cell for each thing seen: point, comma, dmy or mdy (it allows no other), either, not ymd, formatted, and so on.
    seen: dict[str, str] = field(default_factory=dict)
    examples: dict[str, list[tuple[int, str]]] = field(default_factory=dict)  # rows and cells, by kind
    low: Array = field(default_factory=lambda: np.full(3, np.inf))  # under each convention
    high: Array = field(default_factory=lambda: np.full(3, -np.inf))
    zones: dict[int, float] = field(default_factory=dict)
    rows: int = 0
    counts_rows: bool = True  # each value is one more than the last

    @property
    def present(self) -> list[str]:
        """The spellings that cannot mean a missing value."""
        return [text for text in self.spellings if text not in self.missing]

    def absorb(self, later: "Profile", rows_before: int) -> None:
        """Adds the profile of a later piece, which has this many rows before it."""
        if later.rows:
            self.counts_rows &= later.counts_rows and (not self.rows or later.low[0] == self.high[0] + 1)
        self.counts += later.counts
        self.missing += later.missing
        if len(self.spellings) <= MOST_SPELLINGS:
            self.spellings += later.spellings
            self.marks += later.marks
        self.seen = later.seen | {key: cell or later.seen.get(key, "") for key, cell in self.seen.items()}
        self.zones = later.zones | self.zones
        for kind, cells in later.examples.items():
            shifted = [(row + rows_before, text) for row, text in cells]
            self.examples[kind] = (self.examples.get(kind, []) + shifted)[:EXAMPLES]
        self.low, self.high = np.fmin(self.low, later.low), np.fmax(self.high, later.high)
        self.rows += later.rows


@dataclass(frozen=True)
class Surveyed:
    """A column of a piece, ready to be decoded once its type is known."""

    cells: Cells
    readings: Array  # each word as a number or a date, under each convention
    profile: Profile

    def values(self, of_words: Array) -> Array:
        """The column as numbers, given one for each word."""
        cells = self.cells
        if cells.codes is None:
            return cells.numbers
        return np.where(cells.codes < 0, cells.numbers, np.append(of_words, np.nan)[cells.codes])


def survey(column: pa.Array, request: Request, positions: Array) -> Surveyed:
    """A piece's column, split, read and profiled. `positions` are those of its cells in the piece."""
    cells = split_cells(column, request.as_text)
    profile = Profile(rows=len(cells.numbers), seen=dict(cells.seen), zones=dict(cells.zones))
    for text in request.missing:  # numbers such as -999, however the file spells them
        if (numeral := read_number(text)) and (hits := cells.numbers == np.fmin(*numeral[:2])).any():
            profile.missing[text] += int(hits.sum())
            codes = np.full(len(hits), -1, dtype=np.int32) if cells.codes is None else cells.codes
            cells = replace(cells, numbers=np.where(hits, np.nan, cells.numbers), codes=codes)
    readings = _read_words(cells, request, profile, positions)
    numbers = cells.numbers
    plain = len(numbers) if cells.codes is None else int((~np.isnan(numbers)).sum())
    if plain:
        profile.counts.update({"date" if cells.are_days else "number": plain, "plain": plain})
        profile.low, profile.high = np.fmin(profile.low, np.nanmin(numbers)), np.fmax(profile.high, np.nanmax(numbers))
        if cells.are_days and (numbers % 1 > 0).any():
            profile.seen["time"] = ""
        if not _may_be_dates(numbers):
            profile.seen["not a date"] = ""
    steps_by_one = plain == len(numbers) and (not plain or 0 <= numbers[-1] == numbers[0] + plain - 1 < 1e15)
    profile.counts_rows = bool(steps_by_one and not cells.are_days and (np.diff(numbers) == 1).all())
    return Surveyed(cells, readings, profile)


def _may_be_dates(numbers: Array) -> bool:
    """Like 200101 or 20010131."""
    if not 180_001 <= (low := np.fmin.reduce(numbers)) <= 20_991_231:
        return False
    months, days = (numbers // 100 % 100, numbers % 100) if low > 1e7 else (numbers % 100, 1 + numbers % 1)
    return not np.any((months < 1) | (months > 12) | (days < 1) | (days > 31) | (numbers % 1 > 0))


def _read_words(cells: Cells, request: Request, profile: Profile, positions: Array) -> Array:
    if cells.codes is None or not cells.words:
        return np.empty((0, 3))
    counts = np.bincount(cells.codes + 1, minlength=len(cells.words) + 1)[1:].tolist()
    read = [_read_word(word, count, request, profile) for word, count in zip(cells.words, counts, strict=True)]
    kinds, readings = np.array([kind for kind, _ in read]), np.array([values for _, values in read], dtype=float)
    for kind in ("number", "tagged", "date", "word"):
        rows = np.flatnonzero(np.append(kinds == kind, False)[cells.codes])
        profile.counts[kind] += len(rows)
        profile.examples[kind] = [(int(positions[row]) + 1, cells.words[cells.codes[row]]) for row in rows[:EXAMPLES]]
    first, second, third = ~np.isnan(readings.T)  # whether each convention can read each word
    is_date = kinds == "date"
    evidence = {
        "point": first & ~second & ~is_date,
        "comma": second & ~first & ~is_date,
        "dmy": first & ~second & is_date,
        "mdy": second & ~first & is_date,
        "ymd": third & ~first & ~second,
        "not ymd": is_date & ~third,
        "either": first & second & (readings[:, 0] != readings[:, 1]),
        "formatted": (kinds == "number") | (kinds == "tagged"),
        "time": is_date & (readings > np.floor(readings)).any(axis=1),
    }
    profile.seen |= {key: cells.words[found.argmax()] for key, found in evidence.items() if found.any()}
    profile.low = np.fmin.reduce(readings, axis=0, initial=np.inf)
    profile.high = np.fmax.reduce(readings, axis=0, initial=-np.inf)
    return readings


def _read_word(word: str, count: int, request: Request, profile: Profile) -> tuple[str, tuple[float, ...]]:
    """A word's kind, and its value under each convention."""
    folded, nothing = word.casefold(), (np.nan, np.nan, np.nan)
    has_room = len(profile.spellings) <= MOST_SPELLINGS
    if count and has_room:
        profile.spellings[word] += count
    if folded in request.zero:
        profile.counts["zero"] += count
        return "zero", (0, 0, np.nan)
    if not count or folded in request.missing or folded in MISSING_AMONG_NUMBERS:
        profile.missing[word] += count
        return "missing", nothing
    known = None if request.as_date else read_number(word)
    if not known and (date := read_date(word)):
        if date.offset and not np.isnan(date.days[0]):
            profile.zones.setdefault(int((date.days[0] + date.offset + 1e-9) // 1), date.offset)
        return "date", date.days
    if not (numeral := known or read_tagged(word)):
        return "word", nothing
    if has_room or numeral.mark in profile.marks:
        profile.seen.setdefault(f"mark {numeral.mark}", word)
        profile.marks[numeral.mark] += count
    return "number" if known else "tagged", (numeral.point, numeral.comma, np.nan)
