import csv
import io
from datetime import date

import numpy as np
import pandas as pd
import pytest

from tests.support import column, model, refusal

NONE = np.nan
Y = [3, 1, 4, 1, 5, 9, 2, 6]


@pytest.fixture
def table(write):
    def with_x(cells, separator=";", **others):
        text = io.StringIO()
        rows = zip(Y, cells, *others.values(), strict=False)
        csv.writer(text, delimiter=separator).writerows([("y", "x", *others), *rows])
        return write(text.getvalue())

    return with_x


def assert_read_as(path, values, **keys):
    known = np.flatnonzero(~np.isnan(values))
    wanted = np.polyfit(np.take(values, known), np.take(Y, known), 1)[::-1]
    assert column(model(path, "y ~ x", **keys)) == pytest.approx(wanted, rel=1e-9)


def days(*dates):
    return [(day - min(dates)).days for day in dates]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "?", "NA", "2", "n/a", "", "#N/A", "7"], [1, NONE, NONE, 2, NONE, NONE, NONE, 7]),
        (["1", "-", ".", "2", "NULL", "nan", "#DIV/0!", "7"], [1, NONE, NONE, 2, NONE, NONE, NONE, 7]),
        (["1,5", "2,25", "1.234,5", "7"], [1.5, 2.25, 1234.5, 7]),
        (["1,234.5", "12,000", "7", "1,000,000"], [1234.5, 12000, 7, 1e6]),
        (["1.234", "2.500", "0,5", "1.000.000"], [1234, 2500, 0.5, 1e6]),
        (["1 234,5", "12\u202f000", "1'500", "7"], [1234.5, 12000, 1500, 7]),
        (["1,23,456", "12,000", "7", "8"], [123456, 12000, 7, 8]),
        (["$1,200.50", "($30)", "-$4", "$ -", "$(8)"], [1200.5, -30, -4, 0, -8]),
        (["12,5 €", "−3 €", "4 €", "1.000,25 €"], [12.5, -3, 4, 1000.25]),
        (["12%", "3.5 %", "-1%", "100%"], [12, 3.5, -1, 100]),
        (["5-", "+2", "1E3", "'7", " 8 ", "１２．５"], [-5, 2, 1000, 7, 8, 12.5]),
        (["2024-01-31", "2024-03-01", "2023-12-25"], days(date(2024, 1, 31), date(2024, 3, 1), date(2023, 12, 25))),
        (["31/01/2024", "01/03/2024", "02/01/2024"], days(date(2024, 1, 31), date(2024, 3, 1), date(2024, 1, 2))),
        (["1/31/24", "3/1/24", "1/2/24"], days(date(2024, 1, 31), date(2024, 3, 1), date(2024, 1, 2))),
        (["15-Jan-60", "1/15/72", "15Jan2001"], days(date(1960, 1, 15), date(1972, 1, 15), date(2001, 1, 15))),
        (["998 CC", "1248 CC", "1498 cc", "?"], [998, 1248, 1498, NONE]),
        (["1 Bedroom", "2 Bedrooms", "4 bedrooms"], [1, 2, 4]),
        (["5,1 l/100km", "7,25 l/100km", "9 l/100km"], [5.1, 7.25, 9]),
        (["1", "***", "2", ":", "7"], [1, NONE, 2, NONE, 7]),
        (["20141013T000000", "20141014T120000", "20141020T000000"], [0, 1.5, 7]),
        (["Oct-98", "Jan-99", "Apr-02"], days(date(1998, 10, 1), date(1999, 1, 1), date(2002, 4, 1))),
        (["2023-Q4", "2024Q1", "Q3 2024"], days(date(2023, 10, 1), date(2024, 1, 1), date(2024, 7, 1))),
        (["2024M01", "2024 Mar", "12/2024"], days(date(2024, 1, 1), date(2024, 3, 1), date(2024, 12, 1))),
        (["Monday, January 1st, 2024", "Tue, 02 Jan 2024 18:00:00 GMT", "1/31/2024 6:00 AM"], [0, 1.75, 30.25]),
        (["2001M1", "2001M10", "2002M01"], [0, 273, 365]),
        ([f"2002/01/0{day} 1:00:00 PM GMT+1" for day in (1, 2, 5)], np.array([0, 1, 4]) + 13 / 24),
        (["15/01/20", "16/01/20", "20/02/20"], [0, 1, 36]),
        (["98-12-31", "99-01-02", "99-02-01"], [0, 2, 32]),
        (['="46.6"', '="007"', "3"], [46.6, 7, 3]),
        (["31-Jan-24", "1 March 2024", "Jan 2, 2024"], days(date(2024, 1, 31), date(2024, 3, 1), date(2024, 1, 2))),
    ],
)
def test_numbers_and_dates_as_typed(table, cells, values):
    assert_read_as(table(cells), values)


