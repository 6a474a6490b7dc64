"""Gradient descent, drawn."""

import numpy as np

from reportgen.analysis.fitting.descent_run import Descent
from reportgen.analysis.model import ModelResult
from reportgen.arrays import Array
from reportgen.document import Figure, Panel, plain
from reportgen.figures import descent_plots
from reportgen.figures.style import HALF
from reportgen.regression.descent import Trajectory
from reportgen.sections.context import Context, points_note, sample_note
from reportgen.wording.convergence import behaviour, ending, loss_axis
from reportgen.wording.digits import precise, short
from reportgen.wording.grammar import listed, when

_MOST_PATHS = 8


def weight_axis(result: ModelResult, index: int) -> str:
    fit = result.model.fit
    if fit.intercept and not index:
        return "Intercept weight" if result.descent.spec.scale else "Intercept"
    return f"{'Weight' if result.descent.spec.scale else 'Slope'} of {result.model.design.names[fit.estimated[index]]}"


def _visible(run: Trajectory) -> Array:
    """The path, up to where a runaway leaves the picture."""
    return run.path[: max(2, int(np.sum(np.maximum.accumulate(run.losses) <= 4 * run.losses[0])))]


def window(descent: Descent) -> Array:
    """For each weight, the half-width of a view that is centred on the minimum and holds the start and the path."""
    reach = np.abs(_visible(descent.run) - descent.best).max(axis=0)
    steepness = np.linalg.norm(descent.surface.a, axis=0)
    height = float((reach * steepness)[-2:].max()) or float(np.sqrt(descent.surface.floor)) or 1.0
    return np.asarray(1.15 * np.maximum(reach, 0.6 * height / steepness))


def drawn(result: ModelResult, context: Context) -> list[Figure]:
    fit, descent = result.model.fit, result.descent
    alt = plain(ending(result.model, descent)[0])
    least = (
        "which here is zero, as the fit is exact"
        if fit.is_perfect
        else f"which is not zero but {precise(descent.least_loss)}, since no fit passes through every point"
    )
    others = when(fit.rank > 2, ", with the others at their best values") or when(
        fit.rank > 1, ", with the other at its best value"
    )
    course = "downhill towards the minimum"
    if descent.run.status == "diverged":
        course = "downhill, but so far that it ends up higher, beyond the minimum"
    caption = f"The loss against one weight{others}. Each step follows the tangent (dashed) {course} (×), {least}."
    panels = [_parabola(result, alt)]
    if len(fit.slopes) == 1:
        points = result.model.sample.points()
        panels.append(_lines(result, points.positions, context, alt))
        caption += " Beside it, the line after each number of steps." + points_note(points)
    figures = [Figure("parabola", caption, panels)]
    if fit.rank > 1:
        over = "both weights" if fit.rank == 2 else "the two slopes, with the intercept at its best value"
        figures.append(
            Figure(
                "bowl",
                f"The loss over {over}, as a bowl and as contours of equal loss, "
                "with the path of descent; × marks least squares.",
                _bowl(result, alt),
            )
        )
    return figures


def _with_rest_at_best(descent: Descent, indices: list[int], values: Array) -> Array:
    weights = np.tile(descent.best, (*values.shape[:-1], 1))
    weights[..., indices] = values
    return weights


def _parabola(result: ModelResult, alt: str) -> Panel:
    descent, surface, index = result.descent, result.descent.surface, int(result.model.fit.intercept)
    path, best = _visible(descent.run)[:40, index], descent.best[index]
    grid = best + (1.25 * np.abs(path - best).max() or window(descent)[index]) * np.linspace(-1, 1, 81)
    at_steps = _with_rest_at_best(descent, [index], path[:, None])
    steps = (path, surface.loss(at_steps), np.array([surface.gradient(weights)[index] for weights in at_steps]))
    curve = (grid, surface.loss(_with_rest_at_best(descent, [index], grid[:, None])))
    labels = (weight_axis(result, index), loss_axis(descent))
    return Panel(
        descent_plots.parabola,
        (curve, steps, (best, descent.least_loss), labels),
        HALF,
        f"The loss is a parabola in one weight. {alt}",
    )


def _lines(result: ModelResult, shown: Array, context: Context, alt: str) -> Panel:
    model, descent, run = result.model, result.descent, result.descent.run
    position, last = model.fit.estimated[-1], len(_visible(run)) - 1
    x = model.system.x[shown, position]
    ends = np.array([x.min(), x.max()])
    rows = np.column_stack([np.ones(2), ends])[:, -model.fit.rank :]
    excess = np.sqrt(np.maximum(run.losses[: last + 1] - descent.least_loss, 0))
    chosen = {0, 1, last, *(int(np.argmax(excess <= share * excess[0])) for share in (0.6, 0.35, 0.15))}
    lines = [
        (str(run.steps[i]), ends, rows @ descent.surface.to_units @ run.path[i])
        for i in sorted(chosen)
        if i <= last and i < len(run.steps)
    ]
    labels = (term_axis(result, position, context), context.words.axis(model.formula.response))
    return Panel(
        descent_plots.closing_in,
        ((x, model.system.y[shown]), lines, labels),
        HALF,
        f"Successive lines over the data. {alt}",
    )


