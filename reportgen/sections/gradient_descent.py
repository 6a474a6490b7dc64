"""The gradient descent section: the rule, the first steps, and how each model's run ended."""

import math
from collections.abc import Sequence

from reportgen.document import (
    Block,
    Equation,
    Fraction,
    Paragraph,
    Part,
    Section,
    Table,
    bold,
    code,
    italic,
    once,
    reference,
    sub,
    sup,
)
from reportgen.result.descent_record import Descent, OnlineSteps, Step
from reportgen.result.model import Model
from reportgen.sections.context import Context, joined, key_of
from reportgen.sections.descent_figures import illustrations, progress_figure, rates_figure
from reportgen.wording import digits
from reportgen.wording.convergence import ending, settings, textbook_rule, way_to_converge
from reportgen.wording.digits import precise, short
from reportgen.wording.grammar import counted, listed, when

_MOST_WEIGHTS = 3
W, Z, L = (italic(letter) for letter in "wzL")


def gradient_descent(context: Context) -> list[Section]:
    """The illustrated model, or else the first, is followed step by step."""
    descents = {model: model.descent for model in context.models if model.descent}
    if not descents:
        return []
    lead = max(descents, key=lambda model: descents[model].illustration is not None)
    descent = descents.pop(lead)
    blocks = [*_rule(lead, descent), *_first_steps(lead, descent), *_outcome(lead, descent, context)]
    blocks += illustrations(lead, descent, context)
    blocks += rates_figure(lead, descent) or progress_figure(lead, descent)
    for model, descent in descents.items():
        blocks += _outcome(model, descent, context)
        if model.is_in_full:
            blocks += [*progress_figure(model, descent), *rates_figure(model, descent)]
    return [Section("gradient-descent", "Gradient descent", blocks)]


def _rule(model: Model, descent: Descent) -> list[Block]:
    i, j, n = (italic(letter) for letter in "ijn")
    is_half, rows = descent.spec.loss == "half_mse", italic("m") if descent.batches else n
    error = when(model.weights, italic("v") + sub(i)) + f"({italic('ŷ')}{sub(i)} − {italic('y')}{sub(i)})"
    parts: list[Part] = [f"{L} =", Fraction("1", when(is_half, "2") + n), f"Σ {error}{sup('2')},"]
    parts += [f"\u2003{W}{sub(j)} ← {W}{sub(j)} − {italic('α')}", Fraction("1" if is_half else "2", rows)]
    parts += [f"Σ {error} {Z}{sub(i + j)}", *when(descent.momentum, [f"+ {italic('β')} Δ{W}{sub(j)}"])]
    opening = (
        "Gradient descent looks for the same coefficients without solving any equations. "
        f"It measures the loss {L} and repeatedly moves each weight {W} a little way downhill:"
    )
    units = when(descent.spec.scale, "The weights are converted to the data’s units at the end.")
    meaning = joined(f"Here {listed(_symbols(model, descent))}.", units)
    return [Paragraph(opening, "lead-in"), Equation(parts), Paragraph(meaning)]


def _symbols(model: Model, descent: Descent) -> list[str]:
    has_intercept, inputs = model.formula.intercept, "itself"
    if descent.spec.scale:
        inputs = "less its mean, over its standard deviation" if has_intercept else "over its root mean square"
    return [
        f"{italic('α')} is the learning rate",
        f"{italic('ŷ')} the prediction",
        f"{Z} the predictor {inputs}{when(has_intercept, ' (and 1 for the intercept)')}",
        *when(descent.batches, [f"{italic('m')} the number of rows in one update"]),
        *when(model.weights, [f"{italic('v')} a row’s weight over the mean weight"]),
        *when(descent.momentum, [f"{italic('β')} the momentum, a share of the last change Δ{W}"]),
    ]


def _first_steps(model: Model, descent: Descent) -> list[Block]:
    positions = model.estimated[:_MOST_WEIGHTS]
    weights = {W + sub(index): p for index, p in enumerate(positions, 0 if model.formula.intercept else 1)}
    meaning = listed([f"{name} is the weight of {code(model.coefficients[p].name)}" for name, p in weights.items()])
    caption, steps = f"The first steps for {model.name}, at rate {short(descent.rate)}.", descent.first_steps
    if isinstance(steps, OnlineSteps):
        return _online_steps(steps, list(weights)[steps.followed], descent, caption, meaning)
    header = ["Step", *weights, "Loss", *when(not descent.batches, [f"∂{L}/∂{name}" for name in weights])]
    return [Table("steps", caption, header, list(map(_step_cells, steps)), meaning + ".")]


def _step_cells(step: Step) -> list[str]:
    slopes = ["≈ 0" if slope is None else short(slope, 5) for slope in step.slopes]
    return [digits.count(step.number), *(short(weight, 5) for weight in step.weights), short(step.loss, 6), *slopes]


def _online_steps(online: OnlineSteps, weight: str, descent: Descent, caption: str, meaning: str) -> list[Block]:
    rows = []
    for step in online.steps:
        numbers = (step.input, step.prediction, step.target, step.error, step.product, step.weight)
        rows.append([str(step.number), str(step.row), *(short(number, 5) for number in numbers)])
    header = ["Step", "Row", "Input", "Prediction", "Target", "Error", "Error × input", f"New {weight}"]
    factor = "the rate" if descent.spec.loss == "half_mse" else "twice the rate"
    text = (
        f"Each update in {reference('steps')} subtracts {factor} times error × input. "
        "Multiplying by the input does three things: "
        "an input of zero makes no update, a negative input reverses its direction, and a large input makes it large."
    )
    note = f"{meaning}; {weight} starts at {short(online.start, 5)}."
    return [Table("steps", caption, header, rows, note), Paragraph(text)]


def _outcome(model: Model, descent: Descent, context: Context) -> Sequence[Block]:
    why = when(descent.spec.momentum == "auto", ", as plain descent would crawl")
    final_rate = descent.final_rate
    text = joined(
        when(len(context.models) > 1, bold(model.name + ".")),
        once(settings(model, descent)),
        when(descent.momentum, f"It uses momentum {short(descent.momentum, 14)}{why}."),
        f"The rate falls as it goes, to {digits.significant(final_rate, 2)} at the end." if final_rate else "",
        ending(model, descent),
        way_to_converge(descent),
        when(model.is_in_full and descent.status != "diverged", textbook_rule(model, descent)),
    )
    return [Paragraph(text), *when(descent.trials and model.is_in_full, [_trials(model, descent)])]


def _trials(model: Model, descent: Descent) -> Table:
    rows = []
    for trial in descent.trials:
        outcome = "chosen" if trial.rate == descent.rate else when(math.isnan(trial.rmse), "diverged")
        rows.append([short(trial.rate), outcome, precise(trial.rmse, 6)])
    is_sampled = model.rows.in_memory.is_sample and descent.batches
    note = joined(
        f"Each rate runs for {counted(descent.trial_steps, 'step')} on each fold’s training rows.",
        when(is_sampled, "The updates use a sample of them; the errors are of all rows."),
    )
    caption, header = f"Learning rates tried for {model.name}.", ["Rate", "Outcome", "Cross-validated RMSE"]
    return Table(key_of(model, "trials"), caption, header, rows, note, text_columns=2)
