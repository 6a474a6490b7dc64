"""A table with typed columns, over whose rows a function can be mapped."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import numpy as np

from reportgen.arrays import Array, Values
from reportgen.data.chunks import Chunk
from reportgen.data.column import Column
from reportgen.data.rows import Aside
from reportgen.progress import counted
from reportgen.workers import Runner

T = TypeVar("T")


@dataclass(frozen=True)
class Frame:
    """Some rows as numbers, by column, with the numbers of the rows."""

    values: Values
    rows: Array  # the user's row numbers, from 1
    texts: Values = field(default_factory=dict)  # only in the frames that `Dataset.map` gives

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: Array | slice) -> "Frame":
        """Some of the rows, by a mask, by positions or by a slice."""
        if isinstance(which, np.ndarray) and which.dtype == bool:
            return self if which.all() else self.take(np.flatnonzero(which))
        return Frame({name: column[which] for name, column in self.values.items()}, self.rows[which])

    @staticmethod
    def join(frames: Sequence["Frame"]) -> "Frame":
        """The rows of these frames, end to end."""
        values = {name: np.concatenate([frame.values[name] for frame in frames]) for name in frames[0].values}
        return Frame(values, np.concatenate([frame.rows for frame in frames]))


@dataclass(frozen=True)
class Dataset:
    """The typed columns, and the chunks of observations that a runner holds."""

    columns: Mapping[str, Column]
    aside: tuple[Aside, ...]
    offsets: tuple[int, ...]  # the rows before each chunk, and at the end all of them
    chunks: Sequence[Any]
    runner: Runner

    @property
    def rows(self) -> int:
        """The number of observations, with those that the spec drops."""
        return self.offsets[-1] - sum(len(aside.rows) for aside in self.aside if aside.reason != "dropped")

    def map(
        self, names: Sequence[str], function: Callable[[Frame], T], doing: str, spelt: Sequence[str] = ()
    ) -> Iterator[T]:
        """Calls the function on each chunk's rows. `spelt` are the categories among them whose text is wanted too."""
        on_chunk = partial(_on_frame, function, [self.columns[name] for name in names], spelt, self.offsets)
        return counted(self.runner.map(on_chunk, self.chunks), len(self.chunks), doing)


def _on_frame(
    function: Callable[[Frame], T], columns: list[Column], spelt: Sequence[str], offsets: tuple[int, ...], chunk: Chunk
) -> T:
    values = {column.name: column.decode(chunk.columns[column.name]) for column in columns}
    texts = {column.name: column.spellings(chunk.columns[column.name]) for column in columns if column.name in spelt}
    positions = np.arange(len(chunk.positions)) if isinstance(chunk.positions, range) else chunk.positions
    return function(Frame(values, offsets[chunk.index] + 1 + positions, texts))
