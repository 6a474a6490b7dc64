"""How columns, their values and their differences are spoken of, in the data's own words and units."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from reportgen.data.column import Column
from reportgen.document import code, plain
from reportgen.formula.expression import Call, Expression, Name, category_argument, is_condition, spell
from reportgen.result.model import Model
from reportgen.result.whole import Result
from reportgen.wording import digits
from reportgen.wording.digits import NBSP
from reportgen.wording.grammar import (
    agree,
    capitalised,
    in_quotes,
    is_plural,
    listed,
    mid_sentence,
    plural,
    singular,
    with_article,
)

_WORDS = {"k": 1e3, "hundred": 1e2, "thousand": 1e3}
_SCALE = r"1(?:,?0){2,}s?|hundreds?|thousands?"
_MONEY = re.compile(rf"([A-Z]{{0,2}}[$€£¥₹₩])(?: ?({_SCALE}|k))?( ?[mb]illions?)?( ?(?:per |/).*)?")
_MULTIPLE = re.compile(rf"(?:in )?({_SCALE})(?: of)?(?: (.+))?")


def _scale(text: str | None) -> float:
    return _WORDS.get((text or "").rstrip("s")) or float(re.sub(r"\D", "", text or "1"))


@dataclass(frozen=True)
class Quantity:
    """A column, or an expression of columns."""

    symbol: str
    label: str | None = None
    unit: str | None = None
    column: Column | None = None

    @property
    def name(self) -> str:
        return self.label or code(self.symbol)

    @property
    def the(self) -> str:
        """A category reads better bare: "where species is", but "where the body mass is"."""
        return f"the {self.label}" if self.label and not (self.column and self.column.is_category) else self.name

    @property
    def verb(self) -> str:
        is_measured = self.column and not self.column.is_category
        return "are" if is_plural(self.label or (self.symbol.split("_")[-1] if is_measured else "")) else "is"

    @property
    def that_is(self) -> str:
        """Follows "have", and comes before an amount."""
        return f"{with_article(self.label)} that {self.verb}" if self.label else f"{self.name} values that are"

    @property
    def is_time(self) -> bool:
        is_year = bool(re.search(r"(?i)\b(year|date)\b(?!s)", (self.label or self.symbol).replace("_", " ")))
        return bool(self.column and self.column.kind == "date") or (is_year and self.unit in (None, "years", "year"))

    @property
    def axis(self) -> str:
        unit = self.unit
        if self.column and self.column.kind == "date":
            unit = f"days since {self.column.show(0)}"
        said = unit and self.label and unit.casefold() in self.label.casefold()
        return (capitalised(self.label) if self.label else self.symbol) + (f" ({unit})" if unit and not said else "")

    @cached_property
    def _money(self) -> tuple[str, float, str] | None:
        if not (match := _MONEY.fullmatch(self.unit or "")):
            return None
        return match[1], _scale(match[2]), (f" {match[3].strip(' s')}" if match[3] else "") + (match[4] or "")

    def _number(self, value: float, figures: int | None) -> str:
        """Chosen values, which have `figures` None, are exact."""
        multiple = _MULTIPLE.fullmatch(self.unit or "")
        value *= self._money[1] if self._money else _scale(multiple and multiple[1])
        group = not (self.is_time and abs(value) < 1e4)
        text = digits.short(value, group=group) if figures is None else digits.significant(value, figures, group)
        if not self._money:
            return text
        if re.search(r"\.\d$", text) and not self._money[2]:
            text = digits.fixed(value, 2)
        return ("−" if text[0] == "−" else "") + self._money[0] + text.removeprefix("−")

    def _with_unit(self, text: str, unit: str | None) -> str:
        if self._money:
            return text + self._money[2]
        if multiple := _MULTIPLE.fullmatch(unit or ""):
            unit = multiple[2]
        if unit and unit[0].isdigit():
            return f"{text}{NBSP}×{NBSP}{unit}"
        return f"{text}{NBSP}{singular(unit) if text == '1' else unit}" if unit else text

    def value(self, value: float, figures: int | None = None) -> str:
        """One value, with its unit. A chosen value, which has no `figures`, is exact."""
        column = self.column
        if column and column.kind != "number":
            return in_quotes(column.show(value)) if column.is_category else column.show(value)
        text = self._number(value, figures)
        said = self.is_time or (self.unit and self.label and self.unit in self.label)
        return text + "%" if self.unit == "%" else self._with_unit(text, None if said else self.unit)

    def difference(self, size: float, figures: int | None = 3) -> str:
        """The size of a difference, with its unit."""
        unit = "percentage points" if self.unit in ("%", "percent") else self.unit
        return self._with_unit(self._number(size, figures), unit)

    def bare_difference(self, size: float, figures: int = 3) -> str:
        """For the ends of an interval, after the estimate has given the unit."""
        return self._number(size, figures) + (self._money[2] if self._money and "llion" in self._money[2] else "")


@dataclass(frozen=True)
class Outcome:
    """A model's response. Differences in a logarithm are spoken of as percentages of what it is the logarithm of."""

    own: Quantity  # on the scale of the formula's left side
    spoken: Quantity
    log_base: float | None = None
    log_offset: float = 0
    is_probability: bool = False

    @property
    def scale(self) -> float:
        return 100 if self.is_probability else 1

    @property
    def axis(self) -> str:
        """For a picture of the fit, which undoes a logarithm."""
        return plain((self.spoken if self.log_base else self.own).axis)

    def unlogged(self, value: float) -> float:
        """The value whose logarithm this is."""
        assert self.log_base
        return math.exp(min(value * math.log(self.log_base), 700))

    def in_spoken_units(self, value: float) -> float:
        """A value of the response, as it is spoken of."""
        return self.unlogged(value) - self.log_offset if self.log_base else value * self.scale


