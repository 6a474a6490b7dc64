"""A table with typed columns, over whose rows a function can be mapped."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from reportgen.arrays import Array, Values
from reportgen.data.column import Column
from reportgen.data.source import Source
from reportgen.data.survey import Chunk, Profile, Request, survey_piece
from reportgen.data.table import Piece, Skipped, Table
from reportgen.data.typing_rules import FileFacts, decide, needs_text
from reportgen.errors import Problems, refusal
from reportgen.formula.names import Names, fold
from reportgen.progress import counted
from reportgen.spec.schema import ColumnSpec
from reportgen.workers import Runner

T = TypeVar("T")


@dataclass(frozen=True)
class Frame:
    values: Values
    rows: Array  # the user's row numbers, from 1

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: Array | slice) -> "Frame":
        if isinstance(which, np.ndarray) and which.dtype == bool:
            return self if which.all() else self.take(np.flatnonzero(which))
        return Frame({name: column[which] for name, column in self.values.items()}, self.rows[which])

    @staticmethod
    def join(frames: Sequence["Frame"]) -> "Frame":
        values = {name: np.concatenate([frame.values[name] for frame in frames]) for name in frames[0].values}
        return Frame(values, np.concatenate([frame.rows for frame in frames]))


@dataclass(frozen=True)
class Dataset:
    columns: Mapping[str, Column]
    skipped: tuple[Skipped, ...]
    offsets: tuple[int, ...]  # the rows before each chunk, and at the end all of them
    chunks: Sequence[Any]
    runner: Runner

    @property
    def rows(self) -> int:
        return self.offsets[-1]

    def map(self, names: Sequence[str], function: Callable[[Frame], T], doing: str) -> Iterator[T]:
        on_chunk = partial(_on_frame, function, [self.columns[name] for name in names], self.offsets)
        return counted(self.runner.map(on_chunk, self.chunks), len(self.chunks), doing)


def _on_frame(function: Callable[[Frame], T], columns: list[Column], offsets: tuple[int, ...], chunk: Chunk) -> T:
    values = {column.name: column.decode(chunk.columns[column.name]) for column in columns}
    return function(Frame(values, offsets[chunk.index] + 1 + np.arange(chunk.rows)))


def column_specs(source: Source, table: Table, own: Mapping[str, ColumnSpec]) -> dict[str, ColumnSpec]:
    """The spec's settings for each column, over those that come with the data."""
    given = source.bundled.columns if source.bundled else {}
    specs = {
        name: given.get(name)
        or ColumnSpec(
            label=table.labels.get(name),
            unit=table.units.get(name),
            type="category" if name in table.categories else None,
        )
        for name in table.names
    }
    problems, names = Problems(), Names(table.names)
    for typed, settings in own.items():
        with problems.at("columns", typed):
            name = names.resolve(typed)
            specs[name] = specs[name].model_copy(update=settings.model_dump(exclude_unset=True))
    problems.raise_any()
    return specs


def load(table: Table, specs: Mapping[str, ColumnSpec], wanted: Sequence[str], runner: Runner, where: str) -> Dataset:
    """Types the wanted columns. A column's problem is recorded in it, as only its use makes that matter."""
    pieces = list(enumerate(table.pieces))

    @cache
    def marks_missing_with_na() -> bool:
        names = [name for name in dict.fromkeys(table.names) if name not in table.unnamed]
        return table.kind in ("text", "workbook") and any(
            runner.map(partial(_has_na_among_numbers, names), table.pieces)
        )

    facts = FileFacts(where, table.decimal, table.some_labels, marks_missing_with_na)
    requests = {
        name: Request(specs[name].type == "category", frozenset(map(fold, specs[name].missing or ())))
        for name in wanted
    }
    while True:
        chunks = list(counted(runner.keep(partial(survey_piece, requests), pieces), len(pieces), "Reading the data"))
        sizes, profiles, skipped = _merge(runner.map(Chunk.summary, chunks))
        columns = {name: decide(name, profiles[name], specs[name], facts) for name in requests}
        again = [name for name, column in columns.items() if needs_text(column, profiles[name])]
        if not again:
            break
        requests |= {name: replace(requests[name], as_text=True) for name in again}
    if not sum(sizes):
        raise refusal("There are no rows of data.", where=where)
    columns |= {name: replace(columns[name], unusable="unnamed") for name in table.unnamed & set(columns)}
    return Dataset(columns, table.skipped + skipped, (0, *itertools.accumulate(sizes)), chunks, runner)


def _merge(summaries: Iterator[Any]) -> tuple[list[int], dict[str, Profile], tuple[Skipped, ...]]:
    sizes: list[int] = []
    profiles: dict[str, Profile] = {}
    skipped: list[Skipped] = []
    for rows, own, left_out in summaries:
        sizes.append(rows)
        skipped += left_out
        for name, profile in own.items():
            profiles.setdefault(name, Profile()).absorb(profile)
    return sizes, profiles, tuple(skipped)


def _has_na_among_numbers(names: list[str], piece: Piece) -> bool:
    chunk = survey_piece(dict.fromkeys(names, Request()), (0, piece))
    profiles = [column.profile for column in chunk.columns.values()]
    return any(p.missing["NA"] and p.counts["number"] and not p.counts["word"] for p in profiles)
