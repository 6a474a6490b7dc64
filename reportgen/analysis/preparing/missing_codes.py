"""Refuses a value such as -999 that lies apart from all the others, since it is likely a code for missing."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from reportgen.analysis.preparing.moments import Moments
from reportgen.data.column import column_refusal
from reportgen.data.dataset import Dataset, Frame
from reportgen.errors import Problems, quoted

_CODE = re.compile(r"-?(9+(\.9+)?|9+[6-8]|6{2,}|7{2,}|8{2,})|-[1-8]|-[12]0{2,}|-32768|-?1e\+\d\d")
_MOST_CODES = 9  # at one end of a column, as in -1 to -9


def refuse_missing_codes(
    dataset: Dataset, ranges: Mapping[str, Moments], used: Callable[[Frame], Frame], needs: tuple[str, ...]
) -> None:
    """`ranges` are those of numeric columns over the rows that `used` keeps, for which it `needs` some columns."""
    problems = Problems()
    for name, moments in ranges.items():
        if dataset.columns[name].has_no_codes or not (_is_like_a_code(moments.low) or _is_like_a_code(moments.high)):
            continue
        counts = sum(dataset.map(needs, partial(_ends, name, used), "Looking for codes"), Counter[float]())
        with problems.at():
            if codes := _codes(counts, moments.n, 1) + _codes(counts, moments.n, -1):
                listed, rows = ", ".join(f"{code:.15g}" for code in codes), sum(counts[code] for code in codes)
                what = (
                    f"{quoted(name)} is {listed} in {rows:,} of {moments.n:,} rows, far from its other values. "
                    "That is how many files say “no value”."
                )
                declared = dataset.columns[name].declared_missing
                missing = ", ".join([*map(quoted, declared), listed])
                real = f"missing: [{', '.join(map(quoted, declared))}]" + (", type: number" if declared else "")
                raise column_refusal(
                    name, what, "Say whether it is missing or real, with", f"missing: [{missing}]", real
                )
    problems.raise_any()


def _is_like_a_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.15g}") or _CODE.fullmatch(f"{value:.7g}"))


def _ends(name: str, used: Callable[[Frame], Frame], frame: Frame) -> Counter[float]:
    """The few smallest and largest values, with their counts."""
    column = used(frame).values[name]
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    pairs = list(zip(values.tolist(), counts.tolist(), strict=True))
    return Counter(dict(pairs[: 2 * _MOST_CODES] + pairs[-2 * _MOST_CODES :]))


def _codes(counts: Counter[float], rows: int, direction: int) -> list[float]:
    """The values at the top (1) or the bottom (-1) that stand apart."""
    values = sorted(counts, key=lambda value: -direction * value)
    while values and _is_like_a_code(values[-1]) and abs(values[-1]) > 90 and len(values) > 3:
        values.pop()  # a code at the other end must not pass for the column's spread
    for size in range(_MOST_CODES, 0, -1):
        codes, rest = values[:size], values[size:]
        if len(rest) < 2 or not all(map(_is_like_a_code, codes)):
            continue
        gap, span, count = abs(codes[-1] - rest[0]), abs(rest[0] - rest[-1]), sum(counts[code] for code in codes)
        is_only_negative = codes[-1] < 0 <= rest[0] and rows >= 20
        if abs(codes[-1]) < 10:  # -1 or 9 could well be a value, so it takes more
            is_apart = gap >= span if codes[-1] > 0 else rest[0] >= 0 and (gap >= min(span, 5) or span > 500)
            is_apart = is_apart and len(rest) > 2 and 3 <= count < rows / 5
        elif count >= 3 or "9" in f"{codes[0]:g}":
            is_apart = is_only_negative or gap > max(5, span * (0.5 if codes[-1] < 0 or count >= 3 else 2))
        else:
            is_apart = gap > 5 * max(1, span)
        if is_apart:
            return codes
    return []
