"""Words for what the residuals show."""

from reportgen.document import code, italic
from reportgen.formula.expression import columns_in
from reportgen.result import findings as f
from reportgen.result.checks import Retest
from reportgen.result.estimates import Estimate
from reportgen.result.model import Model
from reportgen.wording import digits
from reportgen.wording.digits import p_clause, significant
from reportgen.wording.grammar import agree, counted, listed, number_word, when
from reportgen.wording.message import Message, message
from reportgen.wording.vocabulary import Vocabulary, typed

_SHORT_FORMULA = 40  # letters


def _retested(retest: Retest, other: Estimate) -> str:
    before, after = digits.p_value(retest.own.p_value), digits.p_value(other.p_value)
    return f"{code(retest.name)} ({italic('p')} goes from {before} to {after})"


def _log_response(model: Model) -> str:
    """The term to suggest, if the response can be logged."""
    return when(model.scale.can_be_logged, code(f"log({typed(columns_in(model.formula.response)[0])})"))


@message.register
def _fragile(facts: f.Fragile, model: Model, words: Vocabulary) -> Message:
    under_hc3 = [_retested(r, r.hc3) for r in facts.retests if r.fails_hc3]
    without = [_retested(r, r.without) for r in facts.retests if r.without and r.fails_without]
    turned = [code(r.name) for r in facts.retests if r.reverses]
    sentences = [
        when(under_hc3, f"The significance of {listed(under_hc3, 3)} does not survive HC3 standard errors."),
        when(without, f"The significance of {listed(without, 3)} does not survive the removal of row {facts.row}."),
        when(turned, f"Without row {facts.row}, the sign of {listed(turned, 3)} reverses."),
    ]
    remedy = f"Set {code('standard_errors: HC3')} to report the safer errors."
    return Message(
        "A fragile conclusion",
        " ".join(filter(None, sentences)),
        f"Treat {agree(len(facts.retests), 'that result', 'those results')} as unsettled.",
        when(under_hc3 and model.error_kind == "classical", remedy),
    )


@message.register
def _influential_row(facts: f.InfluentialRow, model: Model, words: Vocabulary) -> Message:
    moved = facts.moved
    assert moved.without
    size = f", a more than {number_word(facts.times)}fold change" if facts.times else ""
    return Message(
        "An influential row",
        f"Without row {facts.row} (Cook’s distance {significant(facts.cooks_distance)}), the coefficient of "
        f"{code(moved.name)} goes from {significant(moved.own.value, 4)} "
        f"to {significant(moved.without.value, 4)}{size}.",
        f"The estimate leans heavily on one {words.one}.",
        "Check that row for a recording error, and report both fits if it is genuine; it has not been dropped.",
    )


@message.register
def _curvature(facts: f.Curvature, model: Model, words: Vocabulary) -> Message:
    source = f"the square of {words.of(facts.column).the}" if facts.column else "powers of the fitted values"
    return Message(
        "Curvature",
        f"The residuals bend: {source} would account for {digits.percent(facts.gain)} of their variation.",
        "The model is then too high in some ranges and too low in others, and a single slope is only an average.",
        _for_a_bend(facts, model),
    )


def _for_a_bend(facts: f.Curvature, model: Model) -> str:
    formula, square = model.formula.text, f"+ {typed(facts.column or '')}^2"
    match facts.remedy:
        case "square" if len(formula) < _SHORT_FORMULA:
            return f"Try {code(f'{formula} {square}')}."
        case "square":
            return f"Try adding {code(square)} to the formula."
        case "higher power":
            return "Try a higher power."
        case "intercept":
            return "Try the model with an intercept first."
        case "row" if model.survival:
            return f"Check row {model.survival.row} first, as one influential row can look like a bend."
    logged = _log_response(model)
    return f"Try {when(logged, f'{logged} as the response, or ')}an interaction or a power of a predictor."


