"""Runs the statsmodels cross-check as a task, so that a helper can do it while the analysis goes on."""

from functools import cached_property

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.regression.crosscheck import CrossCheck, compare, fit_with_statsmodels, is_minimum
from reportgen.regression.factor import QrFactor
from reportgen.regression.fit import solve
from reportgen.tasks import Task


class PendingCheck:
    """A model's cross-check, which has been asked for and may not be finished."""

    def __init__(self, model: Fitted) -> None:
        # On a sample, statsmodels is compared with our own solver on that sample, and Xᵀr = 0 covers all rows.
        system = model.in_proportion
        self._fit = solve(QrFactor.of(system)) if model.is_sampled else model.fit
        self._is_minimum = is_minimum(model.fit, model.sums.q_residuals)
        self._reference = Task(fit_with_statsmodels, system, self._fit.estimated)

    @cached_property
    def result(self) -> CrossCheck:
        """The finished check. It waits for the helper or, without one, runs statsmodels now."""
        return compare(self._fit, self._reference.result, self._is_minimum)
