"""Table layout that every format shares: column widths, decimal points in line, and wide tables in parts.

Widths are estimated here, in ems, because WeasyPrint spends a tenth of its time measuring cells otherwise.
"""

import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reportgen.document import Table, plain, runs

_PAGE_EMS = 44.5  # across the text block, in a table's type
_DENSE_PAGE_EMS = 50.5
_LONGEST_WORDS = 13.0  # beyond this, a cell of words may wrap
_GAP = 0.9
_ROOMY_GAP = 2.2
_MOST_ROWS_UNSPLIT = 24
_NARROW = dict.fromkeys("., \u00a0", 0.25) | dict.fromkeys("()[]-:;ijlftr", 0.33)
_WIDE = dict.fromkeys("×−<>≈←%∂", 0.7) | dict.fromkeys("—mwMW", 0.95)


@dataclass(frozen=True)
class TablePart:
    table: Table
    widths: list[float]
    paddings: list[list[float]]  # to the right of each cell, the header's first
    is_dense: bool
    continued: bool

    @property
    def stays_whole(self) -> bool:
        return len(self.table.rows) <= _MOST_ROWS_UNSPLIT


def _ems(text: str) -> float:
    total = 0.0
    for run in runs(text):
        wide = sum(ord(c) >= 0x2E80 for c in run.text)
        if "code" in run.styles:
            total += 0.485 * len(run.text) + 0.35 * wide
        else:
            own = sum(_NARROW.get(c) or _WIDE.get(c) or (0.72 if c.isupper() else 0.5) for c in run.text) + 0.5 * wide
            total += own * (0.72 if run.styles & {"sub", "sup"} else 1.08 if "bold" in run.styles else 1)
    return total


def _after_the_units(cell: str) -> float:
    match = re.search(r"\d[\d,]*(.*)", cell)
    return _ems(match[1]) if match else 0


def _column(table: Table, index: int, aligned: bool) -> tuple[float, float, list[float]]:
    """The least and the comfortable width, and each cell's padding. A heading may wrap between its words."""
    heading, cells = table.header[index], [row[index] for row in table.rows]
    paddings = [0.0] * len(cells)
    if aligned and index >= table.text_columns:
        tails = [_after_the_units(cell) for cell in cells]
        paddings = [round(max(tails) - tail, 2) for tail in tails]
    body = max((_ems(cell) + padding for cell, padding in zip(cells, paddings, strict=True)), default=0)
    usual = statistics.median_low([padding for cell, padding in zip(cells, paddings, strict=True) if cell] or [0])
    over = round(max(0, min(usual, body - _ems(heading))), 2)
    word = min(10, max(map(_ems, plain(heading).split()), default=0))
    least = max(word, min(body, _LONGEST_WORDS) if index < table.text_columns else body)
    return least + _GAP, max(least, body, min(_ems(heading), _LONGEST_WORDS)) + _GAP, [over, *paddings]


def _widths(least: list[float], comfortable: list[float], page: float) -> list[float]:
    if sum(comfortable) <= page:
        extra = min(_ROOMY_GAP - _GAP, (page - sum(comfortable)) / len(least))
        return [width + extra for width in comfortable]
    share = max(0.0, page - sum(least)) / (sum(comfortable) - sum(least) or 1)
    return [low + share * (high - low) for low, high in zip(least, comfortable, strict=True)]


def parts(table: Table) -> Iterator[TablePart]:
    """A table too wide for the page gives up its aligned points. If that is not enough, it is cut by columns."""
    for aligned in (True, False):
        columns = (_column(table, index, aligned) for index in range(len(table.header)))
        least, comfortable, paddings = zip(*columns, strict=True)
        if sum(least) <= _DENSE_PAGE_EMS:
            break
    groups: list[list[int]] = [[0]]
    for index in range(1, len(least)):
        if len(groups[-1]) > 1 and sum(least[column] for column in groups[-1]) + least[index] > _DENSE_PAGE_EMS:
            groups.append([0])
        groups[-1].append(index)
    for group in groups:
        header, *rows = ([row[column] for column in group] for row in (table.header, *table.rows))
        text_columns = sum(column < table.text_columns for column in group)
        own_least, own_comfortable = [least[column] for column in group], [comfortable[column] for column in group]
        is_dense = sum(own_least) > _PAGE_EMS or _PAGE_EMS < sum(own_comfortable) <= _DENSE_PAGE_EMS
        widths = _widths(own_least, own_comfortable, _DENSE_PAGE_EMS if is_dense else _PAGE_EMS)
        yield TablePart(
            replace(
                table,
                header=header,
                rows=rows,
                note=table.note if group is groups[-1] else "",
                text_columns=text_columns,
            ),
            [round(width, 2) for width in widths],
            [list(row) for row in zip(*(paddings[column] for column in group), strict=True)],
            is_dense,
            group is not groups[0],
        )
