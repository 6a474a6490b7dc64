"""Pictures of gradient descent."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from reportgen.arrays import Array
from reportgen.figures import style
from reportgen.figures.style import BLACK, BLUE, GREY, VERMILION, Axes, Labels, label_axes, legend, points
from reportgen.result.descent_record import Bowl, ClosingIn, Parabola
from reportgen.result.pictures import Series

NamedSeries = tuple[str, Series]


def _steps(axes: Any, *path: Array) -> None:
    axes.plot(*path, color=VERMILION, linewidth=0.9, zorder=4)
    axes.plot(*(part[:25] for part in path), "o", color=VERMILION, markersize=2.6, zorder=4)


def _minimum(axes: Any, *where: float) -> None:
    axes.plot(*([value] for value in where), "x", color=BLACK, markersize=5, zorder=5)


def parabola(axes: Axes, picture: Parabola, least: float, labels: Labels) -> None:
    """The loss against one weight, with the steps and a few of their tangents."""
    curve, steps = picture.curve, picture.steps
    axes.plot(curve.x, curve.y, color=BLUE)
    ends = 0.11 * np.ptp(curve.x) * np.array([-1, 1])
    for weight, loss, slope in list(zip(steps.x, steps.y, picture.slopes, strict=True))[:5:2]:
        axes.plot(weight + ends, loss + slope * ends, color=BLACK, linewidth=0.7, linestyle="--")
    _steps(axes, steps.x, steps.y)
    _minimum(axes, picture.best, least)
    axes.set(xlim=(curve.x[0], curve.x[-1]), ylim=(0, 1.03 * curve.y.max()))
    label_axes(axes, labels)


def contours(axes: Axes, picture: Bowl, labels: Labels) -> None:
    """The bowl from above."""
    first, second, low, high = picture.first, picture.second, picture.losses.min(), picture.losses.max()
    levels = low + (high - low) * np.linspace(0.07, 0.93, 9) ** 2
    axes.contour(first, second, picture.losses, levels=levels, colors=BLUE, linewidths=0.6)
    _steps(axes, *picture.path.T)
    _minimum(axes, *picture.best)
    axes.set(xlim=(first.min(), first.max()), ylim=(second.min(), second.max()))
    label_axes(axes, labels)


def bowl(axes: Any, picture: Bowl, labels: Sequence[str]) -> None:
    """The loss over two weights, in three dimensions."""
    axes.computed_zorder = False
    grid = (part[::2, ::2] for part in (picture.first, picture.second, picture.losses))
    axes.plot_wireframe(*grid, color=BLUE, linewidth=0.4, rcount=14, ccount=14)
    _steps(axes, *picture.path.T, picture.path_losses)
    axes.set(**{f"{axis}label": style.shortened(label, 1.4) for axis, label in zip("xyz", labels, strict=True)})
    axes.view_init(26, -62)


def closing_in(axes: Axes, picture: ClosingIn, labels: Labels) -> None:
    """Successive lines over the data, each with its step where there is room."""
    points(axes, picture.points.x, picture.points.y, colour=GREY)
    span = np.ptp(np.concatenate([picture.points.y, *(line.y for line in picture.lines.values())]))
    last, taken = max(picture.lines), list[float]()
    for step, line in reversed(picture.lines.items()):
        colour, dash, width = (VERMILION, "-", 1.4) if step == last else (BLUE, "--", 0.8)
        axes.plot(line.x, line.y, color=colour, linestyle=dash, linewidth=width)
        if all(abs(line.y[-1] - other) > 0.065 * span for other in taken):
            axes.text(line.x[-1] + 0.015 * np.ptp(line.x), line.y[-1], str(step), va="center", fontsize=7)
            taken.append(line.y[-1])
    x = picture.lines[last].x
    axes.set_xlim(right=x[-1] + np.ptp(x) * (0.04 + 0.028 * len(str(last))))
    label_axes(axes, labels)


def loss_curves(axes: Axes, runs: Sequence[NamedSeries], least: float, labels: Labels, title: str = "") -> None:
    """The loss at each step, on a log scale, above a line at the least possible."""
    first, lowest = max(run.y[0] for _, run in runs), min(run.y.min() for _, run in runs)
    handles = [axes.plot(run.x, run.y, **style.series(index))[0] for index, (_, run) in enumerate(runs)]
    if least > 0:
        axes.axhline(least, color=GREY, linewidth=0.6, zorder=1)
    if first > 0:
        axes.set_yscale("log")
        bottom = max(least or lowest, 1e-16 * first)
        top = min(max(run.y.max() for _, run in runs), first * max(8, (first / bottom) ** 0.25))
        axes.set_ylim(bottom / (top / bottom) ** 0.05 / 1.01, top * (top / bottom) ** 0.05 * 1.01)
    label_axes(axes, labels)
    if len(runs) > 1:
        legend(axes, handles, [name for name, _ in runs], title)


def weight_paths(axes: Axes, paths: Sequence[NamedSeries], labels: Labels) -> None:
    """Each weight at each step."""
    axes.axhline(0, color=GREY, linewidth=0.5)
    handles = [axes.plot(path.x, path.y, linewidth=1, **style.series(i))[0] for i, (_, path) in enumerate(paths)]
    label_axes(axes, labels)
    legend(axes, handles, [name for name, _ in paths])
