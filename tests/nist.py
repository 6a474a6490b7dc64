"""NIST's reference sets, and how many digits of an answer are correct."""

import json
import math
from decimal import Decimal

from tests.support import FIXTURES, command

FOLDER = FIXTURES / "nist"
CERTIFIED = json.loads((FOLDER / "certified.json").read_text())


def formula(name):
    about = CERTIFIED[name]
    if name == "Longley":
        return "y ~ x1 + x2 + x3 + x4 + x5 + x6"
    powers = "".join(f" + I(x^{power})" for power in range(2, about["degree"] + 1))
    return f"y ~ {'x' if about['intercept'] else '0 + x'}{powers}"


def run(name, folder):
    finished = command(FOLDER / f"{name}.csv", formula(name), "-f", "json", "-o", folder)
    assert finished.returncode == 0, finished.stderr
    return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))["models"][0]


def correct_digits(values, certified):
    """The least log relative error, or the log absolute error where the certified value is zero. At most 15."""

    def digits(value, exact):
        if value is None or math.isnan(value):
            return 0.0
        error = abs(Decimal(value) - exact) / (abs(exact) or 1)
        return min(15.0, max(0.0, -float(error.log10())))

    return min(digits(value, Decimal(text)) for value, text in zip(values, certified, strict=True))
