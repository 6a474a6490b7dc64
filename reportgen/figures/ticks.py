"""Where an axis gets its ticks, and how they are written."""

import math
from typing import Any

from matplotlib.ticker import AutoLocator, MaxNLocator

from reportgen.figures.style import text_width

Ticks = tuple[list[float], list[str]]
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def ticks_for(axis: Any, limits: tuple[float, float], most: int, room: float = math.inf) -> Ticks:
    """The places and labels of about `most` ticks. `room` is the inches that the labels have, side by side."""
    if axis.get_scale() == "linear" and not isinstance(axis.get_major_locator(), AutoLocator):
        places = axis.get_majorticklocs()  # the drawing has set its own
        return list(places), list(axis.get_major_formatter().format_ticks(places))
    low, high = sorted(limits)
    while True:
        ticks, labels = (_log_ticks if axis.get_scale() == "log" else _linear_ticks)(low, high, most)
        if most <= 2 or sum(1.1 * text_width(label) + 0.12 for label in labels) < room:
            return ticks, labels
        most -= 1


def _linear_ticks(low: float, high: float, most: int) -> Ticks:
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


def _log_ticks(low: float, high: float, most: int) -> Ticks:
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
