"""Takes out the rows of a table's body that are not observations: blanks, notes, totals and repeated headers."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.data.layout import Layout, Row, cell_kind, extent, is_blank
from reportgen.data.numbers import Numeral, read_number
from reportgen.data.table import Block, Skipped, row_text, to_numpy
from reportgen.errors import quoted, refusal
from reportgen.formula.names import fold, tidy

_TOTAL = r"(grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|suma|somme|итого|всего|合计|合計"
_SUMMARY = (
    r"averages?|avg|means?|median|min(imum)?|max(imum)?|count|sd|stdev|std\.?( ?dev\.?)?|standard deviation"
    r"|variance|mittelwert|durchschnitt|moyenne|promedio|overall|all"
)
_LABEL = re.compile(rf"(?:^|\W)({_TOTAL}|{_SUMMARY})(?:$|\W)")
_NOTE = re.compile(r"(#|//|\*|©|notes?\b|sources?\b|quelle\b)", re.IGNORECASE)
_STATISTICS: tuple[Callable[[Array], float], ...] = (
    np.sum,
    np.mean,
    np.median,
    np.min,
    np.max,
    len,
    lambda values: float(np.std(values, ddof=1)),
    lambda values: float(np.var(values, ddof=1)),
)
_TAIL_ROWS = 30
_LABEL_COLUMNS = 3
_MOST_CHECKED = 2_000  # more rows than this with such a label are a level, not totals
_NEIGHBOURS = 200

# Reads the observations above this piece of a large file. Only a total at the foot needs them.
EarlierPieces = Callable[[], Iterable[Sequence[pa.Array]]]


def is_note(row: Row, layout: Layout, stands_apart: bool) -> bool:
    """`stands_apart`: the row is at the foot of the table, or has the wrong number of fields."""
    filled = [(index, tidy(cell)) for index, cell in enumerate(row) if cell.strip()]
    index, first = filled[0]
    if cell_kind(first) != "text" or len(layout.names) == 1 or first[0].isdigit():
        return False
    if len(filled) == 1:
        return stands_apart or (index in layout.numeric and (" " in first or bool(_NOTE.match(first))))
    numbers = sum(cell_kind(cell) == "number" for index, cell in filled if index in layout.numeric)
    marked = bool(_NOTE.match(first)) and not re.match(r"#\s?\d", first)
    return marked and (index in layout.numeric or (stands_apart and numbers < len(layout.numeric)))


def observations(
    columns: Sequence[pa.Array], layout: Layout, is_last: bool, where: str, earlier: EarlierPieces | None = None
) -> Block:
    body = _Body(columns, layout, where, earlier)
    body.remove_by_look()
    if is_last:
        body.remove_foot_notes()
    body.remove_totals()
    if not body.kept.all():
        mask = pa.array(body.kept)
        columns = [column.filter(mask) for column in columns]
    skipped = tuple(body.skipped[index] for index in sorted(body.skipped))
    return Block(dict(zip(layout.names, columns, strict=True)), int(body.kept.sum()), skipped)


class _Body:
    def __init__(self, columns: Sequence[pa.Array], layout: Layout, where: str, earlier: EarlierPieces | None) -> None:
        self.columns, self.layout, self.where, self.earlier = columns, layout, where, earlier
        self.kept = np.ones(len(columns[0]), dtype=bool)
        self.skipped: dict[int, Skipped] = {}
        self._numbers: dict[int, Array] = {}
        self._foot: list[int] = []  # the run of rows at the foot that may be summaries
        # An observation nearly always starts a numeric cell with a digit; only the others get a closer look.
        self._numeric_start = [_starts_with_digit(column) for column in columns[:_LABEL_COLUMNS]]

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.columns]

    def remove(self, index: int, skipped: Skipped | None) -> None:
        self.kept[index] = False
        if skipped:
            self.skipped[index] = skipped

    def remove_by_look(self) -> None:
        suspects = self.kept.copy()
        for position in sorted(self.layout.numeric & set(range(len(self.columns))))[:4]:
            if suspects.any():
                suspects &= ~_starts_with_digit(self.columns[position])
        for index in np.flatnonzero(suspects).tolist():
            row = self.row(index)
            if is_blank(row):
                self.remove(index, None)
            elif tuple(map(fold, row[: extent(row)])) == self.layout.header:
                self.remove(index, Skipped("header", row))
            elif is_note(row, self.layout, stands_apart=False):
                self.remove(index, Skipped("note", row))

    def remove_foot_notes(self) -> None:
        for index in np.flatnonzero(self.kept)[: -_TAIL_ROWS - 1 : -1].tolist():
            row = self.row(index)
            if is_blank(row) or is_note(row, self.layout, stands_apart=True):
                self.remove(index, None if is_blank(row) else Skipped("note", row))
                continue
            if self._label(row) or not self._foot:
                self._foot.append(index)
            if not self._label(row):
                break

    def _label(self, row: Row) -> str:
        cells = [fold(cell) for cell in row[:_LABEL_COLUMNS]]
        return next((cell for cell in cells if _LABEL.search(cell)), "")

    def _labelled_rows(self) -> list[int]:
        found = np.zeros_like(self.kept)
        for column, numeric_start in zip(self.columns, self._numeric_start, strict=False):
            if not numeric_start.all():
                pattern = rf"(^|\W)({_TOTAL})($|\W)|^\W*({_SUMMARY})\W*$"
                found |= to_numpy(pc.match_substring_regex(column, pattern, ignore_case=True))
        return np.flatnonzero(found & self.kept).tolist()

    def remove_totals(self) -> None:
        labelled = self._labelled_rows()
        group_start, cut_off = 0, None
        for index in sorted({*(labelled if len(labelled) <= _MOST_CHECKED else ()), *self._foot}):
            row = self.row(index)
            label = self._label(row)
            is_total = bool(re.search(_TOTAL, label))
            if not label:
                summary = self._share_summarised(index, 0, [np.sum], strict=True) == 1
            elif index in self._foot and self._is_unique(label, labelled, index):
                summary = self._judge_foot(index, label)
            else:
                shares = (self._share_summarised(index, top, [np.sum]) for top in {group_start, 0})
                summary = is_total and max(shares) >= 0.5
            if summary:
                self.remove(index, Skipped("total", row))
                group_start = index + 1
            elif is_total and self.earlier and not group_start:
                cut_off, group_start = index, index + 1
        # The first subtotal's group began in another piece, so it goes by whether those after it add up.
        if cut_off is not None and group_start > cut_off + 1:
            self.remove(cut_off, Skipped("total", self.row(cut_off)))

    def _is_unique(self, label: str, labelled: list[int], index: int) -> bool:
        others = (other for other in labelled if other != index and self.kept[other])
        return not any(self._label(self.row(other)) == label for other in others)

    def _judge_foot(self, index: int, label: str) -> bool:
        bare = label.strip(":=. ")
        is_bare = bool(re.fullmatch(_SUMMARY, bare)) and bare != "max"  # Max is more often a name
        needed = 0.5 if is_bare or re.search(_TOTAL, label) else 1
        if re.fullmatch(_TOTAL, bare) or self._share_summarised(index, 0, _STATISTICS) >= needed:
            return True
        if is_bare:
            what = f"The row {quoted(row_text(self.row(index)))} at the foot looks like a summary but does not add up."
            raise refusal(what, "Delete it if it is a summary, or move it up if it is an observation.", self.where)
        return False

    def _share_summarised(
        self, index: int, top: int, statistics: Sequence[Callable[[Array], float]], strict: bool = False
    ) -> float:
        """The share of the row's numbers that summarise the rows from `top` down to it. `strict` is for no label."""
        row = self.row(index)
        cells = {at: numeral for at in self.layout.numeric if at < len(row) and (numeral := read_number(tidy(row[at])))}
        above = top + np.flatnonzero(self.kept[top:index])
        if strict and (len(above) < 5 or (len(cells) == 1 and len(self.columns) == 1)):
            return 0
        dwarfs = 2 * sum(self._dwarfs(numeral, at, above[-_NEIGHBOURS:]) for at, numeral in cells.items()) >= len(cells)
        if strict and len(above) > _NEIGHBOURS and not dwarfs:
            return 0  # which spares adding up a long table for its ordinary last row
        hits = 0
        for position, numeral in cells.items():
            if strict and not self._differs_from_neighbour(numeral, position, int(above[-1])):
                return 0
            if position not in self._numbers:
                self._numbers[position] = _as_numbers(self.columns[position])
            options = [self._numbers[position][above]]
            if self.earlier and dwarfs and not top and index in self._foot:
                options.append(np.vstack([*options, *(sums[position] for sums in self._earlier_sums)]))
            hits += any(
                _summarises(numeral.under(mark), row[position], values[:, mark], statistics)
                for values in options
                for mark in (0, 1)
            )
        return hits / max(1, len(cells))

    def _differs_from_neighbour(self, numeral: Numeral, position: int, neighbour: int) -> bool:
        return numeral[:2] != (0, 0) and numeral != read_number(tidy(self.columns[position][neighbour].as_py()))

    def _dwarfs(self, numeral: Numeral, position: int, neighbours: Array) -> bool:
        start, end = (int(neighbours[0]), int(neighbours[-1]) + 1) if len(neighbours) else (0, 0)
        nearby = _as_numbers(self.columns[position][start:end])[neighbours - start]
        return not (np.abs(numeral[:2]) <= 2 * np.fmax.reduce(np.abs(nearby), axis=0, initial=0)).any()

    @cached_property
    def _earlier_sums(self) -> list[dict[int, Array]]:
        numeric = self.layout.numeric & set(range(len(self.columns)))
        pieces = self.earlier() if self.earlier else ()
        return [{at: np.nansum(_as_numbers(columns[at]), axis=0) for at in numeric} for columns in pieces]


