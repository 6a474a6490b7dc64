"""Gradient descent: one loop for batch, mini-batch and online updates. It never sees the least-squares answer."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.arrays import Array
from reportgen.progress import announce
from reportgen.regression.factor import System
from reportgen.regression.fit import EPSILON
from reportgen.regression.surface import Surface

TOLERANCE = 1e-8  # on the relative error of every coefficient
_TOLERANCE_AT_FLOOR = 1e-6
TEXTBOOK_TOLERANCE = 1e-4  # on the relative change in the loss
_EVERY_STEP_UNTIL = 200  # later points of the path are about 1% apart
_RUNAWAY = 1e12  # times the first loss

Status = Literal["converged", "stopped", "diverged"]


@dataclass(frozen=True)
class Batches:
    """The rows, for updates that use only some of them."""

    inputs: Array
    y: Array
    weights: Array  # with a mean of one
    size: int
    seed: int | None  # None keeps the file's order

    @staticmethod
    def of(surface: Surface, system: System, size: int, seed: int | None) -> "Batches":
        """The rows of a system, in the coordinates of a surface."""
        weights = np.ones(len(system)) if system.weights is None else system.weights / surface.mean_weight
        return Batches(surface.inputs(system), system.y, weights, size, seed)

    @property
    def per_pass(self) -> int:
        """How many updates it takes to use every row once."""
        return math.ceil(len(self.y) / self.size)

    def orders(self) -> Iterator[Array]:
        """The order of the rows in each pass, without end."""
        random = np.random.default_rng(self.seed)
        while True:
            yield np.arange(len(self.y)) if self.seed is None else random.permutation(len(self.y))

    def gradients(self, scale: float) -> Callable[[Array], Array]:
        """A function that gives the gradient at some weights, on the next batch each time that it is called."""

        def batches() -> Iterator[tuple[Array, Array, Array]]:
            for order in self.orders():
                inputs, y = self.inputs[order], self.y[order]
                pulls = inputs * (2 * scale / self.size * self.weights[order, None])
                if last := len(y) % self.size:
                    pulls[-last:] *= self.size / last
                for start in range(0, len(y), self.size):
                    end = start + self.size
                    yield inputs[start:end], y[start:end], pulls[start:end]

        stream = batches()

        def gradient(weights: Array) -> Array:
            inputs, y, pulls = next(stream)
            return np.asarray((inputs.dot(weights) - y).dot(pulls))

        return gradient

    def safe_rate(self, scale: float) -> float:
        """The rate below which no update can move away from its own rows' best weights."""
        lengths = self.weights * np.sum(self.inputs**2, axis=1)
        longest = float(lengths.max())
        return 1 / (scale * longest) if longest else math.inf


@dataclass(frozen=True)
class Schedule:
    """The settings of one run of descent."""

    rate: float
    momentum: float
    start: Array
    steps: int  # the most to take
    exact: bool  # take them all, even after convergence
    batches: Batches | None = None
    decay: float = 0  # the rate at step t is rate / (1 + decay·t)


@dataclass(frozen=True)
class Trajectory:
    """What one run of descent did: its path, its losses and how it ended."""

    schedule: Schedule
    status: Status
    steps: Array  # the points of the path that were recorded
    path: Array
    losses: Array
    abandoned: bool  # the loss ran away, so the last point means nothing
    textbook_stop: tuple[int, Array] | None  # where "stop when the loss barely changes" would have ended

    @property
    def step_count(self) -> int:
        """The number of the last step that was recorded."""
        return int(self.steps[-1])


def descend(surface: Surface, schedule: Schedule) -> Trajectory:
    """Runs gradient descent until it converges, runs away or has taken all its steps."""
    gradient = schedule.batches.gradients(surface.scale) if schedule.batches else surface.gradient
    round_length = schedule.batches.per_pass if schedule.batches else 1
    judge = _Judge(surface)
    weights, velocity = schedule.start, np.zeros_like(schedule.start)
    steps, path, losses = [0], [weights], [float(surface.loss(weights))]
    ceiling = _RUNAWAY * max(losses[0], float(surface.loss(np.zeros_like(weights))))
    textbook, previous_loss = None, losses[0]
    converged, abandoned = judge.has_converged(weights, 0), False
    checkpoint = 1  # the next step to record and to judge
    with np.errstate(over="ignore", invalid="ignore"):
        for step in range(1, schedule.steps + 1):
            move = gradient(weights) * (-schedule.rate / (1 + schedule.decay * (step - 1)))
            velocity = schedule.momentum * velocity + move if schedule.momentum else move
            weights = weights + velocity
            if textbook is None and step % round_length == 0:
                loss = float(surface.loss(weights))
                if abs(previous_loss - loss) < TEXTBOOK_TOLERANCE * previous_loss:
                    textbook = (step, weights)
                previous_loss = loss
            if step < checkpoint and step < schedule.steps:
                continue
            checkpoint = step + 1 + (step // 100 if step >= _EVERY_STEP_UNTIL else 0)
            loss = float(surface.loss(weights))
            abandoned = not loss <= ceiling
            if math.isfinite(loss):
                steps.append(step)
                path.append(weights)
                losses.append(loss)
            converged = not abandoned and judge.has_converged(weights, step)
            if abandoned or (converged and not schedule.exact):
                break
            if step > 20_000:
                announce(f"Gradient descent, step {step:,}")
    status: Status = "stopped"
    if converged:
        status = "converged"
    elif abandoned or _is_diverging(surface, schedule, losses):
        status = "diverged"
    return Trajectory(schedule, status, np.array(steps), np.array(path), np.array(losses), abandoned, textbook)


def _is_diverging(surface: Surface, schedule: Schedule, losses: list[float]) -> bool:
    if schedule.batches:
        # Single updates may raise the loss; only a rise far above where it began is a runaway.
        return schedule.rate > schedule.batches.safe_rate(surface.scale) and losses[-1] > 10 * losses[0]
    return schedule.rate > surface.stable_rate(schedule.momentum) and losses[-1] > min(losses)


class _Judge:
    """‖gradient‖ / smallest curvature bounds the distance to the minimum, and so each coefficient's error."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.reach = np.linalg.norm(surface.to_units, axis=1)
        self.at_floor_since: int | None = None

    def has_converged(self, weights: Array, step: int) -> bool:
        surface = self.surface
        least, most = surface.curvatures
        size = float(np.linalg.norm(weights)) + math.sqrt(2 * surface.scale * surface.floor / most)
        slope, rounding = float(np.linalg.norm(surface.gradient(weights))), 16 * EPSILON * most * size
        distance = max(slope, rounding / 16) / least
        if np.all(self.reach * distance <= TOLERANCE * np.abs(surface.to_units @ weights)):
            return True
        # A coefficient at or near zero can never meet a relative bound. It is as close as it can get once the
        # gradient has been down at its own rounding for a while, provided that the bound is tight for the rest.
        if slope > rounding or distance > _TOLERANCE_AT_FLOOR * size:
            return False
        self.at_floor_since = self.at_floor_since or step
        return step >= 1.5 * self.at_floor_since > 0
