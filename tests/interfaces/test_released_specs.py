"""The released example specs still run, and programs that read their JSON still find what they need."""

import json
import shutil

import pytest

import reportgen
from tests.support import FIXTURES, ROOT, assert_same

RELEASED = FIXTURES / "released"
NAMES = ("housing", "line", "longley", "penguins", "manual", "tutorial", "tutorial_descent", "python_example")


def keys(value, path=()):
    """The path to every key. Findings may come and go, so the items of a list share a path, except for the models."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield (*path, key)
            yield from keys(item, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from keys(item, (*path, index if path == ("models",) else "each"))


@pytest.mark.parametrize("name", NAMES)
def test_a_released_spec_keeps_its_keys_and_coefficients(name, tmp_path):
    for file in (RELEASED / f"{name}.yaml", RELEASED / "sales.csv", ROOT / "datasets/penguins.csv"):
        shutil.copy(file, tmp_path)
    report = reportgen.report(tmp_path / f"{name}.yaml")
    assert report.page().document.sections
    report.save(tmp_path / "today.json")
    then, now = (json.loads(path.read_bytes()) for path in (RELEASED / f"{name}.json", tmp_path / "today.json"))
    then["findings"] = then["findings"] if now["findings"] else []
    assert set(keys(then)) - set(keys(now)) == set()
    assert now["format"] == then["format"]
    for part in ("models", "each_predictor"):
        for old, new in zip(then[part], now[part], strict=True):
            # Clustered tests now have G − 1 degrees of freedom, as the changelog says.
            changed = ("p_value", "conf_low", "conf_high") if new.get("clusters") else ()
            assert_same(new["coefficients"], old["coefficients"], rel=1e-7, ignore=changed)
