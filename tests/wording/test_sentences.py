"""The numbers inside sentences, against arithmetic done here, each beside its own term."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

from tests.support import bundled, model, random_frame

DATA = bundled("housing")


def sentence(formula, about, data="housing", **keys):
    sentences = model(data, formula, **keys)["interpretation"]
    return next(text for text in sentences if about in text)


def coefficients(formula):
    return smf.ols(formula, DATA).fit().params


def dollars(thousands):
    return f"${float(f'{abs(thousands) * 1000:.3g}'):,.0f} {'higher' if thousands > 0 else 'lower'}"


def test_a_slope_in_the_data_s_units():
    assert sentence("price ~ room_num", "room") == (
        "Census tracts with one more room per dwelling have a median home value that is $9,100 higher on average "
        "(95% CI $8,280 to $9,920)."
    )
    assert "48% of the variation" in sentence("price ~ room_num", "about $6,600 from the line")


@pytest.mark.parametrize(
    ("unit", "amount"),
    [
        ("$10,000", "$91,000"),
        ("€k", "€9,100"),
        ("10,000s", "91,000"),
        ("thousands of euros", "9,100 euros"),
        ("kg", "9.10 kg"),
    ],
)
def test_a_unit_with_a_multiple_is_multiplied_out(unit, amount):
    assert f"is {amount} higher" in sentence("price ~ room_num", "room", columns={"price": {"unit": unit}})


def test_a_logged_response_is_read_exactly():
    formula = "log(price) ~ room_num + lstat + river"
    assert "12.87% higher" in sentence(formula, "one more room")
    assert "18.03% higher" in sentence(formula, "“yes” for")
    low, high = 100 * np.expm1(smf.ols("np." + formula, DATA).fit().conf_int().loc["room_num"])
    assert f"CI {low:.2f}% to {high:.2f}%" in sentence(formula, "one more room")
    assert "12.87% higher" in sentence(formula.replace("log", "log10"), "one more room")


@pytest.mark.parametrize("log", ["log", "log2", "log10"])
def test_a_logged_predictor(log):
    change = coefficients("price ~ np.log(distance)").iloc[1] * np.log(1.1)
    assert dollars(change) in sentence(f"price ~ {log}(distance)", "is 10% higher")


def test_log_log():
    change = 100 * (1.1 ** coefficients("np.log(price) ~ np.log(lstat)").iloc[1] - 1)
    assert f"{-change:.2f}% lower" in sentence("log(price) ~ log(lstat)", "is 1.1 times as high")


def test_the_step_lies_within_the_data():
    assert dollars(0.1 * coefficients("price ~ nox").nox) in sentence("price ~ nox", "0.1 parts per 10 million higher")
    assert dollars(coefficients("price ~ lstat").lstat) in sentence("price ~ lstat", "1 percentage point higher")


def test_an_interaction_is_read_at_typical_values():
    b = coefficients("price ~ room_num * lstat")
    at_mean = b.lstat + b["room_num:lstat"] * DATA.room_num.mean()
    assert at_mean == pytest.approx(-0.86, abs=0.005)
    assert f"{dollars(at_mean)} where it is at its mean" in sentence("price ~ room_num * lstat", "percentage point")


def test_a_slope_per_level():
    b, text = coefficients("price ~ room_num * river"), sentence("price ~ room_num * river", "one more room")
    assert f"{dollars(b.room_num)} where Charles River frontage is “no”" in text
    assert f"{dollars(b.room_num + b['room_num:river[T.yes]'])} where it is “yes”" in text


def test_a_turning_point_is_given_only_inside_the_data():
    _, slope, square = coefficients("price ~ lstat + I(lstat**2)")
    assert f"low point at about {-slope / 2 / square:.1f}%" in sentence("price ~ lstat + lstat^2", "low point")
    _, slope, square = coefficients("price ~ nox + I(nox**2)")
    assert not DATA.nox.min() < -slope / 2 / square < DATA.nox.max()
    said = " ".join(model("housing", "price ~ nox + nox^2")["interpretation"])
    assert not any(words in said for words in ("low point", "peak", "held fixed"))


def test_levels_are_compared_with_the_named_reference():
    means = bundled("penguins").groupby("species").body_mass_g.mean()
    text = sentence("body_mass_g ~ species", "is “Gentoo”", "penguins", columns={"species": {"reference": "Gentoo"}})
    for level in ("Adelie", "Chinstrap"):
        assert f"{round(means.Gentoo - means[level], -1):,.0f} g lower for “{level}”" in text


def test_the_intercept_is_read_only_where_zero_is_in_the_data():
    assert "not interpreted" in sentence("price ~ room_num", "intercept")
    assert "is at its mean: $22,500" in sentence("price ~ center(room_num)", "intercept")


def test_r_squared_without_an_intercept_is_not_passed_off():
    assert "(0.90) is measured about zero" in sentence("price ~ 0 + room_num", "no intercept, R")


def test_the_two_intervals_of_a_prediction_are_kept_apart():
    text = sentence({"formula": "price ~ room_num", "predict": [{"room_num": 6}]}, "prediction interval")
    assert "mean among all such census tracts is $19,300 to $20,600" in text
    assert "single new census tract is $6,960 to $32,900" in text


def test_a_change_between_two_cases():
    spec = {"formula": "price ~ room_num + age", "changes": [{"from": {"room_num": 6}, "to": {"room_num": 8}}]}
    assert dollars(2 * coefficients("price ~ room_num + age").room_num) in sentence(spec, "8 rather than 6")


def test_an_unclear_slope_is_not_called_absent():
    assert "compatible with no difference" in sentence("x2 ~ x1", "x1", random_frame(0, 50))


def test_among_forty_predictors_those_that_matter_are_read():
    frame = random_frame(0, 300, 40).assign(y=lambda f: f.y + 5 * f.x37, x3=lambda f: f.x3 / 1e6)
    sentences = model(frame, "y ~ . - group")["interpretation"]
    assert len(sentences) < 14
    assert any("whose x37 is" in text for text in sentences)


@pytest.mark.parametrize("right", ["sex + flipper_length_mm:sex", "sex * flipper_length_mm", "species:sex"])
def test_an_interaction_is_tested_against_no_interaction_however_it_is_coded(right):
    a, b = ("species", "sex") if "species" in right else ("sex", "flipper_length_mm")
    additive, crossed = (smf.ols(f"body_mass_g ~ {a} {sign} {b}", bundled("penguins")).fit() for sign in "+*")
    statistic, _, df = crossed.compare_f_test(additive)
    assert f"F({df:.0f}, {crossed.df_resid:.0f}) = {statistic:.2f}" in sentence(
        f"body_mass_g ~ {right}", "F(", "penguins"
    )


def test_an_intercept_that_depends_on_a_dropped_column_is_not_read():
    assert "not interpreted" in sentence("body_mass_g ~ species:sex", "intercept", "penguins")


def test_a_response_of_zeros_and_ones_is_a_probability():
    frame = DATA.assign(dear=1 * (DATA.price > 25))
    slope = np.polyfit(frame.room_num, frame.dear, 1)[0]
    assert f"{100 * slope:.1f} percentage points higher" in sentence(
        "dear ~ room_num", "probability of dear = 1 that", frame
    )


def test_a_comparison_outside_a_group_s_own_range_is_flagged():
    assert "“Gentoo”" in sentence("body_mass_g ~ species * flipper_length_mm", "an extrapolation", "penguins")
