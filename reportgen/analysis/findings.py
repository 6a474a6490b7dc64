"""The kinds of thing that a report points out, with the facts behind each. Their wording is in sections/."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from reportgen.analysis.checking.robustness import Retest, SignFlip
from reportgen.analysis.questions.answers import Change, Prediction

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Disagreement:
    code: ClassVar[str] = "cross_check"


@dataclass(frozen=True)
class PerfectFit:
    code: ClassVar[str] = "perfect_fit"


@dataclass(frozen=True)
class Fragile:
    code: ClassVar[str] = "fragile_conclusion"
    retests: tuple[Retest, ...]
    row: int | None


@dataclass(frozen=True)
class InfluentialRow:
    code: ClassVar[str] = "influential_row"
    row: int
    cooks_distance: float
    moved: Retest


@dataclass(frozen=True)
class Redundant:
    code: ClassVar[str] = "redundant_column"
    positions: tuple[int, ...]


@dataclass(frozen=True)
class DroppedRows:
    code: ClassVar[str] = "rows_dropped"
    share: float


@dataclass(frozen=True)
class CodeAsNumber:
    code: ClassVar[str] = "code_as_number"
    column: str
    distinct: int
    gain: float  # the share of the residual variation that treating it as a category explains


@dataclass(frozen=True)
class Curvature:
    code: ClassVar[str] = "curvature"
    column: str | None  # the predictor whose square would help most
    gain: float


@dataclass(frozen=True)
class Overfitting:
    code: ClassVar[str] = "overfitting"


@dataclass(frozen=True)
class Extrapolation:
    code: ClassVar[str] = "extrapolation"
    cases: tuple[Prediction | Change, ...]


@dataclass(frozen=True)
class UnequalSpread:
    code: ClassVar[str] = "unequal_spread"
    along: str | None  # a predictor, or None for the fitted values
    shape: Literal["rising", "falling", "U", "uneven"]
    ratio: float


@dataclass(frozen=True)
class Collinearity:
    code: ClassVar[str] = "collinearity"
    terms: tuple[str, ...]  # the most inflated first


@dataclass(frozen=True)
class SerialCorrelation:
    code: ClassVar[str] = "serial_correlation"
    column: str


@dataclass(frozen=True)
class PileUp:
    code: ClassVar[str] = "capped_response"
    column: str
    value: float
    count: int
    at_top: bool


@dataclass(frozen=True)
class ClusterAsPredictor:
    code: ClassVar[str] = "cluster_as_predictor"
    column: str


@dataclass(frozen=True)
class FewClusters:
    code: ClassVar[str] = "few_clusters"


@dataclass(frozen=True)
class HeavyTails:
    code: ClassVar[str] = "heavy_tails"


@dataclass(frozen=True)
class Outlier:
    code: ClassVar[str] = "outlier"
    row: int
    studentized: float


@dataclass(frozen=True)
class DescentShort:
    code: ClassVar[str] = "gradient_descent"


@dataclass(frozen=True)
class SelfFitted:
    code: ClassVar[str] = "leverage_one"
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Flipped:
    code: ClassVar[str] = "sign_flip"
    flip: SignFlip


# In order of rank: what can overturn a conclusion comes before what only blurs one.
Facts = (
    Disagreement
    | PerfectFit
    | ClusterAsPredictor
    | Fragile
    | InfluentialRow
    | Redundant
    | DroppedRows
    | CodeAsNumber
    | Curvature
    | Overfitting
    | Extrapolation
    | UnequalSpread
    | Collinearity
    | SerialCorrelation
    | PileUp
    | FewClusters
    | HeavyTails
    | Outlier
    | DescentShort
    | SelfFitted
    | Flipped
)


@dataclass(frozen=True)
class Finding:
    facts: Facts
    severity: Severity

    @property
    def rank(self) -> tuple[int, int]:
        return ("error", "warning", "note").index(self.severity), Facts.__args__.index(type(self.facts))


def graded(facts: Facts, matters: bool) -> Finding:
    return Finding(facts, "warning" if matters else "note")
