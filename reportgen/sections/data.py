"""The data section: the source, what was done to read it, and the rows that were left out."""

import re
from collections import defaultdict

from reportgen.data.column import Column, Conversion
from reportgen.data.column_types import MOST_LEVELS_FOR_DOT
from reportgen.document import Block, Items, Paragraph, Section, code
from reportgen.formula.expression import columns_in, spell
from reportgen.result.model import Model
from reportgen.sections.context import Context, joined
from reportgen.sections.description import description
from reportgen.wording import digits
from reportgen.wording.grammar import agree, capitalised, counted, in_quotes, listed, when, with_article
from reportgen.wording.rows import cited, dropped
from reportgen.wording.vocabulary import Vocabulary, as_key

_NOT_DATA = {
    "total": ("is a total or another summary, and not data", "are totals or other summaries, and not data"),
    "note": ("is a note, and not data", "are notes, and not data"),
    "header": ("repeats the header, and is not data", "repeat the header, and are not data"),
}
_UNUSABLE = {
    "empty": "empty",
    "constant": "constant",
    "row numbers": "row numbers",
    "row names": "the rows’ names",
    "many values": f"text with more than {MOST_LEVELS_FOR_DOT} values",
    "unnamed": "no name in the header",
    None: "used otherwise",
}


def data_section(context: Context) -> list[Section]:
    """The source, the rows that are used, every step in reading them, and their description."""
    blocks: list[Block] = [Paragraph(joined(_source(context), _rows_used(context)))]
    if steps := _reading_steps(context):
        blocks += [Paragraph("In reading the data:", "lead-in"), Items(steps)]
    return [Section("data", "Data", blocks + description(context))]


def _source(context: Context) -> str:
    data, words = context.result.data, context.words
    if bundled := data.bundled:
        return f"The data are {bundled.about}. Source: {bundled.source} Licence: {bundled.licence}."
    files = len(data.file_names)
    where = {0: "a DataFrame", 1: code(data.name)}.get(files, f"{files} files matching {code(data.name)}")
    sheet = when(data.sheet, f", sheet {in_quotes(data.sheet)}")
    each = f" Each row is {with_article(words.one)}." if context.spec.observation else ""
    return f"The data are {counted(data.rows, 'row')} and {counted(data.width, 'column')} from {where}{sheet}.{each}"


def _rows_used(context: Context) -> str:
    data, words = context.result.data, context.words
    chosen = [aside.rows for aside in data.aside if aside.reason == "dropped"]
    sentences = [
        f"{capitalised(dropped(rows, words))} {agree(len(rows), 'is', 'are')} left out by choice." for rows in chosen
    ]
    if data.filter:
        left_out = counted(data.filtered_out, "row") if data.filtered_out else "no rows"
        sentences.append(f"The filter {code(spell(data.filter))} leaves out {left_out}.")
    by_text: dict[str, list[str]] = defaultdict(list)
    for model in context.models:
        by_text[_rows_of(model, when(chosen or data.filtered_out, "other "), words)].append(model.name)
    if len(by_text) == 1:
        who = agree(len(context.models), "The model", "Every model")
        return joined(*sentences, f"{who} uses {next(iter(by_text))}.")
    uses = (f"{listed(names)} {agree(len(names), 'uses', 'use')} {text}." for text, names in by_text.items())
    return joined(*sentences, *uses)


def _rows_of(model: Model, other: str, words: Vocabulary) -> str:
    rows, by_column = model.rows, model.rows.missing_by_column
    columns = [code(name) + when(len(by_column) > 1, f" ({digits.count(count)})") for name, count in by_column.items()]
    reasons = [f"{dropped(rows.dropped, words)} by choice"] if len(rows.dropped) else []
    if rows.filter and rows.filtered_out:
        fail = agree(rows.filtered_out, "fails", "fail")
        reasons.append(f"{digits.count(rows.filtered_out)} that {fail} the filter {code(spell(rows.filter))}")
    reasons += when(rows.missing, [f"{digits.count(rows.missing)} with no value for {listed(columns, 6, 'or')}"])
    reasons += when(rows.weightless, [f"{digits.count(rows.weightless)} with a weight of zero"])
    if not reasons:
        return f"all {digits.count(model.fit.n)} {other}rows"
    return f"{counted(model.fit.n, 'row')}, leaving out {listed(reasons)}"


def _reading_steps(context: Context) -> list[str]:
    data = context.result.data
    around = {
        "above the header": data.title_rows,
        "of units or descriptions under the header": data.unit_rows,
    }
    steps = [
        f"{capitalised(counted(count, 'row', True))} {place} {agree(count, 'is', 'are')} not data."
        for place, count in around.items()
        if count
    ]
    for aside in (aside for aside in data.aside if aside.reason != "dropped"):
        steps.append(f"{capitalised(cited(aside))} {agree(len(aside.rows), *_NOT_DATA[aside.reason])}.")
    used = dict.fromkeys([*data.used, *columns_in(*(single.variable for single in context.result.singles))])
    conversions = [
        _conversion(data.columns[name], conversion) for name in used for conversion in data.columns[name].conversions
    ]
    conversions += [(name, "a merged cell holds for each of its rows") for name in used if name in data.merged]
    steps += _merge_alike(conversions)
    if unusable := [f"{code(c.name)} ({_UNUSABLE[c.unusable]})" for c in data.left_out_of_dot if c.unusable]:
        steps.append(f"The {code('.')} in a formula leaves out {listed(unusable, 20)}.")
    return steps


def _merge_alike(conversions: list[tuple[str, str]]) -> list[str]:
    """Columns that were treated alike share a line."""
    columns: dict[str, list[str]] = defaultdict(list)
    for name, text in conversions:
        columns[text].append(code(name))
    by_columns: dict[str, list[str]] = defaultdict(list)
    for text, names in columns.items():
        by_columns[listed(names)].append(text)
    return [
        f"In {names}, {'; '.join(texts[:8])}{when(len(texts) > 8, '; and so on')}."
        for names, texts in by_columns.items()
    ]


def _conversion(column: Column, conversion: Conversion) -> tuple[str, str]:
    cells = [in_quotes(cell, 40) for cell in conversion.cells]
    where = counted(conversion.count, "cell")
    match conversion.kind:
        case "missing":
            text = f"{listed(cells, 5)} {agree(len(cells), 'is', 'are')} read as missing ({where})"
        case "zero":
            text = f"{listed(cells, 5)} {agree(len(cells), 'is', 'are')} read as 0 ({where})"
        case "formatted":
            text = f"cells such as {cells[0]} are read as numbers ({digits.short(conversion.value, 12, group=False)})"
        case "date":
            order = (
                f", with the {('day', 'month', 'year')[column.convention]} first in {cells[1]}"
                if conversion.cells[1]
                else ""
            )
            text = f"dates are counted in days since {conversion.cells[0]}{order}"
            text += when(
                conversion.cells[2] and not re.search(r"\d{4}", conversion.cells[2]),
                ", and two-digit years run from 1930 to 2029",
            )
        case "merged":
            text = f"{listed(cells, 5)} are one level"
        case "trimmed":
            text = "stray spaces are ignored"
        case "NA level":
            line = code(f"columns: {{{as_key(column.name)}: {{missing: [NA]}}}}")
            text = f"{listed(cells)} is read as a level ({where}); if it means missing, add {line}"
    return column.name, text
