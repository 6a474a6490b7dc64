"""Small awkward files, each with its right outcome. Where both are given, either is right."""

import json

import pytest

from reportgen import Refusal
from tests.support import FIXTURES, assert_same, column, result

FOLDER = FIXTURES / "cases"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    wanted = CASES[name]
    try:
        fitted = result(FOLDER / f"{name}.yaml")["models"][0]
    except Refusal as error:
        message = str(error).replace(str(FOLDER), "").replace(name, "")
        assert all(word in message for word in wanted["refusal"])
        return
    assert fitted["n"] == wanted["n"]
    if "estimates" in wanted:
        assert_same(column(fitted), [value and float(value) for value in wanted["estimates"]], 1e-7)
    else:
        assert len(column(fitted)) == wanted["coefficients"]
    assert fitted["cross_check"]["agrees"]
    assert any(column(fitted, "p_value")) != wanted.get("no_p_values", False)
    if wanted.get("descent"):
        assert fitted["gradient_descent"]["estimates"] == pytest.approx(column(fitted), rel=1e-6)
