"""A run of gradient descent: its settings, its steps, where it ended, and its pictures."""

from dataclasses import dataclass
from typing import Literal

from reportgen.arrays import Array
from reportgen.result.pictures import Coverage, Series
from reportgen.spec.schema import DescentSpec

Status = Literal["converged", "stopped", "diverged"]
# Why a run that was stopped is short of the minimum.
Obstacle = Literal["few steps", "jitter", "unstable", "collinear"]
Behaviour = Literal["diverging", "crawling", "overshooting", "overshooting, settling", "converging"]


@dataclass(frozen=True, eq=False)
class Gap:
    """How far some weights are from least squares."""

    estimates: Array
    digits: Array
    worst: int  # the position of the coefficient that is furthest off
    wrong_signs: tuple[int, ...]
    excess_loss: float | None  # as a share of the least possible, unless it is only rounding
    is_close: bool  # every coefficient agrees to more digits than a table shows


@dataclass(frozen=True)
class BatchSettings:
    """For updates that use only some of the rows."""

    size: int
    rows: int
    is_shuffled: bool
    safe_rate: float


@dataclass(frozen=True, eq=False)
class Step:
    """The first few weights after a step. A slope that is next to nothing is None; a batch has no slopes."""

    number: int
    weights: Array
    loss: float
    slopes: tuple[float | None, ...]


@dataclass(frozen=True)
class OnlineStep:
    """An update on one row, followed for one weight."""

    number: int
    row: int
    input: float
    prediction: float
    target: float
    error: float
    product: float
    weight: float


@dataclass(frozen=True)
class OnlineSteps:
    """The first updates of online learning."""

    followed: int  # which weight
    start: float
    steps: tuple[OnlineStep, ...]


@dataclass(frozen=True)
class RateTrial:
    """A learning rate with its cross-validated error, which is NaN if descent diverged on a fold."""

    rate: float
    rmse: float


@dataclass(frozen=True)
class ComparedRate:
    """The loss at each step, for one of the rates that are drawn together."""

    rate: float
    behaviour: Behaviour
    losses: Series


@dataclass(frozen=True, eq=False)
class Progress:
    """The loss and the largest weights, by position, over the steps in which something visibly changes."""

    losses: Series
    weights: dict[int, Series]
    has_all_weights: bool
    has_all_steps: bool


@dataclass(frozen=True, eq=False)
class Parabola:
    """The loss against one weight, with the others at their best values."""

    index: int
    curve: Series
    steps: Series
    slopes: Array
    best: float


@dataclass(frozen=True, eq=False)
class ClosingIn:
    """The line after some numbers of steps, over the data."""

    points: Series
    lines: dict[int, Series]
    coverage: Coverage


@dataclass(frozen=True, eq=False)
class Bowl:
    """The loss over the last two weights, on a grid, with the path of descent."""

    first: Array
    second: Array
    losses: Array
    path: Array
    path_losses: Array
    best: Array


@dataclass(frozen=True, eq=False)
class Playground:
    """What a page needs to run descent itself: loss(w) = scale·(‖a·w − target‖² + floor), and some rows."""

    a: Array
    target: Array
    floor: float
    scale: float
    to_units: Array
    start: Array
    best: Array
    reach: Array  # the half-width of a view of each weight
    x: Array
    y: Array
    coverage: Coverage


@dataclass(frozen=True)
class Illustration:
    """The pictures of a model that has one slope or two."""

    parabola: Parabola
    closing_in: ClosingIn | None
    bowl: Bowl | None
    playground: Playground


@dataclass(frozen=True, eq=False)
class Descent:
    """One model's run."""

    spec: DescentSpec
    rate: float
    final_rate: float | None  # if it falls
    momentum: float
    batches: BatchSettings | None
    stable_rate: float
    automatic_rate: float
    status: Status
    obstacle: Obstacle
    steps: int
    initial_loss: float
    final_loss: float
    least_loss: float
    end: Gap | None  # None if the loss ran away
    tolerance: float  # on every coefficient's relative error
    textbook_tolerance: float  # on the relative change in the loss
    textbook_stop: tuple[int, Gap] | None  # the step at which that rule would have stopped
    first_steps: tuple[Step, ...] | OnlineSteps
    trials: tuple[RateTrial, ...]
    trial_steps: int
    compared: tuple[ComparedRate, ...]
    compared_stable_rate: float
    progress: Progress | None
    illustration: Illustration | None
