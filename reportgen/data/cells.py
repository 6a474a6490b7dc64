"""One column of one piece, split into plain numbers and a dictionary of everything else."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Array
from reportgen.data.table import as_strings, text_bytes, to_numpy
from reportgen.formula.names import tidy
from reportgen.spec.user_text import unstyled

# In these patterns, M stands for a decimal mark.
_PLAIN = r"^[-+]?([0-9]+M?[0-9]*|M[0-9]+)([eE][-+]?[0-9]{1,2})?$"
_PROVES_POINT = r"M[0-9]{0,2}$|M[0-9]{4}|^[-+]?0?M|[0-9]{4}M|M.*[eE]"
# Unlike "1,3" or "2,11", these cannot be lists of ticked boxes.
_PROVES_COMMA = r"^[-+0M].*M[0-9]{1,2}$|^[-+]?0?M|M0[0-9]?$|M[2-9][0-9]$|([2-9][0-9]|[0-9]{3})M[0-9]{1,2}$|M[0-9]{4}"
PROOFS = {".": _PROVES_POINT.replace("M", "[.]"), ",": _PROVES_COMMA.replace("M", ",")}
_LOOK_FIRST_AT = 200  # cells; nearly always enough to prove the decimal mark
_MICROSECONDS_A_DAY = 86_400e6


@dataclass(frozen=True)
class Cells:
    """A column as plain numbers and words. `seen` has a cell for each thing noticed; survey.py lists the keys."""

    numbers: Array  # NaN where the cell is a word
    seen: Mapping[str, str] = field(default_factory=dict)
    words: tuple[str, ...] = ()
    codes: Array | None = None  # each cell's position among the words, or -1
    are_days: bool = False
    zones: Mapping[int, float] = field(default_factory=dict)  # each local day's offset from UTC, in days


def split_cells(cells: pa.Array, as_text: bool) -> Cells:
    """A column of any Arrow type as plain numbers and words. With `as_text`, every cell is a word."""
    kind = cells.type
    if not as_text:
        if is_numeric(kind):
            return _native(cells.cast(pa.float64(), safe=False))
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            return _days(cells)
        if pa.types.is_duration(kind):
            return _native(_in_days(cells.cast(pa.duration("us"), safe=False)))
    if pa.types.is_nested(kind) or pa.types.is_binary(kind):
        cells = pa.array(map(str, cells.to_pylist()), pa.string())
    cells = as_strings(cells)
    if not as_text and len(cells) and (regular := _regular(cells)):
        return regular
    untrimmed, cells = cells, pc.utf8_trim_whitespace(cells)
    seen = {} if cells.equals(untrimmed) else {"stray spaces": "", "padded dash": _first_match(untrimmed, "^ *-  +$")}
    numbers, codes = np.full(len(cells), np.nan), np.full(len(cells), -1, dtype=np.int32)
    if not as_text:
        mark = _likely_mark(cells, cells)
        is_plain = pc.match_substring_regex(cells, _PLAIN.replace("M", f"[{mark}]"))
        plain, cells = cells.filter(is_plain), cells.filter(pc.invert(is_plain))
        numbers[to_numpy(is_plain)] = _floats(plain, mark)
        seen |= _how_written(plain, mark)
    dictionary = cells.dictionary_encode()
    codes[np.isnan(numbers)] = to_numpy(dictionary.indices)
    typed = tuple(dictionary.dictionary.to_pylist())
    words = tuple(map(tidy, typed))
    if words != typed and words != tuple(map(unstyled, typed)):
        seen["stray spaces"] = ""
    return Cells(numbers, seen, words, codes)


def is_numeric(kind: pa.DataType) -> bool:
    """Whether an Arrow type holds numbers."""
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def _regular(cells: pa.Array) -> Cells | None:
    """The fast way, for a column that holds nothing but plain numbers or ISO dates."""
    first, head = cells[0].as_py(), cells.slice(0, _LOOK_FIRST_AT)
    try:
        if first[4:5] == "-" and first[7:8] == "-":
            return _days(cells)
        mark = _likely_mark(head, cells)
        _floats(head, mark)  # Arrow reads on after a failure, which is slow for text
        numbers = _floats(cells, mark)
    except pa.ArrowInvalid:
        return None
    return Cells(numbers, _how_written(cells, mark)) if np.isfinite(numbers).all() else None


def _likely_mark(sample: pa.Array, cells: pa.Array) -> str:
    """A comma if the sample proves one and no cell has a point."""
    return "," if _first_match(sample, PROOFS[","], ",") and not _first_match(cells, "[.]", ".") else "."


def _floats(cells: pa.Array, mark: str) -> Array:
    return to_numpy((pc.replace_substring(cells, ",", ".") if mark == "," else cells).cast(pa.float64()))


def _how_written(plain: pa.Array, mark: str) -> dict[str, str]:
    if proof := _first_match(plain, PROOFS[mark], mark):
        return {"point" if mark == "." else "comma": proof}
    patterns = {"either": "[.]", "plain point": "[.]", "no point": "^-?[0-9]{3}$"}
    patterns |= {"round": "[.]..0$", "not round": "[.].?.?[1-9]"}
    return {key: cell for key, pattern in patterns.items() if (cell := _first_match(plain, pattern))}


def _first_match(cells: pa.Array, pattern: str, needs: str = "") -> str:
    """The first cell that matches, or "". Any match has the character `needs`, whose absence is quick to find."""
    if needs and not (text_bytes(cells)[0] == ord(needs)).any():
        return ""
    for part in (cells.slice(0, _LOOK_FIRST_AT), cells.slice(_LOOK_FIRST_AT)):
        if len(matches := part.filter(pc.match_substring_regex(part, pattern))):
            return str(matches[0].as_py())
    return ""


def _days(cells: pa.Array) -> Cells:
    zone = getattr(cells.type, "tz", None)
    stamps = cells.cast(pa.timestamp("us", zone), safe=pa.types.is_string(cells.type))
    found = replace(_native(_in_days(stamps)), are_days=True)
    if not zone:
        return found
    utc, local = (to_numpy(_in_days(times.drop_null())) for times in (stamps, pc.local_timestamp(stamps)))
    order = np.argsort(utc)
    days, first = np.unique(np.floor(local[order]).astype(int), return_index=True)
    offsets = np.round((local - utc)[order][first] * 1440) / 1440
    return replace(found, zones=dict(zip(days.tolist(), offsets.tolist(), strict=True)))


def _in_days(microseconds: pa.Array) -> pa.Array:
    return pc.divide(microseconds.cast(pa.int64()).cast(pa.float64(), safe=False), _MICROSECONDS_A_DAY)


def _native(floats: pa.Array) -> Cells:
    numbers = to_numpy(floats.fill_null(np.nan) if floats.null_count else floats)
    if np.isfinite(numbers).all():
        return Cells(numbers)
    codes = np.select([np.isnan(numbers), np.isinf(numbers)], [0, 1], -1).astype(np.int32)
    return Cells(np.where(codes < 0, numbers, np.nan), {}, ("", "infinity"), codes)
