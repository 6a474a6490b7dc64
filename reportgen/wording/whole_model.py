"""Sentences on a model as a whole: its scale, its intercept, and how well it fits."""

from reportgen.document import code, italic, once, sup
from reportgen.formula.expression import Binary, Call, Expression, is_condition, learning_calls, spell
from reportgen.result.model import Model
from reportgen.wording import digits
from reportgen.wording.differences import f_clause, spans
from reportgen.wording.digits import NBSP
from reportgen.wording.grammar import agree, capitalised, counted, listed, number_word, when
from reportgen.wording.standard_errors import why_no_test
from reportgen.wording.vocabulary import Outcome, Vocabulary

R_SQUARED = italic("R") + sup("2")
_MOST_CONDITIONS = 3


def _of_shifted(outcome: Outcome) -> str:
    return when(outcome.log_offset, f" of {code('1 + ' + outcome.spoken.symbol)}")


def scale_notes(model: Model, words: Vocabulary) -> list[str]:
    """What a logarithm, a 0/1 response or weights do to the meaning of every sentence."""
    outcome, notes = words.outcome(model), []
    if outcome.log_base and model.formula.terms:
        notes.append(
            "The response is a logarithm, so differences are percentages and averages are "
            f"geometric means{_of_shifted(outcome)}."
        )
    if outcome.is_probability:
        notes.append("This is a linear probability model, so its fitted values can stray below 0% or above 100%.")
    if model.weights:
        notes.append(
            f"Rows are weighted by {code(spell(model.weights))}, which treats a row of twice the weight as having "
            "half the error variance; averages are weighted too."
        )
    return list(map(once, notes))


def explained(model: Model, words: Vocabulary) -> list[str]:
    """The share of the variation that the model accounts for, and the size of a typical miss."""
    fit, outcome, predictors = model.fit, words.outcome(model), model.formula.predictors
    if fit.is_perfect:
        return [f"The model reproduces {outcome.own.the} exactly in all {digits.count(fit.n)} rows."]
    typical, share = _typical_miss(model, words), fit.centred_r_squared
    if not model.slopes:
        return [capitalised(typical) + "."]
    if not model.design.baselines:
        about_mean = f"it is {digits.fixed(share, 2)}" if share >= 0 else "the model fits worse than the mean alone"
        return [
            capitalised(typical) + ".",
            f"With no intercept, {R_SQUARED} ({digits.fixed(fit.r_squared, 2)}) is measured about zero and cannot be "
            f"compared with that of a model that has one; measured about the mean, {about_mean}.",
        ]
    first = words.of(predictors[0])
    who = f"together the {number_word(len(predictors))} predictors account"
    if len(predictors) == 1:
        who = f"{first.the} {'account' if first.verb == 'are' else 'accounts'}"
    sentence = f"{who} for {digits.percent(max(share, 0))} of the variation in {outcome.own.name}, and {typical}."
    uncentred = f"The table’s {R_SQUARED} is higher because, with no intercept, it is measured about zero."
    return [capitalised(sentence), *when(not model.formula.intercept, [uncentred])]


def _typical_miss(model: Model, words: Vocabulary) -> str:
    outcome, error = words.outcome(model), model.fit.typical_error
    target = "its fitted value" if model.slopes else "that mean"
    if outcome.log_base:
        factor = digits.significant(outcome.unlogged(error), 4 if error < 0.02 else 3)
        return f"a typical {words.one} is a factor of about {factor} above or below {target}{_of_shifted(outcome)}"
    if len(model.formula.predictors) == 1 and [reading.shape for reading in model.readings.chosen] == ["step"]:
        target = "the line"
    return f"a typical {words.one} lies about {outcome.spoken.difference(error * outcome.scale)} from {target}"


def overall(model: Model, words: Vocabulary) -> list[str]:
    """The test of all slopes together. A lone category has had its own."""
    if not model.tests or not model.formula.intercept:
        return []
    test = model.tests.overall
    if not test.is_defined:
        is_told = test.has_too_few_clusters and (len(model.formula.terms) > 1 or not model.design.levels)
        return when(is_told, [f"The test of the model as a whole is undefined{why_no_test(test)}."])
    if test.df == 1:
        estimate = model.coefficients[model.slopes[0]].estimate
        statistic = f"{italic('t')}({model.test_df}){NBSP}={NBSP}{digits.fixed(estimate.statistic, 2)}"
        verdict = "statistically significant" if test.is_significant else "not statistically significant"
        clause = f"{statistic}, {digits.p_clause(estimate.p_value)}"
        return [f"The association is {verdict} at the {words.test_level(model)} level ({clause})."]
    if len(model.formula.terms) == 1:
        return []
    verdict = "fits better" if test.is_significant else "does not fit clearly better"
    return [f"As a whole, the model {verdict} than the mean alone ({f_clause(test)})."]


def intercept(model: Model, words: Vocabulary) -> list[str]:
    """What the intercept gives, or why it is not interpreted."""
    match model.readings.intercept:
        case "levels":
            return []
        case "forced":
            return ["The model has no intercept: its fitted value is forced to zero where every term is zero."]
        case "arbitrary":
            return ["The intercept depends on which redundant column is dropped, so it is not interpreted."]
        case "outside":
            unlike = f"it describes a case unlike any {words.one} in the data"
            return [once(f"The intercept only anchors the fit: {unlike}, so it is not interpreted.")]
    outcome, estimate = words.outcome(model), model.coefficients[0].estimate
    value, bounds = spans(outcome, estimate.value, (estimate.low, estimate.high))
    value += when(bounds, f" ({words.level(model)}{NBSP}CI {bounds})")
    centre = "fitted value" if model.formula.terms or outcome.log_base else "mean"
    mean = f"the {'geometric mean' if outcome.log_base and not outcome.log_offset else centre} of {outcome.spoken.the}"
    if model.readings.intercept == "mean":
        return [f"With no predictors, the model estimates {mean}: {value}."]
    return [f"The intercept gives {mean} where {_all_at_zero(model, words)}: {value}."]


def _all_at_zero(model: Model, words: Vocabulary) -> str:
    levels = model.design.levels
    conditions = list(dict.fromkeys(_zero_of(v, words) for v in model.formula.variables if v not in levels))
    for variable, (reference, *_) in levels.items():
        quantity = words.of(variable)
        conditions.append(f"{quantity.the} {quantity.verb} {quantity.value(reference.value)}")
    if len(conditions) <= _MOST_CONDITIONS:
        return listed(conditions)
    return "every numeric term is zero" + when(levels, " and every category is at its reference level")


def _zero_of(variable: Expression, words: Vocabulary) -> str:
    if isinstance(variable, Binary) and variable.operator == "^":
        return _zero_of(variable.left, words)
    if isinstance(variable, Call) and variable in learning_calls(variable):
        return f"{words.of(variable.argument).the} is at its mean"
    quantity = words.of(variable)
    return f"{quantity.the} {quantity.verb} {'false' if is_condition(variable) else quantity.value(0)}"


def unread(model: Model, shown: int) -> list[str]:
    """Says that only some predictors were put into words."""
    chosen = len(model.readings.chosen)
    if not (rest := model.readings.passed_over + chosen - shown):
        return []
    if shown < chosen:
        return [f"The table has the other {agree(rest, 'predictor', counted(rest, 'predictor', True))}."]
    return [
        f"These are the {number_word(shown)} predictors that move the fitted value most across the data; "
        f"the table has {agree(rest, 'the other one', 'the other ' + number_word(rest))}."
    ]
