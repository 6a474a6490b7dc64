"""The appendix that works the fit and two tests by hand."""

import re

import numpy as np

from tests.claims import phrases
from tests.claims.cases import each_case, these_cases
from tests.claims.page import only
from tests.claims.printed import assert_in_order, assert_printed, numbers_in
from tests.claims.reading import assert_verdict

shows_working = each_case(lambda case: "working" in case.shows)


def worked(case, title):
    """A part of the appendix, and the fit of the model that its heading names."""
    section = case.page.section(title)
    return section, only([model for model in case.models if model.name in section.title], "model").fit


def substituted(equation):
    """The numbers in an equation, leaving out the formulas whose symbols they replace."""
    sides = re.split(r" = |, ", equation.text)
    return [number for side in sides if not re.search("[A-Za-z]", side) for number in numbers_in(side)]


def assert_conclusion(said, p, case):
    assert_verdict(said, p, case)
    assert_printed(said, {"p": p})
    assert phrases.EVIDENCE.is_in(said["why"]) == (p < case.alpha)


@shows_working
def test_the_sums_for_a_line(case):
    section, fit = worked(case, phrases.WORKED_LINE)
    x, y, (intercept, slope) = fit.x.iloc[:, 1], fit.y, fit.ols.params
    sxx, sxy = np.sum((x - x.mean()) ** 2), np.sum((x - x.mean()) * (y - y.mean()))
    steps = [
        [x.sum(), fit.n, x.mean(), y.sum(), fit.n, y.mean()],
        [sxx, sxy],
        [sxy, sxx, slope],
        [y.mean(), slope, x.mean(), intercept],
        [fit.ols.ssr],
    ]
    for equation, numbers in zip(section.equations, steps, strict=True):
        assert_in_order(substituted(equation), numbers)


def normal_equations(case):
    """The cells of XᵀX, b and Xᵀy, and the fit."""
    section, fit = worked(case, phrases.WORKED_MATRIX)
    matrices = only(section.equations, "equation").matrices
    return *([cell for row in matrix for cell in row] for matrix in matrices), fit


@each_case(lambda case: "working" in case.shows and any(len(model.fit.names) > 2 for model in case.models))
def test_the_vectors_of_the_normal_equations(case):
    _, coefficients, right_side, fit = normal_equations(case)
    assert_in_order(coefficients, fit.ols.params)
    assert_in_order(right_side, fit.x.T @ fit.y)


@these_cases("logs")
def test_the_matrix_of_the_normal_equations(case):
    products, _, _, fit = normal_equations(case)
    assert_in_order(products, np.ravel(fit.x.T @ fit.x))


@these_cases("flat", "several")
def test_the_matrix_of_the_normal_equations_for_three_coefficients(case):
    test_the_matrix_of_the_normal_equations(case)


@shows_working
def test_the_worked_f_test(case):
    section, fit = worked(case, phrases.WORKED_TESTS)
    true, rss, said = fit.classical_test, fit.ols.ssr, phrases.WORKED_F_VERDICT.one(section.text)
    assert_in_order(substituted(section.equations[0]), [fit.ols.centered_tss, rss, true.df, rss, fit.df, true.f])
    assert_printed(said, {"df": true.df, "df_residual": fit.df})
    assert_conclusion(said, true.p, case)


@shows_working
def test_the_worked_t_test(case):
    section, fit = worked(case, phrases.WORKED_TESTS)
    true = fit.coefficient(phrases.WORKED_T_TERM.one(section.text)["name"])
    said = phrases.WORKED_T_VERDICT.one(section.text)
    assert_in_order(substituted(section.equations[1]), [true.value, true.error, true.t])
    assert_printed(said, {"df": fit.df, "critical": true.critical})
    assert_conclusion(said, true.p, case)
