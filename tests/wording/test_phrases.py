"""Numbers, nouns, units and row numbers, as a reader should see them."""

import math

import numpy as np
import pytest

import reportgen
from reportgen.document import plain
from reportgen.wording import digits, grammar
from reportgen.wording.brief import brief
from reportgen.wording.differences import figures_for
from reportgen.wording.vocabulary import Quantity, as_key, typed
from tests.wording.written import sample, written

DATA = sample()


@pytest.mark.parametrize(
    ("write", "arguments", "text"),
    [
        (digits.fixed, (-1234.567, 2), "−1,234.57"),
        (digits.fixed, (1234.567, 1, False), "1234.6"),
        (digits.fixed, (-0.001, 2), "0.00"),
        (digits.fixed, (1.23456e16, 2), "1.235 × 10^16"),
        (digits.fixed, (math.nan, 2), "—"),
        (digits.significant, (12345.6,), "12,300"),
        (digits.significant, (0.09996,), "0.100"),
        (digits.significant, (0.09994,), "0.0999"),
        (digits.significant, (1.2345e-8,), "1.23 × 10^−8"),
        (digits.significant, (0,), "0"),
        (digits.significant, (math.inf,), "—"),
        (digits.precise, (123456.7,), "123,457"),
        (digits.precise, (1.23456,), "1.235"),
        (digits.short, (0.25,), "0.25"),
        (digits.short, (1.2345678,), "1.23457"),
        (digits.short, (1.9999996,), "2"),
        (digits.short, (12345678.9,), "12,345,679"),
        (digits.statistic, (12.345678,), "12.35"),
        (digits.statistic, (12345678,), "12,300,000"),
        (digits.percent, (0.484,), "48%"),
        (digits.percent, (0.9996,), "99.96%"),
        (digits.percent, (0.002,), "0.2%"),
        (digits.percent, (1,), "100%"),
        (digits.percent, (1e-9,), "less than 0.0001%"),
        (digits.percent, (1 - 1e-9,), "more than 99.9999%"),
        (digits.p_clause, (0.0004,), "p < 0.001"),
        (digits.p_clause, (0.0126,), "p = 0.013"),
        (digits.p_clause, (0.9999,), "p > 0.999"),
        (grammar.plural, ("city of birth",), "cities of birth"),
        (grammar.plural, ("class",), "classes"),
        (grammar.plural, ("young child",), "young children"),
        (grammar.plural, ("sheep",), "sheep"),
        (grammar.singular, ("boxes per day",), "box per day"),
        (grammar.singular, ("physics",), "physics"),
        (grammar.with_article, ("hourly wage",), "an hourly wage"),
        (grammar.with_article, ("unit price",), "a unit price"),
        (grammar.with_article, ("sales",), "sales"),
        (grammar.with_article, ("annual rainfall",), "annual rainfall"),
        (grammar.mid_sentence, ("Sale price",), "sale price"),
        (grammar.mid_sentence, ("Charles River",), "Charles River"),
        (grammar.counted, (1, "row"), "1 row"),
        (grammar.counted, (3, "row", True), "three rows"),
        (grammar.counted, (1200, "row", True), "1,200 rows"),
        (grammar.listed, ("abc", 2), "a, b and c"),
        (grammar.listed, ("abcde", 2), "a, b and 3 more"),
        (grammar.listed, (["a", "b and c", "d"],), "a, b and c, and d"),
        (grammar.listed, (["a", "b and c"],), "a and b and c"),
        (grammar.in_quotes, ("abcde", 5), "“abcde”"),
        (grammar.in_quotes, ("abcdef", 5), "“abcd…”"),
        (typed, ("floor area",), "floor area"),
        (typed, ("area (m2)",), "`area (m2)`"),
        (as_key, ("area",), "area"),
        (as_key, ("a: b",), '"a: b"'),
    ],
)
def test_a_phrase(write, arguments, text):
    assert plain(write(*arguments)) == text


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ((12.34567, 0.123456, 100), ["12.3457", "0.1235", "100.0000"]),
        ((123456.7, 23456.7), ["123,457", "23,457"]),
        ((1.5, 1e-14), ["1.50000000", "0.00000000"]),
        ((0, 0), ["0", "0"]),
        ((2.5e-9, 1.25e-9, math.nan), ["2.500 × 10^−9", "1.250 × 10^−9", "—"]),
    ],
)
def test_numbers_in_a_row_share_a_decimal_place(values, texts):
    assert list(map(plain, digits.together(*values))) == texts


