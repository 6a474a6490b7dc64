"""All the pictures of a model, and the rows to label in them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.parts.fit_pictures import added_variables, fit_picture, shape_picture
from reportgen.analysis.parts.residual_pictures import residual_pictures
from reportgen.result.model import Model
from reportgen.result.pictures import ModelPictures
from reportgen.result.readings import Reading

_MOST_LABELLED = 6


def model_pictures(fitted: Fitted, readings: Sequence[Reading], in_full: bool) -> ModelPictures:
    """Those that suit the model, with no row labelled yet."""
    return ModelPictures(
        fit_picture(fitted, readings),
        shape_picture(fitted, readings),
        added_variables(fitted),
        residual_pictures(fitted, in_full),
    )


def with_labels(fitted: Fitted, model: Model) -> Model:
    """The model with the rows of its findings labelled. Pictures of a sample are made again if they could lack one."""
    rows, sample, pictures = model.rows_in_findings[:_MOST_LABELLED], fitted.sample, model.pictures
    is_notable = sample.is_notable | np.isin(sample.frame.rows, rows)
    if (is_notable != sample.is_notable).any():
        with_rows = replace(fitted, sample=replace(sample, is_notable=is_notable))
        pictures = model_pictures(with_rows, model.readings.chosen, model.is_in_full)
    return replace(model, pictures=replace(pictures, labelled=rows))
