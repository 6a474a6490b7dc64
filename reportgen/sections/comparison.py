"""The models side by side, their nested tests, and which to prefer."""

import math
from collections.abc import Sequence

from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions.comparison import Nested, Preference
from reportgen.analysis.questions.readings import is_grouping
from reportgen.document import Block, Figure, Panel, Paragraph, Section, Table, code, italic, reference
from reportgen.figures import fit_plots
from reportgen.figures.style import MAIN
from reportgen.sections.context import Context, joined, points_note
from reportgen.sections.fit_figures import curve_along, on_data_scale, response_axis
from reportgen.wording import digits
from reportgen.wording.differences import f_clause
from reportgen.wording.digits import fixed, precise
from reportgen.wording.grammar import agree, capitalised, listed, when
from reportgen.wording.whole_model import R_SQUARED

_MOST_TERMS = 20


def comparison(context: Context) -> Section | None:
    results, analysis = context.results, context.analysis
    if len(results) < 2:
        return None
    opening = joined(
        f"{reference('side-by-side')} sets the models side by side.",
        *_cautions(results),
        *(_preference(p, context) for p in analysis.preferences),
    )
    blocks: list[Block] = [Paragraph(opening), _side_by_side(results, context)]
    if len(analysis.nested) > 2:
        blocks.append(_nested_table(analysis.nested))
    elif analysis.nested:
        blocks.append(Paragraph(joined(*(_nested_sentence(nested, context) for nested in analysis.nested))))
    return Section("comparison", "Comparing the models", blocks + _shared_curves(context))


def _cautions(results: Sequence[ModelResult]) -> list[str]:
    models = [result.model for result in results]
    differences = [
        name
        for name, values in (
            ("responses", {model.formula.response for model in models}),
            ("rows", {model.census.signature for model in models}),
            ("weights", {model.plan.selection.weights for model in models}),
        )
        if len(values) > 1
    ]
    cautions = when(
        differences,
        [
            f"They differ in their {listed(differences)}, and {R_SQUARED}, "
            "AIC and BIC can be compared only between models that share them."
        ],
    )
    if 0 < len(without := [model.name for model in models if not model.fit.intercept]) < len(models):
        cautions.append(
            f"With no intercept, the {R_SQUARED} of {listed(without)} is uncentred "
            "and cannot be compared with the others."
        )
    return cautions


def _preference(preference: Preference, context: Context) -> str:
    choice, candidates = preference.choice, preference.candidates
    among = (
        f"Of {listed([result.model.name for result in candidates])}, " if len(candidates) < len(context.results) else ""
    )
    aic, name = choice.model.fit.aic, choice.model.name
    if (rival := preference.by_aic) is not choice:
        return (
            f"{among}{name} is the safer one for prediction. AIC favours {rival.model.name}, but that predicts "
            f"left-out rows much worse: its error is {precise(rival.loo_rmse)} against {precise(choice.loo_rmse)}."
        )
    rival = min((result for result in candidates if result is not choice), key=lambda result: result.model.fit.aic)
    gap = rival.model.fit.aic - aic
    if abs(gap) < 1e-6 and rival.model.fit.rank == choice.model.fit.rank:
        return f"{name} and {rival.model.name} fit equally well."
    close = f"within 2 of that of {rival.model.name}, which is too close to call"
    if gap < 2 and choice.model.fit.rank < rival.model.fit.rank:
        why = f"its AIC is {close}, and it has fewer coefficients"
    elif gap < 2:
        why = f"its AIC is the lowest, but {close}"
    else:
        why = (
            f"its AIC is lower than that of {rival.model.name}{when(len(candidates) > 2, ', the next best,')} "
            f"by {fixed(gap, 1)}"
        )
    votes = {"BIC": preference.lowest_bic, "the leave-one-out error": preference.lowest_loo}
    same = [measure for measure, winner in votes.items() if winner is choice]
    other = [
        f"{measure} favours {winner.model.name}" for measure, winner in votes.items() if winner and winner is not choice
    ]
    agreeing = when(same, f"{listed(same)} {agree(len(same), 'agrees', 'agree')}")
    support = f"{agreeing}, but {listed(other)}" if same and other else agreeing or f"however, {listed(other)}"
    return f"{among}{name} is the one to prefer for prediction: {why}. {capitalised(support)}."


