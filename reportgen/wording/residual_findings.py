"""Words for the patterns that the residuals show."""

from collections.abc import Mapping

from reportgen.document import code
from reportgen.result import causes as c
from reportgen.result.checks import Fault
from reportgen.result.model import Model
from reportgen.wording import digits
from reportgen.wording.digits import p_clause
from reportgen.wording.grammar import agree, listed, number_word, when
from reportgen.wording.message import Message, message
from reportgen.wording.vocabulary import Vocabulary

FAULTS: Mapping[Fault, str] = {
    "curvature": "curvature",
    "spread": "unequal spread",
    "tails": "non-normal residuals",
    "influence": "an influential row",
}


@message.register
def _code_as_number(facts: c.CodeAsNumber, model: Model, words: Vocabulary) -> Message:
    why = "its name suggests a code"
    if facts.gain:
        why = f"treating it as a category would account for {digits.percent(facts.gain)} of the residual variation"
    others = f" {listed([code(name) for name in facts.others], 4)} {agree(len(facts.others), 'is', 'are')} alike."
    return Message(
        "A category used as a number?",
        f"{code(facts.column)} takes only {number_word(facts.distinct)} whole values, and {why}."
        + when(facts.others, others),
        "One slope assumes that its values are in order and that equal steps mean the same.",
    )


@message.register
def _curvature(facts: c.Curvature, model: Model, words: Vocabulary) -> Message:
    share = f"would account for {digits.percent(facts.gain)} of their variation"
    if not facts.column:
        seen = f"The residuals bend: a power of the fitted values {share}."
        return Message("Curvature", seen, "The model is then too high in some ranges and too low in others.")
    way, ends, middle = ("upwards", "low", "high") if facts.is_upward else ("downwards", "high", "low")
    return Message(
        "Curvature",
        f"The residuals bend {way} along {words.of(facts.column).the}: a squared term {share}.",
        f"The model is too {ends} at the ends and too {middle} in the middle, so a single slope is only an average.",
    )


@message.register
def _grouped_rows(facts: c.GroupedRows, model: Model, words: Vocabulary) -> Message:
    return Message(
        "Rows that come in groups",
        f"Rows with the same {code(facts.column)}, which is not in the model, have alike residuals "
        f"({number_word(facts.groups)} groups, correlated at {digits.fixed(facts.correlation, 2)} within them).",
        "The rows are then not independent, and the standard errors may be far too small or too large.",
    )


@message.register
def _serial_correlation(facts: c.SerialCorrelation, model: Model, words: Vocabulary) -> Message:
    return Message(
        "Correlated residuals",
        f"In order of {code(facts.column)}, neighbouring residuals are alike "
        f"(Durbin–Watson {digits.fixed(facts.durbin_watson, 2)}).",
        "The standard errors are then probably too small.",
    )


@message.register
def _unequal_spread(facts: c.UnequalSpread, model: Model, words: Vocabulary) -> Message:
    axis = words.of(facts.along).the if facts.along else "the fitted values"
    pattern = {
        "rising": f"widens with {axis}",
        "falling": f"narrows with {axis}",
        "U": f"is U-shaped, wider at both ends of {axis} than in the middle",
        "uneven": f"varies with {axis}",
    }[facts.shape]
    ratio = f"the widest part is {digits.fixed(facts.ratio, 1)} times the narrowest"
    consequence = "The robust standard errors allow for this, but prediction intervals do not."
    if model.error_kind == "classical":
        consequence = (
            "This does not bias the slopes, but their standard errors and the prediction intervals may be wrong."
        )
    opening = "With the bend allowed for, the" if facts.is_about_a_bend else "The"
    seen = f"{opening} spread of the residuals {pattern}: {ratio}."
    return Message("Unequal spread", seen, consequence, evidence=_tests_of_spread(facts, model))


def _tests_of_spread(facts: c.UnequalSpread, model: Model) -> str:
    assert model.residual_tests
    named = {"Breusch–Pagan": model.residual_tests.breusch_pagan, "White’s test": model.residual_tests.white}
    tests = [f"{name} gives {p_clause(test.p_value)}" for name, test in named.items() if test.is_defined]
    why = when(facts.shape == "U" and len(tests) > 1, "; the first looks only for a steady trend, not for this shape")
    return when(tests, f"{listed(tests)}{why}.")


@message.register
def _heavy_tails(facts: c.HeavyTails, model: Model, words: Vocabulary) -> Message:
    side = "right" if facts.skewness > 0 else "left"
    what = f"are skewed to the {side}" if facts.is_skewed else "have heavier tails than a normal distribution"
    size = f"skewness {digits.fixed(facts.skewness, 1)}, excess kurtosis {digits.fixed(facts.excess_kurtosis, 1)}"
    reach = ", and with so few rows the coefficients’ intervals are only approximate"
    if facts.has_many_rows:
        reach = "; with this many rows, the coefficients’ intervals are much less affected"
    return Message(
        "Skewed residuals" if facts.is_skewed else "Heavy tails",
        f"The residuals {what} ({size}).",
        f"Prediction intervals are unreliable{reach}.",
    )
