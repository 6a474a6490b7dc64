"""What may lie behind a model's residuals, and the remedies that were fitted for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from reportgen.result.estimates import Estimate

# The worse come first.
Symptom = Literal["rows", "code", "bend", "groups", "time", "spread", "tails"]


@dataclass(frozen=True)
class Moved:
    """A coefficient before and after a remedy."""

    name: str
    before: Estimate
    after: Estimate


@dataclass(frozen=True)
class Turned:
    """A predictor whose terms, tested together, are significant on only one side of a remedy."""

    column: str
    p_before: float
    p_after: float


@dataclass(frozen=True)
class Remedy:
    """A change to a model that was fitted, and clears its finding with no worse one."""

    keys: Mapping[str, object]  # to set in the model
    also_clears: tuple[Symptom, ...]
    moved: Moved | None  # the coefficient that changes most, where one keeps its meaning
    turned: tuple[Turned, ...]
    sample: int | None  # the rows that it was fitted to, if not all


@dataclass(frozen=True)
class UnusualRows:
    """A few rows that stand apart from the others."""

    code: ClassVar[str] = "outlier"
    rows: tuple[int, ...]
    scores: tuple[float, ...]  # how far each is from the others' fit, in standard errors of a prediction
    sigma: float
    sigma_without: float


@dataclass(frozen=True)
class InfluentialRows:
    """A few rows that move a slope far."""

    code: ClassVar[str] = "influential_row"
    rows: tuple[int, ...]
    scores: tuple[float, ...]
    are_outliers: bool
    slope: str
    value: float
    value_without: float


@dataclass(frozen=True)
class LoneSupport:
    """A slope that one row alone determines."""

    code: ClassVar[str] = "leverage_one"
    row: int
    column: str


@dataclass(frozen=True)
class CodeAsNumber:
    """Numeric predictors that seem to be codes."""

    code: ClassVar[str] = "code_as_number"
    column: str
    distinct: int
    gain: float  # the share of the residual variation that treating it as a category explains; 0 if only its name tells
    others: tuple[str, ...] = ()


@dataclass(frozen=True)
class Curvature:
    """The residuals bend."""

    code: ClassVar[str] = "curvature"
    column: str | None  # the predictor along which they bend most
    gain: float  # the share of their variation
    is_upward: bool  # they are positive at both ends


@dataclass(frozen=True)
class GroupedRows:
    """Rows that share a value of a column outside the model have alike residuals."""

    code: ClassVar[str] = "grouped_rows"
    column: str
    groups: int
    correlation: float  # of two residuals in one group


@dataclass(frozen=True)
class SerialCorrelation:
    """Residuals that are neighbours in time are alike."""

    code: ClassVar[str] = "serial_correlation"
    column: str
    durbin_watson: float  # in the order of that column
    is_sorted: bool


@dataclass(frozen=True)
class UnequalSpread:
    """The spread of the residuals about their trend varies."""

    code: ClassVar[str] = "unequal_spread"
    along: str | None  # a predictor, or None for the fitted values
    shape: Literal["rising", "falling", "U", "uneven"]
    ratio: float
    is_about_a_bend: bool


@dataclass(frozen=True)
class HeavyTails:
    """The residuals are far from normal."""

    code: ClassVar[str] = "heavy_tails"
    skewness: float
    excess_kurtosis: float
    is_skewed: bool
    has_many_rows: bool


@dataclass(frozen=True)
class ImpossibleValues:
    """Fitted values that the response cannot take."""

    code: ClassVar[str] = "impossible_values"
    response: Literal["binary", "share", "count", "amount"]
    count: int
    among: int


Cause = (
    LoneSupport
    | InfluentialRows
    | UnusualRows
    | CodeAsNumber
    | Curvature
    | GroupedRows
    | SerialCorrelation
    | UnequalSpread
    | HeavyTails
)
