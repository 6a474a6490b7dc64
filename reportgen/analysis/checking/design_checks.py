"""Findings about a model's data and design."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.formula.expression import Name, columns_in
from reportgen.result import findings as f
from reportgen.result.causes import ImpossibleValues
from reportgen.result.findings import Finding
from reportgen.result.model import Model

_HIGH_VIF = 10
_DROPPED_SHARE = 0.1
_FEW_CLUSTERS = 30
_IMPOSSIBLE_SHARE = 0.05


def check_design(fitted: Fitted, model: Model) -> Iterator[Finding]:
    """`model` has the parts that these checks rest on."""
    fit, missing = fitted.fit, model.rows.missing
    if fit.is_perfect:
        yield Finding(f.PerfectFit(), "warning")
    if len(fit.redundant):
        yield Finding(_redundancy(fitted), "warning")
    if (share := missing / (missing + fit.n)) >= _DROPPED_SHARE:
        yield Finding(f.DroppedRows(share), "warning")
    if 0 < model.clusters < _FEW_CLUSTERS:
        yield Finding(f.FewClusters(_FEW_CLUSTERS), "warning")
    if model.cluster and model.design.category_of(model.cluster):
        yield Finding(f.ClusterAsPredictor(model.cluster), "warning", columns=(model.cluster,))
    predictions = [p for p in model.answers.predictions if p.mean.is_defined and (p.outside or p.is_remote)]
    changes = [change for change in model.answers.changes if change.outside]
    if predictions or changes:
        yield Finding(f.Extrapolation((*predictions, *changes)), "warning")
    if model.descent and model.descent.status != "converged":
        yield Finding(f.DescentShort(), "note" if model.descent.spec.is_automatic else "warning")
    yield from _collinearity(model)
    yield from _impossible_values(fitted)
    yield from _pile_ups(fitted)


def _redundancy(fitted: Fitted) -> f.Redundant:
    design, positions = fitted.design, fitted.fit.redundant.tolist()
    names, columns = tuple(design.names[p] for p in positions), [design.coefficients[p] for p in positions]
    if any(len([level for level in column.levels if level]) < 2 for column in columns):
        return f.Redundant(names, "overlap")
    has_margins = all((variable,) in fitted.formula.terms for column in columns for variable in column.term)
    return f.Redundant(names, "empty cells" if has_margins else "lone interaction")


def _collinearity(model: Model) -> Iterator[Finding]:
    """A power or an interaction is collinear with its own parts by construction, and that harms no reading."""
    design, vif = model.design, model.tests.vif if model.tests else {}
    high = [
        (design.term_names[term], value)
        for term, value in vif.items()
        if design.stands_alone(term) and value ** (1 / len(design.positions[term])) > _HIGH_VIF
    ]
    if high and model.formula.intercept and not model.fit.is_perfect:
        yield Finding(f.Collinearity(tuple(sorted(high, key=lambda pair: -pair[1]))), "warning")


def _pile_ups(model: Fitted) -> Iterator[Finding]:
    for name in (name for name in columns_in(model.formula.response) if model.columns[name].kind == "number"):
        values, counts = np.unique(model.kept.values[name], return_counts=True)
        for at_top, inward in ((True, slice(None, None, -1)), (False, slice(None))):
            (end, *rest), (count, *others) = values[inward].tolist(), counts[inward].tolist()
            if len(rest) > 20 and count >= max(5, 0.02 * len(model.kept), 4 * max(others[:5])):
                yield Finding(f.PileUp(name, end, count, at_top), "warning", columns=(name,))


def _impossible_values(fitted: Fitted) -> Iterator[Finding]:
    """A response that is never negative is taken to be bounded by zero, and one within 0 and 1 by both."""
    response, values = fitted.formula.response, fitted.at_random.measures.fitted
    moments, observed = fitted.census.moments[response], fitted.at_random.system.y
    if not (isinstance(response, Name) or fitted.scale.is_probability) or moments.low < 0 or fitted.fit.is_perfect:
        return
    kind: Literal["binary", "share", "count", "amount"] = (
        "amount" if moments.low > 1 or np.any(observed % 1) else "count"
    )
    if moments.high <= 1:
        kind = "binary" if fitted.scale.is_probability else "share"
    rounding = 1e-9 * moments.high
    count = int(np.sum((values < -rounding) | ((values > 1 + rounding) & (moments.high <= 1))))
    if count or kind == "binary":
        is_common = count >= max(3, _IMPOSSIBLE_SHARE * len(values))
        yield Finding(ImpossibleValues(kind, count, len(values)), "warning" if is_common else "note")
