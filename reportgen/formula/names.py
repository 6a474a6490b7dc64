"""Finding the column that a typed name means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from reportgen.errors import quoted, refusal, suggestion
from reportgen.spec.user_text import unstyled


def tidy(text: str) -> str:
    """Text without stray spaces, invisible marks or marks of a style. Every name and cell of text passes here."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", unstyled(text)))
    return " ".join(text.split())


def fold(text: str) -> str:
    """Text as it is compared: tidy, and without regard to case."""
    return tidy(text).casefold()


class Names:
    """A table's column names, which a user may type in any case and with stray spaces."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.columns = tuple(columns)
        self._by_folded: dict[str, list[str]] = defaultdict(list)
        for column in columns:
            self._by_folded[fold(column)].append(column)

    def __contains__(self, typed: str) -> bool:
        return fold(typed) in self._by_folded

    def resolve(self, typed: str) -> str:
        """The one column that a typed name means, or a refusal."""
        alike = self._by_folded.get(fold(typed), [])
        matches = [column for column in alike if column == tidy(typed)] or alike
        if not matches:
            raise refusal(f"The data have no column {quoted(typed)}.", suggestion(typed, self.columns, "columns"))
        if len(set(matches)) > 1:
            options = " or ".join(map(quoted, matches))
            raise refusal(f"{quoted(typed)} could mean {options}.", "Type it with the same capitals as the column.")
        if len(matches) > 1:
            raise refusal(f"{len(matches)} columns are called {quoted(typed)}.", "Rename all but one in the data file.")
        return matches[0]

    @cached_property
    def _lengths(self) -> list[int]:
        return sorted({len(column) for column in self.columns if column}, reverse=True)

    def longest_at(self, text: str, start: int) -> str:
        """The longest column name that tidy text has at this position, as it was typed; or nothing."""
        for length in self._lengths:
            typed = text[start : start + length]
            splits_a_word = re.fullmatch(r"\w\w", text[start + length - 1 : start + length + 1])
            if len(typed) == length and typed.casefold() in self._by_folded and not splits_a_word:
                return typed
        return ""
