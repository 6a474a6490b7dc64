"""Models against one another: nested F tests, which one to prefer, and their curves together."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.fitting.passes import Passes
from reportgen.analysis.parts.fit_pictures import curve_along
from reportgen.analysis.questions.readings import is_grouping
from reportgen.data.dataset import Dataset
from reportgen.formula.expression import Call, Expression
from reportgen.regression.factor import QrFactor
from reportgen.regression.fit import solve
from reportgen.regression.inference import nested_test
from reportgen.result.comparison import Comparison, Nested, Preference, SharedCurves
from reportgen.result.pictures import Series

_CLEARLY_WORSE = 1.1  # as a ratio of leave-one-out errors
_CLOSE_AIC = 2  # within this, the data cannot tell models apart
_MOST_CURVES = 8


def compare_models(models: Sequence[Fitted], dataset: Dataset) -> Comparison:
    """Tests neighbours that are nested, and prefers one among each set of rivals."""
    traits: dict[Literal["responses", "rows", "weights"], set[object]] = {
        "responses": {model.formula.response for model in models},
        "rows": {model.census.signature for model in models},
        "weights": {model.plan.selection.weights for model in models},
    }
    rivals = defaultdict(list)
    for model in models:
        if not model.fit.is_perfect:
            rivals[_outcome(model), model.census.signature].append(model)
    return Comparison(
        tuple(trait for trait, values in traits.items() if len(values) > 1),
        tuple(_nested(models, dataset)),
        tuple(_preference(group) for group in rivals.values() if len(group) > 1),
        _shared_curves(models),
    )


def _outcome(model: Fitted) -> tuple[Expression, Expression | None]:
    return model.formula.response, model.plan.selection.weights


def _nested(models: Sequence[Fitted], dataset: Dataset) -> Iterator[Nested]:
    for pair in itertools.pairwise(models):
        reduced, full = sorted(pair, key=lambda model: model.fit.rank)
        if full.shares_rows_with(reduced) and _contains(full, reduced):
            has_fewer_rows = reduced.census.signature != full.census.signature
            fit = Passes(dataset, full.plan.selection, reduced.design).fit() if has_fewer_rows else reduced.fit
            gain = (fit.rss - full.fit.rss) / full.fit.tss if fit.intercept == full.fit.intercept else math.nan
            test = full.judged(nested_test(fit, full.fit))
            yield Nested(reduced.name, full.name, test, max(gain, 0.0), full.fit.n, has_fewer_rows)


def _contains(full: Fitted, reduced: Fitted) -> bool:
    same_inputs = set(reduced.formula.predictors) <= set(full.formula.predictors)
    if _outcome(reduced) != _outcome(full) or reduced.fit.rank == full.fit.rank or not same_inputs:
        return False
    if set(reduced.design.coefficients) <= set(full.design.coefficients):
        return True
    # Otherwise by span: x lies within factor(x), and within center(x) + z.
    extra = reduced.design.matrix(full.kept.values, len(full.kept))
    both = solve(QrFactor.of(replace(full.system, x=np.hstack([full.system.x, extra]))))
    return bool(both.estimated.max() < full.fit.width)


def _preference(group: Sequence[Fitted]) -> Preference:
    least = min(model.fit.aic for model in group)
    close = [model for model in group if model.fit.aic < least + _CLOSE_AIC]
    choice = min(close, key=lambda model: (model.fit.rank, round(model.fit.aic, 6)))
    rival = min((model for model in group if model is not choice), key=lambda model: model.fit.aic)
    has_loo = all(math.isfinite(model.loo_rmse) for model in group)
    by_loo = min(group, key=lambda model: model.loo_rmse) if has_loo else None
    gap = rival.fit.aic - choice.fit.aic
    reason: Literal["safer", "equal", "smaller", "close", "clear"] = "clear"
    # AIC trusts the assumptions. One influential row can win it for a model that predicts badly.
    if by_loo and choice.loo_rmse > _CLEARLY_WORSE * by_loo.loo_rmse:
        choice, rival, reason = by_loo, choice, "safer"
    elif abs(gap) < 1e-6 and rival.fit.rank == choice.fit.rank:
        reason = "equal"
    elif gap < _CLOSE_AIC:
        reason = "smaller" if choice.fit.rank < rival.fit.rank else "close"
    return Preference(
        candidates=tuple(model.name for model in group),
        choice=choice.name,
        rival=rival.name,
        reason=reason,
        aic_gap=gap,
        close_within=_CLOSE_AIC,
        lowest_bic=min(group, key=lambda model: model.fit.bic).name,
        lowest_loo=by_loo.name if by_loo else None,
    )


def _shared_curves(models: Sequence[Fitted]) -> SharedCurves | None:
    groups = defaultdict(list)
    for model in models:
        response, predictors = model.formula.response, model.formula.predictors
        if len(predictors) == 1 and not is_grouping(model, predictors[0]):
            drawn = response.argument if model.scale.log_base and isinstance(response, Call) else response
            groups[predictors[0], drawn].append(model)
    group = max(groups.values(), key=len, default=[])
    if len(group) < 2:
        return None
    first, points = group[0], group[0].sample.points()
    (column,) = first.formula.predictors
    scatter = Series(first.kept.values[column][points.positions], first.on_data_scale(first.system.y[points.positions]))
    curves = {model.name: curve_along(model, column) for model in group[:_MOST_CURVES]}
    return SharedCurves(column, scatter, curves, points.coverage)
