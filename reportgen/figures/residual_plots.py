"""The four standard pictures of the residuals."""

from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Array
from reportgen.figures.style import BLACK, GREY, VERMILION, Axes, Labels, label_axes, points

_FEWEST_FOR_A_TREND = 20


def _trend(axes: Axes, x: Array, y: Array) -> None:
    """Local straight lines through the nearest two fifths of the points."""
    if len(x) < _FEWEST_FOR_A_TREND or not np.ptp(x):
        return
    grid = np.unique(np.quantile(x, np.linspace(0.01, 0.99, 30), method="nearest"))
    offsets = (x - grid[:, None]) / np.ptp(x)
    reach = np.quantile(np.abs(offsets), 0.4 if len(x) > 100 else 0.75, axis=1, keepdims=True) + 1e-9
    nearness = np.clip(1 - np.abs(offsets / reach) ** 2, 0, None)
    weights = nearness * nearness
    weights /= weights.sum(axis=1, keepdims=True)
    centres = np.sum(weights * offsets, axis=1, keepdims=True)
    slopes = (weights * (offsets - centres)) @ y / (np.sum(weights * (offsets - centres) ** 2, axis=1) + 1e-12)
    axes.plot(grid, weights @ y - slopes * centres[:, 0], color=VERMILION)


def against_fitted(
    axes: Axes, fitted: Array, heights: Array, is_random: Array, level: float | None, labels: Labels
) -> None:
    """The trend follows only the random points, as those that were added for being extreme would bend it."""
    if level is not None:
        axes.axhline(level, color=BLACK, linewidth=0.6, linestyle="--")
    points(axes, fitted, heights)
    _trend(axes, fitted[is_random], heights[is_random])
    label_axes(axes, labels)


def quantiles(axes: Axes, expected: Array, ordered: Array, labels: Labels) -> None:
    points(axes, expected, ordered)
    axes.plot(expected[[0, -1]], expected[[0, -1]], color=VERMILION, linestyle="--", linewidth=1)
    label_axes(axes, labels)


def leverage(
    axes: Axes, hat: Array, standardised: Array, rank: int, named: Sequence[tuple[int, float, float]], labels: Labels
) -> None:
    axes.axhline(0, color=GREY, linewidth=0.5)
    points(axes, np.append(hat, [h for _, h, _ in named]), np.append(standardised, [r for _, _, r in named]))
    axes.margins(y=0.1)
    right, (bottom, top) = 1.12 * axes.get_xlim()[1], axes.get_ylim()
    grid = np.linspace(right / 200, min(right, 1), 60)
    for distance, dash in ((0.5, "--"), (1, ":")):
        bound = np.sqrt(distance * rank * (1 - grid) / grid)
        axes.plot(grid, np.column_stack([bound, -bound]), color=VERMILION, linestyle=dash, linewidth=0.9)
    axes.set(xlim=(0, right), ylim=(bottom, top))
    placed: list[tuple[float, float]] = []
    for row, x, y in named:
        if all(abs(x - a) > 0.15 * right or abs(y - b) > 0.07 * (top - bottom) for a, b in placed):
            side = -1 if x > 0.7 * right else 1
            axes.text(x + side * right / 50, y, str(row), ha="left" if side > 0 else "right", va="center", fontsize=7)
            placed.append((x, y))
    label_axes(axes, labels)
