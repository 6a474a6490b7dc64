"""The housing data, saved as people and programs save tables, must give the same fit."""

import csv
import gzip
import re
import zipfile

import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from tests.data.formats import FORMATS, in_r
from tests.support import bundled, column, model, refusal

DATA = bundled("housing")[["price", "room_num", "river", "tax", "town"]].replace({"town": {"Nahant": "Nähant é"}})
CLEAN = DATA.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CLEAN.split("\n", 1)
FORMULA = "price ~ room_num + river + tax"
TOTALS = f"{DATA.price.sum():.1f},{DATA.room_num.sum():.3f},,{DATA.tax.sum()}"
SAVED = {
    "semicolons and decimal commas": DATA.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": DATA.to_csv(index=False, decimal=","),
    "tabs": DATA.to_csv(index=False, sep="\t"),
    "bars": DATA.to_csv(index=False, sep="|"),
    "aligned spaces": DATA.drop(columns="town").to_string(index=False),
    "everything quoted": DATA.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "spaces after commas": CLEAN.replace(",", ", "),
    "Excel's sep line": "sep=;\n" + DATA.to_csv(index=False, sep=";"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": DATA.to_csv(index=False, sep="\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "titles": "Boston housing,,,,\nExported 2024-01-31,,,,\n,,,,\n" + CLEAN,
    "comments": "# Boston housing\n# in 1970\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n", 9) + ",,,,\n" * 50,
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "empty columns": CLEAN.replace("\n", ",,,\n"),
    "units": f"{HEADER}\n$1000,rooms,,$,\n{BODY}",
    "a labelled total": f"{CLEAN}{TOTALS},Total\n",
    "an unlabelled total": f"{CLEAN}{TOTALS},\n",
    "a total at the top": f"{HEADER}\n{TOTALS},All\n{BODY}",
    "numbered columns": f"{HEADER}\n(1),(2),(3),(4),(5)\n{BODY}",
    "units in thousands": f"{HEADER}\n$000,,,'000,\n{BODY}",
    "numpy's header": "# " + DATA.drop(columns="town").to_csv(index=False, sep=" "),
    "notes": CLEAN + "\nSource: census of 1970\n* values are capped,,,,\n",
    "a repeated header": re.sub(r"((?:.*\n){200})", rf"\1{HEADER}\n", CLEAN),
    "pandas' index": DATA.to_csv(),
    "R's row names": DATA.rename(index=str).to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "another case, with spaces": " PRICE ,Room_Num,river\u00a0,Tax,town\n" + BODY,
    "a cell of two lines": CLEAN.replace("Swampscott", '"Swamp\nscott, ""MA"""'),
}


def assert_right(path, **keys):
    fitted = model(path, FORMULA, **keys)
    assert (fitted["n"], fitted["rows_dropped"]) == (506, 0)
    assert column(fitted) == pytest.approx(column(model("housing", FORMULA)), rel=1e-12)


@pytest.mark.parametrize("name", SAVED)
def test_text(name, write):
    assert_right(write(SAVED[name]))


@pytest.mark.parametrize("name", SAVED)
def test_text_in_many_chunks(name, write, small_chunks):
    assert_right(write(SAVED[name]))


@pytest.mark.parametrize("suffix", [suffix for suffix in FORMATS if suffix not in ("csv", "txt")])
def test_other_formats(suffix, tmp_path):
    FORMATS[suffix](DATA.rename(columns={"town": "group"}), path := tmp_path / f"data.{suffix}")
    assert_right(path)
    path.write_bytes(path.read_bytes()[:400])
    assert path.name in refusal(path, FORMULA)


def test_no_header(write):
    assert "header: [" in refusal(write(BODY), FORMULA)
    assert_right(write(BODY), header=list(DATA))


