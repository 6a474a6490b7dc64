"""Cells of text as dates, counted in days from 1970."""

import datetime
import math
import re
from typing import NamedTuple

import numpy as np

DATE_ORDERS = ("dmy", "mdy", "ymd")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PARTS = {
    "YEAR": r"(?P<y>(1[6-9]|2\d)\d\d)",
    "SHORT": r"'?(?P<y>\d{4}|\d\d)",
    "NAME": rf"(?P<name>{'|'.join(_MONTHS)})(uary|ruary|ch|il|e|y|ust|t?ember|t|ober)?\.?",
    "DAY": r"(?P<d>\d\d?)(st|nd|rd|th|\.)?",
}
_FORMS = (
    r"(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)日?",
    r"(?P<first>\d\d?)(?P<joint>[-/.])(?P<second>\d\d?)(?P=joint)(?P<third>\d{4}|\d\d)",
    r"YEAR((?P<m>\d\d)(?P<d>\d\d)?)?",
    *(r"YEAR([-/](?=\d\d)|-?M)(?P<m>\d\d?)", r"(?P<m>\d\d?)[-/]YEAR", r"YEAR-?W(?P<week>\d\d)"),
    *(r"YEAR[-: ]?Q(?P<quarter>[1-4])", r"Q(?P<quarter>[1-4])[-/ ]?YEAR"),
    *("DAY[-/ ]?NAME[-/ ,]*SHORT", "NAME[-/ ]DAY[-/ ,]+SHORT", "NAME[-/ ,]+SHORT", "YEAR[-/ ]NAME([-/ ]DAY)?"),
)
_WEEKDAY = r"((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"((T|,? (?=\d\d?:)|:)(?P<h>\d\d?):?(?P<min>\d\d)(:?(?P<s>\d\d(\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(Z|UTC|GMT|[ECMP][SD]T|[CEW]ES?T|[ABIJK]ST)?((?P<zone>[-+]\d\d?):?(?P<zone_min>\d\d)?)?)?"
)
_PATTERNS = [
    re.compile(_WEEKDAY + re.sub("|".join(_PARTS), lambda part: _PARTS[part[0]], form) + _TIME, re.I | re.A)
    for form in _FORMS
]
_MAY_BE_A_DATE = re.compile(r"([^\W\d]{1,9}\W{0,2}){0,2}\d")
_EPOCH = datetime.date(1970, 1, 1).toordinal()


class Date(NamedTuple):
    """A moment under each of the three orders, with NaN where that order gives none."""

    days: tuple[float, ...]
    offset: float  # of its time zone, in days


def read_date(text: str) -> Date | None:
    """The date or moment in a tidy cell, if it holds one."""
    matches = (pattern.fullmatch(text) for pattern in _PATTERNS) if _MAY_BE_A_DATE.match(text) else iter(())
    if not (match := next(filter(None, matches), None)):
        return None
    parts = {key: value for key, value in match.groupdict().items() if value}
    if "joint" in parts:
        typed = match.group("first", "second", "third")
        days = [_day(dict(zip(order, typed, strict=True))) for order in DATE_ORDERS]
        days[1] = math.nan if match["joint"] == "." else days[1]  # nobody writes the month first with points
        days[2] = days[2] if len(typed[0]) == len(typed[2]) else math.nan
    else:
        days = [_day(parts)] * 3
    hour = int(parts.get("h", 0))
    if "half" in parts:
        hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
    time = hour / 24 + int(parts.get("min", 0)) / 1440 + float(parts.get("s", 0)) / 86_400
    zone = float(parts.get("zone", 0))
    offset = (zone + math.copysign(int(parts.get("zone_min", 0)) / 60, zone)) / 24
    return None if all(map(math.isnan, days)) else Date(tuple(day + time - offset for day in days), offset)


def _day(parts: dict[str, str]) -> float:
    year, month = int(parts["y"]), int(parts.get("m", 3 * int(parts.get("quarter", 1)) - 2))
    if len(parts["y"]) <= 2:
        year += 2000 if year < 30 else 1900  # as spreadsheets do
    if "name" in parts:
        month = _MONTHS.index(parts["name"].lower()) + 1
    try:
        if "week" in parts:
            return datetime.date.fromisocalendar(year, int(parts["week"]), 1).toordinal() - _EPOCH
        return datetime.date(year, month, int(parts.get("d", 1))).toordinal() - _EPOCH
    except ValueError:
        return math.nan


def iso_date(days: float) -> str:
    """The day that is this many days from 1970, as in 2024-01-31."""
    return str(np.datetime64(math.floor(days + 1e-9), "D"))
