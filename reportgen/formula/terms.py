"""Parses R's formula notation into a response and an ordered list of terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reportgen import limits
from reportgen.errors import quoted, refusal
from reportgen.formula.arithmetic import Arithmetic, over_columns
from reportgen.formula.expression import Binary, Expression, Name, Number, columns_in, variable_name
from reportgen.formula.names import Names
from reportgen.formula.tokens import Token, Tokens

Term = tuple[Expression, ...]  # the variables that are multiplied together
_Product = frozenset[Expression]
_MOST_PRODUCTS = 100 * limits.COEFFICIENTS  # formed on the way, before duplicates are merged
_RAW_ARGUMENT = (["raw", "==", "tru"], ["raw", "==", "t"])  # how the three tokens of poly's raw = TRUE start


@dataclass(frozen=True)
class Formula:
    """A model's response and terms, with the text that they came from."""

    text: str
    response: Expression
    terms: tuple[Term, ...]
    intercept: bool
    has_dot: bool = False
    has_poly: bool = False

    @property
    def variables(self) -> tuple[Expression, ...]:
        """The distinct expressions that the terms are made of."""
        return tuple(dict.fromkeys(variable for term in self.terms for variable in term))

    @property
    def predictors(self) -> tuple[str, ...]:
        """The columns that the terms use."""
        return columns_in(*self.variables)


def term_name(term: Term) -> str:
    """A term as the report names it, such as log(area):garage."""
    return ":".join(map(variable_name, term))


def parse_formula(text: str, names: Names, dot: Callable[[], Sequence[str]] = tuple) -> Formula:
    """The formula in this text. `dot` gives the columns that `.` stands for, and is called only if needed."""
    if not set("~∼˜") & set(text):
        raise refusal(f"{quoted(text)} has no ~.", "A formula reads like price ~ area, with the response on the left.")
    tokens = Tokens(text, names)
    response = over_columns(Arithmetic(tokens).expression())
    tokens.expect("~")
    parser = _TermParser(tokens, lambda: [column for column in dot() if column not in columns_in(response)])
    terms = parser.terms()
    if any(response in term for term in terms):
        raise refusal(f"{quoted(variable_name(response))} is on both sides of the ~.", "Remove it from the right side.")
    if not terms and not parser.intercept:
        raise refusal("The model has no terms and no intercept.", "For the mean alone, write y ~ 1.")
    return Formula(" ".join(text.split()), response, terms, parser.intercept, parser.has_dot, parser.has_poly)


def parse_terms(text: str, names: Names) -> tuple[Term, ...]:
    """The terms in a text like the right side of a formula."""
    return _TermParser(Tokens(text, names), tuple).terms()


