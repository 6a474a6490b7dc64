"""Any finding in words."""

from dataclasses import replace

from reportgen.result.findings import Finding
from reportgen.result.model import Model
from reportgen.wording import data_findings, design_findings, residual_findings, row_findings  # noqa: F401
from reportgen.wording.message import Message, message
from reportgen.wording.remedies import remedy_in_words
from reportgen.wording.vocabulary import Vocabulary

__all__ = ["message", "told"]


def told(finding: Finding, model: Model, words: Vocabulary) -> Message:
    """The words for a finding's facts, with those for the remedy that was fitted."""
    text = message(finding.facts, model, words)
    return replace(text, remedy=" ".join(filter(None, (remedy_in_words(finding, model, words), text.remedy))))
