"""Finds the rows that summarise other rows. A label alone is not enough: the numbers must bear it out."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.data.layout import Layout
from reportgen.data.numbers import Numeral, read_number
from reportgen.data.table import row_at, row_text, starts_with_digit, to_numpy
from reportgen.errors import Refusal, quoted, refusal
from reportgen.formula.names import fold, tidy

Statistics = Sequence[Callable[[Array], Any]]
# Reads the observations above this piece of a large file. Only a total at the foot needs them.
EarlierPieces = Callable[[], Iterable[Sequence[pa.Array]]]

TAIL_ROWS = 30
_TOTAL = r"(grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|suma|somme|итого|всего|合计|合計"
_SUM: Statistics = (np.sum,)
_BY_LABEL: dict[str, Statistics] = {
    _TOTAL: (np.sum, np.mean),  # a row of totals often averages the columns that cannot be added
    "averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio": (np.mean,),
    "overall|all": (np.sum, np.mean),
    "median": (np.median,),
    "min(imum)?": (np.min,),
    "max(imum)?": (np.max,),
    "count": (len,),
    r"sd|stdev|std\.?( ?dev\.?)?|standard deviation": (np.std, partial(np.std, ddof=1)),
    "variance": (np.var, partial(np.var, ddof=1)),
}
_SUMMARY = "|".join(list(_BY_LABEL)[1:])
_LABEL = re.compile(rf"(?:^|\W)({_TOTAL}|{_SUMMARY})(?:$|\W)")
# These count only below a row that is known to be a summary.
_FURTHER = re.compile(r"standard|std|s\.?e\.?m?$|skew|kurt|corr|range|mode|variance|q[123]$|quartile|iqr|\d%|^n$|^cv$")
_ALSO_NAMES = re.compile("max|min|all|average|mean|median")  # of people, or of ratings
_LABEL_COLUMNS = 3
_MOST_CHECKED = 2_000  # more rows than this with such a label are a level, not totals
_NEIGHBOURS = 200


class Totals:
    """`kept` marks the piece's rows that are still observations, and is updated."""

    def __init__(
        self, columns: Sequence[pa.Array], layout: Layout, kept: Array, where: str, earlier: EarlierPieces | None
    ) -> None:
        self.columns, self.kept, self.where, self.earlier = columns, kept, where, earlier
        self.numeric = sorted(layout.numeric & set(range(len(columns))))
        self._numbers: dict[int, Array] = {}

    def remove(self, is_last: bool) -> list[int]:
        before, labelled = self.kept.copy(), self._labelled_rows()
        self._remove_subtotals(labelled)
        if is_last:
            self._remove_foot(labelled)
        if not self.earlier and len(rows := np.flatnonzero(self.kept)):
            first, is_total = int(rows[0]), bool(re.search(_TOTAL, self.label(int(rows[0]))))
            self.kept[first] = not (self._is_bare_sum(first, rows[1:]) or (is_total and self._dwarfs(first, rows[1:])))
        return np.flatnonzero(before & ~self.kept).tolist()

    def label(self, index: int, pattern: re.Pattern[str] = _LABEL) -> str:
        cells = map(fold, row_at(self.columns[:_LABEL_COLUMNS], index))
        return next((cell.strip(":=. ") for cell in cells if pattern.search(cell)), "")

    def _labelled_rows(self) -> list[int]:
        found = np.zeros_like(self.kept)
        for column in self.columns[:_LABEL_COLUMNS]:
            if not starts_with_digit(column).all():
                pattern = rf"(^|\W)({_TOTAL})($|\W)|^\W*({_SUMMARY})\W*$"
                found |= to_numpy(pc.match_substring_regex(column, pattern, ignore_case=True))
        return np.flatnonzero(found & self.kept).tolist()

    def _between(self, start: int, end: int) -> Array:
        return start + np.flatnonzero(self.kept[start:end])

    def _remove_subtotals(self, labelled: list[int]) -> None:
        """Each adds up the group above it or below it, or all the rows above."""
        totals = [i for i in labelled if re.search(_TOTAL, self.label(i))] if len(labelled) <= _MOST_CHECKED else []
        edges = [-1, *totals, len(self.kept)]
        for previous, index, following in zip(edges, totals, edges[2:], strict=False):
            spans = ((previous + 1, index), (0, index), (index + 1, following))
            self.kept[index] = not any(self._share(index, self._between(*span), _SUM) >= 0.5 for span in spans)
        # The first one's group may have begun in another piece, so it goes by whether those after it add up.
        if self.earlier and len(totals) > 1 and not self.kept[totals[1:]].any():
            self.kept[totals[0]] = False

    def _remove_foot(self, labelled: list[int]) -> None:
        tail = np.flatnonzero(self.kept)[-TAIL_ROWS:].tolist()
        labels = {index: self.label(index) for index in tail}
        used_above = {self.label(index) for index in labelled[:_MOST_CHECKED] if self.kept[index] and index < tail[0]}
        in_summaries = False
        for index, label in labels.items():
            at_foot = all(labels[later] for later in tail if later > index)
            is_unique = label and label not in used_above and list(labels.values()).count(label) == 1
            if in_summaries and not (label or self.label(index, _FURTHER)):
                raise self._refusal(index, "stands below a row of averages or other summaries")
            if in_summaries or (is_unique and self._is_summary(index, label, at_foot)):
                in_summaries = in_summaries or not re.search(_TOTAL, label)
                self.kept[index] = False
            elif at_foot and not label:
                self.kept[index] = not self._is_bare_sum(index, self._between(0, index))

    def _is_summary(self, index: int, label: str, at_foot: bool) -> bool:
        above, is_total = self._between(0, index), bool(re.search(_TOTAL, label))
        is_bare = bool(re.fullmatch(f"{_TOTAL}|{_SUMMARY}", label))
        named = [one for words, own in _BY_LABEL.items() if re.search(rf"(^|\W)({words})($|\W)", label) for one in own]
        if not at_foot:
            is_telling = is_bare and len(above) >= 5 and len(self._cells(index)) > 1
            return is_telling and label not in ("max", "min", "all") and self._share(index, above, named) == 1
        if is_total and is_bare and self._dwarfs(index, above):
            return True  # even if rows were deleted after it was added up
        share = self._share(index, above, named, reads_earlier=True)
        if share == 1 or (is_total and self._share(index, above, _SUM, reads_earlier=True) >= 0.5):
            return True
        # Above this piece are rows that an average would also cover, so in a large file it cannot be checked.
        if is_bare and (share > 0.5 or not _ALSO_NAMES.fullmatch(label) or self.earlier):
            raise self._refusal(index, "looks like a summary but does not add up")
        return False

    def _is_bare_sum(self, index: int, rows: Array) -> bool:
        """With no label to go by, every number must be its column's sum."""
        # In a short series such as 0, 5, 10, 15, 20, 50 the last value may be the sum by chance, but is not far out.
        times = 3 if len(rows) < 10 else 2 if len(rows) > _NEIGHBOURS else 0
        if len(rows) < 5 or len(self.columns) == 1 or (times and not self._dwarfs(index, rows, times)):
            return False
        cells, neighbour = self._cells(index), self._cells(int(rows[-1]))
        if any(numeral[:2] == (0, 0) or numeral == neighbour.get(position) for position, numeral in cells.items()):
            return False
        return self._share(index, rows, _SUM, reads_earlier=True) == 1

    def _refusal(self, index: int, what: str) -> Refusal:
        fix = "Delete it if it is a summary, or move it up if it is an observation."
        return refusal(f"The row {quoted(row_text(row_at(self.columns, index)))} {what}.", fix, self.where)

    def _cells(self, index: int) -> dict[int, Numeral]:
        numerals = ((position, read_number(tidy(self.columns[position][index].as_py()))) for position in self.numeric)
        return {position: numeral for position, numeral in numerals if numeral}

    def _share(self, index: int, rows: Array, statistics: Statistics, reads_earlier: bool = False) -> float:
        """The share of the row's numbers that are one of these statistics of the rows."""
        cells, hits = self._cells(index), 0
        carried = self._earlier_sums if reads_earlier and self.earlier and self._dwarfs(index, rows) else []
        for position, numeral in cells.items():
            if position not in self._numbers:
                self._numbers[position] = _as_numbers(self.columns[position])
            values = np.vstack([self._numbers[position][rows], *(sums[position] for sums in carried)])
            typed = self.columns[position][index].as_py()
            hits += any(_summarises(numeral.under(mark), typed, values[:, mark], statistics) for mark in (0, 1))
        return hits / max(1, len(cells))

    def _dwarfs(self, index: int, rows: Array, times: float = 2) -> bool:
        """Whether most of the row's numbers are far larger than those of the nearest of these rows."""
        cells, far = self._cells(index), 0
        if not len(rows):
            return False
        near = rows[:_NEIGHBOURS] if rows[0] > index else rows[-_NEIGHBOURS:]
        for position, numeral in cells.items():
            nearby = _as_numbers(self.columns[position][int(near[0]) : int(near[-1]) + 1])[near - near[0]]
            far += not (np.abs(numeral[:2]) <= times * np.fmax.reduce(np.abs(nearby), axis=0, initial=0)).any()
        return 2 * far >= len(cells)

    @cached_property
    def _earlier_sums(self) -> list[dict[int, Array]]:
        pieces = self.earlier() if self.earlier else ()
        return [{at: np.nansum(_as_numbers(columns[at]), axis=0) for at in self.numeric} for columns in pieces]


def _as_numbers(cells: pa.Array) -> Array:
    """Under the decimal point and under the decimal comma."""
    try:
        return np.repeat(to_numpy(cells.cast(pa.float64()))[:, None], 2, axis=1)
    except pa.ArrowInvalid:
        numerals = (read_number(tidy(cell)) for cell in cells.to_pylist())
        return np.array([numeral[:2] if numeral else (np.nan,) * 2 for numeral in numerals]).reshape(-1, 2)


def _summarises(value: float, typed: str, values: Array, statistics: Sequence[Callable[[Array], Any]]) -> bool:
    values = values[np.abs(values) < 1e150]
    decimals = re.search(r"[.,](\d+)\D*$", typed)
    rounding = 0.51 * 10.0 ** -len(decimals[1] if decimals else "") + 1e-9 * abs(value)
    return len(values) > 1 and any(abs(statistic(values) - value) <= rounding for statistic in statistics)
