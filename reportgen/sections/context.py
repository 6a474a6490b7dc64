"""What the sections share while a report is written."""

from reportgen.analysis.model import ModelResult
from reportgen.analysis.preparing.sampling import Points
from reportgen.analysis.run import Analysis
from reportgen.wording import digits
from reportgen.wording.grammar import counted, when
from reportgen.wording.vocabulary import Vocabulary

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


def sample_note(random: int, total: int, what: str, added: int = 0) -> str:
    """A sentence to append, which says that only a sample is used. It is empty if all rows are."""
    if random + added >= total:
        return ""
    more = when(added, f", and {counted(added, 'row')} added for being extreme or rare")
    return f" {what} a random sample of {digits.count(random)} of the {digits.count(total)} rows{more}."


def points_note(points: Points) -> str:
    """The same, for a caption."""
    return sample_note(points.random, points.total, "Points are", points.added)


def joined(*sentences: str) -> str:
    return " ".join(sentence.strip() for sentence in sentences if sentence)
