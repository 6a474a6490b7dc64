"""Decides each column's type from the profile of all its cells, or says why that cannot be done."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from reportgen import limits
from reportgen.data.column import Column, Conversion, Kind, Unusable, level_key
from reportgen.data.dates import iso_date
from reportgen.data.layout import cell_kind
from reportgen.data.numbers import ALWAYS_MISSING, DASHES, is_currency, read_number
from reportgen.data.survey import MOST_SPELLINGS, Profile
from reportgen.data.table import Decimal
from reportgen.errors import Problem, Refusal, quoted, refusal
from reportgen.formula.names import fold
from reportgen.spec.schema import ColumnSpec

MOST_LEVELS_FOR_DOT = 30
_MOST_STRAYS = 12  # spellings; more than these are not ways to write "missing"
_LIKE_A_MEASUREMENT = re.compile(r"(?i)\W{0,2}\d|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d")


@dataclass(frozen=True)
class FileFacts:
    where: str
    decimal: Decimal | None
    some_labels: Mapping[str, Mapping[float, str]]
    marks_missing_with_na: Callable[[], bool]  # may read the file again, so it is asked only when it matters


def decide(name: str, profile: Profile, spec: ColumnSpec, facts: FileFacts) -> Column:
    kind = spec.type or _likely_kind(profile)
    column = Column(name, kind, spec.label, spec.unit, spec.reference, missing_cells=profile.missing.total())
    rules = _Rules(column, profile, spec, facts)
    try:
        return rules.category() if kind == "category" else rules.measurement()
    except Refusal as error:
        return replace(column, problem=error.problems[0])


def needs_text(column: Column, profile: Profile) -> bool:
    """Whether the survey took cells for plain numbers that turn out to mean something else."""
    if column.is_category:
        return bool(profile.counts["plain"])
    return column.kind == "number" and column.convention == 1 and "plain point" in profile.seen


def _is_period(text: str) -> bool:
    """The 20s and 1990s are not seconds, and the season 2009-10 is not October."""
    season = re.fullmatch(r"\d\d(\d\d)-(\d\d)", text)
    return (int(season[2]) - int(season[1])) % 100 == 1 if season else bool(re.fullmatch(r"\d+0s", text))


def _likely_kind(profile: Profile) -> Kind:
    numbers, dates, words = (profile.counts[kind] for kind in ("number", "date", "word"))
    present = [text for text in profile.spellings if text not in profile.missing]
    if present and not profile.counts["plain"] and all(map(_is_period, present)):
        return "category"
    distinct_words = sum(read_number(text) is None for text in profile.spellings) if words and numbers else 0
    # Numbers among a few repeated words, such as "<0.5", are damaged numbers. Among many words they are codes.
    share = 0.8 if distinct_words > MOST_LEVELS_FOR_DOT else 0.2
    if words and max(numbers, dates) < share * (numbers + dates + words):
        return "category"
    if not numbers + dates:
        return "category" if {"none", "na"} & set(map(fold, profile.missing)) and len(profile.missing) > 1 else "number"
    return "date" if dates > numbers else "number"


@dataclass(frozen=True)
class _Rules:
    column: Column
    profile: Profile
    spec: ColumnSpec
    facts: FileFacts

    def _refusal(self, what: str, advice: str, *settings: str) -> Refusal:
        lines = " or ".join(f"`columns: {{{quoted(self.column.name, 200)}: {{{setting}}}}}`" for setting in settings)
        return refusal(
            what, f"{advice} {lines}." if lines else advice, f"{self.facts.where}, column {quoted(self.column.name)}"
        )

    def measurement(self) -> Column:
        column, profile = self.column, self.profile
        self._refuse_strays()
        convention = self._date_order() if column.kind == "date" else self._decimal_mark()
        low, high = float(profile.low[convention]), float(profile.high[convention])
        size = max(abs(low), abs(high)) if low <= high else 0
        if size and not limits.SMALLEST_SCALE <= size <= limits.LARGEST_VALUE:
            raise self._refusal(f"Values of size {size:.0e} are beyond the limit.", "Express them in another unit.")
        conversions = self._missing_conversion(dict(profile.missing))
        if column.kind == "date" and low <= high:
            origin = math.floor(low)
            column = replace(column, origin=origin, unit="days")
            example = next((text for _, text in profile.examples.get("date", ())), "")
            conversions.append(Conversion("date", (iso_date(origin), profile.seen.get("both", ""), example)))
        elif example := profile.seen.get("formatted") or profile.seen.get("second", ""):
            numeral = read_number(example)
            value = numeral.under(convention) if numeral else math.nan
            conversions.append(Conversion("formatted", (example,), value=value))
            column = replace(column, unit=column.unit or self._mark() or None)
        unusable: Unusable | None = None
        if low >= high:
            unusable = "empty" if low > high else "constant"
        elif profile.counts_rows and low in (0, 1):
            unusable = "row numbers"
        missing = frozenset(+profile.missing)
        return replace(
            column, convention=convention, conversions=tuple(conversions), unusable=unusable, missing=missing
        )

    def _refuse_strays(self) -> None:
        profile, kind = self.profile, self.column.kind
        other = "number" if kind == "date" else "date"
        if count := profile.counts["word"] + profile.counts[other]:
            strays = sorted(profile.examples.get("word", []) + profile.examples.get(other, []))[:5]
            listed = ", ".join(f"{quoted(text)} in row {row}" for row, text in strays) or f"plain {other}s"
            what = f"{count:,} of {profile.rows:,} cells {'is not a ' + kind if count == 1 else f'are not {kind}s'}: "
            words = [text for text in profile.spellings if text not in profile.missing and cell_kind(text) == "text"]
            settings = [f"missing: [{', '.join(map(quoted, words))}]"] if 0 < len(words) <= _MOST_STRAYS else []
            advice = "Correct the file, or say what is meant with"
            raise self._refusal(what + listed + (", …" if count > 5 else "."), advice, *settings, "type: category")
        if (
            (labels := self.facts.some_labels.get(self.column.name))
            and not self.spec.type
            and self.spec.missing is None
        ):
            named = ", ".join(f"{value:g} is {quoted(label)}" for value, label in list(labels.items())[:5])
            settings = [f"missing: [{', '.join(f'{value:g}' for value in labels)}]", "type: category", "type: number"]
            raise self._refusal(f"Only some values have labels: {named}.", "Say what is meant with", *settings)
        none = next((text for text in +profile.missing if text.casefold() == "none"), None)
        if none and self.spec.missing is None and profile.low[0] == 1 and profile.high[0] <= 10:
            what = f"Among these counts, {quoted(none)} could mean zero or a missing value."
            raise self._refusal(what, "Replace it with 0, or add", f"missing: [{none}]", "type: category")

    def _convention(self, declared: int | None, likely: int | None, mixed: str, settings: tuple[str, str]) -> int:
        seen = self.profile.seen
        proved = [index for index, key in enumerate(("first", "second")) if key in seen]
        if len(proved) == 2:
            what = f"The cells mix two {mixed}, as in {quoted(seen['first'])} and {quoted(seen['second'])}."
            raise self._refusal(what, "Write them all in one way.")
        if proved and declared not in (None, proved[0]):
            example = seen[("first", "second")[proved[0]]]
            raise self._refusal(f"{quoted(example)} contradicts the spec.", "Use", settings[proved[0]])
        chosen = next((choice for choice in (*proved, declared, likely) if choice is not None), None)
        if "both" not in seen and not proved:
            return 0
        if chosen is None:
            raise self._refusal(f"{quoted(seen['both'])} can be read with two {mixed}.", "Settle it with", *settings)
        return chosen

    def _decimal_mark(self) -> int:
        order: dict[str | None, int] = {"point": 0, "comma": 1}
        settings = ("decimal: point", "decimal: comma")
        likely = order.get(self.facts.decimal)
        if likely == 0 and "grouped" in self.profile.seen:
            likely = None
        return self._convention(order.get(self.spec.decimal), likely, "decimal marks", settings)

    def _date_order(self) -> int:
        declared = {"dmy": 0, "mdy": 1}.get(self.spec.date_order or "")
        return self._convention(declared, None, "orders of day and month", ("date_order: dmy", "date_order: mdy"))

    def _mark(self) -> str:
        """The currency, percent sign or unit, which must be the same throughout."""
        profile = self.profile
        marks = [mark for mark in profile.marks if mark]
        bare = profile.counts["number"] - sum(profile.marks[mark] for mark in marks)
        if len(marks) > 1 or (marks and bare and not is_currency(marks[0])):
            examples = [quoted(profile.seen[f"mark {mark}"]) for mark in marks[:2]] + ["bare numbers"]
            what = f"The cells are in different units: there are both {examples[0]} and {examples[1]}."
            raise self._refusal(what, "Write them all in one unit, or use", "type: category")
        return "".join(marks)

    def category(self) -> Column:
        missing, conversions = self._missing_levels()
        groups: dict[str, list[str]] = defaultdict(list)
        for spelling, _ in sorted(self.profile.spellings.items(), key=lambda item: (-item[1], item[0])):
            if spelling not in missing:
                groups[level_key(spelling)].append(spelling)
        conversions += [Conversion("merged", tuple(group)) for group in groups.values() if len(group) > 1]
        conversions += [Conversion("trimmed")] * ("stray spaces" in self.profile.seen)
        column = replace(self.column, missing=missing, conversions=tuple(conversions))
        if len(self.profile.spellings) > MOST_SPELLINGS or len(groups) > limits.LEVELS:
            return replace(column, levels=None, unusable="many values")
        numerals = {key: read_number(key) for key in groups}
        values = {key: numeral.point for key, numeral in numerals.items() if numeral and not math.isnan(numeral.point)}
        keys = sorted(groups, key=lambda key: (values[key] if len(values) == len(groups) else 0, key))
        unusable: Unusable | None = None
        if len(keys) < 2:
            unusable = "constant" if keys else "empty"
        elif len(keys) > MOST_LEVELS_FOR_DOT and not self.spec.type:
            unusable = "many values"
        column = replace(column, problem=self._unread_measurement(keys))
        return replace(column, levels=tuple(groups[key][0] for key in keys), unusable=unusable)

    def _unread_measurement(self, levels: list[str]) -> Problem | None:
        """Times of day or 1.3M, say, which would otherwise get a coefficient for nearly every row."""
        alike = sum(bool(_LIKE_A_MEASUREMENT.match(level)) for level in levels)
        if self.spec.type or alike < max(8, 0.8 * len(levels), self.profile.rows / 3):
            return None
        what = f"Cells such as {quoted(levels[-1])} look like numbers, times or dates, in a form that is not read."
        advice = "Write them like 1234.5 or 2024-01-31 or, if they are labels, add"
        return self._refusal(what, advice, "type: category").problems[0]

    def _missing_levels(self) -> tuple[frozenset[str], list[Conversion]]:
        found = dict(+self.profile.missing)
        if self.spec.missing is not None:
            tokens = frozenset({"", *map(fold, self.spec.missing)})
        else:
            tokens = ALWAYS_MISSING | (frozenset() if "+" in self.profile.spellings else DASHES)
        missing = {text: count for text, count in found.items() if text.casefold() in tokens}
        conversions = self._missing_conversion(missing)
        na = {text: count for text, count in found.items() if text.casefold() == "na"}
        if na and self.spec.missing is None:
            # NA is North America or Namibia, unless the file's numeric columns show that it means missing.
            is_missing = "NA" in na and self.facts.marks_missing_with_na()
            conversions.append(Conversion("NA missing" if is_missing else "NA level", tuple(na), sum(na.values())))
            missing |= na if is_missing else {}
        return frozenset(missing), conversions

    @staticmethod
    def _missing_conversion(missing: dict[str, int]) -> list[Conversion]:
        typed = {text: count for text, count in missing.items() if text and count}
        return [Conversion("missing", tuple(sorted(typed)), sum(typed.values()))] if typed else []
