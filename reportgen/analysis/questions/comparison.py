"""Models against one another: nested F tests, which one to prefer, and their curves together."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.parts.fit_pictures import curve_along
from reportgen.analysis.questions.across_scales import measured, prefer_by_error
from reportgen.analysis.questions.nesting import nested_pairs
from reportgen.analysis.questions.readings import is_grouping
from reportgen.data.dataset import Dataset
from reportgen.formula.expression import Call
from reportgen.result.comparison import Comparison, Preference, PreferenceByError, SharedCurves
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
    return Comparison(
        tuple(trait for trait, values in traits.items() if len(values) > 1),
        tuple(nested_pairs(models, dataset)),
        _preferences([model for model in models if not model.fit.is_perfect], dataset),
        _shared_curves(models),
    )


def _preferences(models: Sequence[Fitted], dataset: Dataset) -> tuple[PreferenceByError | Preference, ...]:
    """AIC decides where it can. Those that it leaves standing then meet on the data's own scale."""
    rivals, finalists = defaultdict(list), defaultdict(list)
    for model in models:
        rivals[model.outcome, model.census.signature].append(model)
    by_aic = [_preference(group) for group in rivals.values() if len(group) > 1]
    beaten = {name for preference in by_aic for name in preference.candidates if name != preference.choice}
    for model in models:
        if model.name not in beaten:
            finalists[measured(model.formula.response), model.units].append(model)
    return (*filter(None, (prefer_by_error(group, dataset) for group in finalists.values())), *by_aic)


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
