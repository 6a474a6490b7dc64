"""Finds the header among a table's first rows, with the titles above it and the units below it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reportgen import limits
from reportgen.data.dates import looks_like_date
from reportgen.data.numbers import MISSING_AMONG_NUMBERS, read_number
from reportgen.data.table import Decimal, Skipped
from reportgen.errors import Problem, Refusal, refusal
from reportgen.formula.names import fold, tidy

Row = Sequence[str]
CellKind = Literal["missing", "number", "text"]
HEAD_ROWS = 120
_LONGEST_UNIT = 20


class NoHeader(Refusal):
    width = 0


@dataclass(frozen=True)
class Hints:
    """What the spec knows about the table before it is read."""

    header: tuple[str, ...] | None = None
    formulas: str = ""
    sheet: str | None = None
    encoding: str | None = None
    numbers: frozenset[str] = frozenset()  # the folded names of columns that are declared to be numbers

    def score(self, row: Row) -> int:
        """How many of a row's cells the formulas name."""
        text = fold(self.formulas)
        cells = {cell for cell in map(fold, row) if cell and cell in text}
        patterns = (rf"(?<!\w){re.escape(c)}(?!\w)" if cell_kind(c) == "text" else re.escape(f"`{c}`") for c in cells)
        return sum(bool(re.search(pattern, text)) for pattern in patterns)


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    header: tuple[str, ...]  # folded, to recognise it when it is repeated
    start: int  # the position of the first row that may be an observation
    numeric: frozenset[int]
    skipped: tuple[Skipped, ...]
    unnamed: frozenset[str]
    units: dict[str, str]
    decimal: Decimal | None


def cell_kind(cell: str) -> CellKind:
    cell = tidy(cell)
    if cell.casefold() in MISSING_AMONG_NUMBERS:
        return "missing"
    return "number" if read_number(cell) or looks_like_date(cell) else "text"


def extent(row: Row) -> int:
    return next((index for index in range(len(row), 0, -1) if row[index - 1].strip()), 0)


def is_blank(row: Row) -> bool:
    """Empty, or a line drawn with dashes."""
    joined = "".join(row).strip(" \t\r\u00a0\x1a")
    return not joined or bool(re.fullmatch(r"[-=_+:| ]+", joined) and re.search("[-=_]{3}", joined))


def find_layout(head: Sequence[Row], hints: Hints, where: str) -> Layout:
    rows = {index: row for index, row in enumerate(head) if not is_blank(row)}
    if not rows:
        raise refusal("There are no data in the file.", where=where)
    limits.enforce(max(map(len, rows.values())), limits.COLUMNS, "columns", where=where)
    kinds = {index: [cell_kind(cell) for cell in row] for index, row in rows.items()}
    numeric = _numeric_columns(list(kinds.values()))
    first_data = next((index for index in rows if _is_data(kinds[index], numeric)), len(head))
    if hints.header:
        position, start, header = -1, first_data if first_data < len(head) else 0, list(hints.header)
    else:
        position = _header_position(rows, kinds, first_data, hints, where)
        start, header = position + 1, list(rows[position])
    skipped = [Skipped("title", row) for index, row in rows.items() if index < start and index != position]
    below = [index for index in rows if index >= start]
    unit_rows = []
    for index in below[:3]:
        if not _is_units(rows[index], numeric) or index == below[-1]:
            break
        unit_rows.append(rows[index])
        start = index + 1
    body = [row for index, row in rows.items() if index >= start]
    start = next((index for index in rows if index >= start), start)
    fitted = _fit_header(header, body, bool(hints.header), where)
    names = tuple(tidy(name) or f"column {index + 1}" for index, name in enumerate(fitted))
    units = (
        re.sub(r"^(\W*?)'?000", r"\g<1>1000", tidy(cell).strip("()[] ")) for cell in (unit_rows[0] if unit_rows else ())
    )
    return Layout(
        names,
        tuple(map(fold, header[: extent(header)])),
        start,
        numeric,
        (*skipped, *(Skipped("units", row) for row in unit_rows)),
        frozenset(name for name, typed in zip(names, fitted, strict=True) if not tidy(typed)),
        {name: unit for name, unit in zip(names, units, strict=False) if _is_unit(unit) and unit != name},
        _decimal_mark(body),
    )


