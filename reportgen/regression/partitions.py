"""Deals rows into folds, or into test and training rows, by their positions alone."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Array

TEST, TRAINING = 0, 1  # the labels of a split
_BLOCK_ROWS = 200_000  # shuffled together, so that a chunk finds its labels without those of all the other rows


@dataclass(frozen=True)
class Partition(ABC):
    """A random label, from 0 to `parts` − 1, for each of `n` rows."""

    n: int
    parts: int
    bits: np.random.PCG64  # only copies of it are drawn from

    def labels(self, start: int, stop: int) -> Array:
        """The labels of the rows at these positions, of which there is at least one."""
        blocks = range(start // _BLOCK_ROWS, (stop - 1) // _BLOCK_ROWS + 1)
        skipped = blocks.start * _BLOCK_ROWS
        return np.concatenate([self._shuffled(block) for block in blocks])[start - skipped : stop - skipped]

    def _shuffled(self, block: int) -> Array:
        labels = self._in_order(block * _BLOCK_ROWS, min(self.n, (block + 1) * _BLOCK_ROWS))
        np.random.Generator(self.bits.jumped(block) if block else deepcopy(self.bits)).shuffle(labels)
        return labels

    @abstractmethod
    def _in_order(self, start: int, stop: int) -> Array:
        """A block's share of the labels, before it is shuffled."""


class _Folds(Partition):
    def _in_order(self, start: int, stop: int) -> Array:
        return np.arange(start, stop) % self.parts


@dataclass(frozen=True)
class _Split(Partition):
    test_rows: int

    def _in_order(self, start: int, stop: int) -> Array:
        share = stop * self.test_rows // self.n - start * self.test_rows // self.n
        return np.repeat([TEST, TRAINING], [share, stop - start - share])


def random_folds(n: int, folds: int, seed: int) -> Partition:
    """Folds whose sizes differ by one row at most. There are no more of them than rows."""
    return _Folds(n, min(folds, n), np.random.PCG64([seed, 1]))


def random_splits(n: int, test_fraction: float, seed: int) -> Iterator[Partition]:
    """One split after another into TEST and TRAINING rows, with at least one row of each."""
    bits = np.random.PCG64(seed)
    while True:
        yield _Split(n, 2, deepcopy(bits), min(n - 1, max(1, round(n * test_fraction))))
        # The next split draws on from where this one's first block ends.
        np.random.Generator(bits).shuffle(np.arange(min(n, _BLOCK_ROWS)))
