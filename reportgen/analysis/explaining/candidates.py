"""The explanations that might account for some symptoms, each as a change to the model."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.explaining import symptoms
from reportgen.analysis.explaining.bench import Bench, Symptoms
from reportgen.analysis.explaining.dependence import redundancy
from reportgen.analysis.explaining.rewriting import as_categories, extended, power, rewritten, substituted
from reportgen.analysis.explaining.trial import Trial
from reportgen.formula.expression import Call, Expression, Name, columns_in
from reportgen.formula.terms import Formula
from reportgen.regression.diagnostics import fitted_variances
from reportgen.result import causes as c
from reportgen.result.causes import Symptom

_MOST_COEFFICIENTS = 150  # beyond which no other formula is tried
_MOST_SHAPES = 6  # the best by BIC, of which all the symptoms are then sought
_MOST_LEVELS_TO_ADD = 30
_FEWEST_CLUSTERS = 5
_MOST_REDUNDANCY = 3.0  # a pattern that also runs within the groups loses less than their means do
_ROOT_HANDICAP = 3.0  # in BIC: a logarithm is easier to read


@dataclass(frozen=True)
class Candidate:
    """A change to a model, the symptoms that it may be offered for, and those that are left after it."""

    keys: Mapping[str, object]  # none where the model already allows for the cause
    aims: tuple[Symptom, ...]
    trial: Trial  # the changed model, on the rows that it would use
    left: frozenset[Symptom]
    cost: float  # BIC on the data's own scale, less the model's


def candidates(bench: Bench, present: Symptoms) -> Iterator[Candidate]:
    """Every explanation worth fitting."""
    may_refit = bench.base.fit.width <= _MOST_COEFFICIENTS
    is_bent_by_rows = False
    for facts in (seen.facts for seen in present.values()):
        if isinstance(facts, c.InfluentialRows | c.UnusualRows):
            yield (without := _without_rows(bench, facts.rows))
            is_bent_by_rows = "bend" not in without.left
        elif isinstance(facts, c.CodeAsNumber) and may_refit and facts.distinct <= _MOST_LEVELS_TO_ADD:
            formula = as_categories(bench.base.formula, [facts.column, *facts.others])
            yield from _refit(bench, bench.base.with_formula(formula), ("code",))
        elif isinstance(facts, c.GroupedRows):
            yield from _for_groups(bench, present, facts, may_refit)
        elif isinstance(facts, c.SerialCorrelation):
            yield from _for_time(bench, present, facts, may_refit)
        elif isinstance(facts, c.UnequalSpread):
            yield _for_spread(bench, present, facts)
    if may_refit and present.keys() & {"bend", "spread", "tails"}:
        # A power can reach out to a few far rows, but that is no evidence of a curve.
        yield from _shapes(bench, _right_sides(bench, present, "bend" in present and not is_bent_by_rows))


def _without_rows(bench: Bench, rows: tuple[int, ...]) -> Candidate:
    base, trial = bench.base, bench.base.without(rows)
    # As if each row had a coefficient of its own, at BIC's log n, and 2 log n more for picking it from all rows.
    gain = base.fit.n * math.log(max(trial.fit.rss / base.fit.rss, 1e-300))
    cost = gain + 3 * len(rows) * math.log(base.fit.n)
    return Candidate(dropping(bench, rows), ("rows",), trial, frozenset(bench.symptoms_of(trial)), cost)


def dropping(bench: Bench, rows: tuple[int, ...]) -> dict[str, object]:
    """The key that leaves these rows out of the model too."""
    return {"drop_rows": [*bench.fitted.plan.spec.drop_rows, *rows]}


def formula_keys(bench: Bench, formula: Formula) -> dict[str, object]:
    """The keys that give the model another formula. Its tests go if they may name a term that is gone."""
    loses_terms = not set(bench.fitted.formula.terms) <= set(formula.terms)
    return {"formula": formula.text, **({"tests": []} if loses_terms and bench.fitted.plan.spec.tests else {})}


def _refit(bench: Bench, trial: Trial, aims: tuple[Symptom, ...], cost: float | None = None) -> Iterator[Candidate]:
    if trial.fit.df >= 3:
        keys = formula_keys(bench, trial.formula)
        cost = trial.bic - bench.base.bic if cost is None else cost
        after = bench.symptoms_of(trial)
        left = set(after)
        if "code" in bench.present and "code" not in aims:
            left.add("code")  # no other change makes a code a number
        # An outlier that moves no slope, and that only a closer fit brings to light, is no worse fault.
        if "rows" in after and isinstance(after["rows"].facts, c.UnusualRows) and "rows" not in bench.present:
            left.remove("rows")
        yield Candidate(keys, aims, trial, frozenset(left), cost)


def _allowing_for(bench: Bench, present: Symptoms, kind: Symptom, errors: Mapping[str, object]) -> Candidate:
    """Dependent rows are worth fewer, so the evidence for other patterns in the residuals counts for less."""
    worth = min(_MOST_REDUNDANCY, redundancy(present[kind].facts, bench.head.fit.n))
    left = {other for other, seen in present.items() if seen.p_value ** (1 / worth) < symptoms.EVIDENCE}
    return Candidate({"standard_errors": errors}, (kind,), bench.head, frozenset(left - {kind}), 0.0)


def _for_groups(bench: Bench, present: Symptoms, facts: c.GroupedRows, may_refit: bool) -> Iterator[Candidate]:
    head, name = bench.head, Name(facts.column)
    if may_refit and facts.groups <= _MOST_LEVELS_TO_ADD and head.columns[facts.column].kind != "date":
        variable = name if head.columns[facts.column].is_category else Call("factor", name)
        trial = head.with_formula(extended(head.formula, (variable,)))
        # A predictor that is constant within each group would be lost, and the question with it.
        if trial.fit.rank == head.fit.rank + facts.groups - 1:
            yield from _refit(bench, trial, ("groups",), min(trial.bic - head.bic, -1.0))
    if facts.groups >= _FEWEST_CLUSTERS:
        yield _allowing_for(bench, present, "groups", {"cluster": facts.column})


def _for_time(bench: Bench, present: Symptoms, facts: c.SerialCorrelation, may_refit: bool) -> Iterator[Candidate]:
    head = bench.head
    if may_refit and facts.column not in head.formula.predictors:
        trial = head.with_formula(extended(head.formula, (Name(facts.column),)))
        yield from _refit(bench, trial, ("time",), trial.bic - head.bic)
    if facts.is_sorted:
        lags = math.ceil(0.75 * bench.fitted.fit.n ** (1 / 3))  # Stock and Watson's rule
        yield _allowing_for(bench, present, "time", {"newey_west": lags})


def _for_spread(bench: Bench, present: Symptoms, facts: c.UnequalSpread) -> Candidate:
    """What is left is judged with each row weighted by the spread around it, since a funnel misleads other tests."""
    base = bench.base
    along = base.frame.values[facts.along] if facts.along else base.measures.fitted
    ranks = np.searchsorted(np.sort(along), along) / len(along) - 0.5
    curve = [ranks**2] if facts.shape in ("U", "uneven") else []
    columns = np.column_stack([np.ones(len(along)), ranks, (along - along.mean()) / along.std(), *curve])
    trial = base
    for _ in range(2):
        residuals = trial.measures.residuals / trial.system.root_weights * base.system.root_weights
        trial = replace(base, weights=base.system.root_weights**2 / fitted_variances(residuals, columns))
    after = bench.symptoms_of(trial)
    left = {kind for kind in present if kind != "spread" and (kind in after or kind == "code")}
    keys = {"standard_errors": "HC3"} if bench.fitted.error_kind == "classical" else {}
    return Candidate(keys, ("spread",), base, frozenset(left), trial.bic - base.bic + 2 * math.log(base.fit.n))


def _shapes(bench: Bench, right_sides: list[Formula]) -> Iterator[Candidate]:
    """A log or a root of the response, logs of predictors, powers and an interaction, alone and together."""
    base, scored = bench.base, []
    for (response, jacobian), formula in itertools.product(_responses(bench), right_sides):
        if (response, formula.terms) != (base.formula.response, base.formula.terms):
            trial = base.with_formula(rewritten(formula, response))
            if (cost := trial.bic - base.bic + jacobian) < 0:
                scored.append((cost, trial))
    for cost, trial in sorted(scored, key=lambda pair: pair[0])[:_MOST_SHAPES]:
        # Only the response's scale can mend a funnel or skew: other terms would do so by luck.
        is_rescaled = trial.formula.response != base.formula.response and trial.fit.width == base.fit.width
        yield from _refit(bench, trial, ("bend", "spread", "tails") if is_rescaled else ("bend",), cost)


def _responses(bench: Bench) -> Iterator[tuple[Expression, float]]:
    """Each with what brings its BIC back to the data's own scale."""
    response, values = bench.base.formula.response, bench.base.system.y
    yield response, 0.0
    if not isinstance(response, Name) or bench.fitted.scale.is_probability:
        return
    low = bench.fitted.census.of(response.column).low
    if low > 0:
        yield Call("log", response), 2 * float(np.log(values).sum())
    if low >= 0 and values.any():
        # The root's slope is infinite at zero, where half the least value above it stands in.
        floored = np.maximum(values, values[values > 0].min() / 2)
        yield Call("sqrt", response), float(np.log(4 * floored).sum()) + _ROOT_HANDICAP


