"""Arithmetic on columns: the tree, its spelling and its value."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from reportgen.arrays import Array, Values
from reportgen.formula.transforms import TRANSFORMS, Parameters, Transform


@dataclass(frozen=True)
class Number:
    """A number that is typed in an expression."""

    value: float


@dataclass(frozen=True)
class Literal:
    """A level or a date in a comparison, with the number that stands for it in its column."""

    text: str
    value: float = field(default=np.nan, compare=False)


@dataclass(frozen=True)
class Name:
    """A column of the data."""

    column: str


@dataclass(frozen=True)
class Call:
    """A transform applied to its argument or, where `function` is "-", the argument's negative."""

    function: str
    argument: "Expression"


@dataclass(frozen=True)
class Binary:
    """Arithmetic, a comparison, `and` or `or`, between two expressions."""

    operator: str
    left: "Expression"
    right: "Expression"


Expression = Number | Literal | Name | Call | Binary
Learnt = Mapping[Call, Parameters]  # what each call of a transform that learns has taken from the rows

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


def _parts(expressions: Iterable[Expression | None]) -> Iterator[Expression]:
    for expression in filter(None, expressions):
        yield from walk(expression)


def columns_in(*expressions: Expression | None) -> tuple[str, ...]:
    """The distinct columns that these expressions use, in order of appearance."""
    return tuple(dict.fromkeys(part.column for part in _parts(expressions) if isinstance(part, Name)))


def is_condition(expression: Expression) -> bool:
    """Whether an expression is true or false: a comparison, or several joined by `and` and `or`."""
    return isinstance(expression, Binary) and expression.operator not in _ARITHMETIC


def transform_of(expression: Expression) -> Transform | None:
    """The transform that an expression is a call of, if it is one."""
    return TRANSFORMS.get(expression.function) if isinstance(expression, Call) else None


def category_argument(expression: Expression) -> Expression | None:
    """The x of a call such as factor(x), which makes a category; None for any other expression."""
    transform = transform_of(expression)
    return expression.argument if isinstance(expression, Call) and transform and transform.makes_category else None


def learning_calls(*expressions: Expression | None) -> list[Call]:
    """The distinct calls, anywhere in these expressions, of transforms that learn from the rows."""
    calls = (part for part in _parts(expressions) if isinstance(part, Call))
    return list(dict.fromkeys(call for call in calls if (transform := transform_of(call)) and transform.learn))


def left_rank(operator: str) -> int:
    """How tightly what stands left of an operator must bind to need no brackets. A power groups from the right."""
    return PRECEDENCE[operator] + 1 if operator == "^" else PRECEDENCE[operator]


def spell(expression: Expression, outer: int = 0) -> str:
    """The expression as text, in brackets if it binds less tightly than `outer`."""
    match expression:
        case Number(value):
            return f"{value:.15g}"
        case Literal(text):
            return f'"{text}"'
        case Name(column):
            return column
        case Call("-", argument):
            text, rank = "-" + spell(argument, NEGATION), NEGATION
        case Call(function, argument):
            return f"{function}({spell(argument)})"
        case Binary(operator, left, right):
            rank = PRECEDENCE[operator]
            joint = operator if operator == "^" else f" {operator} "
            text = spell(left, left_rank(operator)) + joint + spell(right, rank + 1)
    return f"({text})" if rank < outer else text


def variable_name(expression: Expression) -> str:
    """How an expression is named as a term: bare where a formula would read it back, or else inside I()."""
    if argument := category_argument(expression):
        return variable_name(argument)
    match expression:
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
            case Call("-", argument):
                return -evaluate(argument, values, learnt)
            case Call(function, argument):
                transform = TRANSFORMS[function]
                parameters = learnt[expression] if transform.learn else ()
                return transform.compute(evaluate(argument, values, learnt), *parameters)
            case Binary(operator, left, right):
                return _combine(operator, evaluate(left, values, learnt), evaluate(right, values, learnt))


def _combine(operator: str, left: Array, right: Array) -> Array:
    if operator in _ARITHMETIC:
        return _ARITHMETIC[operator](left, right)
    unknown = np.isnan(left) | np.isnan(right)
    if operator in COMPARISONS:
        return np.where(unknown, np.nan, COMPARISONS[operator](left, right))
    # One side can settle `and` or `or` even when the other is missing.
    settling = 1.0 if operator == "or" else 0.0
    return np.where((left == settling) | (right == settling), settling, np.where(unknown, np.nan, 1 - settling))
