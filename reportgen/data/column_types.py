"""Decides each column's type from the profile of all its cells, and finds a category's levels."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from reportgen import limits
from reportgen.data.column import Column, ColumnKind, Conversion, Unusable, column_problem, column_refusal
from reportgen.data.measurements import MOST_LABELS, Measurement, has_one_unit
from reportgen.data.numbers import ALWAYS_MISSING, DASHES, read_number
from reportgen.data.survey import MOST_SPELLINGS, Profile
from reportgen.data.table import RawTable
from reportgen.errors import Problem, Refusal, quoted, suggestion
from reportgen.formula.names import fold, tidy
from reportgen.spec.schema import ColumnSpec

MOST_LEVELS_FOR_DOT = 30
_LIKE_A_MEASUREMENT = re.compile(
    r"(?i)^\W{0,2}\d|\d[.,:]\d|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d|^[a-z]{1,6}\W* [\d,]{4}"
)
_REGIONS = {"eu", "as", "af", "sa", "oc", "emea", "apac", "latam", "europe", "asia"}  # beside these, NA is a place


def decide(name: str, profile: Profile, spec: ColumnSpec, table: RawTable, file_uses: Callable[[str], bool]) -> Column:
    """The typed column. What stands in its way is recorded in it, as only its use makes that matter."""
    kind = spec.type or ("category" if spec.order else _likely_kind(profile, spec))
    column = Column(
        name,
        kind,
        spec.label,
        spec.unit,
        spec.reference,
        missing_cells=profile.missing.total(),
        declared_missing=tuple(spec.missing or ()),
        has_no_codes=spec.missing == [] or (spec.missing is not None and spec.type == "number"),
    )
    try:
        if kind == "category":
            column = _with_missing(column, profile, _missing_levels(name, profile, spec, table))
            column = _category(column, profile, spec)
        else:
            column = _with_missing(column, profile, +profile.missing)
            column = Measurement(column, profile, spec, table.delimiter, file_uses).read()
    except Refusal as error:
        return replace(column, problem=error.problems[0])
    unusable = "unnamed" if name in table.unnamed else column.unusable
    return replace(column, unusable=unusable, problem=table.doubts.get(name, column.problem))


def _is_period(text: str) -> bool:
    """The 20s and 1990s are not seconds, and the season 2009-10 is not October."""
    season = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text)
    return (int(season[2]) - int(season[1])) % 100 == 1 if season else bool(re.fullmatch(r"\d+0s", text))


def _likely_kind(profile: Profile, spec: ColumnSpec) -> ColumnKind:
    numbers, dates, words = (profile.counts[kind] for kind in ("number", "date", "word"))
    present = profile.present
    if present and not profile.counts["plain"] and (all(map(_is_period, present)) or _lacks_years(present)):
        return "category"
    if spec.reference and not numbers and not profile.counts["plain"]:
        return "category"
    # 9A and 10A are classes, and 2WD and 4WD beside AWD are kinds.
    is_code = words or all(re.fullmatch("[A-Z]", mark) for mark in profile.marks)
    if has_one_unit(profile) and not (is_code and len(present) <= MOST_LABELS):
        numbers += profile.counts["tagged"]
    else:
        words += profile.counts["tagged"]
    distinct_words = sum(read_number(text) is None for text in present) if words and numbers else 0
    # Numbers among a few repeated words, such as "<0.5", are damaged numbers. Among many words they are codes.
    share = 0.8 if distinct_words > MOST_LEVELS_FOR_DOT and profile.counts["word"] else 0.2
    if words and max(numbers, dates) < share * (numbers + dates + words):
        return "category"
    if not numbers + dates:
        return "category" if {"none", "na"} & set(map(fold, profile.missing)) and len(profile.missing) > 1 else "number"
    return "date" if dates > numbers else "number"


def _lacks_years(cells: list[str]) -> bool:
    """Oct-98 is a month, but Oct-01, Oct-02 and so on are more likely days."""
    if not all(re.fullmatch(r"[A-Za-z.]{3,9}\W([012]\d|3[01])", cell) for cell in cells):
        return False
    months, numbers = {cell[:3] for cell in cells}, {cell[-2:] for cell in cells}
    return len(numbers) > len(months) and (len(months) < 12 or "31" in numbers)


def _with_missing(column: Column, profile: Profile, missing: Iterable[str]) -> Column:
    typed = tuple(sorted(filter(None, missing)))
    conversions = (Conversion("missing", typed, sum(profile.missing[text] for text in typed)),) if typed else ()
    return replace(column, missing=frozenset(missing), conversions=conversions)


def _missing_levels(name: str, profile: Profile, spec: ColumnSpec, table: RawTable) -> list[str]:
    found = [text for text in +profile.missing if text not in (spec.order or ())]
    if spec.missing is not None:
        declared = {"", *map(fold, spec.missing)}
        return [text for text in found if text.casefold() in declared]
    tokens = set(ALWAYS_MISSING if "+" in profile.spellings else ALWAYS_MISSING | DASHES)
    others = profile.present
    if not (table.na_is_text or _REGIONS & set(map(fold, others))):
        tokens.add("na")
        if profile.missing["NA"] and others and all(re.fullmatch("[A-Z]{2}", text) for text in others):
            what = f'Beside {quoted(others[0])}, "NA" could be a level or a missing value.'
            raise column_refusal(name, what, "Say which, with", "missing: []", "missing: [NA]")
    # Na is sodium, and Nan a name.
    return [text for text in found if text.casefold() in tokens and not (text.isalpha() and text == text.title())]


def _category(column: Column, profile: Profile, spec: ColumnSpec) -> Column:
    spellings = sorted(set(profile.spellings) - column.missing, key=lambda text: (-profile.spellings[text], text))
    order = [tidy(level) for level in spec.order or ()]
    is_genotype = any(re.fullmatch(r"(?i)(([a-z])\2)+", text) and re.search("[A-Z][a-z]", text) for text in spellings)
    keeps_case = len(set(map(fold, order))) < len(order) if order else is_genotype
    column = replace(column, keeps_case=keeps_case)
    groups: dict[str, list[str]] = defaultdict(list)
    for spelling in spellings:
        groups[column.level_key(spelling)].append(spelling)
    conversions = [Conversion("merged", tuple(group)) for group in groups.values() if len(group) > 1]
    conversions += [Conversion("trimmed")] if "stray spaces" in profile.seen else []
    conversions += [Conversion("NA level", ("NA",), profile.spellings["NA"])] if "NA" in spellings else []
    column = replace(column, conversions=(*column.conversions, *conversions))
    if len(profile.spellings) > MOST_SPELLINGS or len(groups) > limits.LEVELS:
        return replace(column, levels=None, unusable="many values")
    numerals = {key: read_number(key) for key in groups}
    values = {key: numeral.point for key, numeral in numerals.items() if numeral and not math.isnan(numeral.point)}
    keys = sorted(groups, key=lambda key: (values[key] if len(values) == len(groups) else 0, key.casefold(), key))
    absent = [level for level in order if column.level_key(level) not in groups]
    if absent and (unlisted := [groups[key][0] for key in set(keys) - set(map(column.level_key, order))]):
        fix = suggestion(absent[0], sorted(unlisted), "other levels")
        raise column_refusal(column.name, f"`order` lists {quoted(absent[0])}, which no row has.", fix)
    keys = [key for key in dict.fromkeys([*map(column.level_key, order), *keys]) if key in groups]
    unusable: Unusable | None = None
    if len(keys) < 2:
        unusable = "constant" if keys else "empty"
    elif len(keys) > MOST_LEVELS_FOR_DOT and not (spec.type or order):
        unusable = "many values"
    column = replace(column, levels=tuple(groups[key][0] for key in keys), unusable=unusable)
    return column if order else replace(column, problem=_doubt(column, profile, spec, groups.values()))


def _doubt(column: Column, profile: Profile, spec: ColumnSpec, groups: Iterable[list[str]]) -> Problem | None:
    levels = column.levels or ()
    alike = [level for level in levels if _LIKE_A_MEASUREMENT.search(level)]
    is_many = len(alike) >= max(8, profile.rows / 3) or (len(alike) > MOST_LABELS and not all(map(_is_period, alike)))
    if is_many and 2 * len(alike) >= len(levels) and not spec.type:
        what = f"Cells such as {quoted(alike[-1])} look like numbers, times or dates, in a form that is not read."
        advice = f"Write them like 1234.5 or 2024-01-31 or, if they are {len(levels)} labels, add"
        return column_problem(column.name, what, advice, "type: category")
    for usual, other, *_ in (group for group in groups if len(group) > 1):
        # Capitals can be all that tells two short codes apart, and then neither spelling is rare.
        is_short = len(usual) <= 2 and fold(usual) not in ("no", "ok")
        if is_short and profile.spellings[other] >= max(3, profile.spellings[usual] / 2):
            both = sorted({*levels, *(text for text in profile.spellings if fold(text) in map(fold, levels))})
            lines = (f"order: [{', '.join(map(quoted, chosen))}]" for chosen in (levels, both))
            what = f"{quoted(usual)} and {quoted(other)} could be one level or two."
            return column_problem(column.name, what, "List the levels, with", *lines)
    return None
