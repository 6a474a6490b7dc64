import numpy as np
import pytest

import reportgen
from tests.simulation import PLANTED, detection_rate, false_warning_rate, warnings_for
from tests.support import FULL, bundled, column, model, pdf_pages, prose, random_frame, result


def message(found, code):
    return next(finding["message"] for finding in found["findings"] if finding["code"] == code)


@pytest.mark.parametrize(("rows", "runs"), [(20, 60), (50, 60), (500, 30), (50_000, 5)])
def test_sound_data_rarely_get_a_warning(rows, runs):
    assert false_warning_rate(rows, runs) <= 0.15


@pytest.mark.parametrize("problem", PLANTED)
@pytest.mark.parametrize(("rows", "runs"), [(50, 15), (500, 5), (50_000, 1)])
def test_planted_problems_are_found(problem, rows, runs):
    assert detection_rate(problem, rows, runs) >= 0.8


def test_housing_has_towns_and_a_cap(housing):
    assert "the same town" in message(housing.to_dict(), "grouped_rows")
    assert "16 census tracts" in message(housing.to_dict(), "capped_response")


def test_a_sign_flip_is_split_exactly():
    data, fitted = bundled("housing"), model("housing", FULL)
    slopes = dict(zip(column(fitted, "term"), column(fitted), strict=True))
    text = message(result("housing", FULL), "sign_flip")
    assert "Alone, distance has a slope of +1.09; in this model it has −1.18" in text
    for name in ("lstat", "nox"):
        assert f"{name} (+{slopes[name] * np.polyfit(data.distance, data[name], 1)[0]:.3g})" in text


def test_page_one_says_which_conclusion_does_not_survive(tmp_path):
    frame = random_frame(3, 60).assign(y=lambda f: f.y - f.x2)
    frame.loc[40, ["x2", "y"]] = 14, 12
    report = reportgen.report(frame, "y ~ x1 + x2")
    before, after = (column(model(rows, "y ~ x1 + x2"))[2] for rows in (frame, frame.drop(40)))
    page = pdf_pages(report.save(tmp_path / "a.pdf").read_bytes())[0]
    assert "does not survive HC3" in page and "Row 41 lies" in page
    assert f"from {before:.4g} to {after:.4g}".replace("-", "−") in page


def test_conclusions_that_survive_take_one_sentence():
    assert "Yes. Both significant terms stay" in prose(reportgen.report(random_frame(0, 200), "y ~ x1 + x2"))


def test_extrapolation_in_one_value_and_in_a_combination():
    for case, outside in (({"room_num": 6}, False), ({"room_num": 12}, True), ({"room_num": 8.7, "lstat": 37}, True)):
        spec = {"formula": "price ~ room_num + lstat", "predict": [case]}
        assert ("extrapolation" in {f["code"] for f in result("housing", models=[spec])["findings"]}) == outside


def test_overfitting():
    assert "overfitting" in warnings_for(random_frame(0, 25, 14).assign(y=random_frame(1, 25).y), "y ~ .")


def test_durbin_watson_warns_only_where_the_order_means_something():
    frame = random_frame(0, 100).assign(y=lambda f: f.y.cumsum(), year=range(1900, 2000))
    assert "serial_correlation" in warnings_for(frame, "y ~ year") & warnings_for(frame, "y ~ x1")
    assert "serial_correlation" not in warnings_for(frame.drop(columns="year"), "y ~ x1")


def test_aic_decides_only_among_models_that_it_can_compare():
    assert "Model 2 is the one to prefer" in prose(reportgen.report("housing", "price ~ age", "price ~ lstat"))
    said = prose(reportgen.report("housing", "price ~ age", "log(price) ~ lstat"))
    assert "its AIC" not in said and "differ in their responses" in said and "on the scale of" in said
    said = prose(reportgen.report("penguins", "body_mass_g ~ species", "body_mass_g ~ species + sex"))
    assert "its AIC" not in said and "On the 333 rows that both have" in said


def test_a_model_that_wins_on_aic_through_one_row_is_not_preferred():
    frame = random_frame(3, 60).assign(y=lambda f: f.y - 2 * f.x2)
    frame.loc[40, ["x2", "y"]] = 40, 12
    said = prose(reportgen.report(frame, "y ~ x1", "y ~ x1 + x2"))
    assert "Model 1 is the safer one for prediction. AIC favours Model 2" in said


def test_a_slope_that_one_row_hides_is_pointed_out():
    frame = random_frame(3, 60)
    frame.loc[40, ["x2", "y"]] = 30, 0
    assert "Without row 41, x2 would become significant" in prose(reportgen.report(frame, "y ~ x1 + x2"))


def test_clustering_on_a_fitted_category():
    assert "cluster_as_predictor" in str(
        result("penguins", models={"formula": "body_mass_g ~ island", "standard_errors": {"cluster": "island"}})[
            "findings"
        ]
    )
