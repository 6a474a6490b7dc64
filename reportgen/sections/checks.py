"""Checking a model: the residual plots, the tests, the unusual rows, the findings, and whether conclusions survive."""

import numpy as np

from reportgen.analysis import findings as f
from reportgen.analysis.model import ModelResult
from reportgen.analysis.residual_checks import time_column
from reportgen.document import Block, Figure, Items, Panel, Paragraph, Table, bold, code, italic, plain, reference
from reportgen.figures import residual_plots
from reportgen.figures.style import HALF, QUARTER
from reportgen.regression.distributions import normal_quantiles
from reportgen.regression.normality import MOST_FOR_SHAPIRO_WILK
from reportgen.sections.context import Context, joined, sample_note
from reportgen.wording import digits
from reportgen.wording.digits import NBSP, fixed, precise
from reportgen.wording.findings import message
from reportgen.wording.grammar import agree, capitalised, counted, listed, mid_sentence, number_word, when

_UNUSUAL_ROWS = 3
_MOST_RETESTS = 8
_TOLD_ELSEWHERE = (f.Flipped, f.DescentShort, f.Fragile)


def checks(result: ModelResult, context: Context) -> list[Block]:
    model, detailed = result.model, context.shows("diagnostics") and not result.model.fit.is_perfect
    blocks: list[Block] = _findings(result, context)
    if detailed:
        blocks += _residual_figures(result, context) if model.fit.df > 1 else []
        blocks.append(Paragraph(_tests(result, context)))
        if context.in_full(result) and model.fit.df > 1:
            blocks.append(_unusual_rows(result, context))
    return blocks + _survival(result, context) + _masked(result)


def _findings(result: ModelResult, context: Context) -> list[Block]:
    items, repeated = [], []
    for finding in context.analysis.own_findings[result]:
        if not isinstance(finding.facts, _TOLD_ELSEWHERE):
            text = message(finding.facts, result, context.words)
            parts = (
                text.seen,
                text.evidence,
                context.once(text.consequence, text.consequence),
                context.once(text.remedy, text.remedy),
            )
            if context.first_time(text.seen):
                items.append(joined(bold(text.headline + when(text.headline[-1] != "?", ".")), *parts))
            else:
                repeated.append(mid_sentence(text.headline.rstrip("?")))
    items += when(repeated, [f"{bold('As in an earlier model:')} {listed(repeated)}."])
    found = {type(finding.facts) for finding in context.analysis.own_findings[result]}
    kinds = {
        f.Curvature: "curvature",
        f.UnequalSpread: "unequal spread",
        f.HeavyTails: "non-normal residuals",
        f.InfluentialRow: "an influential row",
    }
    if not result.model.formula.terms:
        kinds = {f.HeavyTails: kinds[f.HeavyTails]}
    absent = [name for kind, name in kinds.items() if kind not in found]
    fit, blocks = result.model.fit, list[Block]([Items(items)] if items else [])
    if absent and not fit.is_perfect:
        weak = when(fit.n < 50, f" With only {counted(fit.n, 'row')}, they could miss a real problem.")
        clear = f"The checks found no clear sign of {listed(absent, word='or')}.{weak}"
        blocks.append(Paragraph(clear if fit.df >= 3 else "There are too few rows to check the model’s assumptions."))
    return blocks


