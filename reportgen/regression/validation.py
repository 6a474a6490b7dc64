"""How well a model predicts rows that it has not seen."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Array
from reportgen.progress import counted
from reportgen.regression.factor import Factor, Problem
from reportgen.regression.fit import Fit, solve

_MOST_SPLITS = 200
_FEWEST_SPLITS = 10
_SPLIT_CELLS = 8_000_000


@dataclass(frozen=True)
class Validation:
    train_rmse: float
    test_rmse: float
    baseline_rmse: float  # of predicting the training mean
    fold_rmse: Array
    cv_rmse: float
    split_rmse: Array  # the test error over many random splits
    observed: Array  # the test rows
    predicted: Array
    unpredictable: int  # held-out rows with a level that their training rows lack


def split(n: int, test_fraction: float, random: np.random.Generator) -> Array:
    """Which rows are held out."""
    return random.permutation(n) < min(n - 1, max(1, round(n * test_fraction)))


def assign_folds(n: int, folds: int, seed: int) -> Array:
    return np.random.default_rng([seed, 1]).permutation(n) % min(folds, n)


def training_factors(problem: Problem, folds: Array) -> Iterator[Factor]:
    """For each fold in turn, the factor of all the others. Halving the folds keeps only a few factors in memory."""

    def within(start: int, end: int, outside: Factor) -> Iterator[Factor]:
        if end - start == 1:
            yield outside
            return
        halves = (start, (start + end) // 2), ((start + end) // 2, end)
        for own, (low, high) in (halves, halves[::-1]):
            yield from within(*own, outside.merge(Factor.of(problem.take((low <= folds) & (folds < high)))))

    return within(0, int(folds.max()) + 1, Factor.of(problem.take(slice(0))))


def rmse(errors: Array, weights: Array | None) -> float:
    known = np.isfinite(errors)
    if not known.any():
        return math.nan
    return math.sqrt(np.average(errors[known] ** 2, weights=None if weights is None else weights[known]))


def _errors(fit: Fit, problem: Problem, full_rank: int) -> Array:
    residuals = fit.residuals(problem)
    return residuals if fit.rank == full_rank else np.where(fit.is_estimable(problem.x), residuals, np.nan)


def validate(
    problem: Problem, rank: int, relearn: Callable[[Array], Problem] | None, test_fraction: float, folds: int, seed: int
) -> Validation:
    """`relearn` encodes all rows with the centres and scales of some of them, for a design that has any."""
    n = len(problem)

    def held_out(test: Array, factor: Factor | None = None) -> tuple[Fit, Problem, Array]:
        encoded = relearn(~test) if relearn else problem
        fit = solve(factor or Factor.of(encoded.take(~test)))
        rows = encoded.take(test)
        return fit, rows, _errors(fit, rows, rank)

    random = np.random.default_rng(seed)
    fit, test, errors = held_out(split(n, test_fraction, random))
    spread = [rmse(errors, test.weights)]
    for _ in range(int(np.clip(_SPLIT_CELLS // (problem.x.size * (1 + rank // 20)), _FEWEST_SPLITS, _MOST_SPLITS)) - 1):
        _, rows, others = held_out(split(n, test_fraction, random))
        spread.append(rmse(others, rows.weights))

    assigned = assign_folds(n, folds, seed)
    count = int(assigned.max()) + 1
    factors: Iterable[Factor | None] = [None] * count if relearn else training_factors(problem, assigned)
    out_of_fold, fold_rmse = np.empty(n), []
    for fold, factor in enumerate(counted(factors, count, "Cross-validating")):
        _, rows, out_of_fold[assigned == fold] = held_out(assigned == fold, factor)
        fold_rmse.append(rmse(out_of_fold[assigned == fold], rows.weights))
    return Validation(
        math.sqrt(fit.rss / fit.factor.weight),
        spread[0],
        rmse(test.y - fit.factor.means[-1], test.weights),
        np.array(fold_rmse),
        rmse(out_of_fold, problem.weights),
        np.array(spread),
        test.y,
        test.y - errors,
        int(np.isnan(out_of_fold).sum()),
    )
