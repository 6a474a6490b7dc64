"""Ties a spec to its data: parses every formula, reads the columns that they need, and checks their types."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reportgen import limits
from reportgen.analysis.preparing.selection import Selection
from reportgen.data.column import Column
from reportgen.data.dataset import Dataset
from reportgen.data.layout import Hints
from reportgen.data.loading import column_specs, load
from reportgen.data.row_names import RowFinder, name_column
from reportgen.data.rows import RowChoices
from reportgen.data.source import Source, read_table
from reportgen.data.table import RawTable
from reportgen.errors import Problems, Refusal, at, quoted, refusal
from reportgen.formula.arithmetic import parse_condition, parse_expression
from reportgen.formula.binding import bind, bind_formula
from reportgen.formula.expression import Expression, Name, columns_in
from reportgen.formula.names import Names, fold
from reportgen.formula.terms import Formula, parse_formula
from reportgen.spec.schema import DependentErrors, ModelSpec, Spec
from reportgen.workers import Runner


@dataclass(frozen=True)
class ModelPlan:
    """One model, parsed and bound to the data, with the columns that its `.` could not use."""

    name: str
    spec: ModelSpec
    selection: Selection
    left_out_of_dot: tuple[Column, ...] = ()


@dataclass(frozen=True)
class Plan:
    """A spec tied to its data: all that is needed to start fitting."""

    spec: Spec
    source: Source
    table: RawTable  # without its pieces
    dataset: Dataset
    finder: RowFinder
    filter: Expression | None
    models: tuple[ModelPlan, ...]
    single_predictors: tuple[Expression, ...]  # for each_predictor


def make_plan(spec: Spec, source: Source, runner: Runner, scratch: Path) -> Plan:
    """Reads the data that a spec needs and binds its models, or refuses with every problem at once."""
    formulas = " ".join(model.formula for model in spec.models)
    declared = {fold(name): column for name, column in spec.columns.items()}
    header = tuple(spec.header) if spec.header else None
    hints = Hints(header, formulas[: limits.SPEC_BYTES // 10], spec.sheet, spec.encoding, declared)
    table = read_table(source, hints, scratch)
    names = Names(table.names)
    problems = Problems()
    condition, drafts = None, []
    with problems.at():
        specs = column_specs(source, table, spec.columns)
    with problems.at("row_names"):
        finder = RowFinder(table, runner, name_column(table, spec.row_names))
    with problems.at("filter"):
        condition = parse_condition(spec.filter, names) if spec.filter else None
    for index, model in enumerate(spec.models):
        with problems.at("models", index):
            drafts.append(_parse(model, names, condition))
    problems.raise_any()

    named = {name for draft in drafts for name in draft.columns} | set(columns_in(condition))
    explores = spec.each_predictor and len(_single_predictors(drafts)) < 2
    reads_all = explores or any(draft.formula.has_dot for draft in drafts)
    unread = {*table.partial, finder.column}
    wanted = {name: specs[name] for name in table.names if name in named or (reads_all and name not in unread)}
    with at("drop_rows"):
        choices = RowChoices(finder.by_number(spec.drop_rows), spec.keep_rows, spec.filter or "")
    dataset = _without_names_in_dot(load(table, wanted, choices, runner, source.name), finder.column)
    with at("filter"):
        condition = _bound(condition, dataset)
    models: list[ModelPlan] = []
    for index, (model, draft) in enumerate(zip(spec.models, drafts, strict=True)):
        with problems.at("models", index):
            name = model.name or f"Model {index + 1}"
            if any(name == earlier.name for earlier in models):
                raise refusal(f"Two models are called {quoted(name)}.", "Give each its own name.")
            with at("filter"):
                own_filter = _bound(draft.own_filter, dataset)
            with at("drop_rows"):
                dropped = finder.observations(model.drop_rows, dataset)
            chosen = replace(draft, filter=condition, own_filter=own_filter, dropped=dropped)
            models.append(_bind(name, model, chosen, dataset, names))
    problems.raise_any()

    singles = _single_predictors([model.selection for model in models]) if spec.each_predictor else ()
    if explores:
        usable = [name for name in _dot_columns(models[0].selection, dataset) if not dataset.columns[name].problem]
        singles = tuple(Name(name) for name in usable if name not in columns_in(models[0].selection.formula.response))
    return Plan(spec, source, replace(table, pieces=()), dataset, finder, condition, tuple(models), singles)


def _without_names_in_dot(dataset: Dataset, name: str | None) -> Dataset:
    """The rows' names are read if a filter or a model needs them, and even then `.` must leave them out."""
    if name is None or name not in dataset.columns:
        return dataset
    return replace(dataset, columns={**dataset.columns, name: replace(dataset.columns[name], unusable="row names")})


