"""Answers a model's `predict`, `changes` and `tests`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reportgen import limits
from reportgen.analysis.fitting.fitted import Case, Fitted
from reportgen.errors import Problems, quoted, refusal, suggestion
from reportgen.formula.binding import bind_term
from reportgen.formula.expression import columns_in, evaluate, spell
from reportgen.formula.names import Names, fold
from reportgen.formula.terms import parse_terms, term_name
from reportgen.result.estimates import Estimate, Test


@dataclass(frozen=True)
class Prediction:
    given: Case
    mean: Estimate
    low: float  # for one new case
    high: float
    outside: tuple[str, ...]  # columns whose value lies beyond the data
    is_remote: bool  # each value is within the data, but their combination is not
    has_weight: bool


@dataclass(frozen=True)
class Change:
    start: Case
    end: Case
    estimate: Estimate
    outside: tuple[str, ...]


@dataclass(frozen=True)
class JointTest:
    terms: tuple[str, ...]
    test: Test


@dataclass(frozen=True)
class Answers:
    predictions: tuple[Prediction, ...]
    changes: tuple[Change, ...]
    tests: tuple[JointTest, ...]


def answer(model: Fitted) -> Answers:
    spec, problems = model.plan.spec, Problems()
    predictions, changes, tests = [], [], []
    for index, typed in enumerate(spec.predict):
        with problems.at("predict", index):
            predictions.append(_predict(model, _case(model, typed)))
    for index, change in enumerate(spec.changes):
        with problems.at("changes", index):
            start = _case(model, change.start)
            end = {**start, **_case(model, change.to)}
            outside = tuple(dict.fromkeys(_outside(model, start) + _outside(model, end)))
            changes.append(Change(start, end, model.between([start], [end])[0], outside))
    for index, terms in enumerate(spec.tests):
        with problems.at("tests", index):
            tests.append(_joint_test(model, terms))
    problems.raise_any()
    return Answers(tuple(predictions), tuple(changes), tuple(tests))


def _case(model: Fitted, typed: Mapping[str, str]) -> Case:
    allowed = (*model.formula.predictors, *columns_in(model.plan.selection.weights))
    names = Names(tuple(dict.fromkeys(allowed)))
    case = {}
    for key, text in typed.items():
        if key not in names:
            raise refusal(f"{quoted(key)} is not a predictor in this model.", suggestion(key, allowed, "predictors"))
        name = names.resolve(key)
        case[name] = model.columns[name].encode(text)
    values = {name: np.array([value]) for name, value in {**model.typical, **case}.items()}
    for variable in model.formula.variables:
        value = float(evaluate(variable, values, model.design.learnt)[0])
        shown = ", ".join(
            f"{name} is {quoted(model.columns[name].show(values[name][0]))}" for name in columns_in(variable)
        )
        levels = model.design.levels.get(variable)
        if levels and value not in [level.value for level in levels]:
            fix = suggestion("", [level.label for level in levels], "levels")
            raise refusal(f"The model was fitted to no row where {shown}.", fix)
        if not abs(value) <= limits.LARGEST_VALUE:
            raise refusal(f"{spell(variable)} is undefined or too large where {shown}.", "Give another value.")
    return case


def _outside(model: Fitted, case: Case) -> tuple[str, ...]:
    given = (name for name in case if name in model.typical)
    return tuple(name for name in given if not model.census.of(name).contains(case[name]))


def _predict(model: Fitted, case: Case) -> Prediction:
    fit, rows = model.fit, model.rows_for([case])
    weights = model.plan.selection.weights
    weight = mean_weight = fit.factor.weight / fit.n
    has_weight = weights is not None and set(columns_in(weights)) <= set(case)
    if weights and has_weight:
        weight = float(evaluate(weights, {name: np.array(value) for name, value in case.items()}, model.design.learnt))
        if not 0 < weight < math.inf:
            raise refusal(f"This case's weight is {weight:g}.", "It must be above zero.")
    mean = model.contrasts(rows)[0]
    with np.errstate(all="ignore"):
        margin = float(model.inference.prediction_margins(rows, weight)[0])
        leverage = float(np.sum((fit.working(rows) @ fit.inverse) ** 2)) * mean_weight
    outside = _outside(model, case)
    is_remote = not (outside or model.is_weighted) and leverage > 1.000001 * float(model.sums.unusual.leverage.max())
    return Prediction(case, mean, mean.value - margin, mean.value + margin, outside, is_remote, has_weight)


def _joint_test(model: Fitted, typed: list[str]) -> JointTest:
    design = model.design
    by_name = {fold(name): [index] for index, name in enumerate(design.names)}
    by_term = {frozenset(term): term for term in design.positions}
    names, positions = [], []
    for text in typed:
        if fold(text) in by_name:
            positions += by_name[fold(text)]
            names.append(design.names[positions[-1]])
            continue
        for parsed in parse_terms(text, Names(model.formula.predictors)):
            # A bare name also stands for factor(name), which is how its coefficients are named.
            factors = (
                model.design.category_of(columns_in(v)[0]) if columns_in(v) == (spell(v),) else None for v in parsed
            )
            variables = tuple(factor or variable for factor, variable in zip(factors, parsed, strict=True))
            if not (term := by_term.get(frozenset(bind_term(variables, model.columns)))):
                raise refusal(
                    f"{quoted(text)} is not a term of this model.", suggestion(text, design.term_positions, "terms")
                )
            names.append(term_name(term))
            positions += design.positions[term]
    return JointTest(tuple(dict.fromkeys(names)), model.inference.joint_test(positions))
