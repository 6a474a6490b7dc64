"""The appendix of code that reproduces the coefficient tables."""

from dataclasses import replace

from reportgen.data.source import Source
from reportgen.document import Block, Code, Document, Paragraph, Section, code
from reportgen.scripts.python import python_script
from reportgen.scripts.r import r_script
from reportgen.scripts.recipe import Recipe
from reportgen.scripts.text import literal
from reportgen.sections.context import Context

_KEY = "code"


def code_appendix(context: Context, rows_file: str = "rows.csv") -> Section:
    """Both scripts. `rows_file` is the name under which the report's rows are written."""
    recipe = Recipe(context.analysis, rows_file)
    where = _where_the_data_are(recipe, context.analysis.data.source)
    blocks: list[Block] = [
        Paragraph(f"Either script reproduces the coefficient tables. {where} In Python:", "lead-in"),
        Code(python_script(recipe)),
        Paragraph("In R:", "lead-in"),
        Code(r_script(recipe)),
    ]
    return Section(_KEY, "Code", blocks, "appendix")


def with_rows_file(document: Document, context: Context, rows_file: str) -> Document:
    """The document, with scripts that call the file of rows by this name. An analysis does not know it."""
    sections = [code_appendix(context, rows_file) if part.key == _KEY else part for part in document.sections]
    return replace(document, sections=sections)


def _where_the_data_are(recipe: Recipe, source: Source) -> str:
    if recipe.reads_own_file and source.bundled:
        return f"First save the data with {code(f'reportgen datasets {source.name}')}."
    if recipe.reads_own_file:
        return "Run it in the folder that holds the data."
    how = code(f"report.save({literal(recipe.file)})")
    if source.paths:
        how = f"the option {code('-f csv')} or, from Python, {how}"
    return f"It reads {code(recipe.file)}, the rows as reportgen read them, which you get with {how}."
