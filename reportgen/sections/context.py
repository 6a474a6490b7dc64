"""What the sections share while a report is written."""

import numpy as np

from reportgen.analysis.model import ModelResult
from reportgen.analysis.run import Analysis
from reportgen.analysis.selection import priority
from reportgen.arrays import Array
from reportgen.data.dataset import Frame
from reportgen.wording import digits
from reportgen.wording.vocabulary import Vocabulary

MOST_POINTS = 5_000
_MOST_FULL_MODELS = 3


class Context:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.spec = analysis.spec
        self.results = analysis.results
        self.words = Vocabulary(analysis)
        self._said: set[str] = set()

    def first_time(self, topic: str) -> bool:
        """An explanation is given once, not once per model."""
        is_new = topic not in self._said
        self._said.add(topic)
        return is_new

    def once(self, topic: str, text: str) -> str:
        return text if self.first_time(topic) else ""

    def key(self, result: ModelResult, what: str = "section") -> str:
        return f"model-{self.results.index(result) + 1}-{what}"

    def shows(self, section: str) -> bool:
        return section not in self.spec.omit

    @property
    def featured(self) -> list[ModelResult]:
        """The first model, and another: a preferred one, or else the last."""
        first = self.results[0]
        preferred = (preference.choice for preference in self.analysis.preferences if preference.choice is not first)
        last = next((result for result in reversed(self.results) if result.model.formula.terms), first)
        return list(dict.fromkeys([first, next(preferred, last)]))

    def in_full(self, result: ModelResult) -> bool:
        return len(self.results) <= _MOST_FULL_MODELS or result in self.featured

    def plotted(self, frame: Frame, most: int = MOST_POINTS) -> Array:
        """The positions of the rows to draw."""
        if len(frame) <= most:
            return np.arange(len(frame))
        return np.sort(np.argpartition(priority(frame.rows, self.spec.seed), most)[:most])


def sample_note(shown: int, total: int, what: str = "Points are") -> str:
    return (
        f" {what} a random sample of {digits.count(shown)} of the {digits.count(total)} rows." if shown < total else ""
    )


def joined(*sentences: str) -> str:
    return " ".join(sentence.strip() for sentence in sentences if sentence)
