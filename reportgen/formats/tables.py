"""Table layout that every format shares: decimal points in line, and wide tables in parts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reportgen.document import Table, plain

_PAGE_LETTERS = 104  # of table text across a page, at its smaller size
_COMFORTABLE_LETTERS = 88
_LONGEST_WORDS = 24  # beyond this, a cell of words wraps
_GAP = 2
_MOST_ROWS_UNSPLIT = 24
_WIDTHS = {".": 0.25, ",": 0.25, ")": 0.333, "\u00a0": 0.25, "×": 0.64, "^": 0}  # in ems; a digit is half an em


@dataclass(frozen=True)
class Part:
    table: Table
    paddings: list[list[float]]  # in ems, to the right of each cell
    is_dense: bool
    continued: bool

    @property
    def stays_whole(self) -> bool:
        return len(self.table.rows) <= _MOST_ROWS_UNSPLIT


def _after_the_units(cell: str) -> float:
    match = re.search(r"\d[\d,]*(.*)", plain(cell).replace(" ", "\u00a0"))
    return sum(_WIDTHS.get(character, 0.5) for character in match[1]) if match else 0


def column_letters(table: Table) -> list[int]:
    """How wide each column needs to be. A heading may wrap between its words."""
    widths = []
    for index, heading in enumerate(table.header):
        cells = [plain(row[index]) for row in table.rows]
        longest = min(max(map(len, cells), default=0), _LONGEST_WORDS)
        if index >= table.text_columns:
            tails = [round(2 * _after_the_units(cell)) for cell in cells]
            longest = max(tails, default=0) + max(
                (len(cell) - tail for cell, tail in zip(cells, tails, strict=True)), default=0
            )
        widths.append(_GAP + max(longest, min(10, max(map(len, plain(heading).split()), default=0))))
    return widths


def parts(table: Table) -> Iterator[Part]:
    """A table too wide for the page is cut by columns, and its first column is repeated."""
    widths = column_letters(table)
    groups: list[list[int]] = [[0]]
    for index in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[column] for column in groups[-1]) + widths[index] > _PAGE_LETTERS:
            groups.append([0])
        groups[-1].append(index)
    for group in groups:
        text_columns = sum(column < table.text_columns for column in group)
        rows = [[row[column] for column in group] for row in table.rows]
        tails = [[_after_the_units(cell) * (index >= text_columns) for index, cell in enumerate(row)] for row in rows]
        longest = [max(column) for column in zip(*tails, strict=True)]
        header, note = [table.header[column] for column in group], table.note * (group is groups[-1])
        yield Part(
            replace(table, header=header, rows=rows, note=note, text_columns=text_columns),
            [[round(most - tail, 2) for most, tail in zip(longest, row, strict=True)] for row in tails],
            sum(widths[column] for column in group) > _COMFORTABLE_LETTERS,
            group is not groups[0],
        )
