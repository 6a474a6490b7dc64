"""The four standard pictures of the residuals."""

from collections.abc import Sequence

import numpy as np

from reportgen.figures.style import BLACK, GREY, VERMILION, Axes, Labels, label_axes, points
from reportgen.result.pictures import Series


def against_fitted(axes: Axes, data: Series, trend: Series | None, level: float | None, labels: Labels) -> None:
    """Points with their trend, and a dashed line at the level that they should keep."""
    if level is not None:
        axes.axhline(level, color=BLACK, linewidth=0.6, linestyle="--")
    points(axes, data.x, data.y)
    if trend:
        axes.plot(trend.x, trend.y, color=VERMILION)
    label_axes(axes, labels)


def quantiles(axes: Axes, data: Series, labels: Labels) -> None:
    """A Q-Q plot."""
    points(axes, data.x, data.y)
    axes.plot(data.x[[0, -1]], data.x[[0, -1]], color=VERMILION, linestyle="--", linewidth=1)
    label_axes(axes, labels)


def leverage(axes: Axes, data: Series, rank: int, named: Sequence[tuple[int, float, float]], labels: Labels) -> None:
    """Standardised residuals against leverage, with contours of Cook's distance across the view."""
    axes.axhline(0, color=GREY, linewidth=0.5)
    points(axes, np.append(data.x, [x for _, x, _ in named]), np.append(data.y, [y for _, _, y in named]))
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