@pytest.mark.parametrize(
    ("cells", "setting", "values"),
    [
        (["1.234", "2.500", "9.750"], {"decimal": "comma"}, [1234, 2500, 9750]),
        (["1,234", "2,500", "9,750"], {"decimal": "comma"}, [1.234, 2.5, 9.75]),
        (["01/02/2024", "03/02/2024", "09/02/2024"], {"date_order": "dmy"}, [0, 2, 8]),
        (["1", "2", "3", "refused", "9", "4"], {"missing": ["refused"]}, [1, 2, 3, NONE, 9, 4]),
        (["21-03-01", "21-03-18", "21-04-04"], {"date_order": "ymd"}, [0, 17, 34]),
        (["1 - Not at all", "2", "4", "5 - Very much"], {"type": "number"}, [1, 2, 4, 5]),
        (["51.5 p", "39.3", "28.8 b", "30.1 p", "7*"], {"type": "number"}, [51.5, 39.3, 28.8, 30.1, 7]),
        (["None", "10 mg", "20 mg"], {"zero": ["None"]}, [0, 10, 20]),
        ([" 1,200.5 ", " -   ", " 30 "], {"zero": ["-"]}, [1200.5, 0, 30]),
        (["1,3", "2", "2,3", "3"], {"decimal": "comma"}, [1.3, 2, 2.3, 3]),
        (["4.5", "-999", "3", "8"], {"missing": [-999]}, [4.5, NONE, 3, 8]),
        (["4.5", "-999", "3", "8"], {"missing": []}, [4.5, -999, 3, 8]),
        (["2", "97", "1", "99", "5", "3"], {"missing": [99, 97]}, [2, NONE, 1, NONE, 5, 3]),
        (["2", "77", "1", "99", "5", "3"], {"missing": [99, 77]}, [2, NONE, 1, NONE, 5, 3]),
        (["2", "-666666666", "1", "9"], {"missing": [-666666666]}, [2, NONE, 1, 9]),
        ([f"200{y}{m:02}" for y in (1, 2) for m in (1, 2, 3)], {"type": "date"}, [0, 31, 59, 365, 396, 424]),
        (["12.5", "999.9", "11", "14"], {"missing": [999.9]}, [12.5, NONE, 11, 14]),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_line_that_settles_it(table, cells, setting, values):
    assert f'columns: {{"x": {{{next(iter(setting))}: ' in refusal(table(cells), "y ~ x")
    assert_read_as(table(cells), values, columns={"x": setting})


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1", "2", "1O", "4", "5", "<0.5"], ['"1O" in row 3', '"<0.5" in row 6']),
        (["1.5", "2,5", "3"], ["two decimal marks"]),
        (["$1", "€2", "$3"], ["different units"]),
        (["12%", "0.5", "30%"], ["different units"]),
        (["1", "2", "inf", "4", "5"], ["inf"]),
        ([f"21:{minute}0" for minute in range(6)] + ["1.3M", "24K"], ["look like numbers, times or dates"]),
        (["1e300", "2", "3"], ["limit"]),
    ],
)
def test_strays_are_refused_with_their_rows_and_values(table, cells, words):
    message = refusal(table(cells), "y ~ x")
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["None", "Lake", "River", "None", "Lake"], ["None", "River"]),
        (["NA", "EU", "NA", "AS", "EU"], ["EU", "NA"]),
        (["Yes", "yes ", " YES", "no", "Yes", "No", "no"], ["Yes"]),
        (["North", "North.", "Ｎｏｒｔｈ", "East", "North"], ["North"]),
        (["RR", "Rr", "rr", "RR", "Rr"], ["Rr", "rr"]),
        (["Na", "K", "Ca", "Na", "K"], ["K", "Na"]),
        (["9A", "10A", "9A", "10A"], ["9A"]),
        (["4WD", "2WD", "AWD", "4WD", "2WD"], ["4WD", "AWD"]),
        (["1st", "2nd", "3rd", "1st"], ["2nd", "3rd"]),
        (["4th", "5th", "4th", "5th"], ["5th"]),
        (["NA", "f", "m", "f", "m"], ["m"]),
        (["20s", "30s", "20s", "30s"], ["30s"]),
        (["2009-10", "2010-11", "2009-10", "2010-11"], ["2010-11"]),
        (["TRUE", "FALSE", "TRUE", "FALSE"], ["TRUE"]),
        (["a", "b", "?", "", "b"], ["b"]),
    ],
)
def test_levels(table, cells, levels):
    assert column(model(table(cells), "y ~ x"), "term")[1:] == [f"x[{level}]" for level in levels]


