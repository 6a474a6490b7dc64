"""Words for what the residuals show."""

from reportgen.analysis import findings as f
from reportgen.analysis.checking.robustness import Retest
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.model import ModelResult
from reportgen.document import code, italic
from reportgen.formula.expression import Name, columns_in
from reportgen.wording import digits
from reportgen.wording.digits import p_clause, significant
from reportgen.wording.grammar import agree, counted, listed, number_word, when
from reportgen.wording.message import Message
from reportgen.wording.vocabulary import Vocabulary, term_label, typed


def _name(model: Fitted, retest: Retest) -> str:
    return code(model.design.names[retest.position])


def _retested(model: Fitted, retest: Retest, p: float) -> str:
    return (
        f"{_name(model, retest)} ({italic('p')} goes from {digits.p_value(retest.own.p_value)} to {digits.p_value(p)})"
    )


def _refit_with(model: Fitted, extra: str) -> str:
    formula = model.formula.text
    return (
        f"Try {code(f'{formula} + {extra}')}."
        if len(formula) < 40
        else f"Try adding {code('+ ' + extra)} to the formula."
    )


def _log_response(model: Fitted) -> str:
    """The term to suggest, if the response can be logged."""
    response = model.formula.response
    loggable = isinstance(response, Name) and model.census.moments[response].low > 0
    return code(f"log({typed(columns_in(response)[0])})") if loggable else ""


