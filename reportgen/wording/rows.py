"""How rows are cited: by number and label, and never by their other cells, which may be personal."""

from reportgen.data.rows import Aside, runs_of
from reportgen.wording.grammar import agree, in_quotes, listed

_MOST_CITED = 6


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
