"""Words for findings about the design and the arithmetic."""

from reportgen.document import code, italic
from reportgen.result import findings as f
from reportgen.result.model import Model
from reportgen.wording import digits
from reportgen.wording.convergence import ending, way_to_converge
from reportgen.wording.digits import significant
from reportgen.wording.grammar import agree, counted, listed, when
from reportgen.wording.message import Message, message
from reportgen.wording.vocabulary import Vocabulary

_FOR_REDUNDANCY = {
    "overlap": "Remove one of them from the formula.",
    "empty cells": "Some combinations of levels have no rows: merge levels, or drop the interaction.",
    "lone interaction": f"Write the interaction with {code('*')}.",
}


@message.register
def _disagreement(facts: f.Disagreement, model: Model, words: Vocabulary) -> Message:
    return Message(
        "The cross-check failed",
        "Least squares and statsmodels disagree on this model by more than rounding can explain.",
        "Do not rely on its numbers.",
        "Compare them with another program, and report the problem to reportgen’s maintainers.",
    )


@message.register
def _perfect_fit(facts: f.PerfectFit, model: Model, words: Vocabulary) -> Message:
    cause, remedy = "there are as many coefficients as rows", "Use fewer terms."
    if model.fit.df:
        cause = "the residuals are no more than rounding error"
        remedy = "With real data, check whether the response was computed from the predictors."
    withheld = f"No {italic('p')}-values or intervals are given, as there is no scatter to base them on."
    return Message("A perfect fit", f"The model fits exactly: {cause}.", withheld, remedy)


@message.register
def _redundant(facts: f.Redundant, model: Model, words: Vocabulary) -> Message:
    names, count = listed([code(name) for name in facts.names], 5), len(facts.names)
    return Message(
        "A redundant column",
        f"{names} {agree(count, 'adds', 'add')} nothing to the columns before "
        f"{agree(count, 'it, and gets', 'them, and get')} no estimate.",
        "The fitted values are unaffected, but the data cannot say which of the overlapping columns matters.",
        _FOR_REDUNDANCY[facts.cause],
    )


@message.register
def _overfitting(facts: f.Overfitting, model: Model, words: Vocabulary) -> Message:
    fit = model.fit
    return Message(
        "Overfitting",
        f"With {len(model.estimated)} coefficients for {counted(fit.n, 'row')}, the error on a left-out row "
        f"({significant(fit.loo_rmse)}) is {digits.fixed(facts.ratio, 1)} times "
        f"that on the fitted rows ({significant(fit.rmse)}).",
        "The fit flatters how well the model would predict.",
        evidence=f"With fewer terms it falls to {significant(facts.pruned_error)}." if facts.pruned_error else "",
    )


@message.register
def _collinearity(facts: f.Collinearity, model: Model, words: Vocabulary) -> Message:
    terms = [f"{code(term)} (VIF {digits.precise(vif, 3)})" for term, vif in facts.inflation]
    return Message(
        "Collinearity",
        f"{listed(terms, 3)} {agree(len(terms), 'is', 'are')} largely predictable from the other predictors.",
        "This does not bias the slopes or harm prediction, "
        "but it widens their intervals and makes them hard to tell apart.",
        "A joint test of these terms is unaffected.",
    )


@message.register
def _cluster_as_predictor(facts: f.ClusterAsPredictor, model: Model, words: Vocabulary) -> Message:
    return Message(
        "Clusters that are also a predictor",
        f"{code(facts.column)} both defines the clusters and has a coefficient for each of them.",
        "A coefficient that rests on a single cluster has no valid error or test.",
        "To test its levels, use classical or HC3 errors.",
    )


@message.register
def _few_clusters(facts: f.FewClusters, model: Model, words: Vocabulary) -> Message:
    return Message(
        "Few clusters",
        f"The standard errors rest on only {counted(model.clusters, 'cluster', True)}.",
        f"With fewer than about {facts.enough}, clustered errors tend to be too small.",
        f"Read borderline {italic('p')}-values with caution.",
    )


@message.register
def _descent_short(facts: f.DescentShort, model: Model, words: Vocabulary) -> Message:
    assert model.descent
    return Message(
        "Gradient descent did not converge",
        ending(model, model.descent),
        "The tables come from least squares and are unaffected.",
        way_to_converge(model.descent),
    )


@message.register
def _flipped(facts: f.Flipped, model: Model, words: Vocabulary) -> Message:
    name = code(facts.term)
    carriers = listed([f"{code(term)} ({_signed(part)})" for term, part in facts.carriers], 5)
    others = "" if facts.rest is None else f"; the other terms add {_signed(facts.rest)}"
    return Message(
        f"Why the sign of {name} flips",
        f"Alone, {name} has a slope of {_signed(facts.simple)}; in this model it has {_signed(facts.multiple)}.",
        f"The simple slope also carries the predictors that vary with {name}, each by its own coefficient times its "
        f"slope on {name}. The gap of {_signed(facts.simple - facts.multiple)} comes {when(others, 'mainly ')}"
        f"from {carriers}{others}.",
        "Neither slope is wrong: they answer different questions.",
    )


def _signed(value: float) -> str:
    return when(value > 0, "+") + significant(value)
