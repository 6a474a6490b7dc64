"""A fitted model: everything that later questions about it start from."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analysis.fitting.passes import Passes
from reportgen.analysis.preparing.census import Census, take_census
from reportgen.analysis.preparing.planning import ModelPlan
from reportgen.analysis.preparing.sampling import Sample
from reportgen.analysis.verdicts import judged
from reportgen.arrays import Array
from reportgen.data.column import Column
from reportgen.data.dataset import Dataset, Frame
from reportgen.errors import quoted, refusal
from reportgen.formula.design import Design
from reportgen.formula.expression import Name, columns_in, is_condition, learning_calls, transform_of
from reportgen.formula.terms import Formula
from reportgen.regression.diagnostics import in_own_terms
from reportgen.regression.factor import System
from reportgen.regression.fit import Fit
from reportgen.regression.inference import Inference
from reportgen.regression.residuals import ResidualSums, RowMeasures, measure
from reportgen.result.estimates import Estimate, Test, Verdict
from reportgen.result.model import Scale
from reportgen.result.readings import Case


@dataclass(frozen=True)
class RandomRows:
    """The kept rows that were drawn at random. An estimate from them is not biased by the notable rows."""

    frame: Frame
    system: System
    measures: RowMeasures


@dataclass(frozen=True, eq=False)
class Fitted:
    """A least-squares fit, with its sums of residuals and the rows that are kept in memory."""

    plan: ModelPlan
    columns: Mapping[str, Column]
    design: Design
    census: Census
    inference: Inference
    sums: ResidualSums
    sample: Sample
    system: System  # of the kept rows
    measures: RowMeasures

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def formula(self) -> Formula:
        return self.design.formula

    @property
    def fit(self) -> Fit:
        return self.inference.fit

    @property
    def error_kind(self) -> str:
        return error_kind(self.plan)

    @property
    def outcome(self) -> tuple[object, ...]:
        """The response and the weights, which models must share for their sums of squares to be compared."""
        return self.formula.response, self.units

    @property
    def units(self) -> tuple[object, ...]:
        """The weights, and any centre or scale that they or the response have learnt from the model's rows."""
        weights = self.plan.selection.weights
        calls = (call for part in (self.formula.response, weights) if part for call in learning_calls(part))
        return weights, *(self.design.learnt[call] for call in calls)

    @property
    def kept(self) -> Frame:
        """All the rows that are used, or a sample that has their extremes and every level."""
        return self.sample.frame

    @property
    def is_sampled(self) -> bool:
        return self.sample.random < self.fit.n

    @cached_property
    def at_random(self) -> RandomRows:
        """The kept rows, less those that were added for being notable."""
        random = slice(self.sample.random)
        system = self.system.take(random)
        return RandomRows(self.sample.at_random, system, in_own_terms(self.fit, system, self.measures.take(random)))

    @property
    def in_proportion(self) -> System:
        """The kept rows, weighted by how many rows each stands for, so that a fit to them is not biased."""
        if not self.is_sampled:
            return self.system
        counts = self.sample.points(self.sample.random).stands_for
        own = 1.0 if self.system.weights is None else self.system.weights
        return replace(self.system, weights=own * counts / counts.mean())

    @property
    def is_weighted(self) -> bool:
        return self.system.weights is not None

    @property
    def loo_rmse(self) -> float:
        """Undefined if some row has leverage 1, since the other rows cannot predict it."""
        return math.nan if len(self.sums.blind) else math.sqrt(self.sums.press / self.fit.factor.weight)

    @cached_property
    def scale(self) -> Scale:
        """What kind of thing the response is."""
        response = self.formula.response
        if (transform := transform_of(response)) and transform.log_base:
            return Scale(transform.log_base, transform.log_offset)
        if not isinstance(response, Name):
            return Scale(
                is_probability=is_condition(response), is_square_root=bool(transform and transform.is_square_root)
            )
        moments = self.census.moments[response]
        # Only values that are all at the two ends reach the largest variance for their mean.
        is_binary = (moments.low, moments.high) == (0, 1) and math.isclose(
            moments.squares, moments.n * moments.mean * (1 - moments.mean)
        )
        return Scale(is_probability=is_binary and not self.columns[response.column].unit, can_be_logged=moments.low > 0)

    def on_data_scale(self, values: Array) -> Array:
        """Values of the response, with any logarithm undone."""
        if not self.scale.log_base:
            return values
        return self.scale.antilog(values) - self.scale.log_offset

    def judged(self, test: Test) -> Verdict:
        """A test at the model's level."""
        return judged(test, self.inference.confidence)

    def distinct_values(self, column: str, most: int) -> Array | None:
        """A column's values, unless there are more than so many."""
        values = self.kept.values[column]
        if len(np.unique(values[:1000])) > most:
            return None
        distinct = np.unique(values)
        return distinct if len(distinct) <= most else None

    @cached_property
    def typical(self) -> Case:
        """Each predictor at its mean or its reference level."""
        typical = {name: self.census.of(name).mean for name in self.formula.predictors}
        for variable, levels in self.design.levels.items():
            for name in columns_in(variable):
                typical[name] = (
                    levels[0].value if variable == self.design.category_of(name) else self.kept.values[name][0]
                )
        return typical

    def rows_for(self, cases: Sequence[Case]) -> Array:
        """Rows of the design. What a case leaves out is typical."""
        values = {name: np.array([case.get(name, usual) for case in cases]) for name, usual in self.typical.items()}
        return self.design.matrix(values, len(cases))

    def rows_along(self, column: str, grid: Array, others: Case | None = None) -> Array:
        """Rows of the design in which one column runs along a grid."""
        values = {name: np.asarray(value) for name, value in {**self.typical, **(others or {})}.items()}
        return self.design.matrix(values | {column: grid}, len(grid))

    def at(self, cases: Sequence[Case]) -> list[Estimate]:
        """The fitted value of each case."""
        return self.contrasts(self.rows_for(cases))

    def between(self, starts: Sequence[Case], ends: Sequence[Case]) -> list[Estimate]:
        """The difference from each start to its end."""
        with np.errstate(invalid="ignore"):
            return self.contrasts(self.rows_for(ends) - self.rows_for(starts))

    def contrasts(self, rows: Array) -> list[Estimate]:
        """The estimate for each row, or difference of rows, of the design."""
        with np.errstate(all="ignore"):  # a case may lie where a term is undefined
            return self.inference.contrasts(np.where(np.isfinite(rows).all(axis=1, keepdims=True), rows, np.nan))


