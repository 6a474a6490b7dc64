"""One fitted model, with every part that the report can show of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Array
from reportgen.formula.design import Design, DesignColumn
from reportgen.formula.expression import Expression
from reportgen.formula.terms import Formula, Term
from reportgen.result.checks import AllClear, CrossCheck, ResidualTests, Survival, UnusualRow, Validation
from reportgen.result.descent_record import Descent
from reportgen.result.estimates import Estimate, Verdict
from reportgen.result.findings import Finding
from reportgen.result.pictures import Coverage, ModelPictures
from reportgen.result.readings import Answers, JointTest, Readings
from reportgen.result.working import Working
from reportgen.spec.schema import ModelSpec


@dataclass(frozen=True)
class Scale:
    """What a response is: as it stands, a logarithm or a root of something, or a probability."""

    log_base: float | None = None
    log_offset: float = 0
    is_probability: bool = False
    can_be_logged: bool = False
    is_square_root: bool = False

    def antilog(self, values: Array) -> Array:
        """The values whose logarithms these are, kept within range."""
        assert self.log_base
        return np.asarray(np.exp(np.minimum(values * np.log(self.log_base), 300)))


@dataclass(frozen=True)
class Predictor:
    """A column of the model, over the rows that are used."""

    typical: float  # its mean, or its reference level
    is_held_at_its_mean: bool
    has_two_values: bool
    sd: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class RowsUsed:
    """The columns that a model needs, and the rows that it leaves out."""

    needed: tuple[str, ...]
    missing: int
    missing_by_column: Mapping[str, int]  # the most first
    weightless: int
    in_memory: Coverage  # for pictures and for a few checks
    dropped: Array  # by the model's own `drop_rows`, in order
    filter: Expression | None  # the model's own
    filtered_out: int


@dataclass(frozen=True)
class Coefficient:
    """One column of the design with its estimate, which is undefined if the column is redundant."""

    column: DesignColumn
    name: str
    estimate: Estimate
    standardised: float


@dataclass(frozen=True)
class FitStatistics:
    """How well the model fits. Without an intercept, `tss` and `r_squared` are about zero."""

    n: int
    df: int
    is_perfect: bool
    rss: float
    tss: float
    sigma: float
    typical_error: float  # for a row of average weight
    r_squared: float
    adjusted_r_squared: float
    centred_r_squared: float
    mean_leverage: float
    rmse: float
    loo_rmse: float  # undefined if a row has leverage 1, since the others cannot predict it
    log_likelihood: float
    aic: float
    aic_of_statsmodels: float
    bic: float
    equation_digits: int  # enough for the equation to give the fitted values, where its terms cancel
    is_ill_conditioned: bool  # a default solver would lose digits


@dataclass(frozen=True)
class AnovaLine:
    """One term's sum of squares after the terms before it."""

    term: Term
    sum_of_squares: float
    mean_square: float
    test: Verdict


@dataclass(frozen=True)
class ModelTests:
    """The tests of a model's terms. All but `classical` use its own errors."""

    overall: Verdict
    classical: Verdict  # the same, as R prints it
    anova: tuple[AnovaLine, ...]
    residual_mean_square: float
    categories: tuple[JointTest, ...]
    vif: Mapping[Term, float]


@dataclass(frozen=True, eq=False)
class Model:
    """A part that the estimator or the fit does not allow is None."""

    number: int
    name: str
    spec: ModelSpec
    is_in_full: bool  # among many models, only a few get every table and picture
    design: Design
    weights: Expression | None
    error_kind: str  # classical, HC0 to HC3, cluster or newey_west
    cluster: str | None
    clusters: int
    lags: int  # of Newey-West errors
    test_df: int  # of t tests and intervals: the residual degrees of freedom, or one less than the clusters
    scale: Scale
    confidence: float
    predictors: Mapping[str, Predictor]
    rows: RowsUsed
    coefficients: tuple[Coefficient, ...]
    fit: FitStatistics
    readings: Readings
    answers: Answers
    pictures: ModelPictures
    tests: ModelTests | None = None
    residual_tests: ResidualTests | None = None
    unusual_rows: tuple[UnusualRow, ...] = ()
    survival: Survival | None = None
    all_clear: AllClear | None = None
    descent: Descent | None = None
    validation: Validation | None = None
    working: Working | None = None
    cross_check: CrossCheck | None = None
    findings: tuple[Finding, ...] = ()  # the most serious first

    @property
    def formula(self) -> Formula:
        return self.design.formula

    @property
    def rows_in_findings(self) -> tuple[int, ...]:
        """The numbers of the rows that findings are about, those of the most serious first."""
        return tuple(dict.fromkeys(row for finding in self.findings for row in finding.rows))

    @property
    def estimated(self) -> list[int]:
        """The positions of the coefficients that have an estimate."""
        return [index for index, one in enumerate(self.coefficients) if not math.isnan(one.estimate.value)]

    @property
    def slopes(self) -> list[int]:
        """The same, without the intercept's."""
        return self.estimated[1:] if self.formula.intercept else self.estimated