def _parse(model: ModelSpec, names: Names, condition: Expression | None) -> Selection:
    formula = parse_formula(model.formula, names)
    with at("weights"):
        weights = parse_expression(model.weights, names) if model.weights else None
    with at("standard_errors"):
        errors = model.standard_errors
        cluster, lags = (errors.cluster, errors.newey_west) if isinstance(errors, DependentErrors) else (None, None)
        cluster = None if cluster is None else names.resolve(cluster)
    with at("filter"):
        own_filter = parse_condition(model.filter, names) if model.filter else None
    return Selection(formula, condition, weights, cluster, own_filter, lags=lags or 0)


def _bind(name: str, model: ModelSpec, draft: Selection, dataset: Dataset, names: Names) -> ModelPlan:
    formula: Formula = draft.formula
    left_out: list[Column] = []
    if formula.has_dot:
        usable = _dot_columns(draft, dataset)
        formula = parse_formula(model.formula, names, lambda: [names.resolve(column) for column in usable])
        used = {*usable, *replace(draft, formula=formula).columns}
        left_out = [column for column in dataset.columns.values() if column.name not in used]
    check_usable(dataset, replace(draft, formula=formula).columns)
    for predictor in formula.predictors:
        if dataset.columns[predictor].levels is None:
            fix = "A name or an identifier is not a predictor; for a measurement, set `type: number`."
            limits.enforce(limits.LEVELS + 1, limits.LEVELS, f"levels in {quoted(predictor)}", fix)
    with at("weights"):
        weights = _bound(draft.weights, dataset)
    selection = replace(draft, formula=bind_formula(formula, dataset.columns), weights=weights)
    return ModelPlan(name, model, selection, tuple(left_out))


def _bound(expression: Expression | None, dataset: Dataset) -> Expression | None:
    check_usable(dataset, columns_in(expression))
    return bind(expression, dataset.columns) if expression else None


def check_usable(dataset: Dataset, names: Sequence[str]) -> None:
    """Refuses those of these columns that could not be read."""
    problems = [problem for name in names if (problem := dataset.columns[name].problem)]
    if problems:
        raise Refusal(*problems)


def _dot_columns(draft: Selection, dataset: Dataset) -> list[str]:
    taken = {*columns_in(draft.weights), draft.cluster}
    columns = [column for column in dataset.columns.values() if column.name not in taken]
    usable = [column.name for column in columns if not column.unusable]
    if set(usable) <= set(columns_in(draft.formula.response)):
        # In a table of x = 1, 2, 3, … and y, the column that counts the rows is the predictor.
        counters = [c.name for c in columns if c.unusable == "row numbers" and not re.match(r"(?i)id$|row|obs", c.name)]
        return usable + counters
    return usable


def _single_predictors(selections: Sequence[Selection]) -> tuple[Expression, ...]:
    """Each predictor of the first model's response, in the form in which it first appears."""
    response = selections[0].formula.response
    variables = [v for s in selections if s.formula.response == response for v in s.formula.variables]
    first_forms: dict[tuple[str, ...], Expression] = {}
    for variable in variables:
        first_forms.setdefault(columns_in(variable), variable)
    return tuple(first_forms.values())
