"""Tests of a model against a neighbour that contains it, with the larger one's errors."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.analysis.fitting.common_rows import Refitted, on_common_rows
from reportgen.analysis.fitting.fitted import Fitted, inference_for
from reportgen.arrays import Array
from reportgen.data.dataset import Dataset, Frame
from reportgen.formula.design import Design
from reportgen.regression.factor import QrFactor, System
from reportgen.regression.fit import Fit, solve
from reportgen.regression.inference import nested_test
from reportgen.result.comparison import Nested
from reportgen.result.estimates import Test


def nested_pairs(models: Sequence[Fitted], dataset: Dataset) -> Iterator[Nested]:
    """Each pair of neighbours of which one contains the other, on the rows that both use."""
    for pair in itertools.pairwise(models):
        smaller, larger = sorted(pair, key=lambda model: model.fit.rank)
        if not (_contains(larger, smaller) and (both := on_common_rows([smaller, larger], dataset))):
            continue
        reduced, full = (one.fit for one in both)
        if reduced.rank < full.rank and full.tss:
            gain = (reduced.rss - full.rss) / full.tss if reduced.intercept == full.intercept else math.nan
            has_fewer_rows = smaller.census.signature != larger.census.signature
            yield Nested(smaller.name, larger.name, larger.judged(_test(*both)), max(gain, 0.0), full.n, has_fewer_rows)


def _contains(full: Fitted, reduced: Fitted) -> bool:
    same_inputs = set(reduced.formula.predictors) <= set(full.formula.predictors)
    if reduced.outcome != full.outcome or reduced.fit.rank == full.fit.rank or not same_inputs:
        return False
    if set(reduced.design.coefficients) <= set(full.design.coefficients):
        return True
    # Otherwise by span: x lies within factor(x), and within center(x) + z.
    extra = reduced.design.matrix(full.kept.values, len(full.kept))
    if not np.isfinite(extra).all():  # in a row that the reduced model leaves out
        return False
    both = solve(QrFactor.of(replace(full.system, x=np.hstack([full.system.x, extra]))))
    return bool(both.estimated.max() < full.fit.width)


def _test(reduced: Refitted, full: Refitted) -> Test:
    inference, kind = full.model.inference, full.model.error_kind
    if kind == "classical":
        return nested_test(reduced.fit, full.fit)
    if full.fit is not inference.fit:
        inference = inference_for(full.fit, full.passes.residual_sums(full.fit, kind), kind, inference.confidence)
    overlaps = full.passes.map(partial(_overlap, full.fit, reduced.fit, reduced.model.design), "Comparing the models")
    return inference.test_beyond(np.sum(list(overlaps), axis=0), reduced.fit.intercept)


def _overlap(full: Fit, reduced: Fit, design: Design, system: System, frame: Frame) -> Array:
    """These rows' part of QᵀQ, between the full fit's Q and the reduced one's."""
    root_weights = system.root_weights[:, None]
    inner = reduced.working(design.matrix(frame.values, len(frame))) @ reduced.inverse
    return np.asarray((full.working(system.x) @ full.inverse * root_weights).T @ (inner * root_weights))
