"""Draws one panel as SVG or PNG, with no pyplot and no lasting change to matplotlib's settings."""

import io
import warnings
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reportgen.document import Panel
from reportgen.figures.fonts import families_for
from reportgen.figures.style import FONT_SIZE, LEGEND_OUTSIDE, text_width
from reportgen.figures.svg import slimmed
from reportgen.figures.ticks import ticks_for

_DEFAULTS = {key: value for key, value in dict.items(matplotlib.rcParamsDefault) if "backend" not in key}
_SETTINGS: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "text.parse_math": False,  # two dollar signs in a label are money
    "svg.fonttype": "none",
    "svg.hashsalt": "reportgen",
    "path.simplify_threshold": 0.2,  # of a point; the PDF's time goes by the number of vertices
    "figure.frameon": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.3,
    "legend.fontsize": 8,
    "legend.title_fontsize": 8,
    "legend.frameon": False,
    "legend.labelspacing": 0.3,
    "legend.handletextpad": 0.5,
}
# In inches
_TICK = 0.035
_LINE = 0.135
_LEGEND = 1.55


def render(panel: Panel, kind: Literal["svg", "png"], alphabet: str) -> bytes:
    """A panel's picture. `alphabet` has the report's unusual characters, for which a PNG needs fonts."""
    # These settings are the whole process's while they last, so threads come here one at a time (see `turns`).
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        if changed := {key: usual for key, usual in _DEFAULTS.items() if matplotlib.rcParams[key] != usual}:
            matplotlib.rcParams.update(changed)
        matplotlib.rcParams.update(_SETTINGS | {"font.family": families_for(alphabet)})
        figure = Figure(figsize=panel.size, frameon=kind == "png")
        axes = figure.add_axes((0, 0, 1, 1), projection="3d" if panel.three_d else None)
        panel.draw(axes, *panel.arguments)
        if panel.three_d:
            _frame_3d(axes)
        elif axes.axison:
            _frame(figure, axes, *panel.size)
        output = io.BytesIO()
        if kind == "png":
            figure.savefig(output, format="png", dpi=300, metadata={"Software": None}, pil_kwargs={"compress_level": 3})
            return output.getvalue()
        figure.savefig(output, format="svg", dpi=200, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return slimmed(output.getvalue())


def _frame(figure: Figure, axes: Any, width: float, height: float) -> None:
    """Draws the margins, axis lines, ticks and labels."""
    # By hand, since a panel takes 1.7 times as long with matplotlib's ticks, and 2.7 times with its layout too.
    right = _LEGEND if axes.get_gid() == LEGEND_OUTSIDE else 0.1
    y_ticks, y_labels = ticks_for(axes.yaxis, axes.get_ylim(), max(3, round(height * 2.2)))
    label_edge = 0.02 + _LINE * len(axes.get_ylabel().splitlines())
    left = label_edge + 0.11 + 1.1 * max(map(text_width, y_labels), default=0)
    x_ticks, x_labels = ticks_for(axes.xaxis, axes.get_xlim(), 6, width - left - right)
    right = max(right, 0.55 * max(map(text_width, x_labels[-1:]), default=0))
    bottom = 0.22 + _LINE * len(axes.get_xlabel().splitlines())
    inner_width, inner_height = max(width - left - right, 0.3), height - bottom - 0.07
    axes.set_position((left / width, bottom / height, inner_width / width, inner_height / height))
    axes.set_axis_off()

    inches = figure.dpi_scale_trans
    to_inches = axes.transData + inches.inverted()
    strokes = [(left, bottom + inner_height), (left, bottom), (left + inner_width, bottom)]

    def write(x: float, y: float, text: str, **placing: Any) -> None:
        figure.text(x / width, y / height, text, **placing)

    for tick, label in zip(x_ticks, x_labels, strict=True):
        x = to_inches.transform((tick, axes.get_ylim()[1]))[0]
        strokes += [(np.nan, np.nan), (x, bottom), (x, bottom - _TICK)]
        write(x, bottom - 0.15, label, ha="center", fontsize=8)
    for tick, label in zip(y_ticks, y_labels, strict=True):
        y = to_inches.transform((axes.get_xlim()[1], tick))[1]
        strokes += [(np.nan, np.nan), (left, y), (left - _TICK, y)]
        write(left - 0.06, y - 0.035, label, ha="right", fontsize=8)
    write(left + inner_width / 2, bottom - 0.19, axes.get_xlabel(), ha="center", va="top")
    write(
        label_edge,
        bottom + inner_height / 2,
        axes.get_ylabel(),
        ha="center",
        va="bottom",
        rotation=90,
        rotation_mode="anchor",
    )
    figure.add_artist(Line2D(*np.transpose(strokes), transform=inches, color="black", linewidth=0.6))


def _frame_3d(axes: Any) -> None:
    for axis, limits in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim()), (axes.zaxis, axes.get_zlim())):
        ticks, labels = ticks_for(axis, limits, 3, room=1.3)
        axis.set_ticks(ticks, labels)
        # In points. Tick labels are centred on their place, so long ones need more room.
        room = max(map(text_width, labels), default=0) * (30 if axis is axes.zaxis else 12)
        axis.set_tick_params(pad=room - 5, labelsize=7)
        axis.labelpad = 1.8 * room - 9
        axis.pane.set_visible(False)
    axes.zaxis.set_rotate_label(False)
    axes.zaxis.label.set_rotation(90)
    axes.grid(False)
    has_z_on_left = axes.azim % 180 < 90
    axes.set_position((0.22 if has_z_on_left else 0.0, 0.13, 0.78, 0.93))