def error_kind(plan: ModelPlan) -> str:
    """classical, HC0 to HC3, cluster or newey_west."""
    errors = plan.spec.standard_errors
    if isinstance(errors, str):
        return errors
    return "newey_west" if errors.cluster is None else "cluster"


def inference_for(fit: Fit, sums: ResidualSums, kind: str, confidence: float) -> Inference:
    """With standard errors of this kind."""
    if kind == "classical":
        return Inference(fit, confidence)
    blind = sums.blind if kind in ("HC2", "HC3") else None
    return Inference(fit, confidence, sums.meat(kind, fit), blind, len(sums.clusters) if kind == "cluster" else 0)


def fit_model(plan: ModelPlan, dataset: Dataset, confidence: float, seed: int) -> Fitted:
    """Takes four passes: the census, the fit, the residuals and the sample."""
    selection = plan.selection
    design, census = take_census(dataset, selection)
    if selection.lags >= census.n:
        what = f"`newey_west` asks for {selection.lags:,} lags, but the model has only {census.n:,} rows."
        raise refusal(what, f"Use far fewer lags than rows, such as {round(census.n**0.25)}.")
    passes = Passes(dataset, selection, design)
    fit = passes.fit()
    sums = passes.residual_sums(fit, error_kind(plan))
    if selection.cluster and len(sums.clusters) < 2:
        raise refusal(f"{quoted(selection.cluster)} has only one cluster.", "Clustered errors need many.")
    sample = passes.sample(census.n, sums.unusual.rows, seed)
    kept = sample.frame
    system = passes.encoding.system(kept)
    measures = RowMeasures.join([measure(fit, system.take(rows), kept.rows[rows])[0] for rows in system.blocks()])
    inference = inference_for(fit, sums, error_kind(plan), confidence)
    return Fitted(plan, dataset.columns, design, census, inference, sums, sample, system, measures)
