"""The models side by side, their nested tests, and which to prefer."""

import math
from collections import Counter
from collections.abc import Sequence

from reportgen.document import Block, Figure, Panel, Paragraph, Section, Table, code, drawing, italic, reference
from reportgen.figures import fit_plots
from reportgen.figures.fit_plots import LabelledCurve
from reportgen.figures.style import MAIN
from reportgen.result.comparison import Nested, Preference, PreferenceByError, SharedCurves
from reportgen.result.model import Model
from reportgen.sections.context import Context, joined, sample_note
from reportgen.wording import digits
from reportgen.wording.differences import f_clause
from reportgen.wording.digits import fixed, precise
from reportgen.wording.grammar import listed, when
from reportgen.wording.preferences import by_aic, by_error
from reportgen.wording.standard_errors import why_no_test
from reportgen.wording.whole_model import R_SQUARED

_MOST_TERMS = 20
_MOST_NESTED_SENTENCES = 2
_MOST_WITH_ERRORS_BESIDE = 3  # models; with more, an error stands below its estimate


def comparison(context: Context) -> list[Section]:
    """For two models or more."""
    found = context.result.comparison
    if len(context.models) < 2:
        return []
    opening = f"{reference('side-by-side')} sets the models side by side."
    verdicts = [by_aic(one, context.result) for one in found.preferences if isinstance(one, Preference)]
    across = [
        by_error(one, context.result, context.words) for one in found.preferences if isinstance(one, PreferenceByError)
    ]
    blocks: list[Block] = [
        Paragraph(joined(opening, *_cautions(context), *verdicts)),
        *(Paragraph(joined(*sentences)) for sentences in across),
        _side_by_side(context),
    ]
    if len(found.nested) > _MOST_NESTED_SENTENCES:
        blocks.append(_nested_table(found.nested))
    else:
        blocks.append(Paragraph(joined(*(_nested_sentence(nested, context) for nested in found.nested))))
    if found.curves:
        blocks.append(_shared_curves(found.curves, context))
    return [Section("comparison", "Comparing the models", blocks)]


def _cautions(context: Context) -> list[str]:
    cautions = []
    if differences := context.result.comparison.differences:
        cautions.append(
            f"They differ in their {listed(differences)}, and {R_SQUARED}, "
            "AIC and BIC can be compared only between models that share them."
        )
    without = [model.name for model in context.models if not model.formula.intercept]
    if 0 < len(without) < len(context.models):
        cautions.append(
            f"With no intercept, the {R_SQUARED} of {listed(without)} is uncentred "
            "and cannot be compared with the others."
        )
    return cautions


def _side_by_side(context: Context) -> Table:
    models = context.models
    figures, is_wide = 4 if len(models) <= 5 else 3, len(models) <= _MOST_WITH_ERRORS_BESIDE

    def spaced(cells: Sequence[str], between: str = "") -> list[str]:
        return [part for cell in cells for part in (cell, between)] if is_wide else list(cells)

    estimates = [{one.name: one.estimate for one in model.coefficients} for model in models]
    terms, rows = Counter(name for own in estimates for name in own), []
    shown = dict(terms.most_common(_MOST_TERMS))
    for term in (term for term in terms if term in shown):
        pairs = [("", "")] * len(models)
        for index, own in enumerate(estimates):
            if term in own:
                value, error = digits.together(own[term].value, own[term].std_error, lead=1, digits=figures)
                pairs[index] = (value, f"({error})")
        if is_wide:
            rows.append([code(term), *(cell for pair in pairs for cell in pair)])
        else:
            rows += [[code(term), *(value for value, _ in pairs)], ["", *(error for _, error in pairs)]]
    statistics = [[name, *spaced(cells)] for name, cells in _statistics(models, figures).items()]
    responses = [context.words.outcome(model).own.symbol for model in models]
    names = [m.name + when(len(set(responses)) > 1, f": {y}") for m, y in zip(models, responses, strict=True)]
    note = joined(
        "Standard errors are in brackets.",
        when(len(terms) > _MOST_TERMS, f"The {_MOST_TERMS} most shared of {len(terms)} terms are shown."),
        when(any(model.weights for model in models), "A weighted residual error is for a row of weight 1."),
        when(len(set(responses)) > 1, "Each model’s errors are on the scale of its own response."),
    )
    header = ["Term", *spaced(names, "(SE)")]
    return Table("side-by-side", "The models side by side.", header, rows + statistics, note, rule_before=len(rows))


