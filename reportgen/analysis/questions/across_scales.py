"""Models that AIC cannot compare, judged by leave-one-out error on the data's own scale and their common rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.analysis.fitting.common_rows import Refitted, on_common_rows
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.preparing.selection import Encoding
from reportgen.arrays import Array
from reportgen.data.dataset import Dataset, Frame
from reportgen.formula.expression import Call, Expression, evaluate, transform_of
from reportgen.regression.factor import System
from reportgen.regression.fit import Fit
from reportgen.regression.residuals import measure
from reportgen.result.comparison import PredictionError, PreferenceByError
from reportgen.result.model import Scale

_CLOSE_ERRORS = 0.05  # a rival whose error is larger by less than this share is about as good
_DOING = "Comparing the models"


def measured(response: Expression) -> Expression:
    """What a response is the logarithm or the square root of, or else the response itself."""
    transform = transform_of(response)
    is_undone = transform and (transform.log_base or transform.is_square_root)
    return response.argument if is_undone and isinstance(response, Call) else response


@dataclass(frozen=True)
class _Predictor:
    """Predicts each row from the others, on the data's own scale."""

    encoding: Encoding
    fit: Fit
    scale: Scale
    smearing: float  # a factor for a logarithm, and a term for a root

    def left_out(self, used: Frame) -> Array:
        """NaN for a row of leverage 1."""
        parts = []
        for part in self.encoding.parts(used):
            system = self.encoding.system(part)
            measures, _ = measure(self.fit, system, part.rows)
            parts.append(system.y - measures.residuals / system.root_weights / measures.slack)
        fitted = np.concatenate(parts)
        if self.scale.log_base:
            return self.scale.antilog(fitted) * self.smearing - self.scale.log_offset
        return np.maximum(fitted, 0) ** 2 + self.smearing if self.scale.is_square_root else fitted


def prefer_by_error(models: Sequence[Fitted], dataset: Dataset) -> PreferenceByError | None:
    """Among models of one measured thing with the same weights. None if they share too few rows."""
    # One formula on two sets of rows is the same model on the rows that they share.
    distinct: dict[object, Fitted] = {}
    for model in models:
        distinct.setdefault((model.formula.response, frozenset(model.design.coefficients)), model)
    models = list(distinct.values())
    if len(models) < 2 or not (refitted := on_common_rows(models, dataset)):
        return None
    predictors = [_Predictor(one.passes.encoding, one.fit, one.model.scale, _smearing(one)) for one in refitted]
    sums = dataset.map(_columns(models), partial(_sums, predictors), _DOING)
    rows, weight, *squares = np.sum(list(sums), axis=0).tolist()
    if not (rows and all(map(math.isfinite, squares))):
        return None
    errors = [
        PredictionError(model.name, math.sqrt(total / weight), predictor.smearing)
        for model, predictor, total in zip(models, predictors, squares, strict=True)
    ]
    best, rival, *_ = ranked = sorted(errors, key=lambda error: float(f"{error.rmse:.10g}"))
    return PreferenceByError(
        measured=measured(models[0].formula.response),
        candidates=tuple(model.name for model in models),
        errors=tuple(ranked),
        is_close=rival.rmse <= (1 + _CLOSE_ERRORS) * best.rmse,
        n=refitted[0].fit.n,
        unpredictable=refitted[0].fit.n - int(rows),
        has_fewer_rows=len({model.census.signature for model in models}) > 1,
    )


def _columns(models: Sequence[Fitted]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for model in models for name in model.plan.selection.columns))


def _smearing(refitted: Refitted) -> float:
    """Duan's estimate of what turns an undone fitted value into a mean: the mean of the undone residuals."""
    fit, scale = refitted.fit, refitted.model.scale
    if scale.log_base:
        return sum(refitted.passes.map(partial(_antilogs, fit, scale), _DOING)) / fit.factor.weight
    return fit.rss / fit.factor.weight if scale.is_square_root else math.nan


def _antilogs(fit: Fit, scale: Scale, system: System, _: Frame) -> float:
    return float(system.root_weights**2 @ scale.antilog(system.y - fit.predict(system.x)))


def _sums(predictors: Sequence[_Predictor], frame: Frame) -> Array:
    """Over the rows that every model can predict: their number, their weight, and each model's squared errors."""
    encoding = predictors[0].encoding
    if not len(used := encoding.rows(frame)):
        return np.zeros(2 + len(predictors))
    learnt, weighting = encoding.design.learnt, encoding.selection.weights
    observed = evaluate(measured(encoding.design.formula.response), used.values, learnt)
    errors = np.array([observed - predictor.left_out(used) for predictor in predictors])
    known = ~np.isnan(errors).any(axis=0)
    weights = (evaluate(weighting, used.values, learnt) if weighting else np.ones(len(used)))[known]
    with np.errstate(over="ignore"):
        return np.array([known.sum(), weights.sum(), *(errors[:, known] ** 2 @ weights)])
