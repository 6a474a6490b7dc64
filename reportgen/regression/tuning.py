"""Choosing a learning rate and momentum, from the curvature of the loss or by cross-validation."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.regression.descent import Batches, Schedule, descend
from reportgen.regression.factor import QrFactor, System
from reportgen.regression.fit import solve
from reportgen.regression.folds import Errors, Fold
from reportgen.regression.surface import Surface

TRIAL_STEPS = 100
DEFAULT_FOLDS = 5
_CRAWLS_BEYOND = 100  # the ratio of the largest curvature to the smallest
_MOST_STEPS = 200_000
_MOST_WORK = 2e9  # steps times squared coefficients
_MOST_TRIAL_STEPS = 2_000
_MOST_PASSES = 200


@dataclass(frozen=True)
class RateTrial:
    """A learning rate, with its error on the held-out rows."""

    rate: float
    rmse: float  # NaN if descent diverged on a fold


def rounded_down(rate: float, digits: int = 1) -> float:
    """A positive number cut down to this many significant digits."""
    unit = math.floor(math.log10(rate) + 1e-9) - digits + 1
    return float(f"{math.floor(rate / 10.0**unit + 1e-9)}e{unit}")


def automatic_rate(surface: Surface, batches: Batches | None) -> float:
    """A round learning rate at which descent is sure to be stable."""
    if batches:
        return rounded_down(batches.safe_rate(surface.scale) / 2)
    least, most = surface.curvatures
    # On a round bowl, 1 / most would land in one step and leave nothing to see.
    return rounded_down(min(1 / most, 0.2 / least))


def automatic_momentum(surface: Surface, rate: float) -> float:
    """The momentum that just damps the flattest direction, where plain descent would crawl."""
    least, most = surface.curvatures
    if most / least <= _CRAWLS_BEYOND:
        return 0.0
    return 1 - rounded_down(max(1 - (1 - math.sqrt(rate * least)) ** 2, 1e-12), 2)


def automatic_decay(surface: Surface, rate: float, steps: int) -> float:
    """How fast the rate falls. At a steady one, updates on a few rows keep jumping around the minimum."""
    return max(rate * surface.curvatures[0] / 2, 1 / steps)


def step_budget(surface: Surface, batches: Batches | None) -> int:
    """The most steps to take when the spec names no number."""
    if batches:
        passes = min(_MOST_PASSES, max(1, _MOST_STEPS // 2 // batches.per_pass))
        return max(passes * batches.per_pass, 5_000)
    return int(min(_MOST_STEPS, _MOST_WORK / len(surface.a) ** 2))


def candidate_rates(surface: Surface, batches: Batches | None) -> list[float]:
    """The rates to try: 1 and 3 times powers of ten, from far too slow to just unstable."""
    top = min(surface.stable_rate(), 3 * batches.safe_rate(surface.scale) if batches else math.inf)
    powers = range(math.floor(math.log10(top)) - 3, math.floor(math.log10(top)) + 2)
    rates = [float(f"{digit}e{power}") for power in powers for digit in (1, 3)]
    return [rate for rate in rates if top / 1000 < rate < 3.4 * top]


def telling_rates(surface: Surface) -> list[float]:
    """One rate that crawls, one that converges, one that overshoots and settles, and one that diverges."""
    top, good = surface.stable_rate(), automatic_rate(surface, None)
    return [rounded_down(good / 10), good, rounded_down(0.92 * top, 2), rounded_down(1.12 * top, 2)]


def cross_validate(
    folds: Iterable[tuple[Fold, System | None]],
    whole: Surface,
    standardise: bool,
    schedule: Schedule,
    rates: Sequence[float],
) -> list[RateTrial]:
    """The held-out error of each rate. For mini-batches, each fold comes with the training rows to draw them from."""
    totals = [Errors()] * len(rates)
    schedule = replace(schedule, steps=trial_steps(schedule), exact=True)
    for fold, rows in folds:
        surface, own = _on_fold(fold.training, rows, whole, standardise, schedule)
        for index, rate in enumerate(rates):
            totals[index] += _held_out_errors(surface, replace(own, rate=rate), fold.held_out)
    return [RateTrial(rate, total.rmse) for rate, total in zip(rates, totals, strict=True)]


def _held_out_errors(surface: Surface, schedule: Schedule, held_out: QrFactor) -> Errors:
    weights = schedule.start
    if len(weights):  # there are none to learn if every term is zero in the training rows
        run = descend(surface, schedule)
        if run.status == "diverged":
            return Errors(math.nan, held_out.weight)
        weights = run.path[-1]
    return Errors(surface.squared_error(weights, held_out), held_out.weight)


def best_rate(trials: Sequence[RateTrial], surface: Surface, schedule: Schedule) -> float:
    """The lowest error among the rates that are also stable on all rows; the automatic rate if none is."""
    stable = [t for t in trials if math.isfinite(t.rmse) and t.rate < surface.stable_rate(schedule.momentum)]
    return min(stable, key=lambda trial: float(f"{trial.rmse:.9g}")).rate if stable else schedule.rate


def trial_steps(schedule: Schedule) -> int:
    """How many steps each rate gets on each fold."""
    return min(schedule.steps, _MOST_TRIAL_STEPS) if schedule.exact else TRIAL_STEPS


def _on_fold(
    factor: QrFactor, rows: System | None, whole: Surface, standardise: bool, schedule: Schedule
) -> tuple[Surface, Schedule]:
    """The training rows' own loss and scaling. They may lack a rare level, and so a column."""
    estimated = np.intersect1d(whole.estimated, solve(factor).estimated)
    surface = Surface.of(factor, estimated, standardise, whole.scale)
    batches = None
    if schedule.batches and rows:
        batches = Batches.of(surface, rows, schedule.batches.size, schedule.batches.seed)
    return surface, replace(schedule, start=schedule.start[np.isin(whole.estimated, estimated)], batches=batches)
