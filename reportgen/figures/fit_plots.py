"""Pictures of a fitted model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.arrays import Array
from reportgen.figures import style
from reportgen.figures.row_labels import NO_TAGS, Tags, label_rows
from reportgen.figures.style import BLACK, BLUE, GREY, VERMILION, Axes, Labels, label_axes, legend, points
from reportgen.result.pictures import CurvePicture, LinePicture, Series


@dataclass(frozen=True)
class LabelledCurve:
    """One of several curves, with its name in the legend and any points of its own."""

    label: str
    curve: Series
    points: Series | None = None


def _fit_to_points(axes: Axes, ys: Sequence[Array]) -> None:
    """A band or a curve that shoots off must not squeeze the data into a strip."""
    low, high = min(float(y.min()) for y in ys if len(y)), max(float(y.max()) for y in ys if len(y))
    bottom, top = axes.get_ylim()
    if high > low:
        axes.set_ylim(max(bottom, low - 0.5 * (high - low)), min(top, high + 0.5 * (high - low)))


def fitted_line(axes: Axes, picture: CurvePicture, labels: Labels, tags: Tags) -> None:
    """One curve over the points, with its two bands."""
    x, names = picture.curve.x, ["Fitted"]
    points(axes, picture.points.x, picture.points.y)
    handles: list[Any] = axes.plot(x, picture.curve.y, color=VERMILION, linewidth=1.5)
    if band := picture.mean_band:
        handles.append(axes.fill_between(x, band.low, band.high, color=VERMILION, alpha=0.25, linewidth=0))
        names.append("Band for the mean")
    if band := picture.case_band:
        handles.append(
            axes.plot(x, np.column_stack([band.low, band.high]), color=BLACK, linestyle="--", linewidth=0.7)[0]
        )
        names.append("Band for a new case")
    _fit_to_points(axes, [picture.points.y])
    label_axes(axes, labels)
    legend(axes, handles, names)
    label_rows(axes, [picture.points], tags)


def curves(
    axes: Axes, data: Series | None, drawn: Sequence[LabelledCurve], title: str, labels: Labels, tags: Tags = NO_TAGS
) -> None:
    """Several lines: one per group with its own points, or one per model over the same points."""
    if data:
        points(axes, data.x, data.y, colour=GREY)
    handles = []
    for index, one in enumerate(drawn):
        look, marker = style.series(index), style.MARKERS[index % len(style.MARKERS)]
        (line,) = axes.plot(one.curve.x, one.curve.y, zorder=3, **look)
        handles.append((line, points(axes, one.points.x, one.points.y, look["color"], marker)) if one.points else line)
    _fit_to_points(axes, [series.y for series in (data, *(one.points for one in drawn)) if series])
    label_axes(axes, labels)
    legend(axes, handles, [one.label for one in drawn], title)
    label_rows(axes, [data, *(one.points for one in drawn)], tags)


def intervals(axes: Axes, names: Sequence[str], values: Array, label: str, mark_zero: bool) -> None:
    """Estimates with their intervals, one to a line. Each row of `values` has an estimate and the two ends."""
    places = np.arange(len(names))[::-1]
    if mark_zero:
        axes.axvline(0, color=GREY, linewidth=0.7, linestyle="--")
    axes.hlines(places, values[:, 1], values[:, 2], color=BLUE, linewidth=1.3)
    axes.plot(values[:, 0], places, "o", color=BLUE, markersize=4)
    room = 0.36 * axes.figure.get_figwidth()  # type: ignore[union-attr]
    axes.set_yticks(places, [style.shortened(name, room) for name in names])
    axes.set_ylim(-0.6, len(names) - 0.4)
    axes.set_xlabel(style.wrapped(label, 1.6 * room))


def group_means(axes: Axes, names: Sequence[str], data: Series, values: Array, labels: Labels, tags: Tags) -> None:
    """Levels run down the page, so that long names fit. `data` has the responses and their levels' positions."""
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(data.x))
    cloud = Series(data.x, len(names) - 1 - data.y + jitter, data.rows)
    points(axes, cloud.x, cloud.y, colour=GREY)
    intervals(axes, names, values, labels[0], mark_zero=False)
    axes.set_ylabel(style.wrapped(labels[1], axes.figure.get_figheight() - 0.3))  # type: ignore[union-attr]
    label_rows(axes, [cloud], tags)


def line_through(axes: Axes, picture: LinePicture, labels: Labels, tags: Tags = NO_TAGS) -> None:
    """Points, and a straight line."""
    points(axes, picture.points.x, picture.points.y)
    axes.plot(picture.line.x, picture.line.y, color=VERMILION)
    label_axes(axes, labels)
    label_rows(axes, [picture.points], tags)


def distances(axes: Axes, data: Series, fitted: Array, labels: Labels) -> None:
    """Each point, joined to its fitted value."""
    order = np.argsort(data.x)
    axes.vlines(data.x, fitted, data.y, color=GREY, linewidth=0.7)
    axes.plot(data.x[order], fitted[order], color=VERMILION)
    points(axes, data.x, data.y)
    label_axes(axes, labels)


def plane(
    axes: Axes, data: tuple[Array, Array, Array], grid: tuple[Array, Array, Array], labels: Sequence[str]
) -> None:
    """A fit of two predictors, in three dimensions."""
    space: Any = axes
    space.plot_wireframe(*grid, color=VERMILION, linewidth=0.6)
    space.plot(*data, "o", color=BLUE, markersize=2.5, markeredgewidth=0, alpha=0.6, rasterized=True)
    space.set(**{f"{axis}label": style.shortened(label, 1.7) for axis, label in zip("xyz", labels, strict=True)})
    # Seen from its lowest corner, so that the plane faces the reader.
    row, column = np.unravel_index(grid[2].argmin(), grid[2].shape)
    space.view_init(16, {(0, 0): -122, (0, 1): -58, (1, 0): 122, (1, 1): 58}[int(row > 0), int(column > 0)])
