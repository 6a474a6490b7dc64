"""One cell of text as a number, under either decimal mark."""

import math
import re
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
    | {*("na", "none", "missing", "unknown", "not available", "no data", "n.d.", "k.a.", "*", "??", "???", "(blank)")}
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
# East Asian keyboards type full-width digits, letters and signs.
NARROWED = {code + 0xFEE0: chr(code) for code in range(ord("!"), ord("~") + 1)}
_LOOKALIKES = NARROWED | str.maketrans({"−": "-", "–": "-", "’": "'"})


def _convention(decimal: str, group: str) -> re.Pattern[str]:
    # Groups of three, or the Indian groups of two before a last group of three.
    whole = rf"[0-9]*|[1-9][0-9]{{0,2}}([{group}' ][0-9]{{3}})+|[1-9][0-9]?([{group}][0-9]{{2}})+[{group}][0-9]{{3}}"
    return re.compile(rf"(?P<whole>{whole})([{decimal}](?P<fraction>[0-9]*))?")


_CONVENTIONS = (_convention(".", ","), _convention(",", "."))


class Numeral(NamedTuple):
    point: float  # NaN where the cell cannot be read that way
    comma: float
    mark: str = ""  # a currency, a percent sign or a unit

    def under(self, convention: int) -> float:
        return self.comma if convention else self.point


def read_number(text: str) -> Numeral | None:
    """`text` has been tidied."""
    text = text.translate(_LOOKALIKES).removeprefix("'")
    match = _NUMBER.fullmatch(text) if len(text) < 100 else None
    if not match:
        zero = _ACCOUNTING_ZERO.fullmatch(text)
        return Numeral(0, 0, zero[1] or zero[2]) if zero else None
    negations = (match["sign"] == "-") + sum(bool(match[part]) for part in ("inner", "open", "trailing"))
    marks = [mark for mark in match.group("before", "within", "after") if mark]
    if negations > 1 or len(marks) > 1 or bool(match["open"]) != bool(match["close"]):
        return None
    values = []
    for convention in _CONVENTIONS:
        parts = convention.fullmatch(match["digits"])
        plain = f"0{re.sub(r'[^0-9]', '', parts['whole'])}.{parts['fraction'] or 0}" if parts else ""
        value = float(plain + (match["exponent"] or "")) if parts else math.nan
        values.append((-value if negations else value) if math.isfinite(value) else math.nan)
    return None if all(map(math.isnan, values)) else Numeral(values[0], values[1], "".join(marks))


def is_currency(mark: str) -> bool:
    return bool(re.fullmatch(_CURRENCY, mark))
