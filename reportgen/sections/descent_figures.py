"""Gradient descent, drawn, and the explorer in the HTML."""

import numpy as np

from reportgen.document import Block, Explorer, Figure, Panel, drawing, plain
from reportgen.figures import descent_plots as plots
from reportgen.figures.style import HALF
from reportgen.result.descent_record import Bowl, Descent, Illustration, Playground
from reportgen.result.model import Model
from reportgen.sections.context import Context, joined, key_of, sample_note
from reportgen.wording.convergence import ending, loss_axis
from reportgen.wording.digits import precise, short
from reportgen.wording.grammar import listed, when


def _weight_axes(model: Model, descent: Descent) -> list[str]:
    is_scaled = descent.spec.scale
    slopes = [f"{'Weight' if is_scaled else 'Slope'} of {model.coefficients[p].name}" for p in model.slopes]
    return when(model.formula.intercept, ["Intercept weight" if is_scaled else "Intercept"]) + slopes


def _data_axes(model: Model, context: Context) -> tuple[str, str]:
    return context.words.design_axis(model, model.estimated[-1]), context.words.axis(model.formula.response)


def illustrations(model: Model, descent: Descent, context: Context) -> list[Block]:
    """The loss as a parabola and as a bowl, and the explorer, for the one model that has them."""
    if not (drawn := descent.illustration):
        return []
    blocks: list[Block] = [_parabola(drawn, model, descent, context)]
    if drawn.bowl:
        blocks.append(_bowl(drawn.bowl, model, descent))
    return [*blocks, _explorer(drawn.playground, model, descent, context)]


def _parabola(drawn: Illustration, model: Model, descent: Descent, context: Context) -> Figure:
    alt, least = plain(ending(model, descent)), "which here is zero, as the fit is exact"
    if not model.fit.is_perfect:
        least = f"which is not zero but {precise(descent.least_loss)}, since no fit passes through every point"
    others = {1: "", 2: ", with the other at its best value"}.get(
        len(model.estimated), ", with the others at their best values"
    )
    course = "downhill towards the minimum"
    if descent.status == "diverged":
        course = "downhill, but so far that it ends up higher, beyond the minimum"
    caption = f"The loss against one weight{others}. Each step follows the tangent (dashed) {course} (×), {least}."
    labels = (_weight_axes(model, descent)[drawn.parabola.index], loss_axis(descent))
    plot = drawing(plots.parabola, drawn.parabola, descent.least_loss, labels)
    panels = [Panel(plot, HALF, f"The loss is a parabola in one weight. {alt}")]
    if drawn.closing_in:
        plot = drawing(plots.closing_in, drawn.closing_in, _data_axes(model, context))
        panels.append(Panel(plot, HALF, f"Successive lines over the data. {alt}"))
        caption += " Beside it, the line after each number of steps." + sample_note(drawn.closing_in.coverage)
    return Figure("parabola", caption, panels)


def _bowl(bowl: Bowl, model: Model, descent: Descent) -> Figure:
    *_, first, second = _weight_axes(model, descent)
    alt, size = plain(ending(model, descent)), (HALF[0], 2.3)
    over = "both weights" if len(model.estimated) == 2 else "the two slopes, with the intercept at its best value"
    caption = f"The loss over {over}, as a bowl and as contours of equal loss, with the path of descent; "
    panels = [
        Panel(drawing(plots.bowl, bowl, (first, second, "Loss")), size, f"The loss is a bowl. {alt}", three_d=True),
        Panel(drawing(plots.contours, bowl, (first, second)), size, f"Contours of the loss. {alt}"),
    ]
    return Figure("bowl", caption + "× marks least squares.", panels)


def _explorer(playground: Playground, model: Model, descent: Descent, context: Context) -> Explorer:
    x_label, y_label = _data_axes(model, context)
    data = {
        "a": playground.a,
        "target": playground.target,
        "floor": playground.floor,
        "scale": playground.scale,
        "toUnits": playground.to_units,
        "start": playground.start,
        "best": playground.best,
        "reach": playground.reach,
        "rate": descent.rate,
        "momentum": descent.momentum,
        "stableRate": descent.stable_rate,
        "intercept": model.formula.intercept,
        "x": playground.x,
        "y": playground.y,
        "terms": [model.coefficients[position].name for position in model.estimated],
        "dials": _weight_axes(model, descent),
        "xLabel": x_label,
        "yLabel": y_label,
        "response": context.words.of(model.formula.response).symbol,
    }
    invitation = f"Move the dials to fit {model.name} by hand, or let descent do it. Each step here uses all rows."
    introduction = joined(invitation, sample_note(playground.coverage))
    return Explorer(introduction, {key: np.asarray(value).tolist() for key, value in data.items()})


def _sampled(model: Model, descent: Descent) -> str:
    return when(descent.batches, sample_note(model.rows.in_memory, "The updates use"))


def rates_figure(model: Model, descent: Descent) -> list[Figure]:
    """The loss at several learning rates, if any were compared."""
    runs = [(f"{plain(short(run.rate))}: {run.behaviour}", run.losses) for run in descent.compared]
    if not runs:
        return []
    caption = f"The loss of {model.name} at several learning rates, on a log scale."
    if not descent.batches:
        limit = precise(descent.compared_stable_rate)
        caption += f" Descent is stable below a rate of {limit}; above half of that, its steps overshoot."
    plot = drawing(plots.loss_curves, runs, descent.least_loss, ("Step", loss_axis(descent)), "Rate")
    panel = Panel(plot, (5.0, 2.0), f"Loss curves. Rate {listed([name for name, _ in runs])}.")
    return [Figure(key_of(model, "rates"), caption + _sampled(model, descent), [panel])]


def progress_figure(model: Model, descent: Descent) -> list[Figure]:
    """The loss and the weights, step by step."""
    if not (progress := descent.progress):
        return []
    alt = plain(ending(model, descent))
    losses = drawing(plots.loss_curves, [("", progress.losses)], descent.least_loss, ("Step", loss_axis(descent)))
    paths = [(model.coefficients[position].name, path) for position, path in progress.weights.items()]
    panels = [
        Panel(losses, (2.1, 1.9), f"Loss curve. {alt}"),
        Panel(drawing(plots.weight_paths, paths, ("Step", "Weight")), (3.6, 1.9), f"The path of each weight. {alt}"),
    ]
    which = "its weights" if progress.has_all_weights else f"its {len(paths)} largest weights"
    span = f" over the first {progress.losses.x[-1]:,} steps, after which nothing visibly changes"
    caption = f"The loss of {model.name} (log scale) and {which}{when(not progress.has_all_steps, span)}."
    return [Figure(key_of(model, "progress"), caption + _sampled(model, descent), panels)]
