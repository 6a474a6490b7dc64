"""A result as JSON."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from reportgen.document import plain
from reportgen.formats.unsealed import json_bytes
from reportgen.formula.expression import variable_name
from reportgen.result.checks import CrossCheck
from reportgen.result.comparison import Nested, PreferenceByError, SingleFit
from reportgen.result.descent_record import Descent
from reportgen.result.estimates import Estimate, Test
from reportgen.result.findings import Finding
from reportgen.result.model import Model
from reportgen.result.readings import JointTest, Prediction
from reportgen.result.whole import Result
from reportgen.sections.context import Context
from reportgen.sections.model import plain_sentences
from reportgen.wording.findings import told

FORMAT = 1
Json = dict[str, Any]


def to_json(result: Result) -> bytes:
    return json_bytes(to_dict(result))


def to_dict(result: Result) -> Json:
    """The result as plain values, with None for what is undefined."""
    context = Context(result)
    content = {
        "format": FORMAT,
        "findings": [_finding(finding, model, context) for finding, model in result.findings],
        "comparisons": list(map(_nested, result.comparison.nested)),
        "prediction_errors": [
            _errors(one) for one in result.comparison.preferences if isinstance(one, PreferenceByError)
        ],
        "models": [_model(model, context) for model in result.models],
        "each_predictor": list(map(_single, result.singles)),
    }
    return dict(_finite(content))


def _finite(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _interval(estimate: Estimate) -> Json:
    return {"estimate": estimate.value, "conf_low": estimate.low, "conf_high": estimate.high}


def _coefficient(name: str, estimate: Estimate) -> Json:
    test = {"std_error": estimate.std_error, "statistic": estimate.statistic, "p_value": estimate.p_value}
    return {"term": name, "estimate": estimate.value, **test, **_interval(estimate)}


def _test(test: Test) -> Json:
    return {"statistic": test.statistic, "p_value": test.p_value}


def _f_test(test: Test) -> Json:
    return {**_test(test), "df": test.df, "df_residual": test.df_residual, "wald": test.is_wald}


def _joint_tests(tests: Sequence[JointTest]) -> list[Json]:
    return [{"terms": joint.terms, **_f_test(joint.test)} for joint in tests]


def _finding(finding: Finding, model: Model, context: Context) -> Json:
    text = plain(told(finding, model, context.words).text)
    return {
        "code": finding.facts.code,
        "severity": finding.severity,
        "model": model.name,
        "message": text,
        "rows": list(finding.rows),
        "columns": list(finding.columns),
        "remedy": dict(finding.remedy.keys) if finding.remedy else None,
    }


def _nested(nested: Nested) -> Json:
    pair = {"reduced": nested.reduced, "full": nested.full}
    return {**pair, **_f_test(nested.test), "r_squared_change": nested.r_squared_gain, "n": nested.n}


def _errors(preference: PreferenceByError) -> Json:
    return {
        "response": variable_name(preference.measured),
        "preferred": preference.choice,
        "n": preference.n - preference.unpredictable,
        "models": [{"name": one.model, "loo_rmse": one.rmse, "smearing": one.smearing} for one in preference.errors],
    }


def _single(single: SingleFit) -> Json:
    return {
        "predictor": variable_name(single.variable),
        "n": single.n,
        "coefficients": list(map(_coefficient, single.names, single.estimates)),
        "r_squared": single.r_squared,
        "f_p_value": single.test.p_value,
    }


def _model(model: Model, context: Context) -> Json:
    tests, answers = model.tests, model.answers
    return {
        "name": model.name,
        "formula": model.formula.text,
        "n": model.fit.n,
        "rows_dropped": context.result.data.rows - model.fit.n,
        "standard_errors": model.error_kind,
        "clusters": model.clusters or None,
        "lags": model.lags if model.error_kind == "newey_west" else None,
        "test_df": model.test_df,
        "coefficients": [
            _coefficient(c.name, c.estimate) | {"standardised": c.standardised} for c in model.coefficients
        ],
        "fit": _fit(model),
        "anova": [
            {"term": model.design.term_names[line.term], "sum_of_squares": line.sum_of_squares, **_f_test(line.test)}
            for line in (tests.anova if tests else ())
        ],
        "factor_tests": _joint_tests(tests.categories if tests else ()),
        "gradient_descent": model.descent and _descent(model.descent, len(model.coefficients)),
        "cross_check": model.cross_check and _cross_check(model.cross_check),
        "diagnostics": _diagnostics(model),
        "predictions": [_prediction(prediction, model, context) for prediction in answers.predictions],
        "changes": [_interval(change.estimate) for change in answers.changes],
        "tests": _joint_tests(answers.tests),
        "validation": _validation(model),
        "interpretation": plain_sentences(model, context),
    }


def _fit(model: Model) -> Json:
    fit, overall = model.fit, model.tests.overall if model.tests else Test()
    return {
        "r_squared": fit.r_squared,
        "adj_r_squared": fit.adjusted_r_squared,
        "sigma": fit.sigma,
        "rss": fit.rss,
        "df_residual": fit.df,
        "f_statistic": overall.statistic,
        "f_p_value": overall.p_value,
        "f_wald": overall.is_wald,
        "log_likelihood": fit.log_likelihood,
        "aic": fit.aic,
        "bic": fit.bic,
    }


def _descent(descent: Descent, width: int) -> Json:
    return {
        "status": descent.status,
        "steps": descent.steps,
        "learning_rate": descent.rate,
        "momentum": descent.momentum,
        "initial_loss": descent.initial_loss,
        "final_loss": descent.final_loss if descent.end else None,
        "estimates": descent.end.estimates if descent.end else [None] * width,
    }


def _cross_check(check: CrossCheck) -> Json:
    return {"agrees": check.agrees, "rows": check.rows, "digits": check.fewest_digits, "statsmodels": check.statsmodels}


def _prediction(prediction: Prediction, model: Model, context: Context) -> Json:
    columns = context.result.data.columns
    case = {name: predictor.typical for name, predictor in model.predictors.items()} | dict(prediction.given)
    at = {name: value if columns[name].kind == "number" else columns[name].show(value) for name, value in case.items()}
    return {"at": at, **_interval(prediction.mean), "pred_low": prediction.low, "pred_high": prediction.high}


def _validation(model: Model) -> Json:
    found = model.validation
    return {
        "train_rmse": found.train_rmse if found else model.fit.rmse,
        "test_rmse": found and found.test_rmse,
        "cv_rmse": found and found.cv_rmse,
        "loo_rmse": model.fit.loo_rmse,
        "baseline_rmse": found and found.baseline_rmse,
    }


def _diagnostics(model: Model) -> Json:
    tests, vif = model.residual_tests, model.tests.vif if model.tests else {}
    return {
        **{name: _test(getattr(tests, name, Test())) for name in ("breusch_pagan", "white", "shapiro_wilk", "reset")},
        "durbin_watson": tests and tests.durbin_watson,
        "vif": {model.design.term_names[term]: value for term, value in vif.items()},
        "influential": [
            {"row": r.row, "leverage": r.leverage, "cooks_distance": r.cooks_distance, "studentized": r.studentized}
            for r in model.unusual_rows
        ],
    }
