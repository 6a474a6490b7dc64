"""What a script in any language must do to reproduce the fits."""

import re
from collections.abc import Iterator

from reportgen.data.column import Column
from reportgen.formula.expression import Binary, Expression, Literal, Name, Number, columns_in, walk
from reportgen.result.model import Model
from reportgen.result.whole import Result
from reportgen.scripts.reading import reads_plainly
from reportgen.scripts.rows_file import FORMULA_START, Headers, as_cell, used_columns
from reportgen.scripts.text import identifiers, literal, numeral

# Matches the apostrophe that keeps a cell from being a formula; its group is the text that follows.
GUARD = f"^'({FORMULA_START})"


class Recipe:
    """The file to read, its columns with their names in the script, and the models to fit."""

    def __init__(self, result: Result, rows_file: str) -> None:
        self.models = result.models
        self.filter = result.data.filter
        self.numbers_rows = any(len(model.rows.dropped) for model in self.models)
        self.columns = {column.name: column for column in used_columns(result)}
        self.identifiers = identifiers(self.columns)
        # Only our own file has the rows' numbers: pandas and R count a row of empty cells, and we do not.
        self.reads_own_file = reads_plainly(result) and not self.numbers_rows
        self.file = result.data.file_names[0] if self.reads_own_file else rows_file
        self.headers = {name: name for name in self.columns} if self.reads_own_file else Headers.of(result).data

    @property
    def renames(self) -> bool:
        """Whether some column has another name in the script than in the file."""
        return self.headers != self.identifiers

    @property
    def text_headers(self) -> list[str]:
        """Of the columns that must be read as text, whatever their levels look like."""
        return [self.headers[name] for name, column in self.columns.items() if column.is_category]

    @property
    def guarded(self) -> list[str]:
        """The identifiers of the columns in which some level has an apostrophe before it."""
        if self.reads_own_file:
            return []
        columns = self.columns.values()
        return [self.identifiers[c.name] for c in columns if any(as_cell(level) != level for level in c.levels or ())]

    @property
    def dates(self) -> dict[str, Column]:
        """By identifier."""
        return {self.identifiers[name]: column for name, column in self.columns.items() if column.kind == "date"}

    @property
    def in_arithmetic(self) -> list[str]:
        """The identifiers of the columns that would overflow if they were read as integers."""
        parts = (part for expression in self._expressions() for part in walk(expression))
        names = columns_in(*filter(_may_overflow, parts))
        return [self.identifiers[name] for name in names if self.columns[name].kind == "number"]

    def _expressions(self) -> Iterator[Expression]:
        for model in self.models:
            formula, filters = model.formula, (self.filter, model.rows.filter)
            yield from filter(None, (formula.response, *formula.variables, model.weights, *filters))

    def value(self, name: str, typed: Literal) -> str:
        """One value of a column, as code."""
        column = self.columns[name]
        if column.levels is None:
            return literal(as_cell(column.level_key(typed.text)))
        return literal(column.show(typed.value)) if column.levels else numeral(typed.value)

    def needed(self, model: Model) -> list[str]:
        """The identifiers of the columns in which a missing value drops a row; none if no row lacks one."""
        names = model.rows.needed if model.rows.missing else ()
        return [self.identifiers[name] for name in names]

    def level_orders(self, model: Model) -> dict[str, list[str]]:
        """By identifier, the levels of each category that a language might put in another order."""
        labels = {
            self.identifiers[variable.column]: [level.label for level in levels]
            for variable, levels in model.design.levels.items()
            if isinstance(variable, Name)
        }
        return {identifier: own for identifier, own in labels.items() if not _is_sorted_in_any_locale(own)}


def _may_overflow(part: Expression) -> bool:
    match part:
        case Binary("*" | "^", _, _):
            return True
        case Binary("+" | "-", left, right):
            return not isinstance(left, Number) and not isinstance(right, Number)
    return False


def _is_sorted_in_any_locale(labels: list[str]) -> bool:
    """R sorts by the locale, which may ignore case and spaces, and has its own order for other signs."""
    folded = [label.casefold() for label in labels]
    orders = (labels, folded, [label.replace(" ", "") for label in folded])
    return all(re.fullmatch("[A-Za-z0-9 ]+", label) for label in labels) and all(
        order == sorted(set(order)) for order in orders
    )
