"""Whether a model's conclusions survive HC3 errors and the loss of one row, and why a slope's sign flips."""

import math
from collections.abc import Iterator

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted, inference_for
from reportgen.analysis.fitting.passes import Passes
from reportgen.data.dataset import Dataset
from reportgen.regression.inference import Inference, simple_fit, slope_split
from reportgen.regression.influence import without_row
from reportgen.result.checks import Retest, Survival
from reportgen.result.estimates import Estimate
from reportgen.result.findings import Flipped

_CLEARLY_SMALLER = 5  # as a ratio of p-values


def check_survival(fitted: Fitted, dataset: Dataset) -> Survival | None:
    """Retests every slope. A perfect fit has nothing to retest."""
    fit, sums, confidence = fitted.fit, fitted.sums, fitted.inference.confidence
    slopes = [position for position in fit.estimated.tolist() if position not in fitted.design.baselines]
    if fit.is_perfect or not slopes:
        return None
    own, hc3 = fitted.inference.coefficients, inference_for(fit, sums, "HC3", confidence).coefficients
    cooks = np.nan_to_num(sums.unusual.cooks_distance(fit))
    top = int(cooks.argmax())
    without = _without(fitted, dataset, top) if cooks[top] > 0 and fit.df > 1 else None
    retests = [_retest(fitted.design.names[p], own[p], hc3[p], without[p] if without else None) for p in slopes]
    significant, most_moved = [retest for retest in retests if retest.own.excludes_zero], max(retests, key=_shift)
    return Survival(
        row=int(sums.unusual.rows[top]) if without else None,
        cooks_distance=float(cooks[top]),
        most_moved=most_moved,
        shift=_shift(most_moved),
        significant=len(significant),
        has_hc3_check=fitted.error_kind != "HC3" and any(retest.hc3.is_tested for retest in significant),
        changed=tuple(retest for retest in retests if retest.fails_hc3 or retest.fails_without or retest.reverses),
        masked=tuple(filter(_is_masked, retests)),
    )


def _without(fitted: Fitted, dataset: Dataset, index: int) -> list[Estimate] | None:
    """The estimates without one of the unusual rows, unless that leaves a single cluster."""
    sums, kind = fitted.sums, fitted.error_kind
    reduced = without_row(fitted.fit, sums.unusual_q[index], float(sums.unusual.residuals[index]))
    if kind != "classical":
        passes = Passes(dataset, fitted.plan.selection, fitted.design)
        sums = passes.residual_sums(reduced, kind, int(sums.unusual.rows[index]))
    if len(sums.clusters) == 1:
        return None
    return inference_for(reduced, sums, kind, fitted.inference.confidence).coefficients


def _retest(name: str, own: Estimate, hc3: Estimate, without: Estimate | None) -> Retest:
    def loses(other: Estimate | None) -> bool:
        return other is not None and own.excludes_zero and other.is_tested and not other.excludes_zero

    reverses = without is not None and own.excludes_zero and without.excludes_zero and without.value * own.value < 0
    return Retest(name, own, hc3, without, loses(hc3), loses(without), reverses)


def _shift(retest: Retest) -> float:
    """How far the row moves the estimate, in standard errors."""
    own, without = retest.own, retest.without
    if not (without and own.is_tested):
        return 0.0
    return abs(without.value - own.value) / min(own.std_error, without.std_error or math.inf)


def _is_masked(retest: Retest) -> bool:
    own, without = retest.own, retest.without
    if not without or not own.is_tested or own.excludes_zero:
        return False
    return without.excludes_zero and without.p_value < own.p_value / _CLEARLY_SMALLER


def find_sign_flips(fitted: Fitted) -> Iterator[Flipped]:
    """Only where both slopes are clearly not zero; otherwise the change of sign may be chance."""
    fit, design = fitted.fit, fitted.design
    if not fit.intercept or len(design.positions) < 2:
        return
    for term, (position, *more) in design.positions.items():
        multiple = fitted.inference.coefficients[position]
        if more or len(term) > 1 or not multiple.excludes_zero or not design.stands_alone(term):
            continue
        split = slope_split(fit, position)
        if split.sum() * multiple.value >= 0:
            continue
        simple = Inference(simple_fit(fit.factor, [position]), fitted.inference.confidence).coefficients[1]
        if simple.excludes_zero:
            others = ((other, columns) for other, columns in design.positions.items() if other != term)
            parts = [(design.term_names[other], float(split[columns].sum())) for other, columns in others]
            yield _flip(design.term_names[term], simple.value, multiple.value, parts)


def _flip(name: str, simple: float, multiple: float, parts: list[tuple[str, float]]) -> Flipped:
    """Names the other terms, the largest in the simple slope's direction first, until they turn the sign."""
    carriers, carried = [], 0.0
    for term, part in sorted(parts, key=lambda pair: -pair[1] * simple):
        carriers.append((term, part))
        carried += part
        if (multiple + carried) * simple > 0:
            break
    rest = simple - multiple - carried if len(carriers) < len(parts) else None
    return Flipped(name, simple, multiple, tuple(carriers), rest)
