"""One simple regression per predictor, in one table and one figure."""

import numpy as np

from reportgen.analysis.fitting.singles import MOST_DRAWN, POINTS_DRAWN, Single
from reportgen.document import Block, Figure, Panel, Paragraph, Section, Table, code, italic, reference
from reportgen.figures import fit_plots
from reportgen.figures.style import QUARTER, THIRD
from reportgen.formula.expression import evaluate, variable_name
from reportgen.sections.context import Context, points_note
from reportgen.wording import digits
from reportgen.wording.digits import fixed
from reportgen.wording.grammar import capitalised, counted, number_word, when
from reportgen.wording.whole_model import R_SQUARED

_MOST_LISTED = 100


def each_predictor(context: Context) -> Section | None:
    singles = sorted(context.analysis.singles, key=lambda single: -single.inference.fit.r_squared)
    if not singles:
        return None
    response = context.words.outcome(singles[0].design.formula.response).own
    clear = sum(single.inference.overall_test.p_value < context.words.alpha for single in singles)
    share = f"{number_word(clear)} of the {counted(len(singles), 'association', True)}"
    if clear in (0, len(singles)):
        share = {0: "no association", 1: "the association"}.get(clear, "all the associations")
    text = (
        f"{reference('singles')} regresses {response.the} on each predictor alone. The closest fit is with "
        f"{code(variable_name(singles[0].variable))}, "
        f"which accounts for {digits.percent(singles[0].inference.fit.r_squared)} of the variation. "
        f"{capitalised(share)} {'are' if clear > 1 else 'is'} significant at the "
        f"{digits.level(context.words.alpha)} level. These slopes hold nothing else fixed, "
        "so they can differ in size, and even in sign, from those of a multiple regression."
    )
    header = ["Predictor", italic("n"), "Intercept", "Slope", "Std. error", italic("p"), R_SQUARED]
    note = "Unweighted, with classical standard errors, and ordered by fit."
    note += when(
        any(s.inference.fit.width > 2 for s in singles),
        f" A category with several levels has no single slope; its {italic('p')} is that of the joint test.",
    )
    note += when(
        len(singles) > _MOST_LISTED,
        f" The closest {_MOST_LISTED} of {digits.count(len(singles))} are shown; the JSON format has them all.",
    )
    rows = [_row(single) for single in singles[:_MOST_LISTED]]
    table = Table("singles", "One simple regression per predictor.", header, rows, note)
    blocks: list[Block] = [Paragraph(text), table, *_figure(singles, response.symbol)]
    return Section("each-predictor", "Each predictor alone", blocks)


def _row(single: Single) -> list[str]:
    fit, (intercept, slope, *more) = single.inference.fit, single.inference.coefficients
    name = variable_name(single.variable) if more else single.design.names[1]
    cells = ["", "", ""] if more else [digits.precise(intercept.value), *digits.together(slope.value, slope.std_error)]
    return [
        code(name),
        digits.count(fit.n),
        *cells,
        digits.p_value(single.inference.overall_test.p_value),
        fixed(fit.r_squared, 4),
    ]


def _figure(singles: list[Single], response: str) -> list[Figure]:
    numeric = [single for single in singles if not single.design.levels]
    if not numeric or not (sample := numeric[0].sample):
        return []
    points = sample.points(POINTS_DRAWN)
    values, panels = sample.frame.take(points.positions).values, []
    for single in numeric[:MOST_DRAWN]:
        x, y = evaluate(single.variable, values, single.design.learnt), single.design.response(values)
        both, name = np.isfinite(x) & np.isfinite(y), variable_name(single.variable)
        if both.any():
            arguments = ((x[both], y[both]), *single.inference.fit.coefficients, (name, response))
            alt = (
                f"Scatter of {response} against {name}; "
                f"the line accounts for {digits.percent(single.inference.fit.r_squared)} of the variation."
            )
            panels.append(Panel(fit_plots.line_through, arguments, QUARTER if len(numeric) > 3 else THIRD, alt))
    which = (
        f"the {MOST_DRAWN} closest-fitting numeric predictors"
        if len(numeric) > MOST_DRAWN
        else "each numeric predictor"
    )
    caption = f"The response against {which}, with its own least-squares line." + points_note(points)
    return [Figure("single-lines", caption, panels)] if panels else []
