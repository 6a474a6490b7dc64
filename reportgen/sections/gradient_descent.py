"""The gradient descent section: the rule, the first steps, and how each model's run ended."""

import math

from reportgen.analysis.model import ModelResult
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
    reference,
    sub,
    sup,
)
from reportgen.regression.tuning import trial_steps
from reportgen.sections.context import Context, joined
from reportgen.sections.descent_figures import drawn, progress_figure, rates_figure
from reportgen.sections.explorer import explorer
from reportgen.wording import digits
from reportgen.wording.convergence import ending, settings, textbook_rule
from reportgen.wording.digits import precise, short
from reportgen.wording.grammar import counted, listed, when

_FIRST_STEPS = 4
_MOST_WEIGHTS = 3


def gradient_descent(context: Context) -> Section:
    lead = context.analysis.illustrated or context.results[0]
    blocks: list[Block | None] = [*_rule(lead), *_first_steps(lead, context)]
    blocks += [Paragraph(_outcome(lead, context)), _trials(lead, context)]
    if context.analysis.illustrated:
        blocks += [*drawn(lead, context), explorer(lead, context)]
    blocks.append(rates_figure(lead, context) or progress_figure(lead, context))
    for result in context.results:
        if result is not lead:
            blocks += [Paragraph(_outcome(result, context)), _trials(result, context)]
            if context.in_full(result):
                blocks += [progress_figure(result, context), rates_figure(result, context)]
    return Section("gradient-descent", "Gradient descent", [block for block in blocks if block])


def _rule(result: ModelResult) -> list[Block]:
    model, descent = result.model, result.descent
    plan, half = descent.run.schedule, descent.spec.loss == "half_mse"
    w, z, i, j, n = italic("w"), italic("z"), italic("i"), italic("j"), italic("n")
    m = italic("m") if plan.batches else n
    error, weight = (
        f"({italic('ŷ')}{sub(i)} − {italic('y')}{sub(i)})",
        italic("v") + sub(i) if model.is_weighted else "",
    )
    loss: list[Part] = [f"{italic('L')} =", Fraction("1", when(half, "2") + n), f"Σ {weight}{error}{sup('2')},"]
    update: list[Part] = [
        f"\u2003{w}{sub(j)} ← {w}{sub(j)} − {italic('α')}",
        Fraction("1" if half else "2", m),
        f"Σ {weight}{error} {z}{sub(i + j)}",
    ]
    if plan.momentum:
        update.append(f"+ {italic('β')} Δ{w}{sub(j)}")
    inputs = "the predictor itself"
    if descent.spec.scale:
        inputs = (
            "the predictor less its mean, over its standard deviation"
            if model.fit.intercept
            else "the predictor over its root mean square"
        )
    symbols = [
        f"{italic('α')} is the learning rate",
        f"{italic('ŷ')} the prediction",
        f"{z} {inputs}" + when(model.fit.intercept, " (and 1 for the intercept)"),
    ]
    symbols += when(plan.batches, [f"{m} the number of rows in one update"]) + when(
        model.is_weighted, [f"{italic('v')} a row’s weight over the mean weight"]
    )
    symbols += when(plan.momentum, [f"{italic('β')} the momentum, a share of the last change Δ{w}"])
    opening = (
        "Gradient descent looks for the same coefficients without solving any equations. "
        f"It measures the loss {italic('L')} and repeatedly moves each weight {w} a little way downhill:"
    )
    return [
        Paragraph(opening, "lead-in"),
        Equation([*loss, *update]),
        Paragraph(
            joined(
                f"Here {listed(symbols)}.",
                when(descent.spec.scale, "The weights are converted to the data’s units at the end."),
            )
        ),
    ]


def weight_names(result: ModelResult) -> list[str]:
    return [italic("w") + sub(index + (not result.model.fit.intercept)) for index in range(result.model.fit.rank)]


