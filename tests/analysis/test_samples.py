"""Past the rows that are kept in memory, the fit still uses all of them, and what does not says so."""

import numpy as np
import pytest
from scipy import stats

import reportgen
from reportgen.document import Explorer, Figure
from reportgen.result.causes import HeavyTails
from tests.support import assert_same, prose, random_frame

KEYS = {
    "models": ["y ~ x1", "y ~ x1 + x2", "y ~ x1 * group + x3^2 + x4"],
    "each_predictor": True,
    "validation": True,
}
# Drawn from all rows, or from the fit alone.
NOT_FROM_ROWS = (
    "bowl",
    "model-1-rates",
    "model-2-progress",
    "model-3-progress",
    "model-2-fit",
    "model-3-fit",
    "correlations",
    "held-out",
)


@pytest.fixture(scope="module")
def reports():
    frame = random_frame(0, 12_000, 4)
    whole = reportgen.report(frame, **KEYS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reportgen.analysis.preparing.sampling.KEPT_ROWS", 6_000)
        return whole, reportgen.report(frame, **KEYS)


def test_the_fit_uses_all_rows(reports):
    whole, sampled = (report.to_dict()["models"] for report in reports)
    from_a_sample = ("cross_check", "white", "shapiro_wilk", "interpretation")
    assert_same(sampled, whole, ignore=from_a_sample)
    assert all(5_700 < fitted["cross_check"]["rows"] < 6_350 for fitted in sampled)


def test_every_picture_and_number_from_a_sample_says_so(reports):
    blocks = list(reports[1].page().document.walk())
    captions = [block.caption for block in blocks if isinstance(block, Figure) and block.key not in NOT_FROM_ROWS]
    captions += [block.introduction for block in blocks if isinstance(block, Explorer)]
    assert len(captions) > 12
    assert [caption for caption in captions if "random sample" not in caption] == []
    for start in ("Medians are from", "Shapiro–Wilk uses", "and tails use", "statsmodels fits"):
        assert f"{start} a random sample" in prose(reports[1])


@pytest.fixture
def small_samples(monkeypatch):
    monkeypatch.setattr("reportgen.analysis.preparing.sampling.KEPT_ROWS", 300)


def with_a_typo_and_rare_levels():
    frame = random_frame(3, 6_000).assign(side=["left", "right"] * 3_000)
    frame.loc[1234, "y"] = 1e5
    frame.loc[[10, 3000, 5990], "group"] = "rare"
    frame.loc[[11, 3001], "group"] = "rare"
    return frame


def figure(report, key):
    return next(block for block in report.page().document.walk() if isinstance(block, Figure) and block.key == key)


@pytest.mark.usefixtures("small_samples")
def test_a_sample_has_the_extremes_and_rare_levels_in_any_chunks(request, fits):
    frame = with_a_typo_and_rare_levels()

    def kept():
        reportgen.report(frame, "y ~ x1 + group * side")
        return fits[-1].kept.rows - 1

    whole = kept()
    wanted = {1234, 10, 11, 3000, 3001, 5990, frame.y.idxmin(), frame.x1.idxmin(), frame.x1.idxmax()}
    assert wanted <= set(whole) and len(set(whole)) == len(whole) < 400
    request.getfixturevalue("small_chunks")
    assert kept().tolist() == whole.tolist()


@pytest.mark.usefixtures("small_samples")
def test_added_rows_bias_no_estimate(fits):
    frame = with_a_typo_and_rare_levels()
    result = reportgen.report(frame, "y ~ x1 + group").result
    found = result.models[0]
    random = fits[0].sample.at_random.rows - 1
    assert 1234 not in random
    assert result.description.summaries[0].median == frame.y[random].median()
    x = np.column_stack([frame.x1, *(frame.group == level for level in frame.group.unique())])[random]
    residuals = frame.y[random] - x @ np.linalg.lstsq(x, frame.y[random])[0]
    assert found.residual_tests.white.p_value > 0.01
    assert found.residual_tests.shapiro_wilk.statistic == pytest.approx(stats.shapiro(residuals).statistic)
    # Unweighted, the typo would move this mean twenty times as far as it moves that of all rows.
    rows = fits[0].in_proportion
    assert np.average(rows.y, weights=rows.weights) == pytest.approx(frame.y.mean(), abs=0.3)
    assert found.cross_check.agrees


@pytest.mark.usefixtures("small_samples", "small_chunks")
@pytest.mark.parametrize(("formula", "offset"), [("y ~ x1", 0), ("y ~ 0 + x1", 1e9)])
def test_correlations_are_of_all_rows(formula, offset):
    frame = with_a_typo_and_rare_levels()
    frame["y"] += offset
    frame["x1"] -= frame.x1.mean()
    frame.loc[:500:3, "x2"] = np.nan
    report = reportgen.report(frame, formula, "y ~ x2")
    assert report.result.description.correlations.matrix == pytest.approx(frame[["y", "x1", "x2"]].corr().to_numpy())


@pytest.mark.usefixtures("small_samples")
def test_samples_follow_the_filter():
    frame = random_frame(0, 20_000).assign(k=np.arange(20_000) % 100)
    report = reportgen.report(frame, "y ~ x1 + x2", filter="k == 7", each_predictor=True)
    assert report.result.description.summaries[0].median == frame.y[frame.k == 7].median()
    assert "sample" not in figure(report, "pairs").caption + figure(report, "single-lines").caption


def test_pictures_show_a_typo_at_its_own_quantile():
    frame = random_frame(0, 50_000, 1)
    frame.loc[1234, "y"] = 1e5
    report = reportgen.report(frame, "y ~ x1")
    assert figure(report, "parabola").panels[1].arguments[0].points.y.max() == 1e5
    residuals = figure(report, "model-1-residuals")
    quantiles = report.result.models[0].pictures.residuals.quantiles
    expected, ordered = quantiles.x, quantiles.y
    assert ordered[-1] > 200 and expected[-1] == pytest.approx(stats.norm.isf(0.5 / 50_000))
    assert f"5,000 of the 50,000 rows, and {len(ordered) - 5000} rows added" in residuals.caption


def test_errors_too_many_to_name_and_too_rare_for_the_sample_show_as_tails(fits):
    frame = random_frame(0, 100_000, 1)
    reportgen.report(frame, "y ~ x1")
    searched = fits[0].kept.rows[fits[0].sample.points().positions] - 1
    frame.loc[np.setdiff1d(frame.index, searched)[:40], "y"] += np.tile([50, -80], 20)
    findings = reportgen.report(frame, "y ~ x1").result.models[0].findings
    (tails,) = (found.facts for found in findings if isinstance(found.facts, HeavyTails))
    residuals = frame.y - np.polyfit(frame.x1, frame.y, 1)[0] * frame.x1
    assert (tails.skewness, tails.excess_kurtosis) == pytest.approx((stats.skew(residuals), stats.kurtosis(residuals)))
