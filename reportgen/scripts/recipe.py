"""What a script in any language must do to reproduce the fits. Users' text reaches it only as escaped literals."""

import json
import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.fitted import Fitted
from reportgen.analysis.run import Analysis
from reportgen.data.column import Column, Conversion
from reportgen.data.dates import PIVOT, format_of
from reportgen.data.layout import cell_kind
from reportgen.data.numbers import MISSING_AMONG_NUMBERS, read_number
from reportgen.data.table import Reading
from reportgen.formula.design import Level
from reportgen.formula.expression import Binary, Call, Expression, Literal, Name, is_condition, spell
from reportgen.wording.grammar import when

_RESERVED = {
    *keyword.kwlist,
    *("C", "I", "Q", "np", "Treatment", "Intercept", "T", "F", "TRUE", "FALSE", "NA", "NULL", "Inf", "NaN"),
    *("function", "repeat", "next", "data"),
}
_LOSES_DIGITS = 1e7  # the condition number of the raw design
_LINE_LENGTH = 88


def literal(text: str) -> str:
    """Python and R both read JSON's escapes."""
    return re.sub(
        "[\x7f-\xa0\u2028-\u202e\u2066-\u2069\ufdd0-\ufdef]",
        lambda c: f"\\u{ord(c[0]):04x}",
        json.dumps(text, ensure_ascii=False),
    )


@dataclass(frozen=True)
class Field:
    column: Column
    identifier: str
    position: int

    def conversion(self, kind: str) -> Conversion | None:
        return next((conversion for conversion in self.column.conversions if conversion.kind == kind), None)

    @property
    def date_format(self) -> str:
        """For strptime; empty where the cells are ISO dates or are not text."""
        _, ambiguous, example = (self.conversion("date") or Conversion("date", ("", "", ""))).cells
        return example and format_of(example, day_first=bool(ambiguous) and not self.column.convention)

    @property
    def is_tidy(self) -> bool:
        """Whether pandas and R, left to themselves, read it as we do."""
        column = self.column
        words = all(
            cell_kind(level) == "text" and level.casefold() not in ("true", "false", "t", "f")
            for level in column.levels or ()
        )
        untouched = all(conversion.kind in ("missing", "NA missing") for conversion in column.conversions)
        return (
            self.identifier == column.name
            and untouched
            and words
            and column.levels is not None
            and column.missing <= {"", "NA"}
        )

    @property
    def missing(self) -> list[str]:
        """What the script must be told is missing; in a numeric column, words become missing unasked."""
        if self.column.is_category:
            return sorted(self.column.missing | {""})
        return sorted(text for text in self.column.missing if text.casefold() not in MISSING_AMONG_NUMBERS)

    @property
    def codes_for_missing(self) -> str:
        """The numbers that mean no value, however the file spells them."""
        numerals = filter(None, map(read_number, self.missing)) if self.column.kind == "number" else ()
        return ", ".join(f"{numeral.under(self.column.convention):.15g}" for numeral in numerals)

    @property
    def century_fix(self) -> int | None:
        """With two-digit years: the day, from the origin, after which a date belongs to the century before."""
        return round(PIVOT - self.column.origin) if "%y" in self.date_format else None

    @property
    def respellings(self) -> dict[str, str]:
        merged = (conversion.cells for conversion in self.column.conversions if conversion.kind == "merged")
        return {other: cells[0] for cells in merged for other in cells[1:]}


