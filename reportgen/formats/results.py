"""An analysis to the JSON result."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from reportgen.analysis.fitting.fitted import Case, Fitted
from reportgen.analysis.model import ModelResult
from reportgen.analysis.questions.answers import JointTest
from reportgen.analysis.run import Analysis
from reportgen.document import plain
from reportgen.formats.unsealed import json_bytes
from reportgen.formula.expression import variable_name
from reportgen.regression.inference import standardised
from reportgen.result.estimates import Estimate, Test
from reportgen.sections.context import Context
from reportgen.sections.model import sentences
from reportgen.wording.findings import message

FORMAT = 1
Json = dict[str, Any]


def to_json(analysis: Analysis) -> bytes:
    return json_bytes(to_dict(analysis))


def to_dict(analysis: Analysis) -> Json:
    context = Context(analysis)
    found = sorted(
        ((f, result) for result in analysis.results for f in analysis.findings(result)), key=lambda pair: pair[0].rank
    )
    result = {
        "format": FORMAT,
        "findings": [
            {
                "code": f.facts.code,
                "severity": f.severity,
                "model": result.model.name,
                "message": plain(message(f.facts, result, context.words).text),
            }
            for f, result in found
        ],
        "comparisons": [
            {
                "reduced": n.reduced.name,
                "full": n.full.name,
                **_f_test(n.test),
                "r_squared_change": n.r_squared_gain,
                "n": n.n,
            }
            for n in analysis.nested
        ],
        "models": [_model(result, context) for result in analysis.results],
        "each_predictor": [
            {
                "predictor": variable_name(single.variable),
                "n": single.inference.fit.n,
                "coefficients": _coefficients(single.design.names, single.inference.coefficients),
                "r_squared": single.inference.fit.r_squared,
                "f_p_value": single.inference.overall_test.p_value,
            }
            for single in analysis.singles
        ],
    }
    return dict(_finite(result))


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


def _coefficients(names: Sequence[str], estimates: Sequence[Estimate]) -> list[Json]:
    return [
        {
            "term": name,
            "estimate": e.value,
            "std_error": e.std_error,
            "statistic": e.statistic,
            "p_value": e.p_value,
            **_interval(e),
        }
        for name, e in zip(names, estimates, strict=True)
    ]


def _test(test: Test) -> Json:
    return {"statistic": test.statistic, "p_value": test.p_value}


def _f_test(test: Test) -> Json:
    return {**_test(test), "df": test.df, "df_residual": test.df_residual}


def _joint_tests(tests: Sequence[JointTest]) -> list[Json]:
    return [{"terms": joint.terms, **_f_test(joint.test)} for joint in tests]


def _case(model: Fitted, case: Case) -> Json:
    full = {**model.typical, **case}
    return {
        name: value if model.columns[name].kind == "number" else model.columns[name].show(value)
        for name, value in full.items()
    }


def _model(result: ModelResult, context: Context) -> Json:
    model, fit, answers, check = result.model, result.model.fit, result.answers, result.cross_check
    run, end, validation = result.descent.run, result.descent.end, result.validation
    coefficients = _coefficients(model.design.names, model.inference.coefficients)
    return {
        "name": model.name,
        "formula": model.formula.text,
        "n": fit.n,
        "rows_dropped": context.analysis.data.rows - fit.n,
        "standard_errors": model.error_kind,
        "coefficients": [
            row | {"standardised": beta} for row, beta in zip(coefficients, standardised(fit), strict=True)
        ],
        "fit": {
            "r_squared": fit.r_squared,
            "adj_r_squared": fit.adjusted_r_squared,
            "sigma": fit.sigma,
            "rss": 0.0 if fit.is_perfect else fit.rss,
            "df_residual": fit.df,
            "f_statistic": result.overall_test.statistic,
            "f_p_value": result.overall_test.p_value,
            "log_likelihood": fit.log_likelihood,
            "aic": fit.aic,
            "bic": fit.bic,
        },
        "anova": [
            {"term": row.term, "sum_of_squares": row.sum_of_squares, **_f_test(row.test)} for row in result.anova
        ],
        "factor_tests": _joint_tests(result.factor_tests),
        "gradient_descent": {
            "status": run.status,
            "steps": run.step_count,
            "learning_rate": run.schedule.rate,
            "momentum": run.schedule.momentum,
            "initial_loss": run.losses[0],
            "final_loss": run.losses[-1] if end else None,
            "estimates": end.estimates if end else [None] * fit.width,
        },
        "cross_check": {
            "agrees": check.agrees,
            "rows": check.rows,
            "digits": check.fewest_digits,
            "statsmodels": check.statsmodels,
        },
        "diagnostics": _diagnostics(result),
        "predictions": [
            {"at": _case(model, p.given), **_interval(p.mean), "pred_low": p.low, "pred_high": p.high}
            for p in answers.predictions
        ],
        "changes": [_interval(change.estimate) for change in answers.changes],
        "tests": _joint_tests(answers.tests),
        "validation": {
            "train_rmse": validation.train_rmse if validation else result.train_rmse,
            "test_rmse": validation and validation.test_rmse,
            "cv_rmse": validation and validation.cv_rmse,
            "loo_rmse": result.loo_rmse,
            "baseline_rmse": validation and validation.baseline_rmse,
        },
        "interpretation": sentences(result, context),
    }


def _diagnostics(result: ModelResult) -> Json:
    found, fit, unusual = result.diagnostics, result.model.fit, result.model.sums.unusual
    cooks, studentized = unusual.cooks_distance(fit), unusual.studentized(fit)
    return {
        **{name: _test(getattr(found, name)) for name in ("breusch_pagan", "white", "shapiro_wilk", "reset")},
        "durbin_watson": found.durbin_watson,
        "vif": result.vif,
        "influential": [
            {
                "row": unusual.rows[i],
                "leverage": unusual.leverage[i],
                "cooks_distance": cooks[i],
                "studentized": studentized[i],
            }
            for i in np.argsort(-np.nan_to_num(cooks, nan=-1), kind="stable")
        ],
    }
