"""Refuses a value such as -999 that lies apart from all the others, since it is likely a code for missing."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from reportgen.analysis.preparing.moments import Moments
from reportgen.data.column import Column, column_refusal
from reportgen.data.dataset import Dataset, Frame
from reportgen.errors import Problems, Refusal, quoted

_CODE = re.compile(r"-?(9+(\.9+)?|9+[6-8]|6{2,}|7{2,}|8{2,})|-[1-8]|-[12]0{2,}|-32768|-?1e\+\d\d")
_MOST_CODES = 9  # at one end of a column, as in -1 to -9


def refuse_missing_codes(
    dataset: Dataset, ranges: Mapping[str, Moments], used: Callable[[Frame], Frame], needs: tuple[str, ...]
) -> None:
    """Refuses codes among the rows that `used` keeps, given their `ranges` and the columns that it `needs`."""
    problems = Problems()
    for name, moments in ranges.items():
        if dataset.columns[name].has_no_codes or not (_is_like_a_code(moments.low) or _is_like_a_code(moments.high)):
            continue
        counts = sum(dataset.map(needs, partial(_ends, name, used), "Looking for codes"), Counter[float]())
        if codes := _codes(counts, moments.n, 1) + _codes(counts, moments.n, -1):
            with problems.at():
                raise _refusal(dataset.columns[name], codes, sum(counts[code] for code in codes), moments.n)
    problems.raise_any()


def _refusal(column: Column, codes: list[float], coded_rows: int, rows: int) -> Refusal:
    listed = ", ".join(f"{code:.15g}" for code in codes)
    what = (
        f"{quoted(column.name)} is {listed} in {coded_rows:,} of {rows:,} rows, far from its other values. "
        "That is how many files say “no value”."
    )
    declared = [quoted(cell) for cell in column.declared_missing]
    as_missing = f"missing: [{', '.join([*declared, listed])}]"
    as_real = f"missing: [{', '.join(declared)}], type: number" if declared else "missing: []"
    return column_refusal(column.name, what, "Say whether it is missing or real, with", as_missing, as_real)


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
        if _stand_apart(codes, rest, sum(counts[code] for code in codes), rows):
            return codes
    return []


def _stand_apart(codes: list[float], rest: list[float], coded_rows: int, rows: int) -> bool:
    """Both lists run from the same end of the column, so the last code is next to the first of the rest."""
    code, neighbour = codes[-1], rest[0]
    gap, span = abs(code - neighbour), abs(neighbour - rest[-1])
    if abs(code) < 10:  # -1 or 9 could well be a value, so it takes more
        if len(rest) <= 2 or not 3 <= coded_rows < rows / 5:
            return False
        if code > 0:
            return gap >= span
        return neighbour >= 0 and (gap >= min(span, 5) or span > 500)
    if coded_rows >= 3 or "9" in f"{codes[0]:g}":
        is_only_negative = code < 0 <= neighbour and rows >= 20
        return is_only_negative or gap > max(5, span * (0.5 if code < 0 or coded_rows >= 3 else 2))
    return gap > 5 * max(1, span)
