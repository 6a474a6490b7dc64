"""Models against one another, each known by its name, and one simple regression per predictor."""

from dataclasses import dataclass
from typing import Literal

from reportgen.formula.expression import Expression
from reportgen.result.estimates import Estimate, Verdict
from reportgen.result.pictures import Coverage, LinePicture, Series


@dataclass(frozen=True)
class Nested:
    """The F test of a model against one that contains it, with that one's errors, on the rows that both have."""

    reduced: str
    full: str
    test: Verdict
    r_squared_gain: float
    n: int
    has_fewer_rows: bool  # than one of the models has alone


@dataclass(frozen=True)
class Preference:
    """The model to prefer, among those of the same response on the same rows.

    safer: the rival has the better AIC but predicts much worse. equal: they fit alike. smaller: their AICs are close,
    and it has fewer coefficients. close, clear: its AIC is the lowest, by little or by much.
    """

    candidates: tuple[str, ...]
    choice: str
    rival: str
    reason: Literal["safer", "equal", "smaller", "close", "clear"]
    aic_gap: float
    close_within: float
    lowest_bic: str
    lowest_loo: str | None


@dataclass(frozen=True)
class PredictionError:
    """A model's leave-one-out error on the data's own scale."""

    model: str
    rmse: float
    smearing: float  # the factor on an antilog, or the term added to a square; NaN if nothing was undone


@dataclass(frozen=True)
class PreferenceByError:
    """The model to prefer, among those that differ in their rows or in the scale of their response.

    Of models that AIC can compare, only the preferred one is a candidate.
    """

    measured: Expression  # the response without its logarithm or root
    candidates: tuple[str, ...]
    errors: tuple[PredictionError, ...]  # the smallest first
    is_close: bool
    n: int  # the rows that all of them use
    unpredictable: int  # those of them that have leverage 1 in some model, and count for none
    has_fewer_rows: bool  # than one of the models has alone

    @property
    def choice(self) -> str:
        """The name of the model with the smallest error."""
        return self.errors[0].model


@dataclass(frozen=True, eq=False)
class SharedCurves:
    """The curves of the models that use only one predictor, over the first one's points."""

    column: str
    points: Series
    curves: dict[str, Series]
    coverage: Coverage


@dataclass(frozen=True)
class Comparison:
    """All that is said of the models together."""

    differences: tuple[Literal["responses", "rows", "weights"], ...]
    nested: tuple[Nested, ...]
    preferences: tuple[PreferenceByError | Preference, ...]  # those by error first, since they reach further
    curves: SharedCurves | None


@dataclass(frozen=True, eq=False)
class SingleFit:
    """The first model's response on one predictor alone, unweighted and with classical errors."""

    variable: Expression
    names: tuple[str, ...]
    estimates: tuple[Estimate, ...]
    n: int
    r_squared: float
    test: Verdict
    is_numeric: bool
    picture: LinePicture | None = None  # only the closest-fitting numeric predictors have one
    coverage: Coverage | None = None
