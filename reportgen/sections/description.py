"""The descriptive tables and pictures of the data section."""

import numpy as np

from reportgen.analysis.preparing.overview import MOST_DESCRIBED, MOST_HISTOGRAMS, Overview
from reportgen.analysis.preparing.sampling import MOST_POINTS
from reportgen.arrays import Array
from reportgen.document import Block, Figure, Panel, Paragraph, Table, code, italic, plain, reference
from reportgen.figures import data_plots
from reportgen.figures.data_plots import Distribution
from reportgen.figures.style import FULL_WIDTH
from reportgen.sections.context import Context, joined, points_note, sample_note
from reportgen.wording import digits
from reportgen.wording.digits import NBSP
from reportgen.wording.grammar import counted, in_quotes, listed, when

_MOST_IN_MATRIX = 4
_MOST_IN_MAP = 24


def description(context: Context) -> list[Block]:
    overview = context.analysis.overview
    numeric = list(overview.moments)
    varied, correlated, correlations = list(overview.varied), list(overview.correlated), overview.correlations
    text = joined(
        when(numeric, f"{reference('numbers')} describes the numeric variables."),
        _strongest(correlated, correlations, context),
        *_categories(context),
    )
    blocks: list[Block] = [Paragraph(text), _table(numeric, context)] if numeric else [Paragraph(text)]
    if 2 <= len(varied) <= _MOST_IN_MATRIX:
        return [*blocks, _scatter_matrix(varied, correlations, context)]
    if varied:
        blocks.append(_histograms(varied, context))
    return [*blocks, _correlation_map(correlated, correlations, context)] if len(varied) > 1 else blocks


def _table(names: list[str], context: Context) -> Table:
    overview, rows = context.analysis.overview, []
    for name in names[:MOST_DESCRIBED]:
        moments, quantity, median = overview.moments[name], context.words.of(name), overview.median(name)
        mean, sd, *others = digits.together(moments.mean, moments.sd, moments.low, median, moments.high, digits=3)
        meaning = quantity.axis if quantity.label else quantity.axis.removeprefix(name).strip(" ()")
        rows.append([code(name), meaning, digits.count(moments.n), mean, sd, *others])
    header = [
        "Variable",
        "Meaning (unit)" if any(context.words.of(name).label for name in names) else "Unit",
        italic("n"),
        "Mean",
        "SD",
        "Min",
        "Median",
        "Max",
    ]
    has_meanings = any(row[1] for row in rows)
    if not has_meanings:
        header, *rows = ([row[0], *row[2:]] for row in (header, *rows))
    note = joined(
        sample_note(overview.sample.random, overview.n, "Medians are from"),
        when(len(names) > MOST_DESCRIBED, f"The first {MOST_DESCRIBED} of {len(names)} variables are shown."),
    )
    return Table("numbers", "The numeric variables.", header, rows, note, text_columns=1 + has_meanings)


def _categories(context: Context) -> list[str]:
    sentences = []
    for name, counts in list(context.analysis.overview.level_counts.items())[:MOST_HISTOGRAMS]:
        quantity, column = context.words.of(name), context.analysis.data.columns[name]
        if column.levels is not None:
            common = sorted(counts) if len(counts) <= 8 else [value for value, _ in counts.most_common(3)]
            levels = listed(
                [f"{in_quotes(column.show(value), 40)} ({digits.count(counts[value])})" for value in common]
            )
            meaning = f" ({quantity.label})" if quantity.label and quantity.label != name else ""
            which = ":" if len(counts) <= 8 else "; the most common are"
            sentences.append(f"{code(name)}{meaning} has {counted(len(counts), 'level', True)}{which} {levels}.")
    return sentences


