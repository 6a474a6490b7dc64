"""Sentences on where gradient descent started, how it went, and where it ended."""

from reportgen.document import code, once
from reportgen.result.descent_record import Descent, Gap
from reportgen.result.model import Model
from reportgen.wording import digits
from reportgen.wording.digits import precise, short, significant
from reportgen.wording.grammar import agree, counted, listed, when


def loss_axis(descent: Descent) -> str:
    """The label of an axis that shows the loss."""
    return "Loss (half MSE)" if descent.spec.loss == "half_mse" else "Loss (MSE)"


def settings(model: Model, descent: Descent) -> str:
    """The start, the loss, the inputs, and the rows in each step."""
    spec, rows = descent.spec, "all rows"
    start = {"zeros": "zero", "random": "random weights"}.get(str(spec.start), "the given weights")
    loss = "half the mean squared error" if spec.loss == "half_mse" else "the mean squared error"
    scaled = "standardised" if model.formula.intercept else "scaled"
    inputs = f"{scaled} predictors" if spec.scale else "the predictors in their own units"
    if batches := descent.batches:
        order = "reshuffled for each pass" if batches.is_shuffled else "in file order"
        sample = when(model.rows.in_memory.is_sample, f" from a sample of {digits.count(batches.rows)}")
        rows = f"{counted(batches.size, 'row', True)}{sample}, {order}"
    return f"Descent starts from {start} and minimises {loss} on {inputs}; each step uses {rows}."


def ending(model: Model, descent: Descent) -> str:
    """What happened."""
    gap, steps, rate = descent.end, counted(descent.steps, "step"), short(descent.rate)
    if descent.status == "diverged" or gap is None:
        bound = f"descent is stable only at rates below {significant(descent.stable_rate, 4)}"
        if descent.batches:
            safe = significant(descent.batches.safe_rate, 4)
            bound = f"updates on so few rows are sure to be stable at rates below {safe}"
        overshot = "its steps overshot, and the loss grew instead of falling"
        return f"At rate {rate} descent diverged: {overshot}. On these data {bound}."
    if descent.status == "converged":
        within = "in" if descent.spec.steps is None else "within"
        return f"At rate {rate} descent converged {within} {steps}, to a loss of {precise(descent.final_loss, 6)}."
    if gap.is_close:
        return (
            f"After {steps} at rate {rate} descent agrees with least squares to {int(gap.digits[gap.worst])} digits, "
            "but has not yet met its own test of convergence."
        )
    excess = f"the loss is {significant(100 * gap.excess_loss, 2)}% above its minimum, " if gap.excess_loss else ""
    state = f"{excess}{_distance(model, gap)}, and {_signs(model, gap)}"
    return f"After {steps} at rate {rate} descent has not converged: {state}."


def way_to_converge(descent: Descent) -> str:
    """What to try; nothing if descent converged."""
    if descent.status == "converged":
        return ""
    if descent.status == "diverged":
        rate = code(f"learning_rate: {descent.automatic_rate:g}")
        return f"Try {rate}." if descent.spec.scale else f"Try {rate}, or {code('scale: true')}."
    match descent.obstacle:
        case "jitter":
            return f"Updates on a few rows keep jittering around the minimum; {code('batch_size: all')} settles on it."
        case "unstable":
            limit = significant(descent.stable_rate, 4)
            return f"This rate is above the stable limit of {limit}, so more steps would diverge."
        case "collinear":
            helps = f"{code('center()')} inside powers and interactions helps"
            return f"The predictors are so nearly collinear that descent crawls; {helps}."
    if descent.spec.scale:
        return f"Try more {code('steps')}, or a larger rate."
    return f"Try {code('scale: true')}, or more {code('steps')}."


def textbook_rule(model: Model, descent: Descent) -> str:
    """Where the usual rule for stopping would have left the weights."""
    unit, change = "pass" if descent.batches else "step", short(100 * descent.textbook_tolerance)
    rule = "The textbook rule" + once(f", to stop when a {unit} changes the loss by less than {change}%,", "textbook")
    if not descent.textbook_stop:
        return f"{rule} would not have stopped within this run."
    step, gap = descent.textbook_stop
    signs = when(gap.wrong_signs, f", and {_signs(model, gap)}")
    return f"{rule} would have stopped at step {digits.count(step)}, where {_distance(model, gap)}{signs}."


def _distance(model: Model, gap: Gap) -> str:
    worst, figures = model.coefficients[gap.worst], max(4, min(10, int(gap.digits[gap.worst]) + 2))
    found, exact = precise(gap.estimates[gap.worst], figures), precise(worst.estimate.value, figures)
    return f"{code(worst.name)} is {found} against {exact} by least squares"


def _signs(model: Model, gap: Gap) -> str:
    names = listed([code(model.coefficients[position].name) for position in gap.wrong_signs], 4)
    return f"{names} {agree(len(gap.wrong_signs), 'has', 'have')} the wrong sign" if names else "no sign is wrong"
