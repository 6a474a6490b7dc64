"""Pictures of the data before any model. A grid is drawn in one set of axes, which is many times faster."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Array
from reportgen.figures.style import BLUE, GREY, VERMILION, Axes, label_axes, points, shortened, text_width, wrapped


@dataclass(frozen=True)
class Distribution:
    """A histogram, with its name and its two ends as text."""

    label: str
    counts: Array
    ends: tuple[str, str]


def _blank(axes: Axes) -> tuple[float, float]:
    """Bare axes whose coordinates are inches."""
    width, height = axes.figure.get_size_inches()  # type: ignore[union-attr]
    axes.set(xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    return width, height


def _bars(axes: Axes, counts: Array, left: float, bottom: float, width: float, height: float) -> None:
    edges = np.repeat(np.linspace(left, left + width, len(counts) + 1), 2)
    tops = bottom + np.r_[0, np.repeat(counts / counts.max() * height, 2), 0]
    axes.fill(edges, tops, facecolor="#b3d5e8", edgecolor=BLUE, linewidth=0.6)


def _ends(axes: Axes, ends: tuple[str, str], left: float, right: float, top: float) -> None:
    axes.text(left, top, ends[0], ha="left", va="top", fontsize=7)
    axes.text(right, top, ends[1], ha="right", va="top", fontsize=7)


def histograms(axes: Axes, distributions: Sequence[Distribution], per_row: int) -> None:
    """Small histograms in a grid."""
    width, height = _blank(axes)
    cell_width, cell_height = width / per_row, height / -(-len(distributions) // per_row)
    for index, distribution in enumerate(distributions):
        left, bottom = index % per_row * cell_width + 0.08, height - (index // per_row + 1) * cell_height + 0.17
        _bars(axes, distribution.counts, left, bottom, cell_width - 0.16, cell_height - 0.36)
        _ends(axes, distribution.ends, left, left + cell_width - 0.16, bottom - 0.025)
        name = shortened(distribution.label, cell_width - 0.1)
        axes.text(left + cell_width / 2 - 0.08, bottom + cell_height - 0.33, name, ha="center", fontsize=8)


def scatter_matrix(axes: Axes, distributions: Sequence[Distribution], scaled: Array, correlations: Array) -> None:
    """`scaled` has one row per variable, running from 0 to 1."""
    width, height = _blank(axes)
    count, margin, gap = len(distributions), 0.48, 0.07
    cell_width, cell_height = (width - margin) / count, (height - margin) / count
    inner_width, inner_height = cell_width - 2 * gap, cell_height - 2 * gap
    xs, ys = [], []
    for row, distribution in enumerate(distributions):
        bottom = height - (row + 1) * cell_height + gap
        for column in range(count):
            left = margin + column * cell_width + gap
            if row == column:
                _bars(axes, distribution.counts, left, bottom, inner_width, inner_height)
            elif row > column:
                xs.append(left + scaled[column] * inner_width)
                ys.append(bottom + scaled[row] * inner_height)
            elif np.isfinite(correlations[row, column]):
                text = f"r = {_correlation(correlations[row, column])}"
                axes.text(left + inner_width / 2, bottom + inner_height / 2, text, ha="center", va="center")
        left = margin + row * cell_width + gap
        _ends(axes, distribution.ends, left, left + inner_width, margin - 0.03)
        axes.text(left + inner_width / 2, margin - 0.17, wrapped(distribution.label, cell_width), ha="center", va="top")
        name = wrapped(distribution.label, cell_height)
        axes.text(0.17, bottom + inner_height / 2, name, rotation=90, ha="center", va="center")
        for end, place, side in (
            zip(distribution.ends, (0, inner_height), ("bottom", "top"), strict=True) if row else ()
        ):
            axes.text(margin - 0.02, bottom + place, end, rotation=90, ha="right", va=side, fontsize=7)
    points(axes, np.concatenate(xs), np.concatenate(ys))
    axes.vlines(margin + cell_width * np.arange(count), margin, height, color=GREY, linewidth=0.4)
    axes.hlines(margin + cell_height * np.arange(count), margin, width, color=GREY, linewidth=0.4)


def _correlation(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def correlation_map(axes: Axes, labels: Sequence[str], correlations: Array) -> None:
    """The lower triangle, with each name on the diagonal."""
    from matplotlib.colors import LinearSegmentedColormap

    width, height = _blank(axes)
    count = len(labels)
    names = [shortened(label, 1.2) for label in labels]
    cell_width, cell_height = (width - text_width(names[-1]) - 0.1) / (count - 1), height / count
    cell_width = min(
        cell_width, *((width - text_width(name) - 0.1) / index for index, name in enumerate(names) if index)
    )
    shown = np.ma.masked_array(correlations, np.triu(np.ones((count, count), bool)) | np.isnan(correlations))
    shades = LinearSegmentedColormap.from_list("", ["#e58f4d", "#ffffff", "#4d9cc9"])
    edges = np.arange(count + 1)
    axes.pcolormesh(
        edges * cell_width, height - edges * cell_height, shown, cmap=shades, vmin=-1, vmax=1, rasterized=True
    )
    for row, name in enumerate(names):
        middle = height - (row + 0.5) * cell_height
        axes.text(row * cell_width + 0.04, middle, name, va="center", fontsize=8 if count <= 16 else 6.5)
        for column in range(row):
            value = correlations[row, column]
            # Where there is no room for numbers, a dash marks the negative ones for a greyscale print.
            text = _correlation(value) if cell_width > 0.25 else "−" if value < -0.3 else ""
            if text and np.isfinite(value):
                axes.text((column + 0.5) * cell_width, middle, text, ha="center", va="center", fontsize=7)


def one_histogram(axes: Axes, counts: Array, edges: Array, mark: float, labels: tuple[str, str]) -> None:
    """Bars, with a dashed line at one value."""
    axes.stairs(counts, edges, fill=True, facecolor="#b3d5e8", edgecolor=BLUE, linewidth=0.6)
    axes.axvline(mark, color=VERMILION, linestyle="--")
    label_axes(axes, labels)
