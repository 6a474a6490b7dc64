"""One simple regression per predictor, in one table and one figure."""

from collections.abc import Sequence

from reportgen.document import Block, Figure, Panel, Paragraph, Section, Table, code, drawing, italic, reference
from reportgen.figures import fit_plots
from reportgen.figures.style import QUARTER, THIRD
from reportgen.formula.expression import variable_name
from reportgen.result.comparison import SingleFit
from reportgen.sections.context import Context, joined, sample_note
from reportgen.wording import digits
from reportgen.wording.grammar import capitalised, counted, number_word, when
from reportgen.wording.whole_model import R_SQUARED

_MOST_LISTED = 100


def each_predictor(context: Context) -> list[Section]:
    """The closest fit first."""
    singles = sorted(context.result.singles, key=lambda single: -single.r_squared)
    if not singles:
        return []
    response, clear = context.words.outcome(context.models[0]).own, [s for s in singles if s.test.is_significant]
    share = f"{number_word(len(clear))} of the {counted(len(singles), 'association', True)}"
    if len(clear) in (0, len(singles)):
        share = {0: "no association", 1: "the association"}.get(len(clear), "all the associations")
    text = (
        f"{reference('singles')} regresses {response.the} on each predictor alone. The closest fit is with "
        f"{code(variable_name(singles[0].variable))}, which accounts for {digits.percent(singles[0].r_squared)} of the "
        f"variation. {capitalised(share)} {'are' if len(clear) > 1 else 'is'} significant at the "
        f"{context.words.test_level()} level. These slopes hold nothing else fixed, "
        "so they can differ in size, and even in sign, from those of a multiple regression."
    )
    blocks: list[Block] = [Paragraph(text), _table(singles), *_figure(singles, response.symbol)]
    return [Section("each-predictor", "Each predictor alone", blocks)]


def _table(singles: Sequence[SingleFit]) -> Table:
    rows = []
    for single in singles[:_MOST_LISTED]:
        intercept, slope, *more = single.estimates
        name, cells = variable_name(single.variable), ["", "", ""]
        if not more:
            name, cells = (
                single.names[1],
                [digits.precise(intercept.value), *digits.together(slope.value, slope.std_error)],
            )
        fit = [digits.p_value(single.test.p_value), digits.fixed(single.r_squared, 4)]
        rows.append([code(name), digits.count(single.n), *cells, *fit])
    joint = f"A category with several levels has no single slope; its {italic('p')} is that of the joint test."
    cut = f"The closest {_MOST_LISTED} of {digits.count(len(singles))} are shown; the JSON format has them all."
    note = joined(
        "Unweighted, with classical standard errors, and ordered by fit.",
        when(any(len(single.estimates) > 2 for single in singles), joint),
        when(len(singles) > _MOST_LISTED, cut),
    )
    header = ["Predictor", italic("n"), "Intercept", "Slope", "Std. error", italic("p"), R_SQUARED]
    return Table("singles", "One simple regression per predictor.", header, rows, note)


def _figure(singles: Sequence[SingleFit], response: str) -> list[Figure]:
    numeric, panels, note = [single for single in singles if single.is_numeric], [], ""
    for single in numeric:
        if single.picture and single.coverage:
            name, share = variable_name(single.variable), digits.percent(single.r_squared)
            alt = f"Scatter of {response} against {name}; the line accounts for {share} of the variation."
            plot = drawing(fit_plots.line_through, single.picture, (name, response))
            panels.append(Panel(plot, QUARTER if len(numeric) > 3 else THIRD, alt))
            note = sample_note(single.coverage)
    which = "each numeric predictor"
    if len(panels) < len(numeric):
        which = f"the {len(panels)} closest-fitting numeric predictors"
    caption = f"The response against {which}, with its own least-squares line.{note}"
    return when(panels, [Figure("single-lines", caption, panels)])