def test_there_are_digits_enough_to_tell_the_ends_of_an_interval_apart():
    assert figures_for(5, 1, 9) == 3
    assert figures_for(1234.5, 1234.3, 1234.7) == 6  # two of them within the interval's width
    assert figures_for(5, 5, 5) == figures_for(0, -1, 1) == 3


@pytest.mark.parametrize(
    ("unit", "size", "value", "difference", "end"),
    [
        ("kg", 2.5, "2.5 kg", "2.50 kg", "2.50"),
        ("rooms", 1, "1 room", "1.00 rooms", "1.00"),
        ("%", 2.5, "2.5%", "2.50 percentage points", "2.50"),
        ("$", -2.5, "−$2.50", "−$2.50", "−$2.50"),
        ("$1000", 2.5, "$2,500", "$2,500", "$2,500"),
        ("$ million", 2.5, "$2.5 million", "$2.50 million", "$2.50 million"),
        ("$ per hour", 25, "$25 per hour", "$25.0 per hour", "$25.0"),
        ("thousand people", 2.5, "2,500 people", "2,500 people", "2,500"),
        ("5 kg", 2.5, "2.5 × 5 kg", "2.50 × 5 kg", "2.50"),
    ],
)
def test_an_amount_in_its_unit(unit, size, value, difference, end):
    quantity = Quantity("x", "amount", unit)
    said = quantity.value(size), quantity.difference(size), quantity.bare_difference(size)
    assert tuple(map(plain, said)) == (value, difference, end)


def test_labels_in_sentences_and_on_axes():
    assert Quantity("x", "year", "years").value(1960) == "1960"
    assert Quantity("x", "weight", "kg").axis == "Weight (kg)"
    assert Quantity("x", "weight in kg", "kg").axis == "Weight in kg"
    assert Quantity("x", "sales").that_is == "sales that are"


def test_rows_are_cited_in_runs_and_the_rest_are_counted():
    text = written(DATA, "y ~ x", drop_rows=["1-3", "5", "7", "9", "11", "13", "15", "20-22"]).text
    assert "Rows 1 to 3, 5, 7, 9, 11, 13 and 4 more are left out" in text


def test_the_steps_in_reading_a_file(write):
    rows = [f'{day + 13}/01/24,"${1000 + 37 * day * day:,}",{day % 5 or "n/a"},{day * 7 % 11}' for day in range(15)]
    path = write("\n".join(["Sales by day", "", "day,price,size,stock", *rows]))
    text = written(path, "price ~ day + size + stock").section("Data").text
    assert "from data.csv." in text
    assert "above the header" in text and "under the header" not in text
    assert "In price, cells such as “$1,000” are read as numbers (1000)." in text
    assert "In size, “n/a” is read as missing (3 cells)." in text
    assert "in days since 2024-01-13, and two-digit years run from 1930 to 2029." in text
    assert "In stock" not in text


def test_a_note_keeps_its_words_and_its_links():
    note = "# Aim\n\nSee [this](https://example.org) or <https://example.com>.\n\n1. one\n2. two\n\n| a |\n|-|\n| 1 |"
    section = written(DATA, "y ~ x", note=note + "\n\n```\nx = 1\n```").section("Introduction")
    lines = ["Aim", "See this (https://example.org) or https://example.com.", "one", "two"]
    assert section.text.splitlines()[1:5] == lines
    _, heading, _, items, table, code = section.blocks
    assert (heading.role, items.numbered, table.rows, code.text) == ("lead-in", True, [["1"]], "x = 1")


def test_the_command_s_brief():
    data = DATA.assign(x=DATA.x.mask(DATA.index < 3), bent=DATA.z**2 + 0.1 * DATA.a)
    lines = brief(reportgen.report(data, "y ~ x", "bent ~ z").result).splitlines()
    share = np.corrcoef(DATA.x[3:], DATA.y[3:])[0, 1] ** 2
    assert lines[0] == "Model 1: y ~ x"
    assert lines[1].startswith(f"  57 rows (3 left out), R-squared {share:.3f}, agrees with statsmodels")
    assert lines[2] == "Model 2: bent ~ z"
    assert lines[3].startswith("  60 rows, R-squared") and lines[4] == "  - Curvature. Try formula: bent ~ z + z^2"
