"""The first pass: what each column's cells look like, as profiles that merge across pieces."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from reportgen import limits
from reportgen.arrays import Array
from reportgen.data.cells import Cells, split_cells
from reportgen.data.dates import looks_like_date, read_dates
from reportgen.data.numbers import MISSING_AMONG_NUMBERS, read_number
from reportgen.data.table import Piece, Skipped
from reportgen.formula.names import fold

# Room for every level in several spellings. Past this, a column is known only to have too many.
MOST_SPELLINGS = 4 * limits.LEVELS
_EXAMPLES = 5


@dataclass(frozen=True)
class Request:
    """What the spec says about how to read one column."""

    as_text: bool = False
    missing: frozenset[str] = frozenset()


@dataclass
class Profile:
    counts: Counter[str] = field(default_factory=Counter)  # of cells: plain, number, date, word
    spellings: Counter[str] = field(default_factory=Counter)  # of the cells that are not plain numbers
    missing: Counter[str] = field(default_factory=Counter)
    marks: Counter[str] = field(default_factory=Counter)
    # A cell for each thing seen: first and second (readable under that convention only), both, and formatted.
    seen: dict[str, str] = field(default_factory=dict)
    examples: dict[str, list[tuple[int, str]]] = field(default_factory=dict)  # rows and cells, by kind
    low: Array = field(default_factory=lambda: np.full(2, np.inf))  # under each convention
    high: Array = field(default_factory=lambda: np.full(2, -np.inf))
    rows: int = 0
    counts_rows: bool = True  # each value is one more than the last

    def absorb(self, later: "Profile") -> None:
        if later.rows:
            self.counts_rows &= later.counts_rows and (not self.rows or later.low[0] == self.high[0] + 1)
        self.counts += later.counts
        self.missing += later.missing
        self.marks += later.marks
        if len(self.spellings) <= MOST_SPELLINGS:
            self.spellings += later.spellings
        self.seen = later.seen | self.seen
        for kind, cells in later.examples.items():
            shifted = [(row + self.rows, text) for row, text in cells]
            self.examples[kind] = (self.examples.get(kind, []) + shifted)[:_EXAMPLES]
        self.low, self.high = np.fmin(self.low, later.low), np.fmax(self.high, later.high)
        self.rows += later.rows


@dataclass(frozen=True)
class Surveyed:
    """A column of a piece, ready to be decoded once its type is known."""

    cells: Cells
    readings: Array  # each word as a number or a date, under the first and the second convention
    profile: Profile


@dataclass(frozen=True)
class Chunk:
    index: int
    rows: int
    columns: Mapping[str, Surveyed]
    skipped: tuple[Skipped, ...]

    def summary(self) -> tuple[int, dict[str, Profile], tuple[Skipped, ...]]:
        return self.rows, {name: column.profile for name, column in self.columns.items()}, self.skipped


def survey_piece(requests: Mapping[str, Request], numbered: tuple[int, Piece]) -> Chunk:
    index, piece = numbered
    block = piece.read(list(requests))
    columns = {name: survey(split_cells(block.columns[name], r.as_text), r.missing) for name, r in requests.items()}
    return Chunk(index, block.rows, columns, block.skipped)


def survey(cells: Cells, declared_missing: frozenset[str]) -> Surveyed:
    profile = Profile(rows=len(cells.numbers))
    if cells.had_stray_spaces:
        profile.seen["stray spaces"] = ""
    cells = _without_sentinels(cells, declared_missing, profile)
    readings = _read_words(cells, declared_missing, profile)
    numbers = cells.numbers
    plain = len(numbers) if cells.codes is None else int((~np.isnan(numbers)).sum())
    if plain:
        profile.counts["date" if cells.form == "date" else "number"] += plain
        profile.counts["plain"] += plain
        profile.low, profile.high = np.fmin(profile.low, np.nanmin(numbers)), np.fmax(profile.high, np.nanmax(numbers))
        if key := {"point": "first", "comma": "second", "ambiguous": "both", "grouped": "both"}.get(cells.form):
            profile.seen[key] = cells.example
        if cells.form in ("ambiguous", "grouped"):
            profile.seen["plain point"] = profile.seen[cells.form] = cells.example
    steps_by_one = plain == len(numbers) and (not plain or 0 <= numbers[-1] == numbers[0] + plain - 1 < 1e15)
    profile.counts_rows = bool(steps_by_one and cells.form != "date" and (np.diff(numbers) == 1).all())
    return Surveyed(cells, readings, profile)


def _without_sentinels(cells: Cells, declared: frozenset[str], profile: Profile) -> Cells:
    """Numbers such as -999 that the spec declares missing."""
    for text in declared:
        numeral = read_number(text)
        if numeral and (hits := cells.numbers == numeral.under(math.isnan(numeral.point))).any():
            profile.missing[text] += int(hits.sum())
            codes = np.full(len(hits), -1, dtype=np.int32) if cells.codes is None else cells.codes
            cells = Cells(np.where(hits, np.nan, cells.numbers), cells.form, cells.example, cells.words, codes)
    return cells


def _read_words(cells: Cells, declared_missing: frozenset[str], profile: Profile) -> Array:
    readings = np.full((len(cells.words), 2), np.nan)
    if cells.codes is None or not cells.words:
        return readings
    counts = np.bincount(cells.codes + 1, minlength=len(cells.words) + 1)[1:].tolist()
    kinds, numerals = np.full(len(cells.words), "word", dtype=object), {}
    for index, (word, count) in enumerate(zip(cells.words, counts, strict=True)):
        if count and len(profile.spellings) <= MOST_SPELLINGS:
            profile.spellings[word] += count
        if (
            not count
            or (declared_missing and fold(word) in declared_missing)
            or word.casefold() in MISSING_AMONG_NUMBERS
        ):
            kinds[index] = "missing"
            profile.missing[word] += count
        elif numeral := read_number(word):
            numerals[index] = numeral[:2]
            if numeral.mark not in profile.marks:
                profile.seen[f"mark {numeral.mark}"] = word
            profile.marks[numeral.mark] += count
        elif looks_like_date(word):
            kinds[index] = "date"
    if numerals:
        kinds[list(numerals)], readings[list(numerals)] = "number", list(numerals.values())
    if len(dated := np.flatnonzero(kinds == "date")):
        readings[dated] = read_dates([cells.words[index] for index in dated])
        kinds[dated[np.isnan(readings[dated]).all(axis=1)]] = "word"
    _tally(cells, kinds, readings, profile)
    return readings


def _tally(cells: Cells, kinds: Array, readings: Array, profile: Profile) -> None:
    assert cells.codes is not None
    for kind in ("number", "date", "word"):
        rows = np.flatnonzero(np.append(kinds == kind, False)[cells.codes])
        profile.counts[kind] += len(rows)
        profile.examples[kind] = [(int(row) + 1, cells.words[cells.codes[row]]) for row in rows[:_EXAMPLES]]
    first, second = ~np.isnan(readings.T)
    evidence = {"first": first & ~second, "second": second & ~first, "formatted": kinds == "number"}
    for key, found in (evidence | {"both": first & second & (readings[:, 0] != readings[:, 1])}).items():
        if found.any():
            profile.seen[key] = cells.words[found.argmax()]
    profile.low = np.fmin.reduce(readings, axis=0, initial=np.inf)
    profile.high = np.fmax.reduce(readings, axis=0, initial=-np.inf)
