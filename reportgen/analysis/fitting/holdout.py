"""The passes that hold out some of a model's rows. They see every row, and return triangular factors."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import TypeVar

import numpy as np

from reportgen.analysis.fitting.passes import Passes
from reportgen.analysis.preparing.census import argument_moments, as_learnt
from reportgen.analysis.preparing.moments import Moments
from reportgen.analysis.preparing.selection import Encoding
from reportgen.arrays import Array
from reportgen.data.dataset import Dataset, Frame
from reportgen.formula.expression import Call, Learnt
from reportgen.regression.factor import QrFactor, merge_each
from reportgen.regression.fit import Fit
from reportgen.regression.folds import Fold, each_fold, factors_in_a_pass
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

    def relearnt(self, learnt: Learnt) -> "Holdout":
        """The same rows, with other centres and scales for the predictors."""
        return replace(self, labeller=replace(self.labeller, encoding=replace(self.encoding, relearnt=learnt)))

    def predictable(self, label: int, fit: Fit) -> QrFactor:
        """The factor of those rows with this label that a fit to the others can predict."""
        return self._over_rows(partial(_predictable_factor, self.encoding, label, fit), QrFactor.merge)

    def labels_of(self, rows: Array) -> Array:
        """The labels of some used rows, which are given by their numbers."""
        numbers, labels = self._over_rows(partial(_labels_of, rows), lambda *both: np.hstack(both))
        return np.asarray(labels[np.searchsorted(numbers, rows)])

    def _factors(self, groups: Sequence[range]) -> list[QrFactor]:
        return self._over_rows(partial(_group_factors, self.encoding, groups), merge_each)

    def _over_rows(self, function: Callable[[Frame, Array], T], merge: Callable[[T, T], T]) -> T:
        return _in_one_pass([(self, function)], merge)[0]


def separate_folds(wanted: Sequence[tuple[Holdout, int]]) -> Iterator[tuple[Holdout, Fold]]:
    """For each holdout of one model, the fold with that label, encoded as its own training rows teach.

    Such folds share no factors, but as many as the memory allows share a pass.
    """
    size = factors_in_a_pass(wanted[0][0].encoding.no_rows()) // 2
    for start in range(0, len(wanted), size):
        batch = _with_own_centres(wanted[start : start + size])
        sides = _in_one_pass([(own, partial(_both_sides, own.encoding, label)) for own, label in batch], merge_each)
        for (holdout, label), (training, held_out) in zip(batch, sides, strict=True):
            yield holdout, Fold(label, training, held_out)


def _with_own_centres(wanted: Sequence[tuple[Holdout, int]]) -> Sequence[tuple[Holdout, int]]:
    if not (calls := list(wanted[0][0].encoding.design.learnt)):
        return wanted
    jobs = [(holdout, partial(_training_moments, calls, label)) for holdout, label in wanted]
    moments = _in_one_pass(jobs, lambda earlier, later: list(map(operator.add, earlier, later)))
    pairs = zip(wanted, moments, strict=True)
    return [(holdout.relearnt(as_learnt(calls, own)), label) for (holdout, label), own in pairs]


def _in_one_pass(jobs: Sequence[tuple[Holdout, Callable[[Frame, Array], T]]], merge: Callable[[T, T], T]) -> list[T]:
    first = jobs[0][0]
    on_chunk = partial(_on_each_labelled, [(holdout.labeller, function) for holdout, function in jobs])
    chunks = first.dataset.map(first.encoding.selection.columns, on_chunk, "Holding out rows")
    return reduce(lambda earlier, later: list(map(merge, earlier, later)), chunks)


def _on_each_labelled(jobs: Sequence[tuple[Labeller, Callable[[Frame, Array], T]]], frame: Frame) -> list[T]:
    return [function(*labeller(frame)) for labeller, function in jobs]


def _group_factors(encoding: Encoding, groups: Sequence[range], used: Frame, labels: Array) -> list[QrFactor]:
    return [encoding.factor(used.take((group.start <= labels) & (labels < group.stop))) for group in groups]


def _both_sides(encoding: Encoding, label: int, used: Frame, labels: Array) -> list[QrFactor]:
    return [encoding.factor(used.take(labels != label)), encoding.factor(used.take(labels == label))]


def _training_moments(calls: Sequence[Call], label: int, used: Frame, labels: Array) -> list[Moments]:
    return argument_moments(calls, used.take(labels != label))


def _predictable_factor(encoding: Encoding, label: int, fit: Fit, used: Frame, labels: Array) -> QrFactor:
    rows = used.take(labels == label)
    return encoding.factor(rows.take(np.isfinite(held_out_predictions(encoding, fit, rows))))


def _labels_of(wanted: Array, used: Frame, labels: Array) -> Array:
    found = np.isin(used.rows, wanted)
    return np.array([used.rows[found], labels[found]])


def held_out_predictions(encoding: Encoding, fit: Fit, rows: Frame) -> Array:
    """NaN or infinite where the fit has none: for a level that its own rows lack, or where a term is undefined."""
    matrices = (encoding.system(part).x for part in encoding.parts(rows))
    with np.errstate(all="ignore"):
        return np.concatenate([[], *(np.where(fit.is_estimable(x), fit.predict(x), np.nan) for x in matrices)])
