"""Choosing a learning rate and momentum, from the curvature of the loss or by cross-validation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Array
from reportgen.regression.descent import Batches, Plan, descend
from reportgen.regression.factor import Factor, Problem
from reportgen.regression.fit import solve
from reportgen.regression.surface import Surface
from reportgen.regression.validation import assign_folds, rmse, training_factors

TRIAL_STEPS = 100
DEFAULT_FOLDS = 5
_CRAWLS_BEYOND = 100  # the ratio of the largest curvature to the smallest
_MOST_STEPS = 200_000
_MOST_WORK = 2e9  # steps times squared coefficients
_MOST_TRIAL_STEPS = 2_000
_MOST_PASSES = 200


@dataclass(frozen=True)
class Trial:
    rate: float
    rmse: float  # NaN if descent diverged on a fold


def rounded_down(rate: float, digits: int = 1) -> float:
    unit = math.floor(math.log10(rate) + 1e-9) - digits + 1
    return float(f"{math.floor(rate / 10.0**unit + 1e-9)}e{unit}")


def automatic_rate(surface: Surface, batches: Batches | None) -> float:
    if batches:
        return rounded_down(batches.safe_rate(surface.scale) / 2)
    least, most = surface.curvatures
    # On a round bowl, 1 / most would land in one step and leave nothing to see.
    return rounded_down(min(1 / most, 0.2 / least))


def automatic_momentum(surface: Surface, rate: float) -> float:
    """The value that just damps the flattest direction, where plain descent would crawl."""
    least, most = surface.curvatures
    if most / least <= _CRAWLS_BEYOND:
        return 0.0
    return 1 - rounded_down(max(1 - (1 - math.sqrt(rate * least)) ** 2, 1e-12), 2)


def automatic_decay(surface: Surface, rate: float, steps: int) -> float:
    """A falling rate, without which updates on a few rows keep jumping around the minimum."""
    return max(rate * surface.curvatures[0] / 2, 1 / steps)


def step_budget(surface: Surface, batches: Batches | None) -> int:
    if batches:
        passes = min(_MOST_PASSES, max(1, _MOST_STEPS // 2 // batches.per_pass))
        return max(passes * batches.per_pass, 5_000)
    return int(min(_MOST_STEPS, _MOST_WORK / len(surface.a) ** 2))


def candidate_rates(surface: Surface, batches: Batches | None) -> list[float]:
    """1 and 3 times powers of ten, from far too slow to just unstable."""
    top = min(surface.stable_rate(), 3 * batches.safe_rate(surface.scale) if batches else math.inf)
    powers = range(math.floor(math.log10(top)) - 3, math.floor(math.log10(top)) + 2)
    rates = [float(f"{digit}e{power}") for power in powers for digit in (1, 3)]
    return [rate for rate in rates if top / 1000 < rate < 3.4 * top]


def telling_rates(surface: Surface) -> list[float]:
    """One rate that crawls, one that converges, one that overshoots and settles, and one that diverges."""
    top, good = surface.stable_rate(), automatic_rate(surface, None)
    return [rounded_down(good / 10), good, rounded_down(0.92 * top, 2), rounded_down(1.12 * top, 2)]


def cross_validate(
    problem: Problem, surface: Surface, standardise: bool, plan: Plan, rates: Sequence[float], folds: int, seed: int
) -> list[Trial]:
    assigned = assign_folds(len(problem), folds, seed)
    errors = np.empty((len(rates), len(problem)))
    plan = replace(plan, steps=trial_steps(plan), exact=True)
    for fold, factor in enumerate(training_factors(problem, assigned)):
        test = assigned == fold
        own, fold_plan = _on_fold(problem, test, factor, surface, standardise, plan)
        inputs = own.inputs(problem.take(test))
        for row, rate in zip(errors, rates, strict=True):
            run = descend(own, replace(fold_plan, rate=rate))
            row[test] = np.nan if run.status == "diverged" else problem.y[test] - inputs @ run.path[-1]
    scores = (math.nan if np.isnan(row).any() else rmse(row, problem.weights) for row in errors)
    return [Trial(rate, score) for rate, score in zip(rates, scores, strict=True)]


def best_rate(trials: Sequence[Trial], surface: Surface, plan: Plan) -> float:
    """The lowest error among the rates that are also stable on all rows; the automatic rate if none is."""
    stable = [t for t in trials if math.isfinite(t.rmse) and t.rate < surface.stable_rate(plan.momentum)]
    return min(stable, key=lambda trial: float(f"{trial.rmse:.9g}")).rate if stable else plan.rate


def trial_steps(plan: Plan) -> int:
    return min(plan.steps, _MOST_TRIAL_STEPS) if plan.exact else TRIAL_STEPS


def _on_fold(
    problem: Problem, test: Array, factor: Factor, whole: Surface, standardise: bool, plan: Plan
) -> tuple[Surface, Plan]:
    """The training rows' own loss and scaling. They may lack a rare level, and so a column."""
    kept = np.intersect1d(whole.kept, solve(factor).kept)
    surface = Surface.of(factor, kept, standardise, whole.scale)
    batches = plan.batches and Batches.of(surface, problem.take(~test), plan.batches.size, plan.batches.seed)
    return surface, replace(plan, start=plan.start[np.isin(whole.kept, kept)], batches=batches)
