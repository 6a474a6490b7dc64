"""Arithmetic on columns: the tree, its spelling and its value."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from reportgen.arrays import Array, Values


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Literal:
    """A level or a date in a comparison, with the number that stands for it in its column."""

    text: str
    value: float = field(default=np.nan, compare=False)


@dataclass(frozen=True)
class Name:
    column: str


@dataclass(frozen=True)
class Call:
    function: str
    argument: "Expression"


@dataclass(frozen=True)
class Binary:
    operator: str
    left: "Expression"
    right: "Expression"


Expression = Number | Literal | Name | Call | Binary
# The centre and the divisor that each center() and scale() has learnt from the data.
Learnt = Mapping[Call, tuple[float, float]]

FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
}
LEARNING = ("center", "scale")
COMPARISONS: dict[str, Callable[[Array, Array], Array]] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_ARITHMETIC: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
}
PRECEDENCE = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 3), "+": 4, "-": 4, "*": 5, "/": 5, "^": 7}
NEGATION = 6


def walk(expression: Expression) -> Iterator[Expression]:
    """Every part of an expression, innermost first."""
    if isinstance(expression, Call):
        yield from walk(expression.argument)
    elif isinstance(expression, Binary):
        yield from walk(expression.left)
        yield from walk(expression.right)
    yield expression


def columns_in(*expressions: Expression | None) -> tuple[str, ...]:
    parts = (part for expression in expressions if expression for part in walk(expression))
    return tuple(dict.fromkeys(part.column for part in parts if isinstance(part, Name)))


def is_condition(expression: Expression) -> bool:
    return isinstance(expression, Binary) and expression.operator not in _ARITHMETIC


def spell(expression: Expression, leaf: Callable[[Expression], str | None] = lambda _: None, outer: int = 0) -> str:
    """The expression as text. `leaf` may take over the spelling of any part, as another language needs."""
    if (own := leaf(expression)) is not None:
        return own
    match expression:
        case Number(value):
            return f"{value:.15g}"
        case Literal(text):
            return f'"{text}"'
        case Name(column):
            return column
        case Call("-", argument):
            text, rank = "-" + spell(argument, leaf, NEGATION), NEGATION
        case Call(function, argument):
            return f"{function}({spell(argument, leaf)})"
        case Binary(operator, left, right):
            rank = PRECEDENCE[operator]
            joint = operator if operator == "^" else f" {operator} "
            text = spell(left, leaf, rank + (operator == "^")) + joint + spell(right, leaf, rank + 1)
    return f"({text})" if rank < outer else text


def variable_name(expression: Expression) -> str:
    """How an expression is named as a term: bare where a formula would read it back, or else inside I()."""
    match expression:
        case Call("factor", argument):
            return variable_name(argument)
        case Binary("^", _, Number()):
            return spell(expression)
        case Binary() | Call("-", _):
            return f"I({spell(expression)})"
    return spell(expression)


def evaluate(expression: Expression, values: Values, learnt: Learnt) -> Array:
    """The value for each row; NaN or infinity where it has none. A condition gives 1 or 0."""
    with np.errstate(all="ignore"):
        match expression:
            case Number(value) | Literal(_, value):
                return np.asarray(value)
            case Name(column):
                return values[column]
            case Call(function, argument):
                inner = evaluate(argument, values, learnt)
                if function in LEARNING:
                    centre, divisor = learnt[expression]
                    return (inner - centre) / divisor
                return -inner if function == "-" else inner if function == "factor" else FUNCTIONS[function](inner)
            case Binary(operator, left, right):
                return _combine(operator, evaluate(left, values, learnt), evaluate(right, values, learnt))


def _combine(operator: str, left: Array, right: Array) -> Array:
    if operator in _ARITHMETIC:
        return _ARITHMETIC[operator](left, right)
    unknown = np.isnan(left) | np.isnan(right)
    if operator in COMPARISONS:
        return np.where(unknown, np.nan, COMPARISONS[operator](left, right))
    # One side can settle `and` or `or` even when the other is missing.
    settling = float(operator == "or")
    return np.where((left == settling) | (right == settling), settling, np.where(unknown, np.nan, 1 - settling))
