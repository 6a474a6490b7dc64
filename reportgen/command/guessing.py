"""The models that `reportgen init` starts a spec with."""

import re

import numpy as np

from reportgen.arrays import Array, Values
from reportgen.data.column import Column
from reportgen.data.dataset import Dataset
from reportgen.errors import refusal
from reportgen.formula.arithmetic import parse_expression
from reportgen.formula.binding import bind_formula
from reportgen.formula.expression import columns_in
from reportgen.formula.names import Names, fold
from reportgen.formula.terms import parse_formula
from reportgen.wording.vocabulary import typed

_LIKELY_RESPONSE = re.compile(
    r"\b(y|target|response|outcome|(sale ?)?price|sales|profit|salary|wage|charges|score|mpg)\b"
)
_IDENTIFIER = re.compile(
    r"\b(id|index|no|nr|number|zip|zipcode|postcode|code|key|phone|fips|rownames)$|^(id|obs|row|case)\b"
)
_SETTING = re.compile(r"\b(year|yr|month|day|week|quarter|hour|lat|latitude|lon|long|longitude|rank)\b")
_MOST_PREDICTORS = 6
_MOST_MISSING = 0.1


def guess_formulas(dataset: Dataset, first_rows: Values, model: str, names: Names) -> list[str]:
    """The formulas for a new spec. `model` is a formula, which is only checked, or a response, or empty."""
    if "~" in model:
        parse_formula(model, names)
        return [model]
    columns = list(dataset.columns.values())
    response = typed(names.resolve(model)) if model in names else model or _response(columns, first_rows)
    taken = columns_in(parse_expression(response, names))
    if all(name in dataset.columns for name in taken):
        bind_formula(parse_formula(f"{response} ~ 1", names), dataset.columns)
    # A column such as log_price or price_per_m2 is the response in another form.
    others = [c for c in columns if not any(c.name == t or (len(t) > 3 and fold(t) in fold(c.name)) for t in taken)]
    usable = [column for column in others if not column.problem and column.unusable in (None, "row numbers")]
    measured = [column for column in usable if not _is_identifier(column, first_rows[column.name])]
    predictors = [typed(column.name) for column in _predictors(measured or usable[:1], dataset.rows)]
    return [f"{response} ~ {' + '.join(chosen) or 1}" for chosen in (predictors[:1], predictors)]


def _words(name: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", name).casefold().split())


def _is_identifier(column: Column, values: Array) -> bool:
    if column.kind != "number" or np.nansum(values % 1):
        return False
    # Whole numbers that never repeat, and that count up or are long and all of one length.
    known = np.sort(values[~np.isnan(values)])
    is_unique = len(known) >= 10 and bool(np.diff(known).all())
    is_serial = is_unique and (np.median(np.diff(known)) == 1 or 1e6 < known[-1] < 1.2 * known[0])
    return is_serial or column.unusable == "row numbers" or bool(_IDENTIFIER.search(_words(column.name)))


def _response(columns: list[Column], first_rows: Values) -> str:
    """The best column of numbers or, failing that, one level of a category."""

    def merit(column: Column) -> tuple[bool, ...]:
        values, words = first_rows[column.name], _words(column.name)
        distinct = len(np.unique(values[~np.isnan(values)]))
        is_measured = not _is_identifier(column, values) and not column.unusable
        is_outcome, is_full = bool(_LIKELY_RESPONSE.search(words)), np.isnan(values).mean() < 0.3
        is_free = not _SETTING.search(words)
        return is_measured, not column.problem, distinct > 2, is_outcome, is_free, bool(is_full), distinct > 10

    varied = [column for column in columns if column.unusable not in ("empty", "constant", "many values")]
    if numbers := [column for column in varied if not column.is_category]:
        return typed(max(reversed(numbers), key=lambda column: (column.kind == "number", *merit(column))).name)
    for column in reversed(varied):
        if level := next((level for level in reversed(column.levels or ()) if '"' not in level), None):
            return f'I({typed(column.name)} == "{level}")'
    raise refusal("No column holds values that vary, so there is nothing to predict.")


def _predictors(candidates: list[Column], rows: int) -> list[Column]:
    """A few with almost no gaps, numbers first, and few enough coefficients for the rows."""
    chosen: list[Column] = []
    room, most_missing = max(1, rows // 4), _MOST_MISSING * rows
    for column in sorted(candidates, key=lambda column: (column.missing_cells > most_missing, column.kind != "number")):
        size = max(1, len(column.levels or ()) - 1)
        if size <= room and len(chosen) < _MOST_PREDICTORS and (not chosen or column.missing_cells <= most_missing):
            chosen.append(column)
            room -= size
    return chosen
