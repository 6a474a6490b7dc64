"""The facts of the data's reading, and their description."""

from collections.abc import Sequence

import numpy as np

from reportgen.analysis.fitting.fitted import Fitted
from reportgen.analysis.preparing.overview import MOST_DESCRIBED, MOST_HISTOGRAMS, Overview
from reportgen.analysis.preparing.planning import Plan
from reportgen.analysis.preparing.sampling import MOST_POINTS
from reportgen.result.data import (
    ColumnSummary,
    Correlation,
    Correlations,
    DataFacts,
    Description,
    Histogram,
    ScatterMatrix,
)

_MOST_IN_MATRIX = 4
_MOST_IN_MAP = 24
_LARGEST_INTEGER = 2**63  # pandas reads a column with a larger one as text


def data_facts(plan: Plan, models: Sequence[Fitted], passing: int, checksum: str) -> DataFacts:
    """`passing` is how many rows pass the filter."""
    source, table, dataset = plan.source, plan.table, plan.dataset
    dropped = sum(len(aside.rows) for aside in dataset.aside if aside.reason == "dropped")
    ranges = [model.census.of(name) for model in models for name in model.plan.selection.needed]
    are_small = all(max(-values.low, values.high) < _LARGEST_INTEGER for values in ranges)
    return DataFacts(
        name=source.name,
        file_names=tuple(path.name for path in source.paths),
        bundled=source.bundled,
        sheet=table.sheet,
        checksum=checksum,
        rows=dataset.rows,
        width=len(table.names) - bool(table.r_names),
        columns=dataset.columns,
        used=tuple(dict.fromkeys(name for model in plan.models for name in model.selection.columns)),
        title_rows=table.title_rows,
        unit_rows=table.unit_rows,
        aside=dataset.aside,
        merged=table.merged,
        left_out_of_dot=tuple({c.name: c for model in plan.models for c in model.left_out_of_dot}.values()),
        filter=plan.filter,
        filtered_out=dataset.rows - dropped - passing,
        is_plain=table.is_plain and len(source.paths) == 1 and not dataset.aside and are_small,
    )


def description(overview: Overview) -> Description:
    """A few columns get a scatter matrix; more get histograms and a map of correlations."""
    moments, varied = overview.moments, overview.varied
    described = list(moments.items())[:MOST_DESCRIBED]
    return Description(
        summaries=tuple(
            ColumnSummary(name, m.n, m.mean, m.sd, m.low, overview.median(name), m.high) for name, m in described
        ),
        numeric=len(moments),
        varied=len(varied),
        level_counts={name: dict(counts.most_common()) for name, counts in overview.level_counts.items()},
        histograms=tuple(
            Histogram(name, overview.histogram(name), moments[name].low, moments[name].high)
            for name in varied[:MOST_HISTOGRAMS]
        ),
        correlations=_correlations(overview),
        scatter_matrix=_scatter_matrix(overview) if 2 <= len(varied) <= _MOST_IN_MATRIX else None,
        coverage=overview.sample.coverage,
    )


def _correlations(overview: Overview) -> Correlations:
    names, matrix = overview.correlated, overview.correlations
    sizes = np.triu(np.nan_to_num(np.abs(matrix)), 1)
    if not sizes.any():
        return Correlations(tuple(names), matrix, len(names), None, None)

    def strongest(rows: slice) -> Correlation:
        first, second = divmod(int(sizes[rows].argmax()), len(names))
        return Correlation(names[rows][first], names[second], float(matrix[rows][first, second]))

    drawn = np.sort(np.argsort(-np.nan_to_num(np.abs(matrix[0])), kind="stable")[:_MOST_IN_MAP])
    among_others = strongest(slice(1, None)) if sizes[1:].any() else None
    shown = matrix[np.ix_(drawn, drawn)]
    return Correlations(tuple(names[i] for i in drawn), shown, len(names), strongest(slice(1)), among_others)


def _scatter_matrix(overview: Overview) -> ScatterMatrix:
    points = overview.sample.points(MOST_POINTS // (len(overview.varied) - 1))
    values, moments = overview.sample.frame.take(points.positions).values, overview.moments
    scaled = [(values[name] - moments[name].low) / (moments[name].high - moments[name].low) for name in overview.varied]
    return ScatterMatrix(np.array(scaled), points.coverage)
