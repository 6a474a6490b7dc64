"""A row is set aside only on evidence that chance cannot give, and a doubtful one is refused with both remedies."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml

import reportgen
from tests.support import column, model, prose, refusal, result

FIVE = "name,x,y\na,1,2.1\nb,2,3.9\nc,3,6.2\nd,4,7.8\ne,5,10.1\n"


def shops(seed, rows=60):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"region": np.sort(random.choice(["East", "North", "South", "West"], rows))})
    frame["x"] = random.gamma(4, 10, rows).round(1)
    return frame.assign(y=(3 * frame.x + random.gamma(4, 10, rows)).round(2))


def text_of(frame):
    return frame.to_csv(index=False, lineterminator="\n")


def line_of(frame):
    return pytest.approx(np.polyfit(frame.x, frame.y, 1)[::-1], rel=1e-9)


def summary(label, rows, statistic="sum"):
    return f"{label},{rows.x.agg(statistic):.1f},{rows.y.agg(statistic):.2f}\n"


def grouped(frame, label, above=False, statistic="sum"):
    parts = [
        (text_of(rows).partition("\n")[2], summary(label.format(name), rows, statistic))
        for name, rows in frame.groupby("region")
    ]
    return "region,x,y\n" + "".join("".join(part[::-1] if above else part) for part in parts)


def lines_in(message):
    """The spec lines that a refusal offers."""
    return [yaml.safe_load(line) for line in re.findall(r"`(\w+_rows: .*?)`", message)]


SUMMARIES = {
    "total": lambda f: text_of(f) + summary("Total", f),
    "total on top": lambda f: text_of(f).replace("\n", "\n" + summary("All regions", f), 1),
    "total and average": lambda f: text_of(f) + "\n" + summary("Sum:", f) + summary("Average", f, "mean"),
    "statistics": lambda f: (
        text_of(f) + "".join(summary(s, f, s) for s in ("count", "mean", "std", "min", "median", "max"))
    ),
    "no label": lambda f: text_of(f) + summary("", f),
    "another word": lambda f: text_of(f) + summary("Country", f),
    "subtotals": lambda f: grouped(f, "Subtotal"),
    "Excel's subtotals": lambda f: grouped(f, "{} Total") + summary("Grand Total", f),
    "subtotals above": lambda f: grouped(f, "Total {}", above=True),
    "subtotals with no label": lambda f: grouped(f, ""),
}
DOUBTFUL = {
    "a stale total": lambda f: text_of(f) + summary("Total", f[5:]),
    "a stale phrase": lambda f: text_of(f) + summary("Total sales", f[5:]),
    "a stale average": lambda f: text_of(f) + summary("Average", f[5:], "mean"),
    "group averages": lambda f: grouped(f, "{} Average", statistic="mean"),
    "an average with no label": lambda f: text_of(f) + f",{f.x.mean()},{f.y.mean()}\n",
    "a row below the total": lambda f: text_of(f) + summary("Total", f) + "Target,2600,9000\n",
    "subtotals under any name": lambda f: grouped(f, "{} zusammen"),
    "a pivot table's groups": lambda f: grouped(f, "In the {}", above=True),
    "a spreadsheet's maxima": lambda f: grouped(f, "{} Max", statistic="max") + summary("Grand Max", f, "max"),
    "a weighted average": lambda f: text_of(f) + "National average,20.5,90.1\n",
    "years under the header": lambda f: text_of(f).replace("\n", "\n,2019,2020\n", 1),
    "a block that stands apart": lambda f: text_of(f) + "\nslope,3.1,0.2\nerror,0.4,7\n",
    "a second panel": lambda f: text_of(f).replace("\n", "\nNumber,,\n", 1) + "Per cent,,\n" + "East,1,2\n" * 9,
    "a second table": lambda f: text_of(f) + "\nLast year\n" + text_of(f[:9].assign(y=1.5)),
    "a table of other columns": lambda f: text_of(f) + "\nyear,staff\n2021,4\n2022,5\n",
    "a table with no header": lambda f: text_of(f) + "\nYearly\nEast,400,900\nWest,500,800\n",
}


@pytest.fixture(params=["whole", "in pieces"])
def any_size(request, monkeypatch):
    if request.param == "in pieces":
        monkeypatch.setattr("reportgen.data.delimited.PIECE_BYTES", 130)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", SUMMARIES)
def test_summaries_are_set_aside(name, seed, write, any_size):
    fitted = model(write(SUMMARIES[name](frame := shops(seed))), "y ~ x")
    assert (column(fitted), fitted["rows_dropped"]) == (line_of(frame), 0)


@pytest.mark.parametrize("others", [["Total"], ["", "Note: windy"], ["", "", "Median"]])
def test_words_beside_the_rows_are_no_labels(write, others):
    frame = shops(0).assign(other=np.resize(others, 60))
    text = text_of(frame.assign(gap="").iloc[:, [0, 1, 2, 4, 3]])
    text = text.replace("gap,other", ",", 1) if "Median" in others else text
    assert column(model(write(text), "y ~ x")) == line_of(frame)


def test_a_second_header_of_years(write):
    first, second = (text_of(shops(0).set_axis(["region", f"{year}", f"{year + 1}"], axis=1)) for year in (2019, 2021))
    assert "drop_rows: [61-121]" in refusal(write(first + second), "`2020` ~ `2019`")
    assert model(write(first + first), "`2020` ~ `2019`")["n"] == 120


def test_ditto_marks_swallow_no_rows(write):
    assert "line 3" in refusal(write(FIVE.replace("b,", '",').replace("c,", '",')), "y ~ x", drop_rows=2)


@pytest.mark.parametrize("name", DOUBTFUL)
def test_what_is_doubtful_is_refused_with_lines_that_settle_it(name, write, any_size):
    path = write(DOUBTFUL[name](frame := shops(0)))
    drop, keep = lines_in(refusal(path, "y ~ x"))
    assert column(model(path, "y ~ x", **drop)) == line_of(frame)
    if name != "a table of other columns":
        assert model(path, "y ~ x", **keep)["n"] > len(frame)


def test_subtotals_that_were_sorted_in_among_the_rows(write):
    header, *rows = grouped(frame := shops(0), "{} Total").splitlines(keepends=True)
    path = write(header + "".join(np.random.default_rng(0).permutation(rows)))
    assert column(model(path, "y ~ x", **lines_in(refusal(path, "y ~ x"))[0])) == line_of(frame)


def test_each_file_of_a_glob_with_a_total_and_no_label(write, tmp_path):
    for name, rows in (frame := shops(0)).groupby("region"):
        write(text_of(rows[["x", "y"]]) + summary("", rows)[1:], f"{name}.csv")
    assert column(model(tmp_path / "*.csv", "y ~ x")) == line_of(frame)


@pytest.mark.parametrize("level", ["Total Loss", "Average", ""])
@pytest.mark.parametrize("label", ["Total", ""])
def test_a_total_below_thousands_of_rows_with_a_level_like_a_label(write, level, label):
    frame = shops(0, 12_000).assign(region=np.resize([level, "Minor", level, level, "Major"], 12_000))
    assert column(model(write(text_of(frame) + summary(label, frame)), "y ~ x")) == line_of(frame)


def test_a_total_in_a_dataframe():
    frame = shops(0)[["x", "y"]]
    assert column(model(pd.concat([frame, frame.sum().to_frame("Total").T]), "y ~ x")) == line_of(frame)


def test_a_filter_may_ask_for_the_totals(write):
    path = write(grouped(shops(0), "Total"))
    assert model(path, "y ~ x", filter="region == Total")["n"] == 4


@pytest.mark.parametrize(
    "foot", ["Mean,3,6.02\nStandard Error,0.707,1.41\nSkewness,0,0.1", "Total,15,30.1\nAverage,3,6.02"]
)
def test_a_block_of_summaries_under_five_rows(write, foot):
    assert model(write(FIVE + foot), "y ~ x")["n"] == 5


@pytest.mark.parametrize(
    "rows",
    [
        "Good,1,50/Poor,2,60/Good,3,55/Poor,4,70/Good,5,80/Poor,3,52/Average,3,99",
        "Ann,19,70/Bo,20,82/Cy,22,91/Di,21,77/Max,19,70",
        "Good,0,3/Poor,4,2/Average,4,1/Good,1,2",
        "A,0,0/B,5,0.11/C,10,0.2/D,15,0.31/E,20,0.39/F,50,1.01",
        "#1 Main St,1,2/Total Wine,2,5/Max,3,5/All Saints,4,9/Note Inn,5,9/Lee,7,20/Max Jr,6,11",
        "/".join(f"step,{2**n},{3 * 2**n + 1}" for n in range(25)),
        "/".join(f"p{n},{n / 8},{3 + n / 4}" for n in range(21)),
    ],
)
def test_a_row_that_only_resembles_a_summary_stays(write, rows):
    assert model(write("name,x,y\n" + rows.replace("/", "\n")), "y ~ x")["n"] == rows.count("/") + 1


def test_rows_are_dropped_by_number_range_and_name_and_keep_their_numbers(write):
    frame = shops(0).assign(region=[f"Shop {n}" for n in range(1, 61)])
    frame.loc[49, "y"] = 900
    fitted = model(write(text_of(frame)), "y ~ x", drop_rows=[2, "10-12", "shop 30"])
    assert (column(fitted), fitted["rows_dropped"]) == (line_of(frame.drop([1, 9, 10, 11, 29])), 5)
    assert fitted["diagnostics"]["influential"][0]["row"] == 50


@pytest.mark.parametrize(
    ("keys", "words"),
    [({"drop_rows": 6}, "1 to 5"), ({"keep_rows": "Malta"}, "Malta"), ({"drop_rows": 2, "keep_rows": "1-3"}, "Row 2")],
)
def test_a_row_that_cannot_be_meant(write, keys, words):
    assert words in refusal(write(FIVE), "y ~ x", **keys)


def test_a_dropped_row_cannot_spoil_its_column_or_the_table(write):
    path = write(FIVE + "f,six,12\ng,7,1,400\nh,8,15\n")
    assert model(path, "y ~ x", drop_rows=["6-7"])["n"] == 6


def test_the_report_cites_rows_by_number_and_label_alone(write):
    rows = 'Sales by Ann Lee\nx,y,kind,by\nm,$,,\n1,"$1,200",a,\n2,$900,A ,\n?,$5,b,\n4,(50),b,\n5,$7,b,\n6,$80,a,\n'
    report = reportgen.report(write(rows + 'Total,"$2,142",,ann@example.org\n\nAsk Ann Lee,,,\n'), "y ~ x + kind")
    said = prose(report)
    for part in ("Row 7 (“Total”)", "Row 8 is a note", "“?” is read as missing", "“$1,200”", "“a” and “A” are one"):
        assert part in said
    assert "5 rows, leaving out 1 with no value for x" in said
    assert not re.search("Ann Lee|example.org", report.html.decode())


def test_a_clean_file_is_read_once(write, small_chunks, monkeypatch):
    from reportgen.data.delimited import TextPiece

    spans, read = [], TextPiece.read
    monkeypatch.setattr(TextPiece, "read", lambda piece, names: spans.append(piece.span) or read(piece, names))
    result(write(text_of(shops(0, 600))), "y ~ x + region")
    assert len(spans) == len(set(spans)) > 3
