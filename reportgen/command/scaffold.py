"""`reportgen init`: a commented spec, made from a file's own columns, that runs as it is."""

import itertools
import json
import re
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from reportgen.command.guessing import guess_formulas
from reportgen.data.column import Column
from reportgen.data.dataset import Dataset, Frame
from reportgen.data.layout import Hints, NoHeader
from reportgen.data.loading import column_specs, load
from reportgen.data.row_names import likely_name_column
from reportgen.data.rows import DoubtfulRows, RowChoices, rows_line
from reportgen.data.source import Source, find_source, read_table
from reportgen.data.table import RawTable
from reportgen.errors import refusal
from reportgen.formats.names import stem_of
from reportgen.formula.names import Names
from reportgen.wording.grammar import when
from reportgen.wording.vocabulary import as_key
from reportgen.workers import LocalRunner, Runner

_MOST_DOUBTS = 5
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
    """Writes a spec for the data, and returns its path. `model` is a response or a formula, or else is guessed."""
    source = find_source(data, Path())
    folder = source.paths[0].parent if not source.bundled and len(source.paths) == 1 else Path()
    path = folder / f"{stem_of(data)}.yaml"
    if path.exists():
        raise refusal(f"{path} already exists, and is left as it is.", f"Run it with reportgen {path}, or rename it.")
    location = source.name if len(source.paths) == 1 else data
    text = (
        source.bundled.example
        if source.bundled and not model
        else _from_columns(source, location, stem_of(data), model)
    )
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


def _read(source: Source, model: str, scratch: Path) -> tuple[RawTable, tuple[str, ...] | None]:
    """The table, and names for its columns if it has none."""
    try:
        return read_table(source, Hints(formulas=model), scratch), None
    except NoHeader as error:
        header = (*(f"x{index}" for index in range(1, error.width)), "y")
        return read_table(source, Hints(header), scratch), header


def _load(source: Source, table: RawTable, runner: Runner) -> tuple[Dataset, list[DoubtfulRows]]:
    """Doubtful rows are left out for now, since the lines that settle them need a spec to stand in."""
    counts, doubts = Counter(table.names), list[DoubtfulRows]()
    specs = column_specs(source, table, {}).items()
    usable = {name: spec for name, spec in specs if counts[name] == 1 and "`" not in name and name not in table.partial}
    while True:
        choices = RowChoices([entry for doubt in doubts for entry in doubt.drop])
        try:
            return load(table, usable, choices, runner, source.name), doubts
        except DoubtfulRows as doubt:
            if len(doubts) == _MOST_DOUBTS:
                raise
            doubts.append(doubt)


def _first_rows(frame: Frame) -> Frame:
    return frame.take(slice(1000))


def _from_columns(source: Source, location: str, stem: str, model: str) -> str:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, LocalRunner(Path(folder)) as runner:
        table, header = _read(source, model, Path(folder))
        dataset, doubts = _load(source, table, runner)
        if not dataset.columns:
            raise refusal("No column has a name of its own.", "Give each column its own name.", source.name)
        rows = Frame.join(list(itertools.islice(dataset.map(list(dataset.columns), _first_rows, "Reading"), 5)))
        names = None if table.r_names else likely_name_column(table)
    formulas = guess_formulas(dataset, rows.values, model, Names(table.names))
    lines = [f"title: {_scalar(f'A regression analysis of {stem}')}", f"data: {_scalar(location)}"]
    if table.sheet:
        lines.append(f"sheet: {_scalar(table.sheet)}")
    if doubts:
        lines += [f"# {_comment(doubt.problems[0].what)}" for doubt in doubts]
        lines.append("# Remove the # from the line that is right:")
        lines.append("# " + rows_line("drop", [entry for doubt in doubts for entry in doubt.drop]))
        lines.append("# " + rows_line("keep", [entry for doubt in doubts for entry in doubt.keep]))
    if header:
        lines.append(f"header: [{', '.join(header)}]  # the file has no names of its own; change these here and below")
    if names:
        lines.append(f"# row_names: {as_key(names)}".ljust(31) + "  # puts the rows' names in the report")
    lines += [
        "# observation: house            # what one row is",
        "",
        "# The response goes on the left of ~."
        + when("~" not in model, " These are a guess: change them as you need."),
        "models:",
    ]
    lines += [f"  - {_scalar(formula)}" for formula in dict.fromkeys(formulas)]
    lines += [
        "",
        "# Labels and units make the sentences read well, as in {label: sale price, unit: $1000}.",
        "columns:",
    ]
    return "\n".join([*lines, *_column_lines(dataset.columns), ""])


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
