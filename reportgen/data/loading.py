"""From a table to a data set. A clean file is read once; a piece is read again when rows or types change."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from operator import attrgetter
from typing import Any

import numpy as np

from reportgen.arrays import Array
from reportgen.data.chunks import Digest, Surveyor, count_decimals
from reportgen.data.column import Column
from reportgen.data.column_types import decide
from reportgen.data.dataset import Dataset
from reportgen.data.row_names import unknown_name
from reportgen.data.rows import Aside, RowChoices, Rows, is_name
from reportgen.data.runs import FIRST_ROWS, unlabelled_subtotals
from reportgen.data.source import Source
from reportgen.data.survey import Profile, Request
from reportgen.data.suspects import Suspects
from reportgen.data.table import CellBlock, Mark, RawTable
from reportgen.errors import Problems, at, refusal
from reportgen.formula.names import Names, fold
from reportgen.progress import counted
from reportgen.spec.schema import ColumnSpec
from reportgen.workers import Runner

_MOST_WITNESSES = 8
_PLAINLY_DECIMAL = 0.2  # the share of a column's cells


def column_specs(source: Source, table: RawTable, own: Mapping[str, ColumnSpec]) -> dict[str, ColumnSpec]:
    """The spec's settings for each column, over those that come with the data."""
    given, empty = source.bundled.columns if source.bundled else {}, ColumnSpec()
    specs = {name: given.get(name) or empty.model_copy(update=table.settings.get(name)) for name in table.names}
    problems, names = Problems(), Names(table.names)
    for typed, settings in own.items():
        with problems.at("columns", typed):
            name = names.resolve(typed)
            specs[name] = specs[name].model_copy(update=settings.model_dump(exclude_unset=True))
    problems.raise_any()
    return specs


def load(table: RawTable, specs: Mapping[str, ColumnSpec], choices: RowChoices, runner: Runner, where: str) -> Dataset:
    """The data set of a table: its rows settled, and those columns typed that have specs."""
    reader = _Reader(table, specs, choices, runner, where)
    rows = Rows(reader.offsets[-1], reader.marks(), choices, reader.look_up, where)
    reader.leave_out(rows.not_data())
    columns = reader.columns()
    if (suspects := reader.suspects()) and (totals := rows.totals(suspects, reader.left_out)):
        reader.leave_out(totals)
        columns = reader.columns()
    if len(reader.left_out) == rows.count:
        raise refusal("There are no rows of data.", where=where)
    rows.refuse_subtotals(reader.unlabelled_subtotals())
    return Dataset(columns, tuple(reader.aside), reader.offsets, reader.chunks, runner)


