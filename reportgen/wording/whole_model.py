"""Sentences on a model as a whole: its scale, its intercept, how well it fits, and the answers that were asked for."""

import math
from collections.abc import Mapping

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions.answers import Change, JointTest, Prediction
from reportgen.analysis.questions.readings import intercept_is_within_data
from reportgen.document import code, italic, sup
from reportgen.formula.expression import LEARNING, Binary, Call, Expression, is_condition, spell
from reportgen.wording import digits
from reportgen.wording.differences import amount, f_clause, interval, spans
from reportgen.wording.digits import NBSP
from reportgen.wording.grammar import agree, capitalised, counted, listed, number_word, when
from reportgen.wording.interpretation import setting
from reportgen.wording.vocabulary import Vocabulary

R_SQUARED = italic("R") + sup("2")


def scale_notes(model: Fitted, words: Vocabulary) -> list[str]:
    outcome, weights = words.outcome(model.formula.response), model.plan.selection.weights
    notes, shifted = [], when(outcome.log_offset, f" of {code('1 + ' + outcome.spoken.symbol)}")
    if outcome.log_base and model.formula.terms:
        notes.append(
            f"The response is a logarithm, so differences are percentages and averages are geometric means{shifted}."
        )
    if outcome.is_probability:
        notes.append("This is a linear probability model, so its fitted values can stray below 0% or above 100%.")
    if weights:
        notes.append(
            f"Rows are weighted by {code(spell(weights))}, which treats a row of twice the weight as having half the "
            "error variance; averages are weighted too."
        )
    return notes


def explained(result: ModelResult, words: Vocabulary) -> list[str]:
    model, fit = result.model, result.model.fit
    outcome, predictors = words.outcome(model.formula.response), model.formula.predictors
    if fit.is_perfect:
        return [f"The model reproduces {outcome.own.the} exactly in all {digits.count(fit.n)} rows."]
    typical_error = fit.sigma / math.sqrt(fit.factor.weight / fit.n)
    shape = (
        "the line" if len(predictors) == 1 and [r.shape for r in result.readings] == ["step"] else "its fitted value"
    )
    if outcome.log_base:
        factor = digits.significant(outcome.unlogged(typical_error), 3 + (typical_error < 0.02))
        scale = when(outcome.log_offset, f" of {code('1 + ' + outcome.spoken.symbol)}")
        miss = f"is a factor of about {factor} above or below its fitted value{scale}"
    else:
        miss = f"lies about {outcome.spoken.difference(typical_error * outcome.scale)} from {shape}"
    typical = f"a typical {words.one} {miss}"
    if fit.rank == fit.intercept:
        return [capitalised(typical.replace("its fitted value", "that mean")) + "."]
    if not model.design.baselines:
        centred = 1 - fit.rss / float((fit.factor.centred[:, -1] ** 2).sum())
        about_mean = f"it is {digits.fixed(centred, 2)}" if centred >= 0 else "the model fits worse than the mean alone"
        return [
            capitalised(typical) + ".",
            f"With no intercept, {R_SQUARED} ({digits.fixed(fit.r_squared, 2)}) is measured about zero and cannot be "
            f"compared with that of a model that has one; measured about the mean, {about_mean}.",
        ]
    share = 1 - fit.rss / float((fit.factor.centred[:, -1] ** 2).sum())
    first = words.of(predictors[0])
    who = f"together the {number_word(len(predictors))} predictors account"
    if len(predictors) == 1:
        who = f"{first.the} {'account' if first.verb == 'are' else 'accounts'}"
    sentence = capitalised(
        f"{who} for {digits.percent(max(share, 0))} of the variation in {outcome.own.name}, and {typical}."
    )
    uncentred = f"The table’s {R_SQUARED} is higher because, with no intercept, it is measured about zero."
    return [sentence] if fit.intercept else [sentence, uncentred]


def overall(result: ModelResult, words: Vocabulary) -> list[str]:
    model = result.model
    test = model.inference.overall_test
    if not test.is_defined or not model.fit.intercept or len(model.formula.terms) == 1 and test.df > 1:  # noqa: RUF021
        return []
    is_clear = test.p_value < words.alpha
    if test.df == 1:
        estimate = model.inference.coefficients[model.fit.estimated[1]]
        clause = (
            f"{italic('t')}({model.fit.df}){NBSP}={NBSP}{digits.fixed(estimate.statistic, 2)}, "
            f"{digits.p_clause(estimate.p_value)}"
        )
        return [
            f"The association is {'' if is_clear else 'not '}statistically significant at the "
            f"{digits.level(words.alpha)} level ({clause})."
        ]
    verdict = "fits better" if is_clear else "does not fit clearly better"
    robust = "" if model.error_kind == "classical" else "robust "
    return [f"As a whole, the model {verdict} than the mean alone ({robust}{f_clause(test)})."]


def intercept(model: Fitted, words: Vocabulary) -> list[str]:
    if not model.formula.intercept:
        return (
            []
            if model.design.baselines
            else ["The model has no intercept: its fitted value is forced to zero where every term is zero."]
        )
    outcome, estimate = words.outcome(model.formula.response), model.inference.coefficients[0]
    value, bounds = spans(outcome, estimate.value, (estimate.low, estimate.high))
    bounds = f" ({words.level}{NBSP}CI {bounds})" if bounds else ""
    centre = "fitted value" if model.formula.terms or outcome.log_base else "mean"
    mean = f"the {'geometric mean' if outcome.log_base and not outcome.log_offset else centre} of {outcome.spoken.the}"
    if not model.formula.terms:
        return [f"With no predictors, the model estimates {mean}: {value}{bounds}."]
    if not model.fit.is_estimable(np.eye(1, model.fit.width))[0]:
        return ["The intercept depends on which redundant column is dropped, so it is not interpreted."]
    if not intercept_is_within_data(model):
        return [
            "The intercept only anchors the fit: "
            f"it describes a case unlike any {words.one} in the data, so it is not interpreted."
        ]
    levels = model.design.levels
    at_level = [f"{words.of(v).the} {words.of(v).verb} {_level(model, v, words)}" for v in levels]
    numeric = list(
        dict.fromkeys(_zero_of(variable, words) for variable in model.formula.variables if variable not in levels)
    )
    where = (
        listed(numeric + at_level)
        if len(numeric + at_level) <= 3
        else "every numeric term is zero" + (" and every category is at its reference level" if levels else "")
    )
    return [f"The intercept gives {mean} where {where}: {value}{bounds}."]


