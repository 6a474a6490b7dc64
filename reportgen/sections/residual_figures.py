"""The four residual plots of a model."""

from reportgen.document import Drawing, Figure, Panel, drawing, once, plain
from reportgen.figures import residual_plots as plots
from reportgen.figures.style import HALF, QUARTER
from reportgen.result import findings as f
from reportgen.result.model import Model
from reportgen.result.pictures import ResidualPictures
from reportgen.sections.context import Context, key_of, sample_note
from reportgen.wording.findings import message
from reportgen.wording.grammar import when

_SHAPE = " A bend in the trend means curvature; points that leave the dashed diagonal mean skew or heavy tails."
_SPREAD = (
    " A trend that is not flat means unequal spread. Labels are rows; "
    "a point beyond the dashed or the dotted curve has a Cook’s distance above 0.5 or 1."
)
_PINNED = " A cross is a row of leverage 1: the fit must pass through it, so it is drawn at zero and checks nothing."


def residual_figures(model: Model, context: Context) -> list[Figure]:
    """Two pairs for a model that is shown in full, and otherwise one row of four."""
    if not (pictures := model.pictures.residuals):
        return []
    panels, note, key = _panels(pictures, model, context), sample_note(pictures.coverage), key_of(model, "residuals")
    note = when(len(pictures.pinned.x), _PINNED) + note
    if not model.is_in_full:
        caption = f"Residuals of {model.name}: against fitted values, normal Q–Q, scale–location, and leverage."
        return [Figure(key, caption + note, panels)]
    first = f"Residuals of {model.name} against the fitted values, and their normal Q–Q plot.{once(_SHAPE)}{note}"
    second = f"Scale–location and leverage plots of {model.name}.{once(_SPREAD)}{note}"
    return [Figure(key, first, panels[:2]), Figure(key + "-leverage", second, panels[2:])]


def _panels(pictures: ResidualPictures, model: Model, context: Context) -> list[Panel]:
    own = context.words.outcome(model).own
    unit = when(own.unit and model.is_in_full, f" ({own.unit})")
    fitted, scaled = f"Fitted value{unit}", "Standardised residual" if model.is_in_full else "Std. residual"
    residual = "Weighted residual" if model.weights else f"Residual{unit}"
    found = {type(finding.facts): finding.facts for finding in model.findings}

    def panel(plot: Drawing, title: str, kind: type, fault: str) -> Panel:
        seen = plain(message(found[kind], model, context.words).seen) if kind in found else f"No clear sign of {fault}."
        return Panel(plot, HALF if model.is_in_full else QUARTER, f"{title}. {seen}")

    tags = context.words.tags(model.pictures.labelled)
    level = drawing(plots.residuals, pictures, (fitted, residual), tags)
    quantiles = drawing(plots.quantiles, pictures.quantiles, ("Normal quantile", scaled), tags)
    spread = drawing(plots.spreads, pictures, (fitted, f"√|{scaled}|"), tags)
    leverage = drawing(plots.leverage, pictures, ("Leverage", scaled), tags | context.words.tags(pictures.influential))
    return [
        panel(level, "Residuals against fitted values", f.Curvature, "curvature"),
        panel(quantiles, "Normal Q-Q plot", f.HeavyTails, "heavy tails"),
        panel(spread, "Scale-location plot", f.UnequalSpread, "unequal spread"),
        panel(leverage, "Residuals against leverage", f.InfluentialRow, "an influential row"),
    ]
