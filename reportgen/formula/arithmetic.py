"""Parses arithmetic and conditions: the inside of I() and of functions, a response, weights and a filter."""

from reportgen import limits
from reportgen.errors import quoted, refusal, suggestion
from reportgen.formula import expression as ex
from reportgen.formula.expression import Binary, Call, Expression, Literal, Name, Number
from reportgen.formula.names import Names
from reportgen.formula.tokens import KNOWN_FUNCTIONS, Tokens


def parse_expression(text: str, names: Names) -> Expression:
    tokens = Tokens(text, names)
    parsed = Arithmetic(tokens).expression()
    tokens.expect_end()
    return over_columns(parsed)


def parse_condition(text: str, names: Names) -> Expression:
    parsed = parse_expression(text, names)
    if not ex.is_condition(parsed):
        raise refusal(f"{quoted(text)} is not a comparison.", 'A filter reads like price < 50 and river == "no".')
    if _learns(parsed):
        raise refusal("A filter cannot use center() or scale().", "Compare the column with a number.")
    return parsed


def _learns(parsed: Expression) -> bool:
    return any(isinstance(part, Call) and part.function in ex.LEARNING for part in ex.walk(parsed))


def over_columns(parsed: Expression) -> Expression:
    if not ex.columns_in(parsed):
        raise refusal(
            f"{quoted(ex.spell(parsed))} names no column.", "Put a name that looks like a number in `backticks`."
        )
    return parsed


class Arithmetic:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._start = tokens.position

    def expression(self, weakest: int = 0) -> Expression:
        left = self.operand()
        previous: Binary | None = None
        while operator := self.tokens.accept(*(op for op, rank in ex.PRECEDENCE.items() if rank > weakest)):
            if operator in ex.COMPARISONS:
                right = self._compared()
                # 10 < x < 20 means both comparisons, not a comparison with the truth of the first.
                step = Binary(operator, previous.right if previous else left, right)
                left, previous = Binary("and", left, step) if previous else step, step
                continue
            right = self.expression(ex.PRECEDENCE[operator] - (operator == "^"))
            if operator in ("and", "or") and not (ex.is_condition(left) and ex.is_condition(right)):
                raise refusal(f"Each side of `{operator}` must be a whole comparison.", "Write x == 1 or x == 2.")
            left, previous = Binary(operator, left, right), None
        return left

    def _compared(self) -> Expression:
        if self.tokens.next.kind == "word":
            return Literal(self.tokens.take_words())
        return self.expression(ex.PRECEDENCE["=="])

    def operand(self) -> Expression:
        tokens = self.tokens
        limits.enforce(tokens.position - self._start, limits.EXPRESSION_TOKENS, "names and signs in one expression")
        if sign := tokens.accept("-", "+"):
            inner = self.expression(ex.NEGATION)
            return inner if sign == "+" else Number(-inner.value) if isinstance(inner, Number) else Call("-", inner)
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
        if function not in KNOWN_FUNCTIONS:
            raise refusal(
                f"There is no function {quoted(function)}.", suggestion(function, KNOWN_FUNCTIONS, "functions")
            )
        if function == "poly":
            raise refusal("poly() is a whole term, and cannot be used in arithmetic.", "Write the power, as in x^2.")
        self.tokens.expect("(")
        argument = self.expression()
        if self.tokens.accept(","):
            fix = "For another base use log2 or log10; set a reference level under `columns`."
            raise refusal(f"{function}() takes one argument.", fix)
        self.tokens.expect(")")
        if function in ex.LEARNING:
            if _learns(argument):
                raise refusal("center() and scale() cannot stand inside one another.", "Keep one of them.")
            over_columns(argument)
        return argument if function == "I" else Call(function, argument)