def test_a_glob_whose_files_differ_in_order_and_case(write, tmp_path):
    write(DATA[:200].to_csv(index=False), "part1.csv")
    write(DATA[200:].iloc[:, ::-1].rename(columns=str.upper).to_csv(index=False), "part2.csv")
    assert_right(tmp_path / "part*.csv")
    write(DATA[:9].drop(columns="tax").to_csv(index=False), "part3.csv")
    assert "part3.csv" in refusal(tmp_path / "part*.csv", FORMULA)


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_cells_merged_down_a_column(tmp_path, suffix):
    DATA.set_index(["river", "town"]).sort_index().to_excel(path := tmp_path / f"data.{suffix}", merge_cells=True)
    assert_right(path)


def test_sheets(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "data.xlsx") as book:
        DATA[["town", "tax"]].to_excel(book, sheet_name="Notes")
        DATA.to_excel(book, sheet_name="All")
        DATA[:50].drop(columns="tax").to_excel(book, sheet_name="Some")
    assert_right(path)
    assert "sheet:" in refusal(path, "price ~ room_num")
    assert model(path, "price ~ room_num", sheet="some")["n"] == 50


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", ["€", "é", "m²", "±½°", "Größe", "ÀÉÎ", "“œ”", "µ–£"])
def test_a_short_file_keeps_its_letters(write, name, encoding):
    text = f"y;{name}\n1;2 €\n2;3 €\n4;9 €\n"
    assert column(model(write(text.encode(encoding)), "y ~ ."), "term")[1] == name


def test_a_named_encoding(write):
    path = write("цена,x\n1,2\n2,3\n4,9\n".encode("cp1251"))
    assert model(path, "цена ~ x", encoding="cp1251")["n"] == 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("\n", "\n1,234.5,6,no,200,Lynn\n", 1), "line 2"),
        (CLEAN + "24,6.5\n", "line 508"),
        (CLEAN.replace("Salem", '"Salem', 1), "quote"),
        ("", "no data"),
        (HEADER, "no rows"),
        (DATA.to_json(orient="records"), "JSON"),
        (DATA.to_json(orient="records", lines=True), "JSON"),
        ("% homes\n@RELATION homes\n@attribute price real\n@data\n1\n", "ARFF"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
        (HEADER + "\n" + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.splitlines(), 1)), "6 values"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "text"),
    ],
)
def test_damage_is_refused(text, words, write):
    assert words in refusal(write(text), FORMULA)


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "data.xlsx") as book:
        DATA[:50].to_excel(book, sheet_name="Old")
        DATA.to_excel(book, sheet_name="New")
        book.sheets["Old"].sheet_state = "hidden"
    assert_right(path)
    assert model(path, "price ~ tax", sheet="Old")["n"] == 50


def test_dates_that_a_spreadsheet_half_converted(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["day", "y"])
    for day in range(9, 17):  # of March, typed with the day first
        book.active.append([pd.Timestamp(2023, day, 3).date() if day <= 12 else f"{day}/03/2023", 2 * day + day % 2])
    book.save(path := tmp_path / "data.xlsx")
    assert "date_order: dmy" in refusal(path, "y ~ day")
    fitted = model(path, "y ~ day", columns={"day": {"date_order": "dmy"}})
    assert column(fitted) == pytest.approx(
        column(model(pd.DataFrame({"d": range(8), "y": [19, 20, 23, 24, 27, 28, 31, 32]}), "y ~ d"))
    )


