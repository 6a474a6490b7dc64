"""A finding in words: what was seen, what it does to the conclusions, and what to try."""

from dataclasses import dataclass
from functools import singledispatch

from reportgen.result.model import Model
from reportgen.wording.vocabulary import Vocabulary


@dataclass(frozen=True)
class Message:
    """The sentences on one finding."""

    headline: str
    seen: str
    consequence: str
    remedy: str = ""
    evidence: str = ""  # left off page one

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.seen, self.evidence, self.consequence, self.remedy)))


@singledispatch
def message(facts: object, model: Model, words: Vocabulary) -> Message:
    """The words for a finding's facts. Each kind registers its own; import this from `findings`, which loads them."""
    raise NotImplementedError(facts)
