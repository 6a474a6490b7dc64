"""Words for findings about the data."""

from reportgen.document import code
from reportgen.result import findings as f
from reportgen.result.causes import ImpossibleValues
from reportgen.result.model import Model
from reportgen.result.readings import Prediction
from reportgen.wording import digits
from reportgen.wording.grammar import agree, capitalised, counted, listed, number_word, when
from reportgen.wording.message import Message, message
from reportgen.wording.vocabulary import Vocabulary


@message.register
def _dropped_rows(facts: f.DroppedRows, model: Model, words: Vocabulary) -> Message:
    worst = next(iter(model.rows.missing_by_column))
    return Message(
        "Many rows left out",
        f"{counted(model.rows.missing, 'row')} ({digits.percent(facts.share)}) lack a value that the model needs, "
        f"most often {code(worst)}.",
        "The results describe the complete rows, which may differ from the rest.",
    )


@message.register
def _pile_up(facts: f.PileUp, model: Model, words: Vocabulary) -> Message:
    quantity, among = words.of(facts.column), when(model.rows.in_memory.is_sample, " in the sample")
    end, limit = ("highest", "cap") if facts.at_top else ("lowest", "floor")
    return Message(
        f"Values piled at a {limit}",
        f"{capitalised(counted(facts.count, words.one))}{among} have exactly the {end} {quantity.name}, "
        f"{quantity.value(facts.value)}, which suggests a {limit}.",
        "If the true values lie beyond it, the slopes are probably too flat.",
        "Only a censored regression corrects for that.",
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


@message.register
def _impossible_values(facts: ImpossibleValues, model: Model, words: Vocabulary) -> Message:
    name = words.of(model.formula.response).the
    where = "outside 0 to 1" if facts.response in ("binary", "share") else "below zero"
    nature, method = {
        "binary": ("is either 0 or 1", "Logistic regression is made for such a response."),
        "share": ("always lies between 0 and 1", "Logistic regression keeps a share within its bounds."),
        "count": ("is a whole number and never negative", "If it is a count, Poisson regression is made for it."),
        "amount": ("is never negative", ""),
    }[facts.response]
    if not facts.count:
        seen = f"The response, {name}, {nature}."
        return Message("A yes-or-no response", seen, "Its residuals cannot be normal, or equally spread.", method)
    among = f"{digits.count(facts.among)} fitted values" + when(facts.among < model.fit.n, " in the sample")
    seen = (
        f"Of the {among}, {number_word(facts.count)} {agree(facts.count, 'is', 'are')} {where}, though {name} {nature}."
    )
    return Message("Impossible fitted values", seen, "The model cannot be right for such rows.", method)
