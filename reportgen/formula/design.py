"""Terms and rows to a design matrix. A design remembers its encodings, so new cases are encoded the same way."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen import limits
from reportgen.arrays import Array, Values
from reportgen.formula.expression import (
    Binary,
    Call,
    Expression,
    Learnt,
    Name,
    columns_in,
    evaluate,
    spell,
    variable_name,
)
from reportgen.formula.terms import Formula, Term, term_name


@dataclass(frozen=True)
class Level:
    """One value of a category: its code, and how it is written."""

    value: float
    label: str


@dataclass(frozen=True)
class DesignColumn:
    """One column of the design: a product of numeric variables and indicators of levels."""

    term: Term
    levels: tuple[Level | None, ...]

    def name(self, spelling: Callable[[Expression], str] = variable_name) -> str:
        """As in `room_num:river[yes]`."""
        parts = zip(self.term, self.levels, strict=True)
        return ":".join(spelling(v) + (f"[{level.label}]" if level else "") for v, level in parts) or "Intercept"


def in_full(variable: Expression) -> str:
    """A spelling that no other variable has, and that a formula reads back."""
    text = spell(_with_backticks(variable))
    return f"I({text})" if isinstance(variable, Binary) else text


def _with_backticks(expression: Expression) -> Expression:
    match expression:
        case Name(column) if not column.isidentifier() or column == "Intercept":
            return Name(f"`{column}`")
        case Call(function, argument):
            return Call(function, _with_backticks(argument))
        case Binary(operator, left, right):
            return Binary(operator, _with_backticks(left), _with_backticks(right))
    return expression


def _distinct(plain: Sequence[str], full: Sequence[str]) -> list[str]:
    counts = Counter(plain)
    return [short if counts[short] == 1 else long for short, long in zip(plain, full, strict=True)]


@dataclass(frozen=True)
class Design:
    """A formula with what it has learnt from the data."""

    formula: Formula
    levels: Mapping[Expression, tuple[Level, ...]]  # of each categorical variable, the reference first
    learnt: Learnt

    @cached_property
    def coefficients(self) -> tuple[DesignColumn, ...]:
        """The design's columns, in R's order."""
        found = [DesignColumn((), ())] if self.formula.intercept else []
        has_constant = self.formula.intercept
        earlier: list[frozenset[Expression]] = []
        for term in self.formula.terms:
            choices: list[tuple[Level | None, ...]] = []
            for variable in term:
                if variable not in self.levels:
                    choices.append((None,))
                    continue
                # R's rule: the reference level is dropped when the rest of the term is already in the model.
                rest = frozenset(term) - {variable}
                covered = has_constant and (not rest or any(rest <= other for other in earlier))
                choices.append(self.levels[variable][1:] if covered else self.levels[variable])
                has_constant = True
            count = len(found) + math.prod(map(len, choices))
            limits.enforce(
                count, limits.COEFFICIENTS, "coefficients in this model", "Use fewer levels or interactions."
            )
            found += [DesignColumn(term, levels[::-1]) for levels in itertools.product(*reversed(choices))]
            earlier.append(frozenset(term))
        return tuple(found)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of the coefficients. They are distinct, even where a column is called `a:b` or `Intercept`."""
        plain = [coefficient.name() for coefficient in self.coefficients]
        return tuple(_distinct(plain, [coefficient.name(in_full) for coefficient in self.coefficients]))

    @cached_property
    def term_names(self) -> dict[Term, str]:
        """They are distinct, even for `dose` beside `factor(dose)`."""
        terms = self.formula.terms
        names = _distinct(list(map(term_name, terms)), [":".join(map(in_full, term)) for term in terms])
        return dict(zip(terms, names, strict=True))

    @cached_property
    def positions(self) -> dict[Term, list[int]]:
        """The columns of each term."""
        positions: dict[Term, list[int]] = {term: [] for term in self.formula.terms}
        for index, coefficient in enumerate(self.coefficients):
            if coefficient.term:
                positions[coefficient.term].append(index)
        return positions

    @cached_property
    def _terms_by_column(self) -> dict[str, list[Term]]:
        found: dict[str, list[Term]] = {name: [] for name in self.formula.predictors}
        for term in self.formula.terms:
            for name in columns_in(*term):
                found[name].append(term)
        return found

    def terms_with(self, column: str) -> list[Term]:
        """The terms that use a column of the data."""
        return self._terms_by_column[column]

    def positions_with(self, column: str) -> list[int]:
        """The design's columns that use it."""
        return [position for term in self.terms_with(column) for position in self.positions[term]]

    @cached_property
    def baselines(self) -> list[int]:
        """The positions that are not slopes or differences: the intercept, or the levels that stand in for it."""
        if self.formula.intercept:
            return [0]
        lone_factors = (term for term in self.formula.terms if len(term) == 1 and term[0] in self.levels)
        return next((self.positions[term] for term in lone_factors), [])

    def stands_alone(self, term: Term) -> bool:
        """No other term shares a column with it, so that the others can be held fixed while it varies."""
        return all(self.terms_with(name) == [term] for name in columns_in(*term))

    def category_of(self, column: str) -> Expression | None:
        """The variable that makes this column a category, if any does."""
        return next((v for v in (Name(column), Call("factor", Name(column))) if v in self.levels), None)

    def response(self, values: Values) -> Array:
        """The left side of the formula, for each row."""
        return evaluate(self.formula.response, values, self.learnt)

    def matrix(self, values: Values, rows: int) -> Array:
        """The design matrix of some rows."""
        variables = {variable: evaluate(variable, values, self.learnt) for variable in self.formula.variables}
        matrix = np.ones((rows, len(self.coefficients)), order="F")
        with np.errstate(all="ignore"):
            for column, coefficient in zip(matrix.T, self.coefficients, strict=True):
                for variable, level in zip(coefficient.term, coefficient.levels, strict=True):
                    column *= variables[variable] == level.value if level else variables[variable]
        return matrix
