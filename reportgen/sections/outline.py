"""The order of the report."""

from collections.abc import Callable

from reportgen.analysis.run import Analysis
from reportgen.document import Document, Section, plain
from reportgen.sections.code import code_appendix
from reportgen.sections.comparison import comparison
from reportgen.sections.context import Context
from reportgen.sections.cross_check import cross_check
from reportgen.sections.data import data_section
from reportgen.sections.gradient_descent import gradient_descent
from reportgen.sections.methods import methods
from reportgen.sections.model import model_section
from reportgen.sections.singles import each_predictor
from reportgen.sections.summary import introduction, summary
from reportgen.sections.validation import validation
from reportgen.sections.working import working


def _models(context: Context) -> list[Section]:
    return [model_section(result, context) for result in context.results]


# Each with the name under which `omit` leaves it out.
_OUTLINE: tuple[tuple[str, Callable[[Context], Section | list[Section] | None]], ...] = (
    ("", summary),
    ("", introduction),
    ("data", data_section),
    ("", each_predictor),
    ("", _models),
    ("comparison", comparison),
    ("", validation),
    ("gradient_descent", gradient_descent),
    ("cross_check", cross_check),
    ("working", working),
    ("methods", methods),
    ("code", code_appendix),
)


def _sections(written: Section | list[Section] | None) -> list[Section]:
    return written if isinstance(written, list) else [written] if written else []


def write(analysis: Analysis) -> Document:
    context, spec = Context(analysis), analysis.spec
    sections = [section for name, writer in _OUTLINE if context.shows(name) for section in _sections(writer(context))]
    response = context.words.outcome(analysis.results[0].model.formula.response).spoken
    title = spec.title or f"A regression analysis of {plain(response.name)}"
    return Document(
        title, [line for line in (spec.author, spec.course, spec.date) if line], spec.author or "", sections
    )
