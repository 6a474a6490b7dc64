"""Words for findings about the data."""

from reportgen.document import code
from reportgen.result import findings as f
from reportgen.result.model import Model
from reportgen.result.readings import Prediction
from reportgen.wording import digits
from reportgen.wording.grammar import agree, capitalised, counted, listed, number_word, when
from reportgen.wording.message import Message, message
from reportgen.wording.vocabulary import Vocabulary, as_key, typed


@message.register
def _dropped_rows(facts: f.DroppedRows, model: Model, words: Vocabulary) -> Message:
    worst = next(iter(model.rows.missing_by_column))
    can_refit = worst in model.predictors and len(model.predictors) > 1
    return Message(
        "Many rows left out",
        f"{counted(model.rows.missing, 'row')} ({digits.percent(facts.share)}) lack a value that the model needs, "
        f"most often {code(worst)}.",
        "The results describe the complete rows, which may differ from the rest.",
        f"Refit without {code(worst)} and compare." if can_refit else "Find out why they are missing.",
    )


@message.register
def _code_as_number(facts: f.CodeAsNumber, model: Model, words: Vocabulary) -> Message:
    why = "its name suggests a code"
    if facts.gain:
        why = f"treating it as a category would account for {digits.percent(facts.gain)} of the residual variation"
    line = code(f"columns: {{{as_key(facts.column)}: {{type: category}}}}")
    return Message(
        "A category used as a number?",
        f"{code(facts.column)} takes only {number_word(facts.distinct)} whole values, and {why}.",
        "One slope assumes that its values are in order and that equal steps mean the same.",
        f"Try {line}.",
    )


@message.register
def _pile_up(facts: f.PileUp, model: Model, words: Vocabulary) -> Message:
    quantity, among = words.of(facts.column), when(model.rows.in_memory.is_sample, " in the sample")
    end, limit, sign = ("highest", "cap", "<") if facts.at_top else ("lowest", "floor", ">")
    line = code(f"filter: {typed(facts.column)} {sign} {facts.value:.15g}")
    return Message(
        f"Values piled at a {limit}",
        f"{capitalised(counted(facts.count, words.one))}{among} have exactly the {end} {quantity.name}, "
        f"{quantity.value(facts.value)}, which suggests a {limit}.",
        "If the true values lie beyond it, the slopes are probably too flat.",
        f"See how much they matter with {line}, though only a censored regression corrects for it.",
    )


@message.register
def _extrapolation(facts: f.Extrapolation, model: Model, words: Vocabulary) -> Message:
    cases, reasons = facts.cases, []
    for name in dict.fromkeys(name for case in cases for name in case.outside):
        quantity, predictor = words.of(name), model.predictors[name]
        ends = f"from {quantity.value(predictor.low)} to {quantity.value(predictor.high)}"
        reasons.append(f"{quantity.the} runs only {ends}")
    if any(isinstance(case, Prediction) and case.is_remote for case in cases):
        reasons.append(f"no {words.one} has such a combination of values")
    return Message(
        "Extrapolation",
        f"{capitalised(counted(len(cases), 'requested case', True))} {agree(len(cases), 'lies', 'lie')} "
        f"outside the data: {listed(reasons, 3)}.",
        "That takes it on trust that the model still holds there, which the data cannot show.",
    )
