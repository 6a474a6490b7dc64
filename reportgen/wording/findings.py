"""Any finding in words."""

from reportgen.analysis import findings as f
from reportgen.analysis.model import ModelResult
from reportgen.wording.design_findings import about_data, about_design
from reportgen.wording.message import Message
from reportgen.wording.residual_findings import about_residuals
from reportgen.wording.vocabulary import Vocabulary


def message(facts: f.Facts, result: ModelResult, words: Vocabulary) -> Message:
    return (
        about_residuals(facts, result, words)
        or about_data(facts, result.model, words)
        or about_design(facts, result, words)
    )
