"""Draws one panel as SVG or PNG, with no pyplot and no lasting change to matplotlib's settings."""

import io
import math
import warnings
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator, FixedFormatter, FixedLocator, MaxNLocator, NullLocator

from reportgen.document import Panel
from reportgen.figures.fonts import families_for
from reportgen.figures.style import FONT_SIZE, text_width

Kind = Literal["svg", "png"]
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SETTINGS = {
    "font.size": FONT_SIZE,
    "text.parse_math": False,  # two dollar signs in a label are money
    "svg.fonttype": "none",
    "svg.hashsalt": "reportgen",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.labelpad": 2.5,
    "axes.titlesize": FONT_SIZE,
    "axes.titley": 1.0,
    "lines.linewidth": 1.3,
    "legend.fontsize": 8,
    "legend.title_fontsize": 8,
    "legend.frameon": False,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.75,
    "legend.borderpad": 0.2,
    "legend.labelspacing": 0.2,
    "legend.handletextpad": 0.5,
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in {"labelsize": 8, "major.size": 2.5}.items()},
    **{f"{axis}tick.major.{key}": value for axis in "xy" for key, value in {"width": 0.6, "pad": 2}.items()},
}


def render(panel: Panel, kind: Kind, alphabet: str) -> bytes:
    """`alphabet` has the report's unusual characters, for which a PNG needs fonts."""
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        matplotlib.rcParams._update_raw(_CHANGEABLE_DEFAULTS)  # type: ignore[attr-defined]
        matplotlib.rcParams.update(_SETTINGS | {"font.family": families_for(alphabet if kind == "png" else "")})
        figure = Figure(figsize=panel.size)
        axes = figure.add_axes((0, 0, 1, 1), projection="3d" if panel.three_d else None)
        panel.draw(axes, *panel.arguments)
        if panel.three_d:
            _finish_3d(axes)
        elif axes.axison:
            _finish(axes, *panel.size)
        output = io.BytesIO()
        metadata = dict.fromkeys(("Date", "Creator", "Format", "Type") if kind == "svg" else ("Software",))
        figure.savefig(output, format=kind, dpi=200 if kind == "svg" else 300, metadata=metadata)
    return output.getvalue()


_CHANGEABLE_DEFAULTS = {key: value for key, value in dict.items(matplotlib.rcParamsDefault) if key != "backend"}


def _finish(axes: Any, width: float, height: float) -> None:
    """Margins from the labels' lengths: matplotlib's own layout engines would double the time of a panel."""
    side = 1.55 if axes.get_gid() == "legend-outside" else 0.1
    y_labels = _set_ticks(axes.yaxis, axes.get_ylim(), max(3, round(height * 2.2)), math.inf)
    tick_room = 0.08 + 1.1 * max(map(text_width, y_labels), default=0)
    left = tick_room + 0.135 * len(axes.get_ylabel().splitlines()) + 0.04
    x_labels = _set_ticks(axes.xaxis, axes.get_xlim(), 6, width - left - side)
    tick_depth = 0.07 + 0.125 * max((len(label.splitlines()) for label in x_labels), default=0)
    bottom = tick_depth + 0.135 * len(axes.get_xlabel().splitlines()) + 0.03
    side = max(side, 0.45 * max(map(text_width, x_labels[-1:]), default=0) * isinstance(axes.xaxis.get_gid(), str))
    inner_width, inner_height = max(width - left - side, 0.3), height - bottom - 0.07
    axes.set_position((left / width, bottom / height, inner_width / width, inner_height / height))
    axes.xaxis.set_label_coords(0.5, -tick_depth / inner_height)
    axes.yaxis.set_label_coords(-tick_room / inner_width, 0.5)


def _finish_3d(axes: Any) -> None:
    for axis, limits in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim()), (axes.zaxis, axes.get_zlim())):
        _set_ticks(axis, limits, 3, math.inf)
        axis.set_tick_params(pad=-3, labelsize=7)
        axis.labelpad = -7
        axis.pane.set_visible(False)
    axes.grid(False)
    axes.zaxis.labelpad = -3
    axes.set_position((0.0, 0.1, 0.92, 0.96))


def _set_ticks(axis: Any, limits: tuple[float, float], most: int, room: float) -> list[str]:
    formatter = axis.get_major_formatter()
    if axis.get_scale() == "linear" and not isinstance(axis.get_major_locator(), AutoLocator):
        return list(formatter.format_ticks(axis.get_majorticklocs()))  # the drawing has set its own
    low, high = sorted(limits)
    while True:
        ticks, labels = (_log_ticks if axis.get_scale() == "log" else _linear_ticks)(low, high, most)
        if most <= 2 or sum(1.1 * text_width(label) + 0.12 for label in labels) < room:
            break
        most -= 1
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FixedFormatter(labels))
    axis.set_minor_locator(NullLocator())
    axis.set_gid("numbers")
    return labels


def _linear_ticks(low: float, high: float, most: int) -> tuple[list[float], list[str]]:
    candidates = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    step = float(candidates[1] - candidates[0])
    ticks = [0.0 if abs(tick) < 1e-6 * step else float(tick) for tick in candidates if low <= tick <= high]
    size, last_place = max(abs(low), abs(high)), math.floor(math.log10(step) + 1e-6)
    if 1e-3 <= size < 1e7:
        labels = [f"{tick:{',' if size >= 1e4 else ''}.{max(0, -last_place)}f}" for tick in ticks]
    else:
        power = math.floor(math.log10(size))
        labels = [
            f"{tick / 10.0**power:.{max(0, power - last_place)}f}×{_ten_to(power)}" if tick else "0" for tick in ticks
        ]
    return ticks, [label.replace("-", "−") for label in labels]


def _log_ticks(low: float, high: float, most: int) -> tuple[list[float], list[str]]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ((1,), (1, 3), (1, 2, 5)):
        ticks = [digit * 10.0**power for power in powers for digit in digits if low <= digit * 10.0**power <= high]
        if len(ticks) >= 3:
            ticks = ticks[:: math.ceil(len(ticks) / (most + 1))]
            if ticks[0] >= 1e-3 and ticks[-1] <= 1e5:
                return ticks, [f"{tick:,.6g}" for tick in ticks]
            parts = (f"{tick:.0e}".split("e") for tick in ticks)
            return ticks, [f"{digit}×{_ten_to(int(power))}".removeprefix("1×") for digit, power in parts]
    return _linear_ticks(low, high, most)


def _ten_to(power: int) -> str:
    return "10" + str(power).translate(_RAISED)
