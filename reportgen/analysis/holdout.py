"""The passes that hold out some of a model's rows. They see every row, and return triangular factors."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import TypeVar

import numpy as np

from reportgen.analysis.census import argument_moments, as_learnt
from reportgen.analysis.moments import Moments
from reportgen.analysis.passes import Passes
from reportgen.analysis.selection import Encoding
from reportgen.arrays import Array
from reportgen.data.dataset import Dataset, Frame
from reportgen.formula.expression import Call
from reportgen.regression.factor import Factor, merge_each
from reportgen.regression.fit import Fit
from reportgen.regression.folds import Fold, each_fold
from reportgen.regression.partitions import Partition

T = TypeVar("T")


@dataclass(frozen=True)
class Labeller:
    """Finds a chunk's used rows, and their labels. It is small, as it travels to every chunk."""

    encoding: Encoding
    starts: Mapping[int, int]  # from the number of each chunk's first used row to its position among all of them
    partition: Partition

    def __call__(self, frame: Frame) -> tuple[Frame, Array]:
        used = self.encoding.rows(frame)
        if not len(used):
            return used, np.empty(0, dtype=int)
        start = self.starts[int(used.rows[0])]
        return used, self.partition.labels(start, start + len(used))


def chunk_starts(passes: Passes) -> dict[int, int]:
    """For `Labeller.starts`."""
    starts, position = {}, 0
    for first, count in passes.dataset.map(passes.selection.columns, partial(_span, passes.encoding), "Counting rows"):
        if count:
            starts[first] = position
        position += count
    return starts


def _span(encoding: Encoding, frame: Frame) -> tuple[int, int]:
    rows = encoding.rows(frame).rows
    return int(rows[0]) if len(rows) else 0, len(rows)


@dataclass(frozen=True)
class Holdout:
    """A model's rows under one partition."""

    dataset: Dataset
    labeller: Labeller

    @property
    def encoding(self) -> Encoding:
        return self.labeller.encoding

    @property
    def labels(self) -> range:
        return range(self.labeller.partition.parts)

    def folds(self) -> Iterator[Fold]:
        """Every fold in turn, all in the same encoding."""
        return each_fold(self._factors, self.labels, self.encoding.no_rows())

    def fold(self, label: int) -> Fold:
        """One fold alone."""
        before, own, after = self._factors([self.labels[:label], range(label, label + 1), self.labels[label + 1 :]])
        return Fold(label, before.merge(after), own)

    def learnt_without(self, label: int) -> "Holdout":
        """The same rows, with the predictors' centres and scales learnt from those with any other label."""
        if not (calls := list(self.encoding.design.learnt)):
            return self
        chunks = self._map(partial(_training_moments, calls, label))
        learnt = as_learnt(calls, [sum(parts, Moments()) for parts in zip(*chunks, strict=True)])
        return replace(self, labeller=replace(self.labeller, encoding=replace(self.encoding, relearnt=learnt)))

    def predictable(self, label: int, fit: Fit) -> Factor:
        """The factor of those rows with this label that a fit to the others can predict."""
        return Factor.merged(self._map(partial(_predictable_factor, self.encoding, label, fit)))

    def labels_of(self, rows: Array) -> Array:
        """The labels of some used rows, which are given by their numbers."""
        numbers, labels = (np.concatenate(parts) for parts in zip(*self._map(partial(_labels_of, rows)), strict=True))
        return np.asarray(labels[np.searchsorted(numbers, rows)])

    def _factors(self, groups: Sequence[range]) -> list[Factor]:
        return reduce(merge_each, self._map(partial(_group_factors, self.encoding, groups)))

    def _map(self, function: Callable[[Frame, Array], T]) -> Iterator[T]:
        on_chunk = partial(_on_labelled, self.labeller, function)
        return self.dataset.map(self.encoding.selection.columns, on_chunk, "Holding out rows")


def _on_labelled(labeller: Labeller, function: Callable[[Frame, Array], T], frame: Frame) -> T:
    return function(*labeller(frame))


def _group_factors(encoding: Encoding, groups: Sequence[range], used: Frame, labels: Array) -> list[Factor]:
    return [encoding.factor(used.take((group.start <= labels) & (labels < group.stop))) for group in groups]


def _training_moments(calls: Sequence[Call], label: int, used: Frame, labels: Array) -> list[Moments]:
    return argument_moments(calls, None, used.take(labels != label))


def _predictable_factor(encoding: Encoding, label: int, fit: Fit, used: Frame, labels: Array) -> Factor:
    rows = used.take(labels == label)
    return encoding.factor(rows.take(np.isfinite(held_out_predictions(encoding, fit, rows))))


def _labels_of(wanted: Array, used: Frame, labels: Array) -> tuple[Array, Array]:
    found = np.isin(used.rows, wanted)
    return used.rows[found], labels[found]


def held_out_predictions(encoding: Encoding, fit: Fit, rows: Frame) -> Array:
    """NaN or infinite where the fit has none: for a level that its own rows lack, or where a term is undefined."""
    matrices = (encoding.problem(part).x for part in encoding.parts(rows))
    with np.errstate(all="ignore"):
        return np.concatenate([[], *(np.where(fit.is_estimable(x), fit.predict(x), np.nan) for x in matrices)])