def _strongest(names: list[str], correlations: Array, context: Context) -> str:
    def pair(first: int, second: int) -> str:
        value = correlations[first, second]
        return f"{italic('r')}{NBSP}={NBSP}{digits.fixed(value, 2 if abs(value) < 0.99 else 4)}"

    sizes = np.triu(np.nan_to_num(np.abs(correlations)), 1)
    if len(names) < 2 or not sizes.any():
        return ""
    if len(names) == 2:
        return f"The correlation of {code(names[0])} with {code(names[1])} is {pair(0, 1)}."
    is_all = len(names) == len(context.analysis.overview.varied)
    others = "the others" if is_all else f"the {len(names) - 1} most correlated with it"
    top = int(sizes[0].argmax())
    first, second = np.unravel_index(sizes[1:].argmax(), sizes[1:].shape)
    return (
        f"The strongest correlation with {code(names[0])} is that of {code(names[top])} ({pair(0, top)}), "
        "and the strongest "
        f"among {others} is between {code(names[first + 1])} and {code(names[second])} "
        f"({pair(int(first) + 1, int(second))})."
    )


def _distribution(name: str, label: str, overview: Overview) -> Distribution:
    low, high = overview.moments[name].low, overview.moments[name].high
    figures = 3 + max(0, int(np.log10(max(abs(low), abs(high)) / (high - low))))
    ends = [plain(digits.short(end, min(figures, 8), group=abs(end) >= 1e4)) for end in (low, high)]
    return Distribution(label, overview.histogram(name), (ends[0], ends[1]))


def _scatter_matrix(names: list[str], correlations: Array, context: Context) -> Figure:
    overview = context.analysis.overview
    points = overview.sample.points(MOST_POINTS // (len(names) - 1))
    values, moments = overview.sample.frame.take(points.positions).values, overview.moments
    scaled = np.array([(values[name] - moments[name].low) / (moments[name].high - moments[name].low) for name in names])
    labels = [context.words.axis(name) if len(names) == 2 else name for name in names]
    distributions = [_distribution(name, label, overview) for name, label in zip(names, labels, strict=True)]
    size = {2: (4.0, 2.8), 3: (4.8, 3.4), 4: (FULL_WIDTH, 4.0)}[len(names)]
    alt = f"Scatter matrix of {listed(names)}. {plain(_strongest(names, correlations, context))}"
    caption = "Each variable’s distribution (diagonal), each pair’s scatter (below) and its correlation (above)."
    caption += points_note(points) + sample_note(overview.sample.random, overview.n, "The bars count")
    return Figure(
        "pairs", caption, [Panel(data_plots.scatter_matrix, (distributions, scaled, correlations), size, alt)]
    )


def _histograms(names: list[str], context: Context) -> Figure:
    overview, shown = context.analysis.overview, names[:MOST_HISTOGRAMS]
    halves = [shown[: (len(shown) + 1) // 2], shown[(len(shown) + 1) // 2 :]]
    height = 0.8 * ((len(halves[0]) + 1) // 2) if len(shown) > 1 else 1.5
    panels = [
        Panel(
            data_plots.histograms,
            ([_distribution(n, n, overview) for n in half], min(2, len(shown))),
            (2.85, height),
            f"Histograms of {listed(half)}.",
        )
        for half in halves
        if half
    ]
    which = f"the first {len(shown)} variables" if len(shown) < len(names) else "each numeric variable"
    caption = f"The distribution of {which}, from its smallest value to its largest."
    return Figure("histograms", caption + sample_note(overview.sample.random, overview.n, "The bars count"), panels)


def _correlation_map(names: list[str], correlations: Array, context: Context) -> Figure:
    chosen = np.sort(np.argsort(-np.nan_to_num(np.abs(correlations[0])), kind="stable")[:_MOST_IN_MAP])
    size = (min(FULL_WIDTH, 1.2 + 0.42 * len(chosen)), min(3.4, 0.19 * len(chosen)))
    arguments = ([names[index] for index in chosen], correlations[np.ix_(chosen, chosen)])
    which = when(
        len(chosen) < len(names),
        f" Only the {_MOST_IN_MAP - 1} variables most correlated with {code(names[0])} are shown.",
    )
    caption = "Correlations between pairs of variables: blue is positive, orange negative, and darker is stronger."
    panel = Panel(
        data_plots.correlation_map,
        arguments,
        size,
        f"Correlation map. {plain(_strongest(names, correlations, context))}",
    )
    return Figure("correlations", caption + which, [panel])
