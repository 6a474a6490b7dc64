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
        (["20s", "30s", "20s", "30s"], ["30s"]),
        (["2009-10", "2010-11", "2009-10", "2010-11"], ["2010-11"]),
        (["TRUE", "FALSE", "TRUE", "FALSE"], ["TRUE"]),
        (["a", "b", "?", "", "b"], ["b"]),
    ],
)
def test_levels(table, cells, levels):
    assert column(model(table(cells), "y ~ x"), "term")[1:] == [f"x[{level}]" for level in levels]


def test_thousands_points_between_commas_are_not_taken_for_decimals(table):
    assert "decimal: comma" in refusal(table(["950", "1.100", "1.250"], ","), "y ~ x")
    assert_read_as(table(["950", "1.125", "1.251"], ","), [950, 1.125, 1.251])


def test_a_named_index_is_a_column():
    assert_read_as(pd.DataFrame({"y": Y[:3], "x": [1, 2, 4]}).set_index("x"), [1, 2, 4])


def test_na_is_missing_where_the_file_s_numbers_say_so(table):
    assert model(table(["NA", "f", "m", "f", "m"], other=[1, 2, "NA", 4, 5]), "y ~ x")["n"] == 4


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
