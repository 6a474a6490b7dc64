"""The housing data, saved as people and programs save tables, must give the same fit."""

import csv
import gzip
import re

import pandas as pd
import pyreadstat
import pytest

import reportgen
from tests.support import bundled, column, model, prose, refusal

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
    "R's row names": DATA.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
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


# An unlabelled total at the top of a large file is not looked for.
@pytest.mark.parametrize("name", [name for name in SAVED if name != "a total at the top"])
def test_text_in_many_chunks(name, write, small_chunks):
    assert_right(write(SAVED[name]))


@pytest.mark.parametrize(
    ("suffix", "save"),
    [
        ("xlsx", lambda path: DATA.to_excel(path, startrow=2, startcol=1)),
        ("ods", lambda path: DATA.to_excel(path, index=False, engine="odf")),
        ("parquet", lambda path: DATA.to_parquet(path, row_group_size=100)),
        ("dta", lambda path: DATA.astype({"river": "category"}).to_stata(path, write_index=False, version=118)),
        ("sav", lambda path: pyreadstat.write_sav(DATA, str(path))),
    ],
)
def test_other_formats(suffix, save, tmp_path):
    save(path := tmp_path / f"data.{suffix}")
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


def test_cells_merged_down_a_column(tmp_path):
    DATA.set_index(["river", "town"]).sort_index().to_excel(path := tmp_path / "data.xlsx", merge_cells=True)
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
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "text"),
    ],
)
def test_damage_is_refused(text, words, write):
    assert words in refusal(write(text), FORMULA)


def test_an_ordinary_last_row_does_not_have_the_file_read_again(write, small_chunks, monkeypatch):
    monkeypatch.setattr("reportgen.data.delimited.TextPiece._earlier", lambda piece: pytest.fail("read again"))
    assert_right(write(CLEAN))


FIVE = "name,x,y\na,1,2.1\nb,2,3.9\nc,3,6.2\nd,4,7.8\ne,5,10.1\n"


@pytest.mark.parametrize(
    "foot",
    [
        "Mean,3,6.02\nStandard Error,0.707,1.41\nSkewness,0,0.1",
        "count,5,5\nmean,3,6.02\n25%,2,3.9\nmax,5,10.1",
        "Total,15,30.1\nAverage,3,6.02",
    ],
)
def test_a_block_of_summaries(write, foot):
    assert model(write(FIVE + foot), "y ~ x")["n"] == 5


@pytest.mark.parametrize("foot", ["Total,4,8.3", "Mean,3,6.02\nf,6,12"])
def test_a_foot_that_may_be_data_is_refused(write, foot):
    assert "if it is an observation" in refusal(write(FIVE + foot), "y ~ x")


@pytest.mark.parametrize(
    "rows",
    [
        "Good,1,50/Poor,2,60/Good,3,55/Poor,4,70/Good,5,80/Poor,3,52/Average,3,99",
        "Ann,19,70/Bo,20,82/Cy,22,91/Di,21,77/Max,19,70",
        "Good,0,3/Poor,4,2/Average,4,1/Good,1,2",
        "A,0,0/B,5,0.11/C,10,0.2/D,15,0.31/E,20,0.39/F,50,1.01",
    ],
)
def test_a_row_that_only_resembles_a_summary_stays(write, rows):
    assert model(write("name,x,y\n" + rows.replace("/", "\n")), "y ~ x")["n"] == rows.count("/") + 1


def test_value_labels(tmp_path):
    frame = pd.DataFrame({"y": [1, 2, 4, 3, 9.0], "score": [1, 2, 2, 3, 3.0], "age": [20, 98, 31, 45, 52.0]})
    labels = {"score": {1: "low", 2: "middle", 3: "high"}, "age": {98: "Refused"}}
    pyreadstat.write_sav(frame, str(path := tmp_path / "data.sav"), variable_value_labels=labels)
    assert "score[low]" in column(model(path, "y ~ score"), "term")
    assert column(model(path, "y ~ score", columns={"score": {"type": "number"}})) == column(model(frame, "y ~ score"))
    assert '98 is "Refused"' in refusal(path, "y ~ age")
    assert model(path, "y ~ age", columns={"age": {"missing": [98]}})["n"] == 4


def test_subtotals_in_many_chunks(write, small_chunks):
    lines = ["town,price,room_num,river,tax"]
    for start in range(0, 506, 11):
        group = DATA[start : start + 11]
        lines += group[["town", "price", "room_num", "river", "tax"]].to_csv(index=False, header=False).splitlines()
        lines.append(f"Subtotal,{group.price.sum():.1f},{group.room_num.sum():.3f},no,{group.tax.sum()}")
    assert_right(write("\n".join(lines)))


def test_an_observation_that_looks_like_furniture_stays(write):
    text = "name,x,y\n#1 Main St,1,2\nTotal Wine,2,5\nMax,3,5\nAll Saints,4,9\nNote Inn,5,9\nLee,7,20\nMax Jr,6,11\n"
    assert model(write(text), "y ~ x")["n"] == 7


def test_the_data_section_says_what_was_done(write):
    text = 'Sales\nx,y,kind\nm,$,\n1,"$1,200",a\n2,$900,A \n?,$5,b\n4,(50),b\n5,$7,b\n6,$80,a\nTotal,"$2,142",\n'
    said = prose(reportgen.report(write(text), "y ~ x + kind"))
    for part in ("“Sales”", "“m, $”", "“Total, $2,142”", "“?” is read as missing", "“$1,200”", "“a” and “A” are one"):
        assert part in said
    assert "5 rows, leaving out 1 with no value for x" in said
