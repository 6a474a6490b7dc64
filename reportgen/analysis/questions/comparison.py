"""Models against one another: nested F tests, and which one to prefer."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.fitting.passes import Passes
from reportgen.analysis.model import ModelResult
from reportgen.data.dataset import Dataset
from reportgen.formula.expression import Expression
from reportgen.regression.factor import QrFactor
from reportgen.regression.fit import solve
from reportgen.regression.inference import nested_test
from reportgen.result.estimates import Test

_CLEARLY_WORSE = 1.1  # as a ratio of leave-one-out errors


@dataclass(frozen=True)
class Nested:
    reduced: Fitted
    full: Fitted
    test: Test
    r_squared_gain: float  # on the rows that both have
    n: int


def compare_neighbours(models: Sequence[Fitted], dataset: Dataset) -> list[Nested]:
    found = []
    for pair in itertools.pairwise(models):
        reduced, full = sorted(pair, key=lambda model: model.fit.rank)
        if _is_nested(reduced, full):
            fit = reduced.fit
            if reduced.census.signature != full.census.signature:
                fit = Passes(dataset, full.plan.selection, reduced.design).fit()
            gain = (fit.rss - full.fit.rss) / full.fit.tss if fit.intercept == full.fit.intercept else math.nan
            found.append(Nested(reduced, full, nested_test(fit, full.fit), max(gain, 0.0), full.fit.n))
    return found


def _outcome(model: Fitted) -> tuple[Expression, Expression | None]:
    return model.formula.response, model.plan.selection.weights


def _is_nested(reduced: Fitted, full: Fitted) -> bool:
    same_inputs = set(reduced.formula.predictors) <= set(full.formula.predictors)
    if _outcome(reduced) != _outcome(full) or reduced.fit.rank == full.fit.rank or not same_inputs:
        return False
    if set(reduced.design.coefficients) <= set(full.design.coefficients):
        return True
    # Otherwise by span: x lies within factor(x), and within center(x) + z.
    extra = reduced.design.matrix(full.kept.values, len(full.kept))
    both = solve(QrFactor.of(replace(full.system, x=np.hstack([full.system.x, extra]))))
    return bool(both.estimated.max() < full.fit.width)


@dataclass(frozen=True)
class Preference:
    """Among models of the same response on the same rows."""

    candidates: tuple[ModelResult, ...]
    choice: ModelResult
    by_aic: ModelResult
    lowest_bic: ModelResult
    lowest_loo: ModelResult | None


def prefer(results: Sequence[ModelResult]) -> list[Preference]:
    groups: dict[object, list[ModelResult]] = defaultdict(list)
    for result in results:
        if not result.model.fit.is_perfect:
            groups[_outcome(result.model), result.model.census.signature].append(result)
    preferences = []
    for group in (group for group in groups.values() if len(group) > 1):
        best = min(group, key=lambda result: result.model.fit.aic)
        # Within two points of AIC the data cannot tell models apart, so the smallest of them wins.
        close = [result for result in group if result.model.fit.aic < best.model.fit.aic + 2]
        has_loo = all(math.isfinite(result.loo_rmse) for result in group)
        by_aic = min(close, key=lambda result: (result.model.fit.rank, round(result.model.fit.aic, 6)))
        by_loo = min(group, key=lambda result: result.loo_rmse) if has_loo else None
        # AIC trusts the assumptions. One influential row can win it for a model that predicts badly.
        choice = by_loo if by_loo and by_aic.loo_rmse > _CLEARLY_WORSE * by_loo.loo_rmse else by_aic
        by_bic = min(group, key=lambda result: result.model.fit.bic)
        preferences.append(Preference(tuple(group), choice, by_aic, by_bic, by_loo))
    return preferences
