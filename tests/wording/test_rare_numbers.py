"""Numbers that only some reports have: of very long models, unusual runs of descent, and curves by group."""

import re

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from tests.claims.phrases import SIGNS
from tests.claims.printed import NUMBER, agrees, assert_printed, value
from tests.wording.written import sample, written

DATA = sample()


def test_the_terms_that_a_long_analysis_of_variance_sums_up():
    data = pd.DataFrame(np.random.default_rng(1).standard_normal((90, 34))).add_prefix("v")
    first, every = ("v0 ~ " + " + ".join(data.columns[1:end]) for end in (31, 34))
    squares = smf.ols(first, data).fit().ssr - smf.ols(every, data).fit().ssr
    row = written(data, every).table("Analysis of variance").row("3 more terms")
    assert_printed(row, {"df": 3, "Sum of squares": squares, "Mean square": squares / 3})


def test_each_update_of_online_descent():
    settings = {"batch_size": 1, "steps": 60, "learning_rate": 0.01, "scale": False}
    table, weight = written(DATA, "y ~ 0 + x", gradient_descent=settings).table("The first steps"), 0
    assert table.names[:3] == ["1", "2", "3"]
    for row, x, y in zip(table.records[:3], DATA.x, DATA.y, strict=False):
        error = weight * x - y
        weight -= 2 * 0.01 * error * x
        assert_printed(row, {"Input": x, "Target": y, "Error": error, "Error × input": error * x, "New w1": weight})


def test_one_rate_is_chosen_and_it_has_the_least_error():
    report = written(DATA, "y ~ x", gradient_descent={"learning_rate": "cross_validate"})
    rows = report.table("Learning rates tried").rows
    ((rate, _, error),) = [row for row in rows if row[1] == "chosen"]
    assert f"At rate {rate} descent" in report.text
    assert all((outcome == "diverged") == (rmse == "—") for _, outcome, rmse in rows)
    assert value(error) <= 1.001 * min(value(rmse) for *_, rmse in rows if rmse != "—")


def test_the_cases_in_the_table_of_answers():
    change = {"from": {"x": 0, "z": 1}, "to": {"x": 2, "z": 1}}
    asked = {"formula": "y ~ x + z", "predict": [{"x": 1}, {}], "changes": [change, {"from": {}, "to": {"x": 2}}]}
    names = ["x = 1", "A typical case", "From x = 0, z = 1 to x = 2", "From a typical case to x = 2"]
    assert written(DATA, asked).table("to more digits").names == names


def test_the_cross_check_names_the_models_only_where_there_are_several():
    assert written(DATA, "y ~ x").table("Three answers").names == ["Intercept", "x"]
    names = ["Model 1", "Intercept", "x", "Model 2", "Intercept", "z"]
    assert written(DATA, "y ~ x", "y ~ z").table("Three answers").names == names


def test_each_stretch_of_a_curve_is_read_for_each_group():
    data = DATA.assign(y=DATA.y + DATA.x**2 * (DATA.g == "q"))
    fit = smf.ols("y ~ (x + I(x**2)) * g", data).fit()
    text = written(data, "y ~ poly(x, 2) * g").section("Model 1").text
    stretches = re.findall(rf"whose x is ({NUMBER}), those at ({NUMBER}) have(.*?)\.(?: |$)", text, re.MULTILINE)
    assert len(stretches) == 2 and value(stretches[0][0]) < value(stretches[1][0])
    for start, end, rest in stretches:
        said = re.findall(rf"({NUMBER}) (higher|lower) where (?:g|it) is “(.)”", rest)
        assert [level for *_, level in said] == list("pqr")
        for size, direction, level in said:
            before, after = fit.predict(pd.DataFrame({"x": [value(start), value(end)], "g": level}))
            assert agrees(size, SIGNS[direction] * (after - before))
