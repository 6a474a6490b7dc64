"""Checking a model: its findings, its tests and its unusual rows."""

import numpy as np

from reportgen.analysis import findings as f
from reportgen.analysis.checking.residual_checks import EVIDENCE, time_column
from reportgen.analysis.model import ModelResult
from reportgen.document import Block, Items, Paragraph, Table, bold, italic
from reportgen.regression.normality import MOST_FOR_SHAPIRO_WILK
from reportgen.sections.context import Context, joined, sample_note
from reportgen.sections.residual_figures import residual_figures
from reportgen.sections.survival import survival_blocks
from reportgen.wording import digits
from reportgen.wording.digits import NBSP, fixed, precise
from reportgen.wording.findings import message
from reportgen.wording.grammar import counted, listed, mid_sentence, when

_UNUSUAL_ROWS = 3
_TOLD_ELSEWHERE = (f.Flipped, f.DescentShort, f.Fragile)


def checks(result: ModelResult, context: Context) -> list[Block]:
    model, detailed = result.model, context.shows("diagnostics") and not result.model.fit.is_perfect
    blocks: list[Block] = _findings(result, context)
    if detailed:
        blocks += residual_figures(result, context) if model.fit.df > 1 else []
        blocks.append(Paragraph(_tests(result, context)))
        if context.in_full(result) and model.fit.df > 1:
            blocks.append(_unusual_rows(result, context))
    return blocks + survival_blocks(result, context)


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
    # Where a test rejects but the size is too small for a finding, "no sign" would contradict the test.
    tests = result.diagnostics
    signs = (
        (f.Curvature, tests.reset),
        (f.HeavyTails, tests.shapiro_wilk),
        (f.UnequalSpread, tests.white),
        (f.UnequalSpread, tests.breusch_pagan),
    )
    found |= {kind for kind, test in signs if test.p_value < EVIDENCE}
    absent = [name for kind, name in kinds.items() if kind not in found]
    fit, blocks = result.model.fit, list[Block]([Items(items)] if items else [])
    if absent and not fit.is_perfect:
        weak = when(fit.n < 50, f" With only {counted(fit.n, 'row')}, they could miss a real problem.")
        clear = f"The checks found no clear sign of {listed(absent, word='or')}.{weak}"
        blocks.append(Paragraph(clear if fit.df >= 3 else "There are too few rows to check the model’s assumptions."))
    return blocks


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
        sample_note(min(MOST_FOR_SHAPIRO_WILK, model.sample.random), model.fit.n, "Shapiro–Wilk uses"),
        sample_note(model.sample.random, model.fit.n, "White’s test and the sizes of curvature and spread use"),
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
