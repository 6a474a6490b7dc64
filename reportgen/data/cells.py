"""One column of one piece, split into plain numbers and a dictionary of everything else."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.data.table import to_numpy
from reportgen.formula.names import tidy

_MICROSECONDS_A_DAY = 86_400e6
_PLAIN = r"^[-+]?([0-9]+M?[0-9]*|M[0-9]+)([eE][-+]?[0-9]{1,2})?$"
_PROVES_DECIMAL = r"M[0-9]{0,2}$|M[0-9]{4}|^[-+]?0?M|[0-9]{4}M|M.*[eE]"
_LOOK_FIRST_AT = 200  # cells; nearly always enough to prove the decimal mark

Form = Literal["native", "whole", "point", "comma", "ambiguous", "grouped", "date"]


@dataclass(frozen=True)
class Cells:
    numbers: Array  # NaN where the cell is a word
    form: Form = "native"  # how those numbers were written
    example: str = ""
    words: tuple[str, ...] = ()
    codes: Array | None = None  # each cell's position among the words, or -1
    had_stray_spaces: bool = False


def split_cells(cells: pa.Array, as_text: bool) -> Cells:
    kind = cells.type
    if not as_text:
        if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
            return _native(cells.cast(pa.float64(), safe=False), 1, "native")
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            return _days(cells)
        if pa.types.is_duration(kind):
            microseconds = cells.cast(pa.duration("us"), safe=False).cast(pa.int64())
            return _native(microseconds.cast(pa.float64(), safe=False), _MICROSECONDS_A_DAY, "native")
    if kind != pa.string():
        opaque = pa.types.is_nested(kind) or pa.types.is_binary(kind)
        cells = pa.array(map(str, cells.to_pylist()), pa.string()) if opaque else cells.cast(pa.string())
    if cells.null_count:
        cells = cells.fill_null("")
    if not as_text and len(cells) and (regular := _regular(cells)):
        return regular
    untrimmed, cells = cells, pc.utf8_trim_whitespace(cells)
    was_trimmed = not cells.equals(untrimmed)
    numbers = np.full(len(cells), np.nan)
    codes = np.full(len(cells), -1, dtype=np.int32)
    form: Form = "whole"
    example = ""
    if not as_text:
        mark = "," if _first_match(cells, _PROVES_DECIMAL, ",") and not _first_match(cells, "M", ".") else "."
        is_plain = pc.match_substring_regex(cells, _pattern(_PLAIN, mark))
        plain, cells = cells.filter(is_plain), cells.filter(pc.invert(is_plain))
        numbers[to_numpy(is_plain)] = _floats(plain, mark)
        form, example = _form(plain, mark)
    dictionary = cells.dictionary_encode()
    codes[np.isnan(numbers)] = to_numpy(dictionary.indices)
    typed = tuple(dictionary.dictionary.to_pylist())
    words = tuple(map(tidy, typed))
    return Cells(numbers, form, example, words, codes, was_trimmed or words != typed)


def _regular(cells: pa.Array) -> Cells | None:
    """The fast way, for a column that holds nothing but plain numbers or ISO dates."""
    first = cells[0].as_py()
    try:
        if first[4:5] == "-" and first[7:8] == "-":
            return _days(cells)
        mark = "," if _first_match(cells.slice(0, _LOOK_FIRST_AT), _PROVES_DECIMAL, ",") else "."
        if mark == "," and pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        _floats(cells.slice(0, _LOOK_FIRST_AT), mark)  # Arrow reads on after a failure, which is slow for text
        numbers = _floats(cells, mark)
    except pa.ArrowInvalid:
        return None
    return Cells(numbers, *_form(cells, mark)) if np.isfinite(numbers).all() else None


def _floats(cells: pa.Array, mark: str) -> Array:
    return to_numpy((pc.replace_substring(cells, ",", ".") if mark == "," else cells).cast(pa.float64()))


def _form(plain: pa.Array, mark: str) -> tuple[Form, str]:
    data = plain.buffers()[2]
    if not data or not (np.frombuffer(data, np.uint8) == ord(mark)).any():
        return "whole", ""
    if proof := _first_match(plain, _PROVES_DECIMAL, mark):
        return "point" if mark == "." else "comma", proof
    example = _first_match(plain, "M", mark)
    # A program that keeps the zeros of 1.100 would not write 950 beside it, unless the point marks thousands.
    if _first_match(plain, "M[0-9]{2}0$", mark) and _first_match(plain, "^-?[0-9]{3}$", mark):
        return "grouped", example
    return "ambiguous" if example else "whole", example


def _pattern(template: str, mark: str) -> str:
    return template.replace("M", f"[{mark}]")


def _first_match(cells: pa.Array, template: str, mark: str) -> str:
    for part in (cells.slice(0, _LOOK_FIRST_AT), cells.slice(_LOOK_FIRST_AT)):
        if len(matches := part.filter(pc.match_substring_regex(part, _pattern(template, mark)))):
            return str(matches[0].as_py())
    return ""


def _days(cells: pa.Array) -> Cells:
    stamps = cells.cast(pa.timestamp("us", getattr(cells.type, "tz", None)), safe=pa.types.is_string(cells.type))
    return _native(stamps.cast(pa.int64()).cast(pa.float64(), safe=False), _MICROSECONDS_A_DAY, "date")


def _native(floats: pa.Array, divisor: float, form: Form) -> Cells:
    numbers = to_numpy(floats.fill_null(np.nan) if floats.null_count else floats)
    numbers = numbers if divisor == 1 else numbers / divisor
    if np.isfinite(numbers).all():
        return Cells(numbers, form)
    codes = np.select([np.isnan(numbers), np.isinf(numbers)], [0, 1], -1).astype(np.int32)
    return Cells(np.where(codes < 0, numbers, np.nan), form, "", ("", "infinity"), codes)
