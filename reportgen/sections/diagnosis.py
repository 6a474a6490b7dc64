"""Checking a model: its findings, its tests and its unusual rows."""

from reportgen.document import Block, Items, Paragraph, Table, bold, italic, once
from reportgen.result import findings as f
from reportgen.result.checks import AllClear, ResidualTests
from reportgen.result.estimates import Test
from reportgen.result.model import Model
from reportgen.result.pictures import Coverage
from reportgen.sections.context import Context, joined, key_of, random_note
from reportgen.sections.residual_figures import residual_figures
from reportgen.sections.survival import survival_blocks
from reportgen.wording import digits
from reportgen.wording.digits import EQUALS, NBSP, fixed, precise
from reportgen.wording.findings import message
from reportgen.wording.grammar import counted, listed, mid_sentence, when

_TOLD_ELSEWHERE = (f.Disagreement, f.Flipped, f.DescentShort, f.Fragile)
_FAULTS = {
    "curvature": "curvature",
    "spread": "unequal spread",
    "tails": "non-normal residuals",
    "influence": "an influential row",
}


def diagnosis(model: Model, context: Context) -> list[Block]:
    """The findings and what survives; between them the plots and tests, unless the spec omits those."""
    blocks: list[Block] = [*_findings(model, context)]
    if model.all_clear and model.all_clear.faults:
        blocks.append(Paragraph(_all_clear(model.all_clear, model.fit.n)))
    if context.shows("diagnostics") and model.residual_tests:
        blocks += [*residual_figures(model, context), Paragraph(_tests(model.residual_tests, model))]
        if model.is_in_full and model.pictures.residuals:
            blocks.append(_unusual_rows(model, context))
    return blocks + survival_blocks(model, context)


def _findings(model: Model, context: Context) -> list[Items]:
    briefs = {}
    for finding in model.findings:
        if not isinstance(finding.facts, _TOLD_ELSEWHERE):
            text = message(finding.facts, model, context.words)
            headline = bold(text.headline + when(text.headline[-1] != "?", "."))
            item = joined(headline, text.seen, text.evidence, once(text.consequence), once(text.remedy))
            briefs[item] = (text.seen, mid_sentence(text.headline.rstrip("?")))
    return when(briefs, [Items(list(briefs), briefs=briefs)])


def _all_clear(clear: AllClear, rows: int) -> str:
    if clear.power == "none":
        return "There are too few rows to check the model’s assumptions."
    weak = when(clear.power == "weak", f" With only {counted(rows, 'row')}, they could miss a real problem.")
    return f"The checks found no clear sign of {listed([_FAULTS[fault] for fault in clear.faults], word='or')}.{weak}"


def _tests(tests: ResidualTests, model: Model) -> str:
    parts = [
        *_test("Breusch–Pagan", "spread", "χ²", tests.breusch_pagan),
        *_test("White" + when(tests.is_white_on_fitted, ", on the fitted values"), "spread", "χ²", tests.white),
        *_test("Shapiro–Wilk", "normality", italic("W"), tests.shapiro_wilk),
        *_test("RESET", "curvature", italic("F"), tests.reset),
    ]
    order = when(not tests.has_time_order, once(", which means something only if the order of the rows does"))
    parts.append(f"Durbin–Watson {fixed(tests.durbin_watson, 2)}{order}")
    by_size = "With this many rows a test can detect departures too small to matter, so the findings go by size."
    return joined(
        f"{bold('Tests.')} {'; '.join(parts)}.",
        random_note(Coverage(tests.shapiro_wilk_rows, 0, model.fit.n), "Shapiro–Wilk uses"),
        random_note(model.rows.in_memory, "White’s test and the sizes of curvature and spread use"),
        when(tests.has_many_rows, once(by_size)),
    )


def _test(name: str, topic: str, letter: str, test: Test) -> list[str]:
    df = when(test.df, f"({test.df}{when(test.df_residual, f',{NBSP}{test.df_residual}')})")
    value = precise(test.statistic) if test.df else fixed(test.statistic, 4)
    clause = f"{name}{once(f' ({topic})', name)} {letter}{df}{EQUALS}{value}, {digits.p_clause(test.p_value)}"
    return when(test.is_defined, [clause])


def _unusual_rows(model: Model, context: Context) -> Table:
    rows = [
        [
            context.words.tag(r.row),
            precise(r.fitted),
            precise(r.residual),
            fixed(r.studentized, 2),
            precise(r.leverage),
            precise(r.cooks_distance),
        ]
        for r in model.unusual_rows
        if r.is_outstanding
    ]
    residual = "Weighted residual" if model.weights else "Residual"
    header = ["Row", "Fitted", residual, "Studentized", "Leverage", "Cook’s distance"]
    meaning = once(
        "An outlier has a large studentized residual; a row with high leverage has unusual predictors; "
        "Cook’s distance measures influence, which takes some of each. The largest of each is listed."
    )
    note = joined(meaning, f"Mean leverage is {digits.significant(model.fit.mean_leverage)}.")
    return Table(key_of(model, "rows"), f"The most unusual rows in {model.name}.", header, rows, note)
