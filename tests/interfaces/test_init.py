"""`reportgen init` reads what a run reads, and guesses a model that makes sense."""

import numpy as np
import pandas as pd
import pytest
import yaml

from reportgen import Refusal
from reportgen.command.scaffold import write_starter_spec
from tests.support import command, random_frame, refusal, result

FRAME = random_frame(0, 60).round(2)


def started(path, model=""):
    spec = write_starter_spec(str(path), model)
    return spec, yaml.safe_load(spec.read_text(encoding="utf-8"))["models"]


@pytest.mark.parametrize(
    "last",
    [
        {"CustomerID": np.arange(60) * 7919 % 9973},
        {"serial": np.arange(60)[::-1] + 5000},
        {"target": np.arange(60) % 2},
        {"year": 1990 + np.arange(60) % 25},
    ],
)
def test_the_response_is_no_identifier_and_not_0_or_1(write, last):
    _, models = started(write(FRAME.rename(columns={"y": "height"}).assign(**last).to_csv(index=False)))
    assert models[0] == "height ~ x1"
    assert not {"CustomerID", "serial"} & set(models[1].split())


@pytest.mark.parametrize(
    ("typed", "first"), [("X2", "x2 ~ x1"), ("abs(y)", "abs(y) ~ x1"), ("x1 ~ group", "x1 ~ group")]
)
def test_a_response_or_a_formula(write, tmp_path, typed, first):
    assert command("init", write(FRAME.to_csv(index=False)), typed).returncode == 0
    assert result(tmp_path / "data.yaml")["models"][0]["formula"] == first


@pytest.mark.parametrize(("typed", "words"), [("grop", "group"), ("group", "category"), ("y ~ x3", "x3")])
def test_a_model_that_cannot_be_meant(write, tmp_path, typed, words):
    with pytest.raises(Refusal, match=words):
        started(write(FRAME.to_csv(index=False)), typed)
    assert not (tmp_path / "data.yaml").exists()


@pytest.mark.parametrize(
    "text",
    [
        "Station,Logan\nLatitude,42.4\nElevation,6\n\n" + FRAME[["x1", "y"]].to_csv(index=False),
        "Survey,of,the,plots\n\n" + FRAME.to_csv(index=False),
        FRAME.assign(note=["1.5", "2,5"] * 30).to_csv(index=False),
        FRAME.set_axis(["x1", "z", "y", "z"], axis=1).to_csv(index=False),
        pd.DataFrame({"x1": list("ab") * 30, "y": ["no", "yes", "yes"] * 20}).to_csv(index=False),
    ],
)
def test_the_spec_runs_on_all_the_rows(write, text):
    spec, models = started(write(text))
    assert "x1" in models[0] and result(spec)["models"][0]["n"] == 60


def test_a_doubtful_row_leaves_its_choice_in_the_spec(write):
    spec, _ = started(write(FRAME.to_csv(index=False) + "9,9,9,Total\n"))
    assert "drop_rows: [61]" in refusal(spec)
    write(spec.read_text(encoding="utf-8").replace("# drop_rows", "drop_rows"), spec.name)
    assert result(spec)["models"][0]["n"] == 60
