"""The kinds of thing that a report points out, with the facts behind each."""

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from reportgen.result import causes as c
from reportgen.result.checks import Retest
from reportgen.result.readings import Change, Prediction

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Disagreement:
    """Least squares and statsmodels differ by more than rounding."""

    code: ClassVar[str] = "cross_check"


@dataclass(frozen=True)
class PerfectFit:
    """The residuals are no more than rounding."""

    code: ClassVar[str] = "perfect_fit"


@dataclass(frozen=True)
class Fragile:
    """Some significant terms do not stay so under HC3 errors, or without a row."""

    code: ClassVar[str] = "fragile_conclusion"
    retests: tuple[Retest, ...]
    row: int | None


@dataclass(frozen=True)
class Redundant:
    """Columns that add nothing to those before them."""

    code: ClassVar[str] = "redundant_column"
    names: tuple[str, ...]
    cause: Literal["overlap", "empty cells", "lone interaction"]


@dataclass(frozen=True)
class DroppedRows:
    """A large share of the rows lacks a value."""

    code: ClassVar[str] = "rows_dropped"
    share: float


@dataclass(frozen=True)
class Overfitting:
    """Left-out rows are predicted much worse than the fitted ones."""

    code: ClassVar[str] = "overfitting"
    ratio: float  # of the error on a left-out row to that on the fitted rows
    pruned_error: float | None  # on a left-out row, with fewer terms


@dataclass(frozen=True)
class Extrapolation:
    """Requested cases that lie outside the data."""

    code: ClassVar[str] = "extrapolation"
    cases: tuple[Prediction | Change, ...]


@dataclass(frozen=True)
class Collinearity:
    """Terms that the others largely predict."""

    code: ClassVar[str] = "collinearity"
    inflation: tuple[tuple[str, float], ...]  # terms with their VIFs, the largest first


@dataclass(frozen=True)
class PileUp:
    """Many responses are exactly the largest or the smallest."""

    code: ClassVar[str] = "capped_response"
    column: str
    value: float
    count: int
    at_top: bool


@dataclass(frozen=True)
class ClusterAsPredictor:
    """The column that defines the clusters has a coefficient for each."""

    code: ClassVar[str] = "cluster_as_predictor"
    column: str


@dataclass(frozen=True)
class FewClusters:
    """Clustered errors rest on too few clusters."""

    code: ClassVar[str] = "few_clusters"
    enough: int


@dataclass(frozen=True)
class DescentShort:
    """Gradient descent did not converge."""

    code: ClassVar[str] = "gradient_descent"


@dataclass(frozen=True)
class SelfFitted:
    """Rows of leverage 1."""

    code: ClassVar[str] = "leverage_one"
    rows: tuple[int, ...]  # those that are known by number
    total: int


@dataclass(frozen=True)
class Flipped:
    """A slope has one sign alone, and the other in the model."""

    code: ClassVar[str] = "sign_flip"
    term: str
    simple: float
    multiple: float
    carriers: tuple[tuple[str, float], ...]  # the terms that turn the sign, with what each adds to the simple slope
    rest: float | None  # what any others add


# In order of rank: what can overturn a conclusion comes before what only blurs one.
Facts = (
    Disagreement
    | PerfectFit
    | ClusterAsPredictor
    | c.LoneSupport
    | c.InfluentialRows
    | c.UnusualRows
    | Redundant
    | c.CodeAsNumber
    | c.Curvature
    | c.GroupedRows
    | c.SerialCorrelation
    | c.UnequalSpread
    | Fragile
    | c.ImpossibleValues
    | DroppedRows
    | Overfitting
    | Extrapolation
    | Collinearity
    | PileUp
    | FewClusters
    | c.HeavyTails
    | DescentShort
    | SelfFitted
    | Flipped
)


@dataclass(frozen=True)
class Finding:
    """Facts, with how much they matter."""

    facts: Facts
    severity: Severity
    rows: tuple[int, ...] = ()  # that it is about, by number
    columns: tuple[str, ...] = ()
    remedy: c.Remedy | None = None

    @property
    def is_caveat(self) -> bool:
        """Whether it belongs on page one and in the terminal."""
        return self.severity == "warning" or isinstance(self.facts, Fragile)

    @property
    def rank(self) -> tuple[int, int]:
        """Sorts the most serious first."""
        return get_args(Severity).index(self.severity), get_args(Facts).index(type(self.facts))