class Vocabulary:
    """The report's words for its rows, its columns and its levels of confidence."""

    def __init__(self, result: Result) -> None:
        bundled = result.data.bundled
        noun = result.spec.observation or (bundled.observation if bundled else "observation")
        self.one = singular(mid_sentence(re.sub(r"(?i)^(an?|one) ", "", noun.strip()) or "observation"))
        self.many = plural(self.one)
        self._confidence = result.spec.confidence
        self._columns = result.data.columns
        self._names = result.names.by_row if result.names else {}

    def level(self, model: Model) -> str:
        """That of a model's intervals, as in "95%"."""
        return digits.level(model.confidence)

    def test_level(self, model: Model | None = None) -> str:
        """That of a model's tests, or else of the report's, as in "5%"."""
        return digits.level(1 - (model.confidence if model else self._confidence))

    def row(self, number: int) -> str:
        """As in "Malta" or "row 65"."""
        return self.rows([number])

    def rows(self, numbers: Sequence[int]) -> str:
        """As in "Malta and Zaire" or "rows 6, 16 and 26"."""
        if self.has_names(numbers):
            return listed([self._names.get(number, f"row {number}") for number in numbers])
        return f"{agree(len(numbers), 'row', 'rows')} {listed(list(map(str, numbers)))}"

    def has_names(self, numbers: Iterable[int]) -> bool:
        """Whether any of these rows has a name."""
        return any(number in self._names for number in numbers)

    def tag(self, number: int) -> str:
        """As in "Malta" or "65", for a table or a picture."""
        return plain(self._names.get(number, str(number)))

    def tags(self, numbers: Iterable[int]) -> dict[int, str]:
        """The same, for each of some rows."""
        return {number: self.tag(number) for number in numbers}

    def of(self, subject: Expression | str) -> Quantity:
        """How a column or an expression is spoken of."""
        if isinstance(subject, str | Name):
            column = self._columns[subject if isinstance(subject, str) else subject.column]
            label = mid_sentence(re.sub(r"(?i)^(the|an?) ", "", column.label.strip())) if column.label else None
            return Quantity(column.name, label or None, column.unit, column)
        if isinstance(subject, Call) and category_argument(subject):
            return self.of(subject.argument)
        return Quantity(spell(subject))

    def outcome(self, model: Model) -> Outcome:
        """How a model's response is spoken of."""
        response, scale = model.formula.response, model.scale
        own = self.of(response)
        if scale.log_base and isinstance(response, Call):
            return Outcome(own, self.of(response.argument), scale.log_base, scale.log_offset)
        if scale.is_probability:
            event = own.name if is_condition(response) else code(f"{own.symbol} = 1")
            return Outcome(own, Quantity(own.symbol, f"probability of {event}", "%"), is_probability=True)
        return Outcome(own, own)

    def axis(self, subject: Expression | str) -> str:
        """A label and a unit, as plain text."""
        return plain(self.of(subject).axis)

    def design_axis(self, model: Model, position: int) -> str:
        """The same, for a column of a model's design."""
        coefficient = model.coefficients[position]
        return self.axis(coefficient.column.term[0]) if coefficient.column.levels == (None,) else coefficient.name


def typed(name: str) -> str:
    """A column's name as it must be written in a formula."""
    return name if re.fullmatch(r"[^\W\d][\w. ]*", name) else f"`{name}`"


def as_key(name: str) -> str:
    """A column's name as it must be written in YAML."""
    return name if re.fullmatch(r"\w[\w. ]*", name) else json.dumps(name, ensure_ascii=False)