def _level(model: Fitted, variable: Expression, words: Vocabulary) -> str:
    return words.of(variable).value(model.design.levels[variable][0].value)


def _zero_of(variable: Expression, words: Vocabulary) -> str:
    if isinstance(variable, Binary) and variable.operator == "^":
        return _zero_of(variable.left, words)
    if isinstance(variable, Call) and variable.function in LEARNING:
        return f"{words.of(variable.argument).the} is at its mean"
    quantity = words.of(variable)
    return f"{quantity.the} {quantity.verb} {'false' if is_condition(variable) else quantity.value(0)}"


def describe_case(case: Mapping[str, float], words: Vocabulary) -> str:
    return listed(
        [f"{words.of(name).the} {words.of(name).verb} {words.of(name).value(value)}" for name, value in case.items()]
    )


def defaults(model: Fitted, given: set[str], words: Vocabulary) -> list[str]:
    """Says where the predictors that a case leaves out are held."""
    held = [
        f"{words.of(name).the} at {setting(model, words, name, value).removeprefix('its mean of ')}"
        for name, value in model.typical.items()
        if name not in given
    ]
    which = agree(
        len(held),
        "The predictor that is not given is held at its mean or reference level",
        "Predictors that are not given are held at their means or reference levels",
    )
    return [f"{which}: {listed(held, 8)}."] if held else []


def prediction(model: Fitted, answer: Prediction, words: Vocabulary) -> list[str]:
    outcome, mean = words.outcome(model.formula.response), answer.mean
    where = f"where {describe_case(answer.given, words)}" if answer.given else "for a typical case"
    if not mean.is_defined:
        return [f"The model cannot predict {where}: no rows tell that combination apart."]
    value, for_mean, for_one = spans(outcome, mean.value, (mean.low, mean.high), (answer.low, answer.high))
    text = [capitalised(f"{where}, the predicted {outcome.spoken.name} {outcome.spoken.verb} {value}.")]
    if for_mean and outcome.is_probability:
        text.append(f"Its {words.level} confidence interval is {for_mean}.")
        text += when(not 0 <= mean.value <= 1, ["No probability can be that, so the straight line fails here."])
    elif for_mean:
        centre = "fitted value" if outcome.log_offset else "geometric mean" if outcome.log_base else "mean"
        weight = " of average weight" if model.is_weighted and not answer.has_weight else ""
        text.append(
            f"The {words.level} confidence interval for the {centre} among all such {words.many} is {for_mean}; the "
            f"{words.level} prediction interval for a single new {words.one}{weight} is "
            f"{for_one}."
        )
    return text + when(bool(answer.outside) or answer.is_remote, ["This case lies outside the data."])


def change(model: Fitted, answer: Change, words: Vocabulary) -> list[str]:
    outcome = words.outcome(model.formula.response)
    start = {**{name: model.typical[name] for name in answer.end if name in model.typical}, **answer.start}
    moves = [
        (
            f"{words.of(name).the} {words.of(name).verb} {words.of(name).value(value)} rather "
            f"than {setting(model, words, name, start[name])}"
        )
        for name, value in answer.end.items()
        if name in start and value != start[name]
    ]
    if not moves or not answer.estimate.is_defined:
        return ["The model cannot tell the two cases apart."]
    same = {name: value for name, value in answer.end.items() if value == start.get(name)}
    shared = f" and {describe_case(same, words)} in both cases" if same else ""
    rest = ", with the other predictors held fixed" if set(model.typical) - set(answer.end) else ""
    subject = code(f"1 + {outcome.spoken.symbol}") if outcome.log_offset else outcome.spoken.name
    size = amount(outcome, answer.estimate) + interval(outcome, answer.estimate, words.level)
    return [f"Where {listed(moves)}{shared}{rest}, the predicted {subject} {outcome.spoken.verb} {size}."]


def joint_test(answer: JointTest, words: Vocabulary) -> str:
    terms, test = listed([code(term) for term in answer.terms]), answer.test
    claim = (
        f"the {agree(test.df, 'coefficient', 'coefficients')} of {terms} "
        f"{'is' if test.df == 1 else 'are both' if test.df == 2 else 'are all'} zero"
    )
    if not test.is_defined:
        return f"This fit allows no test of the hypothesis that the coefficients of {terms} are zero."
    verdict = "rejected" if test.p_value < words.alpha else "not rejected"
    return f"The hypothesis that {claim} is {verdict} at the {digits.level(words.alpha)} level ({f_clause(test)})."


def unread(result: ModelResult, shown: int) -> list[str]:
    rest = result.unread + len(result.readings) - shown
    if not rest:
        return []
    if shown < len(result.readings):
        return [f"The table has the other {agree(rest, 'predictor', counted(rest, 'predictor', True))}."]
    return [
        f"These are the {number_word(shown)} predictors that move the fitted value most across the data; "
        f"the table has {agree(rest, 'the other one', 'the other ' + number_word(rest))}."
    ]
