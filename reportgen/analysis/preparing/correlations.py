"""Correlations over all rows, each pair on the rows that have both, from sums that add across chunks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Array
from reportgen.data.dataset import Frame

_BLOCK_CELLS = 60_000  # a block of this size stays in the processor's cache


@dataclass(frozen=True)
class PairSums:
    """Sums for some leading columns (down) against all columns (across), over the rows that have both."""

    counts: Array
    sums: Array  # two layers: of the leading column of each pair, and of the other
    squares: Array  # likewise
    products: Array

    def __add__(self, other: "PairSums") -> "PairSums":
        return PairSums(
            self.counts + other.counts,
            self.sums + other.sums,
            self.squares + other.squares,
            self.products + other.products,
        )

    @property
    def correlations(self) -> Array:
        """Pearson's r for each pair, or NaN where one of the two is constant."""
        with np.errstate(all="ignore"):
            scatter = self.squares - self.sums * self.sums / self.counts
            spreads = np.sqrt(np.where(scatter > 1e-14 * self.squares, scatter, np.nan))
            return np.asarray((self.products - self.sums.prod(axis=0) / self.counts) / spreads.prod(axis=0))


def pair_sums(means: Mapping[str, float], leading: int, frame: Frame) -> PairSums:
    """A chunk's sums for the columns that `means` names, about those means so that an offset costs no digits."""
    size = max(_BLOCK_CELLS // len(means), 1_000)
    columns = [frame.values[name] for name in means]
    centres = list(means.values())
    blocks = (_centred(columns, centres, slice(start, start + size)) for start in range(0, len(frame), size))
    return sum((_block_sums(block, leading) for block in blocks), _block_sums(np.empty((len(means), 0)), leading))


def _centred(columns: Sequence[Array], centres: Sequence[float], rows: slice) -> Array:
    block = np.array([column[rows] for column in columns])
    block -= np.array(centres)[:, None]
    return block


def _block_sums(values: Array, leading: int) -> PairSums:
    totals = values.sum(axis=1)
    if np.isfinite(totals).all():  # every pair has every row, which saves all but one of the products
        ones = np.ones((leading, len(values)))
        lengths = np.einsum("ij,ij->i", values, values)
        sums, squares = (np.array([ones * each[:leading, None], ones * each]) for each in (totals, lengths))
        return PairSums(ones * values.shape[1], sums, squares, values[:leading] @ values.T)
    is_present = np.isfinite(values)
    present, values = is_present.astype(float), np.where(is_present, values, 0)

    def by_pair(powers: Array) -> Array:
        return np.array([powers[:leading] @ present.T, present[:leading] @ powers.T])

    return PairSums(present[:leading] @ present.T, by_pair(values), by_pair(values**2), values[:leading] @ values.T)
