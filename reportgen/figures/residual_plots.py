"""The four standard pictures of the residuals."""

import numpy as np

from reportgen.figures.row_labels import Tags, label_rows
from reportgen.figures.style import BLACK, GREY, VERMILION, Axes, Labels, label_axes, points
from reportgen.result.pictures import ResidualPictures, Series


def residuals(axes: Axes, pictures: ResidualPictures, labels: Labels, tags: Tags) -> None:
    """Against the fitted values, with a dashed line at zero."""
    axes.axhline(0, color=BLACK, linewidth=0.6, linestyle="--")
    _against_fitted(axes, pictures.residuals, pictures.residual_trend, pictures.pinned, labels, tags)


def spreads(axes: Axes, pictures: ResidualPictures, labels: Labels, tags: Tags) -> None:
    """The scale-location plot."""
    _against_fitted(axes, pictures.spreads, pictures.spread_trend, pictures.pinned, labels, tags)


def _against_fitted(axes: Axes, data: Series, trend: Series | None, pinned: Series, labels: Labels, tags: Tags) -> None:
    points(axes, data.x, data.y)
    _crosses(axes, pinned)
    if trend:
        axes.plot(trend.x, trend.y, color=VERMILION)
    label_axes(axes, labels)
    label_rows(axes, [data, pinned], tags)


def _crosses(axes: Axes, pinned: Series) -> None:
    if len(pinned.x):
        axes.plot(pinned.x, pinned.y, "x", color=VERMILION, ms=4, mew=1, rasterized=len(pinned.x) > 60)


def quantiles(axes: Axes, data: Series, labels: Labels, tags: Tags) -> None:
    """A Q-Q plot."""
    points(axes, data.x, data.y)
    axes.plot(data.x[[0, -1]], data.x[[0, -1]], color=VERMILION, linestyle="--", linewidth=1)
    label_axes(axes, labels)
    label_rows(axes, [data], tags)


def leverage(axes: Axes, pictures: ResidualPictures, labels: Labels, tags: Tags) -> None:
    """Standardised residuals against leverage, with contours of Cook's distance across the view."""
    data, pinned = pictures.leverage, pictures.pinned
    pinned = Series(np.ones(len(pinned.x)), pinned.y, pinned.rows)
    axes.axhline(0, color=GREY, linewidth=0.5)
    points(axes, data.x, data.y)
    _crosses(axes, pinned)
    axes.margins(y=0.1)
    right, (bottom, top) = 1.12 * axes.get_xlim()[1], axes.get_ylim()
    grid = np.linspace(right / 200, min(right, 1), 60)
    for distance, dash in ((0.5, "--"), (1, ":")):
        bound = np.sqrt(distance * pictures.rank * (1 - grid) / grid)
        axes.plot(grid, np.column_stack([bound, -bound]), color=VERMILION, linestyle=dash, linewidth=0.9)
    axes.set(xlim=(0, right), ylim=(bottom, top))
    label_axes(axes, labels)
    label_rows(axes, [data, pinned], tags)
