"""One simple regression per predictor. They share their passes, so the work grows only with the number of cells."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.fitting.passes import solve_or_refuse
from reportgen.analysis.parts.fit_pictures import line_picture
from reportgen.analysis.preparing.census import levels_of
from reportgen.analysis.preparing.moments import value_counts
from reportgen.analysis.preparing.planning import Plan
from reportgen.analysis.preparing.sampling import Notable, Population
from reportgen.analysis.preparing.selection import Encoding, Selection, filtered
from reportgen.analysis.verdicts import judged
from reportgen.data.dataset import Frame
from reportgen.errors import Refusal
from reportgen.formula.binding import is_categorical
from reportgen.formula.design import Design
from reportgen.formula.expression import Expression, Learnt, columns_in, evaluate
from reportgen.formula.terms import Formula
from reportgen.regression.factor import QrFactor, merge_each
from reportgen.regression.fit import EPSILON, Fit
from reportgen.regression.inference import Inference, simple_fit
from reportgen.result.comparison import SingleFit
from reportgen.result.pictures import Series

_MOST_DRAWN = 12
_POINTS_DRAWN = 1_500


def fit_singles(plan: Plan, models: Sequence[Fitted]) -> list[SingleFit]:
    """In the order of the predictors. One that cannot be fitted, such as a constant, is simply not listed."""
    response = models[0].formula.response
    formulas = {variable: Formula("", response, ((variable,),), intercept=True) for variable in plan.single_predictors}
    found = {
        variable: (replace(host.design, formula=formula), simple_fit(host.fit.factor, host.design.positions[variable,]))
        for host in reversed(models)
        if _has_every_row(host, response)
        for variable, formula in formulas.items()
        if (variable,) in host.design.positions
    }
    learnt = {call: value for model in models for call, value in model.design.learnt.items()}
    rest = [Selection(formula, None, None, None) for variable, formula in formulas.items() if variable not in found]
    found |= {design.formula.variables[0]: (design, fit) for design, fit in _fit_together(plan, rest, learnt)}
    fits = {variable: found[variable] for variable in formulas if variable in found and found[variable][1].rank > 1}
    singles = [_single(variable, *pair, plan.spec.confidence) for variable, pair in fits.items()]
    return _with_pictures(singles, plan, response, learnt, plan.dataset.rows - models[0].census.left_out.filter)


def _single(variable: Expression, design: Design, fit: Fit, confidence: float) -> SingleFit:
    inference = Inference(fit, confidence)
    test, is_numeric = judged(inference.overall_test, confidence), variable not in design.levels
    return SingleFit(variable, design.names, tuple(inference.coefficients), fit.n, fit.r_squared, test, is_numeric)


def _has_every_row(model: Fitted, response: Expression) -> bool:
    """Whether the simple regressions follow from this model's factor, with no pass of their own."""
    is_alike = model.formula.response == response and model.fit.intercept and not model.is_weighted
    return is_alike and not model.census.left_out.missing and not model.plan.selection.has_own_rows


def _fit_together(plan: Plan, selections: Sequence[Selection], learnt: Learnt) -> Iterator[tuple[Design, Fit]]:
    if not (encodings := list(_encodings(plan, selections, learnt))):
        return
    on_chunk = partial(_factors, plan.filter, encodings)
    factors = reduce(merge_each, plan.dataset.map(_columns(plan, selections), on_chunk, "Fitting each predictor"))
    for encoding, factor in zip(encodings, factors, strict=True):
        with suppress(Refusal):
            fit = solve_or_refuse(factor)
            response_varies = math.sqrt(fit.tss / fit.n) > EPSILON * abs(factor.means[-1])
            if response_varies:
                yield encoding.design, fit


def _encodings(plan: Plan, selections: Sequence[Selection], learnt: Learnt) -> Iterator[Encoding]:
    columns = plan.dataset.columns
    categorical = [selection for selection in selections if is_categorical(selection.formula.variables[0], columns)]
    counts: dict[Expression, Counter[float]] = {s.formula.variables[0]: Counter() for s in categorical}
    if categorical:
        on_chunk = partial(_level_counts, plan.filter, categorical, learnt)
        for chunk in plan.dataset.map(_columns(plan, categorical), on_chunk, "Finding the levels"):
            for total, own in zip(counts.values(), chunk, strict=True):
                total.update(own)
    for selection in selections:
        (variable,) = selection.formula.variables
        if variable in counts and not counts[variable]:
            continue
        with suppress(Refusal):
            levels = {variable: levels_of(variable, counts[variable], columns)} if variable in counts else {}
            design = Design(selection.formula, levels, learnt)
            if design.coefficients:  # finding them refuses a category with too many levels
                yield Encoding(selection, design)


def _columns(plan: Plan, selections: Sequence[Selection]) -> list[str]:
    names = [name for selection in selections for name in selection.columns]
    return list(dict.fromkeys([*names, *columns_in(plan.filter)]))


def _own_rows(selection: Selection, learnt: Learnt, frame: Frame) -> Frame:
    # Dropping a row from the whole frame would copy every other predictor too.
    return selection.rows(Frame({name: frame.values[name] for name in selection.columns}, frame.rows), learnt)


def _level_counts(
    condition: Expression | None, selections: Sequence[Selection], learnt: Learnt, frame: Frame
) -> list[Counter[float]]:
    passed = filtered(frame, condition, {})
    return [
        value_counts(evaluate(selection.formula.variables[0], _own_rows(selection, learnt, passed).values, learnt))
        for selection in selections
    ]


def _factors(condition: Expression | None, encodings: Sequence[Encoding], frame: Frame) -> list[QrFactor]:
    passed = filtered(frame, condition, {})
    return [encoding.factor(_own_rows(encoding.selection, encoding.design.learnt, passed)) for encoding in encodings]


def _with_pictures(
    singles: list[SingleFit], plan: Plan, response: Expression, learnt: Learnt, passing: int
) -> list[SingleFit]:
    numeric = sorted((single for single in singles if single.is_numeric), key=lambda single: -single.r_squared)
    drawn = [single.variable for single in numeric[:_MOST_DRAWN]]
    if not drawn:
        return singles
    select = partial(filtered, condition=plan.filter, learnt={})
    rows = Population(plan.dataset, columns_in(response, *drawn, plan.filter), select, passing)
    sample = rows.sample(2 * _POINTS_DRAWN, Notable([response, *drawn], learnt=learnt), plan.spec.seed)
    points = sample.points(_POINTS_DRAWN)
    values = sample.frame.take(points.positions).values

    def pictured(single: SingleFit) -> SingleFit:
        x, y = evaluate(single.variable, values, learnt), evaluate(response, values, learnt)
        if not (both := np.isfinite(x) & np.isfinite(y)).any():
            return single
        picture = line_picture(Series(x[both], y[both]), *(estimate.value for estimate in single.estimates))
        return replace(single, picture=picture, coverage=points.coverage)

    return [pictured(single) if single.variable in drawn else single for single in singles]
