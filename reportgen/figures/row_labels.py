"""Writes rows' names beside their points, where they cover no other name and the fewest points."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from reportgen.arrays import Array
from reportgen.figures.style import BLACK, LEGEND_OUTSIDE, Axes, shortened, text_width
from reportgen.result.pictures import Series

Tags = Mapping[int, str]  # what to write, by row number; the first get the best places
NO_TAGS: Tags = {}

_FONT_SIZE = 7
# In points
_HEIGHT = 8.0
_RING = 3.0  # a radius
_GAPS = (4.0, 11.0, 19.0, 28.0)  # from a point to its label; all but the first are bridged by a line
_MARGINS, _LEGEND = (47.0, 33.0), 104.0  # about what the frame will take
_DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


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
    size, limits = _inner_size(axes), np.array([axes.get_xlim(), axes.get_ylim()])
    places, named = (values - limits[:, 0]) / (limits[:, 1] - limits[:, 0]) * size, list(found.values())
    axes.plot(*values[named].T, "o", ms=2 * _RING, mfc="none", mec=BLACK, mew=0.5, clip_on=False, zorder=4)
    taken = [np.array([place - _RING, place + _RING]) for place in places[named]]
    for row, position in found.items():
        text = shortened(tags[row], min(1.6, 0.8 * size[0] / 72))
        extent = np.array([text_width(text) * 72 * _FONT_SIZE / 8 + 1, _HEIGHT])
        free = [option for option in _options(places[position], extent) if _is_free(option[2], size, taken)]
        if free:
            gap, direction, box = min(free, key=lambda option: _cost(option[0], option[2], places))
            taken.append(box)
            _write(axes, text, values[position], gap, direction)


def _inner_size(axes: Axes) -> Array:
    size = 72 * axes.figure.get_size_inches() - _MARGINS  # type: ignore[union-attr]
    return np.asarray(size - (_LEGEND * (axes.get_gid() == LEGEND_OUTSIDE), 0))


def _options(place: Array, extent: Array) -> Iterator[tuple[float, Array, Array]]:
    """Each gap and direction, with the lower left and the upper right corner of a label there."""
    for gap in _GAPS:
        for direction in np.array(_DIRECTIONS):
            centre = place + direction * (gap + extent / 2)
            yield gap, direction, np.array([centre - extent / 2, centre + extent / 2])


def _is_free(box: Array, size: Array, taken: Sequence[Array]) -> bool:
    is_inside = (box[0] >= 1).all() and (box[1] <= size + 3).all()
    return bool(is_inside) and not any((box[0] < other[1]).all() and (other[0] < box[1]).all() for other in taken)


def _cost(gap: float, box: Array, places: Array) -> float:
    covered = ((places > box[0] - 1.5) & (places < box[1] + 1.5)).all(axis=1).sum()
    return float(np.log1p(covered) + gap / 30)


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
