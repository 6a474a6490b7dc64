"""Text as code in either language. Users' text reaches a script only as an escaped literal or a safe name."""

import json
import keyword
import re
from collections.abc import Iterable, Sequence

_RESERVED = {
    *keyword.kwlist,
    *("C", "I", "Q", "np", "Intercept", "T", "F", "TRUE", "FALSE", "NA", "NULL", "Inf", "NaN"),
    *("function", "repeat", "next", "data"),
}
_LONGEST_NAME = 40
_LINE_LENGTH = 82


def literal(text: str) -> str:
    """A quoted string. Python and R both read JSON's escapes."""
    return re.sub(
        "[\x7f-\xa0\u2028-\u202e\u2066-\u2069\ufdd0-\ufdef]",
        lambda c: f"\\u{ord(c[0]):04x}",
        json.dumps(text, ensure_ascii=False),
    )


def numeral(value: float) -> str:
    """A number with all its digits."""
    return repr(float(value)).removesuffix(".0").replace("inf", "1e999")


def identifiers(names: Iterable[str]) -> dict[str, str]:
    """For each name, a distinct one that a formula in either language takes as it stands."""
    found: dict[str, str] = {}
    taken = set(_RESERVED)
    for position, name in enumerate(names, 1):
        identifier = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[:_LONGEST_NAME]
        if not re.match("[A-Za-z]", identifier):
            identifier = f"x{identifier or position}"
        while identifier in taken:
            identifier += "_"
        taken.add(identifier)
        found[name] = identifier
    return found


def wrap(parts: Sequence[str], joint: str, start: int) -> list[str]:
    """Parts joined into lines of a readable length, given the column at which they start."""
    lines = [""]
    for part in [*(part + joint for part in parts[:-1]), *parts[-1:]]:
        if lines[-1] and start + len(lines[-1]) + len(part) > _LINE_LENGTH:
            lines.append("")
        lines[-1] += part
    return lines


def listing(parts: Iterable[str], start: int = 24) -> str:
    """The inside of a list or of a call, on as many lines as it needs."""
    return "\n    ".join(line.rstrip() for line in wrap(list(parts), ", ", start))
