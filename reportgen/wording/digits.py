"""Numbers as text."""

import math

from reportgen.document import italic, sup

UNDEFINED = "—"
NBSP = "\u00a0"
EQUALS = f"{NBSP}={NBSP}"


def _power(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value else 0


def fixed(value: float, places: int, group: bool = True) -> str:
    """To so many decimal places."""
    if not math.isfinite(value):
        return UNDEFINED
    if abs(value) >= 1e15:
        return significant(value, 4)
    return f"{round(value, places):z{',' if group else ''}.{max(places, 0)}f}".replace("-", "−")


def scientific(value: float, power: int, places: int) -> str:
    """As a multiple of this power of ten."""
    if not math.isfinite(value):
        return UNDEFINED
    return f"{fixed(value / 10.0**power, places)}{NBSP}×{NBSP}10{sup(fixed(power, 0))}"


def significant(value: float, digits: int = 3, group: bool = True) -> str:
    """To so many significant digits."""
    if not math.isfinite(value) or abs(value) < 1e-300:
        return "0" if math.isfinite(value) else UNDEFINED
    power = _power(float(f"{value:.{digits - 1}e}"))
    return fixed(value, digits - 1 - power, group) if -6 < power < 12 else scientific(value, power, digits - 1)


def precise(value: float, digits: int = 4) -> str:
    """At least so many significant digits, and every digit before the point."""
    is_large = math.isfinite(value) and digits <= _power(value) < 12
    return fixed(value, 0) if is_large else significant(value, digits)


def short(value: float, digits: int = 6, group: bool = True) -> str:
    """With no trailing zeros, for a number that was chosen or counted rather than estimated."""
    if not math.isfinite(value):
        return UNDEFINED
    mantissa = f"{value:.{digits - 1}e}".split("e")[0]
    needed = max(1, len(mantissa.strip("-").replace(".", "").rstrip("0")))
    whole = 0 <= _power(value) < 12 and _power(value) >= digits
    return fixed(value, 0, group) if whole else significant(value, needed, group)


def together(*values: float, lead: int = 2, digits: int = 4) -> list[str]:
    """All to one decimal place, at which each of the first `lead` has enough significant digits."""
    powers = [_power(value) for value in values[:lead] if math.isfinite(value) and value]
    if not powers:
        return [fixed(value, 0) for value in values]
    # An estimate that is rounding noise beside its error, or the reverse, must not set the place.
    top = max(_power(value) for value in values if math.isfinite(value) and value)
    first = max(powers) if top - max(powers) < 9 else top
    last = max(min(powers), first - 5) - digits + 1
    if last >= -9 and first < 12:
        return [fixed(value, max(-last, 0)) for value in values]
    return [scientific(value, first, first - last) for value in values]


def worked(value: float) -> str:
    """For a calculation by hand."""
    return short(value, 7)


def statistic(value: float) -> str:
    """A t or an F."""
    return fixed(value, 2) if abs(value) < 1e6 else significant(value)


def count(value: int) -> str:
    """With commas between thousands."""
    return f"{value:,}"


def percent(share: float, places: int = 0) -> str:
    """Never 0% or 100% for what is only close to them."""
    while 0 < share < 1 and round(100 * share, places) in (0, 100) and places < 4:
        places += 1
    if 0 < share < 1 and round(100 * share, places) in (0, 100):
        return "less than 0.0001%" if share < 0.5 else "more than 99.9999%"
    return fixed(100 * share, places) + "%"


def level(confidence: float) -> str:
    """A level of confidence or of significance, as a percentage."""
    return short(100 * confidence) + "%"


def p_value(p: float) -> str:
    """To three decimals, and never 0.000 or 1.000."""
    return f"<{NBSP}0.001" if p < 0.001 else f">{NBSP}0.999" if p > 0.9995 else fixed(p, 3)


def p_clause(p: float) -> str:
    """As in “p = 0.012” or “p < 0.001”."""
    text = p_value(p)
    return f"{italic('p')}{NBSP}{text}" if text[0] in "<>" else f"{italic('p')}{NBSP}={NBSP}{text}"
