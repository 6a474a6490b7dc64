"""The housing report against R 4.2.2."""

import pytest

from tests.support import column, model


def test_simple_model(housing):
    simple = housing.to_dict()["models"][0]
    assert column(simple) == pytest.approx([-34.659243123, 9.099669663], rel=1e-9)
    assert column(simple, "std_error") == pytest.approx([2.6421357745, 0.4178141046], rel=1e-9)
    fit = [simple["fit"][key] for key in ("r_squared", "sigma", "rss", "aic")]
    assert fit == pytest.approx([0.4848389737, 6.597015858, 21934.39159, 3349.218645], rel=1e-9)
    assert simple["diagnostics"]["breusch_pagan"]["statistic"] == pytest.approx(0.00968, abs=5e-6)
    assert simple["diagnostics"]["white"]["statistic"] == pytest.approx(42.589, abs=5e-4)


def test_multiple_model(housing):
    multiple = housing.to_dict()["models"][1]
    wanted = {
        "Intercept": 35.33438225869,
        "room_num": 4.16905958040,
        "lstat": -0.55139798729,
        "pupil_teacher": -0.94770137686,
        "crime_rate": -0.06585269339,
        "nox": -18.07330057517,
        "distance": -1.18391474996,
        "river[yes]": 3.13434191670,
    }
    assert column(multiple, "term") == list(wanted)
    assert column(multiple) == pytest.approx(list(wanted.values()), rel=1e-9)
    assert multiple["fit"]["r_squared"] == pytest.approx(0.7222977922, rel=1e-9)


def test_three_answers_agree(housing):
    for fitted in housing.to_dict()["models"]:
        assert fitted["gradient_descent"]["status"] == "converged"
        assert fitted["gradient_descent"]["estimates"] == pytest.approx(column(fitted), rel=1e-6)
        assert fitted["cross_check"]["statsmodels"] == pytest.approx(column(fitted), rel=1e-9)


def test_prediction():
    (case,) = model("housing", {"formula": "price ~ room_num", "predict": [{"room_num": 6}]})["predictions"]
    got = [case[key] for key in ("estimate", "conf_low", "conf_high", "pred_low", "pred_high")]
    assert got == pytest.approx([19.9387749, 19.3170155, 20.5605342, 6.96283176, 32.914718], rel=1e-8)
