"""One section per model."""

from collections.abc import Sequence

from reportgen.analysis import findings as f
from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions.readings import Reading
from reportgen.document import Block, Items, Paragraph, Section, bold, code, plain, reference
from reportgen.sections.context import Context, joined
from reportgen.sections.diagnosis import checks
from reportgen.sections.fit_figures import added_variable_figure, fit_figure, shape_figures
from reportgen.sections.markdown import note_blocks
from reportgen.sections.model_tables import anova_table, answers_table, coefficient_table, equation
from reportgen.wording import whole_model
from reportgen.wording.findings import message
from reportgen.wording.interpretation import Interpreter

_MOST_FLIPS = 2
_MOST_BRIEF_READINGS = 3


def model_section(result: ModelResult, context: Context) -> Section:
    model, in_full = result.model, context.in_full(result)
    blocks: list[Block | None] = [
        *note_blocks(model.plan.spec.note),
        Paragraph(
            f"{'Weighted least' if model.is_weighted else 'Least'} squares on {code(model.formula.text)} gives",
            "lead-in",
        ),
        equation(model),
        coefficient_table(result, context),
    ]
    pictures: list[Block | None] = []
    if in_full:
        # The first model's main picture is on page one.
        pictures = [
            fit_figure(result, context) if result is not context.results[0] else None,
            *shape_figures(result, context),
        ]
        pictures += [added_variable_figure(result, context), anova_table(result, context)]
    parts: dict[str, Sequence[Block | None]] = {
        "Interpretation": [*_interpretation(result, context), *pictures],
        "Predictions and tests": [
            *(Paragraph(joined(*sentences)) for sentences in _answers(result, context)),
            answers_table(result, context),
        ],
        "Checking the model": checks(result, context),
    }
    for index, (title, inner) in enumerate(parts.items()):
        own = [block for block in inner if block]
        blocks += [Section(context.key(result, f"part-{index}"), title, own)] if own and in_full else own
    return Section(context.key(result), _title(result, context), [block for block in blocks if block])


def _title(result: ModelResult, context: Context) -> str:
    model = result.model
    if model.plan.spec.name:
        return model.name
    predictors, response = model.formula.predictors, context.words.outcome(model.formula.response).own.symbol
    on = (
        "its mean"
        if not predictors
        else " and ".join(predictors)
        if len(predictors) < 3
        else f"{len(predictors)} predictors"
    )
    return f"{model.name}: {response} on {on}" if len(response + on) < 60 else model.name


def _readings(result: ModelResult, context: Context) -> Sequence[Reading]:
    """Among many models, one that is not featured reads only a few predictors, those with new terms first."""
    if context.in_full(result):
        return result.readings
    model, earlier = result.model, context.results[context.results.index(result) - 1].model

    def is_old(reading: Reading) -> bool:
        return all(term in earlier.formula.terms for term in model.design.terms_with(reading.column))

    chosen = sorted(result.readings, key=is_old)[:_MOST_BRIEF_READINGS]
    return [reading for reading in result.readings if reading in chosen]


def _parts(result: ModelResult, context: Context) -> tuple[list[str], list[list[str]], list[str]]:
    """The opening sentences, those on each predictor, and the closing ones."""
    model, words = result.model, context.words
    readings, interpreter = _readings(result, context), Interpreter(result, words)
    closing = whole_model.unread(result, len(readings)) + whole_model.intercept(model, words)
    closing += whole_model.explained(result, words) + whole_model.overall(result, words)
    return whole_model.scale_notes(model, words), [interpreter.sentences(reading) for reading in readings], closing


def _interpretation(result: ModelResult, context: Context) -> list[Block]:
    opening, readings, closing = _parts(result, context)
    opening = [sentence for sentence in opening if context.first_time(sentence)]
    closing = [sentence for sentence in closing if "intercept only" not in sentence or context.first_time(sentence)]
    if result is context.results[0] and result.readings:
        closing.append(f"{reference('main')} shows the fit.")
    if readings:
        closing.append(
            context.once(
                "cause",
                "These are comparisons within the data; "
                "on their own they do not show what changing a predictor would do.",
            )
        )
    if len(readings) > 1:
        blocks: list[Block] = [Paragraph(joined(*opening))] if opening else []
        blocks += [Items([joined(*sentences) for sentences in readings]), Paragraph(joined(*closing))]
    else:
        blocks = [Paragraph(joined(*opening, *(s for sentences in readings for s in sentences), *closing))]
    flips = (message(f.Flipped(flip), result, context.words) for flip in result.sign_flips[:_MOST_FLIPS])
    for text in (text for text in flips if context.first_time(text.headline)):
        blocks.append(
            Paragraph(
                joined(
                    bold(plain(text.headline) + "."),
                    text.seen,
                    text.consequence,
                    context.once(text.remedy, text.remedy),
                )
            )
        )
    return blocks


def _answers(result: ModelResult, context: Context) -> list[list[str]]:
    model, words, answers = result.model, context.words, result.answers
    found = [
        whole_model.prediction(model, one, words) + whole_model.defaults(model, set(one.given), words)
        for one in answers.predictions
    ]
    for change in answers.changes:
        moved = {name for name, value in change.end.items() if value != change.start.get(name)}
        # Where the others are held matters only for those that interact with what changes.
        matters = any(
            not model.design.stands_alone(term)
            for name in moved & set(model.typical)
            for term in model.design.terms_with(name)
        )
        found.append(
            whole_model.change(model, change, words)
            + (whole_model.defaults(model, set(change.end), words) if matters else [])
        )
    return found + [[whole_model.joint_test(test, words)] for test in answers.tests]


def sentences(result: ModelResult, context: Context) -> list[str]:
    """The report's sentences on a model, as plain text."""
    opening, readings, closing = _parts(result, context)
    flips = [message(f.Flipped(flip), result, context.words).text for flip in result.sign_flips[:_MOST_FLIPS]]
    groups = [opening, *readings, closing, flips, *_answers(result, context)]
    return [plain(sentence) for group in groups for sentence in group]
