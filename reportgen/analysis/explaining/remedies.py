"""Fits a chosen remedy as the user would, to see what it does to the conclusions."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from reportgen.analysis.explaining.bench import Bench
from reportgen.analysis.explaining.trial import Trial
from reportgen.analysis.fitting.fitted import Fitted, fit_model
from reportgen.errors import Refusal
from reportgen.formula.expression import columns_in
from reportgen.result.causes import Moved, Remedy, Symptom, Turned
from reportgen.spec.schema import DependentErrors, ModelSpec

_MOST_RETESTED = 40  # predictors


def fitted_remedy(
    bench: Bench, keys: Mapping[str, object], trial: Trial, also_clears: tuple[Symptom, ...] = ()
) -> Remedy | None:
    """None if the changed model would be refused."""
    try:
        after = _fit(bench, trial, keys)
        before = bench.fitted if bench.is_whole else _fit(bench, replace(trial, design=bench.base.design), {})
    except Refusal:
        return None
    turned = tuple(_turned(before, after)) if bench.is_whole else ()
    return Remedy(keys, also_clears, _most_moved(before, after), turned, None if bench.is_whole else after.fit.n)


def _fit(bench: Bench, trial: Trial, keys: Mapping[str, object]) -> Fitted:
    fitted = bench.fitted
    spec = fitted.plan.spec
    if "standard_errors" in keys:
        errors = ModelSpec.model_validate({"formula": spec.formula, **keys}).standard_errors
        spec = spec.model_copy(update={"standard_errors": errors})
    selection = replace(fitted.plan.selection, formula=trial.formula)
    if isinstance(spec.standard_errors, DependentErrors) and "standard_errors" in keys:
        selection = replace(selection, cluster=spec.standard_errors.cluster, lags=spec.standard_errors.newey_west or 0)
    plan = replace(fitted.plan, spec=spec, selection=selection)
    return fit_model(plan, bench.held(trial), fitted.inference.confidence, fitted.sample.seed)


def _turned(before: Fitted, after: Fitted) -> Iterator[Turned]:
    shared = [name for name in before.formula.predictors if name in after.formula.predictors]
    for name in shared[:_MOST_RETESTED]:
        old, new = (one.judged(one.inference.joint_test(one.design.positions_with(name))) for one in (before, after))
        if old.is_defined and new.is_defined and old.is_significant != new.is_significant:
            yield Turned(name, old.p_value, new.p_value)


def _most_moved(before: Fitted, after: Fitted) -> Moved | None:
    """Among the coefficients that mean the same in both: by their estimates or, where those stay, their errors."""
    if before.formula.response != after.formula.response:
        return None
    later = dict(zip(after.design.coefficients, after.inference.coefficients, strict=True))
    found = []
    for name, column, old in zip(
        before.design.names, before.design.coefficients, before.inference.coefficients, strict=True
    ):
        uses = columns_in(*column.term)
        is_shared = uses and column in later and old.is_tested and later[column].is_tested
        if is_shared and all(set(before.design.terms_with(use)) == set(after.design.terms_with(use)) for use in uses):
            found.append(Moved(name, old, later[column]))
    return max(found, key=_change, default=None)


def _change(moved: Moved) -> float:
    before, after = moved.before, moved.after
    return abs(after.value - before.value) / before.std_error + abs(math.log(after.std_error / before.std_error))
