"""Reads a column as numbers or dates, from the profile of all its cells, or says why that cannot be done."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from reportgen import limits
from reportgen.data.column import Column, Conversion, Unusable, column_refusal
from reportgen.data.dates import DATE_ORDERS, iso_date, read_date
from reportgen.data.numbers import is_currency, read_number, read_tagged
from reportgen.data.survey import EXAMPLES, Profile
from reportgen.errors import Refusal, quoted
from reportgen.spec.schema import ColumnSpec

MOST_LABELS = 12  # more values than these that start with a digit are measurements, not labels
_UNIT = re.compile(r"(?!(st|nd|rd|th)\b)(?!.*\b(or|and|plus)\b)([^\W\d]|[°%‰/$€£\"'])[\w/.°·^ -]{0,20}")
_MULTIPLE = re.compile(
    r"[^\w ]?[kmb]|\W? ?[KMB]|(?i:\W? ?(bn|mn|mio|thousand|million|billion|lakh|lac|crore|cr)s?\b.*)"
)
_BOUND = re.compile(r"(?i)[+<>≤≥]|\b(more|less|over|under|above|below|plus)\b")
# Any other word may stand for a small amount or a whole group, and to call it missing would bias the fit.
_NO_ANSWER = re.compile(
    r"(?i)refus|declin|prefer|know|sure|absent|answer|respon|^not? \w+$|^unk|miss|applic|record|skip|pending|withheld"
    r"|suppress|error|invalid|blank|^(n[./]?[rs]\.?|dk|dn[fsp]|tb[ad]|x+|m|#.*|[^\w<>]+)$"
)
_SIGN = re.compile(r"\W*([NSEW]|DR|CR)")
_LIST = re.compile(r"[1-9]\d?(,[1-9]\d?)+")


def _unit_of(mark: str) -> str:
    """A mark as it is compared with others: "1 Year" and "2 years" have one unit."""
    return re.sub(r"(?<=\w\w)s?\.?$", "", mark.strip().casefold())


def _spans_a_turn(low: float, high: float) -> bool:
    """Whether 200112 and 200201, or 20010131 and 20010201, are among these digits."""
    return (180_001 <= low < high <= 209_912 or 18_000_101 <= low < high <= 20_991_231) and low // 100 < high // 100


def has_one_unit(profile: Profile) -> bool:
    """Whether every number has the same word after it."""
    marked = profile.marks.total() == profile.counts["number"] + profile.counts["tagged"]
    same = len(set(map(_unit_of, profile.marks))) == 1
    return marked and same and all(_UNIT.fullmatch(mark.strip()) for mark in profile.marks)


@dataclass(frozen=True)
class Measurement:
    """A column of numbers or dates whose convention and unit are still to be settled."""

    column: Column
    profile: Profile
    spec: ColumnSpec
    delimiter: str
    file_uses: Callable[[str], bool]  # whether some column plainly holds decimals with this mark; it reads the file

    def read(self) -> Column:
        """The column with its convention, its unit and its conversions, or a refusal."""
        column, profile = self.column, self.profile
        self._refuse_strays()
        convention = self._date_order() if column.kind == "date" else self._decimal_mark()
        low, high = float(profile.low[convention]), float(profile.high[convention])
        size = max(abs(low), abs(high)) if low <= high else 0
        if size and not limits.SMALLEST_SCALE <= size <= limits.LARGEST_VALUE:
            raise self._refusal(f"Values of size {size:.0e} are beyond the limit.", "Express them in another unit.")
        conversions = list(column.conversions)
        if column.kind == "date" and low <= high:
            column = replace(column, unit="days", zones=profile.zones, has_times="time" in profile.seen)
            day = math.floor(low + column.offset_on(low) + 1e-9)
            column = replace(column, origin=day - column.offset_on(day))
            example = next((text for _, text in profile.examples.get("date", ())), "")
            conversions.append(Conversion("date", (iso_date(day), profile.seen.get("either", ""), example)))
        elif cell := profile.seen.get("formatted") or profile.seen.get("comma"):
            numeral = read_number(cell) or read_tagged(cell)
            conversions.append(Conversion("formatted", (cell,), value=numeral[:2][convention] if numeral else math.nan))
            unit = self._unit()  # also refuses mixed units
            column = replace(column, unit=column.unit or unit or None)
        self._refuse_possible_zeros(column, low, high)
        may_be_dates = not self.spec.type and "not a date" not in profile.seen and profile.counts["plain"] >= 6
        if may_be_dates and _spans_a_turn(low, high):
            what = f"Values such as {low:.0f} and {high:.0f} look like dates, between which the steps are uneven."
            raise self._refusal(what, "Say what they are, with", "type: date", "type: number")
        if "stray spaces" in profile.seen and +profile.missing:
            conversions.append(Conversion("trimmed"))
        if profile.counts["zero"]:
            conversions.append(Conversion("zero", tuple(self.spec.zero), profile.counts["zero"]))
        unusable: Unusable | None = None
        if low >= high:
            unusable = "empty" if low > high else "constant"
        elif profile.counts_rows and low in (0, 1):
            unusable = "row numbers"
        return replace(column, convention=convention, conversions=tuple(conversions), unusable=unusable)

    def _refusal(self, what: str, advice: str, *settings: str) -> Refusal:
        return column_refusal(self.column.name, what, advice, *settings)

    def _refuse_strays(self) -> None:
        profile, kind = self.profile, self.column.kind
        kinds = ["word", "number", "tagged"] if kind == "date" else ["word", "date"]
        if kind == "number" and self.spec.type != "number" and not has_one_unit(profile):
            kinds.append("tagged")
        if not (count := sum(profile.counts[other] for other in kinds)):
            return
        strays = sorted(example for other in kinds for example in profile.examples.get(other, []))[:EXAMPLES]
        listed = ", ".join(f"{quoted(text)} in row {row}" for row, text in strays) or "the plain numbers or dates"
        what = f"{count:,} of {profile.rows:,} cells {'is not a ' + kind if count == 1 else f'are not {kind}s'}: "
        words = [text for text in profile.present if not (read_number(text) or read_date(text) or read_tagged(text))]
        settings = []
        if 0 < len(words) <= MOST_LABELS and all(map(_NO_ANSWER.search, words)):
            settings.append(f"missing: [{', '.join(map(quoted, [*(self.spec.missing or ()), *words]))}]")
        if kind == "number" and profile.counts["tagged"] and not words and not self._units():
            settings += [] if any(map(_BOUND.search, profile.marks)) else ["type: number"]
        codes = [text for text in profile.spellings if re.fullmatch(r"[A-Za-z]+\d+|\d+[A-Ja-j]", text)]
        if "point" not in profile.seen and (len(codes) > 2 or not profile.high[0] > profile.low[0] + 2 * MOST_LABELS):
            settings.append("type: category")
        advice = "Correct the file, or say what is meant with"
        if count == 1 and strays and strays[0][0] == 1:
            advice, settings = "If that row is not data, add `drop_rows: [1]`; otherwise correct the file.", []
        elif not settings:
            advice = "Correct these cells in the file."
            advice += " A word that means no value goes under `missing`." if words else ""
        raise self._refusal(what + listed + (", …" if count > EXAMPLES else "."), advice, *settings)

    def _refuse_possible_zeros(self, column: Column, low: float, high: float) -> None:
        declared = {text.casefold() for text in self.spec.missing or ()}
        doubtful = ["-"] if self.profile.seen.get("padded dash") else []  # Excel's accounting formats
        if low > 0 and (column.unit or (low == 1 and high <= MOST_LABELS)) and column.kind == "number":
            doubtful += [text for text in +self.profile.missing if text.casefold() == "none"]
        for text in doubtful:
            if self.profile.missing[text] and text.casefold() not in declared:
                lines = (f"{key}: [{quoted(text)}]" for key in ("zero", "missing"))
                raise self._refusal(f"{quoted(text)} could mean zero or a missing value.", "Say which, with", *lines)

    def _proved(self, conventions: tuple[str, ...], declared: str | None, key: str, things: str) -> str | None:
        """The convention that the spec gives or that some cell proves."""
        seen = self.profile.seen
        proved = [convention for convention in conventions if convention in seen]
        if len(proved) > 1:
            what = f"The cells mix two {things}, as in {quoted(seen[proved[0]])} and {quoted(seen[proved[1]])}."
            raise self._refusal(what, "Write them all in one way.")
        if proved and declared not in (None, proved[0]):
            raise self._refusal(f"{quoted(seen[proved[0]])} contradicts the spec.", "Use", f"{key}: {proved[0]}")
        return proved[0] if proved else declared

    def _decimal_mark(self) -> int:
        seen, marks = self.profile.seen, ("point", "comma")
        mark = self._proved(marks, self.spec.decimal, "decimal", "decimal marks")
        if mark == "comma" and not (self.spec.decimal or self.spec.type) and self._may_be_lists():
            what = f"{quoted(seen['comma'])} could be a number with a decimal comma, or a list of choices."
            raise self._refusal(what, "Say which, with", "decimal: comma", "type: category")
        if not mark and "either" in seen and not (mark := self._file_mark()):
            what = f"{quoted(seen['either'])} can be read with two decimal marks."
            raise self._refusal(what, "Settle it with", "decimal: point", "decimal: comma")
        return marks.index(mark or "point")

    def _may_be_lists(self) -> bool:
        cells = [text for text in self.profile.present if "," in text]
        if not cells or not all(map(_LIST.fullmatch, cells)) or self.file_uses(","):
            return False
        lists = [[int(part) for part in cell.split(",")] for cell in cells]
        rising = all(parts == sorted(set(parts)) for parts in lists) and any(parts[-1] != 5 for parts in lists)
        return rising or self.file_uses(".")

    def _file_mark(self) -> str | None:
        """For a column in which every point or comma is followed by three digits."""
        seen = self.profile.seen
        if self.file_uses(","):
            return None if self.file_uses(".") else "comma"
        # A program that keeps the zeros of 1.100 would not write 950 beside it, unless the point marks thousands.
        if "round" in seen and "no point" in seen:
            return None
        looks_like_decimals = self.delimiter == " " or (self.delimiter != ";" and "not round" in seen)
        is_usual = self.delimiter == "," or (looks_like_decimals and "." in seen["either"])
        return "point" if is_usual or self.file_uses(".") else None

    def _date_order(self) -> int:
        profile, declared = self.profile, self.spec.date_order
        seen, ranges = profile.seen, zip(profile.low.tolist(), profile.high.tolist(), strict=True)
        spans = {order: high - low for order, (low, high) in zip(DATE_ORDERS, ranges, strict=True)}
        if "not ymd" not in seen and "ymd" in (declared, *seen):
            return DATE_ORDERS.index("ymd")
        order = self._proved(DATE_ORDERS, declared, "date_order", "orders of day and month")
        possible = [order] if order else ["dmy", "mdy"] if "either" in seen else ["dmy"]
        # Nearly any 15/01/20 could have its year first; that is a rival only if it makes a tighter series.
        if not declared and "not ymd" not in seen and spans["ymd"] < min(spans[other] for other in possible):
            possible.append("ymd")
        if len(possible) > 1 or order == "ymd":
            example = seen.get("either") or next((text for _, text in profile.examples["date"]), "")
            lines = (f"date_order: {order}" for order in (possible if len(possible) > 1 else DATE_ORDERS[:2]))
            raise self._refusal(f"The order of day, month and year in {quoted(example)} is open.", "Add", *lines)
        return DATE_ORDERS.index(possible[0])

    def _units(self) -> list[str]:
        """The marks that change what a number means, unlike the label of "5 - Very much" or the flag of "51.5 p"."""
        values = defaultdict(set)
        for numeral in filter(None, map(read_tagged, self.profile.spellings)):
            values[numeral.mark].add(numeral[:2])
        units = []
        for mark in filter(None, self.profile.marks):
            is_shared_word = len(values[mark]) > 1 and len(mark.strip()) > 2 and _UNIT.fullmatch(mark.strip())
            is_known_unit = read_number(self.profile.seen[f"mark {mark}"])
            if is_shared_word or is_known_unit or _MULTIPLE.fullmatch(mark) or _SIGN.fullmatch(mark):
                units.append(mark)
        return units

    def _unit(self) -> str:
        """The currency, percent sign or unit, which must be the same throughout."""
        profile = self.profile
        if has_one_unit(profile):
            return max(profile.marks, key=lambda mark: (profile.marks[mark], mark)).strip()
        if not (units := self._units()):
            return ""
        others = [mark for mark in profile.marks if mark and _unit_of(mark) != _unit_of(units[0])]
        if others or not is_currency(units[0]):
            first = quoted(profile.seen[f"mark {units[0]}"])
            second = quoted(profile.seen[f"mark {others[0]}"]) if others else "bare numbers"
            what = f"The cells are in different units: there are both {first} and {second}."
            raise self._refusal(what, "Write them all in one unit.")
        return units[0]
