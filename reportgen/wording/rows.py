"""How rows are cited: by number, label or given name, and never by their other cells, which may be personal."""

from reportgen.arrays import Array
from reportgen.data.rows import Aside, runs_of
from reportgen.errors import quoted
from reportgen.result.names import MOST_NAMED, RowNames
from reportgen.wording.grammar import agree, capitalised, in_quotes, listed
from reportgen.wording.vocabulary import Vocabulary, as_key

_MOST_CITED = 6


def dropped(rows: Array, words: Vocabulary) -> str:
    """Rows that the spec leaves out: by name if they are few and have names."""
    is_named = len(rows) <= MOST_NAMED and words.has_names(rows.tolist())
    return words.rows(rows.tolist()) if is_named else cited(Aside("dropped", rows))


def offer(names: RowNames) -> str:
    """For the terminal: what some rows are called, and the line that would put names in the report."""
    called = capitalised(listed([f"row {row} is {quoted(name)}" for row, name in names.by_row.items()]))
    return f"{called}. To name rows in the report, add to the spec: row_names: {as_key(names.column)}"


def cited(aside: Aside) -> str:
    """As in "rows 4 and 17 to 23", or "row 21 (“Total”)"."""
    if aside.labels:
        pairs = zip(aside.rows.tolist(), aside.labels, strict=False)
        parts = [(1, f"{row} ({in_quotes(label, 40)})" if label else str(row)) for row, label in pairs]
    else:
        runs = runs_of(aside.rows)[:_MOST_CITED]
        parts = [(last - first + 1, f"{first} to {last}" if last > first else str(first)) for first, last in runs]
    sizes, texts = zip(*parts[:_MOST_CITED], strict=True)
    more = [f"{len(aside.rows) - sum(sizes):,} more"] if len(aside.rows) > sum(sizes) else []
    return f"{agree(len(aside.rows), 'row', 'rows')} {listed([*texts, *more])}"