class _TermParser:
    def __init__(self, tokens: Tokens, dot: Callable[[], Sequence[str]]) -> None:
        self.tokens = tokens
        self.dot = dot
        self.intercept = True
        self.has_dot = self.has_poly = False
        self._order: dict[Expression, int] = {}
        self._products = 0
        self._adjustments = 0  # removed terms and changes to the intercept

    def terms(self) -> tuple[Term, ...]:
        products = self._sum()
        if self.tokens.accept("/"):
            raise refusal("A formula has no / of its own.", "For a ratio write I(a / b); for nesting, a + a:b.")
        self.tokens.expect_end()
        # R's order: main terms before interactions, and variables by their first appearance.
        return tuple(tuple(sorted(product, key=self._order.__getitem__)) for product in sorted(products, key=len))

    def _sum(self) -> list[_Product]:
        total: list[_Product] = []
        sign = self.tokens.accept("-", "+") or "+"
        while True:
            if self.tokens.next in (Token("number", "0"), Token("number", "1")):
                self._adjustments += 1
                self.intercept = sign + self.tokens.take().text in ("+1", "-0")
            elif sign == "+":
                total = _distinct(total + self._crossing())
            else:
                self._adjustments += 1
                removed = set(self._crossing())
                total = [product for product in total if product not in removed]
            if not (sign := self.tokens.accept("+", "-") or ""):
                return total
            if sign == "+" and self.tokens.accept("-"):
                sign = "-"

    def _crossing(self) -> list[_Product]:
        left = self._interaction()
        while self.tokens.accept("*"):
            right = self._interaction()
            left = _distinct(left + right + self._multiply(left, right))
        return left

    def _interaction(self) -> list[_Product]:
        left = self._power()
        while self.tokens.accept(":"):
            left = self._multiply(left, self._power())
        return left

    def _multiply(self, left: list[_Product], right: list[_Product]) -> list[_Product]:
        self._products += len(left) * len(right)
        limits.enforce(self._products, _MOST_PRODUCTS, "products of terms to expand", "Use fewer interactions.")
        return _distinct([a | b for a in left for b in right])

    def _power(self) -> list[_Product]:
        seen, adjustments = len(self._order), self._adjustments
        is_dot = self.tokens.next == Token("symbol", ".")
        base = self._atom()
        if not self.tokens.accept("^"):
            return base
        exponent = Arithmetic(self.tokens).operand()
        if not isinstance(exponent, Number):
            raise refusal("A power must be a number.", "For other arithmetic use I(), as in I(x^(1/3)).")
        if self._adjustments > adjustments and not self.has_dot:
            raise refusal("In a formula, brackets hold terms and not arithmetic.", "For a square write I((a - b)^2).")
        if len(base) == 1 and len(base[0]) == 1 and not is_dot:
            if len(self._order) > seen:
                self._order.popitem()  # the base appeared only to be raised
            return self._variable(_raised(next(iter(base[0])), exponent.value))
        expanded = base
        for _ in range(_degree(exponent.value) - 1):
            expanded = self._multiply(base, expanded)
        return expanded

    def _atom(self) -> list[_Product]:
        tokens = self.tokens
        if tokens.accept("("):
            inner = self._sum()
            tokens.expect(")")
            return inner
        if tokens.accept("."):
            self.has_dot = True
            return [product for column in self.dot() for product in self._variable(Name(column))]
        if tokens.next == Token("function", "poly"):
            return self._poly()
        if tokens.next.kind == "text" or (tokens.next.kind == "number" and tokens.next.text in tokens.names):
            return self._variable(Name(tokens.column()))
        if tokens.next.kind == "number":
            raise refusal(f"The number {tokens.next.text} is not a term.", "Put arithmetic inside I(), as in I(2 * x).")
        if tokens.next.kind in ("symbol", "end"):
            raise tokens.unexpected("a term")
        return self._variable(over_columns(Arithmetic(tokens).operand()))

    def _poly(self) -> list[_Product]:
        tokens = self.tokens
        self.has_poly = True
        tokens.take()
        tokens.expect("(")
        base = over_columns(Arithmetic(tokens).expression())
        tokens.expect(",")
        if tokens.next.text == "degree":
            tokens.take()
            tokens.expect("==")
        if tokens.next.kind != "number":
            raise tokens.unexpected("the degree")
        degree = _degree(float(tokens.take().text))
        if tokens.accept(",") and [tokens.take().text.casefold()[:3] for _ in range(3)] not in _RAW_ARGUMENT:
            raise refusal("poly() always gives plain powers.", "Write poly(x, 3).")
        tokens.expect(")")
        return [product for power in range(1, degree + 1) for product in self._variable(_raised(base, power))]

    def _variable(self, variable: Expression) -> list[_Product]:
        self._order.setdefault(variable, len(self._order))
        return [frozenset([variable])]


def _raised(base: Expression, power: float) -> Expression:
    return base if power == 1 else Binary("^", base, Number(float(power)))


def _degree(value: float) -> int:
    if not (1 <= value <= limits.POWER and value.is_integer()):
        raise refusal(f"The degree must be a whole number from 1 to {limits.POWER}, not {value:g}.")
    return int(value)


def _distinct(products: list[_Product]) -> list[_Product]:
    distinct = list(dict.fromkeys(products))
    limits.enforce(len(distinct), limits.COEFFICIENTS, "terms in this model", "Use fewer predictors or interactions.")
    return distinct
