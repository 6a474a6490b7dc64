"""Pictures of gradient descent."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from reportgen.arrays import Array
from reportgen.figures import style
from reportgen.figures.style import BLACK, BLUE, GREY, VERMILION, Axes, Labels, label_axes, legend, points

Grid = tuple[Array, Array, Array]
Series = tuple[str, Array, Array]


def _steps(axes: Any, *path: Array) -> None:
    axes.plot(*path, color=VERMILION, linewidth=0.9, zorder=4)
    axes.plot(*(part[:25] for part in path), "o", color=VERMILION, markersize=2.6, zorder=4)


def _minimum(axes: Any, *where: float) -> None:
    axes.plot(*([value] for value in where), "x", color=BLACK, markersize=5, zorder=5)


def parabola(axes: Axes, curve: tuple[Array, Array], steps: Grid, least: tuple[float, float], labels: Labels) -> None:
    """`steps` has the weights, the losses and the slopes there."""
    axes.plot(*curve, color=BLUE)
    reach = 0.11 * np.ptp(curve[0])
    for weight, loss, slope in list(zip(*steps, strict=True))[:5:2]:
        ends = np.array([-reach, reach])
        axes.plot(weight + ends, loss + slope * ends, color=BLACK, linewidth=0.7, linestyle="--")
    _steps(axes, steps[0], steps[1])
    _minimum(axes, *least)
    axes.set(xlim=(curve[0][0], curve[0][-1]), ylim=(0, 1.03 * curve[1].max()))
    label_axes(axes, labels)


def contours(axes: Axes, grid: Grid, path: Array, best: Array, labels: Labels) -> None:
    low, high = grid[2].min(), grid[2].max()
    axes.contour(*grid, levels=low + (high - low) * np.linspace(0.07, 0.93, 9) ** 2, colors=BLUE, linewidths=0.6)
    _steps(axes, *path.T)
    _minimum(axes, *best)
    axes.set(xlim=(grid[0].min(), grid[0].max()), ylim=(grid[1].min(), grid[1].max()))
    label_axes(axes, labels)


def bowl(axes: Any, grid: Grid, path: Array, losses: Array, labels: Sequence[str]) -> None:
    axes.computed_zorder = False
    axes.plot_wireframe(*(part[::2, ::2] for part in grid), color=BLUE, linewidth=0.4, rcount=14, ccount=14)
    _steps(axes, *path.T, losses)
    axes.set(**{f"{axis}label": style.shortened(label, 1.4) for axis, label in zip("xyz", labels, strict=True)})
    axes.view_init(26, -62)


def closing_in(axes: Axes, data: tuple[Array, Array], lines: Sequence[Series], labels: Labels) -> None:
    points(axes, *data, colour=GREY)
    span = np.ptp(np.concatenate([data[1], *(y for _, _, y in lines)]))
    taken: list[float] = []
    for index, (name, x, y) in reversed(list(enumerate(lines))):
        last = index == len(lines) - 1
        axes.plot(
            x, y, color=VERMILION if last else BLUE, linestyle="-" if last else "--", linewidth=1.4 if last else 0.8
        )
        if all(abs(y[-1] - other) > 0.065 * span for other in taken):
            axes.text(x[-1] + 0.015 * np.ptp(x), y[-1], name, va="center", fontsize=7)
            taken.append(y[-1])
    x = lines[0][1]
    axes.set_xlim(right=x[-1] + np.ptp(x) * (0.04 + 0.028 * len(lines[-1][0])))
    label_axes(axes, labels)


def loss_curves(axes: Axes, runs: Sequence[Series], least: float, labels: Labels, title: str = "") -> None:
    first = max(losses[0] for _, _, losses in runs)
    lowest = min(losses.min() for _, _, losses in runs)
    handles = [axes.plot(steps, losses, **style.series(index))[0] for index, (_, steps, losses) in enumerate(runs)]
    if least > 0:
        axes.axhline(least, color=GREY, linewidth=0.6, zorder=1)
    if first > 0:
        axes.set_yscale("log")
        bottom = max(least or lowest, 1e-16 * first)
        top = min(max(losses.max() for _, _, losses in runs), first * max(8, (first / bottom) ** 0.25))
        axes.set_ylim(bottom / (top / bottom) ** 0.05 / 1.01, top * (top / bottom) ** 0.05 * 1.01)
    label_axes(axes, labels)
    if len(runs) > 1:
        legend(axes, handles, [name for name, _, _ in runs], title)


def weight_paths(axes: Axes, paths: Sequence[Series], labels: Labels) -> None:
    axes.axhline(0, color=GREY, linewidth=0.5)
    handles = [axes.plot(steps, path, linewidth=1, **style.series(i))[0] for i, (_, steps, path) in enumerate(paths)]
    label_axes(axes, labels)
    legend(axes, handles, [name for name, _, _ in paths])
