"""Page one: what was found, how well it predicts, the caveats that matter, and the cross-check."""

import math

from reportgen.document import Block, Figure, Items, Paragraph, Section, bold, code, reference
from reportgen.result.findings import Finding, Fragile
from reportgen.result.model import Model
from reportgen.result.readings import Reading
from reportgen.sections.context import Context, joined
from reportgen.sections.cross_check import verdict
from reportgen.sections.fit_figures import fit_figure
from reportgen.sections.markdown import note_blocks
from reportgen.wording import whole_model
from reportgen.wording.findings import message
from reportgen.wording.grammar import agree, counted, listed, when
from reportgen.wording.interpretation import Interpreter
from reportgen.wording.message import Message

_MOST_CAVEATS = 3
_SHORT_FORMULA = 70  # letters


def summary(context: Context) -> list[Section]:
    """The featured models, each on the same predictor if it has it."""
    result = context.result
    first, *others = result.featured
    main, blocks = first.readings.main, list[Block]()
    if not result.agrees:
        blocks.append(Paragraph(f"{bold('Do not rely on this report.')} {verdict(context)}", "alert"))
    blocks.append(Paragraph(joined(_scope(context), *_headline(first, main, context))))
    for other in others:
        same = next((reading for reading in other.readings.chosen if main and reading.subject == main.subject), None)
        sentences = _headline(other, same or other.readings.main, context)
        blocks.append(Paragraph(joined(_introduce(other, context), *sentences)))
    if caveats := _caveats(context):
        lead = f"{agree(len(caveats), 'One caveat matters', 'These caveats matter')} most:"
        blocks += [Paragraph(lead, "lead-in"), Items(caveats)]
    if result.agrees:
        blocks.append(Paragraph(verdict(context)))
    for figure in fit_figure(first, context):
        blocks.append(Figure("main", when(len(context.models) > 1, f"({first.name}) ") + figure.caption, figure.panels))
    return [Section("summary", "Summary", blocks, "plain")]


def introduction(context: Context) -> list[Section]:
    """The user's own note."""
    blocks = note_blocks(context.spec.note)
    return when(blocks, [Section("introduction", "Introduction", blocks)])


def _scope(context: Context) -> str:
    model, total = context.models[0], len(context.models)
    rows = counted(model.fit.n, context.words.one)
    if total == 1:
        return f"The model {code(model.formula.text)} is fitted to {rows}."
    first = f"The first, {code(model.formula.text)}, uses {rows}{_preferred(model, context)}."
    return f"This report fits {counted(total, 'model', True)}. {first}"


def _headline(model: Model, reading: Reading | None, context: Context) -> list[str]:
    words, outcome = context.words, context.words.outcome(model)
    found = when(model.readings.intercept == "mean", whole_model.intercept(model, words))
    if reading:
        interpreter = Interpreter(model, words)
        opening = interpreter.sentences(reading)[: 3 if reading.shape == "curve" else 1]
        found = list(dict.fromkeys(opening + interpreter.cautions(reading) + interpreter.interaction(reading)))
    found += whole_model.explained(model, words)
    if model.validation and math.isfinite(error := model.validation.cv_rmse) and not outcome.log_base:
        found.append(f"In cross-validation its typical error is {outcome.spoken.difference(error * outcome.scale)}.")
    return found


def _introduce(model: Model, context: Context) -> str:
    formula, first = model.formula, context.models[0].formula
    added = [name for name in formula.predictors if name not in first.predictors]
    extends = set(first.terms) <= set(formula.terms) and first.response == formula.response
    if added and extends and len(formula.terms) == len(first.terms) + len(added):
        names = listed([context.words.of(name).the for name in added])
        how = f"adds {names if len(added) < 3 else counted(len(added), 'predictor', True)}"
    elif len(formula.text) < _SHORT_FORMULA:
        how = f"is {code(formula.text)}"
    else:
        how = f"has {counted(len(formula.predictors), 'predictor', True)}"
    return f"{model.name} {how}{_preferred(model, context)}."


def _preferred(model: Model, context: Context) -> str:
    won = [one for one in context.result.comparison.preferences if one.choice == model.name]
    if not won:
        return ""
    beaten = {name for one in won for name in one.candidates} - {model.name}
    rivals = [other.name for other in context.models if other.name in beaten]
    among = when(len(rivals) + 1 < len(context.models), f" over {listed(rivals, 3)}")
    return f" and is the one to prefer{among}" + when(context.shows("comparison"), f" ({reference('comparison')})")


def _caveats(context: Context) -> list[str]:
    """The top warnings and any fragile conclusion: one of each kind, and that of a featured model if one has it."""
    warnings = [pair for pair in context.result.findings if pair[0].is_caveat]
    kinds: dict[str, list[tuple[Finding, Model]]] = {}
    for finding, model in sorted(warnings, key=lambda pair: (pair[0].rank, pair[1] not in context.result.featured)):
        kinds.setdefault(finding.facts.code, []).append((finding, model))
    caveats = []
    shown = [
        found for place, (kind, found) in enumerate(kinds.items()) if place < _MOST_CAVEATS or kind == Fragile.code
    ]
    for (finding, model), *others in shown:
        text = message(finding.facts, model, context.words)
        sharing = {other for one, other in others if _is_the_same(one, finding, text, other, context)} - {model}
        also = [other.name for other in context.models if other in sharing]
        where = when(len(context.models) > 1, f" ({model.name}{when(also, '; also ')}{listed(also, 2)})")
        stop = when(where or not text.headline.endswith("?"), ".")
        caveats.append(f"{bold(text.headline)}{where}{stop} {text.seen} {text.consequence}")
    return caveats


def _is_the_same(other: Finding, finding: Finding, text: Message, model: Model, context: Context) -> bool:
    """Whether another model's finding says the same, so that the sentence is true of that model too."""
    return other.rows == finding.rows and message(other.facts, model, context.words).seen == text.seen
