"""Users' text cannot switch on a style: with a style's mark in it, a report is the one that U+FFFD would give."""

import re

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.spec.user_text import unstyled
from tests.support import prose, random_frame

MARKS = "".join(map(chr, range(0xFDD0, 0xFDF0)))
FRAME = random_frame(0, 30)
BRIEF = {"omit": ["diagnostics", "gradient_descent", "working", "methods"]}


def keywords(text, folder):
    model = {"formula": "y ~ x1", "name": text("name"), "note": text("remark")}
    columns = {"x1": {"label": text("label"), "unit": text("unit")}}
    keys = {key: text(key) for key in ("title", "author", "course", "date", "note", "observation")}
    return reportgen.report(FRAME, models=[model, "y ~ x2"], columns=columns, **keys, **BRIEF)


def yaml_escapes(text, folder):
    FRAME.to_csv(folder / "data.csv", index=False)
    title = text("title").encode("unicode_escape").decode()
    spec = f'data: data.csv\nmodels: [y ~ x1]\ntitle: "{title}"\nauthor: {text("author")}'
    (folder / "spec.yaml").write_text(spec, encoding="utf-8")
    return reportgen.report(folder / "spec.yaml", **BRIEF)


def formulas_and_keys(text, folder):
    name, level = text("column"), text("level")
    frame = FRAME.rename(columns={"x1": name}).replace({"a": level})
    model = {"formula": f"y ~ `{name}` + group", "predict": {name: 0, "group": level}, "tests": [f"`{name}`"]}
    keys = {"columns": {name: {"unit": "kg"}, "group": {"reference": level}}, "filter": f"`{name}` < 9"}
    return reportgen.report(frame, models=[model], **keys, **BRIEF)


def csv_cells(text, folder):
    frame = FRAME.rename(columns={"x1": text("column")}).replace({"a": text("level")})
    header, rows = frame.to_csv(index=False).split("\n", 1)
    (folder / "data.csv").write_text(f"{header}\n({text('unit')}),(m),(s),\n{rows}", encoding="utf-8")
    return reportgen.report(folder / "data.csv", "y ~ .", **BRIEF)


def categories(text, folder):
    levels = [text("level"), "other"]
    return reportgen.report(FRAME.assign(group=pd.Categorical(levels * 15, levels, ordered=True)), "y ~ .", **BRIEF)


def stata_labels(text, folder):
    labels = {"variable_labels": {"x1": text("label")}, "value_labels": {"kind": {0: text("level"), 1: "other"}}}
    FRAME.assign(kind=np.arange(30) % 2).to_stata(folder / "data.dta", write_index=False, version=118, **labels)
    return reportgen.report(folder / "data.dta", "y ~ x1 + kind", **BRIEF)


def sheet_name(text, folder):
    FRAME.to_excel(folder / "data.xlsx", sheet_name=(sheet := text("sheet")), index=False)
    return reportgen.report(folder / "data.xlsx", "y ~ x1", sheet=sheet, **BRIEF)


def file_name(text, folder):
    FRAME.to_csv(path := folder / f"{text('file')}.csv", index=False)
    return reportgen.report(path, "y ~ x1", **BRIEF)


def markup(report):
    """The tags of the page, outside its pictures."""
    return re.findall(r"</?\w+", re.sub(r"(?s)<svg\b.*?</svg>", "", report.html.decode()))


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize(
    "door", [keywords, yaml_escapes, formulas_and_keys, csv_cells, categories, stata_labels, sheet_name, file_name]
)
def test_no_style_is_switched_on_and_no_text_is_lost(door, tmp_path):
    words = []

    def with_marks(word):
        words.append(word)
        return f"{word}{MARKS[0]}x{MARKS[-1]}z"

    marked = door(with_marks, tmp_path)
    harmless = door(lambda word: f"{word}\ufffdx\ufffdz", tmp_path)
    assert not set(MARKS) & set(marked.html.decode())
    assert markup(marked) == markup(harmless)
    assert all(f"{word}\ufffdx\ufffdz" in prose(marked).casefold() for word in words)


def test_the_whole_range_is_replaced_and_nothing_else():
    assert unstyled(f"\ufdcf{MARKS}\ufdf0é") == "\ufdcf" + "\ufffd" * 32 + "\ufdf0é"


def test_an_entity_in_a_note_switches_on_no_style():
    def with_note(note):
        return reportgen.report(FRAME, models=[{"formula": "y ~ x1", "note": note}], **BRIEF)

    assert markup(with_note("a&#xFDD0;b [c](x&#xFDD1;y)")) == markup(with_note("ab [c](xy)"))
