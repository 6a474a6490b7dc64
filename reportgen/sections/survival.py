"""Whether a model's conclusions survive HC3 errors and the loss of its most influential row."""

from reportgen.document import Block, Paragraph, Table, bold, code, italic, reference
from reportgen.result import findings as f
from reportgen.result.causes import GroupedRows, InfluentialRows, LoneSupport, SerialCorrelation
from reportgen.result.checks import Survival
from reportgen.result.model import Model
from reportgen.sections.context import Context, joined, key_of
from reportgen.wording.digits import p_value, precise
from reportgen.wording.findings import message
from reportgen.wording.grammar import agree, counted, listed, number_word, when

_MOST_RETESTS = 8
_QUESTION = bold("Does the conclusion survive?")


def survival_blocks(model: Model, context: Context) -> list[Block]:
    """On the significant terms, and on any that one row keeps from being so."""
    if not (survival := model.survival):
        return []
    for lone in (finding.facts for finding in model.findings if isinstance(finding.facts, LoneSupport)):
        without = f"Without {context.words.row(lone.row)} there is no slope for {code(lone.column)} at all."
        return [Paragraph(f"{_QUESTION} No. {without}")]
    blocks = _changes(survival, model, context) if survival.changed else _no_change(survival, model, context)
    if survival.masked:
        names, which = listed([code(r.name) for r in survival.masked], 4), agree(len(survival.masked), "it", "them")
        row = context.words.row(survival.row or 0)
        text = f"Without {row}, {names} would become significant, so the lack of evidence for {which}"
        blocks.append(Paragraph(f"{text} rests on that one row."))
    return blocks


def _no_change(survival: Survival, model: Model, context: Context) -> list[Block]:
    checks = when(survival.has_hc3_check, ["with HC3 standard errors"])
    checks += when(survival.row, [f"without {context.words.row(survival.row or 0)}, the most influential"])
    if not (survival.significant and checks):
        return []
    several = "Both" if survival.significant == 2 else f"All {number_word(survival.significant)}"
    who = agree(survival.significant, "The significant term stays", f"{several} significant terms stay")
    answer = "Yes."
    if any(isinstance(finding.facts, SerialCorrelation | GroupedRows) for finding in model.findings):
        answer = "These checks cannot say, as they ignore the correlated residuals."
    elif any(isinstance(finding.facts, InfluentialRows) for finding in model.findings):
        answer = "Its significance does, though its size is in doubt."
    elif turned := [t.column for finding in model.findings if finding.remedy for t in finding.remedy.turned]:
        names = listed([code(name) for name in dict.fromkeys(turned)], 3)
        answer = f"It passes these checks, but the verdict on {names} depends on the findings above."
    return [Paragraph(f"{_QUESTION} {answer} {who} significant {listed(checks)}.")]


def _changes(survival: Survival, model: Model, context: Context) -> list[Block]:
    key, rest, rows = key_of(model, "survival"), survival.significant - len(survival.changed), []
    for retest in survival.changed[:_MOST_RETESTS]:
        own, without = retest.own, retest.without
        rows.append([code(retest.name), precise(own.value), p_value(own.p_value), p_value(retest.hc3.p_value)])
        rows[-1] += [precise(without.value), p_value(without.p_value)] if without else []
    header = ["Term", "Estimate", italic("p"), f"{italic('p')} with HC3"]
    header += when(
        survival.row, [f"Estimate without {context.words.row(survival.row or 0)}", f"{italic('p')} without it"]
    )
    text = message(f.Fragile(survival.changed, survival.row), model, context.words)
    passing = agree(rest, "significant term passes", counted(rest, "significant term", True) + " pass")
    paragraph = joined(
        _QUESTION,
        "Not entirely." if rest else "No.",
        text.seen,
        f"{text.consequence.rstrip('.')} ({reference(key)}).",
        when(rest, f"The other {passing} both checks."),
    )
    return [Paragraph(paragraph), Table(key, f"Conclusions of {model.name} that change.", header, rows)]
