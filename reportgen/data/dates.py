"""Cells of text as dates, counted in days from 1970."""

import math
import re
import warnings
from collections.abc import Sequence

import numpy as np

from reportgen.arrays import Array

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"([ T]\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m|Z|UTC|[-+]\d\d:?\d\d)?)?"
_DAY_OR_MONTH_FIRST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d){_TIME}", re.IGNORECASE)
_ONE_READING = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|(19|20)\d\d-(0\d|1[0-2])|\d\d?[- ]?{_MONTH}[- ,]*(\d{{4}}|\d\d)"
    rf"|{_MONTH}[- ](\d\d?,? )?\d{{4}}){_TIME}",
    re.IGNORECASE,
)
PIVOT, CENTURY = 21_915, 36_525  # in days: the start of 2030, and the century before it
_EPOCH = np.datetime64("1970-01-01")


def looks_like_date(text: str) -> bool:
    return bool(_ONE_READING.fullmatch(text) or _DAY_OR_MONTH_FIRST.fullmatch(text))


def read_dates(texts: Sequence[str]) -> Array:
    """Two columns: the days if the day comes first, and if the month does. NaN where that gives no date."""
    import pandas as pd

    days = np.full((len(texts), 2), np.nan)
    for order in (0, 1):
        with warnings.catch_warnings(action="ignore"):
            spelt = [_unambiguous(text, day_first=not order) for text in texts]
            stamps = pd.to_datetime(spelt, format="mixed", errors="coerce", utc=True)
        days[:, order] = (stamps.tz_localize(None).to_numpy("datetime64[us]") - _EPOCH) / np.timedelta64(1, "D")
    # Whatever century the parser chose, a two-digit year gets a spreadsheet's.
    short = np.array([has_short_year(text) for text in texts])
    return days - CENTURY * (short[:, None] & (days >= PIVOT))


def has_short_year(text: str) -> bool:
    return not re.search(r"\d{4}", text.split(":")[0])


def _unambiguous(text: str, day_first: bool) -> str:
    """pandas swaps day and month when one reading is impossible; a month's name leaves it no choice."""
    match = _DAY_OR_MONTH_FIRST.fullmatch(text)
    if not match:
        return text
    day, month = map(int, match.group(1, 3) if day_first else match.group(3, 1))
    if not (1 <= month <= 12 and 1 <= day <= 31) or (match[2] == "." and not day_first):
        return ""
    year = int(match[4]) + (0 if len(match[4]) == 4 else 2000)
    return f"{day} {'JanFebMarAprMayJunJulAugSepOctNovDec'[3 * month - 3 : 3 * month]} {year}{match[5] or ''}"


def iso_date(days: float) -> str:
    return str(_EPOCH + np.timedelta64(math.floor(days), "D"))


def format_of(example: str, day_first: bool) -> str:
    """The strptime format of a date like this one."""
    if match := _DAY_OR_MONTH_FIRST.fullmatch(example):
        order = ("%d", "%m") if day_first or match[2] == "." or int(match[1]) > 12 else ("%m", "%d")
        time = " %H:%M" + ":%S" * (match[5].count(":") > 1) if match[5] else ""
        return match[2].join((*order, "%Y" if len(match[4]) == 4 else "%y")) + time
    from pandas.tseries.api import guess_datetime_format

    return str(guess_datetime_format(example) or "%d-%b-%y")
