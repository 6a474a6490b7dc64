"""Decides, for the whole table at once, which rows are observations. What is doubtful is refused."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.arrays import Array
from reportgen.data.suspects import Suspects
from reportgen.data.table import CellBlock, Mark
from reportgen.data.totals import find_summaries
from reportgen.errors import Problem, Refusal, at, quoted, refusal
from reportgen.formula.names import fold, tidy

_NUMBERS = re.compile(r"(\d{1,12})(?: ?(?:[-–:]|\.\.|to) ?(\d{1,12}))?")
_MOST_LISTED = 100
_NONE = np.empty(0, dtype=int)


class DoubtfulRows(Refusal):
    """A refusal that carries the entries for `drop_rows` and for `keep_rows` that would settle it."""

    drop: Sequence[str] = ()
    keep: Sequence[str] = ()


@dataclass(frozen=True)
class RowChoices:
    """The spec's `drop_rows` and `keep_rows`, and its filter, whose levels are wanted whatever they are called."""

    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    filter: str = ""

    def entries(self, mark: Mark) -> Sequence[str]:
        """What the spec lists under `drop_rows` or under `keep_rows`."""
        return self.drop if mark == "drop" else self.keep

    def names(self, mark: Mark) -> list[str]:
        """The entries that are not numbers or ranges, folded."""
        return [fold(entry) for entry in self.entries(mark) if is_name(entry)]


@dataclass(frozen=True)
class Aside:
    """Rows that are not observations."""

    reason: Literal["dropped", "header", "note", "total"]
    rows: Array
    labels: Sequence[str] = ()  # of the first few totals


