"""The numbers behind the HTML explorer."""

import numpy as np

from reportgen.analysis.model import ModelResult
from reportgen.document import Explorer
from reportgen.sections.context import Context, joined, points_note
from reportgen.sections.descent_figures import term_axis, weight_axis, window

_MOST_POINTS = 600


def explorer(result: ModelResult, context: Context) -> Explorer:
    model, descent, surface = result.model, result.descent, result.descent.surface
    points, plan = model.sample.points(_MOST_POINTS), descent.run.schedule
    part = model.system.take(points.positions)
    data = {
        "a": surface.a,
        "target": surface.target,
        "floor": surface.floor,
        "scale": surface.scale,
        "toUnits": surface.to_units,
        "start": plan.start,
        "best": descent.best,
        "reach": window(descent),
        "rate": plan.rate,
        "momentum": plan.momentum,
        "stableRate": surface.stable_rate(plan.momentum),
        "intercept": model.fit.intercept,
        "x": part.x[:, model.fit.estimated],
        "y": part.y,
        "terms": [model.design.names[position] for position in model.fit.estimated],
        "dials": [weight_axis(result, index) for index in range(model.fit.rank)],
        "xLabel": term_axis(result, model.fit.estimated[-1], context),
        "yLabel": context.words.axis(model.formula.response),
        "response": context.words.of(model.formula.response).symbol,
    }
    introduction = joined(
        f"Move the dials to fit {model.name} by hand, or let descent do it. Each step here uses all rows.",
        points_note(points),
    )
    return Explorer(introduction, {key: np.asarray(value).tolist() for key, value in data.items()})