@message.register
def _unequal_spread(facts: f.UnequalSpread, model: Model, words: Vocabulary) -> Message:
    axis = words.of(facts.along).the if facts.along else "the fitted values"
    pattern = {
        "rising": f"widens with {axis}",
        "falling": f"narrows with {axis}",
        "U": f"is U-shaped, wider at both ends of {axis} than in the middle",
        "uneven": f"varies with {axis}",
    }[facts.shape]
    ratio = f"the widest part is {digits.fixed(facts.ratio, 1)} times the narrowest"
    consequence, remedy = "The robust standard errors allow for this, but prediction intervals do not.", ""
    if model.error_kind == "classical":
        logged = when(facts.shape == "rising", _log_response(model))
        consequence = (
            "This does not bias the slopes, but their standard errors and the prediction intervals may be wrong."
        )
        remedy = f"Try {code('standard_errors: HC3')}{when(logged, f', or {logged} as the response')}."
    seen = f"The spread of the residuals {pattern}: {ratio}."
    return Message("Unequal spread", seen, consequence, remedy, _tests_of_spread(facts, model))


def _tests_of_spread(facts: f.UnequalSpread, model: Model) -> str:
    assert model.residual_tests
    named = {"Breusch–Pagan": model.residual_tests.breusch_pagan, "White’s test": model.residual_tests.white}
    tests = [f"{name} gives {p_clause(test.p_value)}" for name, test in named.items() if test.is_defined]
    why = when(facts.is_missed_by_breusch_pagan, "; the first looks only for a steady trend, and so misses this shape")
    return when(tests, f"{listed(tests)}{why}.")


@message.register
def _heavy_tails(facts: f.HeavyTails, model: Model, words: Vocabulary) -> Message:
    side, logged = "right" if facts.skewness > 0 else "left", when(facts.may_yield_to_log, _log_response(model))
    what = f"are skewed to the {side}" if facts.is_skewed else "have heavier tails than a normal distribution"
    size = f"skewness {digits.fixed(facts.skewness, 1)}, excess kurtosis {digits.fixed(facts.excess_kurtosis, 1)}"
    reach = ", and with so few rows the coefficients’ intervals are only approximate"
    if facts.has_many_rows:
        reach = "; with this many rows, the coefficients’ intervals are much less affected"
    return Message(
        "Skewed residuals" if facts.is_skewed else "Heavy tails",
        f"The residuals {what} ({size}).",
        f"Prediction intervals are unreliable{reach}.",
        f"Try {logged} as the response." if logged else "Look at the rows with the largest residuals.",
    )


@message.register
def _outlier(facts: f.Outlier, model: Model, words: Vocabulary) -> Message:
    side, size = "above" if facts.studentized > 0 else "below", digits.fixed(facts.studentized, 1)
    return Message(
        "An outlier",
        f"Row {facts.row} lies far {side} its fitted value (studentized residual {size}).",
        "It inflates the residual error and widens the intervals.",
        "Check it for a recording error.",
    )


@message.register
def _serial_correlation(facts: f.SerialCorrelation, model: Model, words: Vocabulary) -> Message:
    return Message(
        "Correlated residuals",
        f"The rows are in order of {words.of(facts.column).the}, "
        f"and neighbouring residuals are alike (Durbin–Watson {digits.fixed(facts.durbin_watson, 2)}).",
        "The standard errors are then probably too small, robust ones included.",
        "Model the changes from one period to the next, or use a time-series method.",
    )


@message.register
def _self_fitted(facts: f.SelfFitted, model: Model, words: Vocabulary) -> Message:
    total, numbers = facts.total, listed([str(row) for row in facts.rows], 10)
    who = f"{agree(total, 'Row', 'Rows')} {numbers}" if total == len(facts.rows) else counted(total, "row")
    return Message(
        "Leverage of 1",
        f"{who} {agree(total, 'has', 'have')} leverage 1: "
        f"the model fits {agree(total, 'it', 'each')} exactly, whatever its response.",
        "Studentized residuals, Cook’s distances and HC2 or HC3 errors that depend on such a row are undefined.",
        "Merge levels that have a single row.",
    )
