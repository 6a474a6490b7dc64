"""What must not matter: the order of the rows, the units, and the size of a chunk."""

import numpy as np
import pytest

from tests.support import assert_same, column, random_frame, result

SPEC = {
    "models": [
        "y ~ x1",
        {"formula": "y ~ x1 * group + center(x2)^2", "standard_errors": "HC3", "predict": [{"x1": 0}]},
        {"formula": "y ~ x1 + x2", "weights": "w", "standard_errors": {"cluster": "site"}},
    ],
    "each_predictor": True,
}
# Rounding decides these.
NOISE = ("cross_check", "gradient_descent")


def awkward_frame(seed):
    random = np.random.default_rng(seed)
    frame = random_frame(seed, 400).assign(w=random.integers(0, 4, 400), site=random.integers(0, 40, 400))
    frame.loc[random.choice(400, 20), "x2"] = np.nan
    return frame


@pytest.mark.parametrize("seed", range(4))
def test_row_order(seed):
    frame = awkward_frame(seed)
    shuffled = frame.sample(frac=1, random_state=seed)
    ours, other = result(frame, **SPEC), result(shuffled, **SPEC)
    assert_same(
        other, ours, 1e-8, ignore=(*NOISE, "durbin_watson", "row", "rows", "drop_rows", "message", "influential")
    )
    for before, after in zip(ours["models"], other["models"], strict=True):
        worst = [fitted["diagnostics"]["influential"][0]["row"] - 1 for fitted in (before, after)]
        assert shuffled.index[worst[1]] == worst[0]


@pytest.mark.parametrize("seed", range(6))
def test_units(seed):
    frame = awkward_frame(seed)
    x_unit, y_unit = 10.0 ** np.random.default_rng(seed).integers(-12, 13, 2)
    ours = result(frame, **SPEC)
    other = result(frame.assign(x1=frame.x1 * x_unit, y=frame.y * y_unit, w=frame.w * 1e6), **SPEC)
    for before, after in zip(ours["models"], other["models"], strict=True):
        factors = [y_unit / (x_unit if "x1" in term else 1) for term in column(before, "term")]
        assert column(after) == pytest.approx(np.multiply(column(before), factors), rel=1e-9)
        assert after["gradient_descent"]["estimates"] == pytest.approx(column(after), rel=1e-6)
        assert column(after, "p_value") == pytest.approx(column(before, "p_value"), rel=1e-7)
        assert_same(after["diagnostics"], before["diagnostics"], 1e-7)
        assert after["cross_check"]["agrees"]
    assert [finding["code"] for finding in other["findings"]] == [finding["code"] for finding in ours["findings"]]


def test_a_huge_offset_moves_only_the_intercept():
    frame = random_frame(0, 100).assign(x1=np.arange(100.0))
    ours, other = (result(data, "y ~ x1 + x2")["models"][0] for data in (frame, frame.assign(x1=frame.x1 + 1.7e12)))
    assert_same(other["coefficients"][1:], ours["coefficients"][1:], 1e-8)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("from_file", [True, False])
def test_chunk_size(seed, from_file, write, request):
    frame = awkward_frame(seed).sort_values("group")  # so that most chunks lack a level
    data = write(frame.to_csv(index=False)) if from_file else frame
    keys = SPEC | {"validation": {"folds": 5}, "filter": "x1 < 1.5"}
    lagged = ({"formula": "y ~ x1 + x2 + group", "standard_errors": {"newey_west": lags}} for lags in (3, 70))
    keys["models"] = [*lagged, *SPEC["models"], "log(I(y + 9)) ~ x1", "sqrt(I(y + 9)) ~ x2"]
    whole = result(data, **keys)
    request.getfixturevalue("small_chunks")
    assert_same(result(data, **keys), whole, ignore=("digits",))
