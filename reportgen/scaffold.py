"""`reportgen init`: a commented spec, made from a file's own columns, that runs as it is."""

import json
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from reportgen.data.column import Column
from reportgen.data.dataset import Dataset, column_specs, load
from reportgen.data.layout import Hints, NoHeader
from reportgen.data.source import Source, find_source, read_table
from reportgen.data.table import Table
from reportgen.errors import refusal
from reportgen.formula.names import fold
from reportgen.job import stem_of
from reportgen.wording.grammar import when
from reportgen.wording.vocabulary import as_key, typed
from reportgen.workers import LocalRunner

_LIKELY_RESPONSE = re.compile(
    r"(^|[\W_])(y|target|response|outcome|(sale ?)?price|sales|profit|salary|wage|charges|score|mpg)($|[\W_])"
)
_LIKELY_ID = re.compile(r"(^|[\W_])(id|index|no|number|zip|code)$")
_MOST_PREDICTORS = 6
_MOST_LISTED = 40
_OPTIONS = """
# More that a spec can ask for. Remove the # in front of a line to use it.
# author: Your Name
# course: Statistics 101
# note: Your own introduction, in **Markdown**.
# each_predictor: true          # one simple regression per predictor
# validation: {test_fraction: 0.25, folds: 10}
# omit: [working, code]         # sections to leave out
# output: {formats: [html, pdf, docx], paper: letter}
"""


def write_starter_spec(data: str, model: str = "") -> Path:
    source = find_source(data, Path())
    folder = source.paths[0].parent if not source.bundled and len(source.paths) == 1 else Path()
    path = folder / f"{stem_of(data)}.yaml"
    if path.exists():
        raise refusal(f"{path} already exists, and is left as it is.", f"Run it with reportgen {path}, or rename it.")
    location = source.name if len(source.paths) == 1 else data
    text = source.bundled.example if source.bundled else _from_columns(source, location, stem_of(data))
    with path.open("x", encoding="utf-8") as file:
        file.write(f"# Make the report with: reportgen {_comment(path.name)}\n{text}{_unused(_OPTIONS, text)}")
    return path


def _unused(options: str, text: str) -> str:
    """Without the keys that the spec already has, as a key may not be given twice."""
    return "".join(line for line in options.splitlines(keepends=True) if f"\n{line[2:].partition(':')[0]}:" not in text)


def _comment(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"\w[\w .~+-]*", text) and text != "null" else json.dumps(text, ensure_ascii=False)


def _read(source: Source) -> tuple[Table, Dataset, tuple[str, ...] | None]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch, header = Path(folder), None
        try:
            table = read_table(source, Hints(), scratch)
        except NoHeader as error:
            header = (*(f"x{index}" for index in range(1, error.width)), "y")
            table = read_table(source, Hints(header), scratch)
        names = [name for name in table.names if [*map(fold, table.names)].count(fold(name)) == 1 and "`" not in name]
        return table, load(table, column_specs(source, table, {}), names, LocalRunner(scratch), source.name), header


def _from_columns(source: Source, location: str, stem: str) -> str:
    table, dataset, header = _read(source)
    usable = [c for c in dataset.columns.values() if not c.problem and c.unusable in (None, "row numbers")]
    named = [column for column in usable if not column.unusable and not _LIKELY_ID.search(fold(column.name))]
    usable = named if len(named) > 1 else usable
    numbers = [column for column in usable if column.kind == "number"]
    if not numbers:
        if problem := next((column.problem for column in dataset.columns.values() if column.problem), None):
            raise refusal(problem.what, problem.fix, problem.where)
        raise refusal("No column holds numbers that vary, so there is nothing to predict.", where=source.name)
    response = next((column for column in numbers if _LIKELY_RESPONSE.search(fold(column.name))), numbers[-1])
    # A column such as log_price or price_per_m2 is the response in another form.
    echoes = [c for c in usable if c is response or (len(response.name) > 3 and fold(response.name) in fold(c.name))]
    predictors = _predictors([column for column in usable if column not in echoes], dataset.rows)
    formulas = [
        f"{typed(response.name)} ~ {' + '.join(typed(c.name) for c in chosen) or 1}"
        for chosen in (predictors[:1], predictors)
    ]
    lines = [f"title: {_scalar(f'A regression analysis of {stem}')}", f"data: {_scalar(location)}"]
    if table.layout and table.layout.sheet:
        lines.append(f"sheet: {_scalar(table.layout.sheet)}")
    if header:
        lines.append(f"header: [{', '.join(header)}]  # the file has no names of its own; change these here and below")
    lines += [
        "# observation: house            # what one row is",
        "",
        "# The response goes on the left of ~. These are a guess: change them to your own question.",
        "models:",
    ]
    lines += [f"  - {_scalar(formula)}" for formula in dict.fromkeys(formulas)]
    lines += [
        "",
        "# Labels and units make the sentences read well, as in {label: sale price, unit: $1000}.",
        "columns:",
    ]
    return "\n".join([*lines, *_column_lines(dataset.columns), ""])


def _predictors(candidates: list[Column], rows: int) -> list[Column]:
    """A few with almost no gaps, numbers first, and few enough coefficients for the rows."""
    chosen: list[Column] = []
    room = max(1, rows // 4)
    for column in sorted(candidates, key=lambda column: (column.missing_cells > 0.1 * rows, column.kind != "number")):
        size = max(1, len(column.levels or ()) - 1)
        if size <= room and len(chosen) < _MOST_PREDICTORS and (not chosen or column.missing_cells <= 0.1 * rows):
            chosen.append(column)
            room -= size
    return chosen


def _column_lines(columns: Mapping[str, Column]) -> list[str]:
    lines = []
    for column in list(columns.values())[:_MOST_LISTED]:
        about = (
            f"{len(column.levels)} levels: {', '.join(column.levels[:4])}{when(len(column.levels) > 4, ', …')}"
            if column.levels
            else column.kind
        )
        about = f"needs attention: {column.problem.what}" if column.problem else column.unusable or about
        keys = "label: " if column.is_category else f"label: , unit: {_scalar(column.unit) if column.unit else ''}"
        lines.append(f"  {as_key(column.name)}: {{{keys}}}".ljust(40) + f"  # {_comment(about)[:120]}")
    return lines
