"""The rows on which explanations are tried, and all the symptoms of a trial there."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.analysis.explaining import dependence, symptoms
from reportgen.analysis.explaining.symptoms import EVIDENCE, Seen
from reportgen.analysis.explaining.trial import HeldRows, Trial
from reportgen.analysis.fitting.fitted import Fitted
from reportgen.data.dataset import Dataset, Frame
from reportgen.data.glimpse import MOST_ROWS, Glimpse
from reportgen.formula.expression import evaluate
from reportgen.formula.terms import Formula
from reportgen.regression.distributions import t_p_value
from reportgen.regression.outliers import Geometry
from reportgen.regression.residuals import measure
from reportgen.result.causes import InfluentialRows, Symptom, UnusualRows

SEARCHED_ROWS = 5_000
_HEAD_WORK = 2e7  # rows times squared coefficients
_MOST_SUSPECTS = 30

Symptoms = dict[Symptom, Seen]


@dataclass(frozen=True, eq=False)
class Bench:
    """A model's rows: all of them if they are few, or else a random sample, and the first ones for their neighbours."""

    fitted: Fitted
    dataset: Dataset
    glimpse: Glimpse

    @property
    def size(self) -> int:
        return max(SEARCHED_ROWS, 10 * self.fitted.fit.rank)

    @property
    def is_whole(self) -> bool:
        return self.fitted.fit.n <= self.size and not self.fitted.is_sampled

    @cached_property
    def base(self) -> Trial:
        """The model itself. A sample leaves out the odd rows, which are judged against all the others."""
        if self.is_whole:
            return self._trial(self._with_other_columns(self.fitted.kept))
        points = self.fitted.sample.points(self.size)
        return self._trial(self.fitted.kept.take(points.positions[: points.random])).without(self._odd_numbers)

    @cached_property
    def head(self) -> Trial:
        """The model on its first rows, with the file's other columns."""
        if self.is_whole:
            return self.base
        fitted, count = self.fitted, int(np.searchsorted(self.dataset.offsets, MOST_ROWS))
        first = replace(self.dataset, chunks=self.dataset.chunks[:count])
        selection = fitted.plan.selection
        frame = Frame.join(list(first.map(selection.columns, _same, "Looking for groups")))
        frame = selection.rows(frame.take(frame.rows <= MOST_ROWS), fitted.design.learnt)
        frame = frame.take(slice(max(self.size, int(_HEAD_WORK / fitted.fit.rank**2))))
        if len(frame) < 2 * fitted.fit.width:
            return self.base
        return self._trial(self._with_other_columns(frame)).without(self._odd_numbers)

    def _with_other_columns(self, frame: Frame) -> Frame:
        values = self.glimpse.values if frame.rows.max() <= MOST_ROWS else {}
        return Frame({name: column[frame.rows - 1] for name, column in values.items()} | dict(frame.values), frame.rows)

    def _trial(self, frame: Frame) -> Trial:
        design, weights = self.fitted.design, self.fitted.plan.selection.weights
        columns = {**self.glimpse.columns, **{n: self.fitted.columns[n] for n in self.fitted.plan.selection.columns}}
        return Trial(design, frame, evaluate(weights, frame.values, design.learnt) if weights else None, columns)

    @cached_property
    def structure(self) -> tuple[list[dependence.Grouping], list[dependence.Timeline]]:
        """The head's possible groups and times."""
        return dependence.structure_of(self.head, set(self.fitted.plan.selection.needed))

    @cached_property
    def _points(self) -> tuple[Geometry, np.ndarray]:
        """Some random rows and the most unusual ones, in the fit to all rows; and their numbers."""
        fitted = self.fitted
        sizes = (np.abs(fitted.measures.residuals), fitted.measures.leverage)
        count = min(_MOST_SUSPECTS, len(fitted.kept) - 1)
        extremes = [np.argpartition(-size, count)[:count] for size in sizes]
        positions = np.unique(np.concatenate([fitted.sample.points(self.size).positions, *extremes]))
        system = fitted.system.take(positions)
        measures, basis = measure(fitted.fit, system, fitted.kept.rows[positions])
        return Geometry.of(fitted.fit, measures, basis * system.root_weights[:, None]), measures.rows

    @cached_property
    def odd_among_all(self) -> Seen | None:
        """Where the base is a sample, the odd rows of the whole fit."""
        return None if self.is_whole else symptoms.odd_rows(*self._points, _slope_names(self.fitted))

    @property
    def _odd_numbers(self) -> tuple[int, ...]:
        facts = self.odd_among_all and self.odd_among_all.facts
        return facts.rows if isinstance(facts, InfluentialRows | UnusualRows) else ()

    @property
    def has_more_odd_rows(self) -> bool:
        """Whether the whole fit without its odd rows has others."""
        geometry, numbers = self._points
        clean = geometry.without(np.flatnonzero(np.isin(numbers, self._odd_numbers)))
        return not clean or bool(symptoms.odd_rows(clean, numbers, _slope_names(self.fitted)))

    @cached_property
    def present(self) -> Symptoms:
        """The model's own symptoms."""
        return self.symptoms_of(self.base)

    def suits_the_odd_rows(self, formula: Formula) -> bool:
        """Whether the whole fit's odd rows are in line with the sample under another formula."""
        odd = self.fitted.kept.take(np.isin(self.fitted.kept.rows, self._odd_numbers))
        if not set(formula.predictors) <= set(odd.values):
            return False
        trial = self._trial(Frame.join([odd, self.base.frame])).with_formula(formula)
        clean = trial.geometry.without(np.arange(len(odd)))
        return bool(
            clean and t_p_value(np.abs(clean.scores[: len(odd)]).max(), clean.df) * self.fitted.fit.n > EVIDENCE
        )

    def symptoms_of(self, trial: Trial) -> Symptoms:
        """What a trial's residuals show, the worse first."""
        if not trial.has_scatter:
            return {}
        rows = symptoms.odd_rows(trial.geometry, trial.frame.rows, _slope_names(trial)) if self.is_whole else None
        evidence = symptoms.evidence_needed(trial)
        bend = symptoms.bend(trial, evidence)
        found: dict[Symptom, Seen | None] = {"rows": rows, "code": symptoms.codes(trial), "bend": bend}
        found |= self._dependence(trial)
        found |= {"spread": symptoms.spread(trial, bool(bend), evidence), "tails": symptoms.tails(trial, evidence)}
        if self.fitted.scale.is_probability:  # residuals on two lines are neither normal nor a sign of odd rows
            found |= {"rows": None, "tails": None}
        return {kind: seen for kind, seen in found.items() if seen}

    def _dependence(self, trial: Trial) -> dict[Symptom, Seen | None]:
        groupings, timelines = self.structure
        if self.fitted.error_kind == "cluster" or not (groupings or timelines):
            return {}
        if not self.is_whole:
            trial = self.head if trial is self.base else self.head.with_formula(trial.formula)
        elif trial.frame is not self.base.frame:
            groupings, timelines = dependence.structure_of(trial, set(self.fitted.plan.selection.needed))
        if not trial.has_scatter:
            return {}
        groupings = [grouping for grouping in groupings if grouping.column not in trial.formula.predictors]
        timelines = [line for line in timelines if not (line.is_sorted and self.fitted.error_kind == "newey_west")]
        return {"groups": dependence.groups(trial, groupings), "time": dependence.time(trial, timelines)}

    def held(self, trial: Trial) -> Dataset:
        """A trial's rows as a data set."""
        return HeldRows(trial.columns, (), (0, len(trial.frame)), [trial.frame], self.dataset.runner)


def _same(frame: Frame) -> Frame:
    return frame


def _slope_names(model: Trial | Fitted) -> list[str]:
    return [model.design.names[position] for position in model.fit.slopes]
