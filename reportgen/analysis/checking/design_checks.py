"""Findings about a model's data and design."""

import re
from collections.abc import Iterator

import numpy as np

from reportgen.analysis import findings as f
from reportgen.analysis.checking.residual_checks import EVIDENCE
from reportgen.analysis.findings import Finding, graded
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions.answers import Change, Prediction
from reportgen.formula.expression import Name, columns_in
from reportgen.formula.terms import term_name
from reportgen.regression.diagnostics import grouping_gain
from reportgen.regression.distributions import f_test

HIGH_VIF = 10
_DROPPED_SHARE = 0.1
_OVERFIT_RATIO = 1.25
_FEW_CLUSTERS = 30
_MOST_CODES = 12
_NAMED_LIKE_A_CODE = re.compile(
    r"(^|[^a-z])(id|code|type|kind|group|region|origin|category|district|zone|race|ethnicity|brand|colou?r|marital"
    r"|occupation|country|department|dept|store|site|zip|zipcode|postcode)($|[^a-z])"
)


def check_design(result: ModelResult) -> Iterator[Finding]:
    model, fit = result.model, result.model.fit
    if fit.is_perfect:
        yield Finding(f.PerfectFit(), "warning")
    elif result.loo_rmse > _OVERFIT_RATIO * result.train_rmse and fit.rank > 3 and fit.n < 15 * fit.rank:
        yield Finding(f.Overfitting(), "warning")
    if len(fit.redundant):
        yield Finding(f.Redundant(tuple(fit.redundant.tolist())), "warning")
    if (share := model.census.left_out["missing"] / (model.census.left_out["missing"] + fit.n)) >= _DROPPED_SHARE:
        yield Finding(f.DroppedRows(share), "warning")
    if 0 < len(model.sums.clusters) < _FEW_CLUSTERS:
        yield Finding(f.FewClusters(), "warning")
    if (cluster := model.plan.selection.cluster) and model.design.category_of(cluster):
        yield Finding(f.ClusterAsPredictor(cluster), "warning")
    cases: list[Prediction | Change] = [
        p for p in result.answers.predictions if p.mean.is_defined and (p.outside or p.is_remote)
    ]
    if cases := cases + [change for change in result.answers.changes if change.outside]:
        yield Finding(f.Extrapolation(tuple(cases)), "warning")
    if result.descent.run.status != "converged":
        yield graded(f.DescentShort(), not result.descent.is_automatic)
    yield from (Finding(f.Flipped(flip), "note") for flip in result.sign_flips)
    yield from _collinearity(result)
    yield from _codes(model)
    yield from _pile_ups(model)


def _collinearity(result: ModelResult) -> Iterator[Finding]:
    """A power or an interaction is collinear with its own parts by construction, and that harms no reading."""
    model = result.model
    inflation = {
        term_name(term): result.vif[term_name(term)] ** (1 / len(positions))
        for term, positions in model.design.positions.items()
        if model.design.stands_alone(term)
    }
    high = sorted((name for name, vif in inflation.items() if vif > HIGH_VIF), key=lambda name: -result.vif[name])
    if high and model.fit.intercept and not model.fit.is_perfect:
        yield Finding(f.Collinearity(tuple(high)), "warning")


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
