"""The checks of a model: its tests, its findings, its unusual rows, and whether its conclusions survive."""

import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import linear_reset
from statsmodels.stats.stattools import durbin_watson

import reportgen
from tests.claims import phrases
from tests.claims.cases import each_model, these_models
from tests.claims.phrases import SIGNS
from tests.claims.printed import assert_printed
from tests.claims.reading import assert_f_test
from tests.claims.truth import FTest
from tests.support import prose, random_frame


def spread_test(fit, columns):
    """n times the R² of the squared residuals on these columns, some of which may repeat others."""
    basis = np.linalg.svd(columns, full_matrices=False)[0][:, : np.linalg.matrix_rank(columns)]
    statistic, df = fit.n * sm.OLS(fit.residuals**2, basis, hasconst=True).fit().rsquared, basis.shape[1] - 1
    return {"statistic": statistic, "df": df, "p": stats.chi2.sf(statistic, df)}


def significant(fit):
    return [name for name in fit.names if name != "Intercept" and fit.coefficient(name).is_significant]


def fragile(fit):
    """The significant coefficients that are not so with HC3 errors, or without the most influential row."""
    refits = (fit.hc3, fit.without(fit.most_influential))
    return [name for name in significant(fit) if not all(refit.coefficient(name).is_significant for refit in refits)]


@each_model(lambda model: "diagnostics" in model.case.shows and model.is_plain)
def test_the_line_of_tests(model):
    fit, text = model.fit, model.section.text
    products = [fit.x[a] * fit.x[b] for a, b in itertools.combinations_with_replacement(fit.names, 2)]
    assert_printed(phrases.BREUSCH_PAGAN.one(text), spread_test(fit, fit.x.to_numpy()))
    assert_printed(phrases.WHITE.one(text), spread_test(fit, np.column_stack(products)))
    normality = stats.shapiro(fit.residuals)
    assert_printed(phrases.SHAPIRO_WILK.one(text), {"statistic": normality.statistic, "p": normality.pvalue})
    reset = linear_reset(sm.OLS(fit.y, fit.x.to_numpy()).fit(), power=3, use_f=True)
    assert_f_test(phrases.RESET.one(text), FTest(reset.fvalue, 2, fit.df - 2))
    assert_printed(phrases.DURBIN_WATSON.one(text), {"statistic": durbin_watson(fit.residuals)})


@each_model(lambda model: "diagnostics" in model.case.shows and model.in_full and model.is_plain)
def test_the_unusual_rows(model):
    fit, table = model.fit, model.section.table(phrases.UNUSUAL_ROWS)
    columns = {
        "Fitted": fit.fitted,
        "Residual": fit.residuals,
        "Studentized": fit.influence.resid_studentized_external,
        "Leverage": fit.influence.hat_matrix_diag,
        "Cook’s distance": fit.cooks_distances,
    }
    listed = [int(name) - 1 for name in table.names]
    assert listed[:3] == list(np.argsort(-fit.cooks_distances)[:3])
    assert {np.abs(columns["Studentized"]).argmax(), columns["Leverage"].argmax()} <= set(listed)
    for row, position in zip(table.records, listed, strict=True):
        assert_printed(row, {name: values[position] for name, values in columns.items()})
    assert_printed(phrases.MEAN_LEVERAGE.one(table.note), {"mean": columns["Leverage"].mean()})


@these_models("faults-1", "faults-2", "logs-3")
def test_a_spread_that_widens_or_narrows(model):
    fit, said = model.fit, phrases.SPREAD.one(model.section.text)
    fifth = np.searchsorted(np.quantile(fit.fitted, [0.2, 0.4, 0.6, 0.8], method="lower"), fit.fitted)
    spreads = [np.sqrt(np.mean(fit.residuals[fifth == index] ** 2)) for index in range(5)]
    assert SIGNS[said["direction"]] == np.sign(spreads[-1] - spreads[0])
    assert_printed(said, {"ratio": max(spreads) / min(spreads)})
    assert not phrases.NO_SIGN.is_in(model.section.text, "unequal spread")


@these_models("faults-3", "faults-4")
def test_a_skew_to_the_right_or_the_left(model):
    residuals, said = model.fit.residuals, phrases.SKEW.one(model.section.text)
    assert SIGNS[said["side"]] == np.sign(stats.skew(residuals))
    assert_printed(said, {"skewness": stats.skew(residuals), "kurtosis": stats.kurtosis(residuals)})
    assert not phrases.NO_SIGN.is_in(model.section.text, "non-normal")


