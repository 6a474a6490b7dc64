"""The scripts in the code appendix are run, and must give the report's estimates, errors and p-values, name by name."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.document import Code
from tests import awkward
from tests.data.formats import FORMATS
from tests.support import ROOT, prose, random_frame

pytestmark = pytest.mark.filterwarnings("ignore")

MODELS = [
    "y ~ x1 * group",
    {"formula": "y ~ x1 + log(w)", "weights": "w", "standard_errors": "HC3"},
    {"formula": "y ~ x2 + group", "standard_errors": {"cluster": "firm"}},
    {"formula": "y ~ x1 + x2", "weights": "w", "standard_errors": {"newey_west": 3}},
]
FILTER = "group != b or x2 > 0"


def sample():
    """With gaps in a number, a category, the filter's columns and the clusters."""
    frame = random_frame(1, 90).assign(w=1 + np.arange(90) % 4 / 2, firm=np.arange(90.0) % 11)
    for step, name in ((13, "x1"), (7, "group"), (11, "x2"), (17, "firm")):
        frame.loc[3::step, name] = None
    return frame


def scripts(report):
    return [block.text for block in report.page().document.walk() if isinstance(block, Code)]


def in_python(report, folder):
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec(scripts(report)[0], names)
    fits = [fit for name, fit in names.items() if re.fullmatch(r"model\d+", name)]
    return [{name: (fit.params[name], fit.bse[name], fit.pvalues[name]) for name in fit.params.index} for fit in fits]