def _as_numbers(cells: pa.Array) -> Array:
    """Under the decimal point and under the decimal comma."""
    try:
        return np.repeat(to_numpy(cells.cast(pa.float64()))[:, None], 2, axis=1)
    except pa.ArrowInvalid:
        numerals = (read_number(tidy(cell)) for cell in cells.to_pylist())
        return np.array([numeral[:2] if numeral else (np.nan,) * 2 for numeral in numerals]).reshape(-1, 2)


def _summarises(value: float, typed: str, values: Array, statistics: Sequence[Callable[[Array], float]]) -> bool:
    values = values[np.abs(values) < 1e150]
    decimals = re.search(r"[.,](\d+)\D*$", typed)
    rounding = 0.51 * 10.0 ** -len(decimals[1] if decimals else "") + 1e-9 * abs(value)
    return len(values) > 1 and any(abs(statistic(values) - value) <= rounding for statistic in statistics)


def _starts_with_digit(cells: pa.Array) -> Array:
    """After an optional minus sign. Read straight from Arrow's buffers, as this runs on every row."""
    _, offsets, data = cells.buffers()
    if not data or not len(cells):
        return np.zeros(len(cells), dtype=bool)
    bounds = np.frombuffer(offsets, dtype=np.int32)[cells.offset : cells.offset + len(cells) + 1]
    text = np.frombuffer(data, dtype=np.uint8)
    first = bounds[:-1] + (text.take(bounds[:-1], mode="clip") == ord("-"))
    return (text.take(first, mode="clip") - np.uint8(ord("0")) < 10) & (first < bounds[1:])
