"""Whether a model's conclusions survive HC3 errors and the loss of one row, and why a slope's sign flips."""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted, inference_for
from reportgen.analysis.fitting.passes import Passes
from reportgen.data.dataset import Dataset
from reportgen.formula.terms import Term
from reportgen.regression.inference import Inference, simple_fit, slope_split
from reportgen.regression.influence import without_row
from reportgen.result.estimates import Estimate


@dataclass(frozen=True)
class Retest:
    position: int
    own: Estimate
    hc3: Estimate
    without: Estimate | None

    @property
    def fails_hc3(self) -> bool:
        return self.own.excludes_zero and self.hc3.is_tested and not self.hc3.excludes_zero

    @property
    def fails_without(self) -> bool:
        if not (self.own.excludes_zero and self.without and self.without.is_tested):
            return False
        return not self.without.excludes_zero or self.without.value * self.own.value < 0

    @property
    def shift(self) -> float:
        """How far the row moves the estimate, in standard errors."""
        if not (self.without and self.own.is_tested):
            return 0.0
        return abs(self.without.value - self.own.value) / min(self.own.std_error, self.without.std_error or np.inf)


@dataclass(frozen=True)
class Survival:
    row: int | None  # the most influential
    cooks_distance: float
    retests: tuple[Retest, ...]  # of every estimate but the intercept

    @property
    def significant(self) -> list[Retest]:
        return [retest for retest in self.retests if retest.own.excludes_zero]

    @property
    def masked(self) -> list[Retest]:
        """Those that only the most influential row keeps from being clearly significant."""
        hidden = (r for r in self.retests if r.own.is_tested and not r.own.excludes_zero)
        return [r for r in hidden if r.without and r.without.excludes_zero and r.without.p_value < r.own.p_value / 5]

    @property
    def changed(self) -> list[Retest]:
        return [retest for retest in self.retests if retest.fails_hc3 or retest.fails_without]


def check_survival(model: Fitted, dataset: Dataset) -> Survival | None:
    fit, sums, confidence = model.fit, model.sums, model.inference.confidence
    slopes = [position for position in fit.estimated.tolist() if position not in model.design.baselines]
    if fit.is_perfect or not slopes:
        return None
    hc3 = inference_for(fit, sums, "HC3", confidence).coefficients
    cooks = np.nan_to_num(sums.unusual.cooks_distance(fit))
    top = int(cooks.argmax())
    row, without = None, None
    if cooks[top] > 0 and fit.df > 1:
        row = int(sums.unusual.rows[top])
        reduced = without_row(fit, sums.unusual_q[top], float(sums.unusual.residuals[top]))
        if model.error_kind != "classical":
            sums = Passes(dataset, model.plan.selection, model.design).residual_sums(reduced, model.error_kind, row)
        if len(sums.clusters) != 1:
            without = inference_for(reduced, sums, model.error_kind, confidence).coefficients
    own = model.inference.coefficients
    retests = (Retest(p, own[p], hc3[p], without[p] if without else None) for p in slopes)
    return Survival(row if without else None, float(cooks[top]), tuple(retests))


@dataclass(frozen=True)
class SignFlip:
    term: Term
    simple: Estimate
    multiple: Estimate
    parts: tuple[
        tuple[Term, float], ...
    ]  # what each other term adds to the simple slope, largest in its direction first


def find_sign_flips(model: Fitted) -> list[SignFlip]:
    """Only where both slopes are clearly not zero; otherwise the change of sign may be chance."""
    fit, positions = model.fit, model.design.positions
    if not fit.intercept or len(positions) < 2:
        return []
    flips = []
    for term, (position, *more) in positions.items():
        multiple = model.inference.coefficients[position]
        if more or len(term) > 1 or not multiple.excludes_zero or not model.design.stands_alone(term):
            continue
        split = slope_split(fit, position)
        if split.sum() * multiple.value >= 0:
            continue
        simple = Inference(simple_fit(fit.factor, [position]), model.inference.confidence).coefficients[1]
        if simple.excludes_zero:
            parts = [(other, float(split[columns].sum())) for other, columns in positions.items() if other != term]
            flips.append(
                SignFlip(term, simple, multiple, tuple(sorted(parts, key=lambda part: -part[1] * simple.value)))
            )
    return flips
