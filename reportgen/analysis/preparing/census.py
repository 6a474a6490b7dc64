"""A pass before the fit: counts the rows, finds the levels and ranges, and refuses what cannot be fitted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from reportgen import limits
from reportgen.analysis.preparing.missing_codes import refuse_missing_codes
from reportgen.analysis.preparing.moments import Moments, value_counts
from reportgen.analysis.preparing.selection import LeftOut, Selection, priority
from reportgen.arrays import Array
from reportgen.data.column import Column
from reportgen.data.dataset import Dataset, Frame
from reportgen.errors import Problem, Refusal, quoted, refusal, suggestion
from reportgen.formula import expression as ex
from reportgen.formula.binding import is_categorical
from reportgen.formula.design import Design, Level
from reportgen.formula.expression import Call, Expression, Learnt, Name, evaluate
from reportgen.formula.transforms import TRANSFORMS, general_advice


@dataclass(frozen=True)
class Fault:
    """The rows in which an expression has no usable value."""

    count: int
    first_row: int
    first_input: float  # what the expression was given in that row

    @staticmethod
    def of(is_bad: Array, used: Frame, inputs: Array) -> "Fault":
        """From a mask over the used rows, which marks at least one."""
        first = is_bad.argmax()
        return Fault(int(is_bad.sum()), int(used.rows[first]), float(inputs[first]))

    def place(self, source: str) -> str:
        """The rows in words, given the name of the input."""
        more = f" and {self.count - 1:,} more" if self.count > 1 else ""
        return f"in row {self.first_row}{more}, where {source} is {self.first_input:g}"


@dataclass(frozen=True)
class Census:
    """What is known of a model's rows before it is fitted. `n` counts those that it uses."""

    n: int
    left_out: LeftOut
    moments: Mapping[Expression, Moments]  # of each column that is used, and of the response
    level_counts: Mapping[Expression, Counter[float]]
    signature: int  # equal for equal sets of rows
    undefined: Mapping[Expression, Fault]  # the parts of expressions that have no value, or too large a one
    negative_weights: Mapping[Expression, Fault]

    def merge(self, later: "Census") -> "Census":
        """The census of these rows and those of a later chunk."""
        levels = {variable: counts + later.level_counts[variable] for variable, counts in self.level_counts.items()}
        return Census(
            self.n + later.n,
            self.left_out + later.left_out,
            {key: moments + later.moments[key] for key, moments in self.moments.items()},
            _within_limit(levels),
            (self.signature + later.signature) % 2**64,
            _merge_faults(self.undefined, later.undefined),
            _merge_faults(self.negative_weights, later.negative_weights),
        )

    def of(self, column: str) -> Moments:
        """The moments of a column over the used rows."""
        return self.moments[Name(column)]

    @property
    def missing_by_column(self) -> dict[str, int]:
        """How many rows lack each column that some row lacks, the most first."""
        return dict(self.left_out.missing_in.most_common())


def _merge_faults(earlier: Mapping[Expression, Fault], later: Mapping[Expression, Fault]) -> dict[Expression, Fault]:
    faults = dict(earlier)
    for part, fault in later.items():
        faults[part] = replace(earlier[part], count=earlier[part].count + fault.count) if part in earlier else fault
    return faults


def take_census(dataset: Dataset, selection: Selection) -> tuple[Design, Census]:
    """A model's design, with the levels and parameters that its rows give, and the census of those rows."""
    formula = selection.formula
    learnt = _learn(dataset, selection)
    categorical = [variable for variable in formula.variables if is_categorical(variable, dataset.columns)]
    count = partial(_count, selection, learnt, categorical)
    census = reduce(Census.merge, dataset.map(selection.columns, count, "Checking the rows"))
    labels = {selection.cluster, *(inner.column for inner in map(_levels_from, categorical) if isinstance(inner, Name))}
    numeric = (name for name in selection.columns if dataset.columns[name].kind == "number")
    ranges = {name: census.of(name) for name in numeric if name not in labels}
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


def _levels_from(category: Expression) -> Expression:
    return ex.category_argument(category) or category


def _computed(selection: Selection) -> list[Expression]:
    """Every expression that the fit needs the values of."""
    formula = selection.formula
    return list(filter(None, (formula.response, *formula.variables, selection.weights)))


