"""What does not change a file's meaning never changes its fit in silence. The truth is NumPy's fit of the rows."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import column, model

SEEDS = range(40)
NUMBERS = (
    lambda random, rows: random.integers(0, 4, rows),
    lambda random, rows: random.integers(1, 40, rows) * 5,
    lambda random, rows: random.lognormal(5, 1.5, rows).round(),
    lambda random, rows: random.normal(0, 3, rows).round(1),
    lambda random, rows: random.uniform(2, 4, rows).round(3),
)
UNUSED = (["1,3", "2", "2,3", "3,1"], ["NA", "4", "7"], ["", "see note"], ["Total Loss", "Average", "Max"], ["0", "1"])
LEVELS = ("Total Loss", "Total", "Subtotal A", "Average", "All", "SD")


def observations(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([9, 20, 60, 300]))
    x, y = (NUMBERS[random.integers(len(NUMBERS))](random, rows) for _ in range(2))
    x[:2], y[:2] = (1, 2), (3, 1)
    return pd.DataFrame({"kind": random.permutation(np.resize(list("abc"), rows)), "x": x, "y": y}), random


def shuffled(frame, random):
    return frame.sample(frac=1, random_state=random) if random.random() < 0.5 else frame.sort_values(["kind", "y"])


def with_an_unused_column(frame, random):
    frame = frame.copy()
    frame.insert(int(random.integers(4)), "other", random.choice(UNUSED[random.integers(len(UNUSED))], len(frame)))
    return frame


def with_a_renamed_level(frame, random):
    return frame.replace({"kind": {"a": random.choice(LEVELS)}})


def outcome(path):
    try:
        return column(model(path, "y ~ x"))
    except reportgen.Refusal:
        return None


@pytest.mark.parametrize("has_a_total", [False, True])
@pytest.mark.parametrize("change", [shuffled, with_an_unused_column, with_a_renamed_level])
def test_a_fit_is_right_or_refused_and_the_same_in_any_pieces(change, has_a_total, write, monkeypatch):
    refusals = 0
    for seed in SEEDS:
        frame, random = observations(seed)
        changed = change(frame, random)
        if has_a_total:
            total = pd.DataFrame([{"kind": "Grand total", "x": round(frame.x.sum(), 3), "y": round(frame.y.sum(), 3)}])
            changed = pd.concat([changed.astype(object), total.astype(object)])
        path = write(changed.to_csv(index=False, sep=str(random.choice([",", "\t"]))))
        whole = outcome(path)
        with monkeypatch.context() as patch:
            patch.setattr("reportgen.data.delimited.PIECE_BYTES", path.stat().st_size // 4)
            in_pieces = outcome(path)
        truth = pytest.approx(np.polyfit(frame.x, frame.y, 1)[::-1], rel=1e-7, abs=1e-9)
        assert (whole, in_pieces) in ((truth, truth), (None, None)), seed
        refusals += whole is None
    # A level called just "Total" is always asked about, and so are sums of a few small counts.
    assert refusals <= len(SEEDS) * (0.4 if change is with_a_renamed_level else 0.2 if has_a_total else 0.03)
