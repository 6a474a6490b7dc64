"""The appendix of code that reproduces the coefficient tables."""

from reportgen.document import Block, Code, Paragraph, Section, code
from reportgen.scripts.python import python_script
from reportgen.scripts.r import r_script
from reportgen.scripts.recipe import Recipe
from reportgen.sections.context import Context


def code_appendix(context: Context) -> Section:
    source, recipe = context.analysis.data.source, Recipe(context.analysis)
    where = "Run it in the folder that holds the data."
    if source.bundled:
        where = f"First save the data with {code(f'reportgen datasets {source.name}')}."
    elif not source.paths:
        where = "First save the DataFrame with " + code('frame.to_csv("data.csv", index=False)') + "."
    blocks: list[Block] = [
        Paragraph(f"Either script reproduces the coefficient tables. {where} In Python:", "lead-in"),
        Code(python_script(recipe)),
        Paragraph("In R:", "lead-in"),
        Code(r_script(recipe)),
    ]
    return Section("code", "Code", blocks, "appendix")
