"""Sentences on the predictions, changes and tests that were asked for."""

from collections.abc import Collection

from reportgen.document import code
from reportgen.result.model import Model
from reportgen.result.readings import Case, Change, JointTest, Prediction
from reportgen.wording.differences import difference, f_clause, spans
from reportgen.wording.grammar import agree, capitalised, listed, when
from reportgen.wording.interpretation import setting
from reportgen.wording.standard_errors import why_no_test
from reportgen.wording.vocabulary import Vocabulary


def answers(model: Model, words: Vocabulary) -> list[list[str]]:
    """The sentences on each answer."""
    return [
        *(_prediction(model, one, words) + _defaults(model, one.given, words) for one in model.answers.predictions),
        *(_change(model, one, words) for one in model.answers.changes),
        *([_joint_test(model, one, words)] for one in model.answers.tests),
    ]


def _case(case: Case, words: Vocabulary) -> str:
    pairs = ((words.of(name), value) for name, value in case.items())
    return listed([f"{quantity.the} {quantity.verb} {quantity.value(value)}" for quantity, value in pairs])


def _defaults(model: Model, given: Collection[str], words: Vocabulary) -> list[str]:
    held = [
        f"{words.of(name).the} at {setting(model, words, name, predictor.typical, named=False)}"
        for name, predictor in model.predictors.items()
        if name not in given
    ]
    which = agree(
        len(held),
        "The predictor that is not given is held at its mean or reference level",
        "Predictors that are not given are held at their means or reference levels",
    )
    return when(held, [f"{which}: {listed(held, 8)}."])


def _prediction(model: Model, answer: Prediction, words: Vocabulary) -> list[str]:
    outcome, level, mean = words.outcome(model), words.level(model), answer.mean
    where = f"where {_case(answer.given, words)}" if answer.given else "for a typical case"
    if not mean.is_defined:
        return [f"The model cannot predict {where}: no rows tell that combination apart."]
    value, for_mean, for_one = spans(outcome, mean.value, (mean.low, mean.high), (answer.low, answer.high))
    text = [capitalised(f"{where}, the predicted {outcome.spoken.name} {outcome.spoken.verb} {value}.")]
    if for_mean and outcome.is_probability:
        text.append(f"Its {level} confidence interval is {for_mean}.")
        text += when(answer.is_impossible, ["No probability can be that, so the straight line fails here."])
    elif for_mean:
        centre = "fitted value" if outcome.log_offset else "geometric mean" if outcome.log_base else "mean"
        weight = when(model.weights and not answer.has_weight, " of average weight")
        text.append(
            f"The {level} confidence interval for the {centre} among all such {words.many} is {for_mean}; "
            f"the {level} prediction interval for a single new {words.one}{weight} is {for_one}."
        )
    return text + when(answer.outside or answer.is_remote, ["This case lies outside the data."])


def _change(model: Model, answer: Change, words: Vocabulary) -> list[str]:
    outcome, design = words.outcome(model), model.design
    start = {name: predictor.typical for name, predictor in model.predictors.items()} | dict(answer.start)
    moved = {name: value for name, value in answer.end.items() if name in start and value != start[name]}
    if not moved or not answer.estimate.is_defined:
        return ["The model cannot tell the two cases apart."]
    moves = [
        f"{_case({name: value}, words)} rather than {setting(model, words, name, start[name])}"
        for name, value in moved.items()
    ]
    same = {name: value for name, value in answer.end.items() if value == start.get(name)}
    shared = when(same, f" and {_case(same, words)} in both cases")
    rest = when(model.predictors.keys() - answer.end.keys(), ", with the other predictors held fixed")
    subject = code(f"1 + {outcome.spoken.symbol}") if outcome.log_offset else outcome.spoken.name
    size = difference(outcome, answer.estimate, words.level(model))
    sentence = f"Where {listed(moves)}{shared}{rest}, the predicted {subject} {outcome.spoken.verb} {size}."
    # Where the others are held matters only if they interact with what changes.
    terms = [term for name in moved.keys() & model.predictors.keys() for term in design.terms_with(name)]
    return [sentence, *when(not all(map(design.stands_alone, terms)), _defaults(model, answer.end, words))]


def _joint_test(model: Model, answer: JointTest, words: Vocabulary) -> str:
    terms, test = listed([code(term) for term in answer.terms]), answer.test
    if not test.is_defined:
        return (
            f"This fit allows no test of the hypothesis that the coefficients of {terms} are zero{why_no_test(test)}."
        )
    verb = {1: "is", 2: "are both"}.get(test.df, "are all")
    claim = f"the {agree(test.df, 'coefficient', 'coefficients')} of {terms} {verb} zero"
    verdict = "rejected" if test.is_significant else "not rejected"
    return f"The hypothesis that {claim} is {verdict} at the {words.test_level(model)} level ({f_clause(test)})."
