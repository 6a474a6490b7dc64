"""The checks on a model: its residuals, its robustness, its predictions and its arithmetic."""

from dataclasses import dataclass
from typing import Literal

from reportgen.arrays import Array
from reportgen.result.estimates import Test
from reportgen.result.pictures import Coverage, LinePicture

Fault = Literal["curvature", "spread", "tails", "influence"]


@dataclass(frozen=True)
class UnusualRow:
    """A row that is among the largest in residual, leverage or influence. The residual is weighted."""

    row: int
    fitted: float
    residual: float
    studentized: float
    leverage: float
    cooks_distance: float
    is_outstanding: bool  # one of the few to list


@dataclass(frozen=True)
class ResidualTests:
    """Tests of the assumptions."""

    breusch_pagan: Test
    white: Test
    is_white_on_fitted: bool  # the short form
    shapiro_wilk: Test
    shapiro_wilk_rows: int
    reset: Test
    durbin_watson: float
    has_time_order: bool
    has_many_rows: bool  # so many that a test detects what is too small to matter
    searched_rows: int  # on which explanations were tried


@dataclass(frozen=True)
class AllClear:
    """The faults of which the checks found no sign, and whether there were rows enough to find one."""

    faults: tuple[Fault, ...]
    power: Literal["none", "weak", "enough"]


@dataclass(frozen=True)
class TermTest:
    """A term's test, and its coefficient if it has only one."""

    value: float
    p_value: float
    is_significant: bool


@dataclass(frozen=True)
class Retest:
    """A term again with HC3 errors, and without the most influential row."""

    name: str
    own: TermTest
    hc3: TermTest
    without: TermTest | None
    fails_hc3: bool
    fails_without: bool  # it is no longer significant
    reverses: bool  # it is significant with the other sign


@dataclass(frozen=True)
class Survival:
    """Whether the significant terms stay so."""

    row: int | None  # the most influential
    is_row_unusual: bool  # in its leverage or its residual
    significant: int
    has_hc3_check: bool
    changed: tuple[Retest, ...]
    masked: tuple[Retest, ...]  # those that only that row keeps from being clearly significant


@dataclass(frozen=True, eq=False)
class HeldOutPictures:
    """The test rows' predictions, and the test error over many splits."""

    predictions: LinePicture
    counts: Array
    edges: Array
    coverage: Coverage


@dataclass(frozen=True, eq=False)
class Validation:
    """Root mean squared errors, for one split into training and test rows and for cross-validation."""

    train_rmse: float
    test_rmse: float
    baseline_rmse: float  # of predicting the training mean
    gain: float  # the share by which the test error is below that
    cv_rmse: float
    folds: int
    split_rmse: Array  # the test error in each random split that has one
    unpredictable: int  # held-out rows with a level that their training rows lack
    pictures: HeldOutPictures | None


@dataclass(frozen=True, eq=False)
class CrossCheck:
    """Our coefficients against those of statsmodels."""

    agrees: bool
    rows: int
    statsmodels: Array
    digits: Array  # per coefficient
    fewest_digits: float
    error_digits: float  # of the classical standard errors
    required_digits: float
