"""Whether a model's conclusions survive HC3 errors and the loss of its most influential row."""

from reportgen.document import Block, Paragraph, Table, bold, code, italic, once, reference
from reportgen.result import findings as f
from reportgen.result.checks import Survival
from reportgen.result.model import Model
from reportgen.sections.context import Context, joined, key_of
from reportgen.wording.digits import p_value, precise
from reportgen.wording.findings import message
from reportgen.wording.grammar import agree, counted, listed, number_word, when

_MOST_RETESTS = 8
_QUESTION = bold("Does the conclusion survive?")


def survival_blocks(model: Model, context: Context) -> list[Block]:
    """On the significant coefficients, and on any that one row keeps from being so."""
    if not (survival := model.survival):
        return []
    blocks = _changes(survival, model, context) if survival.changed else _no_change(survival, model)
    if survival.masked:
        names, which = listed([code(r.name) for r in survival.masked], 4), agree(len(survival.masked), "it", "them")
        text = f"Without row {survival.row}, {names} would become significant, so the lack of evidence for {which}"
        blocks.append(Paragraph(f"{text} rests on that one row."))
    return blocks


def _no_change(survival: Survival, model: Model) -> list[Block]:
    checks = when(survival.has_hc3_check, ["with HC3 standard errors"])
    checks += when(survival.row, [f"without row {survival.row}, the most influential"])
    if not (survival.significant and checks):
        return []
    several = "Both" if survival.significant == 2 else f"All {number_word(survival.significant)}"
    who = agree(survival.significant, "The significant coefficient stays", f"{several} significant coefficients stay")
    is_serial = any(isinstance(finding.facts, f.SerialCorrelation) for finding in model.findings)
    answer = "These checks cannot say, as they ignore the correlated residuals." if is_serial else "Yes."
    return [Paragraph(f"{_QUESTION} {answer} {who} significant {listed(checks)}.")]


def _changes(survival: Survival, model: Model, context: Context) -> list[Block]:
    key, rest, rows = key_of(model, "survival"), survival.significant - len(survival.changed), []
    for retest in survival.changed[:_MOST_RETESTS]:
        own, without = retest.own, retest.without
        rows.append([code(retest.name), precise(own.value), p_value(own.p_value), p_value(retest.hc3.p_value)])
        rows[-1] += [precise(without.value), p_value(without.p_value)] if without else []
    header = ["Term", "Estimate", italic("p"), f"{italic('p')} with HC3"]
    header += when(survival.row, [f"Estimate without row {survival.row}", f"{italic('p')} without it"])
    text = message(f.Fragile(survival.changed, survival.row), model, context.words)
    passing = agree(rest, "significant coefficient passes", counted(rest, "significant coefficient", True) + " pass")
    paragraph = joined(
        _QUESTION,
        "Not entirely." if rest else "No.",
        text.seen,
        f"{text.consequence.rstrip('.')} ({reference(key)}).",
        when(rest, f"The other {passing} both checks."),
        once(text.remedy),
    )
    return [Paragraph(paragraph), Table(key, f"Conclusions of {model.name} that change.", header, rows)]
