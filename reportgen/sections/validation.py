"""How well a model predicts rows that it has not seen."""

import math
from collections.abc import Mapping

from reportgen.document import Block, Figure, Panel, Paragraph, Section, Table, drawing, plain, reference
from reportgen.figures import data_plots, fit_plots
from reportgen.figures.style import HALF
from reportgen.result.checks import Validation
from reportgen.result.model import Model
from reportgen.sections.context import Context, joined, sample_note
from reportgen.wording import digits
from reportgen.wording.digits import precise
from reportgen.wording.grammar import counted, when


def validation(context: Context) -> list[Section]:
    """Every model's errors, and the preferred one's in words and pictures."""
    result, settings = context.result, context.spec.validation
    found = {model: model.validation for model in context.models if model.validation}
    if not (found and settings):
        return []
    shown = next((result.model(preference.choice) for preference in result.comparison.preferences), result.featured[-1])
    method = (
        f"A seeded split holds out {digits.percent(settings.test_fraction)} of the rows for testing, and "
        f"cross-validation predicts each of {counted(found[shown].folds, 'fold', True)} from the others. "
        "Any centring or scaling of predictors is learnt from the training rows alone. "
        f"The coefficient tables still use all rows; {reference('validation')} has the errors."
    )
    blocks: list[Block] = [Paragraph(method), _table(found), Paragraph(_verdict(found[shown], shown))]
    return [Section("prediction", "Predicting new rows", [*blocks, *_figure(found[shown], shown, context)])]


def _table(validations: Mapping[Model, Validation]) -> Table:
    rows, notes = [], ["“Mean only” predicts the training mean for every test row."]
    for model, found in validations.items():
        errors = (found.train_rmse, found.test_rmse, found.cv_rmse, model.fit.loo_rmse, found.baseline_rmse)
        rows.append([model.name, *digits.together(*errors, lead=1)])
        if found.unpredictable:
            notes.append(
                f"In {model.name}, {counted(found.unpredictable, 'held-out row')} could not be predicted from "
                "the other folds, as with a level that they lack, and do not count."
            )
    if len({model.formula.response for model in validations}) > 1:
        notes.append("Each error is on the scale of its own model’s response, so not all can be compared.")
    header = ["Model", "Training", "Test", "Cross-validated", "Leave-one-out", "Mean only"]
    return Table("validation", "Root mean squared error (RMSE) of prediction.", header, rows, joined(*notes))


def _verdict(found: Validation, model: Model) -> str:
    if math.isnan(found.test_rmse) or model.fit.is_perfect:
        return f"{model.name} leaves no held-out error to judge."
    splits = found.split_rmse
    against = f"{digits.percent(found.gain)} smaller than" if found.gain > 0 else "no smaller than"
    return (
        f"On the test rows, the error of {model.name} is {precise(found.test_rmse)}, {against} that of predicting the "
        f"mean. One split is noisy: over {digits.count(len(splits))} random splits the test error runs from "
        f"{precise(splits.min())} to {precise(splits.max())}. "
        f"The cross-validated {precise(found.cv_rmse)} is the steadier guide."
    )


def _figure(found: Validation, model: Model, context: Context) -> list[Figure]:
    if not (pictures := found.pictures):
        return []
    own, alt = context.words.outcome(model).own, plain(_verdict(found, model))
    unit = when(own.unit, f" ({own.unit})")
    scatter = drawing(fit_plots.line_through, pictures.predictions, (f"Predicted{unit}", f"Observed{unit}"))
    labels = (f"Test RMSE{unit}", "Splits")
    errors = drawing(data_plots.one_histogram, pictures.counts, pictures.edges, found.test_rmse, labels)
    panels = [
        Panel(scatter, HALF, f"Observed against predicted. {alt}"),
        Panel(errors, HALF, f"Histogram of test errors. {alt}"),
    ]
    caption = (
        f"{model.name} on the test rows, where a perfect prediction would lie on the line, "
        "and its test error over many splits; the dashed line is the split in the table."
    )
    return [Figure("held-out", caption + sample_note(pictures.coverage), panels)]
