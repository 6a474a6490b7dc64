"""The reports whose claims are checked. Each is seeded, and is built once.

A new case joins every check that applies to it. Keep to 60 rows: more points than that are drawn as a bitmap, which
cannot be read back. Write formulas term by term, in the order of their coefficients: `x + g + x:g`, not `x * g`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.claims import phrases
from tests.claims.page import Section
from tests.claims.truth import Fit

ROWS = 48
OPTIONAL = {"data", "diagnostics", "comparison", "gradient_descent", "cross_check", "working", "methods", "code"}


class Case:
    """Data and a spec. Drawing is slow, so a case has only the optional sections that it `shows`."""

    def __init__(self, data, models, shows=(), **keys):
        self.frame, self.shows, self.keys = pd.DataFrame(data), set(shows), keys
        self.confidence = keys.get("confidence", 0.95)
        self.alpha = 1 - self.confidence
        specs = [{"formula": model} if isinstance(model, str) else model for model in models]
        self.models = [Model(self, number, spec) for number, spec in enumerate(specs, 1)]

    @cached_property
    def page(self):
        models, omit = [model.spec for model in self.models], sorted(OPTIONAL - self.shows)
        return Section.of(reportgen.report(self.frame, models=models, omit=omit, **self.keys).html)

    def label(self, column):
        """What sentences call a column."""
        return self.keys.get("columns", {}).get(column, {}).get("label", column)

    def model(self, name):
        return {model.name: model for model in self.models}[name]


@dataclass
class Model:
    """One model of a case: what the report prints about it, and what is true."""

    case: Case
    number: int
    spec: dict

    @property
    def name(self):
        return f"Model {self.number}"

    @property
    def in_full(self):
        """Whether it is sure to have all its tables and figures."""
        return self.number == 1 or len(self.case.models) <= 3

    @cached_property
    def section(self):
        return self.case.page.section(self.name)

    @cached_property
    def fit(self):
        errors, weights = self.spec.get("standard_errors", "classical"), self.spec.get("weights")
        return Fit(self.case.frame, self.spec["formula"], self.case.confidence, errors, weights)

    @property
    def multiple(self):
        """Sentences multiply out a unit such as $1000."""
        unit = self.case.keys.get("columns", {}).get(self.fit.response, {}).get("unit")
        return 1000 if unit == "$1000" else 1

    @property
    def is_plain(self):
        """Whether it has an intercept, a predictor and no weights."""
        return self.fit.has_intercept and self.fit.terms and "weights" not in self.spec

    def main_figure(self, caption):
        """The first model has its picture on page one."""
        section = self.case.page.section(phrases.SUMMARY) if self.number == 1 else self.section
        return section.figure(caption)


def _normal(seed, count):
    return np.random.default_rng(seed).standard_normal((count, ROWS))


def _levels(seed, **counts):
    return np.random.default_rng(seed).permutation(np.repeat(list(counts), list(counts.values())))


def rising():
    """A clear positive slope on a skewed predictor, with descent at several rates."""
    x, noise = _normal(1, 2)
    x = 2 * np.exp(0.7 * x) - 1
    model = {
        "formula": "y ~ x",
        "predict": [{"x": 2}, {"x": 30}],
        "changes": [{"from": {"x": 1}, "to": {"x": 4}}, {"from": {"x": 3}, "to": {"x": 0.5}}],
    }
    shows = ["data", "diagnostics", "gradient_descent", "cross_check", "working"]
    descent = {"compare_rates": [0.01, 0.3, 0.9, 1.1]}
    return Case({"y": 4 + 1.5 * x + 2 * noise, "x": x}, [model], shows, gradient_descent=descent)


def falling():
    """A clear negative slope, in money and in steps of less than one, at 90% confidence."""
    nox, noise = _normal(2, 2)
    nox = 0.55 + 0.11 * nox
    columns = {"price": {"label": "home value", "unit": "$1000"}, "nox": {"label": "smog level", "unit": "ppm"}}
    model = {"formula": "price ~ nox", "predict": [{"nox": 0.6}]}
    data = {"price": 40 - 30 * nox + 3 * noise, "nox": nox}
    return Case(data, [model], ["data", "working"], columns=columns, confidence=0.9, observation="tract")


def flat():
    """Nothing is significant."""
    y, x, z = _normal(3, 3)
    second = {"formula": "y ~ x + z", "tests": [["x", "z"]], "changes": [{"from": {"z": 0}, "to": {"z": 2}}]}
    shows = ["data", "comparison", "working"]
    return Case({"y": y, "x": x, "z": z}, ["y ~ x", second], shows, each_predictor=True, validation=True)


def borderline():
    """Its p-values lie between 0.05 and 0.1, so every verdict depends on the level that was asked for."""
    x, noise = _normal(4, 2)
    noise -= np.polyval(np.polyfit(x, noise, 1), x)
    y = 3 + noise + 1.85 * x * noise.std() / x.std() / np.sqrt(ROWS - 2)
    models = [{"formula": "y ~ x", "tests": [["x"]]}, "y ~ 1"]
    return Case({"y": y, "x": x}, models, ["comparison", "working"], confidence=0.9, each_predictor=True)


def several():
    """Slopes of both signs and one of none. That of b is positive alone, and negative beside a."""
    a, b, c, d, noise = _normal(5, 5)
    b, c = 0.8 * a + 0.6 * b, 200 + 70 * c
    g = _levels(5, p=20, q=16, r=12)
    y = 20 + 7 * a - 2 * b - 0.02 * c + 2 * (g == "q") - 3 * (g == "r") + 0.4 * d + 1.5 * noise
    full = {
        "formula": "y ~ a + b + c + d + g",
        "predict": [{"a": 1, "g": "q"}],
        "changes": [{"from": {"a": 0, "g": "q"}, "to": {"a": -1, "g": "r"}}],
        "tests": [["a", "b"], ["d"], ["g"]],
    }
    models = [full, "y ~ a + b + c + g", "y ~ a + b", "y ~ a"]
    shows = ["data", "diagnostics", "comparison", "cross_check", "working"]
    data = {"y": y, "a": a, "b": b, "c": c, "d": d, "g": g}
    return Case(data, models, shows, each_predictor=True, validation={"folds": ROWS})


def groups():
    """The levels of g and of k differ, and those of h do not."""
    (noise,) = _normal(6, 1)
    g, h, k = _levels(6, p=20, q=16, r=12), _levels(7, s=14, t=16, u=18), _levels(8, no=28, yes=20)
    y = 10 + 3 * (g == "q") - 2 * (g == "r") - 1.5 * (k == "yes") + noise
    return Case({"y": y, "g": g, "h": h, "k": k}, ["y ~ g", "y ~ h", "y ~ g + k"], ["data"])


def interactions():
    """For y, the slope of x varies with g. For v, it varies with z and not with k."""
    x, z, noise = _normal(9, 3)
    g, k = _levels(9, p=16, q=16, r=16), _levels(10, no=28, yes=20)
    y, v = 5 + 2 * x * (g == "p") - 2 * x * (g == "q") + noise, 3 + x - z + 1.5 * x * z + noise
    models = ["y ~ x + g + x:g", "v ~ x + k + x:k", "v ~ x + z + x:z"]
    return Case({"y": y, "v": v, "x": x, "z": z, "g": g, "k": k}, models)


def curves():
    """A peak, a line that misses it, and a low point."""
    x, noise, other = _normal(11, 3)
    x = 5 + 2 * x
    data = {"y": 30 - (x - 5.6) ** 2 + 2 * noise, "v": 3 + 0.5 * (x - 4) ** 2 + other, "x": x}
    return Case(data, ["y ~ x + x^2", "y ~ x", "v ~ x + x^2"], ["comparison"])


def logs():
    """A logarithm on both sides, on the left, and on the right."""
    x, z, noise = _normal(12, 3)
    x, g = np.exp(1 + 0.6 * x), _levels(12, p=20, q=16, r=12)
    y = np.exp(3 - 0.8 * np.log(x) + 0.3 * z + 0.4 * (g == "q") - 0.4 * (g == "r") + 0.2 * noise)
    first = {"formula": "log(y) ~ log(x)", "predict": [{"x": 3}], "changes": [{"from": {"x": 2}, "to": {"x": 5}}]}
    return Case({"y": y, "x": x, "z": z, "g": g}, [first, "log(y) ~ z + g", "y ~ log(x)"], ["working"])


def errors():
    """Robust, weighted and clustered errors, and a line through the origin."""
    x, z, noise = _normal(13, 3)
    data = {"y": 2 + x - 0.4 * z + noise * np.exp(0.5 * x), "x": x, "z": z, "w": np.exp(-x)}
    data["site"] = np.repeat(list("abcdefghijkl"), 4)
    models = [
        {"formula": "y ~ x + z", "standard_errors": "HC3", "tests": [["x", "z"]]},
        {"formula": "y ~ x + z", "weights": "w"},
        {"formula": "y ~ x", "standard_errors": {"cluster": "site"}},
        "y ~ 0 + x",
    ]
    return Case(data, models, ["comparison"])


def faults():
    """Each response has one fault, and is named for it."""
    x, noise = np.linspace(1, 9, ROWS), _normal(14, 1)[0]
    spike = 9 * (np.arange(ROWS) == 22)
    data = {
        "widens": x + noise * np.exp(0.35 * x),
        "narrows": x + 0.05 * noise * np.exp(0.35 * (10 - x)),
        "right": x + np.exp(noise),
        "left": x - np.exp(noise),
        "cap": np.minimum(x + noise, 7),
        "floor": np.maximum(x + noise, 3),
        "above": x + noise + spike,
        "below": x + noise - spike,
    }
    return Case({**data, "x": x}, [f"{name} ~ x" for name in data])


def one_row():
    """The last row makes the slope of `made`, hides that of `hidden`, and wins AIC for a curve that predicts badly."""
    x, noise = _normal(15, 2)
    made, hidden = -0.1 * x + noise, 0.6 * x + noise
    x[-1], made[-1], hidden[-1] = 7, 6, -5
    models = ["made ~ x", "hidden ~ x", "hidden ~ x + x^2"]
    return Case({"made": made, "hidden": hidden, "x": x}, models, ["diagnostics", "comparison"])


def descents():
    """Runs that stop short, diverge and converge, on predictors in their own units."""
    x, z, noise = _normal(16, 3)
    models = [
        {"formula": "y ~ x + z", "gradient_descent": {"learning_rate": 0.05, "steps": 12, "loss": "half_mse"}},
        {"formula": "y ~ x", "gradient_descent": {"learning_rate": 1.5}},
        {"formula": "y ~ z", "gradient_descent": {"learning_rate": 0.2}},
    ]
    data = {"y": 1 - 2 * x + 0.7 * z + noise, "x": x, "z": z}
    return Case(data, models, ["gradient_descent", "cross_check", "comparison"], gradient_descent={"scale": False})


CASES = {
    make.__name__: make()
    for make in (
        rising,
        falling,
        flat,
        borderline,
        several,
        groups,
        interactions,
        curves,
        logs,
        errors,
        faults,
        one_row,
        descents,
    )
}
MODELS = {f"{name}-{model.number}": model for name, case in CASES.items() for model in case.models}


def each_case(applies):
    """Runs a test on every case for which `applies(case)` holds."""
    return _each("case", CASES, applies)


def each_model(applies=lambda model: True):
    """Runs a test on every model, of any case, for which `applies(model)` holds."""
    return _each("model", MODELS, applies)


def each_predictor(applies):
    """Runs a test on every predictor that is sure to have a sentence, and for which `applies(fit, column)` holds."""
    chosen = [
        pytest.param(model, column, id=f"{name}-{column}")
        for name, model in MODELS.items()
        for column in model.fit.predictors
        if (model.in_full or len(model.fit.predictors) <= 3) and applies(model.fit, column)
    ]
    assert chosen, "No predictor has this kind of claim."
    return pytest.mark.parametrize(("model", "column"), chosen)


def these_cases(*names):
    """Runs a test on the cases that were made for it."""
    return pytest.mark.parametrize("case", [CASES[name] for name in names], ids=names)


def these_models(*names):
    """Runs a test on the models that were made for it."""
    return pytest.mark.parametrize("model", [MODELS[name] for name in names], ids=names)


def _each(argument, candidates, applies):
    chosen = {name: candidate for name, candidate in candidates.items() if applies(candidate)}
    assert chosen, f"No {argument} has this kind of claim."
    return pytest.mark.parametrize(argument, chosen.values(), ids=chosen)
