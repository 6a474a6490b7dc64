"""A formula's text to tokens. Column names are matched first, so they may contain spaces and signs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reportgen import limits
from reportgen.errors import Refusal, quoted, refusal
from reportgen.formula.names import Names, tidy
from reportgen.formula.transforms import function_name

TokenKind = Literal["name", "number", "text", "function", "symbol", "word", "end"]
_SYMBOL_ALIASES = {
    "**": "^",
    "−": "-",
    "–": "-",
    "×": "*",
    "∼": "~",
    "˜": "~",
    "=": "==",
    "<>": "!=",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "&": "and",
    "&&": "and",
    "|": "or",
    "||": "or",
}
_SUPERSCRIPTS = {"²": "2", "³": "3"}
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
    """One name, number or sign. A `name` is a column's, a `word` is any other, and `text` was in quotes."""

    kind: TokenKind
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
        """The token at the cursor, which stays where it is."""
        return self._tokens[self.position] if self.position < len(self._tokens) else Token("end", "")

    def take(self) -> Token:
        """The token at the cursor, which moves past it."""
        token = self.next
        self.position += 1
        if token.kind == "symbol" and token.text in ("(", ")"):
            self._depth += 1 if token.text == "(" else -1
            limits.enforce(self._depth, limits.NESTING, "brackets inside one another")
        return token

    def accept(self, *symbols: str) -> str | None:
        """Takes the next token if it is one of these symbols, and returns its text."""
        return self.take().text if self.next.kind == "symbol" and self.next.text in symbols else None

    def expect(self, symbol: str) -> None:
        """Takes this symbol, or refuses the formula."""
        if not self.accept(symbol):
            raise self.unexpected(quoted(symbol))

    def expect_end(self) -> None:
        """Refuses the formula if any tokens are left."""
        if self.next.kind != "end":
            raise self.unexpected("a sign such as + or the end")

    def take_words(self) -> str:
        """Takes a run of words as one name, which may have spaces in it."""
        words = [self.take().text]
        while self.next.kind in ("word", "name"):
            words.append(self.take().text)
        return " ".join(words)

    def column(self) -> str:
        """Takes a typed name, and returns the column that it means."""
        typed = self.take_words()
        if typed not in self.names and typed.endswith(" in"):
            raise refusal("There is no `in`.", 'Join comparisons, as in kind == "a" or kind == "b".')
        return self.names.resolve(typed)

    def unexpected(self, wanted: str) -> Refusal:
        """The refusal for finding the next token where `wanted` should be."""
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
            yield Token("function", "I" if typed in ("i", "I") else function_name(typed))
        elif kind == "symbol":
            yield Token("symbol", _SYMBOL_ALIASES.get(typed, typed))
        elif kind == "name":
            yield Token("name", typed[1:-1])
        elif kind == "text":
            yield Token("text", typed if typed[0].isdigit() else typed[1:-1])
        elif kind == "word" and typed[-1] in _SUPERSCRIPTS and typed[:-1] in names:
            yield from (Token("name", typed[:-1]), Token("symbol", "^"), Token("number", _SUPERSCRIPTS[typed[-1]]))
        else:
            yield Token("number" if kind == "number" else "word", typed)
        position += len(typed)