def about_residuals(facts: f.Facts, result: ModelResult, words: Vocabulary) -> Message | None:
    model, diagnostics = result.model, result.diagnostics
    logged = _log_response(model)
    match facts:
        case f.Fragile(retests, row):
            under_hc3 = [_retested(model, r, r.hc3.p_value) for r in retests if r.fails_hc3]
            without = [
                _retested(model, r, r.without.p_value)
                for r in retests
                if r.without and r.fails_without and not r.without.excludes_zero
            ]
            parts = [
                f"The significance of {listed(names, 3)} does not survive {test}."
                for names, test in ((under_hc3, "HC3 standard errors"), (without, f"the removal of row {row}"))
                if names
            ]
            turned = [_name(model, r) for r in retests if r.without and r.fails_without and r.without.excludes_zero]
            parts += when(turned, [f"Without row {row}, the sign of {listed(turned, 3)} reverses."])
            remedy = (
                f"Set {code('standard_errors: HC3')} to report the safer errors."
                if under_hc3 and model.error_kind == "classical"
                else ""
            )
            return Message(
                "A fragile conclusion",
                " ".join(parts),
                f"Treat {agree(len(retests), 'that result', 'those results')} as unsettled.",
                remedy,
            )
        case f.InfluentialRow(row, distance, moved):
            assert moved.without
            before, after = moved.own.value, moved.without.value
            ratio = max(abs(before), abs(after)) / (min(abs(before), abs(after)) or 1e-300)
            size = (
                f", a more than {number_word(int(ratio))}fold change" if 2 < ratio < 10 and before * after > 0 else ""
            )
            return Message(
                "An influential row",
                f"Without row {row} (Cook’s distance {significant(distance)}), "
                f"the coefficient of {_name(model, moved)} "
                f"goes from {significant(before, 4)} to {significant(after, 4)}{size}.",
                f"The estimate leans heavily on one {words.one}.",
                "Check that row for a recording error, and report both fits if it is genuine; it has not been dropped.",
            )
        case f.Curvature(column, gain):
            source = f"the square of {words.of(column).the}" if column else "powers of the fitted values"
            remedy = (
                _refit_with(model, f"{typed(column)}^2")
                if column
                else (
                    f"Try {logged + ' as the response, or ' if logged else ''}an interaction or a power of a predictor."
                )
            )
            if column and any(code(f"{column}^2") == term_label(term) for term in model.formula.terms):
                remedy = "Try a higher power."
            if not model.formula.intercept and not model.design.levels:
                remedy = "Try the model with an intercept first."
            elif result.survival and result.survival.cooks_distance > 1:
                remedy = f"Check row {result.survival.row} first, as one influential row can look like a bend."
            return Message(
                "Curvature",
                f"The residuals bend: {source} would account for {digits.percent(gain)} of their variation.",
                "The model is then too high in some ranges and too low in others, "
                "and a single slope is only an average.",
                remedy,
            )
        case f.UnequalSpread(along, shape, ratio):
            axis = words.of(along).the if along else "the fitted values"
            pattern = {
                "rising": f"widens with {axis}",
                "falling": f"narrows with {axis}",
                "U": f"is U-shaped, wider at both ends of {axis} than in the middle",
                "uneven": f"varies with {axis}",
            }[shape]
            named = (("Breusch–Pagan", diagnostics.breusch_pagan), ("White’s test", diagnostics.white))
            tests = [f"{name} gives {p_clause(test.p_value)}" for name, test in named if test.is_defined]
            misses = shape == "U" and diagnostics.breusch_pagan.p_value > 0.05 > diagnostics.white.p_value
            evidence = (
                listed(tests)
                + when(misses, "; the first looks only for a steady trend, and so misses this shape")
                + when(tests, ".")
            )
            seen = (
                f"The spread of the residuals {pattern}: "
                f"the widest part is {digits.fixed(ratio, 1)} times the narrowest."
            )
            if model.error_kind != "classical":
                consequence = "The robust standard errors allow for this, but prediction intervals do not."
                return Message("Unequal spread", seen, consequence, evidence=evidence)
            other = f", or {logged} as the response" if logged and shape == "rising" else ""
            consequence = (
                "This does not bias the slopes, but their standard errors and the prediction intervals may be wrong."
            )
            return Message("Unequal spread", seen, consequence, f"Try {code('standard_errors: HC3')}{other}.", evidence)
        case f.HeavyTails():
            skewed = abs(diagnostics.skewness) > 0.75
            side = "right" if diagnostics.skewness > 0 else "left"
            what = f"are skewed to the {side}" if skewed else "have heavier tails than a normal distribution"
            size = (
                f"skewness {digits.fixed(diagnostics.skewness, 1)}, "
                f"excess kurtosis {digits.fixed(diagnostics.excess_kurtosis, 1)}"
            )
            reach = (
                "; with this many rows, the coefficients’ intervals are much less affected"
                if model.fit.df > 50
                else ", and with so few rows the coefficients’ intervals are only approximate"
            )
            remedy = (
                f"Try {logged} as the response."
                if logged and diagnostics.skewness > 0.3
                else "Look at the rows with the largest residuals."
            )
            return Message(
                "Skewed residuals" if skewed else "Heavy tails",
                f"The residuals {what} ({size}).",
                f"Prediction intervals are unreliable{reach}.",
                remedy,
            )
        case f.Outlier(row, studentized):
            seen = (
                f"Row {row} lies far {'above' if studentized > 0 else 'below'} its fitted value (studentized "
                f"residual {digits.fixed(studentized, 1)})."
            )
            return Message(
                "An outlier",
                seen,
                "It inflates the residual error and widens the intervals.",
                "Check it for a recording error.",
            )
        case f.SerialCorrelation(column):
            seen = (
                f"The rows are in order of {words.of(column).the}, "
                f"and neighbouring residuals are alike (Durbin–Watson {digits.fixed(diagnostics.durbin_watson, 2)})."
            )
            return Message(
                "Correlated residuals",
                seen,
                "The standard errors are then probably too small, robust ones included.",
                "Model the changes from one period to the next, or use a time-series method.",
            )
        case f.SelfFitted(rows):
            total = len(model.sums.blind)
            who = (
                f"{agree(total, 'Row', 'Rows')} {listed([str(row) for row in rows], 10)}"
                if total == len(rows)
                else counted(total, "row")
            )
            seen = (
                f"{who} {agree(total, 'has', 'have')} leverage 1: "
                f"the model fits {agree(total, 'it', 'each')} exactly, whatever its response."
            )
            return Message(
                "Leverage of 1",
                seen,
                "Studentized residuals, Cook’s distances and HC2 or HC3 errors that "
                "depend on such a row are undefined.",
                "Merge levels that have a single row.",
            )
    return None