@these_models("faults-5", "faults-6")
def test_a_cap_or_a_floor(model):
    y, said = model.fit.y, phrases.PILE.one(model.section.text)
    pile = stats.mode(y)
    assert SIGNS[said["end"]] == SIGNS[said["kind"]] == np.sign(pile.mode - y.mean())
    assert_printed(said, {"count": pile.count, "value": pile.mode})


@these_models("faults-7", "faults-8")
def test_an_outlier_above_or_below(model):
    studentized, said = model.fit.influence.resid_studentized_external, phrases.OUTLIER.one(model.section.text)
    position = np.abs(studentized).argmax()
    assert SIGNS[said["side"]] == np.sign(studentized[position])
    assert_printed(said, {"row": position + 1, "size": abs(studentized[position])})


@these_models("curves-2", "faults-5")
def test_what_a_square_would_account_for(model):
    said = phrases.CURVATURE.one(model.section.text, "x")
    assert_printed(said, {"share": 100 * model.fit.gain_from(model.fit.frame["x"] ** 2)})
    square = sm.OLS(model.fit.y, model.fit.x.assign(square=model.fit.frame["x"] ** 2)).fit().params["square"]
    assert (said["way"] == "up") == (square > 0)
    assert not phrases.NO_SIGN.is_in(model.section.text, "curvature")


def test_what_a_square_would_account_for_with_no_intercept():
    frame = random_frame(0, 60).assign(x=lambda rows: rows.x1 + 3, y=lambda rows: rows.y - rows.x2 + rows.x**2)
    said = phrases.CURVATURE.one(prose(reportgen.report(frame, "y ~ 0 + x")).split("Contents")[0], "x")
    line, curve = (sm.OLS(frame.y, np.column_stack([frame.x**k for k in powers])).fit() for powers in ([1], [1, 2]))
    assert_printed(said, {"share": 100 * (1 - curve.ssr / line.ssr)})


@these_models("rising-1")
@pytest.mark.parametrize("fault", ["curvature", "unequal spread", "non-normal", "influential row"])
def test_a_sound_model_shows_no_sign_of_a_fault(model, fault):
    assert phrases.NO_SIGN.is_in(model.section.text, fault)


@these_models("one_row-1", "one_row-2")
def test_an_influential_row(model):
    fit, said = model.fit, phrases.INFLUENTIAL.one(model.section.text)
    before, after = (each.coefficient(said["name"]).value for each in (fit, fit.without(fit.most_influential)))
    assert_printed(said, {"row": fit.most_influential})
    assert_printed(said, {"before": before, "after": after})


@each_model(lambda model: significant(model.fit))
def test_whether_the_conclusions_survive(model):
    fit, said = model.fit, phrases.SURVIVES.one(model.section.text)
    failing = len(fragile(fit))
    assert bool(said["yes"]) == (failing == 0)
    assert bool(said["partly"]) == (0 < failing < len(significant(fit)))
    if not failing:
        assert_printed(phrases.SURVIVES_WITHOUT.one(model.section.text), {"row": fit.most_influential})


@each_model(lambda model: fragile(model.fit))
def test_the_conclusions_that_change(model):
    fit, table, row = model.fit, model.section.table(phrases.SURVIVAL), model.fit.most_influential
    assert table.names == fragile(fit)
    for name in table.names:
        own, hc3, without = (each.coefficient(name) for each in (fit, fit.hc3, fit.without(row)))
        assert_printed(table.row(name), {"Estimate": own.value, "p": own.p, "p with HC3": hc3.p})
        assert_printed(table.row(name), {f"Estimate without row {row}": without.value, "p without it": without.p})
        for phrase, retest in ((phrases.FAILS_HC3, hc3), (phrases.FAILS_WITHOUT, without)):
            assert phrase.is_in(model.section.text, name) != retest.is_significant
            if not retest.is_significant:
                assert_printed(phrase.one(model.section.text, name), {"before": own.p, "after": retest.p})


@these_models("one_row-2")
def test_a_slope_that_one_row_hides(model):
    fit, said = model.fit, phrases.MASKED.one(model.section.text)
    assert_printed(said, {"row": fit.most_influential})
    assert said["name"] in set(significant(fit.without(fit.most_influential))) - set(significant(fit))
