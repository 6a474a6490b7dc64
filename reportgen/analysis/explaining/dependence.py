"""Whether rows are alike within a column outside the model, or alike to their neighbours in time."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.explaining.symptoms import (
    EVIDENCE,
    Seen,
    is_named_like_a_code,
    is_named_like_a_time,
    is_named_like_a_unit,
)
from reportgen.analysis.explaining.trial import Trial
from reportgen.arrays import Array
from reportgen.data.column import Column
from reportgen.formula.expression import columns_in
from reportgen.regression.distributions import f_test, t_p_value
from reportgen.result import causes as c

_EVIDENCE_FOR_GROUPS = 0.025  # a miss spoils every p-value, while the remedy for a false alarm costs little
_ENOUGH_DF = 20  # with fewer, the other checks raise false alarms enough
_LEAST_WITHIN = 0.05  # correlations
_LEAST_SERIAL = 0.2
_FEWEST_GROUPS = 5  # fewer are the levels of an omitted predictor, unless the name says otherwise


@dataclass(frozen=True)
class Grouping:
    """A column that puts the rows in groups."""

    column: str
    labels: Array  # from 0
    sizes: Array


@dataclass(frozen=True)
class Timeline:
    """A column that puts the rows in order of time."""

    column: str
    order: Array
    is_sorted: bool


def structure_of(trial: Trial, in_model: set[str]) -> tuple[list[Grouping], list[Timeline]]:
    """The columns of the trial's rows that may be groups, and those that may be times."""
    groupings, timelines = [], []
    for name, values in trial.frame.values.items():
        column = trial.columns[name]
        is_time = name not in columns_in(trial.formula.response) and _is_time(column, values)
        may_group = name not in in_model and (column.kind != "number" or not (column.unit or np.any(values[:500] % 1)))
        if not (is_time or may_group) or np.isnan(values).any():
            continue
        distinct, labels, sizes = np.unique(values, return_inverse=True, return_counts=True)
        if is_time and len(distinct) >= 0.9 * len(values):
            steps = np.diff(values)
            is_sorted = bool((steps >= 0).all() or (steps <= 0).all())
            timelines.append(Timeline(name, np.argsort(labels, kind="stable"), is_sorted))
        elif may_group and len(distinct) <= 0.6 * len(values) and _are_groups(column, distinct, sizes, is_time):
            groupings.append(Grouping(name, labels, sizes))
    return groupings, timelines


def _is_time(column: Column, values: Array) -> bool:
    if column.kind != "number":
        return column.kind == "date"
    steps = np.diff(values[:500])
    is_even = bool(len(steps)) and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.05)
    # “Time” and “day” also name durations, which are not evenly spaced or whole.
    return is_named_like_a_time(column.name) and (is_even or not np.any(values[:500] % 1))


def _are_groups(column: Column, distinct: Array, sizes: Array, is_time: bool) -> bool:
    if is_named_like_a_unit(column.name):
        return len(distinct) >= 3
    if column.kind != "number" or is_time or is_named_like_a_code(column.name):
        return len(distinct) >= _FEWEST_GROUPS
    # A number that counts the groups off from one, and gives them much the same size, is no measurement.
    is_counted_off = distinct[0] == 1 and distinct[-1] <= 1.1 * len(distinct) and sizes.max() <= 1.5 * np.median(sizes)
    return bool(len(distinct) >= _FEWEST_GROUPS and is_counted_off)


def groups(trial: Trial, groupings: list[Grouping]) -> Seen | None:
    """The grouping that most clearly accounts for some of the residuals."""
    found = [seen for grouping in groupings if (seen := _within(trial, grouping, len(groupings)))]
    return min(found, key=lambda seen: seen.p_value, default=None)


def _within(trial: Trial, grouping: Grouping, tries: int) -> Seen | None:
    """The F test of adding the column as a category, by taking each group's mean out of everything."""
    labels, count, n, roots = grouping.labels, len(grouping.sizes), trial.fit.n, trial.system.root_weights
    weights = np.bincount(labels, roots**2)
    sums = np.array([np.bincount(labels, roots * column) for column in (*trial.q.T, trial.measures.residuals)])
    between = (sums / weights) @ sums.T
    eigenvalues, vectors = np.linalg.eigh(np.eye(trial.fit.rank) - between[:-1, :-1])
    varies = eigenvalues > 1e-9
    gain = float(between[-1, -1] + np.sum((between[-1, :-1] @ vectors[:, varies]) ** 2 / eigenvalues[varies]))
    df, rest = count + int(varies.sum()) - trial.fit.rank, n - count - int(varies.sum())
    if df < 2 or rest < 2:
        return None
    ratio = gain / df / max((trial.fit.rss - gain) / rest, 1e-300)
    correlation = (ratio - 1) / (ratio - 1 + n / count)
    p_value = f_test(ratio, df, rest).p_value * tries
    is_clear = p_value < (_EVIDENCE_FOR_GROUPS if rest >= _ENOUGH_DF else EVIDENCE) and correlation >= _LEAST_WITHIN
    return Seen(c.GroupedRows(grouping.column, count, correlation), p_value) if is_clear else None


def time(trial: Trial, timelines: list[Timeline]) -> Seen | None:
    """The order in time in which neighbouring residuals are most alike, if they clearly are."""
    found = []
    for timeline in timelines:
        steps = np.diff(trial.measures.residuals[timeline.order])
        durbin_watson = float(steps @ steps / trial.fit.rss)
        correlation = 1 - durbin_watson / 2
        p_value = float(t_p_value(correlation * math.sqrt(trial.fit.n), 10**6)) / 2 * len(timelines)
        if correlation > _LEAST_SERIAL and p_value < EVIDENCE:
            found.append(Seen(c.SerialCorrelation(timeline.column, durbin_watson, timeline.is_sorted), p_value))
    return min(found, key=lambda seen: seen.p_value, default=None)


def redundancy(facts: c.Cause, rows: int) -> float:
    """How many dependent rows are worth one independent row."""
    if isinstance(facts, c.GroupedRows):
        return 1 + (rows / facts.groups - 1) * facts.correlation
    return 4 / max(facts.durbin_watson, 0.1) - 1 if isinstance(facts, c.SerialCorrelation) else 1.0