def _statistics(models: Sequence[Model], figures: int) -> dict[str, list[str]]:
    fits = [model.fit for model in models]
    return {
        italic("n"): [digits.count(fit.n) for fit in fits],
        R_SQUARED: [fixed(fit.r_squared, figures) for fit in fits],
        f"Adjusted {R_SQUARED}": [fixed(fit.adjusted_r_squared, figures) for fit in fits],
        "Residual error": [precise(fit.sigma, figures) for fit in fits],
        "Leave-one-out RMSE": [precise(fit.loo_rmse, figures) for fit in fits],
        "AIC": [fixed(fit.aic, 1) for fit in fits],
        "BIC": [fixed(fit.bic, 1) for fit in fits],
    }


def _nested_sentence(nested: Nested, context: Context) -> str:
    rows = when(nested.has_fewer_rows, f"On the {digits.count(nested.n)} rows that both have, ")
    gain = when(math.isfinite(nested.r_squared_gain), f" and raises {R_SQUARED} by {fixed(nested.r_squared_gain, 4)}")
    opening = f"{rows}{nested.full} contains {nested.reduced}{gain}"
    if not nested.test.is_defined:
        if context.result.model(nested.full).fit.is_perfect:
            return f"{opening}; as it fits exactly, there is no test."
        return f"{opening}, but the nested test is undefined{why_no_test(nested.test)}."
    verdict = "fits significantly better" if nested.test.is_significant else "does not fit significantly better"
    return f"{opening}; by the nested {italic('F')} test it {verdict} ({f_clause(nested.test)})."


def _nested_table(pairs: Sequence[Nested]) -> Table:
    rows = []
    for pair in pairs:
        test = [str(pair.test.df), fixed(pair.test.statistic, 2), digits.p_value(pair.test.p_value)]
        rows.append([pair.reduced, pair.full, digits.count(pair.n), fixed(pair.r_squared_gain, 4), *test])
    header = ["Smaller", "Larger", "Rows", f"Gain in {R_SQUARED}", "df", italic("F"), italic("p")]
    wald = listed(list(dict.fromkeys(pair.full for pair in pairs if pair.test.is_wald)), word="or")
    note = joined(
        f"Each test is on the rows that both models have. A small {italic('p')} favours the larger model.",
        when(wald, f"Where that is {wald}, it is a Wald test with that model’s standard errors."),
        *(
            f"The test of {pair.reduced} against {pair.full} is undefined{why_no_test(pair.test)}."
            for pair in pairs
            if pair.test.has_too_few_clusters
        ),
    )
    caption = f"Nested {italic('F')} tests between neighbouring models."
    return Table("nested", caption, header, rows, note, text_columns=2)


def _shared_curves(shared: SharedCurves, context: Context) -> Figure:
    words, names = context.words, list(shared.curves)
    labels = (words.axis(shared.column), words.outcome(context.result.model(names[0])).axis)
    curves = [LabelledCurve(name, curve) for name, curve in shared.curves.items()]
    alt = f"The fitted curves of {listed(names)} over the data."
    caption = f"The models that use only {words.of(shared.column).the}. Curves differ most where the data are thin."
    caption += when("rows" in context.result.comparison.differences, f" The points are the rows of {names[0]}.")
    panel = Panel(drawing(fit_plots.curves, shared.points, curves, "", labels), MAIN, alt)
    return Figure("curves", caption + sample_note(shared.coverage), [panel])