class Recipe:
    def __init__(self, analysis: Analysis) -> None:
        data = analysis.data
        self.models = [result.model for result in analysis.results]
        self.filter, self.kind = data.filter, "text" if data.table.kind == "frame" else data.table.kind
        self.is_glob = len(data.source.paths) > 1
        self.file = data.source.name if self.is_glob else data.source.paths[0].name if data.source.paths else "data.csv"
        self.reading = Reading(1, 1, len(data.table.names), ",") if data.table.kind == "frame" else data.table.layout
        self.confidence = analysis.spec.confidence
        self.fields: dict[str, Field] = {}
        for name in dict.fromkeys(name for model in self.models for name in model.plan.selection.columns):
            identifier = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[:40]
            identifier = identifier if re.match("[A-Za-z]", identifier) else f"x{identifier or len(self.fields) + 1}"
            while identifier in _RESERVED or any(identifier == field.identifier for field in self.fields.values()):
                identifier += "_"
            self.fields[name] = Field(data.columns[name], identifier, data.table.names.index(name))
        self.is_tidy = bool(self.reading and self.reading.is_tidy and not (data.skipped or self.is_glob)) and all(
            field.is_tidy for field in self.fields.values()
        )
        # Rows that are not data are dropped by their label, or as the last row if they have none.
        self.labels: dict[int, list[str]] = {}
        self.drops_last = False
        for row in (row for row in data.skipped if row.reason in ("total", "note", "header")):
            label = next(
                ((i, " ".join(cell.split())) for i, cell in enumerate(row.cells) if cell_kind(cell) == "text"), None
            )
            self.drops_last |= label is None
            if label and label[0] < len(data.table.names) and label[1] not in self.labels.setdefault(label[0], []):
                self.labels[label[0]].append(label[1])

    def spell(
        self,
        expression: Expression,
        model: Fitted | None,
        dialect: Callable[[Expression, Callable[[Expression], str]], str | None],
    ) -> str:
        """`dialect` spells what is particular to a language, given a way to spell its parts."""

        def part(inner: Expression) -> str:
            return spell(inner, leaf)

        def leaf(inner: Expression) -> str | None:
            match inner:
                case Name(column):
                    return self.fields[column].identifier
                case Call("center" | "scale", argument) if model:
                    centre, divisor = model.design.learnt[inner]
                    return f"(({part(argument)} - {centre!r}){when(divisor != 1, f' / {divisor!r}')})"
                case Binary(operator, Name(column) as name, Literal(_, value)):
                    return f"({part(name)} {operator} {self.value(column, value)})"
                case Binary(operator, Literal(_, value), Name(column) as name):
                    return f"({self.value(column, value)} {operator} {part(name)})"
            return dialect(inner, part)

        return part(expression)

    def value(self, name: str, value: float) -> str:
        column = self.fields[name].column
        return literal(column.show(value)) if column.levels else repr(value)

    def reference(self, variable: Expression, levels: tuple[Level, ...]) -> str | None:
        """The reference level as a literal, unless it sorts first in any language."""
        if not isinstance(variable, Name):
            return None if levels[0].value == min(level.value for level in levels) else repr(levels[0].value)
        labels = [level.label for level in levels]
        is_first = all(labels[0] == min(labels, key=key) for key in (str, str.casefold)) and all(
            label.isalnum() and label.isascii() for label in labels
        )
        return None if is_first else literal(labels[0])


def needs_protection(variable: Expression) -> bool:
    """Whether a formula would misread it outside I()."""
    return isinstance(variable, Binary) or (
        isinstance(variable, Call) and variable.function in ("-", "center", "scale")
    )


def as_number(variable: Expression, text: str) -> str:
    return f"I(1 * ({text}))" if is_condition(variable) else f"I({text})" if needs_protection(variable) else text


def is_ill_conditioned(model: Fitted) -> bool:
    fit = model.fit
    raw = fit.factor.shifted_to(np.zeros_like(fit.factor.shift))[:, int(not fit.intercept) :][:, fit.kept]
    return bool(np.linalg.cond(raw) > _LOSES_DIGITS)


def wrap(parts: list[str], joint: str, indent: int) -> list[str]:
    """Parts joined into lines of a readable length; each line but the last ends with the joint."""
    lines = [""]
    for index, part in enumerate(parts):
        if lines[-1] and indent + len(lines[-1]) + len(part) > _LINE_LENGTH - 6:
            lines.append("")
        lines[-1] += part + joint * (index < len(parts) - 1)
    return lines
