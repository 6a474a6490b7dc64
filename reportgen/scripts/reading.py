"""Which file the scripts read: the user's own where pandas and R read it as we do, and otherwise our rows."""

from reportgen.data.column import Column
from reportgen.result.whole import Result
from reportgen.scripts.rows_file import used_columns

_MISSING_TO_BOTH = {"", "NA"}
# In any case, pandas takes these for missing values or for truth values.
_NOT_TEXT = {"na", "n/a", "<na>", "#na", "#n/a", "#n/a n/a", "null", "none", "true", "false"}
_NOT_TEXT |= {f"{sign}1.#{word}" for sign in ("", "-") for word in ("ind", "qnan")}


def reads_plainly(result: Result) -> bool:
    """Whether `pd.read_csv` and `read.csv` find in the user's file the very values that were fitted."""
    data = result.data
    is_csv = data.is_plain and data.file_names[0].casefold().endswith(".csv")  # pandas unpacks by the suffix
    return is_csv and all(map(_needed_nothing, used_columns(result)))


def _needed_nothing(column: Column) -> bool:
    is_untouched = column.missing <= _MISSING_TO_BOTH and all(
        conversion.kind == "missing" and set(conversion.cells) <= _MISSING_TO_BOTH for conversion in column.conversions
    )
    return is_untouched and (_stay_text(column.levels or ()) if column.is_category else column.kind == "number")


def _stay_text(levels: tuple[str, ...]) -> bool:
    """pandas may convert any one level; R converts a column, to numbers or to T and F, only as a whole."""
    is_text_to_r = any(level[:1].isalpha() and level not in ("T", "F") for level in levels)
    return is_text_to_r and all(
        level.isascii() and level.casefold() not in _NOT_TEXT and not _is_number(level) for level in levels
    )


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True
