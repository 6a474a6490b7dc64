"""The four residual plots of a model."""

import numpy as np

from reportgen.analysis import findings as f
from reportgen.analysis.model import ModelResult
from reportgen.document import Figure, Panel, plain
from reportgen.figures import residual_plots
from reportgen.figures.style import HALF, QUARTER
from reportgen.regression.diagnostics import normal_scores
from reportgen.sections.context import Context, points_note
from reportgen.wording.findings import message


def residual_figures(result: ModelResult, context: Context) -> list[Figure]:
    model, fit, in_full = result.model, result.model.fit, context.in_full(result)
    points = model.sample.points(5000 if in_full else 1500)
    has_residual = model.measures.leverage[points.positions] < 1
    measures, is_random = model.measures.take(points.positions[has_residual]), points.is_random[has_residual]
    standardised, unusual = measures.standardised(fit), model.sums.unusual
    cooks = np.nan_to_num(unusual.cooks_distance(fit))
    named = [
        (int(unusual.rows[i]), unusual.leverage[i], unusual.standardised(fit)[i])
        for i in np.argsort(-cooks)[:3]
        if cooks[i]
    ]
    own = context.words.outcome(model.formula.response).own
    unit = f" ({own.unit})" if own.unit and in_full else ""
    fitted, scaled = f"Fitted value{unit}", "Standardised residual" if in_full else "Std. residual"
    residual = "Weighted residual" if model.is_weighted else f"Residual{unit}"
    expected, ordered = normal_scores(standardised, points.stands_for[has_residual])
    seen = {
        type(x.facts): plain(message(x.facts, result, context.words).seen)
        for x in context.analysis.own_findings[result]
    }
    size = HALF if in_full else QUARTER
    panels = [
        Panel(draw, arguments, size, f"{title}. {seen.get(kind, f'No clear sign of {fault}.')}")
        for draw, arguments, title, kind, fault in (
            (
                residual_plots.against_fitted,
                (measures.fitted, measures.residuals, is_random, 0.0, (fitted, residual)),
                "Residuals against fitted values",
                f.Curvature,
                "curvature",
            ),
            (
                residual_plots.quantiles,
                (expected, ordered, ("Normal quantile", scaled)),
                "Normal Q-Q plot",
                f.HeavyTails,
                "heavy tails",
            ),
            (
                residual_plots.against_fitted,
                (measures.fitted, np.sqrt(np.abs(standardised)), is_random, None, (fitted, f"√|{scaled}|")),
                "Scale-location plot",
                f.UnequalSpread,
                "unequal spread",
            ),
            (
                residual_plots.leverage,
                (measures.leverage, standardised, fit.rank, named, ("Leverage", scaled)),
                "Residuals against leverage",
                f.InfluentialRow,
                "an influential row",
            ),
        )
    ]
    note, key = points_note(points), context.key(result, "residuals")
    if not in_full:
        return [
            Figure(
                key,
                f"Residuals of {model.name}: against fitted values, normal Q–Q, scale–location, and leverage.{note}",
                panels,
            )
        ]
    shape = context.once(
        "residuals",
        " A bend in the trend means curvature; points that leave the dashed diagonal mean skew or heavy tails.",
    )
    spread = context.once(
        "leverage",
        " A trend that is not flat means unequal spread. Numbers are rows; "
        "a point beyond the dashed or the dotted curve has a Cook’s distance above 0.5 or 1.",
    )
    return [
        Figure(
            key,
            f"Residuals of {model.name} against the fitted values, and their normal Q–Q plot.{shape}{note}",
            panels[:2],
        ),
        Figure(key + "-leverage", f"Scale–location and leverage plots of {model.name}.{spread}{note}", panels[2:]),
    ]
