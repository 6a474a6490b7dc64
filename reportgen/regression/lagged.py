"""The middle of Newey and West's sandwich, as a sum that merges across runs of rows."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Array


@dataclass(frozen=True)
class LaggedProducts:
    """Σ (1 − |i − j|/(lags + 1))·sᵢsⱼᵀ over the pairs of scores that lie at most `lags` rows apart."""

    lags: int
    total: Array
    # The first and the last scores, which are all that the rows of another run can reach.
    head: Array
    tail: Array

    @staticmethod
    def of(scores: Array, lags: int) -> "LaggedProducts":
        """Of successive rows' scores."""
        return LaggedProducts(lags, _bartlett(scores, lags), scores[:lags].copy(), _last(scores, lags).copy())

    def merge(self, later: "LaggedProducts") -> "LaggedProducts":
        """The products of these rows and of those that follow them, with the pairs across the border."""
        lags, border = self.lags, np.vstack([self.tail, later.head])
        across = _bartlett(border, lags) - _bartlett(self.tail, lags) - _bartlett(later.head, lags)
        head, tail = np.vstack([self.head, later.head])[:lags], _last(np.vstack([self.tail, later.tail]), lags)
        return LaggedProducts(lags, self.total + later.total + across, head, tail)


def _last(scores: Array, count: int) -> Array:
    return scores[max(0, len(scores) - count) :]


def _bartlett(scores: Array, lags: int) -> Array:
    """Two rows d apart share lags + 1 − d windows of lags + 1 rows, so one product of window sums serves all lags."""
    running = np.cumsum(np.pad(scores, ((lags + 1, lags), (0, 0))), axis=0)
    windows = running[lags + 1 :] - running[: -lags - 1]
    return np.asarray(windows.T @ windows / (lags + 1))
