"""Runs everything that a spec asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from reportgen.analysis.checking.design_checks import check_design
from reportgen.analysis.checking.residual_checks import check_residuals
from reportgen.analysis.findings import Disagreement, Finding
from reportgen.analysis.fitting.fitted import Fitted, fit_model
from reportgen.analysis.fitting.singles import Single, fit_singles
from reportgen.analysis.fitting.statsmodels_check import PendingCheck
from reportgen.analysis.model import ModelResult, examine
from reportgen.analysis.preparing.overview import Overview, describe
from reportgen.analysis.preparing.planning import make_plan
from reportgen.analysis.questions.comparison import Nested, Preference, compare_neighbours, prefer
from reportgen.data.column import Column
from reportgen.data.rows import Aside
from reportgen.data.source import Source
from reportgen.data.table import RawTable
from reportgen.errors import Problems
from reportgen.formula.expression import Expression
from reportgen.spec.schema import Spec
from reportgen.workers import Runner, in_background


@dataclass(frozen=True)
class DataFacts:
    source: Source
    table: RawTable
    columns: Mapping[str, Column]
    rows: int
    aside: tuple[Aside, ...]
    filter: Expression | None
    checksum: str

    @property
    def is_plain(self) -> bool:
        """Whether the data are one CSV file in which a default reader finds the same names and rows."""
        return self.table.is_plain and len(self.source.paths) == 1 and not self.aside


@dataclass(frozen=True)
class Analysis:
    spec: Spec
    data: DataFacts
    overview: Overview
    results: tuple[ModelResult, ...]
    illustrated: ModelResult | None  # the model on which the two methods are shown step by step
    nested: tuple[Nested, ...]
    preferences: tuple[Preference, ...]
    singles: tuple[Single, ...]
    own_findings: Mapping[ModelResult, Sequence[Finding]]  # ranked; all but the cross-check's

    def findings(self, result: ModelResult) -> list[Finding]:
        """Ranked. Waits for the cross-check."""
        check = [] if result.cross_check.agrees else [Finding(Disagreement(), "error")]
        return [*check, *self.own_findings[result]]

    @property
    def agrees(self) -> bool:
        return all(result.cross_check.agrees for result in self.results)


def analyse(spec: Spec, source: Source, runner: Runner, scratch: Path) -> Analysis:
    # Chunks already run side by side, and with one BLAS thread the same input gives the same bits on any machine size.
    with threadpool_limits(1, user_api="blas"), in_background(source.checksum) as checksum:
        plan = make_plan(spec, source, runner, scratch)
        dataset, problems = plan.dataset, Problems()
        models, checks, results = [], [], []
        for index, model_plan in enumerate(plan.models):
            with problems.at("models", index):
                models.append(fit_model(model_plan, dataset, spec.confidence, spec.seed))
                checks.append(PendingCheck(models[-1]))
        problems.raise_any()
        shown = _simplest(models)
        for index, (model, check) in enumerate(zip(models, checks, strict=True)):
            with problems.at("models", index):
                results.append(examine(model, check, dataset, spec, model is shown))
        problems.raise_any()
        analysis = Analysis(
            spec,
            DataFacts(source, plan.table, dataset.columns, dataset.rows, dataset.aside, plan.filter, checksum.result()),
            describe(plan),
            tuple(results),
            next((result for result in results if result.model is shown), None),
            tuple(compare_neighbours(models, dataset)),
            tuple(prefer(results)),
            tuple(fit_singles(plan, models)),
            {
                result: sorted([*check_design(result), *check_residuals(result)], key=lambda finding: finding.rank)
                for result in results
            },
        )
        for check in checks:
            _ = check.result
        return analysis


def _simplest(models: Sequence[Fitted]) -> Fitted | None:
    """The first model with a single slope or, failing that, with two."""
    drawable = [model for model in models if 1 <= len(model.fit.slopes) <= 2]
    return min(drawable, key=lambda model: len(model.fit.slopes), default=None)
