"""Turns the spec's gradient-descent settings into a run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.fitting.holdout import Holdout, Labeller, chunk_starts
from reportgen.analysis.fitting.passes import Passes
from reportgen.arrays import Array
from reportgen.data.dataset import Dataset
from reportgen.errors import Problem, Refusal
from reportgen.progress import announce
from reportgen.regression import tuning
from reportgen.regression.descent import Batches, Schedule, Trajectory, descend
from reportgen.regression.factor import System
from reportgen.regression.folds import Fold
from reportgen.regression.partitions import random_folds
from reportgen.regression.surface import Surface
from reportgen.spec.schema import DescentSpec, Spec

_COMPARED_STEPS = 60
_MOST_COMPARED_STEPS = 5_000


@dataclass(frozen=True)
class DescentRun:
    """A model's descent, with the runs at other rates."""

    spec: DescentSpec
    surface: Surface
    trajectory: Trajectory
    best: Array  # the least-squares weights, for drawing and for measuring only
    trials: tuple[tuning.RateTrial, ...]
    compared: tuple[Trajectory, ...]

    @property
    def least_loss(self) -> float:
        return self.surface.scale * self.surface.floor


def run_descent(model: Fitted, dataset: Dataset, spec: Spec, illustrate: bool) -> DescentRun:
    """An illustrated model is also run at four telling rates."""
    settings, fit = spec.descent_for(model.plan.spec), model.fit
    announce("Gradient descent")
    surface = Surface.of(fit.factor, fit.estimated, settings.scale, 0.5 if settings.loss == "half_mse" else 1.0)
    batches = None
    if isinstance(settings.batch_size, int) and settings.batch_size < len(model.system):
        batches = Batches.of(surface, model.in_proportion, settings.batch_size, spec.seed if settings.shuffle else None)
    exact = settings.steps is not None
    schedule = Schedule(
        settings.learning_rate
        if isinstance(settings.learning_rate, float)
        else tuning.automatic_rate(surface, batches),
        0.0 if settings.momentum == "auto" else settings.momentum,
        _start(settings, model, spec.seed),
        tuning.step_budget(surface, batches) if settings.steps is None else settings.steps,
        exact,
        batches,
    )
    trials: list[tuning.RateTrial] = []
    if settings.learning_rate == "cross_validate":
        rates = settings.compare_rates or tuning.candidate_rates(surface, batches)
        folds = _folds(model, dataset, spec, with_rows=batches is not None)
        trials = tuning.cross_validate(folds, surface, settings.scale, schedule, sorted(rates))
        schedule = replace(schedule, rate=tuning.best_rate(trials, surface, schedule))
    elif settings.learning_rate == "auto" and not exact:
        if batches:
            schedule = replace(schedule, decay=tuning.automatic_decay(surface, schedule.rate, schedule.steps))
        elif settings.momentum == "auto":
            schedule = replace(schedule, momentum=tuning.automatic_momentum(surface, schedule.rate))
    run = descend(surface, schedule)

    rates = settings.compare_rates or (tuning.telling_rates(surface) if illustrate and not batches else [])
    steps = min(_MOST_COMPARED_STEPS, schedule.steps if exact or batches else _COMPARED_STEPS)
    momentum = 0.0 if settings.momentum == "auto" else schedule.momentum
    compared = (
        replace(schedule, rate=rate, momentum=momentum, steps=steps, exact=True, decay=0) for rate in sorted(set(rates))
    )
    return DescentRun(
        settings,
        surface,
        run,
        surface.from_units(fit.coefficients),
        tuple(trials),
        tuple(descend(surface, other) for other in compared),
    )


def _folds(model: Fitted, dataset: Dataset, spec: Spec, with_rows: bool) -> Iterator[tuple[Fold, System | None]]:
    """The same folds as validation's, each with those of the kept rows that it trains on if they are wanted."""
    passes = Passes(dataset, model.plan.selection, model.design)
    partition = random_folds(model.fit.n, spec.validation.folds if spec.validation else tuning.DEFAULT_FOLDS, spec.seed)
    holdout = Holdout(dataset, Labeller(passes.encoding, chunk_starts(passes), partition))
    if not with_rows:
        return ((fold, None) for fold in holdout.folds())
    rows, labels = model.in_proportion, holdout.labels_of(model.kept.rows)
    return ((fold, rows.take(labels != fold.label)) for fold in holdout.folds())


def _start(settings: DescentSpec, model: Fitted, seed: int) -> Array:
    fit = model.fit
    if settings.start == "zeros":
        return np.zeros(fit.rank)
    if settings.start == "random":
        return np.random.default_rng(seed).standard_normal(fit.rank)
    if len(settings.start) != fit.width:
        what = f"`start` has {len(settings.start)} numbers, but {model.name} has {fit.width} coefficients."
        fix = f"Give one each for {', '.join(model.design.names[:10])}, under that model's own `gradient_descent`."
        raise Refusal(Problem(what, fix))
    return np.array(settings.start)[fit.estimated]
