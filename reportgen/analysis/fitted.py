"""A fitted model: everything that later questions about it start from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analysis.census import Census, take_census
from reportgen.analysis.passes import Passes
from reportgen.analysis.planning import ModelPlan
from reportgen.analysis.sampling import Sample
from reportgen.arrays import Array
from reportgen.data.column import Column
from reportgen.data.dataset import Dataset, Frame
from reportgen.errors import quoted, refusal
from reportgen.formula.design import Design
from reportgen.formula.expression import Call, Expression, Name, columns_in
from reportgen.formula.terms import Formula, Term
from reportgen.regression.diagnostics import in_own_terms
from reportgen.regression.factor import Problem
from reportgen.regression.fit import Fit
from reportgen.regression.inference import Estimate, Inference
from reportgen.regression.residuals import ResidualSums, RowMeasures, measure
from reportgen.spec.schema import Clustered

Case = Mapping[str, float]


@dataclass(frozen=True)
class RandomRows:
    """The kept rows that were drawn at random. An estimate from them is not biased by the notable rows."""

    frame: Frame
    problem: Problem
    measures: RowMeasures


@dataclass(frozen=True, eq=False)
class Fitted:
    plan: ModelPlan
    columns: Mapping[str, Column]
    design: Design
    census: Census
    inference: Inference
    sums: ResidualSums
    sample: Sample
    problem: Problem  # of the kept rows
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
    def kept(self) -> Frame:
        """All the rows that are used, or a sample that has their extremes and every level."""
        return self.sample.frame

    @property
    def is_sampled(self) -> bool:
        return self.sample.random < self.fit.n

    @cached_property
    def at_random(self) -> RandomRows:
        random = slice(self.sample.random)
        problem = self.problem.take(random)
        return RandomRows(self.sample.at_random, problem, in_own_terms(self.fit, problem, self.measures.take(random)))

    @property
    def in_proportion(self) -> Problem:
        """The kept rows, weighted by how many rows each stands for, so that a fit to them is not biased."""
        if not self.is_sampled:
            return self.problem
        counts = self.sample.points(self.sample.random).stands_for
        own = 1.0 if self.problem.weights is None else self.problem.weights
        return replace(self.problem, weights=own * counts / counts.mean())

    @property
    def is_weighted(self) -> bool:
        return self.problem.weights is not None

    @cached_property
    def _terms_by_column(self) -> dict[str, list[Term]]:
        found: dict[str, list[Term]] = {name: [] for name in self.formula.predictors}
        for term in self.formula.terms:
            for name in columns_in(*term):
                found[name].append(term)
        return found

    def terms_with(self, column: str) -> list[Term]:
        return self._terms_by_column[column]

    def positions_with(self, column: str) -> list[int]:
        return [position for term in self.terms_with(column) for position in self.design.positions[term]]

    @cached_property
    def baselines(self) -> list[int]:
        """The positions that are not slopes or differences: the intercept, or the levels that stand in for it."""
        if self.formula.intercept:
            return [0]
        lone_factors = (term for term in self.formula.terms if len(term) == 1 and term[0] in self.design.levels)
        return next((self.design.positions[term] for term in lone_factors), [])

    def stands_alone(self, term: Term) -> bool:
        """No other term shares a column with it, so that the others can be held fixed while it varies."""
        return all(self.terms_with(name) == [term] for name in columns_in(*term))

    def factor_of(self, column: str) -> Expression | None:
        """The variable that makes this column a category, if any does."""
        return next((v for v in (Name(column), Call("factor", Name(column))) if v in self.design.levels), None)

    def distinct_values(self, column: str, most: int) -> Array | None:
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
                typical[name] = levels[0].value if variable == self.factor_of(name) else self.kept.values[name][0]
        return typical

    def rows_for(self, cases: Sequence[Case]) -> Array:
        values = {name: np.array([case.get(name, usual) for case in cases]) for name, usual in self.typical.items()}
        return self.design.matrix(values, len(cases))

    def rows_along(self, column: str, grid: Array, others: Case | None = None) -> Array:
        values = {name: np.asarray(value) for name, value in {**self.typical, **(others or {})}.items()}
        return self.design.matrix(values | {column: grid}, len(grid))

    def at(self, cases: Sequence[Case]) -> list[Estimate]:
        return self.contrasts(self.rows_for(cases))

    def between(self, starts: Sequence[Case], ends: Sequence[Case]) -> list[Estimate]:
        with np.errstate(invalid="ignore"):
            return self.contrasts(self.rows_for(ends) - self.rows_for(starts))

    def contrasts(self, rows: Array) -> list[Estimate]:
        with np.errstate(all="ignore"):  # a case may lie where a term is undefined
            return self.inference.contrasts(np.where(np.isfinite(rows).all(axis=1, keepdims=True), rows, np.nan))


def error_kind(plan: ModelPlan) -> str:
    errors = plan.spec.standard_errors
    return "cluster" if isinstance(errors, Clustered) else errors


def inference_for(fit: Fit, sums: ResidualSums, kind: str, confidence: float) -> Inference:
    if kind == "classical":
        return Inference(fit, confidence)
    return Inference(fit, confidence, sums.meat(kind, fit), sums.blind if kind in ("HC2", "HC3") else None)


def fit_model(plan: ModelPlan, dataset: Dataset, confidence: float, seed: int) -> Fitted:
    selection = plan.selection
    design, census = take_census(dataset, selection)
    passes = Passes(dataset, selection, design)
    fit = passes.fit()
    sums = passes.residual_sums(fit, error_kind(plan))
    if selection.cluster and len(sums.clusters) < 2:
        raise refusal(f"{quoted(selection.cluster)} has only one cluster.", "Clustered errors need many.")
    sample = passes.sample(census.n, sums.unusual.rows, seed)
    kept = sample.frame
    problem = passes.encoding.problem(kept)
    measures = RowMeasures.join([measure(fit, problem.take(rows), kept.rows[rows])[0] for rows in problem.blocks()])
    inference = inference_for(fit, sums, error_kind(plan), confidence)
    return Fitted(plan, dataset.columns, design, census, inference, sums, sample, problem, measures)
