"""One section per model."""

from collections.abc import Sequence

from reportgen.document import Block, Items, Paragraph, Section, bold, code, once, plain, reference
from reportgen.formula.expression import spell
from reportgen.result.findings import Flipped
from reportgen.result.model import Model
from reportgen.result.readings import Reading
from reportgen.sections.context import Context, joined, key_of
from reportgen.sections.diagnosis import diagnosis
from reportgen.sections.fit_figures import added_variable_figure, fit_figure, shape_figure
from reportgen.sections.markdown import note_blocks
from reportgen.sections.model_tables import anova_table, answers_table, coefficient_table, equation
from reportgen.wording import whole_model
from reportgen.wording.answers import answers
from reportgen.wording.findings import message
from reportgen.wording.grammar import when
from reportgen.wording.interpretation import Interpreter
from reportgen.wording.message import Message
from reportgen.wording.rows import dropped

_MOST_FLIPS = 2
_MOST_BRIEF_READINGS = 3
_LONGEST_TITLE = 60
_NOT_CAUSES = "These are comparisons within the data; on their own they do not show what changing a predictor would do."


def model_sections(context: Context) -> list[Section]:
    """A model that is shown in full has subsections."""
    return [_section(model, context) for model in context.models]


def _section(model: Model, context: Context) -> Section:
    method = "Weighted least squares" if model.weights else "Least squares"
    blocks: list[Block] = [
        *note_blocks(model.spec.note),
        Paragraph(f"{method} on {code(model.formula.text)} gives", "lead-in"),
        equation(model),
        coefficient_table(model, context),
    ]
    meaning = interpretation(model, context)
    if model.is_in_full:
        meaning += when(model.number > 1, fit_figure(model, context))  # the first one's is on page one
        meaning += [*shape_figure(model, context), *added_variable_figure(model, context), *anova_table(model)]
    asked: list[Block] = [
        *(Paragraph(joined(*one)) for one in answers(model, context.words)),
        *answers_table(model, context),
    ]
    parts: dict[str, Sequence[Block]] = {
        "Interpretation": meaning,
        "Predictions and tests": asked,
        "Checking the model": diagnosis(model, context),
    }
    for index, (title, inner) in enumerate(parts.items()):
        blocks += [Section(key_of(model, f"part-{index}"), title, inner)] if inner and model.is_in_full else inner
    return Section(key_of(model), _title(model, context), blocks)


def _title(model: Model, context: Context) -> str:
    predictors, response = model.formula.predictors, context.words.outcome(model).own.symbol
    on = f"{len(predictors)} predictors" if len(predictors) > 2 else " and ".join(predictors) or "its mean"
    if model.spec.name or len(response + on) >= _LONGEST_TITLE:
        return model.name
    title = f"{model.name}: {response} on {on}"
    own = [f"where {spell(model.rows.filter)}"] if model.rows.filter else []
    own += [f"without {dropped(model.rows.dropped, context.words)}"] if len(model.rows.dropped) else []
    return ", ".join([title, *own]) if len("".join(own)) < _LONGEST_TITLE else f"{title}, on some of the rows"


def interpretation(model: Model, context: Context) -> list[Block]:
    """What the model says of each predictor and as a whole, and why any sign flips."""
    opening, readings, closing = _sentences(model, context)
    closing += when(model.number == 1 and model.pictures.fit, [f"{reference('main')} shows the fit."])
    closing += when(readings, [once(_NOT_CAUSES)])
    blocks: list[Block]
    if len(readings) > 1:
        blocks = [Paragraph(joined(*opening)), Items([joined(*one) for one in readings]), Paragraph(joined(*closing))]
    else:
        blocks = [Paragraph(joined(*opening, *(sentence for one in readings for sentence in one), *closing))]
    for flip in _flips(model, context):
        text = joined(bold(plain(flip.headline) + "."), flip.seen, flip.consequence, once(flip.remedy))
        blocks.append(Paragraph(once(text, flip.headline)))
    return blocks


def plain_sentences(model: Model, context: Context) -> list[str]:
    """The report's sentences on a model, as plain text."""
    opening, readings, closing = _sentences(model, context)
    flips = [flip.text for flip in _flips(model, context)]
    groups = [opening, *readings, closing, flips, *answers(model, context.words)]
    return [plain(sentence) for group in groups for sentence in group]


def _flips(model: Model, context: Context) -> list[Message]:
    flips = [finding.facts for finding in model.findings if isinstance(finding.facts, Flipped)]
    return [message(flip, model, context.words) for flip in flips[:_MOST_FLIPS]]


def _sentences(model: Model, context: Context) -> tuple[list[str], list[list[str]], list[str]]:
    """The opening ones, those on each predictor, and the closing ones."""
    words, readings = context.words, _readings(model, context)
    closing = whole_model.unread(model, len(readings)) + whole_model.intercept(model, words)
    closing += whole_model.explained(model, words) + whole_model.overall(model, words)
    return whole_model.scale_notes(model, words), list(map(Interpreter(model, words).sentences, readings)), closing


def _readings(model: Model, context: Context) -> Sequence[Reading]:
    """A model that is not shown in full reads only a few predictors, those with new terms first."""
    if model.is_in_full:
        return model.readings.chosen
    earlier = context.models[model.number - 2].formula.terms

    def is_old(reading: Reading) -> bool:
        return all(term in earlier for term in model.design.terms_with(reading.column))

    newest = sorted(model.readings.chosen, key=is_old)[:_MOST_BRIEF_READINGS]
    return [reading for reading in model.readings.chosen if reading in newest]
