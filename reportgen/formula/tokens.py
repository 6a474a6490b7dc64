"""A formula's text to tokens. Column names are matched first, so they may contain spaces and signs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reportgen import limits
from reportgen.errors import Refusal, quoted, refusal
from reportgen.formula.expression import FUNCTIONS, LEARNING
from reportgen.formula.names import Names, tidy

Kind = Literal["name", "number", "text", "function", "symbol", "word", "end"]
KNOWN_FUNCTIONS = (*FUNCTIONS, *LEARNING, "I", "factor", "poly")
_FUNCTION_ALIASES = {"C": "factor", "as.factor": "factor", "ln": "log", "centre": "center"} | {
    f"np.{name}": name for name in FUNCTIONS
}
_SYMBOL_ALIASES = {"**": "^", "−": "-", "–": "-", "×": "*", "∼": "~", "˜": "~", "=": "==", "<>": "!=", "≠": "!="} | {
    "≤": "<=",
    "≥": ">=",
    "&": "and",
    "&&": "and",
    "|": "or",
    "||": "or",
}
_TOKEN = re.compile(
    r"""`(?P<name>[^`]*)`
    | (?P<text>"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’|\d{4}-\d\d-\d\d\b)
    | (?P<function>[^\W\d][\w.]*)(?=\ ?\()
    | (?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)(?![\w.])
    | (?P<word>\w[\w.]*)
    | (?P<symbol>\*\*|[<>=!]=|<>|&&|\|\||.)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str


class Tokens:
    """A cursor over the tokens, which also guards the limit on nesting."""

    def __init__(self, text: str, names: Names) -> None:
        self.names = names
        self.position = 0
        self._depth = 0
        self._tokens: list[Token] = []
        for token in _scan(tidy(text), names):
            self._tokens.append(token)
            limits.enforce(len(self._tokens), limits.FORMULA_TOKENS, "names and signs in this formula")

    @property
    def next(self) -> Token:
        return self._tokens[self.position] if self.position < len(self._tokens) else Token("end", "")

    def take(self) -> Token:
        token = self.next
        self.position += 1
        if token.kind == "symbol" and token.text in ("(", ")"):
            self._depth += 1 if token.text == "(" else -1
            limits.enforce(self._depth, limits.NESTING, "brackets inside one another")
        return token

    def accept(self, *symbols: str) -> str | None:
        return self.take().text if self.next.kind == "symbol" and self.next.text in symbols else None

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.unexpected(quoted(symbol))

    def expect_end(self) -> None:
        if self.next.kind != "end":
            raise self.unexpected("a sign such as + or the end")

    def take_words(self) -> str:
        """An unknown name, which may have spaces in it."""
        words = [self.take().text]
        while self.next.kind in ("word", "name"):
            words.append(self.take().text)
        return " ".join(words)

    def column(self) -> str:
        typed = self.take_words()
        if typed not in self.names and typed.endswith(" in"):
            raise refusal("There is no `in`.", 'Join comparisons, as in kind == "a" or kind == "b".')
        return self.names.resolve(typed)

    def unexpected(self, wanted: str) -> Refusal:
        found = "nothing" if self.next.kind == "end" else quoted(self.next.text)
        after = f" after {quoted(self._tokens[self.position - 1].text)}" if self.position else ""
        return refusal(f"Expected {wanted}{after}, but found {found}.", "A formula reads like price ~ area + log(age).")


def _scan(text: str, names: Names) -> Iterator[Token]:
    position = 0
    while match := _TOKEN.match(text, position):
        kind, typed = str(match.lastgroup), match.group()
        column = names.longest_at(text, position)
        if typed == " ":
            pass
        elif len(column) > len(typed) or (column == typed and kind == "word"):
            typed = column
            yield Token("name", column)
        elif kind in ("word", "function") and typed.casefold() in ("and", "or"):
            yield Token("symbol", typed.casefold())
        elif kind == "function":
            yield Token("function", _FUNCTION_ALIASES.get(typed, "I" if typed in "iI" else typed.lower()))
        elif kind == "symbol":
            yield Token("symbol", _SYMBOL_ALIASES.get(typed, typed))
        elif kind == "name":
            yield Token("name", typed[1:-1])
        elif kind == "text":
            yield Token("text", typed if typed[0].isdigit() else typed[1:-1])
        elif kind == "word" and typed[-1] in "²³" and typed[:-1] in names:
            yield from (Token("name", typed[:-1]), Token("symbol", "^"), Token("number", "23"[typed[-1] == "³"]))
        else:
            yield Token("number" if kind == "number" else "word", typed)
        position += len(typed)
