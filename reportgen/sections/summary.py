"""Page one: what was found, how well it predicts, the caveats that matter, and the cross-check."""

import math

from reportgen.analysis.findings import Finding
from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions.readings import Reading, importance
from reportgen.document import Block, Figure, Items, Paragraph, Section, bold, code, reference
from reportgen.sections.context import Context, joined
from reportgen.sections.cross_check import verdict
from reportgen.sections.fit_figures import fit_figure
from reportgen.sections.markdown import note_blocks
from reportgen.wording import whole_model
from reportgen.wording.findings import message
from reportgen.wording.grammar import agree, counted, listed, when
from reportgen.wording.interpretation import Interpreter

_MOST_CAVEATS = 3


def summary(context: Context) -> Section:
    blocks: list[Block] = []
    if not context.analysis.agrees:
        blocks.append(Paragraph(f"{bold('Do not rely on this report.')} {verdict(context)}", "alert"))
    first, *others = context.featured
    subject = _main_reading(first)
    blocks.append(Paragraph(joined(_scope(context), *_headline(first, subject, context))))
    for other in others:
        same = next((r for r in other.readings if subject and r.subject == subject.subject), None)
        blocks.append(
            Paragraph(joined(_introduce(other, context), *_headline(other, same or _main_reading(other), context)))
        )
    if caveats := _caveats(context):
        blocks += [
            Paragraph(f"{agree(len(caveats), 'One caveat matters', 'These caveats matter')} most:", "lead-in"),
            Items(caveats),
        ]
    if context.analysis.agrees:
        blocks.append(Paragraph(verdict(context)))
    if figure := fit_figure(first, context):
        blocks.append(
            Figure(
                "main",
                when(len(context.results) > 1, f"({first.model.name}) ") + figure.caption,
                figure.panels,
            )
        )
    return Section("summary", "Summary", blocks, "plain")


def introduction(context: Context) -> Section | None:
    blocks = note_blocks(context.spec.note)
    return Section("introduction", "Introduction", blocks) if blocks else None


def _scope(context: Context) -> str:
    model, words, total = context.results[0].model, context.words, len(context.results)
    rows = counted(model.fit.n, words.one)
    if total == 1:
        return f"The model {code(model.formula.text)} is fitted to {rows}."
    first = f"The first, {code(model.formula.text)}, uses {rows}{_preferred(context.results[0], context)}."
    return f"This report fits {counted(total, 'model', True)}. {first}"


def _main_reading(result: ModelResult) -> Reading | None:
    def weight(reading: Reading) -> float:
        return importance(result.model, result.model.design.positions_with(reading.column))

    return max(result.readings, key=lambda reading: (reading.is_clear, weight(reading)), default=None)


def _headline(result: ModelResult, reading: Reading | None, context: Context) -> list[str]:
    words = context.words
    found = whole_model.intercept(result.model, words) if not result.model.formula.terms else []
    if reading:
        interpreter = Interpreter(result, words)
        opening = interpreter.sentences(reading)[: 3 if reading.shape == "curve" else 1]
        found = list(dict.fromkeys(opening + interpreter.cautions(reading) + interpreter.interaction(reading)))
    found += whole_model.explained(result, words)
    outcome = words.outcome(result.model.formula.response)
    if result.validation and math.isfinite(error := result.validation.cv_rmse) and not outcome.log_base:
        found.append(f"In cross-validation its typical error is {outcome.spoken.difference(error * outcome.scale)}.")
    return found


def _introduce(result: ModelResult, context: Context) -> str:
    model, first = result.model, context.results[0].model
    added = [name for name in model.formula.predictors if name not in first.formula.predictors]
    extends = (
        added
        and set(first.formula.terms) <= set(model.formula.terms)
        and first.formula.response == model.formula.response
    )
    how = (
        f"is {code(model.formula.text)}"
        if len(model.formula.text) < 70
        else f"has {counted(len(model.formula.predictors), 'predictor', True)}"
    )
    if extends and len(model.formula.terms) == len(first.formula.terms) + len(added):
        names = listed([context.words.of(name).the for name in added])
        how = f"adds {names if len(added) < 3 else counted(len(added), 'predictor', True)}"
    return f"{model.name} {how}{_preferred(result, context)}."


def _preferred(result: ModelResult, context: Context) -> str:
    won = next((preference for preference in context.analysis.preferences if preference.choice is result), None)
    if not won:
        return ""
    rivals = [other.model.name for other in won.candidates if other is not result]
    among = when(len(won.candidates) < len(context.results), f" over {listed(rivals, 3)}")
    return f" and is the one to prefer{among}" + when(context.shows("comparison"), f" ({reference('comparison')})")


def _caveats(context: Context) -> list[str]:
    """The top warnings, one of each kind."""
    found = [
        (f, result) for result in context.results for f in context.analysis.findings(result) if f.severity == "warning"
    ]
    found.sort(key=lambda pair: (pair[0].rank, pair[1] not in context.featured))
    kinds: dict[str, list[tuple[Finding, ModelResult]]] = {}
    for finding, result in found:
        kinds.setdefault(finding.facts.code, []).append((finding, result))
    caveats = []
    for (finding, result), *others in list(kinds.values())[:_MOST_CAVEATS]:
        text = message(finding.facts, result, context.words)
        also = [
            other.model.name for other in context.results if other is not result and any(other is r for _, r in others)
        ]
        where = f" ({result.model.name}{when(also, '; also ')}{listed(also, 2)})" if len(context.results) > 1 else ""
        stop = "" if text.headline.endswith("?") and not where else "."
        caveats.append(f"{bold(text.headline)}{where}{stop} {text.seen} {text.consequence}")
    return caveats
