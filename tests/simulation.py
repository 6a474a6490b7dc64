"""Seeded data sets that meet every assumption, or have one planted problem, and the warnings that they get."""

import numpy as np
import pandas as pd

from tests.support import random_frame, result


def _with_noise(frame, noise):
    return frame.assign(y=1 + frame.x1 + frame.x2 + noise)


def _curvature(frame, random):
    """A square that holds half of the residual variance."""
    return frame.assign(y=frame.y + frame.x1**2 / np.sqrt(2))


def _unequal_spread(frame, random):
    """The errors' spread doubles with each standard deviation of the mean response."""
    return _with_noise(frame, random.standard_normal(len(frame)) * 2 ** ((frame.x1 + frame.x2) / np.sqrt(2)))


def _heavy_tails(frame, random):
    """One error in seven is eight times as large."""
    return _with_noise(frame, random.standard_normal(len(frame)) * np.where(np.arange(len(frame)) % 7, 1, 8))


def _skew(frame, random):
    """Log-normal errors."""
    return _with_noise(frame, random.lognormal(size=len(frame)))


def _collinearity(frame, random):
    """The predictors' correlation is 0.98."""
    return _with_noise(frame.assign(x2=frame.x1 + 0.2 * frame.x2), random.standard_normal(len(frame)))


def _influential_row(frame, random):
    """One far row that moves a slope by about four standard errors."""
    far = 0.7 * np.sqrt(len(frame))
    return pd.concat([frame[1:], pd.DataFrame({"x1": [far], "x2": [0.0], "y": [1 + far - 9]})])


def _cap(frame, random):
    """The top 15% of responses are recorded as the cap."""
    return frame.assign(y=frame.y.clip(upper=frame.y.quantile(0.85)))


def _dropped_rows(frame, random):
    """A quarter of the rows lack a predictor."""
    return frame.assign(x2=frame.x2.where(np.arange(len(frame)) % 4 > 0))


def _code_as_number(frame, random):
    """A predictor is a code 1 to 4, and the groups' means, 2.5 error SDs apart, are not in its order."""
    codes = np.arange(len(frame)) % 4
    return frame.assign(x2=codes + 1, y=frame.y - frame.x2 + np.array([0, 2.5, 0, 2.5])[codes])


# Each with the code of the finding that it should get.
PLANTED = {
    "curvature": (_curvature, "curvature"),
    "unequal spread": (_unequal_spread, "unequal_spread"),
    "heavy tails": (_heavy_tails, "heavy_tails"),
    "skew": (_skew, "heavy_tails"),
    "collinearity": (_collinearity, "collinearity"),
    "influential row": (_influential_row, "influential_row"),
    "cap": (_cap, "capped_response"),
    "dropped rows": (_dropped_rows, "rows_dropped"),
    "code as number": (_code_as_number, "code_as_number"),
}


def warnings_for(frame, formula="y ~ x1 + x2"):
    return {finding["code"] for finding in result(frame, formula)["findings"] if finding["severity"] != "note"}


def false_warning_rate(rows, runs):
    """Over models with one to five predictors, half of them with a category too."""
    warned = 0
    for seed in range(runs):
        frame = random_frame([seed, rows], rows, predictors=seed % 5 + 1)
        warned += bool(warnings_for(frame, "y ~ ." if seed % 2 else "y ~ . - group"))
    return warned / runs


def detection_rate(problem, rows, runs):
    plant, code = PLANTED[problem]
    frames = (plant(random_frame([seed, rows], rows), np.random.default_rng([seed, rows, 1])) for seed in range(runs))
    return sum(code in warnings_for(frame) for frame in frames) / runs
