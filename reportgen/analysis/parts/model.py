"""A fit to a `Model`: its coefficients, statistics and tests, and the other parts put together."""

import math
from dataclasses import replace

import numpy as np

from reportgen.analysis.checking.robustness import check_survival
from reportgen.analysis.fitting.descent_run import run_descent
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.fitting.validation import validate
from reportgen.analysis.parts.descent_part import descent_part
from reportgen.analysis.parts.pictures import model_pictures
from reportgen.analysis.parts.working import raw_columns, working
from reportgen.analysis.questions.answers import answer
from reportgen.analysis.questions.readings import read_model
from reportgen.data.dataset import Dataset
from reportgen.progress import announce
from reportgen.regression.inference import Inference, anova, standardised, variance_inflation
from reportgen.result.model import AnovaLine, Coefficient, FitStatistics, Model, ModelTests, Predictor, RowsUsed
from reportgen.result.readings import JointTest
from reportgen.spec.schema import Spec

_LOSES_DIGITS = 1e7  # the condition number of the raw design


def finish(fitted: Fitted, number: int, dataset: Dataset, spec: Spec, in_full: bool, illustrated: bool) -> Model:
    """Every part but the diagnosis and the cross-check."""
    design, census, selection = fitted.design, fitted.census, fitted.plan.selection
    answers = answer(fitted)
    announce(f"Diagnostics for {fitted.name}")
    readings = read_model(fitted)
    coefficients = zip(
        design.coefficients, design.names, fitted.inference.coefficients, standardised(fitted.fit), strict=True
    )
    left_out = census.left_out
    model = Model(
        number=number,
        name=fitted.name,
        spec=fitted.plan.spec,
        is_in_full=in_full,
        design=design,
        weights=selection.weights,
        error_kind=fitted.error_kind,
        cluster=selection.cluster,
        clusters=len(fitted.sums.clusters),
        lags=selection.lags,
        test_df=fitted.inference.df,
        scale=fitted.scale,
        confidence=fitted.inference.confidence,
        predictors={name: _predictor(fitted, name) for name in fitted.typical},
        rows=RowsUsed(
            needed=selection.needed,
            missing=left_out.missing,
            missing_by_column=census.missing_by_column,
            weightless=left_out.weight,
            in_memory=fitted.sample.coverage,
            dropped=selection.dropped,
            filter=selection.own_filter,
            filtered_out=left_out.own_filter,
        ),
        coefficients=tuple(Coefficient(*parts) for parts in coefficients),
        fit=_statistics(fitted),
        readings=readings,
        answers=answers,
        pictures=model_pictures(fitted, readings.chosen, in_full),
        tests=_tests(fitted),
        survival=check_survival(fitted, dataset),
        descent=descent_part(fitted, run_descent(fitted, dataset, spec, illustrated), illustrated),
        working=working(fitted),
    )
    if spec.validation:
        model = replace(model, validation=validate(fitted, dataset, spec.validation, spec.seed))
    return model


def _predictor(fitted: Fitted, name: str) -> Predictor:
    moments, typical = fitted.census.of(name), fitted.typical[name]
    at_mean = typical == moments.mean and not fitted.design.category_of(name)
    has_two_values = fitted.distinct_values(name, 2) is not None
    return Predictor(typical, at_mean, has_two_values, moments.sd, moments.low, moments.high)


def _statistics(fitted: Fitted) -> FitStatistics:
    fit, weight = fitted.fit, fitted.fit.factor.weight
    cancelling = float(abs(fit.coefficients) @ abs(fit.factor.means[fit.estimated])) / math.sqrt(fit.tss / weight)
    return FitStatistics(
        n=fit.n,
        df=fit.df,
        is_perfect=fit.is_perfect,
        rss=0.0 if fit.is_perfect else fit.rss,
        tss=fit.tss,
        sigma=fit.sigma,
        typical_error=fit.sigma / math.sqrt(weight / fit.n),
        r_squared=fit.r_squared,
        adjusted_r_squared=fit.adjusted_r_squared,
        centred_r_squared=1 - fit.rss / float((fit.factor.centred[:, -1] ** 2).sum()),
        mean_leverage=fit.rank / fit.n,
        rmse=math.sqrt(fit.rss / weight),
        loo_rmse=fitted.loo_rmse,
        log_likelihood=fit.log_likelihood,
        aic=fit.aic,
        aic_of_statsmodels=fit.aic - 2,
        bic=fit.bic,
        equation_digits=min(12, max(4, int(math.log10(max(cancelling, 1))) + 3)),
        is_ill_conditioned=bool(np.linalg.cond(raw_columns(fit)[:, :-1]) > _LOSES_DIGITS),
    )


def _tests(fitted: Fitted) -> ModelTests:
    fit, design, inference = fitted.fit, fitted.design, fitted.inference
    # The numerical layer knows terms by their names, which the design keeps distinct.
    terms = {name: term for term, name in design.term_names.items()}
    positions = {name: design.positions[term] for name, term in terms.items()}
    return ModelTests(
        overall=fitted.judged(inference.overall_test),
        classical=fitted.judged(Inference(fit, inference.confidence).overall_test),
        anova=tuple(
            AnovaLine(terms[row.term], row.sum_of_squares, row.sum_of_squares / row.test.df, fitted.judged(row.test))
            for row in anova(inference, positions)
        ),
        residual_mean_square=fit.rss / fit.df if fit.df else math.nan,
        categories=tuple(
            JointTest((name,), fitted.judged(inference.joint_test(own)))
            for name, own in positions.items()
            if len(own) > 1
        ),
        vif={terms[name]: value for name, value in variance_inflation(fit, positions).items()},
    )