def _first_steps(result: ModelResult, context: Context) -> list[Block]:
    model, run, surface = result.model, result.descent.run, result.descent.surface
    batches, count, names = run.schedule.batches, min(_MOST_WEIGHTS, model.fit.rank), weight_names(result)
    meaning = listed(
        [
            f"{name} is the weight of {code(model.design.names[p])}"
            for name, p in zip(names[:count], model.fit.estimated, strict=False)
        ]
    )
    caption = f"The first steps for {model.name}, at rate {short(run.schedule.rate)}."
    if batches and batches.size == 1 and run.step_count:
        return _online_steps(result, caption, meaning)
    rows = []
    for index in dict.fromkeys(
        [*range(min(_FIRST_STEPS, len(run.steps))), *([] if run.abandoned else [len(run.steps) - 1])]
    ):
        slopes = (
            []
            if batches
            else [
                short(value, 5) if abs(value) > 1e-5 * abs(surface.gradient(run.path[0])).max() else "≈ 0"
                for value in surface.gradient(run.path[index])[:count]
            ]
        )
        rows.append(
            [
                digits.count(int(run.steps[index])),
                *(short(value, 5) for value in run.path[index][:count]),
                short(run.losses[index], 6),
                *slopes,
            ]
        )
    header = [
        "Step",
        *names[:count],
        "Loss",
        *([] if batches else [f"∂{italic('L')}/∂{name}" for name in names[:count]]),
    ]
    return [Table("steps", caption, header, rows, meaning + ".")]


def _online_steps(result: ModelResult, caption: str, meaning: str) -> list[Block]:
    run, model = result.descent.run, result.model
    batches, followed = run.schedule.batches, min(int(model.fit.intercept), model.fit.rank - 1)
    assert batches
    order, rows = next(batches.orders()), []
    for step in range(1, min(_FIRST_STEPS + 1, len(run.steps) - 1) + 1):
        row = order[(step - 1) % len(order)] if step <= len(order) or batches.seed is None else None
        if row is not None:
            prediction, value = float(batches.inputs[row] @ run.path[step - 1]), batches.inputs[row, followed]
            error = prediction - batches.y[row]
            numbers = (value, prediction, batches.y[row], error, error * value, run.path[step][followed])
            rows.append([str(step), str(model.kept.rows[row]), *(short(number, 5) for number in numbers)])
    name = weight_names(result)[followed]
    header = ["Step", "Row", "Input", "Prediction", "Target", "Error", "Error × input", f"New {name}"]
    factor = "the rate" if result.descent.spec.loss == "half_mse" else "twice the rate"
    text = (
        f"Each update in {reference('steps')} subtracts {factor} times error × input. "
        "Multiplying by the input does three things: "
        "an input of zero makes no update, a negative input reverses its direction, and a large input makes it large."
    )
    return [
        Table("steps", caption, header, rows, f"{meaning}; {name} starts at {short(run.path[0][followed], 5)}."),
        Paragraph(text),
    ]


def _outcome(result: ModelResult, context: Context) -> str:
    model, descent, plan = result.model, result.descent, result.descent.run.schedule
    setting = settings(model, descent)
    extras = when(
        plan.momentum,
        [
            f"It uses momentum {short(plan.momentum, 14)}"
            + (", as plain descent would crawl." if descent.spec.momentum == "auto" else ".")
        ],
    )
    extras += when(
        plan.decay,
        [
            "The rate falls as it goes, "
            f"to {digits.significant(plan.rate / (1 + plan.decay * descent.run.step_count), 2)} at the end."
        ],
    )
    seen, remedy = ending(model, descent)
    rule = ""
    if context.in_full(result) and descent.run.status != "diverged":
        rule = textbook_rule(model, descent, explain=context.first_time("textbook"))
    return joined(
        when(len(context.results) > 1, bold(model.name + ".")),
        context.once(setting, setting),
        *extras,
        seen,
        remedy,
        rule,
    )


def _trials(result: ModelResult, context: Context) -> Table | None:
    descent, model = result.descent, result.model
    if not descent.trials or not context.in_full(result):
        return None
    rows = [
        [
            short(trial.rate),
            "chosen" if trial.rate == descent.run.schedule.rate else when(math.isnan(trial.rmse), "diverged"),
            precise(trial.rmse, 6),
        ]
        for trial in descent.trials
    ]
    note = joined(
        f"Each rate runs for {counted(trial_steps(descent.run.schedule), 'step')} on each fold’s training rows.",
        when(
            model.is_sampled and descent.run.schedule.batches,
            "The updates use a sample of them; the errors are of all rows.",
        ),
    )
    return Table(
        context.key(result, "trials"),
        f"Learning rates tried for {model.name}.",
        ["Rate", "Outcome", "Cross-validated RMSE"],
        rows,
        note,
        text_columns=2,
    )
