"""How well a model predicts rows that it has not seen. Every row counts, however many there are."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.fitting.holdout import Holdout, Labeller, chunk_starts, held_out_predictions, separate_folds
from reportgen.analysis.fitting.passes import Passes
from reportgen.analysis.parts.fit_pictures import line_picture
from reportgen.analysis.preparing.sampling import MOST_POINTS, Notable, Population, Sample
from reportgen.arrays import Array
from reportgen.data.dataset import Dataset, Frame
from reportgen.errors import refusal
from reportgen.formula.expression import Binary, Name
from reportgen.progress import counted
from reportgen.regression.fit import Fit, solve
from reportgen.regression.folds import Errors, Fold, errors_of, errors_of_the_mean
from reportgen.regression.partitions import TEST, Partition, random_folds, random_splits
from reportgen.result.checks import HeldOutPictures, Validation
from reportgen.result.pictures import Series
from reportgen.spec.schema import ValidationSpec

_MOST_SPLITS = 200
_FEWEST_SPLITS = 10
_SPLIT_CELLS = 8_000_000


@dataclass(frozen=True)
class _Score:
    """A fit to a fold's training rows, and its errors on the held-out rows that it can predict."""

    fit: Fit
    errors: Errors
    predicted: int


def validate(model: Fitted, dataset: Dataset, settings: ValidationSpec, seed: int) -> Validation:
    """Splits the model's rows many times, and cross-validates it."""
    n, rank = model.fit.n, model.fit.rank
    if n - max(1, round(n * settings.test_fraction), math.ceil(n / settings.folds)) < rank:
        what = f"Holding out rows leaves too few of the {n} to fit {rank} coefficients."
        raise refusal(what, "Lower `validation.test_fraction`, raise `folds`, or remove `validation`.")
    passes = Passes(dataset, model.plan.selection, model.design)
    starts = chunk_starts(passes)

    def under(partition: Partition) -> Holdout:
        return Holdout(dataset, Labeller(passes.encoding, starts, partition))

    partitions = itertools.islice(random_splits(n, settings.test_fraction, seed), _split_count(model.fit))
    splits = separate_folds([(under(partition), TEST) for partition in partitions])
    holdout, fold = next(splits)
    first = _score(holdout, fold, rank)
    others = [_score(*split, rank).errors.rmse for split in splits]

    folds = random_folds(n, settings.folds, seed)
    fold_errors, predicted = [], 0
    for each in counted(_folds(under(folds)), folds.parts, "Cross-validating"):
        score = _score(*each, rank)
        fold_errors.append(score.errors)
        predicted += score.predicted
    split_rmse = np.array([error for error in (first.errors.rmse, *others) if math.isfinite(error)])
    baseline = errors_of_the_mean(fold).rmse
    can_draw = first.predicted >= 3 and not model.fit.is_perfect and np.ptp(split_rmse) >= 1e-9 * split_rmse.max()
    return Validation(
        train_rmse=Errors(first.fit.rss, fold.training.weight).rmse,
        test_rmse=first.errors.rmse,
        baseline_rmse=baseline,
        gain=1 - first.errors.rmse / (baseline or math.nan),
        cv_rmse=sum(fold_errors, Errors()).rmse,
        folds=len(fold_errors),
        split_rmse=split_rmse,
        unpredictable=n - predicted,
        pictures=_pictures(_test_rows(holdout, first, seed), split_rmse) if can_draw else None,
    )


def _pictures(test_rows: Sample, split_rmse: Array) -> HeldOutPictures:
    points = test_rows.points()
    shown = test_rows.frame.take(points.positions).values
    predictions = line_picture(Series(shown["predicted"], shown["observed"]), 0.0, 1.0)
    return HeldOutPictures(predictions, *np.histogram(split_rmse, bins=20), points.coverage)


def _split_count(fit: Fit) -> int:
    return int(np.clip(_SPLIT_CELLS // (fit.n * fit.width * (1 + fit.rank // 20)), _FEWEST_SPLITS, _MOST_SPLITS))


def _folds(holdout: Holdout) -> Iterator[tuple[Holdout, Fold]]:
    """Folds share their factors, unless each encodes the rows with its own centres and scales."""
    if holdout.encoding.design.learnt:
        return separate_folds([(holdout, label) for label in holdout.labels])
    return ((holdout, fold) for fold in holdout.folds())


def _score(holdout: Holdout, fold: Fold, full_rank: int) -> _Score:
    with np.errstate(all="ignore"):  # a fold's own centre may leave a term undefined
        fit, rows = solve(fold.training), fold.held_out
        if fit.rank != full_rank or not np.isfinite(rows.r).all():
            rows = holdout.predictable(fold.label, fit)
        return _Score(fit, errors_of(fit, rows), rows.n)


def _test_rows(holdout: Holdout, score: _Score, seed: int) -> Sample:
    select = partial(_predicted_test_rows, holdout.labeller, score.fit)
    rows = Population(holdout.dataset, holdout.encoding.selection.columns, select, score.predicted)
    observed, predicted = Name("observed"), Name("predicted")
    return rows.sample(MOST_POINTS, Notable([observed, predicted, Binary("-", observed, predicted)]), seed)


def _predicted_test_rows(labeller: Labeller, fit: Fit, frame: Frame) -> Frame:
    used, labels = labeller(frame)
    test = used.take(labels == TEST)
    predicted = held_out_predictions(labeller.encoding, fit, test)
    values = {"observed": labeller.encoding.design.response(test.values), "predicted": predicted}
    return Frame(values, test.rows).take(np.isfinite(predicted))
