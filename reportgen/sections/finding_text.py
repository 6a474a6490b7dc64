"""Each finding in words: what was seen, what it does to the conclusions, and what to try."""

from dataclasses import dataclass

from reportgen.analysis import findings as f
from reportgen.analysis.fitted import Fitted
from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions import Prediction
from reportgen.analysis.robustness import Retest, SignFlip
from reportgen.document import code, italic
from reportgen.formula.expression import Name, columns_in
from reportgen.sections import digits
from reportgen.sections.descent_text import ending
from reportgen.sections.digits import p_clause, short, significant
from reportgen.sections.grammar import agree, capitalised, counted, listed, number_word, when
from reportgen.sections.vocabulary import Vocabulary, as_key, term_label, typed


@dataclass(frozen=True)
class Message:
    headline: str
    seen: str
    consequence: str
    remedy: str = ""
    evidence: str = ""  # left off page one

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.seen, self.evidence, self.consequence, self.remedy)))


def message(facts: f.Facts, result: ModelResult, words: Vocabulary) -> Message:
    return (
        _about_residuals(facts, result, words)
        or _about_data(facts, result.model, words)
        or _about_design(facts, result, words)
    )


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


def _about_residuals(facts: f.Facts, result: ModelResult, words: Vocabulary) -> Message | None:
    model, diagnostics = result.model, result.diagnostics
    logged = _log_response(model)
    match facts:
        case f.Fragile(retests, row):
            under_hc3 = [_retested(model, r, r.hc3.p_value) for r in retests if r.fails_hc3]
            without = [_retested(model, r, r.without.p_value) for r in retests if r.fails_without and r.without]
            parts = [
                f"The significance of {listed(names, 3)} does not survive {test}."
                for names, test in ((under_hc3, "HC3 standard errors"), (without, f"the removal of row {row}"))
                if names
            ]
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
                f"Without row {row} (Cook’s distance {significant(distance)}), the coefficient of {_name(model, moved)} "
                f"goes from {significant(before, 4)} to {significant(after, 4)}{size}.",
                f"The estimate leans heavily on one {words.one}.",
                "Check that row for a recording error, and report both fits if it is genuine; it has not been dropped.",
            )
        case f.Curvature(column, gain):
            source = f"the square of {words.of(column).the}" if column else "powers of the fitted values"
            remedy = (
                _refit_with(model, f"{typed(column)}^2")
                if column
                else f"Try {logged + ' as the response, or ' if logged else ''}an interaction or a power of a predictor."
            )
            if column and any(code(f"{column}^2") == term_label(term) for term in model.formula.terms):
                remedy = "Try a higher power."
            return Message(
                "Curvature",
                f"The residuals bend: {source} would account for {digits.percent(gain)} of their variation.",
                "The model is then too high in some ranges and too low in others, and a single slope is only an average.",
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
            seen = f"The spread of the residuals {pattern}: the widest part is {digits.fixed(ratio, 1)} times the narrowest."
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
            size = f"skewness {digits.fixed(diagnostics.skewness, 1)}, excess kurtosis {digits.fixed(diagnostics.excess_kurtosis, 1)}"
            reach = (
                "; with this many rows, the coefficients’ intervals are much less affected"
                if model.fit.df > 100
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
            seen = f"Row {row} lies far {'above' if studentized > 0 else 'below'} its fitted value (studentized residual {digits.fixed(studentized, 1)})."
            return Message(
                "An outlier",
                seen,
                "It inflates the residual error and widens the intervals.",
                "Check it for a recording error.",
            )
        case f.SerialCorrelation(column):
            seen = f"The rows are in order of {words.of(column).the}, and neighbouring residuals are alike (Durbin–Watson {digits.fixed(diagnostics.durbin_watson, 2)})."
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
            seen = f"{who} {agree(total, 'has', 'have')} leverage 1: the model fits {agree(total, 'it', 'each')} exactly, whatever its response."
            return Message(
                "Leverage of 1",
                seen,
                "Studentized residuals, Cook’s distances and HC2 or HC3 errors that depend on such a row are undefined.",
                "Merge levels that have a single row.",
            )
    return None


def _about_data(facts: f.Facts, model: Fitted, words: Vocabulary) -> Message | None:
    among = " in the sample" if model.is_sampled else ""
    match facts:
        case f.Sentinel(column, value, count):
            seen = f"{code(column)} is exactly {short(value, group=False)} in {counted(count, 'row')}{among}, far from all its other values."
            line = code(f"columns: {{{as_key(column)}: {{missing: [{value:g}]}}}}")
            return Message(
                "A code for missing?",
                seen,
                "If that stands for “no value”, every estimate here is distorted.",
                f"If so, add {line}.",
            )
        case f.DroppedRows(share):
            worst = next(iter(model.census.missing_by_column))
            seen = f"{counted(model.census.left_out['missing'], 'row')} ({digits.percent(share)}) lack a value that the model needs, most often {code(worst)}."
            remedy = (
                f"Refit without {code(worst)} and compare."
                if worst in model.formula.predictors and len(model.formula.predictors) > 1
                else "Find out why they are missing."
            )
            return Message(
                "Many rows left out",
                seen,
                "The results describe the complete rows, which may differ from the rest.",
                remedy,
            )
        case f.CodeAsNumber(column, distinct, gain):
            better = (
                f", and treating it as a category would account for {digits.percent(gain)} of the residual variation"
                if gain
                else ", and its name suggests a code"
            )
            line = code(f"columns: {{{as_key(column)}: {{type: category}}}}")
            seen = f"{code(column)} takes only {number_word(distinct)} whole values{better}."
            return Message(
                "A code used as a number?",
                seen,
                "One slope assumes that its values are in order and that equal steps mean the same.",
                f"Try {line}.",
            )
        case f.PileUp(column, value, count, at_top):
            quantity = words.of(column)
            seen = f"{capitalised(counted(count, words.one))}{among} have exactly the {'highest' if at_top else 'lowest'} {quantity.name}, {quantity.value(value)}, which suggests a {'cap' if at_top else 'floor'}."
            line = code(f"filter: {typed(column)} {'<' if at_top else '>'} {value:.15g}")
            return Message(
                f"Values piled at a {'cap' if at_top else 'floor'}",
                seen,
                "If the true values lie beyond it, the slopes are probably too flat.",
                f"See how much they matter with {line}, though only a censored regression corrects for it.",
            )
        case f.Extrapolation(cases):
            names = list(dict.fromkeys(name for case in cases for name in case.outside))
            ranges = [
                f"{words.of(name).the} runs only from {words.of(name).value(model.census.of(name).low)} to {words.of(name).value(model.census.of(name).high)}"
                for name in names
            ]
            if any(isinstance(case, Prediction) and case.is_remote for case in cases):
                ranges.append(f"no {words.one} has such a combination of values")
            seen = f"{capitalised(counted(len(cases), 'requested case', True))} {agree(len(cases), 'lies', 'lie')} outside the data: {listed(ranges, 3)}."
            return Message(
                "Extrapolation",
                seen,
                "The intervals assume that the model still holds there, which the data cannot show.",
            )
    return None


def _about_design(facts: f.Facts, result: ModelResult, words: Vocabulary) -> Message:
    model, fit = result.model, result.model.fit
    match facts:
        case f.Disagreement():
            seen = "Least squares and statsmodels disagree on this model by more than rounding can explain."
            return Message(
                "The cross-check failed",
                seen,
                "Do not rely on its numbers.",
                "Compare them with another program, and report the problem to reportgen’s maintainers.",
            )
        case f.PerfectFit():
            cause = (
                "there are as many coefficients as rows"
                if not fit.df
                else "the residuals are no more than rounding error"
            )
            return Message(
                "A perfect fit",
                f"The model fits exactly: {cause}.",
                f"No {italic('p')}-values or intervals are given, as there is no scatter to base them on.",
                "With real data, check whether the response was computed from the predictors."
                if fit.df
                else "Use fewer terms.",
            )
        case f.Redundant(positions):
            names = listed([code(model.design.names[position]) for position in positions], 5)
            seen = f"{names} {agree(len(positions), 'adds', 'add')} nothing to the columns before {agree(len(positions), 'it, and gets', 'them, and get')} no estimate."
            return Message(
                "A redundant column",
                seen,
                "The fitted values are unaffected, but the data cannot say which of the overlapping columns matters.",
                "Remove one of them from the formula.",
            )
        case f.Overfitting():
            seen = f"With {fit.rank} coefficients for {counted(fit.n, 'row')}, the error on a left-out row ({significant(result.loo_rmse)}) is {digits.fixed(result.loo_rmse / result.train_rmse, 1)} times that on the fitted rows ({significant(result.train_rmse)})."
            return Message(
                "Overfitting",
                seen,
                "The fit flatters how well the model would predict.",
                f"Try fewer terms, and compare with {code('validation: {folds: 10}')}.",
            )
        case f.Collinearity(terms):
            seen = f"{listed([f'{code(term)} (VIF {significant(result.vif[term])})' for term in terms], 3)} {agree(len(terms), 'is', 'are')} largely predictable from the other predictors."
            return Message(
                "Collinearity",
                seen,
                "This does not bias the slopes or harm prediction, but it widens their intervals and makes them hard to tell apart.",
                f"If the separate slopes matter, try the formula without {code(terms[0])}, or test the group with {code('tests')}.",
            )
        case f.FewClusters():
            seen = f"The standard errors rest on only {counted(len(model.sums.clusters), 'cluster', True)}."
            return Message(
                "Few clusters",
                seen,
                "With fewer than about 30, clustered errors tend to be too small.",
                f"Read borderline {italic('p')}-values with caution.",
            )
        case f.DescentShort():
            seen, remedy = ending(model, result.descent)
            return Message(
                "Gradient descent did not converge",
                seen,
                "The tables come from least squares and are unaffected.",
                remedy,
            )
        case f.Flipped(flip):
            return _flip(flip)
    raise AssertionError(facts)


def _flip(flip: SignFlip) -> Message:
    simple, multiple = flip.simple.value, flip.multiple.value
    named, carried = [], 0.0
    for term, part in flip.parts:
        named.append(f"{term_label(term)} ({_signed(part)})")
        carried += part
        if (multiple + carried) * simple > 0:
            break
    rest = simple - multiple - carried
    others = f"; the other terms add {_signed(rest)}" if len(named) < len(flip.parts) else ""
    name = term_label(flip.term)
    return Message(
        f"Why the sign of {name} flips",
        f"Alone, {name} has a slope of {_signed(simple)}; in this model it has {_signed(multiple)}.",
        f"The simple slope also carries the predictors that vary with {name}, each by its own coefficient times its slope "
        f"on {name}. The gap of {_signed(simple - multiple)} comes {'mainly ' if others else ''}from {listed(named, 5)}{others}.",
        "Neither slope is wrong: they answer different questions.",
    )


def _signed(value: float) -> str:
    return ("+" if value > 0 else "") + significant(value)
