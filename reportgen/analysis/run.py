"""Runs everything that a spec asks for, to a finished result."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from reportgen.analysis.checking.diagnosis import diagnosed, start_normality_test, with_residual_tests
from reportgen.analysis.explaining.bench import Bench
from reportgen.analysis.fitting.fitted import Fitted, fit_model
from reportgen.analysis.fitting.singles import fit_singles
from reportgen.analysis.fitting.statsmodels_check import PendingCheck
from reportgen.analysis.parts.data import data_facts, description
from reportgen.analysis.parts.model import finish
from reportgen.analysis.parts.names import offered_names, shown_names
from reportgen.analysis.parts.pictures import with_labels
from reportgen.analysis.preparing.overview import describe
from reportgen.analysis.preparing.planning import make_plan
from reportgen.analysis.questions.comparison import compare_models
from reportgen.data.source import Source
from reportgen.errors import Problems
from reportgen.result.checks import CrossCheck
from reportgen.result.comparison import Comparison
from reportgen.result.findings import Disagreement, Finding
from reportgen.result.model import Model
from reportgen.result.whole import Result
from reportgen.spec.schema import Spec
from reportgen.workers import Runner, in_background

_MOST_FULL_MODELS = 3


def analyse(spec: Spec, source: Source, runner: Runner, scratch: Path) -> Result:
    """Reads the data, fits and checks each model, and compares them."""
    # Chunks already run side by side, and with one BLAS thread the same input gives the same bits on any machine size.
    with threadpool_limits(1, user_api="blas"), in_background(source.checksum) as checksum:
        plan = make_plan(spec, source, runner, scratch)
        dataset, problems = plan.dataset, Problems()
        fits, checks, normality, models = [], [], [], []
        for index, model_plan in enumerate(plan.models):
            with problems.at("models", index):
                fits.append(fit_model(model_plan, dataset, model_plan.spec.confidence or spec.confidence, spec.seed))
                checks.append(PendingCheck(fits[-1]))
                normality.append(start_normality_test(fits[-1]))
        problems.raise_any()
        others = plan.other_columns()
        benches = [Bench(fitted, dataset, others) for fitted in fits]
        comparison = compare_models(fits, dataset)
        featured, illustrated = _featured(fits, comparison), _simplest(fits)
        for index, fitted in enumerate(fits):
            with problems.at("models", index):
                in_full = len(fits) <= _MOST_FULL_MODELS or fitted.name in featured
                model = finish(fitted, index + 1, dataset, spec, in_full, fitted is illustrated)
                model = diagnosed(benches[index], model)
                models.append(with_labels(fitted, model))
        problems.raise_any()
        overview, singles = describe(plan), fit_singles(plan, fits)
        data, described = data_facts(plan, fits, overview.n, checksum.result()), description(overview)
        names, offer = shown_names(plan, models), offered_names(plan, models)
        # Last come the steps that may wait for the helper.
        models = list(map(with_residual_tests, benches, models, normality))
        checked = {model.name: _checked(model, check.result) for model, check in zip(models, checks, strict=True)}
    on_page_one = tuple(checked[name] for name in featured)
    return Result(spec, data, described, tuple(checked.values()), on_page_one, comparison, tuple(singles), names, offer)


def _featured(fits: Sequence[Fitted], comparison: Comparison) -> list[str]:
    """The first model, and another: a preferred one, or else the last."""
    first = fits[0].name
    preferred = (preference.choice for preference in comparison.preferences if preference.choice != first)
    last = next((fitted.name for fitted in reversed(fits) if fitted.formula.terms), first)
    return list(dict.fromkeys([first, next(preferred, last)]))


def _simplest(fits: Sequence[Fitted]) -> Fitted | None:
    """The first model with a single slope or, failing that, with two."""
    drawable = [fitted for fitted in fits if 1 <= len(fitted.fit.slopes) <= 2]
    return min(drawable, key=lambda fitted: len(fitted.fit.slopes), default=None)


def _checked(model: Model, check: CrossCheck) -> Model:
    failure = () if check.agrees else (Finding(Disagreement(), "error"),)
    return replace(model, cross_check=check, findings=(*failure, *model.findings))
