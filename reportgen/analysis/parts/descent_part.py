"""A run of descent to its record: how it ended and why, its first steps, and its progress."""

import numpy as np

from reportgen.analysis.fitting.descent_run import DescentRun
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.parts.descent_pictures import illustration, progress
from reportgen.arrays import Array
from reportgen.regression import tuning
from reportgen.regression.crosscheck import agreeing_digits
from reportgen.regression.descent import TEXTBOOK_TOLERANCE, TOLERANCE, Batches, Trajectory
from reportgen.regression.surface import Surface
from reportgen.result import descent_record as record
from reportgen.result.pictures import Series

_FIRST_STEPS = 4
_MOST_WEIGHTS = 3
_CLOSE_DIGITS = 6
_STEPS_TO_ARRIVE = 3  # in units of the time that the flattest direction takes to shrink by e


def descent_part(fitted: Fitted, run: DescentRun, illustrated: bool) -> record.Descent:
    """Only an illustrated model gets the pictures of the loss."""
    surface, trajectory, schedule = run.surface, run.trajectory, run.trajectory.schedule
    batches, stop = schedule.batches, trajectory.textbook_stop
    is_online = batches is not None and batches.size == 1 and trajectory.step_count > 0
    return record.Descent(
        spec=run.spec,
        rate=schedule.rate,
        final_rate=schedule.rate / (1 + schedule.decay * trajectory.step_count) if schedule.decay else None,
        momentum=schedule.momentum,
        batches=_batch_settings(batches, surface) if batches else None,
        stable_rate=surface.stable_rate(schedule.momentum),
        automatic_rate=tuning.automatic_rate(surface, batches),
        status=trajectory.status,
        obstacle=_obstacle(run),
        steps=trajectory.step_count,
        initial_loss=float(trajectory.losses[0]),
        final_loss=float(trajectory.losses[-1]),
        least_loss=0.0 if fitted.fit.is_perfect else run.least_loss,
        end=None if trajectory.abandoned else _gap(fitted, run, trajectory.path[-1]),
        tolerance=TOLERANCE,
        textbook_tolerance=TEXTBOOK_TOLERANCE,
        textbook_stop=(stop[0], _gap(fitted, run, stop[1])) if stop else None,
        first_steps=_online_steps(fitted, trajectory, batches) if batches and is_online else _first_steps(run),
        trials=tuple(record.RateTrial(trial.rate, trial.rmse) for trial in run.trials),
        trial_steps=tuning.trial_steps(schedule),
        compared=tuple(
            record.ComparedRate(other.schedule.rate, _behaviour(run, other), Series(other.steps, other.losses))
            for other in run.compared
        ),
        compared_stable_rate=surface.stable_rate(run.compared[0].schedule.momentum if run.compared else 0),
        progress=progress(fitted, run),
        illustration=illustration(fitted, run) if illustrated else None,
    )


def _batch_settings(batches: Batches, surface: Surface) -> record.BatchSettings:
    return record.BatchSettings(
        batches.size, len(batches.y), batches.seed is not None, batches.safe_rate(surface.scale)
    )


def _obstacle(run: DescentRun) -> record.Obstacle:
    schedule, surface = run.trajectory.schedule, run.surface
    if schedule.batches:
        has_arrived = run.trajectory.step_count * schedule.rate * surface.curvatures[0] > _STEPS_TO_ARRIVE
        return "jitter" if has_arrived else "few steps"
    if schedule.rate > surface.stable_rate(schedule.momentum):
        return "unstable"
    return "collinear" if run.spec.is_automatic and run.spec.scale else "few steps"


def _behaviour(run: DescentRun, other: Trajectory) -> record.Behaviour:
    schedule, losses = other.schedule, other.losses
    is_unstable = not schedule.batches and schedule.rate > run.surface.stable_rate(schedule.momentum)
    if other.status == "diverged" or is_unstable:
        return "diverging"
    overshoots = schedule.rate * run.surface.curvatures[1] > 1
    if losses[-1] - run.least_loss > 0.001 * (losses[0] - run.least_loss):
        return "overshooting" if overshoots else "crawling"
    return "overshooting, settling" if overshoots and not schedule.batches else "converging"


def _gap(fitted: Fitted, run: DescentRun, weights: Array) -> record.Gap:
    fit, estimates = fitted.fit, run.surface.to_units @ weights
    digits = agreeing_digits(fit, estimates)
    wrong = (estimates * fit.coefficients < 0) & (digits < 1)
    with np.errstate(all="ignore"):
        worst = np.nan_to_num(np.where(digits < 1, np.abs(estimates / fit.coefficients - 1), 10.0**-digits)).argmax()
    excess = 0.0 if fit.is_perfect else float(run.surface.loss(weights)) / run.least_loss - 1
    return record.Gap(
        estimates=fit.spread(estimates),
        digits=fit.spread(digits),
        worst=int(fit.estimated[worst]),
        wrong_signs=tuple(fit.estimated[wrong].tolist()),
        excess_loss=excess if excess >= 1e-10 else None,
        is_close=bool(digits[worst] >= _CLOSE_DIGITS),
    )


def _first_steps(run: DescentRun) -> tuple[record.Step, ...]:
    """With the last one too, unless the loss ran away."""
    trajectory, recorded = run.trajectory, len(run.trajectory.steps)
    indices = dict.fromkeys([*range(min(_FIRST_STEPS, recorded)), *([] if trajectory.abandoned else [recorded - 1])])
    negligible = 1e-5 * abs(run.surface.gradient(trajectory.path[0])).max()

    def step(index: int) -> record.Step:
        weights = trajectory.path[index]
        gradient = [] if trajectory.schedule.batches else run.surface.gradient(weights)[:_MOST_WEIGHTS].tolist()
        slopes = tuple(slope if abs(slope) > negligible else None for slope in gradient)
        return record.Step(int(trajectory.steps[index]), weights[:_MOST_WEIGHTS], trajectory.losses[index], slopes)

    return tuple(map(step, indices))


def _online_steps(fitted: Fitted, trajectory: Trajectory, batches: Batches) -> record.OnlineSteps:
    followed, path = _first_slope(fitted), trajectory.path
    order, count, steps = next(batches.orders()), min(_FIRST_STEPS + 1, len(path) - 1), []
    if batches.seed is not None:
        count = min(count, len(order))  # a second pass has another order
    for index in range(count):
        row = order[index % len(order)]
        value, prediction, target = (
            batches.inputs[row, followed],
            float(batches.inputs[row] @ path[index]),
            batches.y[row],
        )
        error, number = prediction - target, int(fitted.kept.rows[row])
        steps.append(
            record.OnlineStep(
                index + 1, number, value, prediction, target, error, error * value, path[index + 1][followed]
            )
        )
    return record.OnlineSteps(followed, path[0][followed], tuple(steps))


def _first_slope(fitted: Fitted) -> int:
    return 1 if fitted.fit.intercept and fitted.fit.rank > 1 else 0
