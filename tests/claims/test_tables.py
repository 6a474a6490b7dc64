"""A model's equation, coefficient table and analysis of variance."""

from tests.claims import phrases
from tests.claims.cases import each_model
from tests.claims.page import only
from tests.claims.printed import assert_printed
from tests.claims.reading import assert_f_test


@each_model()
def test_the_equation(model):
    said = phrases.EQUATION.one(only(model.section.equations, "equation").text)
    terms = phrases.EQUATION_TERM.every(said["terms"])
    assert said["response"] == model.fit.response
    assert [(term["name"] or "Intercept").replace(" × ", ":") for term in terms] == model.fit.names
    for term, true in zip(terms, model.fit.ols.params, strict=True):
        assert_printed(term, {"size": -true if term["sign"] == "−" else true})


@each_model()
def test_the_coefficient_table(model):
    table, level = model.section.table(phrases.COEFFICIENTS), f"{model.case.confidence:.0%}"
    assert table.names == model.fit.names
    for name in table.names:
        true = model.fit.coefficient(name)
        cells = {"Estimate": true.value, "Std. error": true.error, "t": true.t, "p": true.p}
        assert_printed(table.row(name), cells | {f"Lower {level}": true.low, f"Upper {level}": true.high})


@each_model(lambda model: len(model.fit.predictors) > 1 and model.fit.has_intercept)
def test_the_standardised_coefficients(model):
    table = model.section.table(phrases.COEFFICIENTS)
    assert table.row("Intercept")["Std. coef."] == ""
    for name in model.fit.names[1:]:
        assert_printed(table.row(name), {"Std. coef.": model.fit.standardised(name)})


@each_model()
def test_the_note_under_the_coefficients(model):
    fit, note = model.fit, model.section.table(phrases.COEFFICIENTS).note
    said = phrases.FIT_NOTE.one(note)
    assert_printed(said, {"n": fit.n, "r_squared": fit.ols.rsquared, "adjusted": fit.ols.rsquared_adj})
    assert_printed(said, {"sigma": fit.sigma, "df": fit.df, "aic": fit.aic, "bic": fit.bic})
    assert bool(said["uncentred"]) != fit.has_intercept
    if fit.terms:
        assert_f_test(phrases.F_TEST.one(note), fit.joint_test(fit.names_in(*fit.terms)))
    for column, levels in fit.levels.items():
        assert phrases.REFERENCE.one(note, column)["level"] == levels[0]


@each_model(lambda model: model.in_full and model.is_plain)
def test_the_analysis_of_variance(model):
    fit, table = model.fit, model.section.table(phrases.ANOVA)
    assert table.names == [*fit.terms, "Residuals", "Total"]
    for term in fit.terms:
        squares, df = fit.sequential_squares(term), len(fit.names_in(term))
        test = fit.sequential_test(term)
        cells = {"df": df, "Sum of squares": squares, "Mean square": squares / df, "F": test.f, "p": test.p}
        assert_printed(table.row(term), cells)
    assert_printed(table.row("Residuals"), {"df": fit.df, "Sum of squares": fit.ols.ssr, "Mean square": fit.sigma**2})
    assert_printed(table.row("Total"), {"df": fit.n - 1, "Sum of squares": fit.ols.centered_tss})


@each_model(lambda model: model.in_full and model.is_plain and len(model.fit.terms) > 1)
def test_the_variance_inflation_factors(model):
    table = model.section.table(phrases.ANOVA)
    for term in model.fit.terms:
        assert_printed(table.row(term), {"VIF": model.fit.vif(term)})
