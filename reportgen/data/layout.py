"""Finds the header among a table's first rows, with the titles above it and the units below it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from reportgen import limits
from reportgen.data.dates import read_date
from reportgen.data.numbers import MISSING_AMONG_NUMBERS, read_number
from reportgen.data.table import Piece, RawTable
from reportgen.errors import Problem, Refusal, quoted, refusal, suggestion
from reportgen.formula.names import fold, tidy
from reportgen.spec.schema import ColumnSpec

Row = Sequence[str]
CellKind = Literal["missing", "number", "text"]
HEAD_ROWS = 400
_HEAD_CELLS = 1_500  # enough to tell which columns hold numbers
_LONGEST_UNIT = 20


class NoHeader(Refusal):
    """The refusal of a file whose first row holds numbers. `width` is its number of columns."""

    width = 0


@dataclass(frozen=True)
class Hints:
    """What the spec knows about the table before it is read."""

    header: tuple[str, ...] | None = None
    formulas: str = ""
    sheet: str | None = None
    encoding: str | None = None
    columns: Mapping[str, ColumnSpec] = field(default_factory=dict)  # by folded name

    def of(self, column: str) -> ColumnSpec:
        """The spec's settings for a column, or the defaults."""
        return self.columns.get(fold(column), ColumnSpec())

    def score(self, row: Row) -> int:
        """How many of a row's cells the formulas name."""
        text = fold(self.formulas)
        cells = {cell for cell in map(fold, row) if cell and cell in text}
        patterns = (rf"(?<!\w){re.escape(c)}(?!\w)" if cell_kind(c) == "text" else re.escape(f"`{c}`") for c in cells)
        return sum(bool(re.search(pattern, text)) for pattern in patterns)


@dataclass(frozen=True)
class Layout:
    """The names of a table's columns, which of them hold numbers, and where its observations start."""

    names: tuple[str, ...]
    header: tuple[str, ...]  # folded, to recognise it when it is repeated
    start: int  # the position of the first row that may be an observation
    numeric: frozenset[int]
    unnamed: frozenset[str]
    units: Mapping[str, str]
    title_rows: int
    unit_rows: int

    def table(self, pieces: tuple[Piece, ...]) -> RawTable:
        """The table with this layout and these pieces."""
        numeric = tuple(name for index, name in enumerate(self.names) if index in self.numeric)
        units = {name: {"unit": unit} for name, unit in self.units.items()}
        table = RawTable(self.names, pieces, numeric, self.names, self.unnamed, settings=units)
        return replace(table, title_rows=self.title_rows, unit_rows=self.unit_rows)


def choose_sheet(heads: Mapping[str, Sequence[Row]], hints: Hints) -> str:
    """Among sheets, given their first rows: the one that the spec names, or the one with the formulas' columns."""
    if hints.sheet:
        if name := next((name for name in heads if fold(name) == fold(hints.sheet)), None):
            return name
        what = f"The file has no sheet {quoted(hints.sheet)}."
        raise Refusal(Problem(what, suggestion(hints.sheet, heads, "sheets"), key=("sheet",)))
    scores = {name: max(map(hints.score, head), default=0) for name, head in heads.items()}
    best = [name for name in heads if scores[name] == max(scores.values())]
    if len(best) > 1 and hints.formulas:
        what = f"The data could be on any of the sheets {', '.join(map(quoted, best))}."
        raise Refusal(Problem(what, f"Name one in the spec: `sheet: {quoted(best[0])}`.", key=("data",)))
    return max(best, key=lambda name: sum(cell_kind(cell) == "number" for row in heads[name] for cell in row[:20]))


def cell_kind(cell: str) -> CellKind:
    """Whether a cell is missing, a number or text. A date counts as a number."""
    cell = tidy(cell)
    if cell.casefold() in MISSING_AMONG_NUMBERS:
        return "missing"
    return "number" if read_number(cell) or read_date(cell) else "text"


def extent(row: Row) -> int:
    """The length of a row without the empty cells at its end."""
    return next((index for index in range(len(row), 0, -1) if row[index - 1].strip()), 0)