def _side_by_side(results: Sequence[ModelResult], context: Context) -> Table:
    models = [result.model for result in results]
    estimates = [dict(zip(model.design.names, model.inference.coefficients, strict=True)) for model in models]
    terms = list(dict.fromkeys(name for own in estimates for name in own))
    shown = sorted(terms, key=lambda term: -sum(term in own for own in estimates))[:_MOST_TERMS]
    figures, rows = 4 if len(models) <= 5 else 3, []
    for term in (term for term in terms if term in shown):
        cells = [
            digits.together(own[term].value, own[term].std_error, lead=1, digits=figures) if term in own else None
            for own in estimates
        ]
        if len(models) <= 3:
            rows.append(
                [code(term), *(part for cell in cells for part in ((cell[0], f"({cell[1]})") if cell else ("", "")))]
            )
        else:
            rows += [
                [code(term), *(cell[0] if cell else "" for cell in cells)],
                ["", *(f"({cell[1]})" if cell else "" for cell in cells)],
            ]
    statistics = {
        italic("n"): [digits.count(model.fit.n) for model in models],
        R_SQUARED: [fixed(model.fit.r_squared, figures) for model in models],
        f"Adjusted {R_SQUARED}": [fixed(model.fit.adjusted_r_squared, figures) for model in models],
        "Residual error": [precise(model.fit.sigma, figures) for model in models],
        "Leave-one-out RMSE": [precise(result.loo_rmse, figures) for result in results],
        "AIC": [fixed(model.fit.aic, 1) for model in models],
        "BIC": [fixed(model.fit.bic, 1) for model in models],
    }
    responses = [context.words.outcome(model.formula.response).own.symbol for model in models]
    header = [
        model.name + (f": {response}" if len(set(responses)) > 1 else "")
        for model, response in zip(models, responses, strict=True)
    ]

    def spaced(cells: list[str], between: str = "") -> list[str]:
        return [part for cell in cells for part in (cell, between)] if len(models) <= 3 else cells

    note = "Standard errors are in brackets." + when(
        len(terms) > _MOST_TERMS, f" The {_MOST_TERMS} most shared of {len(terms)} terms are shown."
    )
    note += when(any(model.is_weighted for model in models), " A weighted residual error is for a row of weight 1.")
    body = rows + [[name, *spaced(cells)] for name, cells in statistics.items()]
    return Table(
        "side-by-side", "The models side by side.", ["Term", *spaced(header, "(SE)")], body, note, rule_before=len(rows)
    )


def _on_shared_rows(nested: Nested) -> bool:
    return nested.reduced.census.signature != nested.full.census.signature


def _nested_sentence(nested: Nested, context: Context) -> str:
    rows = f"On the {digits.count(nested.n)} rows that both have, " if _on_shared_rows(nested) else ""
    gain = when(math.isfinite(nested.r_squared_gain), f" and raises {R_SQUARED} by {fixed(nested.r_squared_gain, 4)}")
    opening = f"{rows}{nested.full.name} contains {nested.reduced.name}{gain}"
    if not nested.test.is_defined:
        return f"{opening}; as it fits exactly, there is no test."
    verdict = (
        "fits significantly better"
        if nested.test.p_value < context.words.alpha
        else "does not fit significantly better"
    )
    classical = when(nested.full.error_kind != "classical", "classical ")
    return f"{opening}; by the {classical}nested {italic('F')} test it {verdict} ({f_clause(nested.test)})."


def _nested_table(pairs: Sequence[Nested]) -> Table:
    rows = [
        [
            n.reduced.name,
            n.full.name,
            digits.count(n.n),
            fixed(n.r_squared_gain, 4),
            str(n.test.df),
            fixed(n.test.statistic, 2),
            digits.p_value(n.test.p_value),
        ]
        for n in pairs
    ]
    header = ["Smaller", "Larger", "Rows", f"Gain in {R_SQUARED}", "df", italic("F"), italic("p")]
    note = f"Each classical test is on the rows that both models have. A small {italic('p')} favours the larger model."
    return Table(
        "nested", f"Nested {italic('F')} tests between neighbouring models.", header, rows, note, text_columns=2
    )


def _shared_curves(context: Context) -> list[Block]:
    words = context.words
    groups: dict[tuple[str, str], list[ModelResult]] = {}
    for result in context.results:
        model = result.model
        if len(model.formula.predictors) == 1 and not is_grouping(model, model.formula.predictors[0]):
            groups.setdefault(
                (model.formula.predictors[0], response_axis(words.outcome(model.formula.response))), []
            ).append(result)
    (column, axis), group = max(groups.items(), key=lambda item: len(item[1]), default=(("", ""), []))
    if len(group) < 2:
        return []
    models = [result.model for result in group[:8]]
    curves = [curve_along(model, words.outcome(model.formula.response), column, model.name) for model in models]
    first, points = models[0], models[0].sample.points()
    data = (
        first.kept.values[column][points.positions],
        on_data_scale(words.outcome(first.formula.response), first.system.y[points.positions]),
    )
    alt = f"The fitted curves of {listed([model.name for model in models])} over the data."
    caption = (
        f"The models that use only {words.of(column).the}. Curves differ most where the data are thin."
        + points_note(points)
    )
    return [
        Figure(
            "curves",
            caption,
            [Panel(fit_plots.curves, (data, curves, "", (words.axis(column), axis)), MAIN, alt)],
        )
    ]
