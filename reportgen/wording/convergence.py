"""Sentences on where gradient descent started, how it went, and where it ended."""

import math

from reportgen.analysis.fitting.descent_run import Descent, Gap
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.document import code
from reportgen.regression.descent import TEXTBOOK_TOLERANCE, Trajectory
from reportgen.regression.surface import Surface
from reportgen.regression.tuning import automatic_rate
from reportgen.wording import digits
from reportgen.wording.digits import precise, short, significant
from reportgen.wording.grammar import agree, counted, listed

_STEPS_TO_ARRIVE = 3  # in units of the time that the flattest direction takes to shrink by e


def loss_name(descent: Descent) -> str:
    return "half the mean squared error" if descent.spec.loss == "half_mse" else "the mean squared error"


def loss_axis(descent: Descent) -> str:
    return "Loss (half MSE)" if descent.spec.loss == "half_mse" else "Loss (MSE)"


def settings(model: Fitted, descent: Descent) -> str:
    spec, plan = descent.spec, descent.run.schedule
    start = {"zeros": "zero", "random": "random weights"}.get(str(spec.start), "the given weights")
    scaled = "standardised" if model.fit.intercept else "scaled"
    inputs = f"{scaled} predictors" if spec.scale else "the predictors in their own units"
    rows = "all rows"
    if batches := plan.batches:
        order = "in file order" if batches.seed is None else "reshuffled for each pass"
        sample = f" from a sample of {digits.count(len(batches.y))}" if model.is_sampled else ""
        rows = f"{counted(batches.size, 'row', True)}{sample}, {order}"
    return f"Descent starts from {start} and minimises {loss_name(descent)} on {inputs}; each step uses {rows}."


def _distance(model: Fitted, gap: Gap) -> str:
    name, exact = code(model.design.names[gap.worst]), model.fit.estimates[gap.worst]
    figures = max(4, min(10, int(gap.digits[gap.worst]) + 2))
    return f"{name} is {precise(gap.estimates[gap.worst], figures)} against {precise(exact, figures)} by least squares"


def _signs(model: Fitted, gap: Gap) -> str:
    names = listed([code(model.design.names[position]) for position in gap.wrong_signs], 4)
    return f"{names} {agree(len(gap.wrong_signs), 'has', 'have')} the wrong sign" if names else "no sign is wrong"


def _excess(gap: Gap) -> str:
    if math.isnan(gap.excess_loss) or gap.excess_loss < 1e-10:
        return ""
    return f"the loss is {significant(100 * gap.excess_loss, 2)}% above its minimum, "


def ending(model: Fitted, descent: Descent) -> tuple[str, str]:
    """What happened, and what to try if that was not convergence."""
    run, gap, plan = descent.run, descent.end, descent.run.schedule
    steps, rate = counted(run.step_count, "step"), short(plan.rate)
    if run.status == "diverged" or gap is None:
        bound = (
            "On these data descent is stable only at rates below "
            f"{significant(descent.surface.stable_rate(plan.momentum), 4)}."
        )
        if plan.batches:
            bound = (
                "On these data updates on so few rows are sure to be stable at rates below "
                f"{significant(plan.batches.safe_rate(descent.surface.scale), 4)}."
            )
        remedy = f"Try {code(f'learning_rate: {automatic_rate(descent.surface, plan.batches):g}')}"
        seen = f"At rate {rate} descent diverged: its steps overshot, and the loss grew instead of falling. {bound}"
        return seen, remedy + ("." if descent.spec.scale else f", or {code('scale: true')}.")
    if run.status == "converged":
        return (
            f"At rate {rate} descent converged {'within' if plan.exact else 'in'} {steps}, "
            f"to a loss of {precise(run.losses[-1], 6)}.",
            "",
        )
    remedy = (
        f"Try {code('scale: true')}, or more {code('steps')}."
        if not descent.spec.scale
        else f"Try more {code('steps')}, or a larger rate."
    )
    if plan.batches:
        if run.step_count * plan.rate * descent.surface.curvatures[0] > _STEPS_TO_ARRIVE:
            remedy = (
                f"Updates on a few rows keep jittering around the minimum; {code('batch_size: all')} settles on it."
            )
    elif plan.rate > descent.surface.stable_rate(plan.momentum):
        remedy = (
            f"This rate is above the stable limit of {significant(descent.surface.stable_rate(plan.momentum), 4)}, "
            "so more steps would diverge."
        )
    elif descent.is_automatic and descent.spec.scale:
        remedy = (
            "The predictors are so nearly collinear that descent crawls; "
            f"{code('center()')} inside powers and interactions helps."
        )
    if gap.digits[gap.worst] >= 6:
        return (
            f"After {steps} at rate {rate} descent agrees with least squares to {int(gap.digits[gap.worst])} digits, "
            "but has not yet met its own test of convergence.",
            remedy,
        )
    return (
        f"After {steps} at rate {rate} descent has not converged: "
        f"{_excess(gap)}{_distance(model, gap)}, and {_signs(model, gap)}.",
        remedy,
    )


def textbook_rule(model: Fitted, descent: Descent, explain: bool) -> str:
    rule = "The textbook rule"
    if explain:
        unit = "pass" if descent.run.schedule.batches else "step"
        rule = (
            f"The textbook rule, to stop when a {unit} changes the loss by less than "
            f"{short(100 * TEXTBOOK_TOLERANCE)}%,"
        )
    if not (descent.textbook and descent.run.textbook_stop):
        return "" if descent.run.status == "diverged" else f"{rule} would not have stopped within this run."
    gap = descent.textbook
    signs = f", and {_signs(model, gap)}" if gap.wrong_signs else ""
    return (
        f"{rule} would have stopped at step {digits.count(descent.run.textbook_stop[0])}, "
        f"where {_distance(model, gap)}{signs}."
    )


def behaviour(surface: Surface, run: Trajectory) -> str:
    """One word or two on what a rate does."""
    if run.status == "diverged" or (
        not run.schedule.batches and run.schedule.rate > surface.stable_rate(run.schedule.momentum)
    ):
        return "diverging"
    least = surface.scale * surface.floor
    if run.losses[-1] - least > 0.001 * (run.losses[0] - least):
        return "crawling" if run.schedule.rate * surface.curvatures[1] <= 1 else "overshooting"
    return (
        "overshooting, settling"
        if not run.schedule.batches and run.schedule.rate * surface.curvatures[1] > 1
        else "converging"
    )
