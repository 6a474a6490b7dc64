"""Parses arithmetic and conditions: the inside of I() and of functions, a response, weights and a filter."""

from reportgen import limits
from reportgen.errors import quoted, refusal, suggestion
from reportgen.formula import expression as ex
from reportgen.formula.expression import Binary, Call, Expression, Literal, Name, Number
from reportgen.formula.names import Names
from reportgen.formula.tokens import Tokens
from reportgen.formula.transforms import TRANSFORMS


def parse_expression(text: str, names: Names) -> Expression:
    """The tree of some arithmetic on columns, such as a model's weights."""
    tokens = Tokens(text, names)
    parsed = Arithmetic(tokens).expression()
    tokens.expect_end()
    return over_columns(parsed)


def parse_condition(text: str, names: Names) -> Expression:
    """The tree of a filter."""
    parsed = parse_expression(text, names)
    if not ex.is_condition(parsed):
        raise refusal(f"{quoted(text)} is not a comparison.", 'A filter reads like price < 50 and river == "no".')
    if ex.learning_calls(parsed):
        raise refusal(f"A filter cannot use {_those_that_learn('or')}.", "Compare the column with a number.")
    return parsed


def _those_that_learn(joint: str) -> str:
    return f" {joint} ".join(f"{name}()" for name, transform in TRANSFORMS.items() if transform.learn)


def over_columns(parsed: Expression) -> Expression:
    """The same expression, which is refused if it uses no column."""
    if not ex.columns_in(parsed):
        fix = "Put a name that looks like a number in `backticks`."
        raise refusal(f"{quoted(ex.spell(parsed))} names no column.", fix)
    return parsed


class Arithmetic:
    """Reads one expression from the tokens, by the precedence of its operators."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._start = tokens.position

    def expression(self, weakest: int = 0) -> Expression:
        """Reads on for as long as the operators bind more tightly than `weakest`."""
        left = self.operand()
        previous: Binary | None = None
        while operator := self.tokens.accept(*(op for op, rank in ex.PRECEDENCE.items() if rank > weakest)):
            if operator in ex.COMPARISONS:
                right = self._compared()
                # 10 < x < 20 means both comparisons, not a comparison with the truth of the first.
                step = Binary(operator, previous.right if previous else left, right)
                left = Binary("and", left, step) if previous else step
                previous = step
                continue
            rank = ex.PRECEDENCE[operator]
            right = self.expression(rank - 1 if operator == "^" else rank)  # a^b^c is a^(b^c)
            if operator in ("and", "or") and not (ex.is_condition(left) and ex.is_condition(right)):
                raise refusal(f"Each side of `{operator}` must be a whole comparison.", "Write x == 1 or x == 2.")
            left, previous = Binary(operator, left, right), None
        return left

    def _compared(self) -> Expression:
        if self.tokens.next.kind == "word":
            return Literal(self.tokens.take_words())
        return self.expression(ex.PRECEDENCE["=="])

    def operand(self) -> Expression:
        """Reads a number, a text, a column, a call or a bracket, with any sign before it."""
        tokens = self.tokens
        limits.enforce(tokens.position - self._start, limits.EXPRESSION_TOKENS, "names and signs in one expression")
        if sign := tokens.accept("-", "+"):
            inner = self.expression(ex.NEGATION)
            if sign == "+":
                return inner
            return Number(-inner.value) if isinstance(inner, Number) else Call("-", inner)
        if tokens.accept("("):
            inner = self.expression()
            tokens.expect(")")
            return inner
        match tokens.next.kind:
            case "number":
                return Number(float(tokens.take().text))
            case "text":
                return Literal(tokens.take().text)
            case "name" | "word":
                return Name(tokens.column())
            case "function":
                return self._call()
        raise tokens.unexpected("a column or a number")

    def _call(self) -> Expression:
        function = self.tokens.take().text
        known = (*TRANSFORMS, "I", "poly")
        if function not in known:
            raise refusal(f"There is no function {quoted(function)}.", suggestion(function, known, "functions"))
        if function == "poly":
            raise refusal("poly() is a whole term, and cannot be used in arithmetic.", "Write the power, as in x^2.")
        self.tokens.expect("(")
        argument = self.expression()
        if self.tokens.accept(","):
            fix = "For another base use log2 or log10; set a reference level under `columns`."
            raise refusal(f"{function}() takes one argument.", fix)
        self.tokens.expect(")")
        if function == "I":
            return argument
        if TRANSFORMS[function].learn:
            if ex.learning_calls(argument):
                raise refusal(f"{_those_that_learn('and')} cannot stand inside one another.", "Keep one of them.")
            over_columns(argument)
        return Call(function, argument)
