"""The curves, grids and paths in the pictures of gradient descent."""

import numpy as np

from reportgen.analysis.fitting.descent_run import DescentRun
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.arrays import Array
from reportgen.result.descent_record import Bowl, ClosingIn, Illustration, Parabola, Playground, Progress
from reportgen.result.pictures import Series

_MOST_PATHS = 8
_MOST_TO_PLAY_WITH = 600


def illustration(fitted: Fitted, run: DescentRun) -> Illustration:
    """For a model with one slope or two."""
    fit = fitted.fit
    return Illustration(
        _parabola(run, 1 if fit.intercept else 0),
        _closing_in(fitted, run) if len(fit.slopes) == 1 else None,
        _bowl(run) if fit.rank > 1 else None,
        _playground(fitted, run),
    )


def progress(fitted: Fitted, run: DescentRun) -> Progress | None:
    """None if descent took no step."""
    fit, trajectory = fitted.fit, run.trajectory
    end = recorded = len(trajectory.steps)
    if recorded < 2:
        return None
    if trajectory.status == "converged":
        distances = np.abs(trajectory.path - trajectory.path[-1]).max(axis=1)
        end = min(recorded, max(5, int(np.sum(distances > 0.002 * distances.max())) + 2))
    slopes = np.arange(fit.rank - len(fit.slopes), fit.rank) if len(fit.slopes) else np.arange(fit.rank)
    largest, steps = np.sort(slopes[np.argsort(-np.abs(run.best[slopes]))[:_MOST_PATHS]]), trajectory.steps[:end]
    weights = {int(fit.estimated[index]): Series(steps, trajectory.path[:end, index]) for index in largest}
    return Progress(Series(steps, trajectory.losses[:end]), weights, len(slopes) <= _MOST_PATHS, end == recorded)


def _visible(run: DescentRun) -> Array:
    """The path, up to where a runaway leaves the picture."""
    losses = run.trajectory.losses
    return run.trajectory.path[: max(2, int(np.sum(np.maximum.accumulate(losses) <= 4 * losses[0])))]


def _reach(run: DescentRun) -> Array:
    """For each weight, the half-width of a view that is centred on the minimum and holds the start and the path."""
    reach, steepness = np.abs(_visible(run) - run.best).max(axis=0), np.linalg.norm(run.surface.a, axis=0)
    height = float((reach * steepness)[-2:].max()) or float(np.sqrt(run.surface.floor)) or 1.0
    return np.asarray(1.15 * np.maximum(reach, 0.6 * height / steepness))


def _with_rest_at_best(run: DescentRun, indices: list[int], values: Array) -> Array:
    weights = np.tile(run.best, (*values.shape[:-1], 1))
    weights[..., indices] = values
    return weights


def _parabola(run: DescentRun, index: int) -> Parabola:
    surface, path, best = run.surface, _visible(run)[:40, index], run.best[index]
    grid = best + (1.25 * np.abs(path - best).max() or _reach(run)[index]) * np.linspace(-1, 1, 81)
    at_steps = _with_rest_at_best(run, [index], path[:, None])
    curve = Series(grid, surface.loss(_with_rest_at_best(run, [index], grid[:, None])))
    slopes = np.array([surface.gradient(weights)[index] for weights in at_steps])
    return Parabola(index, curve, Series(path, surface.loss(at_steps)), slopes, best)


def _closing_in(fitted: Fitted, run: DescentRun) -> ClosingIn:
    trajectory, points, last = run.trajectory, fitted.sample.points(), len(_visible(run)) - 1
    x = fitted.system.x[points.positions, fitted.fit.estimated[-1]]
    ends = np.array([x.min(), x.max()])
    rows = np.column_stack([np.ones(2), ends])[:, -fitted.fit.rank :]
    excess = np.sqrt(np.maximum(trajectory.losses[: last + 1] - run.least_loss, 0))
    chosen = {0, min(1, last), last, *(int(np.argmax(excess <= share * excess[0])) for share in (0.6, 0.35, 0.15))}
    lines = {
        int(trajectory.steps[index]): Series(ends, rows @ run.surface.to_units @ trajectory.path[index])
        for index in sorted(chosen)
    }
    return ClosingIn(Series(x, fitted.system.y[points.positions]), lines, points.coverage)


def _bowl(run: DescentRun) -> Bowl:
    indices = [len(run.best) - 2, len(run.best) - 1]
    first, second = np.meshgrid(*(run.best[i] + _reach(run)[i] * np.linspace(-1, 1, 57) for i in indices))
    losses = run.surface.loss(_with_rest_at_best(run, indices, np.stack([first, second], axis=-1)))
    path = _visible(run)[:, indices]
    return Bowl(
        first, second, losses, path, run.surface.loss(_with_rest_at_best(run, indices, path)), run.best[indices]
    )


def _playground(fitted: Fitted, run: DescentRun) -> Playground:
    surface, points = run.surface, fitted.sample.points(_MOST_TO_PLAY_WITH)
    rows = fitted.system.take(points.positions)
    return Playground(
        a=surface.a,
        target=surface.target,
        floor=surface.floor,
        scale=surface.scale,
        to_units=surface.to_units,
        start=run.trajectory.schedule.start,
        best=run.best,
        reach=_reach(run),
        x=rows.x[:, fitted.fit.estimated],
        y=rows.y,
        coverage=points.coverage,
    )
