import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.regression.partitions import TEST, random_folds, random_splits
from tests.support import assert_same, bundled, model, prose, random_frame, refusal

DATA = bundled("housing")


def held_out_errors(test):
    """Centring inside a product changes the fit, so a centre learnt from the test rows would show."""
    x = np.column_stack([np.ones(506), (DATA.room_num - DATA.room_num[~test].mean()) * DATA.lstat])
    return (DATA.price - x @ np.linalg.lstsq(x[~test], DATA.price[~test])[0]).to_numpy()


def folds_of(n, count, seed=0):
    return np.random.default_rng([seed, 1]).permutation(n) % count


def refit_errors(x, y, weights, labels):
    """Each row's error when the rows with its label are held out; NaN if it has a column that the others lack."""
    errors = np.empty(len(y))
    for label in np.unique(labels):
        test, roots = labels == label, np.sqrt(weights)
        estimates = np.linalg.lstsq((x * roots[:, None])[~test], (y * roots)[~test])[0]
        is_unseen = x[test][:, ~x[~test].any(axis=0)].any(axis=1)
        errors[test] = np.where(is_unseen, np.nan, y[test] - x[test] @ estimates)
    return errors


def validated(frame, formula, **keys):
    return reportgen.report(frame, models=[formula], **keys).result.models[0]


def rms(errors):
    return np.sqrt(np.mean(np.square(errors)))


def test_errors_against_refits_that_learn_only_from_training_rows():
    keys = {"validation": {"test_fraction": 0.3, "folds": 4}, "seed": 5}
    found = model("housing", "price ~ center(room_num):lstat", **keys)["validation"]
    test, folds = np.random.default_rng(5).permutation(506) < 152, folds_of(506, 4, 5)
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


@pytest.mark.parametrize("cells_in_a_pass", [10**6, 1])
@pytest.mark.usefixtures("small_chunks")
def test_weights_gaps_and_a_lone_level_in_chunks(cells_in_a_pass, monkeypatch):
    monkeypatch.setattr("reportgen.regression.folds._CELLS_IN_A_PASS", cells_in_a_pass)
    frame = random_frame(1, 300).assign(w=np.arange(300) % 4)
    frame.loc[::7, "x1"] = np.nan
    frame.loc[101, ["group", "x2"]] = "lone", 0
    spec = {"formula": "y ~ x1 + group", "weights": "w"}
    found = validated(frame, spec, filter="x2 < 1", validation={"folds": 7}).validation
    used = frame.dropna().query("x2 < 1 and w > 0")
    x, y, w = np.column_stack([used.x1, pd.get_dummies(used.group)]), used.y.to_numpy(), used.w.to_numpy()

    def weighted_rms(errors, rows):
        rows = rows & np.isfinite(errors)
        return np.sqrt(np.average(errors[rows] ** 2, weights=w[rows]))

    folds = folds_of(len(used), 7)
    errors = refit_errors(x, y, w, folds)
    assert found.unpredictable == 1
    assert found.cv_rmse == pytest.approx(weighted_rms(errors, folds >= 0))
    random = np.random.default_rng(0)
    tests = [random.permutation(len(used)) < round(len(used) / 4) for _ in found.split_rmse]
    assert found.split_rmse == pytest.approx([weighted_rms(refit_errors(x, y, w, test), test) for test in tests])


def test_rows_are_dealt_evenly_and_alike_however_they_are_asked_for(monkeypatch):
    monkeypatch.setattr("reportgen.regression.partitions._BLOCK_ROWS", 100)
    folds, split = random_folds(1001, 7, 0), next(random_splits(1001, 0.3, 0))
    assert np.bincount(folds.labels(0, 1001)).tolist() == [143] * 7
    assert np.sum(split.labels(0, 1001) == TEST) == 300
    assert split.labels(100, 200).tolist() != split.labels(200, 300).tolist()
    for partition in (folds, split):
        pieces = [partition.labels(start, min(start + 73, 1001)) for start in range(0, 1001, 73)]
        assert np.concatenate(pieces).tolist() == partition.labels(0, 1001).tolist()


def test_centres_are_learnt_alike_in_one_chunk_and_in_many(request, monkeypatch):
    monkeypatch.setattr("reportgen.regression.partitions._BLOCK_ROWS", 70)
    frame = random_frame(2, 200)
    whole = model(frame, "y ~ scale(x1):x2", validation=True)["validation"]
    request.getfixturevalue("small_chunks")
    assert_same(model(frame, "y ~ scale(x1):x2", validation=True)["validation"], whole)


@pytest.mark.parametrize("batch_size", ["all", 20])
def test_a_typo_outside_the_sample_counts_in_every_held_out_error(batch_size, monkeypatch, fits):
    monkeypatch.setattr("reportgen.analysis.preparing.sampling.KEPT_ROWS", 200)
    frame = random_frame(0, 4000)
    frame.loc[1234, "y"] = 1e5
    descent = {"learning_rate": "cross_validate", "compare_rates": [0.2], "batch_size": batch_size, "steps": 300}
    found = validated(frame, "y ~ x1", validation=True, gradient_descent=descent)
    x = np.column_stack([np.ones(4000), frame.x1])
    wanted = rms(refit_errors(x, frame.y.to_numpy(), np.ones(4000), folds_of(4000, 10)))
    assert 1235 not in fits[0].sample.at_random.rows
    assert found.validation.cv_rmse == pytest.approx(wanted)
    assert found.descent.trials[0].rmse == pytest.approx(wanted, rel=1e-6 if batch_size == "all" else 0.05)


@pytest.mark.parametrize("formula", ["y ~ 0 + a", "y ~ 0 + a + a:x1", "y ~ 0 + a:center(x1)"])
@pytest.mark.parametrize("descent", [{}, {"scale": False}, {"batch_size": 1, "steps": 50}])
def test_training_rows_in_which_every_term_is_zero(formula, descent):
    frame = random_frame(0, 20).assign(a=[1] + [0] * 19)
    keys = {"validation": True, "gradient_descent": {"learning_rate": "cross_validate", **descent}}
    report = reportgen.report(frame, formula, **keys)
    assert report.to_dict()["models"][0]["validation"]["cv_rmse"] == pytest.approx(rms(frame.y[1:]))
    # Descent predicts zero for every held-out row, whatever the rate.
    assert np.nanmin([trial.rmse for trial in report.result.models[0].descent.trials]) == pytest.approx(rms(frame.y))
    if not descent:
        assert "1 held-out row could not be predicted" in prose(report)


def test_a_term_that_a_folds_own_centre_leaves_undefined():
    frame = random_frame(0, 10).assign(x=np.arange(10.0))
    found = validated(frame, "y ~ log(center(x) + 4.6)", validation=True).validation
    # Without 0, 1, 2 or 3 the mean is above 4.6, and x = 0 then has no logarithm.
    assert found.unpredictable == 4 and np.isfinite(found.cv_rmse)
