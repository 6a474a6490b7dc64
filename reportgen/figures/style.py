"""The look that all panels share, and small helpers for drawing in it."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.arrays import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
else:
    Axes = Any  # matplotlib is imported only when something is drawn

BLUE, VERMILION, BLACK, GREY = "#0072B2", "#D55E00", "#000000", "#8a8a8a"
# The colours merge in greyscale, so each series also has its own dash and marker.
COLOURS = (BLUE, VERMILION, BLACK, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", GREY)
DASHES = (
    "-",
    (0, (4, 1.5)),
    (0, (1, 1.2)),
    (0, (5, 1.5, 1, 1.5)),
    (0, (8, 2)),
    (0, (2, 2)),
    (0, (3, 1, 1, 1, 1, 1)),
    "-",
)
MARKERS = ("o", "^", "s", "D", "v", "P", "X", "*")

FULL_WIDTH = 5.8
HALF = (2.85, 2.1)
THIRD = (1.9, 1.6)
QUARTER = (1.42, 1.35)
MAIN = (FULL_WIDTH, 2.6)
WIDE = (4.4, 2.6)
FONT_SIZE = 8.5
LEGEND_OUTSIDE = "legend-outside"
LETTER_WIDTH = 0.056  # inches, on average
_GRID = 24  # cells across a panel
_MOST_IN_ISOLATION = 5

Labels = tuple[str, str]  # of the x and the y axis


def series(index: int) -> dict[str, Any]:
    """The colour and the dash of the nth series."""
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}


def points(axes: Axes, x: Array, y: Array, colour: str = BLUE, marker: str = "o") -> Any:
    """Rasterised, since a PDF with thousands of vector points takes many seconds to lay out."""
    size, alpha = (4.2, 0.85) if len(x) <= 60 else (3.0, 0.5) if len(x) <= 1000 else (1.8, 0.35)
    scale = 1 if axes.figure.get_figwidth() > 2 else 0.75  # type: ignore[union-attr]
    cloud = axes.plot(x, y, marker, color=colour, ms=size * scale, mew=0, alpha=alpha, rasterized=len(x) > 60)[0]
    # The faint dot that suits a cloud would hide a point that is far from it.
    if len(x) > 1000 and len(alone := _isolated(x, y)):
        axes.plot(x[alone], y[alone], marker, color=colour, ms=3.0 * scale, mew=0, alpha=0.85, rasterized=True)
    return cloud


def _isolated(x: Array, y: Array) -> Array:
    """The positions of the points that have few others in their own cell of a grid and in the eight around it."""
    drawn = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if not len(drawn):
        return drawn
    across, up = (((v - v.min()) / (np.ptp(v) or 1) * (_GRID - 1)).round().astype(int) for v in (x[drawn], y[drawn]))
    counts = np.zeros((_GRID + 2, _GRID + 2))
    np.add.at(counts, (across + 1, up + 1), 1)
    nearby = sum(counts[across + right, up + above] for right in range(3) for above in range(3))
    return np.asarray(drawn[nearby <= _MOST_IN_ISOLATION])


def label_axes(axes: Axes, labels: Labels) -> None:
    """Labels both axes, wrapped to the panel."""
    width, height = axes.figure.get_size_inches()  # type: ignore[union-attr]
    axes.set_xlabel(wrapped(labels[0], width - 0.45))
    axes.set_ylabel(wrapped(labels[1], height - 0.25))


def wrapped(text: str, inches: float, lines: int = 2) -> str:
    """On at most so many lines of this width."""
    letters = _letters(text, inches)
    parts = textwrap.wrap(text, letters) or [""]
    return "\n".join([*parts[: lines - 1], shortened(" ".join(parts[lines - 1 :]), inches)]).strip()


def shortened(text: str, inches: float) -> str:
    """Cut in the middle, as long names often differ only at their ends."""
    letters = _letters(text, inches)
    return (
        text if len(text) <= letters else text[: (letters - 1) // 2].rstrip() + "…" + text[-(letters // 2) :].lstrip()
    )


def text_width(text: str) -> float:
    """An estimate, in inches."""
    return LETTER_WIDTH * sum(2.2 if ord(c) >= 0x2E80 else 1.45 if c.isupper() or c in "mwжшщю" else 1 for c in text)


def _letters(text: str, inches: float) -> int:
    return max(4, int(inches * len(text) / (text_width(text) or 1)))


def legend(axes: Axes, handles: Sequence[Any], labels: Sequence[str], title: str = "") -> None:
    """At the side, where it can hide no data."""
    names = [wrapped(label, 1.15, 2 if len(labels) <= 5 else 1) for label in labels]
    axes.legend(handles, names, title=wrapped(title, 1.4), loc="center left", bbox_to_anchor=(1, 0.5), alignment="left")
    axes.set_gid(LEGEND_OUTSIDE)