def term_axis(result: ModelResult, position: int, context: Context) -> str:
    coefficient = result.model.design.coefficients[position]
    return context.words.axis(coefficient.term[0]) if coefficient.levels == (None,) else coefficient.name


def _bowl(result: ModelResult, alt: str) -> list[Panel]:
    descent, rank = result.descent, result.model.fit.rank
    indices = [rank - 2, rank - 1]
    axes = [descent.best[index] + window(descent)[index] * np.linspace(-1, 1, 57) for index in indices]
    first, second = np.meshgrid(*axes)
    grid = (
        first,
        second,
        descent.surface.loss(_with_rest_at_best(descent, indices, np.stack([first, second], axis=-1))),
    )
    path = _visible(descent.run)[:, indices]
    heights = descent.surface.loss(_with_rest_at_best(descent, indices, path))
    labels = (weight_axis(result, indices[0]), weight_axis(result, indices[1]))
    size = (HALF[0], 2.3)
    return [
        Panel(
            descent_plots.bowl,
            (grid, path, heights, (*labels, "Loss")),
            size,
            f"The loss is a bowl. {alt}",
            three_d=True,
        ),
        Panel(
            descent_plots.contours, (grid, path, descent.best[indices], labels), size, f"Contours of the loss. {alt}"
        ),
    ]


def rates_figure(result: ModelResult, context: Context) -> Figure | None:
    descent = result.descent
    if not descent.compared:
        return None
    runs = [
        (f"{plain(short(run.schedule.rate))}: {behaviour(descent.surface, run)}", run.steps, run.losses)
        for run in descent.compared
    ]
    limit = descent.surface.stable_rate(descent.compared[0].schedule.momentum)
    caption = f"The loss of {result.model.name} at several learning rates, on a log scale."
    if not descent.run.schedule.batches:
        caption += f" Descent is stable below a rate of {precise(limit)}; above half of that, its steps overshoot."
    arguments = (runs, 0.0 if result.model.fit.is_perfect else descent.least_loss, ("Step", loss_axis(descent)), "Rate")
    panel = Panel(
        descent_plots.loss_curves, arguments, (5.0, 2.0), f"Loss curves. Rate {listed([name for name, _, _ in runs])}."
    )
    return Figure(context.key(result, "rates"), caption + _sampled(result), [panel])


def _sampled(result: ModelResult) -> str:
    model = result.model
    note = sample_note(model.sample.random, model.fit.n, "The updates use", model.sample.added)
    return note if result.descent.run.schedule.batches else ""


def progress_figure(result: ModelResult, context: Context) -> Figure | None:
    model, descent, run = result.model, result.descent, result.descent.run
    if len(run.steps) < 2:
        return None
    moving = np.abs(run.path - run.path[-1]).max(axis=1) > 0.002 * np.abs(run.path - run.path[-1]).max()
    end = len(run.steps) if run.status != "converged" else min(len(run.steps), max(5, int(np.sum(moving)) + 2))
    slopes = np.arange(model.fit.rank)[model.fit.intercept and model.fit.rank > 1 :]
    largest = np.sort(slopes[np.argsort(-np.abs(descent.best[slopes]))[:_MOST_PATHS]])
    paths = [
        (model.design.names[model.fit.estimated[index]], run.steps[:end], run.path[:end, index]) for index in largest
    ]
    alt = plain(ending(model, descent)[0])
    least = 0.0 if model.fit.is_perfect else descent.least_loss
    panels = [
        Panel(
            descent_plots.loss_curves,
            ([("", run.steps[:end], run.losses[:end])], least, ("Step", loss_axis(descent))),
            (2.1, 1.9),
            f"Loss curve. {alt}",
        ),
        Panel(descent_plots.weight_paths, (paths, ("Step", "Weight")), (3.6, 1.9), f"The path of each weight. {alt}"),
    ]
    which = f"its {_MOST_PATHS} largest weights" if len(slopes) > _MOST_PATHS else "its weights"
    span = when(
        end < len(run.steps), f" over the first {run.steps[end - 1]:,} steps, after which nothing visibly changes"
    )
    return Figure(
        context.key(result, "progress"),
        f"The loss of {model.name} (log scale) and {which}{span}." + _sampled(result),
        panels,
    )