def is_blank(row: Row) -> bool:
    """Whether a row is empty, or a line drawn with dashes."""
    joined = "".join(row).strip(" \t\r\u00a0\x1a")
    return not joined or bool(re.fullmatch(r"[-=_+:| ]+", joined) and re.search("[-=_]{3}", joined))


def is_comment(row: Row) -> bool:
    """Whether a row starts like a comment, and not like #3 or #N/A."""
    return bool(re.match(r"\s*(#(?!\s?\d|\w{1,6}[/!?])|//|/\*|%\s)", row[0]))


def find_layout(head: Sequence[Row], hints: Hints, where: str) -> Layout:
    """The layout of a table with these first rows."""
    rows = {index: row for index, row in enumerate(head) if not is_blank(row)}
    if not rows:
        raise refusal("There are no data in the file.", where=where)
    limits.enforce(max(map(len, rows.values())), limits.COLUMNS, "columns", where=where)
    numeric = _numeric_columns([row for row in rows.values() if not is_comment(row)] or list(rows.values()))
    position = -1 if hints.header else _header_position(rows, numeric, hints, where)
    header = list(hints.header or rows[position])
    below = [index for index in rows if index > position]
    if hints.header:
        below = below[next((i for i, index in enumerate(below) if _numbers_in(rows[index], numeric)), 0) :]
    title_rows = len(rows) - len(below) - (0 if hints.header else 1)
    unit_rows: list[Row] = []
    while len(below) > 1 and len(unit_rows) < 3 and _is_units(rows[below[0]], numeric):
        unit_rows.append(rows[below.pop(0)])
    if not below:
        raise refusal("There are no rows below the header.", where=where)
    fitted = _fit_header(header, [rows[index] for index in below], bool(hints.header))
    names = tuple(tidy(name) or f"column {index + 1}" for index, name in enumerate(fitted))
    cells = (tidy(cell).strip("()[] ") for cell in (unit_rows[0] if unit_rows else ()))
    units = {name: re.sub(r"^(\W*?)'?000", r"\g<1>1000", cell) for name, cell in zip(names, cells, strict=False)}
    return Layout(
        names,
        tuple(map(fold, header[: extent(header)])),
        below[0],
        frozenset(index for index in numeric if index < len(names)),
        frozenset(name for name, typed in zip(names, fitted, strict=True) if not tidy(typed)),
        {name: unit for name, unit in units.items() if _is_unit(unit) and unit != name},
        title_rows,
        len(unit_rows),
    )


