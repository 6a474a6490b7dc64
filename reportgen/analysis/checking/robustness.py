"""Whether a model's conclusions survive HC3 errors and the loss of one row, and why a slope's sign flips."""

import math
from collections.abc import Iterator

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted, inference_for
from reportgen.analysis.fitting.passes import Passes
from reportgen.analysis.verdicts import judged
from reportgen.data.dataset import Dataset
from reportgen.regression.inference import Inference, simple_fit, slope_split
from reportgen.regression.influence import without_row
from reportgen.result.checks import Retest, Survival, TermTest
from reportgen.result.findings import Finding, Flipped, Fragile, Severity

_CLEARLY_SMALLER, _MUCH_LARGER = 5, 10  # as ratios of p-values
_HIGH_LEVERAGE = 3  # times the mean
_LARGE_RESIDUAL = 3.5  # studentized


def check_survival(fitted: Fitted, dataset: Dataset) -> Survival | None:
    """Retests every term, a category's levels together. A perfect fit has nothing to retest."""
    fit, sums, design = fitted.fit, fitted.sums, fitted.design
    estimated = set(fit.estimated.tolist()) - set(design.baselines)
    terms = {design.term_names[term]: own for term, own in design.positions.items() if estimated.intersection(own)}
    if fit.is_perfect or not terms:
        return None
    hc3 = inference_for(fit, sums, "HC3", fitted.inference.confidence)
    cooks = np.nan_to_num(sums.unusual.cooks_distance(fit))
    top = int(cooks.argmax())
    without = _without(fitted, dataset, top) if cooks[top] > 0 and fit.df > 1 else None
    # HC3 errors ignore clusters and time, so they are no check on errors that allow for those.
    has_hc3_check = fitted.error_kind in ("classical", "HC0", "HC1", "HC2")
    retests = [
        _retest(
            name, _test(fitted.inference, own), _test(hc3, own), _test(without, own) if without else None, has_hc3_check
        )
        for name, own in terms.items()
    ]
    significant = [retest for retest in retests if retest.own.is_significant]
    is_far = sums.unusual.leverage[top] > _HIGH_LEVERAGE * fit.rank / fit.n
    return Survival(
        row=int(sums.unusual.rows[top]) if without else None,
        is_row_unusual=bool(is_far or abs(sums.unusual.studentized(fit)[top]) > _LARGE_RESIDUAL),
        significant=len(significant),
        has_hc3_check=has_hc3_check and any(math.isfinite(retest.hc3.p_value) for retest in significant),
        changed=tuple(retest for retest in retests if retest.fails_hc3 or retest.fails_without or retest.reverses),
        masked=tuple(filter(_is_masked, retests)),
    )


def _test(inference: Inference, positions: list[int]) -> TermTest:
    if len(positions) == 1:
        estimate = inference.coefficients[positions[0]]
        return TermTest(estimate.value, estimate.p_value, estimate.excludes_zero)
    verdict = judged(inference.joint_test(positions), inference.confidence)
    return TermTest(math.nan, verdict.p_value, verdict.is_significant)


def _retest(name: str, own: TermTest, hc3: TermTest, without: TermTest | None, has_hc3_check: bool) -> Retest:
    def loses(other: TermTest | None) -> bool:
        return other is not None and own.is_significant and math.isfinite(other.p_value) and not other.is_significant

    reverses = without is not None and own.is_significant and without.is_significant and without.value * own.value < 0
    return Retest(name, own, hc3, without, has_hc3_check and loses(hc3), loses(without), reverses)


def _is_masked(retest: Retest) -> bool:
    own, without = retest.own, retest.without
    if not without or own.is_significant:
        return False
    return without.is_significant and without.p_value < own.p_value / _CLEARLY_SMALLER


def fragility(survival: Survival | None, has_unequal_spread: bool) -> Iterator[Finding]:
    """A warning needs a large change in p and a reason for it: from 0.04 to 0.06, only the label has changed."""
    if not (survival and survival.changed):
        return

    def matters(retest: Retest) -> bool:
        failed = [retest.hc3] if retest.fails_hc3 and (has_unequal_spread or survival.is_row_unusual) else []
        failed += [retest.without] if retest.without and retest.fails_without and survival.is_row_unusual else []
        return retest.reverses or any(other.p_value > _MUCH_LARGER * retest.own.p_value for other in failed)

    is_about_the_row = any(retest.fails_without or retest.reverses for retest in survival.changed)
    rows = (survival.row,) if survival.row and is_about_the_row else ()
    severity: Severity = "warning" if any(map(matters, survival.changed)) else "note"
    yield Finding(Fragile(survival.changed, survival.row), severity, rows)


def _without(fitted: Fitted, dataset: Dataset, index: int) -> Inference | None:
    """The fit without one of the unusual rows, unless that leaves a single cluster."""
    sums, kind = fitted.sums, fitted.error_kind
    reduced = without_row(fitted.fit, sums.unusual_q[index], float(sums.unusual.residuals[index]))
    if kind != "classical":
        passes = Passes(dataset, fitted.plan.selection, fitted.design)
        sums = passes.residual_sums(reduced, kind, int(sums.unusual.rows[index]))
    if len(sums.clusters) == 1:
        return None
    return inference_for(reduced, sums, kind, fitted.inference.confidence)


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
