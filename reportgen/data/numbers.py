"""One cell of text as a number, under either decimal mark."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

# Missing in a column of any type.
ALWAYS_MISSING = frozenset(
    {"", "?", ".", "..", "...", "…", "n/a", "n.a.", "n.a", "nan", "null", "<na>", "nat", "\\n", "#n/a", "#na", "#nv"}
    | {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#wert!", "#zahl!", "err:502"}
)
DASHES = frozenset({"-", "--", "---", "–", "—"})
# Missing among numbers or dates, but possibly a real level among words.
MISSING_AMONG_NUMBERS = (
    ALWAYS_MISSING
    | DASHES
    | {*("na", "none", "missing", "unknown", "not available", "no data", "n.d.", "k.a.", "(blank)", ":", "(na)")}
    | {sign * count for sign in "*?" for count in range(1, 9)}
)

_CURRENCY = r"(?:[A-Z]{1,2})?\$|[€£¥₹₩₽₺₪₫₱฿]|USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?"
_UNITS = (
    "%|[kcm]?m[23²³]?|[km]?g|m?[lL]|m?s|min|h|hrs?|hours?|days?|weeks?|months?|years?|yrs?|lbs?|oz|ft|in|mi|miles?"
    "|sq ?ft|sq ?m|ha|°[CF]?|k?Wh?|hp|cc|mph|km/h|mpg|[MGT]B"
)
_NUMBER = re.compile(
    rf"""(?P<sign>[-+])?\ ?(?P<before>{_CURRENCY})?\ ?(?P<inner>-)?(?P<open>\()?\ ?(?P<within>{_CURRENCY})?\ ?
    (?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<exponent>[eE][-+]?[0-9]+)?
    \ ?(?P<after>{_CURRENCY}|{_UNITS.replace(" ", "[ ]")})?(?P<close>\))?(?P<trailing>-)?""",
    re.VERBOSE,
)
_ACCOUNTING_ZERO = re.compile(rf"({_CURRENCY}) ?-|- ?({_CURRENCY})")
# A number and then words with no further number, apart from those of m2 and l/100km.
_TAGGED = re.compile(r"(?P<number>\W{0,3}\d(?:[\d.,' ]*\d)?)(?P<tag> ?(?:/100|\D)+?(?:(?<=[mt])\^?[23]\b\D*)?)")
# East Asian keyboards type full-width digits, letters and signs.
NARROWED = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~") + 1)}
_LOOKALIKES = NARROWED | str.maketrans({"−": "-", "–": "-", "’": "'"})
_ANY_DIGIT = str.maketrans("13456789", "2" * 8)  # the grammar tells only zero from the rest; 2 keeps m3 a unit


def _convention(decimal: str, group: str) -> re.Pattern[str]:
    # Groups of three, or the Indian groups of two before a last group of three.
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}([{group}' ][0-9]{{3}})+|[1-9][0-9]?([{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    return re.compile(rf"({whole})([{decimal}][0-9]*)?")


_CONVENTIONS = (_convention(".", ","), _convention(",", "."))


class Numeral(NamedTuple):
    """A cell's value with a decimal point and with a decimal comma, and the mark beside it."""

    point: float  # NaN where the cell cannot be read that way
    comma: float
    mark: str = ""  # a currency, a percent sign or a unit


class _Shape(NamedTuple):
    """Where the parts of a number stand. Cells that differ only in their digits share one."""

    sign: int
    value: slice
    mark: slice
    conventions: tuple[bool, ...]


@lru_cache(maxsize=20_000)
def _shape(text: str) -> _Shape | None:
    if not (match := _NUMBER.fullmatch(text)):
        return None
    negations = [part for part in match.group("sign", "inner", "open", "trailing") if part in ("-", "(")]
    marks = [match.span(part) for part in ("before", "within", "after") if match[part]]
    if len(negations) > 1 or len(marks) > 1 or bool(match["open"]) != bool(match["close"]):
        return None
    value = slice(match.start("digits"), max(match.end("digits"), match.end("exponent")))
    readable = tuple(bool(convention.fullmatch(match["digits"])) for convention in _CONVENTIONS)
    return _Shape(-1 if negations else 1, value, slice(*marks[0]) if marks else slice(0), readable)


def read_number(text: str) -> Numeral | None:
    """The number in a tidy cell, with any currency or known unit; None if it holds something else."""
    text = (text if text.isascii() else text.translate(_LOOKALIKES)).removeprefix("'")
    if text[:2] == '="':  # a formula that keeps a spreadsheet from reformatting the number
        text = text[2:].removesuffix('"')
    if not (shape := _shape(text.translate(_ANY_DIGIT)) if len(text) < 100 else None):
        zero = _ACCOUNTING_ZERO.fullmatch(text)
        return Numeral(0, 0, zero[1] or zero[2]) if zero else None
    digits = text[shape.value].replace(" ", "").replace("'", "")
    point = float(digits.replace(",", "")) if shape.conventions[0] else math.nan
    comma = float(digits.replace(".", "").replace(",", ".")) if shape.conventions[1] else math.nan
    if math.isinf(point) or math.isinf(comma) or not any(shape.conventions):
        return None
    return Numeral(shape.sign * point, shape.sign * comma, text[shape.mark])


def read_tagged(text: str) -> Numeral | None:
    """A number with words after it that are no known unit, as in "1248 CC" or "5 - Very much". They are its mark."""
    match = _TAGGED.fullmatch(text) if len(text) < 100 else None
    numeral = read_number(match["number"]) if match else None
    return numeral._replace(mark=numeral.mark + match["tag"]) if match and numeral else None


def is_currency(mark: str) -> bool:
    """Whether a mark is the sign or the code of a currency."""
    return bool(re.fullmatch(_CURRENCY, mark))