@pytest.mark.parametrize(
    "cells",
    [
        ["1.2", "<0.5", "3.1", "0.7"],
        ["1.2", "Placebo", "3.1", "0.7"],
        ["1.2", "20.2S", "3.1N", "0.7"],
        ["1.2", "ND", "3.1", "0.7"],
        ["12", "40", "100+", "7"],
        ["12", "40", "1.3M", "24K"],
        ["1.5", "2.5", "3 lakh", "2 crore"],
        ["12", "40", "10-20", "7"],
    ],
)
def test_no_fix_is_offered_that_would_bias_the_fit(table, cells):
    assert "columns:" not in refusal(table(cells), "y ~ x")


@pytest.mark.parametrize(
    "cells", [["12", "1.3M", "24K"], ["23.4 kmpl", "17.3 km/kg", "19 kmpl"], ["5 kg", "500 g", "2 kg"]]
)
def test_type_number_does_not_mix_units(table, cells):
    assert "different units" in refusal(table(cells), "y ~ x", columns={"x": {"type": "number"}})


@pytest.mark.parametrize("spelling", ["{}Nm@ 2000rpm", "{}:30", "Rs 1,{}0", "pH 7.{}", "{}-Oct", "Oct-{}"])
def test_measurements_that_repeat_never_become_dummies(spelling):
    frame = pd.DataFrame(
        {"y": np.arange(200) % 7, "x": [spelling.format(10 + n % 20) + "~" * ("Rs" in spelling) for n in range(200)]}
    )
    assert "not read" in refusal(frame, "y ~ x")
    assert len(column(model(frame, "y ~ x", columns={"x": {"type": "category"}}))) == 20


def test_a_declared_date_may_be_written_in_digits_alone(table):
    assert_read_as(table(["20240131", "20240201", "20240301"]), [0, 1, 30], columns={"x": {"type": "date"}})


@pytest.mark.parametrize(
    ("separator", "other", "scale"),
    [
        (",", ["1,3", "2", "2,3"], 1),
        ("\t", ["1,3", "3,1", "2,3"], 1),
        (";", ["0.5", "7.25", "1"], 1),
        (";", ["68,5", "70", "81,25"], 1000),
        (",", ["68,5", "70", "81,25"], 1000),
    ],
)
def test_only_plain_decimals_in_another_column_settle_the_mark(table, separator, other, scale):
    assert_read_as(table(["3.216", "2.957", "3.804"], separator, other=other), scale * np.array([3.216, 2.957, 3.804]))


def test_a_code_matters_only_among_the_numbers_that_are_fitted(table):
    path = table(["4", "-999", "3", "8", "4", "-999"])
    assert model(path, "y ~ x", filter="x > 0")["n"] == 4
    assert model(path, "y ~ factor(x)")["n"] == 6
    assert "-999" in refusal(path, "y ~ 1", filter="x < 5")


@pytest.mark.parametrize(
    "values",
    [
        [97, 99, 98, 95, 90],
        [95, 96, 97, 97, 97],
        [-1, 0, 1, 0, 1],
        [-9, 4, -6, 0, 2],
        [0, 1, 3, 9, 9],
        [499, 999, 199, 799],
    ],
)
def test_a_value_that_only_resembles_a_code_is_fitted(table, values):
    assert_read_as(table(list(map(str, values))), values)


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo", "America/Los_Angeles", "Europe/Berlin"])
@pytest.mark.parametrize("as_text", [False, True])
def test_a_date_in_a_filter_is_a_whole_local_day(zone, as_text):
    times = pd.Series(pd.date_range("2024-03-25", periods=96, freq="3h", tz=zone))
    frame = pd.DataFrame({"y": np.arange(96) % 5, "t": times.astype(str) if as_text else times})
    day = times.dt.strftime("%Y-%m-%d")
    for condition in (
        "t >= '2024-04-01'",
        "t <= '2024-04-01'",
        "t == '2024-03-27'",
        "t != '2024-04-02'",
        "'2024-04-01' < t",
    ):
        assert model(frame, "y ~ t", filter=condition)["n"] == pd.DataFrame({"t": day}).eval(condition).sum()
    assert_read_as(frame[:8].assign(y=Y).rename(columns={"t": "x"}), np.arange(8) / 8)


