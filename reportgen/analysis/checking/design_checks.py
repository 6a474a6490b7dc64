"""Findings about a model's data and design."""

import re
from collections.abc import Iterator

import numpy as np

from reportgen.analysis.checking.residual_checks import EVIDENCE
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.formula.expression import Name, columns_in
from reportgen.regression.diagnostics import grouping_gain
from reportgen.regression.distributions import f_test
from reportgen.result import findings as f
from reportgen.result.findings import Finding
from reportgen.result.model import Model

_HIGH_VIF = 10
_DROPPED_SHARE = 0.1
_OVERFIT_RATIO = 1.25
_FEW_CLUSTERS = 30
_MOST_CODES = 12
_NAMED_LIKE_A_CODE = re.compile(
    r"(^|[^a-z])(id|code|type|kind|group|region|origin|category|district|zone|race|ethnicity|brand|colou?r|marital"
    r"|occupation|country|department|dept|store|site|zip|zipcode|postcode)($|[^a-z])"
)


def check_design(fitted: Fitted, model: Model) -> Iterator[Finding]:
    """`model` has the parts that these checks rest on."""
    fit, missing = fitted.fit, model.rows.missing
    if fit.is_perfect:
        yield Finding(f.PerfectFit(), "warning")
    elif (ratio := model.fit.loo_rmse / model.fit.rmse) > _OVERFIT_RATIO and fit.rank > 3 and fit.n < 15 * fit.rank:
        yield Finding(f.Overfitting(ratio), "warning")
    if len(fit.redundant):
        yield Finding(_redundancy(fitted), "warning")
    if (share := missing / (missing + fit.n)) >= _DROPPED_SHARE:
        yield Finding(f.DroppedRows(share), "warning")
    if 0 < model.clusters < _FEW_CLUSTERS:
        yield Finding(f.FewClusters(_FEW_CLUSTERS), "warning")
    if model.cluster and model.design.category_of(model.cluster):
        yield Finding(f.ClusterAsPredictor(model.cluster), "warning")
    predictions = [p for p in model.answers.predictions if p.mean.is_defined and (p.outside or p.is_remote)]
    changes = [change for change in model.answers.changes if change.outside]
    if predictions or changes:
        yield Finding(f.Extrapolation((*predictions, *changes)), "warning")
    if model.descent and model.descent.status != "converged":
        yield Finding(f.DescentShort(), "note" if model.descent.spec.is_automatic else "warning")
    yield from _collinearity(model)
    yield from _codes(fitted)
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


def _codes(model: Fitted) -> Iterator[Finding]:
    for name in model.formula.predictors:
        values = model.kept.values[name]
        if (
            model.design.category_of(name)
            or model.design.terms_with(name) != [(Name(name),)]
            or model.columns[name].unit
        ):
            continue
        named = bool(_NAMED_LIKE_A_CODE.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
        distinct = model.distinct_values(name, len(values) // 3 if named else _MOST_CODES)
        if distinct is None or len(distinct) < 3 or np.any(distinct % 1) or model.fit.is_perfect:
            continue
        gain, is_better = 0.0, False
        if len(distinct) <= _MOST_CODES:
            # A value with a row or two would be fitted exactly, and one outlier would pass for a pattern.
            random = model.at_random
            groups = random.frame.values[name][:, None] == distinct
            gain, df = grouping_gain(model.fit, random.system, random.measures, groups[:, groups.sum(axis=0) >= 5])
            rest = len(random.frame) - model.fit.rank - df
            is_better = (
                gain >= 0.05 and f_test(gain / max(1 - gain, 1e-12) * rest / max(df, 1), df, rest).p_value < EVIDENCE
            )
        if named or is_better:
            yield Finding(f.CodeAsNumber(name, len(distinct), gain if is_better else 0.0), "warning")


def _pile_ups(model: Fitted) -> Iterator[Finding]:
    for name in (name for name in columns_in(model.formula.response) if model.columns[name].kind == "number"):
        values, counts = np.unique(model.kept.values[name], return_counts=True)
        for at_top, inward in ((True, slice(None, None, -1)), (False, slice(None))):
            (end, *rest), (count, *others) = values[inward].tolist(), counts[inward].tolist()
            if len(rest) > 20 and count >= max(5, 0.02 * len(model.kept), 4 * max(others[:5])):
                yield Finding(f.PileUp(name, end, count, at_top), "warning")