def _residual_figures(result: ModelResult, context: Context) -> list[Figure]:
    model, fit, in_full = result.model, result.model.fit, context.in_full(result)
    shown = context.plotted(model.kept, 5000 if in_full else 1500)
    measures = model.measures.take(shown)
    measures = measures.take(measures.leverage < 1)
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
    expected = normal_quantiles((np.arange(len(standardised)) + 0.5) / len(standardised))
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
                (measures.fitted, measures.residuals, 0.0, (fitted, residual)),
                "Residuals against fitted values",
                f.Curvature,
                "curvature",
            ),
            (
                residual_plots.quantiles,
                (expected, np.sort(standardised), ("Normal quantile", scaled)),
                "Normal Q-Q plot",
                f.HeavyTails,
                "heavy tails",
            ),
            (
                residual_plots.against_fitted,
                (measures.fitted, np.sqrt(np.abs(standardised)), None, (fitted, f"√|{scaled}|")),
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
    note, key = sample_note(len(shown), fit.n), context.key(result, "residuals")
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


def _tests(result: ModelResult, context: Context) -> str:
    model, found = result.model, result.diagnostics
    named = (
        ("Breusch–Pagan", "spread", "χ²", found.breusch_pagan),
        ("White, on the fitted values" if found.white_on_fitted else "White", "spread", "χ²", found.white),
        ("Shapiro–Wilk", "normality", italic("W"), found.shapiro_wilk),
        ("RESET", "curvature", italic("F"), found.reset),
    )
    parts = []
    for name, topic, letter, test in named:
        if test.is_defined:
            df = f"({test.df}{f',{NBSP}{test.df_residual}' if test.df_residual else ''})" if test.df else ""
            value = fixed(test.statistic, 4) if not test.df else precise(test.statistic)
            parts.append(
                f"{name}{context.once(name, f' ({topic})')} {letter}{df}{NBSP}={NBSP}{value}, "
                f"{digits.p_clause(test.p_value)}"
            )
    order = (
        ""
        if time_column(model)
        else context.once("order", ", which means something only if the order of the rows does")
    )
    parts.append(f"Durbin–Watson {fixed(found.durbin_watson, 2)}{order}")
    return joined(
        f"{bold('Tests.')} {'; '.join(parts)}.",
        sample_note(min(MOST_FOR_SHAPIRO_WILK, len(model.kept)), model.fit.n, "Shapiro–Wilk uses"),
        sample_note(len(model.kept), model.fit.n, "White’s test and the sizes given above use"),
        context.once(
            "large", "With this many rows a test can detect departures too small to matter, so the findings go by size."
        )
        if model.fit.n > 5000
        else "",
    )


def _unusual_rows(result: ModelResult, context: Context) -> Table:
    model, fit, unusual = result.model, result.model.fit, result.model.sums.unusual
    cooks, studentized = unusual.cooks_distance(fit), unusual.studentized(fit)
    ranked = np.argsort(-np.nan_to_num(cooks), kind="stable").tolist()
    extremes = [int(np.nan_to_num(np.abs(studentized)).argmax()), int(unusual.leverage.argmax())]
    rows = [
        [
            str(unusual.rows[i]),
            precise(unusual.fitted[i]),
            precise(unusual.residuals[i]),
            fixed(studentized[i], 2),
            precise(unusual.leverage[i]),
            precise(cooks[i]),
        ]
        for i in ranked
        if i in ranked[:_UNUSUAL_ROWS] + extremes
    ]
    header = [
        "Row",
        "Fitted",
        "Weighted residual" if model.is_weighted else "Residual",
        "Studentized",
        "Leverage",
        "Cook’s distance",
    ]
    note = context.once(
        "unusual",
        "An outlier has a large studentized residual; a row with high leverage has unusual predictors; "
        "Cook’s distance measures influence, which takes some of each. The largest of each is listed.",
    )
    note = joined(note, f"Mean leverage is {digits.significant(fit.rank / fit.n)}.")
    return Table(context.key(result, "rows"), f"The most unusual rows in {model.name}.", header, rows, note)


def _survival(result: ModelResult, context: Context) -> list[Block]:
    survival, model = result.survival, result.model
    if not survival or not survival.significant:
        return []
    title, total = bold("Does the conclusion survive?"), len(survival.significant)
    tests = when(
        model.error_kind != "HC3" and any(r.hc3.is_tested for r in survival.significant), ["with HC3 standard errors"]
    )
    tests += when(survival.row, [f"without row {survival.row}, the most influential"])
    if not survival.changed:
        who = (
            "The significant coefficient stays"
            if total == 1
            else f"{'Both' if total == 2 else 'All ' + number_word(total)} significant coefficients stay"
        )
        return [Paragraph(f"{title} Yes. {who} significant {listed(tests)}.")] if tests else []
    changed, key = survival.changed, context.key(result, "survival")
    rows = [
        [
            code(model.design.names[r.position]),
            precise(r.own.value),
            digits.p_value(r.own.p_value),
            digits.p_value(r.hc3.p_value),
        ]
        + ([precise(r.without.value), digits.p_value(r.without.p_value)] if r.without else [])
        for r in changed[:_MOST_RETESTS]
    ]
    header = [
        "Term",
        "Estimate",
        italic("p"),
        f"{italic('p')} with HC3",
        *when(survival.row, [f"Estimate without row {survival.row}", f"{italic('p')} without it"]),
    ]
    text = message(f.Fragile(tuple(changed), survival.row), result, context.words)
    rest = total - len(changed)
    others = when(
        rest,
        "The other "
        f"{agree(rest, 'significant coefficient passes', counted(rest, 'significant coefficient', True) + ' pass')} "
        "both checks.",
    )
    paragraph = joined(
        title,
        "Not entirely." if rest else "No.",
        text.seen,
        capitalised(text.consequence.rstrip(".")) + f" ({reference(key)}).",
        others,
        context.once(text.remedy, text.remedy),
    )
    return [Paragraph(paragraph), Table(key, f"Conclusions of {model.name} that change.", header, rows)]


def _masked(result: ModelResult) -> list[Block]:
    if not result.survival or not (masked := result.survival.masked):
        return []
    names = listed([code(result.model.design.names[retest.position]) for retest in masked], 4)
    text = f"Without row {result.survival.row}, {names} would become significant, so the lack of evidence for "
    return [Paragraph(text + f"{agree(len(masked), 'it', 'them')} rests on that one row.")]
