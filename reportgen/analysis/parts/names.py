"""Looks up the names of the rows that the report shows, or that the terminal can offer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reportgen.analysis.preparing.planning import Plan
from reportgen.data.row_names import likely_name_column
from reportgen.result.model import Model
from reportgen.result.names import MOST_NAMED, RowNames

_MOST_OFFERED = 6


def shown_names(plan: Plan, models: Sequence[Model]) -> RowNames | None:
    """For the written files, if the spec or R has named the rows."""
    if not plan.finder.column:
        return None
    return RowNames(plan.finder.column, plan.finder.names(_shown(plan, models), plan.dataset))


def offered_names(plan: Plan, models: Sequence[Model]) -> RowNames | None:
    """For the terminal alone: where findings are about rows, and nothing was said of a column that could name them."""
    rows = list(dict.fromkeys(row for model in models for row in model.rows_in_findings))[:_MOST_OFFERED]
    if not rows or plan.finder.column or plan.spec.row_names:
        return None
    column = likely_name_column(plan.finder.table)
    cells = replace(plan.finder, column=column).cells(rows, plan.dataset)
    return RowNames(column, cells) if column and cells else None


def _shown(plan: Plan, models: Sequence[Model]) -> Iterator[int]:
    dropped = [aside.rows for aside in plan.dataset.aside if aside.reason == "dropped"]
    for rows in (*dropped, *(model.rows.dropped for model in models)):
        yield from rows.tolist() if len(rows) <= MOST_NAMED else ()
    for model in models:
        yield from (row for finding in model.findings for row in finding.rows[:MOST_NAMED])
        yield from (unusual.row for unusual in model.unusual_rows)
        yield from model.pictures.labelled
        if model.pictures.residuals:
            yield from model.pictures.residuals.influential
        if model.survival and model.survival.row:
            yield model.survival.row
