"""What a report ought to say, from numpy, scipy and statsmodels. Nothing here comes from reportgen."""

import itertools
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats


@dataclass
class Estimate:
    value: float
    error: float
    df: int
    confidence: float

    @property
    def t(self):
        return self.value / self.error

    @property
    def p(self):
        return 2 * stats.t.sf(abs(self.t), self.df)

    @property
    def critical(self):
        return stats.t.ppf((1 + self.confidence) / 2, self.df)

    @property
    def low(self):
        return self.value - self.critical * self.error

    @property
    def high(self):
        return self.value + self.critical * self.error

    @property
    def with_limits(self):
        return np.array([self.value, self.low, self.high])

    @property
    def is_significant(self):
        return self.p < 1 - self.confidence


@dataclass
class FTest:
    f: float
    df: int
    df_residual: int

    @property
    def p(self):
        return stats.f.sf(self.f, self.df, self.df_residual)


def column_of(variable):
    return re.sub(r"^log\(|\)$|\^\d$", "", variable)


def _evaluate(variable, rows):
    values = rows[column_of(variable)].to_numpy(dtype=float)
    return np.log(values) if variable.startswith("log(") else values ** int(variable.partition("^")[2] or 1)


class Fit:
    """A formula's terms are joined by +. Each is x, log(x), x^2, a category, or a product of those, as in x:g."""

    def __init__(self, frame, formula, confidence=0.95, errors="classical", weights=None):
        self.frame, self.confidence, self._settings = frame, confidence, (formula, confidence, errors, weights)
        self.response, right = formula.split(" ~ ")
        self.has_intercept = "0" not in right.split(" + ")
        self.terms = [term for term in right.split(" + ") if term not in ("0", "1")]
        self.predictors = list(dict.fromkeys(column_of(part) for term in self.terms for part in term.split(":")))
        self.levels = {name: sorted(set(frame[name])) for name in self.predictors if frame[name].dtype.kind != "f"}
        self.is_logged = self.response.startswith("log(")
        self.x, self.y = self._design(frame), _evaluate(self.response, frame)
        self.names, self.n = list(self.x), len(frame)
        self.weights = frame[weights].to_numpy() if weights else np.ones(self.n)
        self.ols = sm.WLS(self.y, self.x, self.weights, hasconst=self.has_intercept).fit()
        self.df, self.sigma = int(self.ols.df_resid), np.sqrt(self.ols.scale)
        self.covariance = self._covariance(errors)
        self.test_df = self.df if isinstance(errors, str) else frame[errors["cluster"]].nunique() - 1

    def _columns(self, term, rows):
        factors = []
        for part in term.split(":"):
            if part in self.levels:
                factors.append({f"{part}[{level}]": rows[part] == level for level in self.levels[part][1:]})
            else:
                factors.append({part: _evaluate(part, rows)})
        return {
            ":".join(names): np.prod([own[name] for own, name in zip(factors, names, strict=True)], axis=0)
            for names in itertools.product(*factors)
        }

    def _design(self, rows):
        columns = {"Intercept": np.ones(len(rows))} if self.has_intercept else {}
        for term in self.terms:
            columns |= self._columns(term, rows)
        return pd.DataFrame(columns, dtype=float)

    def _covariance(self, errors):
        if errors == "classical":
            return self.ols.cov_params().to_numpy()
        if isinstance(errors, str):
            return self.ols.get_robustcov_results(errors).cov_params()
        groups = pd.factorize(self.frame[errors["cluster"]])[0]
        return self.ols.get_robustcov_results("cluster", groups=groups).cov_params()

    def names_in(self, *terms):
        return [name for term in terms for name in self._columns(term, self.frame)]

    def partner(self, column):
        """The predictor with which this one interacts, if any."""
        products = [term.split(":") for term in self.terms if ":" in term]
        return next((part for parts in products if column in parts for part in parts if part != column), None)

    # Estimates

    def _combination(self, row):
        return Estimate(row @ self.ols.params, np.sqrt(row @ self.covariance @ row), self.test_df, self.confidence)

    def coefficient(self, name):
        return self._combination(np.eye(len(self.names))[self.names.index(name)])

    def standardised(self, name):
        variances = np.diag(np.cov(self.x[name], self.y, aweights=self.weights))
        return self.coefficient(name).value * np.sqrt(variances[0] / variances[1])

    @cached_property
    def typical(self):
        """Each predictor's mean or reference level."""
        return {
            name: self.levels[name][0] if name in self.levels else np.average(self.frame[name], weights=self.weights)
            for name in self.predictors
        }

    def _rows(self, case):
        """A case may give an array of values for one predictor."""
        values = self.typical | case
        return self._design(pd.DataFrame(values, index=range(max(map(np.size, values.values()))))).to_numpy()

    def mean_at(self, case):
        """Its numbers are arrays, with one entry for each of the case's values."""
        rows = self._rows(case)
        errors = np.sqrt(np.sum(rows @ self.covariance * rows, axis=1))
        return Estimate(rows @ self.ols.params.to_numpy(), errors, self.test_df, self.confidence)

    def new_case_at(self, case):
        mean = self.mean_at(case)
        return Estimate(mean.value, np.hypot(mean.error, self.sigma), self.df, self.confidence)

    def change(self, start, end):
        return self._combination((self._rows(start | end) - self._rows(start))[0])

    def unlogged(self, values):
        return np.exp(values) if self.is_logged else values

    # The model as a whole

    def joint_test(self, names):
        """That these coefficients are all zero, with the model's own kind of errors."""
        chosen = [self.names.index(name) for name in names]
        values = self.ols.params.to_numpy()[chosen]
        wald = values @ np.linalg.solve(self.covariance[np.ix_(chosen, chosen)], values)
        return FTest(wald / len(chosen), len(chosen), self.test_df)

    @property
    def classical_test(self):
        return FTest(self.ols.fvalue, int(self.ols.df_model), self.df)

    def nested_test(self, smaller):
        if self._settings[2] != "classical":
            return self.joint_test([name for name in self.names if name not in smaller.names])
        f, _, df = self.ols.compare_f_test(smaller.ols)
        return FTest(f, int(df), self.df)

    @property
    def aic(self):
        """As in R, the error variance counts as a parameter."""
        return self.ols.aic + 2

    @property
    def bic(self):
        return self.ols.bic + np.log(self.n)

    def sequential_squares(self, term):
        """The fall in the residual sum of squares when a term joins those before it."""
        own = self.names_in(term)
        start = self.names.index(own[0])
        before, after = (
            sm.WLS(self.y, self.x.iloc[:, :end], self.weights).fit().ssr if end else self.ols.uncentered_tss
            for end in (start, start + len(own))
        )
        return before - after

    def sequential_test(self, term):
        """That a term adds nothing to those before it, with the model's own kind of errors."""
        r = np.linalg.qr(self.ols.model.wexog, mode="r")[[self.names.index(name) for name in self.names_in(term)]]
        values = r @ self.ols.params.to_numpy()
        return FTest(values @ np.linalg.solve(r @ self.covariance @ r.T, values) / len(r), len(r), self.test_df)

    def vif(self, term):
        """The generalised one of Fox and Monette."""
        correlations, own = self.x.drop(columns="Intercept").corr(), self.names_in(term)
        rest = correlations.drop(index=own, columns=own)
        return np.linalg.det(correlations.loc[own, own]) * np.linalg.det(rest) / np.linalg.det(correlations)

    def gain_from(self, column):
        """The share of the residual variation that one more column would account for."""
        return 1 - sm.WLS(self.y, np.column_stack([self.x, column]), self.weights).fit().ssr / self.ols.ssr

    # Rows, which are numbered from 1

    @cached_property
    def influence(self):
        root = np.sqrt(self.weights)
        return sm.OLS(self.y * root, self.x.to_numpy() * root[:, None]).fit().get_influence()

    @property
    def fitted(self):
        return self.ols.fittedvalues.to_numpy()

    @property
    def residuals(self):
        """Weighted, where the model is."""
        return np.asarray(self.ols.wresid)

    @property
    def cooks_distances(self):
        return self.influence.cooks_distance[0]

    @property
    def most_influential(self):
        return int(self.cooks_distances.argmax()) + 1

    @property
    def leave_one_out_rmse(self):
        return np.sqrt(np.sum(self.influence.resid_press**2) / self.weights.sum())

    def without(self, *rows):
        return Fit(self.frame.drop(index=[row - 1 for row in rows]).reset_index(drop=True), *self._settings)

    def errors_on(self, rows):
        return _evaluate(self.response, rows) - self._design(rows).to_numpy() @ self.ols.params.to_numpy()

    @cached_property
    def hc3(self):
        formula, confidence, _, weights = self._settings
        return Fit(self.frame, formula, confidence, "HC3", weights)


class Descent:
    """Plain gradient descent from zero, on a fit's rows."""

    def __init__(self, fit, scale=True, loss="mse"):
        self.y, self.factor = fit.y, 0.5 if loss == "half_mse" else 1
        slopes = fit.x.drop(columns="Intercept")
        self.z = sm.add_constant((slopes - slopes.mean()) / slopes.std() if scale else slopes).to_numpy()
        self._to_units = np.linalg.lstsq(fit.x, self.z)[0]
        self.best = np.linalg.lstsq(self.z, self.y)[0]
        curvatures = np.linalg.eigvalsh(2 * self.factor * self.z.T @ self.z / fit.n)
        self.stable_below = 2 / curvatures.max()

    def loss(self, weights):
        return self.factor * np.mean((self.z @ weights - self.y) ** 2)

    def gradient(self, weights):
        return 2 * self.factor * self.z.T @ (self.z @ weights - self.y) / len(self.y)

    def path(self, rate, steps):
        """The weights at the start, and after each step."""
        path = [np.zeros(self.z.shape[1])]
        for _ in range(steps):
            path.append(path[-1] - rate * self.gradient(path[-1]))
        return np.array(path)

    def coefficients(self, weights):
        return self._to_units @ weights
