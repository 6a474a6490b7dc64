import numpy as np
import pytest

from reportgen.regression.validation import assign_folds, split
from tests.support import bundled, model, refusal, result

DATA = bundled("housing")


def held_out_errors(test):
    """Centring inside a product changes the fit, so a centre learnt from the test rows would show."""
    x = np.column_stack([np.ones(506), (DATA.room_num - DATA.room_num[~test].mean()) * DATA.lstat])
    return (DATA.price - x @ np.linalg.lstsq(x[~test], DATA.price[~test])[0]).to_numpy()


def rms(errors):
    return np.sqrt(np.mean(np.square(errors)))


def test_errors_against_refits_that_learn_only_from_training_rows():
    keys = {"validation": {"test_fraction": 0.3, "folds": 4}, "seed": 5}
    found = model("housing", "price ~ center(room_num):lstat", **keys)["validation"]
    test, folds = split(506, 0.3, np.random.default_rng(5)), assign_folds(506, 4, 5)
    assert test.sum() == 152
    assert found["test_rmse"] == pytest.approx(rms(held_out_errors(test)[test]))
    assert found["train_rmse"] == pytest.approx(rms(held_out_errors(test)[~test]))
    assert found["baseline_rmse"] == pytest.approx(rms(DATA.price[test] - DATA.price[~test].mean()))
    by_fold = [held_out_errors(folds == fold)[folds == fold] for fold in range(4)]
    assert found["cv_rmse"] == pytest.approx(rms(np.concatenate(by_fold)))


def test_one_fold_per_row_is_leave_one_out():
    found = model("longley", "employed ~ gnp + year", validation={"folds": 16})["validation"]
    assert found["cv_rmse"] == pytest.approx(found["loo_rmse"])


def test_the_coefficients_still_use_all_rows():
    plain, validated = (model("housing", "price ~ room_num", validation=switch) for switch in (False, True))
    assert validated["coefficients"] == plain["coefficients"]


def test_a_split_that_leaves_too_few_rows_is_refused():
    assert "test_fraction" in refusal("longley", "employed ~ .", validation={"test_fraction": 0.8})


def test_each_predictor_matches_simple_regressions():
    singles = result("housing", "price ~ room_num + distance", each_predictor=True)["each_predictor"]
    assert [single["coefficients"][1]["estimate"] for single in singles] == pytest.approx([9.099669663, 1.087164197])
