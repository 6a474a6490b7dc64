"""Terms are told apart by what they are, not by how they are spelt."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

import reportgen
from tests.support import model, random_frame


def test_a_number_beside_its_own_factor_keeps_both_anova_rows():
    frame = pd.DataFrame({"dose": np.repeat([0, 1, 2, 4], 5)})
    frame["y"] = np.sqrt(frame.dose) + np.random.default_rng(0).normal(0, 0.3, 20)
    fits = [smf.ols(formula, frame).fit() for formula in ("y ~ 1", "y ~ dose", "y ~ C(dose)")]
    wanted = anova_lm(*fits)[1:]
    found = reportgen.report(frame, "y ~ dose + factor(dose)").result.models[0]
    assert [line.sum_of_squares for line in found.tests.anova] == pytest.approx(wanted.ss_diff.tolist())
    assert [line.test.df for line in found.tests.anova] == [1, 2]
    assert len(set(found.design.term_names.values())) == 2


@pytest.mark.parametrize("name", ["t", "T"])
def test_names_that_differ_in_case_are_tested_apart(name):
    frame = random_frame(0, 40).rename(columns={"x1": "t"}).assign(T=np.random.default_rng(1).random(40))
    (test,) = model(frame, {"formula": "y ~ t + T", "tests": [[name]]})["tests"]
    assert test["p_value"] == pytest.approx(smf.ols("y ~ t + T", frame).fit().pvalues[name])


@pytest.mark.parametrize(
    ("odd", "formula"),
    [("Intercept", "y ~ Intercept"), ("log(x1)", "y ~ `log(x1)` + ln(x1)")],
)
def test_a_column_named_like_a_term_has_a_name_of_its_own(odd, formula):
    frame = random_frame(0, 40, 3).rename(columns={"x3": odd}).assign(x1=lambda rows: rows.x1.abs())
    names = [coefficient["term"] for coefficient in model(frame, formula)["coefficients"]]
    assert len(set(names)) == len(names) and f"`{odd}`" in names
