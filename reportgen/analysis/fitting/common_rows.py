"""Models fitted again to the rows that they all use."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.fitting.passes import Passes
from reportgen.analysis.preparing.selection import Encoding, Selection
from reportgen.data.dataset import Dataset, Frame
from reportgen.formula.expression import Learnt
from reportgen.regression.fit import Fit, solve


@dataclass(frozen=True, kw_only=True)
class _Common(Selection):
    """A model's selection, less the rows that other models leave out for whatever reason."""

    others: tuple[Encoding, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        theirs = (name for other in self.others for name in other.selection.columns)
        return tuple(dict.fromkeys((*super().columns, *theirs)))

    def rows(self, frame: Frame, learnt: Learnt) -> Frame:
        used = super().rows(frame, learnt)
        for other in self.others:
            used = used.take(np.isin(used.rows, other.rows(frame).rows))
        return used


@dataclass(frozen=True)
class Refitted:
    """A model's fit to the common rows, and the passes over them."""

    model: Fitted
    passes: Passes
    fit: Fit


def on_common_rows(models: Sequence[Fitted], dataset: Dataset) -> list[Refitted] | None:
    """Each model on the rows that all of them use, unless those are too few to leave each one residuals."""
    refitted = []
    for model in models:
        own = model.plan.selection
        others = tuple(
            Encoding(other.plan.selection, other.design)
            for other in models
            if other.census.signature != model.census.signature
        )
        selection = _Common(**{field.name: getattr(own, field.name) for field in fields(own)}, others=others)
        passes, fit = Passes(dataset, selection, model.design), model.fit
        if others:
            factor = passes.factor()
            if not factor.n:
                return None
            fit = fit if factor.n == fit.n else solve(factor)
            if not (fit.rank and fit.df):
                return None
        refitted.append(Refitted(model, passes, fit))
    return refitted