@dataclass(frozen=True)
class Rows:
    """A table's rows, and what marks them. Each one below the header that is not empty has a number, from 1."""

    count: int
    marks: Mapping[Mark, Array]  # the numbers of the rows of each kind
    choices: RowChoices
    look_up: Callable[[int], tuple[CellBlock, int]]  # reads a row's piece again, and gives its position there
    where: str

    def _marked(self, *kinds: Mark) -> Array:
        return np.unique(np.concatenate([self.marks.get(kind, _NONE) for kind in kinds]))

    def _has_any(self, rows: Array | int, kind: Mark) -> bool:
        return bool(np.isin(rows, self.marks.get(kind, _NONE)).any())

    def _chosen(self, mark: Mark) -> Array:
        with at(f"{mark}_rows"):
            return np.union1d(self._marked(mark), numbered(self.choices.entries(mark), self.count))

    def _cells(self, row: int) -> list[str]:
        block, position = self.look_up(row)
        cells = (cells[position].as_py() for cells in block.columns.values())
        return [tidy(str(cell)) for cell in cells if cell not in ("", None)]

    def _text(self, row: int) -> str:
        return quoted(", ".join(self._cells(row)))

    def not_data(self) -> list[Aside]:
        """The rows that the spec drops, repeated headers and notes."""
        dropped, kept = self._chosen("drop"), self._chosen("keep")
        if len(both := np.intersect1d(dropped, kept)):
            raise Refusal(Problem(f"Row {both[0]} is in `drop_rows` too.", "Keep it in one.", key=("keep_rows",)))
        headers = np.setdiff1d(self._marked("header"), dropped)
        notes = np.setdiff1d(self._marked("note"), np.union1d(dropped, kept))
        wordy = np.setdiff1d(self._marked("header", "note", "lone", "words"), dropped)
        breaks: list[tuple[int, int, int]] = []
        for run in np.split(wordy, np.flatnonzero(np.diff(wordy) > 1) + 1) if len(wordy) else ():
            end = int(min([*(start - 1 for start in self._marked("start") if start > run[0]), self.count]))
            is_at_foot = np.isin(np.arange(run[-1] + 1, min(end, run[-1] + len(dropped) + 1) + 1), dropped).all()
            is_settled = np.isin([*run, run[-1] + 1], kept).any() or run[0] - 1 == np.searchsorted(dropped, run[0])
            if is_at_foot or is_settled:
                own = run if is_at_foot else np.intersect1d(run, self._marked("words"))
                notes = np.union1d(notes, np.setdiff1d(own, np.union1d(kept, headers)))
            elif len(breaks) < _MOST_LISTED and self._starts_a_table(run, has_headings=wordy[0] == 1):
                breaks.append((run[0], run[-1] + 1, end))
        if breaks:
            (first, _, end), continued = breaks[0], [str(row) for _, row, _ in breaks]
            what = f"Row {first}, {self._text(first)}, seems to start a second table."
            fix = "To use only the first, add {}. If the same table goes on below it, add {}."
            raise self._doubt(what, fix, [f"{first}-{end}"], continued)
        if len(misfits := np.setdiff1d(self._marked("misfit"), dropped)):
            block, position = self.look_up(misfits[0])
            problem = block.explain_misfit(position) if block.explain_misfit else Problem("A row does not fit.")
            line = f" To leave it out, add {self._line('drop', [str(misfits[0])])}." if len(misfits) == 1 else ""
            raise Refusal(replace(problem, fix=problem.fix + line))
        found = (Aside("dropped", dropped), Aside("header", headers), Aside("note", notes))
        return [aside for aside in found if len(aside.rows)]

    def _starts_a_table(self, run: Array, has_headings: bool) -> bool:
        """With a header of its own, or with a title after an empty row or like the one that the first table has."""
        after_gap, has_header, has_words = (self._has_any(run, kind) for kind in ("gap", "header", "words"))
        is_heading = has_headings and self._has_any(1, "lone") and self._has_any(run[0], "lone")
        has_title = after_gap and (has_header or not re.match(r'"(#|//)', self._text(run[0])))
        return bool(has_title or has_words or is_heading or (has_header and len(run) > 1))

    def totals(self, suspects: Suspects, earlier: Array) -> list[Aside]:
        """The rows that are summaries of others. `earlier` are the rows that are already left out."""
        wanted = list(filter(self._is_asked_for, set(suspects.labels)))
        kept = np.union1d(self._chosen("keep"), suspects.rows[np.isin(suspects.labels, wanted)])
        summaries, doubtful = find_summaries(suspects, self._marked("gap") - 1, self._marked("start") - 1, kept)
        if len(doubtful := np.setdiff1d(doubtful, earlier)):
            labels = set(suspects.labels[np.isin(suspects.rows, doubtful)])
            is_by_label = len(doubtful) > 3 and np.isin(suspects.labels, list(labels - {""})).sum() == len(doubtful)
            above = doubtful[0] - 1
            why = f" It stands below the summary {self._text(above)}." if above in summaries else ""
            raise self._doubt_of_summaries(doubtful, sorted(labels - {""}) if is_by_label else [], why)
        labels_found = suspects.labels[np.isin(suspects.rows, summaries[:12])].tolist()
        return [Aside("total", summaries, labels_found)] if len(summaries) else []

    def refuse_subtotals(self, found: Array) -> None:
        """Refuses these rows, which add up their neighbours, unless the spec wants them."""
        if len(found := np.setdiff1d(found, self._chosen("keep"))):
            shared = set.intersection(*(set(self._cells(row)) for row in found[:: 1 + len(found) // 8]))
            names = [cell for cell in sorted(shared) if not _NUMBERS.match(cell)] if len(found) > _MOST_LISTED else []
            if not any(map(self._is_asked_for, shared)):
                raise self._doubt_of_summaries(found, names[:1], " It is the sum or the mean of the rows beside it.")

    def _is_asked_for(self, level: str) -> bool:
        return bool(level and re.search(rf"=\W*{re.escape(fold(level))}\b", fold(self.choices.filter)))

    def _doubt_of_summaries(self, rows: Array, names: Sequence[str], why: str) -> DoubtfulRows:
        others = f" and {len(rows) - 1:,} more like it," if len(rows) > 1 else ""
        what = f"Row {rows[0]}, {self._text(rows[0])},{others} could be a summary or an observation.{why}"
        entries = names or list(map(str, rows[: 20 * _MOST_LISTED]))
        return self._doubt(what, "If it is a summary, add {}; if it is an observation, {}.", entries, entries)

    def _doubt(self, what: str, fix: str, drop: Sequence[str], keep: Sequence[str]) -> DoubtfulRows:
        error = DoubtfulRows(Problem(what, fix.format(self._line("drop", drop), self._line("keep", keep)), self.where))
        error.drop, error.keep = drop, keep
        return error

    def _line(self, mark: Mark, entries: Sequence[str]) -> str:
        """With what the spec already has under that key."""
        return f"`{rows_line(mark, [*self.choices.entries(mark), *entries])}`"


def numbered(entries: Sequence[str], count: int) -> Array:
    """The rows that the numbers and ranges among the entries stand for, in a table of so many."""
    found = [_NONE]
    for match in filter(None, map(_NUMBERS.fullmatch, entries)):
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last <= count:
            raise refusal(f"There is no row {match[0]}.", f"The rows below the header are 1 to {count}.")
        found.append(np.arange(first, last + 1))
    return np.concatenate(found)


def is_name(entry: str) -> bool:
    """Whether an entry is other than a number or a range."""
    return not _NUMBERS.fullmatch(entry)


def runs_of(rows: Array) -> list[tuple[int, int]]:
    """The first and the last of each run of consecutive numbers, among some that are in order."""
    ends = np.flatnonzero(np.diff(rows) > 1)
    return list(zip(rows[np.r_[0, ends + 1]].tolist(), rows[np.r_[ends, -1]].tolist(), strict=True))


def rows_line(mark: str, entries: Sequence[str]) -> str:
    """The line of a spec that drops or keeps these rows."""
    return f"{mark}_rows: [{', '.join(entry if _NUMBERS.fullmatch(entry) else quoted(entry) for entry in entries)}]"