def _right_sides(bench: Bench, present: Symptoms, may_add_terms: bool) -> list[Formula]:
    base, formula = bench.base, bench.base.formula
    variables, gains = symptoms.squares(base)
    code = present["code"].facts if "code" in present else None
    codes = set(map(Name, (code.column, *code.others))) if isinstance(code, c.CodeAsNumber) else set()
    ranked = [variables[index] for index in np.argsort(-gains) if variables[index] not in codes]
    positive = [variable for variable in ranked if _can_be_logged(bench, variable)]
    found = [formula]
    found += [
        substituted(formula, {v: Call("log", v) for v in some}) for some in (positive[:1], positive[:2], positive)
    ]
    if may_add_terms and ranked:
        found += [extended(formula, *(power(variable, 2) for variable in ranked[:count])) for count in (1, 2, 3)]
        found.append(extended(formula, power(ranked[0], 2), power(ranked[0], 3)))
        if not base.design.baselines:
            found.append(rewritten(replace(formula, intercept=True)))
        alone = [term[0] for term in formula.terms if len(term) == 1 and base.design.stands_alone(term)]
        pairs = itertools.combinations(alone, 2) if len(alone) <= 4 else ()
        found += [extended(formula, pair) for pair in pairs]
    return list({(one.terms, one.intercept): one for one in found}.values())


def _can_be_logged(bench: Bench, variable: Expression) -> bool:
    if not isinstance(variable, Name) or bench.base.columns[variable.column].kind != "number":
        return False
    is_alone = sum(variable.column in columns_in(other) for other in bench.base.formula.variables) == 1
    is_time = symptoms.is_named_like_a_time(variable.column) and bench.fitted.census.of(variable.column).low > 1000
    return is_alone and not is_time and bench.fitted.census.of(variable.column).low > 0
