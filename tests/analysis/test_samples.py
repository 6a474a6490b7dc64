"""Past the rows that are kept in memory, the fit still uses all of them, and what does not says so."""

import pytest

import reportgen
from reportgen.document import Explorer, Figure
from tests.support import assert_same, prose, random_frame

KEYS = {
    "models": ["y ~ x1", "y ~ x1 + x2", "y ~ x1 * group + x3^2 + x4"],
    "each_predictor": True,
    "validation": True,
}
# Drawn from the fit alone, which uses all rows.
NOT_FROM_ROWS = ("bowl", "model-1-rates", "model-2-progress", "model-3-progress", "model-2-fit", "model-3-fit")


@pytest.fixture(scope="module")
def reports():
    frame = random_frame(0, 12_000, 4)
    whole = reportgen.report(frame, **KEYS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reportgen.analysis.selection.KEPT_ROWS", 6_000)
        return whole, reportgen.report(frame, **KEYS)


def test_the_fit_uses_all_rows(reports):
    whole, sampled = (report.to_dict()["models"] for report in reports)
    from_a_sample = ("cross_check", "white", "shapiro_wilk", "validation", "interpretation")
    assert_same(sampled, whole, ignore=from_a_sample)
    assert all(5_700 < fitted["cross_check"]["rows"] < 6_300 for fitted in sampled)


def test_every_picture_and_number_from_a_sample_says_so(reports):
    blocks = list(reports[1].page().document.walk())
    captions = [block.caption for block in blocks if isinstance(block, Figure) and block.key not in NOT_FROM_ROWS]
    captions += [block.introduction for block in blocks if isinstance(block, Explorer)]
    assert len(captions) > 12
    assert [caption for caption in captions if "random sample" not in caption] == []
    for start in ("Medians are from", "Shapiro–Wilk uses", "given above use", "statsmodels fits", "folds use"):
        assert f"{start} a random sample" in prose(reports[1])
