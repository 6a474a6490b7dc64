"""A pass before the fit: counts the rows, finds the levels and ranges, and refuses what cannot be fitted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce

import numpy as np

from reportgen import limits
from reportgen.analysis.preparing.missing_codes import refuse_missing_codes
from reportgen.analysis.preparing.moments import Moments, value_counts
from reportgen.analysis.preparing.selection import Selection, filtered, priority
from reportgen.arrays import Array
from reportgen.data.column import Column
from reportgen.data.dataset import Dataset, Frame
from reportgen.errors import Problem, Refusal, quoted, refusal, suggestion
from reportgen.formula import expression as ex
from reportgen.formula.binding import is_categorical
from reportgen.formula.design import Design, Level
from reportgen.formula.expression import Call, Expression, Learnt, Name, evaluate


@dataclass(frozen=True)
class Census:
    n: int
    left_out: Counter[str | tuple[str]]
    moments: Mapping[Expression, Moments]  # of each column that is used, and of the response
    level_counts: Mapping[Expression, Counter[float]]
    signature: int  # equal for equal sets of rows
    faults: Mapping[Expression, tuple[int, int, float]] = field(default_factory=dict)  # count, first row, its input

    def merge(self, later: "Census") -> "Census":
        faults = dict(self.faults)
        for part, (count, row, value) in later.faults.items():
            faults[part] = (count + faults[part][0], *faults[part][1:]) if part in faults else (count, row, value)
        levels = {variable: counts + later.level_counts[variable] for variable, counts in self.level_counts.items()}
        return Census(
            self.n + later.n,
            self.left_out + later.left_out,
            {key: moments + later.moments[key] for key, moments in self.moments.items()},
            _within_limit(levels),
            (self.signature + later.signature) % 2**64,
            faults,
        )

    def of(self, column: str) -> Moments:
        return self.moments[Name(column)]

    @property
    def missing_by_column(self) -> dict[str, int]:
        return {key[0]: count for key, count in self.left_out.most_common() if isinstance(key, tuple)}


def take_census(dataset: Dataset, selection: Selection) -> tuple[Design, Census]:
    formula = selection.formula
    learnt = _learn(dataset, selection)
    categorical = [variable for variable in formula.variables if is_categorical(variable, dataset.columns)]
    count = partial(_count, selection, learnt, categorical)
    census = reduce(Census.merge, dataset.map(selection.columns, count, "Checking the rows"))
    measured = [
        name for name in selection.columns if dataset.columns[name].kind == "number" and name != selection.cluster
    ]
    ranges = {name: census.of(name) for name in measured if Call("factor", Name(name)) not in categorical}
    refuse_missing_codes(dataset, ranges, partial(selection.rows, learnt=learnt), selection.columns)
    _refuse_faults(census, selection)
    levels = {variable: levels_of(variable, census.level_counts[variable], dataset.columns) for variable in categorical}
    design = Design(formula, levels, learnt)
    if census.n < len(design.coefficients):
        what = f"The model has {len(design.coefficients)} coefficients but only {census.n} rows to fit them."
        raise refusal(what + _why_dropped(census), "Use fewer terms, or more data.")
    response = census.moments[formula.response]
    if response.low == response.high:
        what = f"The response {quoted(ex.spell(formula.response))} is {response.low:g} in every row that is used."
        raise refusal(what + _why_dropped(census), "There is no variation to explain: check the column and the filter.")
    return design, census


def _learning_calls(selection: Selection) -> list[Call]:
    roots = (selection.formula.response, *selection.formula.variables, selection.weights)
    parts = (part for root in roots if root for part in ex.walk(root))
    return list(dict.fromkeys(part for part in parts if isinstance(part, Call) and part.function in ex.LEARNING))


def argument_moments(calls: Sequence[Call], condition: Expression | None, frame: Frame) -> list[Moments]:
    """Of what each call of center() or scale() is given, in the rows that meet the condition."""
    values = filtered(frame, condition, {}).values
    return [Moments.of(evaluate(call.argument, values, {})) for call in calls]


def as_learnt(calls: Sequence[Call], moments: Sequence[Moments]) -> Learnt:
    """The centre and the divisor of each call."""
    pairs = zip(calls, moments, strict=True)
    return {call: (found.mean, (found.sd or 1.0) if call.function == "scale" else 1.0) for call, found in pairs}


def _learn(dataset: Dataset, selection: Selection) -> Learnt:
    if not (calls := _learning_calls(selection)):
        return {}
    chunks = dataset.map(selection.columns, partial(argument_moments, calls, selection.filter), "Finding the means")
    return as_learnt(calls, [sum(parts, Moments()) for parts in zip(*chunks, strict=True)])


def _count(selection: Selection, learnt: Learnt, categorical: list[Expression], frame: Frame) -> Census:
    left_out: Counter[str | tuple[str]] = Counter()
    used = selection.rows(frame, learnt, left_out)
    formula = selection.formula
    faults = {}
    for root in (formula.response, *formula.variables, selection.weights):
        for part, bad, inputs in _faults(root, root is selection.weights, used, learnt) if root else ():
            faults[part] = (int(bad.sum()), int(used.rows[bad.argmax()]), float(inputs[bad.argmax()]))
            break
    measured = {*map(Name, selection.columns), formula.response, selection.weights or formula.response}
    return Census(
        len(used),
        left_out,
        {key: Moments.of(evaluate(key, used.values, learnt)) for key in measured},
        _within_limit({variable: value_counts(evaluate(variable, used.values, learnt)) for variable in categorical}),
        int((priority(used.rows, 0) * 2**53).astype(np.uint64).sum()),
        faults,
    )


def _faults(
    root: Expression, is_weight: bool, used: Frame, learnt: Learnt
) -> Iterator[tuple[Expression, Array, Array]]:
    """The parts that have no usable value in some rows, innermost first, with those rows and the parts' inputs."""

    def value(part: Expression) -> Array:
        return np.broadcast_to(evaluate(part, used.values, learnt), len(used))

    if not isinstance(root, Name) and not (np.abs(value(root)) <= limits.LARGEST_VALUE).all():
        for part in ex.walk(root):
            if (
                bad := ~np.isfinite(value(part)) | ((part is root) & (np.abs(value(part)) > limits.LARGEST_VALUE))
            ).any():
                yield part, bad, value(_input_of(part))
    if is_weight and (bad := value(root) < 0).any():
        yield Call("weights", root), bad, value(root)


