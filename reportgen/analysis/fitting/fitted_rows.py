"""Every row of the data, with each model's fitted value and residual."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from reportgen.analysis.fitting.passes import Passes
from reportgen.analysis.preparing.census import take_census
from reportgen.analysis.preparing.planning import Plan
from reportgen.analysis.preparing.selection import Encoding
from reportgen.arrays import Array
from reportgen.data.dataset import Frame
from reportgen.regression.fit import Fit
from reportgen.regression.residuals import measure

T = TypeVar("T")


def map_fitted_rows(plan: Plan, columns: Sequence[str], function: Callable[[Frame, list[Array]], T]) -> Iterator[T]:
    """Fits the models again, and calls the function on each chunk with their fitted values and residuals in turn.

    Those are on the scale of the formula's left side and unweighted, as in R, and NaN where a row is not used.
    """
    fits = []
    for model in plan.models:
        passes = Passes(plan.dataset, model.selection, take_census(plan.dataset, model.selection)[0])
        fits.append((passes.encoding, passes.fit()))
    unlisted = [name for name in columns if plan.dataset.columns[name].levels is None]
    return plan.dataset.map(columns, partial(_on_chunk, fits, function), "Writing the rows", unlisted)


def _on_chunk(fits: Sequence[tuple[Encoding, Fit]], function: Callable[[Frame, list[Array]], T], frame: Frame) -> T:
    results = []
    for encoding, fit in fits:
        fitted, residuals = np.full((2, len(frame)), np.nan)
        for part in encoding.parts(encoding.rows(frame)):
            measures, _ = measure(fit, replace(encoding.system(part), weights=None), part.rows)
            positions = np.searchsorted(frame.rows, part.rows)
            fitted[positions], residuals[positions] = measures.fitted, measures.residuals
        results += [fitted, residuals]
    return function(frame, results)