def test_short_levels_that_differ_in_case_alone_are_asked_about(table):
    path = table(list("AaAaAaBB"))
    assert 'order: ["A", "B", "a"]' in refusal(path, "y ~ x")
    assert column(model(path, "y ~ x", columns={"x": {"order": ["B", "A", "a"]}}), "term")[1:] == ["x[A]", "x[a]"]
    assert column(model(path, "y ~ x", columns={"x": {"order": ["B", "A"]}}), "term")[1:] == ["x[A]"]
    assert 'Did you mean "big"' in refusal(
        table(["big", "small"] * 2), "y ~ x", columns={"x": {"order": ["small", "bigg"]}}
    )


def test_numpy_s_numbers_may_stand_in_a_spec(table):
    asked = {
        "formula": "y ~ x",
        "predict": {"x": np.int64(3)},
        "changes": {"from": {"x": np.float32(1)}, "to": {"x": np.uint8(3)}},
    }
    fitted = model(table(["1", "2", "4"]), asked)
    assert fitted["predictions"][0]["estimate"] == pytest.approx(np.polyval(np.polyfit([1, 2, 4], Y[:3], 1), 3))


def test_thousands_points_between_commas_are_not_taken_for_decimals(table):
    assert "decimal: comma" in refusal(table(["950", "1.100", "1.250"], ","), "y ~ x")
    assert_read_as(table(["950", "1.125", "1.251"], ","), [950, 1.125, 1.251])


def test_a_named_index_is_a_column():
    assert_read_as(pd.DataFrame({"y": Y[:3], "x": [1, 2, 4]}).set_index("x"), [1, 2, 4])


def test_na_among_two_letter_codes_is_asked_about(table):
    path = table(["NA", "US", "DE", "US", "DE", "NA"])
    assert "missing: [NA]" in refusal(path, "y ~ x")
    assert model(path, "y ~ x", columns={"x": {"missing": []}})["n"] == 6


def test_a_declared_code_for_missing(table):
    assert_read_as(table(["1", "-999", "3", "8"]), [1, NONE, 3, 8], columns={"x": {"missing": -999}})


def test_only_used_columns_can_drop_a_row_or_refuse(table):
    assert model(table(["1", "2", "4", "9"], other=["1.5", "", "2,5", "x"]), "y ~ x")["n"] == 4


def test_the_last_cell_decides_as_much_as_the_first(write, small_chunks):
    rows = "".join(f"{i % 7};{i % 9 + 1}.{i % 10}00\n" for i in range(900))
    values = np.array([(i % 9 + 1) * 1000 + i % 10 * 100 for i in range(900)] + [2.5])
    wanted = np.polyfit(values, [i % 7 for i in range(900)] + [1], 1)[::-1]
    assert column(model(write(f"y;x\n{rows}1;2,5\n"), "y ~ x")) == pytest.approx(wanted)
    assert "row 901" in refusal(write(f"y;x\n{rows}1;2o\n"), "y ~ x")


@pytest.mark.parametrize(
    ("series", "values"),
    [
        (pd.Series([1, None, 3, 8], dtype="Int64"), [1, NONE, 3, 8]),
        (pd.Series([1, "2", 3.5, None], dtype=object), [1, 2, 3.5, NONE]),
        (pd.Series(pd.arrays.SparseArray([0, 0, 3, 8])), [0, 0, 3, 8]),
        (pd.Series(np.array([1, 2, 3, 8], ">i4")), [1, 2, 3, 8]),
        (pd.Series([True, False, True, False]), [1, 0, 1, 0]),
        (pd.Series(pd.to_datetime(["2024-01-01", None, "2024-01-04", "2024-02-01"])), [0, NONE, 3, 31]),
        (pd.Series(pd.to_timedelta([1, 2, 4, 9], unit="D")), [1, 2, 4, 9]),
    ],
)
def test_a_dataframe_s_own_types(series, values):
    assert_read_as(pd.DataFrame({"y": Y[:4], "x": series}), values)
