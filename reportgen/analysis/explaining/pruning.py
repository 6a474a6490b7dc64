"""Whether a model with many terms for its rows would predict better with fewer."""

import numpy as np

from reportgen.analysis.explaining.bench import Bench
from reportgen.analysis.explaining.candidates import formula_keys
from reportgen.analysis.explaining.remedies import fitted_remedy
from reportgen.analysis.explaining.rewriting import rewritten
from reportgen.analysis.explaining.trial import Trial
from reportgen.formula.terms import Term
from reportgen.regression.inference import Inference
from reportgen.result.findings import Finding, Overfitting

_FLATTERY = 1.25  # the error on a left-out row, as a multiple of that on the fitted rows
_WORTH_PRUNING = 0.75  # the smaller model's error on a left-out row, as a share of the model's
_MOST_TERMS = 60


def overfitting(bench: Bench, loo_rmse: float, rmse: float) -> Finding | None:
    """Drops the least significant term, again and again, and keeps the model on the way that predicts best."""
    trial, fit = bench.base, bench.fitted.fit
    if not (loo_rmse > _FLATTERY * rmse and fit.rank > 3 and fit.n < 15 * fit.rank and bench.is_whole):
        return None
    # An experiment's factors are there to be tested, not to predict.
    if sum(len(np.unique(column)) > 2 for column in trial.system.x.T) < fit.rank / 2:
        return None
    if len(trial.formula.terms) > _MOST_TERMS:
        return Finding(Overfitting(loo_rmse / rmse, None), "warning")
    best = trial
    while len(trial.formula.terms) > 1:
        weakest = _weakest(trial)
        trial = trial.with_formula(rewritten(trial.formula, terms=[t for t in trial.formula.terms if t != weakest]))
        best = min(best, trial, key=lambda one: one.loo_rmse)
    if best.loo_rmse > _WORTH_PRUNING * loo_rmse:
        return None
    keys = formula_keys(bench, best.formula)
    return Finding(Overfitting(loo_rmse / rmse, best.loo_rmse), "warning", remedy=fitted_remedy(bench, keys, best))


def _weakest(trial: Trial) -> Term:
    """Of the terms that are not part of an interaction."""
    terms, inference = trial.formula.terms, Inference(trial.fit, 0.95)

    def p_value(term: Term) -> float:
        test = inference.joint_test(trial.design.positions[term])
        return test.p_value if test.is_defined else 1.0

    return max((term for term in terms if not any(set(term) < set(other) for other in terms)), key=p_value)
