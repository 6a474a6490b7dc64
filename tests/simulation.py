"""Seeded data sets that meet every assumption, or have one planted problem, and the warnings that they get."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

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


def _masked_rows(frame, random):
    """Three far rows together, seven error SDs below the plane."""
    frame = frame.copy()
    frame.loc[[3, 9, 14], "x1"] = 4 * (len(frame) / 50) ** 0.5 + random.random(3)
    frame.loc[[3, 9, 14], "y"] = 1 + frame.x1 + frame.x2 - 7 + random.standard_normal(len(frame)) / 2
    return frame


def _typo(size):
    def plant(frame, random):
        return frame.assign(y=frame.y.mask(frame.index == 7, 1 + frame.x1 + frame.x2 + size * (len(frame) / 50) ** 0.5))

    plant.__doc__ = f"One response is off by {size} error SDs at 50 rows, and by more in step with √n."
    return plant


def _log_response(scale):
    def plant(frame, random):
        return frame.assign(y=np.exp(scale * frame.y))

    plant.__doc__ = f"The model holds for log y, whose SD is {scale * 3**0.5:.1f}."
    return plant


def _log_predictor(scale):
    def plant(frame, random):
        return frame.assign(x1=np.exp(scale * frame.x1), y=frame.y + frame.x1)

    plant.__doc__ = f"The model holds for log x, whose SD is {scale}."
    return plant


def _groups(share):
    def plant(frame, random):
        subject = np.arange(len(frame)) // 5
        effects = random.standard_normal(len(frame))[subject] * (share / (1 - share)) ** 0.5
        return frame.assign(subject=subject + 1, y=frame.y + effects)

    plant.__doc__ = f"Five rows for each subject, whose errors are correlated at {share}."
    return plant


def _time(correlation):
    def plant(frame, random):
        return _with_noise(frame, lfilter([1], [1, -correlation], random.standard_normal(len(frame))))

    plant.__doc__ = f"Each day's error is correlated at {correlation} with the last."
    return plant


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


ABOUT_ROWS = {"influential_row", "outlier"}
# A log mends a bend, a funnel and skew at once, so it counts under any of them, if the remedy has it.
ABOUT_SHAPE = {"curvature", "unequal_spread", "heavy_tails"}
# Causes that compete, each with the codes that may lead and what the remedy must hold.
CAUSES = {
    "one far row": (_influential_row, ABOUT_ROWS, "drop_rows"),
    "a typo, moderate": (_typo(6), ABOUT_ROWS, "[8]"),
    "a typo, large": (_typo(30), ABOUT_ROWS, "[8]"),
    "masked rows": (_masked_rows, ABOUT_ROWS, "[4, 10, 15]"),
    "a square": (_curvature, {"curvature"}, "x1^2"),
    "log y, moderate": (_log_response(0.4), ABOUT_SHAPE, "log(y)"),
    "log y, large": (_log_response(1), ABOUT_SHAPE, "log(y)"),
    "log x, moderate": (_log_predictor(0.7), {"curvature"}, "log(x1)"),
    "log x, large": (_log_predictor(1.2), {"curvature"}, "log(x1)"),
    "a code": (_code_as_number, {"code_as_number"}, "factor(x2)"),
    "groups, moderate": (_groups(0.5), {"grouped_rows"}, "subject"),
    "groups, large": (_groups(0.8), {"grouped_rows"}, "subject"),
    "time, moderate": (_time(0.6), {"serial_correlation"}, ""),
    "time, large": (_time(0.9), {"serial_correlation"}, ""),
    "unequal spread": (_unequal_spread, {"unequal_spread"}, "HC3"),
}
# Other faults, each with the code of the finding that it should get.
PLANTED = {
    "heavy tails": (_heavy_tails, {"heavy_tails", *ABOUT_ROWS}),
    "skew": (_skew, {"heavy_tails", *ABOUT_ROWS}),
    "collinearity": (_collinearity, {"collinearity"}),
    "cap": (_cap, {"capped_response"}),
    "dropped rows": (_dropped_rows, {"rows_dropped"}),
}


def with_bystanders(frame, random):
    """With an id, a date and a site that have nothing to do with the response."""
    rows = len(frame)
    dates = pd.date_range("1900-01-01", periods=rows)
    return frame.assign(id=np.arange(rows) + 1, date=dates, site=random.choice(list("ABCDEF"), rows))


def warnings_in(frame, model="y ~ x1 + x2"):
    found = result(frame, models=[model], gradient_descent={"steps": 1, "learning_rate": 0.1})["findings"]
    return [one for one in found if one["severity"] != "note" and one["code"] != "gradient_descent"]


def warnings_for(frame, formula="y ~ x1 + x2"):
    return {finding["code"] for finding in warnings_in(frame, formula)}


def false_warning_rate(rows, runs):
    """Over models with one to five predictors, half of them with a category too."""
    warned = 0
    for seed in range(runs):
        count = seed % 5 + 1
        frame = with_bystanders(random_frame([seed, rows], rows, count), np.random.default_rng([seed, rows, 2]))
        terms = [f"x{index + 1}" for index in range(count)] + ["group"] * (seed % 2)
        warned += bool(warnings_for(frame, "y ~ " + " + ".join(terms)))
    return warned / runs


def planted(plant, rows, seed):
    random = np.random.default_rng([seed, rows, 1])
    return with_bystanders(plant(random_frame([seed, rows], rows), random), random)


def detection_rate(problem, rows, runs):
    plant, codes = PLANTED[problem]
    return sum(bool(codes & warnings_for(planted(plant, rows, seed))) for seed in range(runs)) / runs


def lead_rate(cause, rows, runs):
    """How often the first warning is of the planted cause, with the right remedy."""
    plant, codes, remedy = CAUSES[cause]
    firsts = [warnings_in(planted(plant, rows, seed))[:1] for seed in range(runs)]
    return sum(one["code"] in codes and remedy in str(one["remedy"]) for first in firsts for one in first) / runs
