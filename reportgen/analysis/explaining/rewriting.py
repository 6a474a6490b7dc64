"""Rivals to a formula, each with a text that a user could type."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reportgen.formula.design import in_full
from reportgen.formula.expression import Binary, Call, Expression, Name, Number
from reportgen.formula.terms import Formula, Term


def rewritten(formula: Formula, response: Expression | None = None, terms: Sequence[Term] | None = None) -> Formula:
    """The formula with another response or other terms."""
    response = response or formula.response
    terms = sorted(dict.fromkeys(formula.terms if terms is None else terms), key=len)
    right = ([] if formula.intercept else ["0"]) + _sum_of(terms)
    text = f"{in_full(response)} ~ {' + '.join(right) or '1'}"
    return replace(formula, text=text, response=response, terms=tuple(terms), has_dot=False, has_poly=False)


def _sum_of(terms: Sequence[Term]) -> list[str]:
    """With a * b for an interaction that has all its parts."""
    present, covered, texts = set(map(frozenset, terms)), set[frozenset[Expression]](), {}
    for term in reversed(terms):
        sizes = range(1, len(term) + 1) if len(term) < 6 else ()
        parts = {frozenset(part) for size in sizes for part in itertools.combinations(term, size)}
        if frozenset(term) not in covered:
            is_crossed = bool(parts) and parts <= present
            covered |= parts if is_crossed else set()
            texts[term] = (" * " if is_crossed else ":").join(map(_typed, term))
    place = {term[0]: index for index, term in enumerate(terms) if len(term) == 1}
    return [texts[term] for term in sorted(texts, key=lambda term: (place.get(term[0], len(terms)), terms.index(term)))]


def _typed(variable: Expression) -> str:
    if isinstance(variable, Binary) and variable.operator == "^" and isinstance(variable.right, Number):
        return f"{in_full(variable.left)}^{variable.right.value:g}" if variable.right.value > 0 else in_full(variable)
    return in_full(variable)


def substituted(formula: Formula, changes: Mapping[Expression, Expression]) -> Formula:
    """The formula with some variables replaced, in every term."""
    return rewritten(formula, terms=[tuple(changes.get(part, part) for part in term) for term in formula.terms])


def extended(formula: Formula, *terms: Term) -> Formula:
    """The formula with more terms."""
    return rewritten(formula, terms=[*formula.terms, *terms])


def as_categories(formula: Formula, names: Sequence[str]) -> Formula:
    """The formula with these columns as categories."""
    return substituted(formula, {Name(name): Call("factor", Name(name)) for name in names})


def power(variable: Expression, degree: int) -> Term:
    """The term for a power of a variable."""
    return (Binary("^", variable, Number(float(degree))),)
