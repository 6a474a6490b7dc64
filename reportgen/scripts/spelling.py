"""Expressions and formulas as code, in a language that is given as a table of its words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from reportgen.formula.design import DesignColumn, Level
from reportgen.formula.expression import (
    PRECEDENCE,
    Binary,
    Call,
    Expression,
    Learnt,
    Literal,
    Name,
    Number,
    category_argument,
    is_condition,
    left_rank,
    transform_of,
)
from reportgen.formula.transforms import TRANSFORMS, Spelling, Transform
from reportgen.result.model import Model
from reportgen.scripts.recipe import Recipe
from reportgen.scripts.text import literal, numeral

_LOGICAL = {"and": "&", "or": "|"}


@dataclass(frozen=True)
class Language:
    """The words in which Python and R differ. Each `{}` is filled in."""

    power: str
    spelling_of: Callable[[Transform], Spelling]
    ordered_factor: str  # from the values and the levels

    def call(self, transform: Transform, *arguments: str) -> str:
        """A transform as code, from the code of its argument and of what it has learnt."""
        spelling = self.spelling_of(transform)
        return spelling.format(*arguments) if isinstance(spelling, str) else spelling(*arguments)


@dataclass(frozen=True)
class Speller:
    """Spells the expressions of one model, or the filter."""

    recipe: Recipe
    language: Language
    learnt: Learnt = field(default_factory=dict)
    column: str = "{}"  # how a column is named, from its identifier

    def spell(self, expression: Expression) -> str:
        """The expression as code. A condition gives truth values, and a category the numbers that are its levels."""
        if values := category_argument(expression):
            return self.number(values)
        match expression:
            case Number(value) | Literal(_, value):
                return numeral(value)
            case Name(name):
                return self.column.format(self.recipe.identifiers[name])
            case Call("-", argument):
                return f"-{self._operand(argument, PRECEDENCE['^'])}"
            case Call():
                return self._call(expression)
            case Binary():
                return self._binary(expression)

    def number(self, expression: Expression) -> str:
        """The expression as code that gives numbers: to NumPy, the sum of two truths is a truth."""
        return f"1 * ({self.spell(expression)})" if is_condition(expression) else self.spell(expression)

    def _call(self, call: Call) -> str:
        transform = TRANSFORMS[call.function]
        parameters = self.learnt[call] if transform.learn else ()
        if transform.operator:
            argument = self._operand(call.argument, left_rank(transform.operator))
        else:
            argument = self.number(call.argument)
        numbers = (self._operand(Number(parameter), PRECEDENCE["^"]) for parameter in parameters)
        return self.language.call(transform, argument, *numbers)

    def _binary(self, expression: Binary) -> str:
        operator, left, right = expression.operator, expression.left, expression.right
        if operator in _LOGICAL:
            # In Python & binds before a comparison does.
            sides = (
                self.spell(side) if isinstance(side, Binary) and side.operator == operator else f"({self.spell(side)})"
                for side in (left, right)
            )
            return f" {_LOGICAL[operator]} ".join(sides)
        if isinstance(left, Name) and isinstance(right, Literal):
            return f"{self.spell(left)} {operator} {self.recipe.value(left.column, right)}"
        joint = self.language.power if operator == "^" else f" {operator} "
        return self._operand(left, left_rank(operator)) + joint + self._operand(right, PRECEDENCE[operator] + 1)

    def _operand(self, expression: Expression, weakest: int) -> str:
        """In brackets unless it binds at least as tightly as `weakest`."""
        text = self.number(expression)
        if isinstance(expression, Binary):
            is_loose = is_condition(expression) or PRECEDENCE[expression.operator] < weakest
        else:
            transform = transform_of(expression)
            is_loose = text.startswith("-") or bool(transform and transform.operator)
        return f"({text})" if is_loose else text

    def formula(self, model: Model, column_by_column: bool) -> list[str]:
        """The parts of the formula, to be joined with +: its terms, or else each column that has an estimate."""
        if column_by_column:
            estimated = (model.design.coefficients[position] for position in model.estimated)
            terms = [self._design_column(coefficient) for coefficient in estimated if coefficient.term]
        else:
            terms = [":".join(self._variable(v, model.design.levels) for v in term) for term in model.formula.terms]
        first, *others = (terms or ["1"]) if model.formula.intercept else ["0", *terms]
        return [f"{self._measurement(model.formula.response)} ~ {first}", *others]

    def _measurement(self, variable: Expression) -> str:
        transform = transform_of(variable)
        stands_bare = isinstance(variable, Name) or (transform and not transform.operator)
        return self.spell(variable) if stands_bare else f"I({self.number(variable)})"

    def _variable(self, variable: Expression, levels: Mapping[Expression, tuple[Level, ...]]) -> str:
        if variable not in levels or not isinstance(variable, Call):
            return self._measurement(variable)
        values = [level.value for level in levels[variable]]
        if values == sorted(values):
            return self._call(variable)
        return self.language.ordered_factor.format(self.spell(variable), ", ".join(map(numeral, values)))

    def _design_column(self, coefficient: DesignColumn) -> str:
        def part(variable: Expression, level: Level | None) -> str:
            if not level:
                return self._measurement(variable)
            value = literal(level.label) if isinstance(variable, Name) else numeral(level.value)
            return f"I(1 * ({self.spell(variable)} == {value}))"

        return ":".join(map(part, coefficient.term, coefficient.levels))