def _input_of(part: Expression) -> Expression:
    if isinstance(part, ex.Binary):
        return part.right if part.operator == "/" else part.left
    return part.argument if isinstance(part, Call) else part


def _within_limit(counts: dict[Expression, Counter[float]]) -> dict[Expression, Counter[float]]:
    for variable, levels in counts.items():
        limits.enforce(len(levels), limits.LEVELS, f"levels in {quoted(ex.spell(variable))}", "Use it as a number.")
    return counts


def _refuse_faults(census: Census, selection: Selection) -> None:
    if not census.n:
        raise refusal("No rows are left to fit." + _why_dropped(census), "Check the filter and the columns.")
    problems = []
    for part, (count, row, value) in census.faults.items():
        source = ex.spell(_input_of(part))
        rows = f"in row {row}" + (f" and {count - 1:,} more" if count > 1 else "") + f", where {source} is {value:g}"
        if part == Call("weights", selection.weights or part):
            problems.append(Problem(f"The weight is negative {rows}.", "Weights must be zero or more."))
            continue
        is_log = isinstance(part, Call) and part.function.startswith("log")
        fix = f"Leave such rows out with `filter: {source} > 0`" + (f", or use log1p({source})." if value == 0 else ".")
        fix = fix if is_log else "Leave such rows out with a `filter`, or change the term or its unit."
        problems.append(Problem(f"{ex.spell(part)} is undefined or too large {rows}.", fix))
    if problems:
        raise Refusal(*problems)


def _why_dropped(census: Census) -> str:
    reasons = [f"{count:,} lack {quoted(name)}" for name, count in list(census.missing_by_column.items())[:5]]
    reasons += [f"{census.left_out['filter']:,} fail the filter"] * bool(census.left_out["filter"])
    reasons += [f"{census.left_out['weight']:,} have weight zero"] * bool(census.left_out["weight"])
    return f" Of the rows in the data, {', '.join(reasons)}." if reasons else ""


def levels_of(variable: Expression, counts: Counter[float], columns: Mapping[str, Column]) -> tuple[Level, ...]:
    """The levels that occur, the reference first. A single level is refused."""
    inner = variable.argument if isinstance(variable, Call) else variable
    column = columns[inner.column] if isinstance(inner, Name) else None
    levels = [Level(value, column.show(value) if column else f"{value:.15g}") for value in sorted(counts)]
    name = quoted(ex.variable_name(variable))
    if len(levels) < 2:
        raise refusal(f"{name} is {quoted(levels[0].label)} in every row that is used.", "Remove it from the formula.")
    if column and column.reference is not None:
        wanted = column.level_key(column.reference)
        reference = next((level for level in levels if column.level_key(level.label) == wanted), None)
        if not reference:
            fix = suggestion(column.reference, [level.label for level in levels], "levels")
            raise refusal(f"The reference level {quoted(column.reference)} is not in the rows that use {name}.", fix)
        levels.sort(key=lambda level: level != reference)
    return tuple(levels)
