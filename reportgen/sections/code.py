"""The appendix of code that reproduces the coefficient tables."""

from reportgen.document import Block, Code, Paragraph, Section, code
from reportgen.result.data import DataFacts
from reportgen.scripts.python import python_script
from reportgen.scripts.r import r_script
from reportgen.scripts.recipe import Recipe
from reportgen.scripts.text import literal
from reportgen.sections.context import Context


def code_appendix(context: Context) -> list[Section]:
    """Both scripts."""
    recipe = Recipe(context.result, context.rows_file)
    where = _where_the_data_are(recipe, context.result.data)
    blocks: list[Block] = [
        Paragraph(f"Either script reproduces the coefficient tables. {where} In Python:", "lead-in"),
        Code(python_script(recipe)),
        Paragraph("In R:", "lead-in"),
        Code(r_script(recipe)),
    ]
    return [Section("code", "Code", blocks, "appendix")]


def _where_the_data_are(recipe: Recipe, data: DataFacts) -> str:
    if recipe.reads_own_file and data.bundled:
        return f"First save the data with {code(f'reportgen datasets {data.name}')}."
    if recipe.reads_own_file:
        return "Run it in the folder that holds the data."
    how = code(f"report.save({literal(recipe.file)})")
    if data.file_names:
        how = f"the option {code('-f csv')} or, from Python, {how}"
    return f"It reads {code(recipe.file)}, the rows as reportgen read them, which you get with {how}."
