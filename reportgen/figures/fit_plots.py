"""Pictures of a fitted model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.arrays import Array
from reportgen.figures import style
from reportgen.figures.style import BLACK, BLUE, GREY, VERMILION, Axes, Labels, label_axes, legend, points

Pair = tuple[Array, Array]


@dataclass(frozen=True)
class Curve:
    x: Array
    y: Array
    label: str = ""
    mean_band: Pair | None = None
    case_band: Pair | None = None
    own_points: Pair | None = None


def _fit_to_points(axes: Axes, ys: Sequence[Array]) -> None:
    """A band or a curve that shoots off must not squeeze the data into a strip."""
    low, high = min(float(y.min()) for y in ys if len(y)), max(float(y.max()) for y in ys if len(y))
    bottom, top = axes.get_ylim()
    if high > low:
        axes.set_ylim(max(bottom, low - 0.5 * (high - low)), min(top, high + 0.5 * (high - low)))


def fitted_line(axes: Axes, data: Pair, curve: Curve, labels: Labels) -> None:
    points(axes, *data)
    handles, names = axes.plot(curve.x, curve.y, color=VERMILION, linewidth=1.5), ["Fitted"]
    if curve.mean_band:
        handles += [axes.fill_between(curve.x, *curve.mean_band, color=VERMILION, alpha=0.25, linewidth=0)]  # type: ignore[list-item]
        names += ["Band for the mean"]
    if curve.case_band:
        handles += axes.plot(curve.x, np.transpose(curve.case_band), color=BLACK, linestyle="--", linewidth=0.7)[:1]
        names += ["Band for a new case"]
    _fit_to_points(axes, [data[1]])
    label_axes(axes, labels)
    legend(axes, handles, names)


def curves(axes: Axes, data: Pair | None, drawn: Sequence[Curve], title: str, labels: Labels) -> None:
    """Several lines: one per group with its own points, or one per model over the same points."""
    if data:
        points(axes, *data, colour=GREY)
    handles = []
    for index, curve in enumerate(drawn):
        look = style.series(index)
        handle: object = axes.plot(curve.x, curve.y, zorder=3, **look)[0]
        if curve.own_points:
            handle = (handle, points(axes, *curve.own_points, look["color"], style.MARKERS[index % len(style.MARKERS)]))
        handles.append(handle)
    _fit_to_points(axes, [pair[1] for pair in (data, *(curve.own_points for curve in drawn)) if pair])
    label_axes(axes, labels)
    legend(axes, handles, [curve.label for curve in drawn], title)


def intervals(axes: Axes, names: Sequence[str], values: Array, label: str, mark_zero: bool) -> None:
    """`values` has the estimate and the two ends of its interval in each row."""
    places = np.arange(len(names))[::-1]
    if mark_zero:
        axes.axvline(0, color=GREY, linewidth=0.7, linestyle="--")
    axes.hlines(places, values[:, 1], values[:, 2], color=BLUE, linewidth=1.3)
    axes.plot(values[:, 0], places, "o", color=BLUE, markersize=4)
    room = 0.36 * axes.figure.get_figwidth()  # type: ignore[union-attr]
    axes.set_yticks(places, [style.shortened(name, room) for name in names])
    axes.set_ylim(-0.6, len(names) - 0.4)
    axes.set_xlabel(style.wrapped(label, 1.6 * room))


def group_means(axes: Axes, names: Sequence[str], data: Pair, values: Array, labels: Labels) -> None:
    """Levels run down the page, so that long names fit. `data` has the responses and their levels' positions."""
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(data[0]))
    points(axes, data[0], len(names) - 1 - data[1] + jitter, colour=GREY)
    intervals(axes, names, values, labels[0], mark_zero=False)
    axes.set_ylabel(style.wrapped(labels[1], axes.figure.get_figheight() - 0.3))  # type: ignore[union-attr]


def line_through(axes: Axes, data: Pair, intercept: float, slope: float, labels: Labels) -> None:
    points(axes, *data)
    ends = np.array([data[0].min(), data[0].max()])
    axes.plot(ends, intercept + slope * ends, color=VERMILION)
    label_axes(axes, labels)


def distances(axes: Axes, data: Pair, fitted: Array, labels: Labels) -> None:
    order = np.argsort(data[0])
    axes.vlines(data[0], fitted, data[1], color=GREY, linewidth=0.7)
    axes.plot(data[0][order], fitted[order], color=VERMILION)
    points(axes, *data)
    label_axes(axes, labels)


def plane(
    axes: Axes, data: tuple[Array, Array, Array], grid: tuple[Array, Array, Array], labels: Sequence[str]
) -> None:
    space: Any = axes
    space.plot_wireframe(*grid, color=VERMILION, linewidth=0.6)
    space.plot(*data, "o", color=BLUE, markersize=2.5, markeredgewidth=0, alpha=0.6, rasterized=True)
    space.set(**{f"{axis}label": style.shortened(label, 1.7) for axis, label in zip("xyz", labels, strict=True)})
    # Seen from its lowest corner, so that the plane faces the reader.
    row, column = np.unravel_index(grid[2].argmin(), grid[2].shape)
    space.view_init(16, {(0, 0): -122, (0, 1): -58, (1, 0): 122, (1, 1): 58}[int(row > 0), int(column > 0)])
