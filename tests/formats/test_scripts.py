"""The scripts in the code appendix are run, and must give the report's coefficients."""

import shutil
import subprocess

import numpy as np
import pytest

import reportgen
from reportgen.document import Code
from tests import awkward
from tests.support import ROOT, bundled, column, random_frame

MODELS = [
    "price ~ room_num",
    {"formula": "log(price) ~ room_num * river + lstat + lstat^2", "standard_errors": "HC3"},
    {"formula": "price ~ center(age) * scale(nox) + factor(highway_access)", "weights": "large_lots"},
    {"formula": "price ~ 0 + river + I(tax / 100) + poly(tax, 3)", "standard_errors": {"cluster": "town"}},
    {"formula": 'I(price > 25) ~ room_num:river + I(river == "yes" and age > 50)', "weights": "1 / distance"},
]


def messy_rows():
    frame = random_frame(0, 40)
    rows = [["Verkäufe 2024"], [], ["Floor area (m²)", " Preis ", "class", "Sold on"], ["m²", "EUR", "", ""]]
    for index, (x, y, group) in enumerate(zip(frame.x1, frame.y, frame.group, strict=True)):
        price = f"{abs(y) * 1000:,.2f} €".translate({44: ".", 46: ","})
        level = {"a": "None", "b": "Lake " if index % 4 else "lake", "c": "Fluß"}[group]
        day = f"{index % 28 + 1:02}.{index % 12 + 1:02}.2024"
        rows.append(
            ["?" if index == 3 else f"{x + 9:.2f}".replace(".", ","), f"-{price}" if y < 0 else price, level, day]
        )
    return [*rows, ["Total", "999.000,00 €", "", ""], ["Source: our books"]]


def tidy(folder):
    shutil.copy(ROOT / "datasets/housing.csv", folder)
    return reportgen.report("housing", models=MODELS, filter="price < 50", columns={"river": {"reference": "yes"}})


def with_gaps(folder):
    shutil.copy(ROOT / "datasets/penguins.csv", folder)
    return reportgen.report(
        "penguins", "body_mass_g ~ .", "bill_length_mm ~ sex * island", filter="sex != female or year > 2007"
    )


def messy(folder):
    (folder / "sales.csv").write_bytes("\r\n".join(map(";".join, messy_rows())).encode("cp1252"))
    return reportgen.report(folder / "sales.csv", "preis ~ Floor area (m²) + class + Sold on")


def workbook(folder):
    frame = bundled("penguins").assign(seen=np.datetime64("2020-01-01") + np.arange(344) % 50)
    frame.to_excel(folder / "birds.xlsx", sheet_name="All birds", startrow=2, startcol=1, index=False)
    return reportgen.report(folder / "birds.xlsx", "body_mass_g ~ bill_depth_mm + sex + seen")


def stata(folder):
    bundled("penguins").astype({"sex": "category"}).to_stata(folder / "birds.dta", write_index=False)
    return reportgen.report(folder / "birds.dta", "body_mass_g ~ bill_depth_mm + sex")


def several_files(folder):
    for year, part in bundled("penguins").groupby("year"):
        part.to_csv(folder / f"birds{year}.csv.gz", index=False)
    return reportgen.report(folder / "birds*.csv.gz", "body_mass_g ~ year + species")


def oddities(folder):
    rows = [
        f'{i % 7}" pie,{i % 5 + i},{-999.0 if i == 3 else i % 4},15-Jan-{(60 + 3 * i) % 100:02},2020-{i % 12 + 1:02},'
        for i in range(22)
    ]
    (folder / "odd.csv").write_text("\n".join(["name,y,x,born,month", "---,---,---,---,---", *rows]))
    return reportgen.report(folder / "odd.csv", "y ~ x + born + month", columns={"x": {"missing": -999}})


def merged_cells(folder):
    bundled("penguins").set_index(["species", "island"]).to_excel(folder / "birds.xlsx", merge_cells=True)
    return reportgen.report(folder / "birds.xlsx", "body_mass_g ~ species + year")


def hostile(folder):
    report = awkward.hostile()
    report.analysis.data.source.frame.to_csv(folder / "data.csv", index=False)
    return report


def in_python(script, count, folder):
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec(script, names)
    return [np.column_stack([fit.params, fit.bse]) for fit in (names[f"model{n + 1}"] for n in range(count))]


def in_r(script, count, folder):
    if not shutil.which("Rscript"):
        pytest.skip("needs R with lmtest, sandwich, readxl and haven")
    keep = """n <- 0
print <- function(shown) {
  table <- if (is.matrix(shown)) unclass(shown) else coef(shown)
  write.table(table[, 1:2, drop = FALSE], paste0(n <<- n + 1, ".txt"), row.names = FALSE, col.names = FALSE)
}
"""
    (folder / "script.R").write_text(keep + script, encoding="utf-8")
    finished = subprocess.run(["Rscript", "script.R"], cwd=folder, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    return [np.loadtxt(folder / f"{n + 1}.txt", ndmin=2) for n in range(count)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("index", "run"), [(0, in_python), (1, in_r)])
@pytest.mark.parametrize(
    "make", [tidy, with_gaps, messy, workbook, stata, several_files, oddities, merged_cells, hostile]
)
def test_script(make, index, run, tmp_path):
    report = make(tmp_path)
    script = [block.text for block in report.page().document.walk() if isinstance(block, Code)][index]
    models = report.to_dict()["models"]
    for fitted, table in zip(models, run(script, len(models), tmp_path), strict=True):
        ours = [pair for pair in zip(column(fitted), column(fitted, "std_error"), strict=True) if pair[0] is not None]
        # Each language has its own order of terms.
        assert np.array(sorted(table.tolist())) == pytest.approx(np.array(sorted(ours)), rel=1e-6), fitted["formula"]
