import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import FULL, bundled, column, model, prose, random_frame, refusal

BY_HAND = {"scale": False, "start": [0.1], "learning_rate": 0.01}


def on_line(**settings):
    return model("line", "y ~ 0 + x", gradient_descent=BY_HAND | settings)["gradient_descent"]


@pytest.mark.parametrize(
    ("settings", "weights"), [({}, [0.235, 0.34975]), ({"batch_size": 1, "loss": "half_mse"}, [0.109, 0.14464])]
)
def test_first_steps_by_hand(settings, weights):
    assert [on_line(steps=steps, **settings)["estimates"][0] for steps in (1, 2)] == pytest.approx(weights, rel=1e-12)


def test_loss_at_a_given_slope():
    assert on_line(start=[0.5], steps=0)["final_loss"] == pytest.approx(1.875)


def test_either_side_of_the_stable_rate():
    assert on_line(learning_rate=0.13)["status"] == "converged"
    report = reportgen.report("line", "y ~ 0 + x", gradient_descent=BY_HAND | {"learning_rate": 0.14})
    assert report.to_dict()["models"][0]["gradient_descent"]["status"] == "diverged"
    assert "stable only at rates below 0.1333" in prose(report)
    assert not {"nan", "inf"} & set(prose(report).lower().split())


def textbook_descent(x, y, rate, steps, factor, size, momentum):
    weights, velocity, starts = np.zeros(x.shape[1]), 0, range(0, len(y), size)
    for step in range(steps):
        rows = slice(starts[step % len(starts)], starts[step % len(starts)] + size)
        velocity = momentum * velocity - rate * factor * x[rows].T @ (x[rows] @ weights - y[rows]) / len(y[rows])
        weights = weights + velocity
    return weights


@pytest.mark.parametrize("loss", ["mse", "half_mse"])
@pytest.mark.parametrize(("size", "momentum"), [(50, 0), (50, 0.5), (8, 0), (1, 0), (1, 0.3)])
def test_a_course_s_settings_are_replayed_exactly(loss, size, momentum):
    frame = random_frame(1, 50)
    settings = {"learning_rate": 0.004, "steps": 130, "scale": False, "loss": loss, "momentum": momentum}
    got = model(frame, "y ~ x1 + x2", gradient_descent=settings | {"batch_size": size})["gradient_descent"]
    x = np.column_stack([np.ones(50), frame.x1, frame.x2])
    wanted = textbook_descent(x, frame.y.to_numpy(), 0.004, 130, 2 if loss == "mse" else 1, size, momentum)
    assert got["estimates"] == pytest.approx(wanted, rel=1e-10)
    assert (got["status"], got["steps"]) == ("stopped", 130)


def test_a_run_that_stops_short_names_the_wrong_signs():
    report = reportgen.report("housing", FULL, gradient_descent={"learning_rate": 0.01, "steps": 10})
    fitted = report.to_dict()["models"][0]
    ends = zip(column(fitted, "term"), column(fitted), fitted["gradient_descent"]["estimates"], strict=True)
    assert "distance" in [term for term, exact, reached in ends if exact * reached < 0]
    sentence = next(line for line in prose(report).splitlines() if "has not converged" in line)
    assert "distance ha" in sentence and "the wrong sign" in sentence


@pytest.mark.parametrize("condition", [1, 10, 100, 1000])
@pytest.mark.parametrize("seed", range(6))
def test_defaults_reach_least_squares(seed, condition):
    random = np.random.default_rng([seed, condition])
    width = int(random.integers(2, 8))
    left, _, right = np.linalg.svd(random.standard_normal((80, width)), full_matrices=False)
    x = left * np.geomspace(1, 1 / condition, width) @ right * 10.0 ** random.integers(-3, 4, width)
    x += 3 * x.std(axis=0) * random.standard_normal(width)
    frame = pd.DataFrame(x).add_prefix("x").assign(y=x / x.std(axis=0) @ random.standard_normal(width))
    frame["y"] += random.standard_normal(80)
    descent = model(frame, "y ~ .")["gradient_descent"]
    exact = np.linalg.lstsq(np.column_stack([np.ones(80), x / x.std(axis=0)]), frame.y)[0] / [1, *x.std(axis=0)]
    assert descent["status"] == "converged"
    assert descent["estimates"] == pytest.approx(exact, rel=1e-6)


@pytest.mark.parametrize("seed", range(30))
def test_convergence_is_claimed_only_when_true(seed):
    random = np.random.default_rng(seed)
    frame = random_frame(seed, 40).assign(x2=lambda f: f.x1 + 10.0 ** -random.integers(0, 7) * f.x2)
    settings = {
        "learning_rate": float(10 ** random.uniform(-3, 0)),
        "steps": int(10 ** random.uniform(0, 3.7)),
        "scale": bool(seed % 2),
        "start": "random",
        "momentum": float(random.choice([0, 0.9])),
    }
    fitted = model(frame, "y ~ x1 + x2", gradient_descent=settings)
    descent = fitted["gradient_descent"]
    assert descent["status"] != "converged" or descent["estimates"] == pytest.approx(column(fitted), rel=1e-6)
    assert descent["status"] != "diverged" or (descent["final_loss"] or np.inf) > fitted["fit"]["rss"] / 40


def test_cross_validation_picks_a_stable_rate_and_lists_the_others():
    settings = {"learning_rate": "cross_validate", "compare_rates": [0.001, 0.1, 5]}
    report = reportgen.report("housing", "price ~ room_num", gradient_descent=settings)
    assert report.to_dict()["models"][0]["gradient_descent"]["learning_rate"] == 0.1
    assert "0.1\nchosen" in prose(report) and "5\ndiverged" in prose(report)


@pytest.mark.parametrize("settings", [{"batch_size": 1}, {"batch_size": 32, "shuffle": True}])
def test_automatic_updates_on_few_rows_come_close(settings):
    fitted = model("housing", "price ~ room_num + lstat", gradient_descent=settings)
    assert fitted["gradient_descent"]["final_loss"] == pytest.approx(fitted["fit"]["rss"] / 506, rel=0.01)


def test_weights_enter_the_loss():
    fitted = model(bundled("housing"), {"formula": "price ~ room_num", "weights": "distance"})
    assert fitted["gradient_descent"]["estimates"] == pytest.approx(column(fitted), rel=1e-6)


def test_a_start_of_the_wrong_length_is_refused():
    assert "Intercept, x" in refusal("line", "y ~ x", gradient_descent={"start": [1]})
