"""The order of the report."""

from collections.abc import Callable

from reportgen.document import Document, Section, plain
from reportgen.result.whole import Result
from reportgen.sections.assembly import assemble
from reportgen.sections.code import code_appendix
from reportgen.sections.comparison import comparison
from reportgen.sections.context import Context
from reportgen.sections.cross_check import cross_check
from reportgen.sections.data import data_section
from reportgen.sections.gradient_descent import gradient_descent
from reportgen.sections.methods import methods
from reportgen.sections.model import model_sections
from reportgen.sections.singles import each_predictor
from reportgen.sections.summary import introduction, summary
from reportgen.sections.validation import validation
from reportgen.sections.working import working

# Each part with the name under which `omit` leaves it out. One with nothing to say gives no section.
OUTLINE: tuple[tuple[str, Callable[[Context], list[Section]]], ...] = (
    ("", summary),
    ("", introduction),
    ("data", data_section),
    ("", each_predictor),
    ("", model_sections),
    ("comparison", comparison),
    ("", validation),
    ("gradient_descent", gradient_descent),
    ("cross_check", cross_check),
    ("working", working),
    ("methods", methods),
    ("code", code_appendix),
)


def write(result: Result, rows_file: str) -> Document:
    """The report on a result. `rows_file` is the name under which its rows would be written."""
    context, spec = Context(result, rows_file), result.spec
    sections = [section for name, part in OUTLINE if context.shows(name) for section in part(context)]
    title = spec.title or f"A regression analysis of {plain(context.words.outcome(result.models[0]).spoken.name)}"
    byline = [line for line in (spec.author, spec.course, spec.date) if line]
    return Document(title, byline, spec.author or "", assemble(sections))
