"""What every part of the report is written from. It never changes, so a part can stand anywhere, or twice."""

from reportgen.result.model import Model
from reportgen.result.pictures import Coverage
from reportgen.result.whole import Result
from reportgen.wording import digits
from reportgen.wording.grammar import counted, when
from reportgen.wording.vocabulary import Vocabulary


class Context:
    """A result, with the words for its data. `rows_file` is the name under which its rows would be written."""

    def __init__(self, result: Result, rows_file: str = "rows.csv") -> None:
        self.result, self.spec, self.models = result, result.spec, result.models
        self.words = Vocabulary(result)
        self.rows_file = rows_file

    def shows(self, section: str) -> bool:
        """Whether the spec leaves this section in."""
        return section not in self.spec.omit


def key_of(model: Model, what: str = "section") -> str:
    """The key by which one of a model's tables, figures or sections is referred to."""
    return f"model-{model.number}-{what}"


def sample_note(coverage: Coverage, what: str = "Points are") -> str:
    """A sentence to append, which says that only a sample is used. It is empty if all rows are."""
    more = when(coverage.added, f", and {counted(coverage.added, 'row')} added for being extreme or rare")
    rows = f"{digits.count(coverage.random)} of the {digits.count(coverage.total)} rows"
    return when(coverage.is_sample, f" {what} a random sample of {rows}{more}.")


def random_note(coverage: Coverage, what: str) -> str:
    """The same, for an estimate, which uses only the rows that were drawn at random."""
    return sample_note(Coverage(coverage.random, 0, coverage.total), what)


def joined(*sentences: str) -> str:
    """One paragraph, without the sentences that are empty."""
    return " ".join(sentence.strip() for sentence in sentences if sentence)
