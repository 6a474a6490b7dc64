"""What a model says: of each predictor, and in answer to `predict`, `changes` and `tests`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from reportgen.formula.expression import Expression, columns_in
from reportgen.result.estimates import Estimate, Verdict

Case = Mapping[str, float]  # values of predictors, by column
# step: so much higher. ratio: so many per cent higher. levels: against the reference. curve: between a few values.
# condition: where a comparison holds, against where it does not.
Shape = Literal["step", "ratio", "levels", "curve", "condition"]


@dataclass(frozen=True)
class Contrast:
    """The difference in the fit between two values of a predictor."""

    start: float
    end: float
    setting: float | None  # of the partner
    estimate: Estimate


@dataclass(frozen=True)
class Turn:
    """A turning point within the data."""

    at: float
    is_peak: bool


@dataclass(frozen=True)
class Reading:
    """What the model says of one predictor."""

    subject: Expression  # a column, or an expression whose columns appear nowhere else
    shape: Shape
    step: float
    contrasts: tuple[Contrast, ...]
    test: Verdict  # of all its terms together
    partner: str | None = None  # the column with which it interacts, shown at several settings
    also_held: tuple[str, ...] = ()  # further partners, at their typical values
    interaction_test: Verdict | None = None
    stretched: tuple[float, ...] = ()  # the groups that have no rows at the values at which they are compared
    slopes: tuple[tuple[float, Estimate], ...] = ()  # of a curve, per step, at a few values
    turns: tuple[Turn, ...] = ()

    @property
    def column(self) -> str:
        return columns_in(self.subject)[0]


# forced: there is none. levels: a category's levels stand in for it. mean: it is the whole model.
# arbitrary: it depends on which redundant column is dropped. outside, within: where its case lies in the data.
InterceptRole = Literal["forced", "levels", "mean", "arbitrary", "outside", "within"]


@dataclass(frozen=True)
class Readings:
    """Those that matter most, in the formula's order."""

    chosen: tuple[Reading, ...]
    main: Reading | None
    passed_over: int
    intercept: InterceptRole


@dataclass(frozen=True)
class Prediction:
    """The fitted value of a case, with the interval for one new row."""

    given: Case
    mean: Estimate
    low: float
    high: float
    outside: tuple[str, ...]  # columns whose value lies beyond the data
    is_remote: bool  # each value is within the data, but their combination is not
    has_weight: bool
    is_impossible: bool  # a probability below 0 or above 1


@dataclass(frozen=True)
class Change:
    """The difference between two cases."""

    start: Case
    end: Case
    estimate: Estimate
    outside: tuple[str, ...]


@dataclass(frozen=True)
class JointTest:
    """That the coefficients of these terms are all zero."""

    terms: tuple[str, ...]
    test: Verdict


@dataclass(frozen=True)
class Answers:
    """What the spec asked of a model."""

    predictions: tuple[Prediction, ...]
    changes: tuple[Change, ...]
    tests: tuple[JointTest, ...]
