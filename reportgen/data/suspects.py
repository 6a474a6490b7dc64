"""Reduces a piece to the rows that could be summaries and the sums of the rows between them. These join end to end."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.data.table import text_bytes, to_numpy
from reportgen.formula.names import tidy

TOTAL = (
    "(grand |sub-? ?)?totals?|sum|world|both sexes|summe|(ins)?gesamt|(gesamt)?ergebnis|total g[eé]n[eé]ral"
    "|totale|totaal|suma|somme|(общий )?итог|итого|всего|合计|合計"
)
MEAN = "(grand )?(averages?|avg|means?)|mittelwert|durchschnitt|moyenne|promedio|overall|all"
OF_A_GROUP = "count|min|max|stddevp?|varp?"  # as a spreadsheet labels them, after the group's name
SPREAD = r"sd|stdev|std\.?( ?dev)?|standard deviation"
UNCHECKED = r"m[eé]dian[ae]?|standard error|skewness|kurtosis|(\w+ )?quartile|points possible"
_NOTE = r"^\W*(notes?|sources?) ?:"
_LABEL = (
    rf"^\W*({TOTAL}|{MEAN})($|[^\pL\d])|[^\pL\d]({TOTAL}|{MEAN}|{OF_A_GROUP})\W*$"
    rf"|^\W*({SPREAD}|{UNCHECKED}|min(imum)?|max(imum)?|count|variance)\W*$"
)
_LONGEST_LABEL = 50


@dataclass(frozen=True)
class Suspects:
    """The rows that could be summaries. Arrays have a row for each, and a column for each numeric witness."""

    rows: Array  # their numbers
    labels: Array  # empty where no cell reads like the label of a summary
    nameless: Array  # whether the first column of text is empty
    values: Array
    sums_above: Array  # of the other rows since the last suspect
    counts_above: Array
    # Of all the other rows, with one row for each piece.
    squares: Array
    lows: Array
    highs: Array

    @staticmethod
    def join(parts: Sequence["Suspects"]) -> "Suspects":
        """The suspects of successive pieces, end to end."""
        return Suspects(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Suspects)))

    def first(self, count: int) -> "Suspects":
        """Only the first few suspects."""
        by_row = ("rows", "labels", "nameless", "values", "sums_above", "counts_above")
        return replace(self, **{name: getattr(self, name)[:count] for name in by_row})

    def acquitting(self, cleared: Array, is_edge: Array) -> "Suspects":
        """With these suspects counted among the other rows, unless they are at an edge or the largest."""
        labels, nameless = np.where(cleared, "", self.labels), self.nameless & ~cleared
        own = find_suspects(self.values.T, labels, nameless, self.rows, self.rows[is_edge | ~cleared])
        starts = np.append(0, np.searchsorted(self.rows, own.rows[:-1]) + 1)
        return replace(
            own,
            sums_above=own.sums_above + np.add.reduceat(self.sums_above, starts),
            counts_above=own.counts_above + np.add.reduceat(self.counts_above, starts),
            **{name: np.vstack([getattr(own, name), getattr(self, name)]) for name in ("squares", "lows", "highs")},
        )


def labels_in(columns: Sequence[pa.Array], rows: int) -> Array:
    """Each row's cell that reads like the label of a summary; the shortest, if it has several."""
    labels, lengths = np.full(rows, "", dtype=object), np.full(rows, _LONGEST_LABEL)
    for column in (column for column in columns if text_bytes(column)[0].max(initial=0) > ord("E")):
        pattern = f"{_LABEL}|{_NOTE}" if column is columns[0] else _LABEL
        matches = pc.match_substring_regex(column, pattern, ignore_case=True)
        found, cells = np.flatnonzero(to_numpy(matches)), column.filter(matches).dictionary_encode()
        words, codes = [tidy(word) for word in cells.dictionary.to_pylist()], to_numpy(cells.indices)
        own = np.array([len(word) for word in words], dtype=int)[codes]
        shorter = own < lengths[found]
        labels[found[shorter]], lengths[found[shorter]] = np.array(words, dtype=object)[codes[shorter]], own[shorter]
    return labels


def find_suspects(numbers: Array, labels: Array, nameless: Array, rows: Array, edges: Array) -> Suspects:
    """The rows with a label or no name, those at an edge, and the largest in each row of `numbers`."""
    is_labelled = labels.astype(bool)
    is_suspect = is_labelled | nameless | np.isin(rows, np.append(edges, rows[[0, -1]]))
    counted = ~np.isnan(numbers) & ~is_labelled
    is_suspect[np.abs(np.where(counted, numbers, 0)).argmax(axis=1)] = True
    at = np.flatnonzero(is_suspect)
    counted &= ~is_suspect
    others, starts = np.where(counted, numbers, 0), np.append(0, at[:-1] + 1)
    sums, counts = (np.add.reduceat(part, starts, axis=1, dtype=float).T for part in (others, counted))
    with np.errstate(over="ignore"):
        squares = np.einsum("ij,ij->i", others, others)
    lows, highs = numbers.min(1, initial=np.inf, where=counted), numbers.max(1, initial=-np.inf, where=counted)
    of_the_others = squares[None], lows[None], highs[None]
    return Suspects(rows[at], labels[at], nameless[at], numbers[:, at].T, sums, counts, *of_the_others)
