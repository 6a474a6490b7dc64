"""Writes rows' names beside their points, where they cover no other name and the fewest points and lines."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter

import numpy as np

from reportgen.arrays import Array
from reportgen.figures.style import BLACK, LEGEND_OUTSIDE, Axes, shortened, text_width
from reportgen.result.pictures import Series

Tags = Mapping[int, str]  # what to write, by row number
NO_TAGS: Tags = {}

_FONT_SIZE = 7
_ROOM = 0.15  # of the height
# In points
_HEIGHT = 8.0
_RING = 3.0  # a radius
_GAPS = (4.0, 11.0, 19.0, 28.0, 38.0)  # from a point to its label; all but the first are bridged by a line
_MARGINS, _LEGEND = (47.0, 33.0), 104.0  # about what the frame will take
_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))
_COST_OF_CROSSING, _COST_OF_NO_LABEL = 3.0, 20.0


@dataclass(frozen=True)
class _Spot:
    """A place for a label."""

    gap: float
    direction: Array
    box: Array  # its lower left and its upper right corner
    path: Array  # steps from the point to it
    cost: float  # grows with the gap, and with what it covers


def label_rows(axes: Axes, clouds: Sequence[Series | None], tags: Tags) -> None:
    """Rings and labels those of the rows that are drawn. It comes last, when the limits and the legend are settled."""
    drawn = [cloud for cloud in clouds if cloud and cloud.rows is not None]
    if not tags or not drawn:
        return
    rows = np.concatenate([cloud.rows for cloud in drawn if cloud.rows is not None])
    values = np.vstack([np.column_stack([cloud.x, cloud.y]) for cloud in drawn])
    found = {row: int((rows == row).argmax()) for row in tags if row in rows}
    if not found:
        return
    size, named = _inner_size(axes), list(found.values())
    if len(named) > 1:
        _make_room(axes, values[named, 1])
    limits = np.array([axes.get_xlim(), axes.get_ylim()])
    places = (values - limits[:, 0]) / (limits[:, 1] - limits[:, 0]) * size
    axes.plot(*values[named].T, "o", ms=2 * _RING, mfc="none", mec=BLACK, mew=0.5, clip_on=False, zorder=4)
    lines, options = _along_lines(axes) * size, {}
    texts = {position: shortened(tags[row], min(1.6, 0.8 * size[0] / 72)) for row, position in found.items()}
    for position, text in texts.items():
        options[position] = sorted(
            _spots(text, places[position], size, places, lines, places[named]), key=attrgetter("cost")
        )
    rings = [np.array([place - _RING, place + _RING]) for place in places[named]]
    # The first label may take the only good spot of a later one, so each gets a turn at going first.
    layouts = (_layout(named[start:] + named[:start], options, rings) for start in range(len(named)))
    for position, spot in min(layouts, key=itemgetter(0))[1].items():
        _write(axes, texts[position], values[position], spot.gap, spot.direction)


def _layout(
    order: Sequence[int], options: Mapping[int, Sequence[_Spot]], rings: Sequence[Array]
) -> tuple[float, dict[int, _Spot]]:
    """Each label in turn takes the best spot that is free. Returns the cost of them all, and the spots."""
    taken, chosen, cost = list(rings), {}, 0.0
    for position in order:
        free = [spot for spot in options[position] if not _overlaps(spot.box, taken)]
        clear = next((spot for spot in free if not _crosses(spot.path, taken)), None)
        if not free:
            cost += _COST_OF_NO_LABEL
            continue
        chosen[position] = spot = clear or free[0]
        cost += spot.cost + (0 if clear else _COST_OF_CROSSING)
        taken += [spot.box, *(np.array([step, step]) for step in spot.path[2::3] if spot.gap > _GAPS[0])]
    return cost, chosen


def _make_room(axes: Axes, heights: Array) -> None:
    """For a label above the highest of these points, and below the lowest."""
    bottom, top = axes.get_ylim()
    room = _ROOM * (top - bottom)
    axes.set_ylim(min(bottom, heights.min() - room), max(top, heights.max() + room))


def _inner_size(axes: Axes) -> Array:
    size = 72 * axes.figure.get_size_inches() - _MARGINS  # type: ignore[union-attr]
    return np.asarray(size - (_LEGEND * (axes.get_gid() == LEGEND_OUTSIDE), 0))


def _along_lines(axes: Axes) -> Array:
    """Places on every line that is drawn, as shares of the axes' width and height."""
    found = [np.empty((0, 2))]
    for line in axes.get_lines():
        if line.get_linestyle() != "None":
            vertices = (line.get_transform() - axes.transAxes).transform(line.get_xydata())
            steps = np.linspace(0, len(vertices) - 1, 200)
            found.append(np.column_stack([np.interp(steps, np.arange(len(vertices)), along) for along in vertices.T]))
    return np.vstack(found)


def _spots(text: str, place: Array, size: Array, places: Array, lines: Array, named: Array) -> Iterator[_Spot]:
    """Those around a point that are within the axes."""
    half = np.array([text_width(text) * 72 * _FONT_SIZE / 8 + 1, _HEIGHT]) / 2
    places = places[(np.abs(places - place) < _GAPS[-1] + 2 * half + _RING).all(axis=1)]
    for gap in _GAPS:
        for direction in np.array(_DIRECTIONS):
            centre = place + direction * (gap + half)
            box = np.array([centre - half, centre + half])
            if (box[0] >= 0).all() and (box[1] <= size + 3).all():
                cost = np.log1p(_within(places, box, 1.5).sum()) + 0.5 * _within(lines, box).any() + gap / 30
                # With no line of its own, a label beside two rings could be either's.
                cost += _COST_OF_CROSSING * (gap == _GAPS[0] and _within(named, box, gap + 3).sum() > 1)
                yield _Spot(gap, direction, box, place + np.linspace(0, gap, 12)[:, None] * direction, float(cost))


def _within(marks: Array, box: Array, margin: float = 0) -> Array:
    return np.asarray(((marks > box[0] - margin) & (marks < box[1] + margin)).all(axis=1))


def _overlaps(box: Array, taken: Sequence[Array]) -> bool:
    others = np.array(taken)
    return bool(((box[0] < others[:, 1]) & (others[:, 0] < box[1])).all(axis=1).any())


def _crosses(path: Array, taken: Sequence[Array]) -> bool:
    """Whether the line from a point to its label would pass through another label, or another point's ring."""
    return any(steps.any() and not steps[0] for steps in (_within(path, box) for box in taken))


def _write(axes: Axes, text: str, point: Array, gap: float, direction: Array) -> None:
    across, up = direction.tolist()
    line = {"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0, "shrinkB": _RING, "patchA": None}
    axes.annotate(
        text,
        (point[0], point[1]),
        (across * gap, up * gap),
        textcoords="offset points",
        ha=("right", "center", "left")[across + 1],
        va=("top", "center", "bottom")[up + 1],
        fontsize=_FONT_SIZE,
        arrowprops={**line, "relpos": ((1 - across) / 2, (1 - up) / 2)} if gap > _GAPS[0] else None,
        zorder=5,
    )
