"""Printed numbers, read back. Each stands for any value within half of its last digit."""

import math
import re

NUMBER = r"[−+]?\$?\d+(?:,\d{3})*(?:\.\d+)?(?: × 10\^−?\d+)?%?"
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def read(text, figures=3):
    """A number's value and its tolerance. Beyond so many `figures`, the zeros that end a whole number may be filler."""
    if text.lower() in _WORDS:
        return _WORDS.index(text.lower()), 0
    assert re.fullmatch(NUMBER, text.strip("()")), f"{text!r} is not a number."
    mantissa, _, power = re.sub(r"[$%,()]", "", text).replace("−", "-").partition(" × 10^")
    whole, _, decimals = mantissa.lstrip("+-").partition(".")
    filler = len(whole) - max(figures, len(whole.rstrip("0")))
    last_place = -len(decimals) if decimals else max(0, filler)
    scale = 10.0 ** int(power or 0)
    return float(mantissa) * scale, 0.5 * 10.0**last_place * scale


def value(text):
    return read(text)[0]


def agrees(text, true, figures=3):
    """`text` may also be a bound, as in "< 0.001", or follow an equals sign."""
    sign, number = re.fullmatch(r"([<>=]?) ?(.*)", text).groups()
    printed, tolerance = read(number, figures)
    if sign == "<":
        return true < printed
    if sign == ">":
        return true > printed
    # The margin is for a true value that lies on the boundary between two roundings.
    return math.isclose(printed, true, rel_tol=0, abs_tol=tolerance * 1.0001)


def assert_printed(texts, truths):
    """Each true value is printed under its key, in a table's row or among the parts of a phrase."""
    wrong = [
        f"{key} is printed as {texts[key]}, but is {true}."
        for key, true in truths.items()
        if not agrees(texts[key], true)
    ]
    assert not wrong, "\n".join([*wrong, f"In: {texts}"])


def assert_in_order(texts, truths):
    assert len(texts) == len(truths), f"{texts} should be {truths}."
    assert_printed(texts, dict(enumerate(truths)))


def numbers_in(text):
    return re.findall(rf"(?<![\w^.]){NUMBER}", text)