def in_r(report, folder):
    if not shutil.which("Rscript"):
        pytest.skip("needs R with lmtest and sandwich")
    keep = """n <- 0
print <- function(shown) {
  table <- if (is.matrix(shown)) unclass(shown) else coef(shown)
  write.csv(table[, c(1, 2, 4), drop = FALSE], paste0(n <<- n + 1, ".out"))
}
"""
    (folder / "script.R").write_text(keep + scripts(report)[1], encoding="utf-8")
    finished = subprocess.run(["Rscript", "script.R"], cwd=folder, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    tables = (pd.read_csv(path, index_col=0) for path in sorted(folder.glob("*.out")))
    return [{name: tuple(row) for name, row in table.iterrows()} for table in tables]


def common_name(name):
    """A coefficient's name without any one language's notation: `a[T.b]:np.log(x)` and `log(x):ab` are the same."""
    name = re.sub(r"(\.\d{9})\d+", r"\1", name)  # R shortens numbers
    name = re.sub(r", (levels=\[|c\()[-\d., ]+[\])]", "", name)
    name = re.sub(r"\b(np\.|factor\(|C\(|I\(1 \* |I\()|(?<=\[)T\.|\b(and|or)\b", "", name)
    return tuple(sorted(re.sub(r"""[][()"\s*^&|]|==""", "", part) for part in name.split(":")))


def check(report, folder, reads, renamed=None):
    """`reads` is the file that the scripts must read, and `renamed` their spellings of the report's names."""
    if reads.endswith("-rows.csv"):
        assert f'report.save("{reads}")' in prose(report)
        report.save(folder / reads)
    assert all(f'csv("{reads}"' in script for script in scripts(report))
    for run in (in_python, in_r):
        for fitted, table in zip(report.to_dict()["models"], run(report, folder), strict=True):
            theirs = {common_name(name): numbers for name, numbers in table.items()}
            ours = {}
            for coefficient in fitted["coefficients"]:
                name = coefficient["term"]
                for old, new in (renamed or {}).items():
                    name = name.replace(old, new)
                if coefficient["estimate"] is not None:
                    numbers = tuple(coefficient[key] for key in ("estimate", "std_error", "p_value"))
                    ours[common_name(name)] = pytest.approx(numbers, 1e-6)
            assert len(theirs) == len(table) and theirs == ours, (run.__name__, fitted["formula"])


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format(suffix, tmp_path):
    FORMATS[suffix](sample(), path := tmp_path / f"sales.{suffix}")
    report = reportgen.report(path, models=MODELS, filter=FILTER)
    check(report, tmp_path, "sales.csv" if suffix == "csv" else "sales-rows.csv")


def test_a_dataframe(tmp_path):
    check(reportgen.report(sample(), models=MODELS, filter=FILTER), tmp_path, "DataFrame-rows.csv")


def test_the_scripts_print_the_overall_wald_tests(tmp_path, monkeypatch):
    if not shutil.which("Rscript"):
        pytest.skip("needs R with lmtest and sandwich")
    monkeypatch.chdir(tmp_path)
    sample().to_csv("a.csv", index=False)
    others = [
        {"formula": formula, "standard_errors": "HC1"} for formula in ("y ~ 0 + x1 + w", "y ~ x1 + I(2 * x1) + w")
    ]
    report = reportgen.report("a.csv", models=[*MODELS[1:], *others])
    ours = np.array([(one["fit"]["f_statistic"], one["fit"]["f_p_value"]) for one in report.to_dict()["models"]])
    python, r = scripts(report)
    exec(python, names := {})
    fits = [names[f"model{number + 1}"] for number in range(len(ours))]
    np.testing.assert_allclose([(fit.fvalue, fit.f_pvalue) for fit in fits], ours, 1e-6)
    printed = subprocess.run(["Rscript", "-"], input=r, capture_output=True, text=True, check=True).stdout
    np.testing.assert_allclose(np.array(re.findall(r"Wald F (\S+) p (\S+)", printed), dtype=float), ours, 1e-6)


def test_a_glob_with_swapped_columns_in_a_spec(write, tmp_path):
    sample()[:50].to_csv(tmp_path / "part1.csv", index=False)
    sample()[50:].iloc[:, ::-1].to_csv(tmp_path / "part2.csv", index=False)
    report = reportgen.report(write("data: part*.csv", "hw.yaml"), models=MODELS, filter=FILTER)
    check(report, tmp_path, "hw-rows.csv")


def test_transforms_on_a_bundled_set(tmp_path):
    shutil.copy(ROOT / "datasets/housing.csv", tmp_path)
    models = [
        {"formula": "log(price) ~ room_num * river + lstat + lstat^2", "standard_errors": "HC1"},
        {"formula": "price ~ center(age) * scale(nox) + factor(highway_access)", "weights": "large_lots"},
        {"formula": "price ~ 0 + river + I(tax / 100) + poly(tax, 3)", "standard_errors": {"cluster": "town"}},
        {"formula": 'I(price > 25) ~ room_num:river + I(river == "yes" and age > 50)', "weights": "1 / distance"},
        "price ~ I((age > 50) + (nox > 0.5)) + I(-(lstat - 3)^2) + I(tax - (age - nox))",
        "price ~ 0 + river + age",
    ]
    columns = {"river": {"reference": "yes"}, "highway_access": {"reference": 4}}
    report = reportgen.report("housing", models=models, filter="price < 50", columns=columns)
    (age, _), (nox, spread) = report.result.models[1].design.learnt.values()
    renamed = {"center(age)": f"age - {age}", "scale(nox)": f"(nox - {nox}) / {spread}"}
    renamed["(age > 50) + (nox > 0.5)"] = "(1 * (age > 50)) + (1 * (nox > 0.5))"
    check(report, tmp_path, "housing.csv", renamed)


@pytest.mark.parametrize(
    "condition", ["group != b", "x1 != 0 and (x2 < 1 or group != a)", "(x1 > 0) + (x2 > 0) < 2", "log(x2) != 1"]
)
def test_a_missing_value_passes_no_filter(condition, tmp_path):
    sample().to_csv(tmp_path / "a.csv", index=False)
    report = reportgen.report(tmp_path / "a.csv", "y ~ w", filter=condition)
    check(report, tmp_path, "a.csv")


@pytest.mark.parametrize(
    ("levels", "reads"),
    [
        (["F", "M", "2nd"], "a.csv"),
        (["a", "None", "b"], "a-rows.csv"),
        (["T", "F", "T"], "a-rows.csv"),
        (["01", "2", "-3"], "a-rows.csv"),
        (["a", "b ", "c"], "a-rows.csv"),
        (["a", "?", "c"], "a-rows.csv"),
        (["=1+1", "'=1+1", "-", "+", "@x", "'s", "Fluß, a"], "a-rows.csv"),
    ],
)
def test_levels_that_a_default_reader_would_change(levels, reads, tmp_path):
    random_frame(0, 42).assign(group=np.resize(levels, 42)).to_csv(tmp_path / "a.csv", index=False)
    keys = {"columns": {"group": {"type": "category"}}}
    check(reportgen.report(tmp_path / "a.csv", "y ~ x1 + group", **keys), tmp_path, reads)


def test_any_order_of_levels(tmp_path):
    frame = sample().assign(twin=lambda frame: frame.group.map({"a": "p", "b": "q", "c": "q"}))
    models = ["y ~ x1 * group", "y ~ factor(firm)", "y ~ twin + group", "y ~ x1:group"]
    columns = {"group": {"order": list("cba")}, "twin": {"order": list("qp")}, "firm": {"reference": 7}}
    report = reportgen.report(frame, models=models, columns=columns)
    assert report.to_dict()["models"][0]["coefficients"][2]["term"] == "group[b]"
    check(report, tmp_path, "DataFrame-rows.csv")


@pytest.mark.parametrize("plain", [True, False])
def test_awkward_names(plain, tmp_path):
    names = {"y": "fitted", "x1": "Floor area", "x2": "Floor_area", "group": "class", "w": "row", "firm": "=2019"}
    sample().rename(columns=names).to_csv(tmp_path / "a.csv", index=False, sep="," if plain else "\t")
    model = {"formula": "fitted ~ `Floor area` + Floor_area + class + `=2019`", "weights": "row"}
    renamed = {"Floor_area": "Floor_area_", "Floor area": "Floor_area", "class": "class_", "=2019": "x2019"}
    check(reportgen.report(tmp_path / "a.csv", models=model), tmp_path, "a.csv" if plain else "a-rows.csv", renamed)


def test_text_stays_text(tmp_path):
    identifier = "script_img_src_http_127_0_0_1_9_x_onerro"
    renamed = {awkward.HOSTILE: identifier, f"[{identifier}]": f"[{awkward.HOSTILE}]"}
    check(awkward.hostile(), tmp_path, "DataFrame-rows.csv", renamed)


def test_cleaned_numbers_and_dates(write, tmp_path):
    rows = [
        f'"${1000 + i * i % 97 * 31:,}",{-999 if i == 3 else i % 4},{i % 15 + 13}.{i % 12 + 1}.2024,'
        + ("" if i == 5 else f"2020-01-{i % 9 + 1:02} {i % 3 * 7:02}:00")
        for i in range(40)
    ]
    data = write("\n".join(["Sales in 2024", "", "price,x,sold,seen", *rows]))
    keys = {"columns": {"x": {"missing": -999}}, "filter": 'seen >= "2020-01-02 07:00" and sold != "2024-08-20"'}
    check(reportgen.report(data, "price ~ x + sold + seen", **keys), tmp_path, "data-rows.csv")


def test_a_gap_that_holds_a_space(write, tmp_path):
    check(reportgen.report(write("y,x\n1,2\n2, \n3,7\n4, NA\n5,9\n6,3\n"), "y ~ x"), tmp_path, "data-rows.csv")


def test_clusters_and_a_filter_with_too_many_levels_to_list(tmp_path):
    frame = random_frame(0, 2400).assign(firm=[f"{'Ff'[i % 7 == 0]}irm{i // 2}" for i in range(2400)])
    model = {"formula": "y ~ x1", "standard_errors": {"cluster": "firm"}}
    check(reportgen.report(frame, models=model, filter="firm != Firm7"), tmp_path, "DataFrame-rows.csv")
    assert pd.read_csv(tmp_path / "DataFrame-rows.csv").firm[5] == "firm2"


def test_whole_numbers_do_not_overflow(tmp_path):
    frame = random_frame(0, 30).assign(a=np.arange(30) * 70_001, b=np.arange(30) % 7 * 90_001)
    frame.to_csv(tmp_path / "a.csv", index=False)
    check(reportgen.report(tmp_path / "a.csv", "y ~ I(a * b)", "y ~ 0 + I(b^4)"), tmp_path, "a.csv")


@pytest.mark.parametrize("dropped", [[], [2]])
def test_models_with_rows_of_their_own(tmp_path, dropped):
    sample().to_csv(tmp_path / "data.csv", index=False)
    models = [
        {"formula": "y ~ x1 + group", "drop_rows": [1, 2, "20-24", 90], "filter": "x2 != 0 and w < 2.5"},
        {"formula": "y ~ w", "drop_rows": 5, "confidence": 0.9},
        {"formula": "y ~ x1", "filter": "group != a"},
        "y ~ x1",
    ]
    report = reportgen.report(tmp_path / "data.csv", models=models, filter=FILTER, drop_rows=dropped)
    check(report, tmp_path, "data-rows.csv")
