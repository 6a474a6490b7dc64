"""Words for findings about the data and the design."""

from reportgen.analysis import findings as f
from reportgen.analysis.checking.robustness import SignFlip
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions.answers import Prediction
from reportgen.document import code, italic
from reportgen.wording import digits
from reportgen.wording.convergence import ending
from reportgen.wording.digits import significant
from reportgen.wording.grammar import agree, capitalised, counted, listed, number_word
from reportgen.wording.message import Message
from reportgen.wording.vocabulary import Vocabulary, as_key, term_label, typed


def about_data(facts: f.Facts, model: Fitted, words: Vocabulary) -> Message | None:
    among = " in the sample" if model.is_sampled else ""
    match facts:
        case f.DroppedRows(share):
            worst = next(iter(model.census.missing_by_column))
            seen = (
                f"{counted(model.census.left_out['missing'], 'row')} ({digits.percent(share)}) lack a value "
                f"that the model needs, most often {code(worst)}."
            )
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
                "A category used as a number?",
                seen,
                "One slope assumes that its values are in order and that equal steps mean the same.",
                f"Try {line}.",
            )
        case f.PileUp(column, value, count, at_top):
            quantity = words.of(column)
            seen = (
                f"{capitalised(counted(count, words.one))}{among} have exactly the "
                f"{'highest' if at_top else 'lowest'} {quantity.name}, "
                f"{quantity.value(value)}, which suggests a {'cap' if at_top else 'floor'}."
            )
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
                (
                    f"{words.of(name).the} runs only from {words.of(name).value(model.census.of(name).low)} to "
                    f"{words.of(name).value(model.census.of(name).high)}"
                )
                for name in names
            ]
            if any(isinstance(case, Prediction) and case.is_remote for case in cases):
                ranges.append(f"no {words.one} has such a combination of values")
            seen = (
                f"{capitalised(counted(len(cases), 'requested case', True))} {agree(len(cases), 'lies', 'lie')} "
                f"outside the data: {listed(ranges, 3)}."
            )
            return Message(
                "Extrapolation",
                seen,
                "That takes it on trust that the model still holds there, which the data cannot show.",
            )
    return None


def about_design(facts: f.Facts, result: ModelResult, words: Vocabulary) -> Message:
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
            seen = (
                f"{names} {agree(len(positions), 'adds', 'add')} nothing to the columns before "
                f"{agree(len(positions), 'it, and gets', 'them, and get')} no estimate."
            )
            return Message(
                "A redundant column",
                seen,
                "The fitted values are unaffected, but the data cannot say which of the overlapping columns matters.",
                _for_redundancy(model, positions),
            )
        case f.Overfitting():
            seen = (
                f"With {fit.rank} coefficients for {counted(fit.n, 'row')}, the error on a left-out row "
                f"({significant(result.loo_rmse)}) is {digits.fixed(result.loo_rmse / result.train_rmse, 1)} times "
                f"that on the fitted rows ({significant(result.train_rmse)})."
            )
            return Message(
                "Overfitting",
                seen,
                "The fit flatters how well the model would predict.",
                "Try fewer terms.",
            )
        case f.Collinearity(terms):
            seen = (
                f"{listed([f'{code(term)} (VIF {digits.precise(result.vif[term], 3)})' for term in terms], 3)} "
                f"{agree(len(terms), 'is', 'are')} largely predictable from the other predictors."
            )
            return Message(
                "Collinearity",
                seen,
                "This does not bias the slopes or harm prediction, "
                "but it widens their intervals and makes them hard to tell apart.",
                f"If the separate slopes matter, try the formula without {code(terms[0])}, "
                f"or test the group with {code('tests')}.",
            )
        case f.ClusterAsPredictor(column):
            return Message(
                "Clusters that are also a predictor",
                f"{code(column)} both defines the clusters and has a coefficient for each of them.",
                "A coefficient that rests on a single cluster has no valid error or test.",
                "To test its levels, use classical or HC3 errors.",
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


def _for_redundancy(model: Fitted, positions: tuple[int, ...]) -> str:
    coefficients = [model.design.coefficients[position] for position in positions]
    if not all(sum(map(bool, coefficient.levels)) > 1 for coefficient in coefficients):
        return "Remove one of them from the formula."
    if all((variable,) in model.formula.terms for coefficient in coefficients for variable in coefficient.term):
        return "Some combinations of levels have no rows: merge levels, or drop the interaction."
    return f"Write the interaction with {code('*')}."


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
        f"The simple slope also carries the predictors that vary with {name}, "
        "each by its own coefficient times its slope "
        f"on {name}. The gap of {_signed(simple - multiple)} comes {'mainly ' if others else ''}from "
        f"{listed(named, 5)}{others}.",
        "Neither slope is wrong: they answer different questions.",
    )


def _signed(value: float) -> str:
    return ("+" if value > 0 else "") + significant(value)