def argument_moments(calls: Sequence[Call], frame: Frame) -> list[Moments]:
    """The moments of each call's argument."""
    return [Moments.of(evaluate(call.argument, frame.values, {})) for call in calls]


def _chosen_moments(calls: Sequence[Call], selection: Selection, frame: Frame) -> list[Moments]:
    return argument_moments(calls, selection.chosen(frame, {})[0])


def as_learnt(calls: Sequence[Call], moments: Sequence[Moments]) -> Learnt:
    """What each call learns from the moments of its argument."""
    learnt = {}
    for call, found in zip(calls, moments, strict=True):
        if learn := TRANSFORMS[call.function].learn:
            learnt[call] = learn(found)
    return learnt


def _learn(dataset: Dataset, selection: Selection) -> Learnt:
    if not (calls := ex.learning_calls(*_computed(selection))):
        return {}
    chunks = dataset.map(selection.columns, partial(_chosen_moments, calls, selection), "Finding the means")
    return as_learnt(calls, [sum(parts, Moments()) for parts in zip(*chunks, strict=True)])


def _count(selection: Selection, learnt: Learnt, categorical: list[Expression], frame: Frame) -> Census:
    used, left_out = selection.sift(frame, learnt)
    formula = selection.formula
    undefined, negative_weights = {}, {}
    for root in _computed(selection):
        if found := _innermost_fault(root, used, learnt):
            part, fault = found
            undefined[part] = fault
        elif root is selection.weights:
            weights = evaluate(root, used.values, learnt)
            if (weights < 0).any():
                negative_weights[root] = Fault.of(weights < 0, used, weights)
    measured = {*map(Name, selection.columns), formula.response, selection.weights or formula.response}
    return Census(
        len(used),
        left_out,
        {key: Moments.of(evaluate(key, used.values, learnt)) for key in measured},
        _within_limit({variable: value_counts(evaluate(variable, used.values, learnt)) for variable in categorical}),
        int((priority(used.rows, 0) * 2**53).astype(np.uint64).sum()),
        undefined,
        negative_weights,
    )


def _innermost_fault(root: Expression, used: Frame, learnt: Learnt) -> tuple[Expression, Fault] | None:
    """The part that is to blame, if an expression has no usable value in some rows."""

    def value(part: Expression) -> Array:
        return np.broadcast_to(evaluate(part, used.values, learnt), len(used))

    if isinstance(root, Name) or (np.abs(value(root)) <= limits.LARGEST_VALUE).all():
        return None
    for part in ex.walk(root):
        is_bad = ~np.isfinite(value(part))
        if part is root:
            is_bad |= np.abs(value(part)) > limits.LARGEST_VALUE
        if is_bad.any():
            return part, Fault.of(is_bad, used, value(_input_of(part)))
    return None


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
    for part, fault in census.undefined.items():
        source, transform = ex.spell(_input_of(part)), ex.transform_of(part)
        advice = transform.advice if transform else general_advice
        what = f"{ex.spell(part)} is undefined or too large {fault.place(source)}."
        problems.append(Problem(what, advice(source, fault.first_input)))
    for weights, fault in census.negative_weights.items():
        what = f"The weight is negative {fault.place(ex.spell(weights))}."
        problems.append(Problem(what, "Weights must be zero or more."))
    if problems:
        raise Refusal(*problems)


def _why_dropped(census: Census) -> str:
    reasons = [f"{count:,} lack {quoted(name)}" for name, count in list(census.missing_by_column.items())[:5]]
    if census.left_out.filter:
        reasons.append(f"{census.left_out.filter:,} fail the filter")
    if census.left_out.dropped:
        reasons.append(f"{census.left_out.dropped:,} are in the model's `drop_rows`")
    if census.left_out.own_filter:
        reasons.append(f"{census.left_out.own_filter:,} fail the model's filter")
    if census.left_out.weight:
        reasons.append(f"{census.left_out.weight:,} have weight zero")
    return f" Of the rows in the data, {', '.join(reasons)}." if reasons else ""


def levels_of(variable: Expression, counts: Counter[float], columns: Mapping[str, Column]) -> tuple[Level, ...]:
    """The levels that occur, the reference first. A single level is refused."""
    inner = _levels_from(variable)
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
        levels.remove(reference)
        levels.insert(0, reference)
    return tuple(levels)
