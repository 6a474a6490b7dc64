"""Checks expressions against the columns' types, and ties quoted levels and dates to their columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from reportgen.errors import quoted, refusal
from reportgen.formula import expression as ex
from reportgen.formula.expression import Binary, Call, Expression, Literal, Name, Number
from reportgen.formula.terms import Formula, Term


class TypedColumn(Protocol):
    """What binding needs to know of a column."""

    @property
    def is_category(self) -> bool:
        """Whether the column holds levels, and not numbers or dates."""

    def encode(self, text: str) -> float:
        """The number that stands for a typed value in this column."""

    def day_after(self, text: str) -> str | None:
        """The next day, where a typed date stands for a whole day of this column's times."""


Columns = Mapping[str, TypedColumn]
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def is_categorical(variable: Expression, columns: Columns) -> bool:
    """Whether a variable is a column of levels, or a call that makes a category."""
    if isinstance(variable, Name):
        return columns[variable.column].is_category
    return ex.category_argument(variable) is not None


def bind_term(term: Term, columns: Columns) -> Term:
    """A term with each of its variables bound, and none of them twice."""
    return tuple(dict.fromkeys(_bind_variable(variable, columns) for variable in term))


def _bind_variable(variable: Expression, columns: Columns) -> Expression:
    if isinstance(variable, Name):
        return variable
    if isinstance(variable, Call) and is_categorical(variable, columns):
        if is_categorical(variable.argument, columns):
            return variable.argument
        return Call(variable.function, bind(variable.argument, columns))
    return bind(variable, columns)


def bind_formula(formula: Formula, columns: Columns) -> Formula:
    """A formula with its response and its terms bound. A response that is a category is refused."""
    if is_categorical(formula.response, columns):
        name = ex.variable_name(formula.response)
        fix = f'Linear regression needs a numeric response. For the share of one level, write I({name} == "level") ~ ….'
        raise refusal(f"The response {quoted(name)} is a category.", fix)
    terms = tuple(dict.fromkeys(bind_term(term, columns) for term in formula.terms))
    return replace(formula, response=bind(formula.response, columns), terms=terms)


def bind(expression: Expression, columns: Columns) -> Expression:
    """An expression with its typed levels and dates encoded. It must be numeric, apart from what it compares."""
    match expression:
        case Binary(operator, left, right) if operator in ex.COMPARISONS:
            if isinstance(right, Name) and not isinstance(left, Name) and _is_value_of(left, right, columns):
                return _compared(right, _MIRRORED.get(operator, operator), left, columns)
            if isinstance(left, Name) and _is_value_of(right, left, columns):
                return _compared(left, operator, right, columns)
            return Binary(operator, bind(left, columns), bind(right, columns))
        case Binary(operator, left, right):
            return Binary(operator, bind(left, columns), bind(right, columns))
        case Literal(text):
            raise refusal(f"{quoted(text)} is neither a number nor a column.", "Put a column's name in `backticks`.")
        case _ if is_categorical(expression, columns):
            name = quoted(ex.variable_name(expression))
            raise refusal(f"{name} is a category, so it cannot be used in arithmetic.", "Use it as a term of its own.")
        case Call(function, argument):
            return Call(function, bind(argument, columns))
    return expression


def _is_value_of(value: Expression, name: Name, columns: Columns) -> bool:
    return isinstance(value, Literal) or (isinstance(value, Number) and columns[name.column].is_category)


def _compared(name: Name, operator: str, value: Expression, columns: Columns) -> Expression:
    column = columns[name.column]
    if column.is_category and operator not in ("==", "!="):
        raise refusal(f"{quoted(name.column)} is a category, so it has no order.", "Compare it with == or !=.")
    text = value.text if isinstance(value, Literal) else ex.spell(value)
    start = Literal(text, column.encode(text))
    if operator in ("<", ">=") or not (next_day := column.day_after(text)):
        return Binary(operator, name, start)
    end = Literal(next_day, column.encode(next_day))
    before, after = Binary("<", name, end), Binary(">=", name, end)
    within = Binary("and", Binary(">=", name, start), before)
    return {"<=": before, ">": after, "==": within, "!=": Binary("or", Binary("<", name, start), after)}[operator]
