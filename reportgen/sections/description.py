"""The descriptive tables and pictures of the data section."""

import math

from reportgen.document import Block, Figure, Panel, Paragraph, Table, code, drawing, italic, plain, reference
from reportgen.figures import data_plots
from reportgen.figures.data_plots import Distribution
from reportgen.figures.style import FULL_WIDTH
from reportgen.result.data import Correlation, Description, Histogram, ScatterMatrix
from reportgen.sections.context import Context, joined, random_note, sample_note
from reportgen.wording import digits
from reportgen.wording.digits import EQUALS
from reportgen.wording.grammar import counted, in_quotes, listed, when

_MOST_CATEGORIES = 16
_MOST_LEVELS = 8


def description(context: Context) -> list[Block]:
    """The numeric columns in a table and in pictures, and the categories in sentences."""
    found = context.result.description
    opening = when(found.summaries, f"{reference('numbers')} describes the numeric variables.")
    blocks: list[Block] = [Paragraph(joined(opening, _strongest(found), *_categories(context)))]
    blocks += when(found.summaries, [_table(found, context)])
    if found.scatter_matrix:
        return [*blocks, _scatter_matrix(found.scatter_matrix, found, context)]
    if found.histograms:
        blocks.append(_histograms(found))
    return [*blocks, _correlation_map(found)] if found.varied > 1 else blocks


def _table(found: Description, context: Context) -> Table:
    quantities, rows = [context.words.of(summary.name) for summary in found.summaries], []
    for summary, quantity in zip(found.summaries, quantities, strict=True):
        cells = digits.together(summary.mean, summary.sd, summary.low, summary.median, summary.high, digits=3)
        meaning = quantity.axis if quantity.label else quantity.axis.removeprefix(summary.name).strip(" ()")
        rows.append([code(summary.name), meaning, digits.count(summary.n), *cells])
    meanings = "Meaning (unit)" if any(quantity.label for quantity in quantities) else "Unit"
    header = ["Variable", meanings, italic("n"), "Mean", "SD", "Min", "Median", "Max"]
    has_meanings = any(row[1] for row in rows)
    if not has_meanings:
        header, *rows = ([row[0], *row[2:]] for row in (header, *rows))
    note = joined(
        random_note(found.coverage, "Medians are from"),
        when(len(rows) < found.numeric, f"The first {len(rows)} of {found.numeric} variables are shown."),
    )
    return Table("numbers", "The numeric variables.", header, rows, note, text_columns=2 if has_meanings else 1)


def _categories(context: Context) -> list[str]:
    sentences = []
    for name, counts in list(context.result.description.level_counts.items())[:_MOST_CATEGORIES]:
        label, column = context.words.of(name).label, context.result.data.columns[name]
        if column.levels is not None:
            is_whole = len(counts) <= _MOST_LEVELS
            shown = sorted(counts) if is_whole else list(counts)[:3]
            levels = listed([f"{in_quotes(column.show(value), 40)} ({digits.count(counts[value])})" for value in shown])
            meaning, which = when(label and label != name, f" ({label})"), ":" if is_whole else "; the most common are"
            sentences.append(f"{code(name)}{meaning} has {counted(len(counts), 'level', True)}{which} {levels}.")
    return sentences


def _r(pair: Correlation) -> str:
    return f"{italic('r')}{EQUALS}{digits.fixed(pair.value, 2 if abs(pair.value) < 0.99 else 4)}"


def _strongest(found: Description) -> str:
    correlations = found.correlations
    first, other = correlations.strongest_with_first, correlations.strongest_among_others
    if not first:
        return ""
    if correlations.candidates == 2:
        return f"The correlation of {code(first.first)} with {code(first.second)} is {_r(first)}."
    text = f"The strongest correlation with {code(first.first)} is that of {code(first.second)} ({_r(first)})"
    if not other:
        return f"{text}."
    among = f"the {correlations.candidates - 1} most correlated with it"
    if correlations.candidates == found.varied:
        among = "the others"
    pair = f"{code(other.first)} and {code(other.second)}"
    return f"{text}, and the strongest among {among} is between {pair} ({_r(other)})."


def _distribution(histogram: Histogram, label: str) -> Distribution:
    low, high = histogram.low, histogram.high
    figures = min(8, 3 + max(0, int(math.log10(max(abs(low), abs(high)) / (high - low)))))
    first, last = (plain(digits.short(end, figures, group=abs(end) >= 1e4)) for end in (low, high))
    return Distribution(label, histogram.counts, (first, last))


def _scatter_matrix(matrix: ScatterMatrix, found: Description, context: Context) -> Figure:
    names = [histogram.name for histogram in found.histograms]
    labels = list(map(context.words.axis, names)) if len(names) == 2 else names
    distributions = list(map(_distribution, found.histograms, labels))
    plot = drawing(data_plots.scatter_matrix, distributions, matrix.scaled, found.correlations.matrix)
    size = {2: (4.0, 2.8), 3: (4.8, 3.4), 4: (FULL_WIDTH, 4.0)}[len(names)]
    caption = "Each variable’s distribution (diagonal), each pair’s scatter (below) and its correlation (above)."
    caption += sample_note(matrix.coverage) + random_note(found.coverage, "The bars count")
    return Figure(
        "pairs", caption, [Panel(plot, size, f"Scatter matrix of {listed(names)}. {plain(_strongest(found))}")]
    )


def _histograms(found: Description) -> Figure:
    shown, panels = found.histograms, []
    middle = math.ceil(len(shown) / 2)
    height = 0.8 * math.ceil(middle / 2) if len(shown) > 1 else 1.5
    for half in filter(None, (shown[:middle], shown[middle:])):
        plot = drawing(data_plots.histograms, [_distribution(one, one.name) for one in half], min(2, len(shown)))
        panels.append(Panel(plot, (2.85, height), f"Histograms of {listed([one.name for one in half])}."))
    which = f"the first {len(shown)} variables" if len(shown) < found.varied else "each numeric variable"
    caption = f"The distribution of {which}, from its smallest value to its largest."
    return Figure("histograms", caption + random_note(found.coverage, "The bars count"), panels)


def _correlation_map(found: Description) -> Figure:
    names = found.correlations.names
    caption = "Correlations between pairs of variables: blue is positive, orange negative, and darker is stronger."
    if len(names) < found.correlations.candidates:
        caption += f" Only the {len(names) - 1} variables most correlated with {code(names[0])} are shown."
    size = (min(FULL_WIDTH, 1.2 + 0.42 * len(names)), min(3.4, 0.19 * len(names)))
    plot = drawing(data_plots.correlation_map, names, found.correlations.matrix)
    return Figure("correlations", caption, [Panel(plot, size, f"Correlation map. {plain(_strongest(found))}")])
