import json

import jsonschema
import pytest
import yaml

from reportgen.spec.loading import load_spec
from reportgen.spec.schema import json_schema
from tests.support import ROOT, refusal, result

START = "data: housing\nmodels: [price ~ room_num]\n"


def test_every_error_comes_at_once_with_its_line_key_and_fix(write):
    text = START + "titel: Homes\nconfidence: 95\ngradient_descent:\n  learning_rat: 0.1\n  steps: many\n"
    message = refusal(write(text, "a.yaml"))
    for part in ("line 3, titel", '"title"', "line 4, confidence", "line 6", '"learning_rate"', "line 7", "whole"):
        assert part in message


def test_errors_against_the_data_also_come_at_once(write):
    text = "data: housing\nmodels:\n  - price ~ rooms_num\n  - formula: price ~ age\n    weights: taxx\n"
    message = refusal(write(text, "a.yaml"))
    for part in ("line 3, models[1]", '"room_num"', "line 5, models[2].weights", '"tax"'):
        assert part in message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('data: "C:\\Users\\me\\data.csv"\nmodels: [y ~ x]', "Windows path"),
        ('data: "data\\new.csv"\nmodels: [y ~ x]', "Windows path"),
        (START + "models: [price ~ age]", "already given on line 2"),
        ("data: housing\nmodels:\n\t- price ~ age", "tabs"),
        (START + "title: Homework: regression", "quotes"),
        (START + "columns:\n  age: {unit: %}", "quotes"),
        (START + "learning_rate: 0.1", "under `gradient_descent`"),
        (START + "x: !!python/object/apply:os.system [true]", 'no key "x"'),
        (START + "gradient_descent: {steps: 1,500}", '"500" has no key'),
        (START + "columns: {age: {label: age, in years}}", '"in years" has no key'),
        ("data: ~nobody-at-all/a.csv\nmodels: y ~ x", "no data file"),
        ("data: housing", '"models" is missing'),
        ("", "not a spec"),
        ("data: housng\nmodels: [y ~ x]", 'Did you mean "housing"'),
    ],
)
def test_traps_get_their_own_hint(write, text, words):
    assert words in refusal(write(text, "a.yaml"))


def test_scalars_mean_what_the_key_needs(write):
    text = START + (
        "omit: working, code\ntitle: Homework #3\nauthor: No\ncourse: 02134\ndate: 2027-01-04\n"
        "gradient_descent: {learning_rate: 1e-3, scale: no}\ncolumns: {river: {reference: yes}}\n"
    )
    spec, _ = load_spec(write(text, "a.yaml"))
    assert (spec.title, spec.author, spec.course, spec.date) == ("Homework #3", "No", "02134", "2027-01-04")
    assert (spec.gradient_descent.learning_rate, spec.gradient_descent.scale) == (0.001, False)
    assert (spec.columns["river"].reference, spec.omit) == ("yes", ["working", "code"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_spec_as_any_editor_saves_it(write, encoding, line_end):
    text = f"title: “Größe – café”\n{START}".replace("\n", line_end)
    assert load_spec(write(text.encode(encoding), "a.yaml"))[0].title == "Größe – café"


def test_paths_are_relative_to_the_spec(write, tmp_path):
    (tmp_path / "in").mkdir()
    write("x,y\n1,2\n2,3\n4,9\n", "in/d.csv")
    assert result(write("data: in\\d.csv\nmodels: y ~ x", "a.yaml"))["models"][0]["n"] == 3


def test_a_model_overrides_descent_key_by_key(write):
    text = "data: line\ngradient_descent: {steps: 3, learning_rate: 0.1}\n"
    text += "models:\n  - formula: y ~ x\n    gradient_descent: {steps: 5}"
    descent = result(write(text, "a.yaml"))["models"][0]["gradient_descent"]
    assert (descent["steps"], descent["learning_rate"]) == (5, 0.1)


def test_the_shipped_schema_is_the_model_s_and_checks_specs():
    schema = json.loads((ROOT / "docs/spec.schema.json").read_text(encoding="utf-8"))
    assert schema == json.loads(json_schema()), "run: reportgen schema > docs/spec.schema.json"
    good = yaml.safe_load((ROOT / "housing.yaml").read_text())
    jsonschema.validate(good | {"validation": True, "author": None, "columns": {"age": {"label": None}}}, schema)
    for bad in ({"titel": "x"}, {"omit": ["summary"]}, {"models": [{"name": "no formula"}]}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(good | bad, schema)
