"""The names of the rows that are spoken of. They can be personal, so a result has no others."""

from collections.abc import Mapping
from dataclasses import dataclass

MOST_NAMED = 13  # of one list of rows; a sentence gives only the first of a longer one, and a count


@dataclass(frozen=True, eq=False)
class RowNames:
    """Some rows' names, by number, and the column that they come from. A row that has no name is absent."""

    column: str
    by_row: Mapping[int, str]
