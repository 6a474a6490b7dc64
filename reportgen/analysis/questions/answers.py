"""Answers a model's `predict`, `changes` and `tests`."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from reportgen import limits
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.errors import Problems, quoted, refusal, suggestion
from reportgen.formula.binding import bind_term
from reportgen.formula.expression import Name, columns_in, evaluate, spell
from reportgen.formula.names import Names, fold, tidy
from reportgen.formula.terms import Term, parse_terms
from reportgen.result.readings import Answers, Case, Change, JointTest, Prediction


def answer(model: Fitted) -> Answers:
    """Refuses every case or term that the model does not have, all at once."""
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
    is_impossible = model.scale.is_probability and not 0 <= mean.value <= 1
    return Prediction(
        case, mean, mean.value - margin, mean.value + margin, outside, is_remote, has_weight, is_impossible
    )


def _joint_test(model: Fitted, typed: list[str]) -> JointTest:
    design, names, positions = model.design, [], []
    for text in typed:
        if (position := _coefficient_called(text, design.names)) is not None:
            names.append(design.names[position])
            positions.append(position)
            continue
        for parsed in parse_terms(text, Names(model.formula.predictors)):
            term = _own_term(model, parsed, text)
            names.append(design.term_names[term])
            positions += design.positions[term]
    return JointTest(tuple(dict.fromkeys(names)), model.judged(model.inference.joint_test(positions)))


def _coefficient_called(text: str, names: Sequence[str]) -> int | None:
    """Capitals matter only where two names differ by them alone."""
    if tidy(text) in names:
        return names.index(tidy(text))
    alike = [position for position, name in enumerate(names) if fold(name) == fold(text)]
    return alike[0] if len(alike) == 1 else None


def _own_term(model: Fitted, parsed: Term, text: str) -> Term:
    """A bare name also stands for factor(name), which is how its coefficients are named."""
    design = model.design
    by_variables = {frozenset(term): term for term in design.positions}
    as_categories = tuple((design.category_of(v.column) or v) if isinstance(v, Name) else v for v in parsed)
    for variables in (parsed, as_categories):
        if term := by_variables.get(frozenset(bind_term(variables, model.columns))):
            return term
    fix = suggestion(text, design.term_names.values(), "terms")
    raise refusal(f"{quoted(text)} is not a term of this model.", fix)