def _numeric_columns(kinds: list[list[CellKind]]) -> frozenset[int]:
    counts = Counter((index, kind) for row in kinds[(len(kinds) + 2) // 3 :] for index, kind in enumerate(row))
    return frozenset(i for (i, kind), count in counts.items() if kind == "number" and count >= counts[i, "text"])


def _is_data(kinds: list[CellKind], numeric: frozenset[int]) -> bool:
    found = Counter(kind for index, kind in enumerate(kinds) if index in numeric)
    return found["number"] >= max(1, found["text"])


def _is_units(row: Row, numeric: frozenset[int]) -> bool:
    cells = [tidy(cell) for index, cell in enumerate(row) if index in numeric]
    if len(row) > 1 and [cell.strip() for cell in row] == [f"({index + 1})" for index in range(len(row))]:
        return True  # the columns' numbers
    cells = [re.sub(r"^\W*000s?$", "thousands", cell) for cell in cells if cell != "000"]
    return any(cell_kind(cell) == "text" for cell in cells) and not any(re.match(r"[-<>~]?\d", cell) for cell in cells)


def _is_unit(text: str) -> bool:
    return (
        len(text) <= _LONGEST_UNIT
        and not re.fullmatch(r"\W*\d\d?", text)
        and text.casefold() not in MISSING_AMONG_NUMBERS
    )


def _header_position(
    rows: dict[int, Row], kinds: dict[int, list[CellKind]], first_data: int, hints: Hints, where: str
) -> int:
    scores = {index: hints.score(row) for index, row in rows.items()}
    filled = {index: sum(bool(cell.strip()) for cell in row) for index, row in rows.items()}
    usual = Counter(filled.values()).most_common(1)[0][0]
    candidates = [
        index
        for index in rows
        if (index < first_data and 2 * filled[index] > min(usual, 2) and (scores[index] or 2 * filled[index] >= usual))
        or (index == first_data and scores[index])
        or (scores[index] >= 2 and "number" not in kinds[index])
    ]
    if candidates:
        return max(candidates, key=lambda index: (scores[index], filled[index], -index))
    if first_data not in rows:
        return min(rows)
    numbers = [cell.strip() for cell, kind in zip(rows[first_data], kinds[first_data], strict=True) if kind == "number"]
    if "text" in kinds[first_data] and len(numbers) > 1 and all(re.fullmatch(r"(19|20)\d\d", n) for n in numbers):
        return first_data  # a column per year
    width = max(map(extent, rows.values()))
    example = ", ".join(f"column{index + 1}" for index in range(min(width, 8))) + (", …" if width > 8 else "")
    fix = f"Add a first row of names, or name the {width} columns in the spec: `header: [{example}]`."
    error = NoHeader(Problem("The first row holds numbers, so the file seems to have no header.", fix, where))
    error.width = width
    raise error


def _fit_header(header: list[str], body: list[Row], given: bool, where: str) -> list[str]:
    """The header with exactly one name for each field that a row may have."""
    if not body:
        raise refusal("There are no rows below the header.", where=where)
    fields = Counter(map(len, body)).most_common(1)[0][0]
    used = Counter(map(extent, body)).most_common(1)[0][0]
    if given and not used <= len(header) <= fields:
        fix = "Give one name for each column."
        raise Refusal(Problem(f"`header` has {len(header)} names, but rows have {used} values.", fix, key=("header",)))
    if not given and re.match("#( (?!of )|$)", header[0]) and (header[0] != "#" or used == len(header) - 1):
        header = [*filter(None, [header[0][1:].strip()]), *header[1:]]  # numpy writes its header as a comment
    if used == len(header) + 1 and _has_row_names(body):
        return ["", *header]
    return header if fields >= len(header) else header[: extent(header)]


def _has_row_names(body: list[Row]) -> bool:
    """R's write.table leaves the column of row names out of the header."""
    firsts = [row[0].strip() for row in body]
    if all(re.fullmatch("[0-9]{1,9}", first) for first in firsts):
        numbers = list(map(int, firsts))
        return numbers == sorted(set(numbers)) and numbers[0] <= 1
    return len(set(firsts)) == len(firsts) and all(cell_kind(first) == "text" for first in firsts)


def _decimal_mark(body: list[Row]) -> Decimal | None:
    """The mark that some cells prove, provided that none proves the other."""
    numerals = [numeral for row in body[:40] for cell in row if (numeral := read_number(tidy(cell)))]
    point = any(math.isnan(numeral.comma) for numeral in numerals)
    comma = any(math.isnan(numeral.point) for numeral in numerals)
    return None if point == comma else "point" if point else "comma"