class _Reader:
    """Surveys a table's pieces, and again those whose rows or types turn out otherwise."""

    def __init__(
        self, table: RawTable, specs: Mapping[str, ColumnSpec], choices: RowChoices, runner: Runner, where: str
    ) -> None:
        self.table, self.specs, self.runner, self.where = table, specs, runner, where
        self.requests = {name: _request(spec) for name, spec in specs.items()}
        numeric = (name for name in dict.fromkeys(table.numeric) if name in specs or name not in table.unnamed)
        witnesses = sorted(numeric, key=lambda name: name not in specs)[:_MOST_WITNESSES]
        names = (name for name in table.textual if name not in table.numeric and name not in table.unnamed)
        row_names: dict[Mark, list[str]] = {"drop": choices.names("drop"), "keep": choices.names("keep")}
        # What stands apart at the right are remarks and sums of the user's own, beside the rows and not about them.
        pairs = itertools.pairwise(("", *table.textual))
        labelled = [name for before, name in pairs if not {before, name} <= table.unnamed]
        self.surveyor = Surveyor(self.requests, witnesses, table.textual, labelled, next(names, None), row_names)
        self.file_uses = cache(self._file_uses)
        self.aside: list[Aside] = []
        self.left_out = np.empty(0, dtype=int)
        self.chunks: list[Any] = [None] * len(table.pieces)
        self.digests: list[Digest] = list(self.chunks)
        self.offsets = (0,) * (len(table.pieces) + 1)
        self._survey(range(len(table.pieces)))
        self.offsets = (0, *itertools.accumulate(found.size for found in self.digests))
        seen = {name for found in self.digests for name in found.names_found}
        for mark in row_names:
            if absent := [name for name in choices.entries(mark) if is_name(name) and fold(name) not in seen]:
                with at(f"{mark}_rows"):
                    raise unknown_name(absent[0], table)

    def _survey(self, indices: Sequence[int]) -> None:
        by_piece = np.split(self.left_out, np.searchsorted(self.left_out, self.offsets[1:-1], "right"))
        work = [(index, self.table.pieces[index], by_piece[index] - self.offsets[index] - 1) for index in indices]
        surveyor = replace(self.surveyor, requests=dict(self.requests))
        chunks = list(counted(self.runner.keep(surveyor, work), len(work), "Reading the data"))
        for index, chunk, found in zip(indices, chunks, self.runner.map(attrgetter("digest"), chunks), strict=True):
            self.chunks[index], self.digests[index] = chunk, found

    def leave_out(self, more: Sequence[Aside]) -> None:
        if more:
            rows = np.concatenate([aside.rows for aside in more])
            self.aside += more
            self.left_out = np.union1d(self.left_out, rows)
            self._survey(np.unique(np.searchsorted(self.offsets, rows) - 1).tolist())

    def marks(self) -> dict[Mark, Array]:
        pairs = list(zip(self.digests, self.offsets, strict=False))
        return {
            kind: np.concatenate([found.marks[kind] + offset + 1 for found, offset in pairs if kind in found.marks])
            for kind in {kind for found in self.digests for kind in found.marks}
        }

    def suspects(self) -> Suspects | None:
        pairs = zip((found.suspects for found in self.digests), self.offsets, strict=False)
        parts = [replace(part, rows=part.rows + offset + 1) for part, offset in pairs if part]
        return Suspects.join(parts) if parts else None

    def unlabelled_subtotals(self) -> Array:
        def numbers() -> Array:
            return np.vstack([found.numbers for found in self.digests])

        if len(self.surveyor.witnesses) < 2 or not len(unlabelled_subtotals(numbers()[:FIRST_ROWS])):
            return self.left_out[:0]
        self.surveyor = replace(self.surveyor, first_rows=None)
        self._survey(range(len(self.chunks)))
        return np.setdiff1d(np.arange(1, self.offsets[-1] + 1), self.left_out)[unlabelled_subtotals(numbers())]

    def look_up(self, row: int) -> tuple[CellBlock, int]:
        index = int(np.searchsorted(self.offsets, row)) - 1
        names = [name for name in self.table.names if name in {*self.table.textual, *self.table.numeric}]
        return self.table.pieces[index].read(names), int(row) - self.offsets[index] - 1

    def columns(self) -> dict[str, Column]:
        columns, again = {}, {}
        for name, request in self.requests.items():
            profile = Profile()
            for found, offset in zip(self.digests, self.offsets, strict=False):
                profile.absorb(found.profiles[name], offset)
            column = decide(name, profile, self.specs[name], self.table, self.file_uses)
            if problem := column.problem:
                column = replace(column, problem=replace(problem, where=f"{self.where}, {problem.where}"))
            columns[name] = column
            if not request.as_text and _took_for_numbers(column, profile):
                again[name] = replace(request, as_text=True)
        if not again:
            return columns
        self.requests |= again
        self._survey(range(len(self.chunks)))
        return self.columns()

    def _file_uses(self, mark: str) -> bool:
        filled, decimal = Counter[str](), Counter[str]()
        count = partial(count_decimals, self.table.textual, mark)
        for own_filled, own_decimal in self.runner.map(count, self.table.pieces):
            filled += own_filled
            decimal += own_decimal
        return any(decimal[name] > _PLAINLY_DECIMAL * filled[name] for name in decimal)


def _request(spec: ColumnSpec) -> Request:
    missing, zero = (frozenset(map(fold, cells or ())) for cells in (spec.missing, spec.zero))
    return Request(spec.type == "category", spec.type == "date", missing, zero)


def _took_for_numbers(column: Column, profile: Profile) -> bool:
    """Whether the survey read cells as plain numbers that turn out to mean something else."""
    if column.kind == "number":
        return column.convention == 1 and "plain point" in profile.seen
    return bool(profile.counts["plain"] and (column.is_category or profile.counts["number"]))
