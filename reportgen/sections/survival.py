"""Whether a model's conclusions survive HC3 errors and the loss of its most influential row."""

from reportgen.analysis import findings as f
from reportgen.analysis.model import ModelResult
from reportgen.document import Block, Paragraph, Table, bold, code, italic, reference
from reportgen.sections.context import Context, joined
from reportgen.wording import digits
from reportgen.wording.digits import precise
from reportgen.wording.findings import message
from reportgen.wording.grammar import agree, capitalised, counted, listed, number_word, when

_MOST_RETESTS = 8


def survival_blocks(result: ModelResult, context: Context) -> list[Block]:
    return _significant(result, context) + _masked(result)


def _significant(result: ModelResult, context: Context) -> list[Block]:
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
        is_serial = any(isinstance(x.facts, f.SerialCorrelation) for x in context.analysis.own_findings[result])
        answer = "These checks cannot say, as they ignore the correlated residuals." if is_serial else "Yes."
        return [Paragraph(f"{title} {answer} {who} significant {listed(tests)}.")] if tests else []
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
