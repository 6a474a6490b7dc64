"""Picks the simplest explanation of a model's symptoms. What vanishes with it is no further finding."""

from collections.abc import Iterator
from typing import get_args

from reportgen.analysis.explaining.bench import Bench, Symptoms
from reportgen.analysis.explaining.candidates import Candidate, candidates, dropping
from reportgen.analysis.explaining.remedies import fitted_remedy
from reportgen.result import causes as c
from reportgen.result.causes import Remedy, Symptom
from reportgen.result.findings import Finding

_WORSE_FIRST: tuple[Symptom, ...] = get_args(Symptom)
_COST_OF_A_SYMPTOM = 6.0  # in BIC, where that much is strong evidence
_NOTICEABLE = 0.95  # the residual error without an outlier, as a share of that with it


def explain(bench: Bench) -> Iterator[Finding]:
    """One finding for each cause, with its remedy if one works."""
    present, odd = bench.present, bench.odd_among_all
    remaining, has_shape = list(present), False
    field = sorted(candidates(bench, present), key=lambda one: one.cost + _COST_OF_A_SYMPTOM * len(one.left))
    for candidate in field:
        is_shape = "bend" in candidate.aims
        if (is_shape and has_shape) or not (kind := _aim(candidate, remaining, present)):
            continue
        also = tuple(other for other in remaining if other != kind and other not in candidate.left)
        if odd and "formula" in candidate.keys and bench.suits_the_odd_rows(candidate.trial.formula):
            also = ("rows", *also)
        remedy = fitted_remedy(bench, candidate.keys, candidate.trial, also) if candidate.keys else None
        if remedy or not candidate.keys:
            yield _finding(bench, present[kind].facts, remedy)
            remaining = [other for other in remaining if other != kind and other not in also]
            odd = None if "rows" in also else odd
            has_shape |= is_shape
    for candidate in field if "rows" in remaining else ():
        if candidate.aims == ("rows",):  # no remedy, as other rows then stand out, but still the cause
            remaining = [kind for kind in remaining if kind in candidate.left or kind == "rows"]
    yield from (_finding(bench, present[kind].facts, None) for kind in remaining)
    if odd and isinstance(odd.facts, c.InfluentialRows | c.UnusualRows):
        remedy = None if bench.has_more_odd_rows else Remedy(dropping(bench, odd.facts.rows), (), None, (), None)
        yield _finding(bench, odd.facts, remedy)


def _aim(candidate: Candidate, remaining: list[Symptom], present: Symptoms) -> Symptom | None:
    """The symptom that a candidate is the remedy for: the worst that it aims at, if it clears it with no worse one."""
    aims = [kind for kind in candidate.aims if kind in present]
    kind = next((kind for kind in aims if kind not in candidate.left), None)
    if kind is None or kind not in remaining:
        return None
    worse = _WORSE_FIRST[: _WORSE_FIRST.index(kind)]
    return None if any(other in candidate.left and other not in present for other in worse) else kind


def _finding(bench: Bench, facts: c.Cause, remedy: Remedy | None) -> Finding:
    is_slight = isinstance(facts, c.UnequalSpread) and bench.fitted.error_kind != "classical"
    if isinstance(facts, c.UnusualRows):
        is_slight = facts.sigma_without > _NOTICEABLE * facts.sigma and not (remedy and remedy.also_clears)
    rows = facts.rows if isinstance(facts, c.InfluentialRows | c.UnusualRows) else ()
    return Finding(facts, "note" if is_slight else "warning", rows, _columns(facts), remedy)


def _columns(facts: c.Cause) -> tuple[str, ...]:
    if isinstance(facts, c.CodeAsNumber):
        return (facts.column, *facts.others)
    if isinstance(facts, c.UnequalSpread):
        return (facts.along,) if facts.along else ()
    has_column = isinstance(facts, c.Curvature | c.GroupedRows | c.SerialCorrelation)
    return (facts.column,) if has_column and facts.column else ()  # type: ignore[union-attr]