def _numeric_columns(rows: list[Row]) -> frozenset[int]:
    lower = rows[(len(rows) + 2) // 3 :]
    step = max(1, min(len(lower) // 5, sum(map(len, lower)) // _HEAD_CELLS))
    counts = Counter((index, cell_kind(cell)) for row in lower[::step] for index, cell in enumerate(row))
    return frozenset(i for (i, kind), count in counts.items() if kind == "number" and count >= counts[i, "text"])


def _kinds_in(row: Row, numeric: frozenset[int]) -> Counter[CellKind]:
    return Counter(cell_kind(cell) for index, cell in enumerate(row) if index in numeric)


def _numbers_in(row: Row, numeric: frozenset[int]) -> bool:
    """Whether a row has the numbers of an observation."""
    kinds = _kinds_in(row, numeric)
    return kinds["number"] >= max(1, kinds["text"]) and not (is_comment(row) and 0 in numeric)


def _is_units(row: Row, numeric: frozenset[int]) -> bool:
    if len(row) > 1 and [cell.strip() for cell in row] == [f"({index + 1})" for index in range(len(row))]:
        return True  # the columns' numbers
    cells = [re.sub(r"^\W*000s?$|^\W+1,?000s?$", "thousands", tidy(cell)) for cell in row]
    texts = {cell for index, cell in enumerate(cells) if index in numeric and cell_kind(cell) == "text"}
    if not texts or any(cell_kind(cell) == "number" or re.match(r"[-<>~]?\d", cell) for cell in cells):
        return False
    # "Lee, absent" is an observation.
    has_label = any(cell for index, cell in enumerate(cells) if index not in numeric)
    are_descriptions = len(texts) > 1 or (_kinds_in(cells, numeric)["text"] > 1 and " " in min(texts))
    return not has_label or are_descriptions or all(text[0] in "([" or read_number(f"1 {text}") for text in texts)


def _is_unit(text: str) -> bool:
    return len(text) <= _LONGEST_UNIT and not re.fullmatch(r"\W*\d\d?", text) and cell_kind(text) != "missing"


def _header_position(rows: dict[int, Row], numeric: frozenset[int], hints: Hints, where: str) -> int:
    """The best of the full rows above the numbers. The formulas only break ties, so that `init` agrees with a run."""
    filled = {index: sum(bool(cell.strip()) for cell in row) for index, row in rows.items()}
    body = [index for index, row in rows.items() if not is_comment(row)] or list(rows)
    usual = Counter(filled[index] for index in body).most_common(1)[0][0]
    widest = Counter(len(rows[index]) for index in body).most_common(1)[0][0]
    full = (i for i in body if 2 * filled[i] > usual and _numbers_in(rows[i], numeric))
    first_data = next((i for i in full if not _kinds_in(rows[i], numeric)["text"]), None)
    if first_data is None and not numeric:
        return max(body[:20], key=lambda index: (2 * filled[index] > usual, hints.score(rows[index]), -index))
    first_data = max(rows) + 1 if first_data is None else first_data

    def merit(index: int) -> tuple[object, ...]:
        row = rows[index]
        is_next_to_data = all(2 * filled.get(later, 0) > min(usual, 2) for later in range(index, first_data))
        names = {fold(cell) for cell in row if cell_kind(cell) == "text" and not cell.strip().endswith(":")}
        is_full = len(names) >= min(usual, filled[index]) >= usual - 1
        return hints.score(row), is_full and is_next_to_data, not is_comment(row), len(names), -index

    above = [i for i in rows if i < first_data and not _numbers_in(rows[i], numeric)]
    above = [i for i in above if 2 * filled[i] > min(usual, 2) and (2 * filled[i] > usual or hints.score(rows[i]))]
    if first_data in rows and hints.score(rows[first_data]):
        above.append(first_data)
    above += [i for i in rows if first_data < i < first_data + 40 and hints.score(rows[i]) >= 2]
    if fitting := [i for i in above if not is_comment(rows[i]) or extent(rows[i]) - widest in (0, 1)]:
        return max(fitting, key=merit)
    first = next((index for index in body if 2 * filled[index] > usual), body[0])
    numbers = [cell.strip() for cell in rows[first] if cell_kind(cell) == "number"]
    are_years = len(rows[first]) > len(numbers) > 1 and all(re.fullmatch(r"(19|20)\d\d", n) for n in numbers)
    if are_years or first < first_data or (len(numbers) > 2 and numbers == list(map(str, range(len(numbers))))):
        return first  # a column per year, or pandas' names for columns that have none
    width = max(extent(rows[index]) for index in body)
    example = ", ".join(f"column{index + 1}" for index in range(min(width, 8))) + (", …" if width > 8 else "")
    fix = f"Add a first row of names, or name the {width} columns in the spec: `header: [{example}]`."
    error = NoHeader(Problem("The first row holds numbers, so the file seems to have no header.", fix, where))
    error.width = width
    raise error


def _fit_header(header: list[str], body: list[Row], given: bool) -> list[str]:
    """The header with one name for each field that a row may have."""
    fields = Counter(map(len, body)).most_common(1)[0][0]
    used = Counter(map(extent, body)).most_common(1)[0][0]
    if given and not used <= len(header) <= fields:
        fix = "Give one name for each column."
        raise Refusal(Problem(f"`header` has {len(header)} names, but rows have {used} values.", fix, key=("header",)))
    if not given and re.match("#( (?!of )|$)", header[0]) and (header[0] != "#" or used == len(header) - 1):
        header = [*filter(None, [header[0][1:].strip()]), *header[1:]]  # numpy writes its header as a comment
    return header if fields >= len(header) else header[: extent(header)]
