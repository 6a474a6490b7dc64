"""The manual's examples run, and its references are complete."""

import re
import shlex
import shutil
from typing import get_args

import pytest

import reportgen
from reportgen import limits
from reportgen.result.findings import Facts
from reportgen.spec import schema
from tests.support import ROOT, command, prose

PAGES = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md")}


def examples(language, *pages):
    return [
        text for page in pages or sorted(PAGES) for text in re.findall(rf"(?s)```{language}\n(.*?)```", PAGES[page])
    ]


def test_the_tutorial(tmp_path, write):
    first, last = examples("sh", "tutorial.md")
    for line in first.splitlines():
        assert command(*shlex.split(line)[1:], cwd=tmp_path).returncode == 0
    spec = write(examples("yaml", "tutorial.md")[0], "penguins.yaml")
    assert re.search("(?m)^> (.*)", PAGES["tutorial.md"])[1] in prose(reportgen.report(spec))
    assert command(*shlex.split(last)[1:], cwd=tmp_path).returncode == 0
    assert sorted(path.suffix for path in (tmp_path / "reports").iterdir()) == [".docx", ".html", ".pdf"]


@pytest.mark.parametrize("text", examples("yaml"), ids=lambda text: text.split("\n")[0])
def test_specs(text, write, tmp_path):
    shutil.copy(ROOT / "datasets/penguins.csv", tmp_path)
    assert "agree with statsmodels" in prose(reportgen.report(write(text, "a.yaml")))


def test_the_python_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(examples("python")[0], {})
    assert (tmp_path / "sales.pdf").read_bytes().startswith(b"%PDF")


def test_every_key_finding_and_limit_is_listed():
    sections = (value for value in vars(schema).values() if getattr(value, "__module__", "") == schema.__name__)
    keys = [info.alias or name for keys in sections for name, info in getattr(keys, "model_fields", {}).items()]
    assert len(keys) > 40 and [key for key in keys if f"`{key}`" not in PAGES["spec.md"]] == []
    assert re.findall(r"(?m)^\| `(\w+)` \|", PAGES["methods.md"]) == list(
        dict.fromkeys(facts.code for facts in get_args(Facts))
    )
    stated = [f"{value:,}" for name, value in vars(limits).items() if name.isupper()]
    assert sorted(re.findall(r"\d[\d,e+-]*", PAGES["data.md"].split("|--:|")[1])) == sorted(stated)


def test_every_field_of_the_json_result_is_listed(housing):
    def names(value):
        if isinstance(value, list):
            return {name for item in value for name in names(item)}
        return (
            {*value, *names([v for key, v in value.items() if key not in ("vif", "remedy")])}
            if isinstance(value, dict)
            else set()
        )

    assert names(housing.to_dict()) - set(re.findall(r"\w+", examples("text", "interfaces.md")[0])) == set()
