"""Clustered and Newey-West errors: the size of their tests, and what the report says of them."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import reportgen
from reportgen.analysis.fitting.fitted import inference_for
from reportgen.regression.factor import QrFactor, System
from reportgen.regression.fit import solve
from reportgen.regression.residuals import residual_sums
from tests.support import column, model, prose, random_frame, refusal, result

BY_SITE = {"cluster": "site"}


def sites(count, rows=120):
    return random_frame(3, rows, 3).assign(site=np.arange(rows) % count)


def rejection_rates(clusters, slopes=1, runs=2000, size=20):
    """Of a true null at 5%: as reported, and on n − k df. Half the variance of each column is shared in a cluster."""
    random, site = np.random.default_rng(0), np.repeat(np.arange(clusters), size)
    p_values = []
    for _ in range(runs):
        shared = random.standard_normal((slopes + 1, clusters))[:, site]
        *x, y = shared + random.standard_normal(shared.shape)
        system = System(np.column_stack([np.ones_like(y), *x]), y, None, True)
        fit = solve(QrFactor.of(system))
        sums = residual_sums(fit, system, np.arange(len(y)), "cluster", site)
        test = inference_for(fit, sums, "cluster", 0.95).overall_test
        p_values.append((test.p_value, stats.f.sf(test.statistic, slopes, fit.df)))
    return np.mean(np.array(p_values) < 0.05, axis=0)


def test_the_size_of_a_test_with_five_clusters():
    ours, on_rows = rejection_rates(5)
    assert 0.05 < ours < 0.11 and on_rows > 0.18


def test_clustered_intervals_rest_on_the_clusters():
    frame, case = sites(5), {"x1": 1.5}
    asked = {"predict": [case], "changes": [{"from": {"x1": 0}, "to": case}]}
    ours = model(frame, {"formula": "y ~ x1", "standard_errors": BY_SITE, **asked})
    fit = smf.ols("y ~ x1", frame).fit(cov_type="cluster", cov_kwds={"groups": frame.site}, use_t=True)
    assert column(ours, "conf_low") == pytest.approx(fit.conf_int()[0].tolist())
    (mean,), (change,) = ours["predictions"], ours["changes"]
    for found, row in ((mean, [1, 1.5]), (change, [0, 1.5])):
        assert [found["conf_low"], found["conf_high"]] == pytest.approx(fit.t_test(row).conf_int()[0])
    scatter = stats.t.ppf(0.975, 118) * np.sqrt(fit.scale)
    assert mean["pred_high"] - mean["estimate"] == pytest.approx(
        np.hypot(mean["conf_high"] - mean["estimate"], scatter)
    )


def test_the_sentences_give_the_degrees_of_freedom_of_the_clusters():
    text = prose(reportgen.report(sites(5), models={"formula": "y ~ x1", "standard_errors": BY_SITE}))
    assert all(
        part in text for part in ("Wald F(1, 4)", "t(4) =", "On 4 degrees of freedom", "value is 2.776", "df = 4")
    )


def test_more_restrictions_than_the_clusters_support():
    full = {"formula": "y ~ x1 + x2 + x3", "standard_errors": BY_SITE, "tests": [["x1", "x2", "x3"], ["x1", "x2"]]}
    report = reportgen.report(sites(3), models=["y ~ 1", full])
    found = report.to_dict()
    fitted = found["models"][1]
    assert fitted["fit"]["f_p_value"] is fitted["tests"][0]["p_value"] is found["comparisons"][0]["p_value"] is None
    assert fitted["tests"][1]["p_value"] > 0
    assert prose(report).count("it has three restrictions, and three clusters support at most two") == 3


@pytest.mark.parametrize(
    ("reduced", "full", "recoded", "restrictions"),
    [
        ("y ~ site", "y ~ factor(site)", "y ~ site + I(site**2) + I(site**3)", np.eye(4)[2:]),
        ("y ~ 0 + x1", "y ~ x1 + x2", "y ~ x1 + x2", np.eye(3)[[0, 2]]),
        ("y ~ I(x1 + x2)", "y ~ x1 + x2", "y ~ x1 + x2", [[0, 1, -1]]),
    ],
)
def test_a_nested_wald_test_does_not_depend_on_the_coding(reduced, full, recoded, restrictions):
    (ours,) = result(sites(4), models=[reduced, {"formula": full, "standard_errors": "HC3"}])["comparisons"]
    true = smf.ols(recoded, sites(4)).fit(cov_type="HC3").f_test(restrictions)
    assert (ours["statistic"], ours["p_value"]) == pytest.approx((true.fvalue, true.pvalue))


def test_a_nested_test_where_each_model_has_rows_that_the_other_lacks():
    frame = sites(8).astype({"site": float})
    frame.loc[:9, "site"] = frame.loc[110:, "x2"] = np.nan
    models = [{"formula": "y ~ x1", "standard_errors": BY_SITE}, {"formula": "y ~ x1 + x2", "standard_errors": "HC1"}]
    (ours,) = result(frame, models=models)["comparisons"]
    true = smf.ols("y ~ x1 + x2", frame.dropna()).fit(cov_type="HC1")
    assert (ours["n"], ours["statistic"]) == (100, pytest.approx(true.tvalues["x2"] ** 2))


def test_no_lags_are_hc1():
    lagged, hc1 = (
        model(sites(4), {"formula": "y ~ x1", "standard_errors": kind}) for kind in ({"newey_west": 0}, "HC1")
    )
    assert column(lagged, "std_error") == pytest.approx(column(hc1, "std_error"))


@pytest.mark.parametrize(
    ("errors", "words"),
    [
        ({"newey_west": 120}, "only 120 rows"),
        ({"newey_west": -1}, "greater than or equal to 0"),
        ({"newey_west": 1.5}, "integer"),
        ({"neweywest": 4}, "newey_west"),
        ({"newey_west": 4, "cluster": "site"}, "one of `cluster`"),
        ("newey_west", "keys with values"),
    ],
)
def test_refusals(errors, words):
    assert words in refusal(sites(4), models={"formula": "y ~ x1", "standard_errors": errors})