def test_an_archive_must_hold_one_table(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "data.zip", "w") as archive:
        for name in ("homes/all.csv", "homes/README.txt", "__MACOSX/homes/._all.csv", "homes/all.names"):
            archive.writestr(name, CLEAN if name == "homes/all.csv" else "About the data")
    assert_right(path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("test.csv", CLEAN)
    assert '"homes/all.csv", "test.csv"' in refusal(path, FORMULA)


def test_polars_frames():
    frame = pl.from_pandas(DATA)
    assert_right(frame)
    assert_right(frame.lazy().with_columns(pl.col("river").cast(pl.Categorical)))
    ordered = frame.with_columns(pl.col("river").cast(pl.Enum(["yes", "no"])))
    assert column(model(ordered, "price ~ river"), "term")[1] == "river[no]"


def test_what_an_r_file_says_of_its_columns(tmp_path):
    in_r(
        """set.seed(1)
        trial <- data.frame(y = rnorm(12), arm = factor(rep(c("placebo", "drug", NA), 4), c("placebo", "drug")),
                            day = as.Date("2024-02-27") + (1:12)^2, n = c(1:11 %% 5L, NA), ok = 1:12 > 5)
        trial$at <- as.POSIXct("2024-01-01", tz = "Asia/Tokyo") + 3600 * (1:12)^3
        other <- data.frame(a = 1:3)
        save(trial, other, file = "data.RData")
        write.csv(trial, "data.csv")
        write.table(trial[1:5], "data.txt")
        writeLines(format(coef(lm(y ~ arm + day + n + ok, trial))[-1], digits = 15), "slopes")""",
        tmp_path,
    )
    slopes = list(map(float, (tmp_path / "slopes").read_text().split()))
    assert column(model(tmp_path / "data.RData", "y ~ arm + day + n + ok"))[1:] == pytest.approx(slopes)
    assert model(tmp_path / "data.RData", "y ~ at", filter="at >= 2024-01-02")["n"] == 10
    for name in ("data.csv", "data.txt"):
        fitted = model(tmp_path / name, "y ~ arm + day + n + ok", columns={"arm": {"order": ["placebo", "drug"]}})
        assert column(fitted)[1:] == pytest.approx(slopes)


def test_r_quotes_the_level_na_and_leaves_a_missing_one_bare(write):
    rows = [f"{n},{level}" for n, level in enumerate(['"NA"', '"ZA"', "NA", '"NA"', '"ZA"', '"ZA"'])]
    fitted = model(write("\n".join(['"y","country"', *rows])), "y ~ country")
    assert (fitted["n"], column(fitted, "term")[1]) == (5, "country[ZA]")


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_value_labels(tmp_path, suffix):
    frame = pd.DataFrame({"y": [1, 2, 4, 3, 9.0], "arm": [0, 1, 1, 2, 2.0], "age": [20, 98, 31, 45, 52.0]})
    frame = frame.assign(years=[8, 12, 12, 16, 9.0], rating=[1, 2, 3, 4, 5.0])
    labels = {"arm": {0: "Placebo", 1: "Low", 2: "High"}, "age": {98: "Refused"}, "rating": {1: "Poor", 5: "Good"}}
    labels["years"] = {years: f"{years} years" for years in range(20)}
    getattr(pyreadstat, f"write_{suffix}")(
        frame, str(path := tmp_path / f"data.{suffix}"), variable_value_labels=labels
    )
    assert column(model(path, "y ~ arm"), "term") == ["Intercept", "arm[Low]", "arm[High]"]
    assert column(model(path, "y ~ arm", columns={"arm": {"type": "number"}})) == column(model(frame, "y ~ arm"))
    assert column(model(path, "y ~ years")) == column(model(frame, "y ~ years"))
    assert '98 is "Refused"' in refusal(path, "y ~ age")
    assert model(path, "y ~ age", columns={"age": {"missing": [98]}})["n"] == 4
    assert "missing" not in refusal(path, "y ~ rating")


def test_only_an_ordered_categorical_keeps_its_order(tmp_path):
    frame = pd.DataFrame({"y": [1, 2, 4, 3], "size": pd.Categorical(list("SLSL"), list("SML"), ordered=True)})
    frame.to_parquet(path := tmp_path / "data.parquet")
    assert [column(model(data, "y ~ size"), "term")[1] for data in (frame, path)] == ["size[L]"] * 2
    assert column(model(frame.assign(size=frame["size"].cat.as_unordered()), "y ~ size"), "term")[1] == "size[S]"


@pytest.mark.parametrize(
    "above",
    [
        "Station,Logan\nLatitude,42.4\nElevation,6\n\n",
        "Boston,1970 census\n\n",
        "".join(f"# The price and tax of line {n}, as recorded.\n" for n in range(150)),
    ],
)
def test_what_stands_above_the_header(write, above):
    fitted = model(write(above + DATA[["price", "tax"]].to_csv(index=False)), "price ~ tax")
    assert column(fitted) == pytest.approx(column(model("housing", "price ~ tax")))
