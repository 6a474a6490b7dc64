"""How well a model predicts rows that it has not seen."""

import math

import numpy as np

from reportgen.analysis.model import ModelResult
from reportgen.document import Block, Figure, Panel, Paragraph, Section, Table, plain, reference
from reportgen.figures import data_plots, fit_plots
from reportgen.figures.style import HALF
from reportgen.sections.context import Context, joined, points_note
from reportgen.wording import digits
from reportgen.wording.digits import precise
from reportgen.wording.grammar import counted


def validation(context: Context) -> Section | None:
    results = [result for result in context.results if result.validation]
    if not results:
        return None
    shown = next((preference.choice for preference in context.analysis.preferences), context.featured[-1])
    blocks: list[Block] = [Paragraph(_method(shown, context)), _table(results), Paragraph(_verdict(shown))]
    return Section("prediction", "Predicting new rows", [*blocks, *_figure(shown, context)])


def _method(result: ModelResult, context: Context) -> str:
    found = result.validation
    assert found and context.spec.validation
    return (
        f"A seeded split holds out {digits.percent(context.spec.validation.test_fraction)} of the rows for testing, "
        "and "
        f"cross-validation predicts each of {counted(len(found.fold_rmse), 'fold', True)} from the others. "
        "Any centring or "
        "scaling of predictors is learnt from the training rows alone. "
        f"The coefficient tables still use all rows; {reference('validation')} has the errors."
    )


def _table(results: list[ModelResult]) -> Table:
    rows, notes = [], ["“Mean only” predicts the training mean for every test row."]
    for result in results:
        found = result.validation
        assert found
        errors = (found.train_rmse, found.test_rmse, found.cv_rmse, result.loo_rmse, found.baseline_rmse)
        rows.append([result.model.name, *digits.together(*errors, lead=1)])
        if found.unpredictable:
            notes.append(
                f"In {result.model.name}, {counted(found.unpredictable, 'held-out row')} could not be predicted from "
                "the other folds, as with a level that they lack, and do not count."
            )
    if len({result.model.formula.response for result in results}) > 1:
        notes.append("Each error is on the scale of its own model’s response, so not all can be compared.")
    header = ["Model", "Training", "Test", "Cross-validated", "Leave-one-out", "Mean only"]
    return Table("validation", "Root mean squared error (RMSE) of prediction.", header, rows, joined(*notes))


def _verdict(result: ModelResult) -> str:
    found = result.validation
    assert found
    splits = found.split_rmse[np.isfinite(found.split_rmse)]
    if not len(splits) or math.isnan(found.test_rmse) or result.model.fit.is_perfect:
        return f"{result.model.name} leaves no held-out error to judge."
    gain = 1 - found.test_rmse / (found.baseline_rmse or math.nan)
    against = f"{digits.percent(gain)} smaller than" if gain > 0 else "no smaller than"
    return (
        f"On the test rows, the error of {result.model.name} is {precise(found.test_rmse)}, "
        f"{against} that of predicting the mean. "
        f"One split is noisy: over {digits.count(len(splits))} random splits the test "
        f"error runs from {precise(splits.min())} to "
        f"{precise(splits.max())}. The cross-validated {precise(found.cv_rmse)} is the steadier guide."
    )


def _figure(result: ModelResult, context: Context) -> list[Figure]:
    found, model = result.validation, result.model
    assert found
    splits = found.split_rmse[np.isfinite(found.split_rmse)]
    if found.test_rows.total < 3 or model.fit.is_perfect or np.ptp(splits) < 1e-9 * splits.max():
        return []
    points = found.test_rows.points()
    shown = found.test_rows.frame.take(points.positions).values
    own = context.words.outcome(model.formula.response).own
    unit = f" ({own.unit})" if own.unit else ""
    alt = plain(_verdict(result))
    panels = [
        Panel(
            fit_plots.line_through,
            ((shown["predicted"], shown["observed"]), 0.0, 1.0, (f"Predicted{unit}", f"Observed{unit}")),
            HALF,
            f"Observed against predicted. {alt}",
        ),
        Panel(
            data_plots.one_histogram,
            (splits, found.test_rmse, (f"Test RMSE{unit}", "Splits")),
            HALF,
            f"Histogram of test errors. {alt}",
        ),
    ]
    caption = (
        f"{model.name} on the test rows, where a perfect prediction would lie on the line, "
        "and its test error over many splits; the dashed line is the split in the table."
    )
    return [Figure("held-out", caption + points_note(points), panels)]
